# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds which of QEMU's file-private names our included files use."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from . import ROOT
from .series import patched_paths, read_series

HEADING = """\
# Our files that are pasted into QEMU's, and the static functions and variables of QEMU that each
# uses. One that lists none is rows of a table, types, or uses only our other files' statics.
# Made by `scripts/patches internals`.
"""
BACK_ENDS = "tcg/aarch64/tcg-target.c.inc", "tcg/i386/tcg-target.c.inc"
STATIC = re.compile(r"^static\b[^;=(){]*?(\w+)\s*[(\[=;,]", re.MULTILINE)


def code_of(path: Path) -> str:
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


def pasted(path: Path) -> list[str]:
    return re.findall(r'^#include "(?:qemu-lid/)?([^"]+\.inc)"', code_of(path), re.MULTILINE)


def ours_within(path: Path, folders: tuple[Path, ...] = (ROOT,)) -> Iterator[str]:
    for name in pasted(path):
        for ours in (folder / name for folder in folders if (folder / name).exists()):
            yield str(ours.relative_to(ROOT))
            yield from ours_within(ours, (ROOT, ours.parent))


def statics(pristine: Path, host: str) -> set[str]:
    """Those of one of QEMU's files, and of QEMU's own files that it pastes in."""
    path = pristine / host
    parts = [path, *(path.parent / name for name in pasted(path))]
    if host == "tcg/tcg.c":
        parts += [pristine / name for name in BACK_ENDS]
    return {name for part in parts if part.exists() for name in STATIC.findall(code_of(part))}


def listing(tree: Path, pristine: Path) -> str:
    text = HEADING
    for host in sorted(patched_paths(read_series())):
        names = statics(pristine, host)
        for ours in dict.fromkeys(ours_within(tree / host)):
            code = code_of(ROOT / ours)
            used = names & set(re.findall(r"(?<![.>\w])\w+", code)) - set(STATIC.findall(code))
            text += f"\n{ours}, in {host}\n" + "".join(
                line + "\n" for line in textwrap.wrap(" ".join(sorted(used)), 100,
                                                      initial_indent="    ",
                                                      subsequent_indent="    "))
    return text
