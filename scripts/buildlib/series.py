# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads, applies and rewrites the patch series, in memory."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import ROOT, BuildError

PATCHES = ROOT / "qemu/patches"
SERIES = PATCHES / "series"


@dataclass
class Patch:
    name: str
    description: str
    diffs: dict[str, str]  # by the path of the file in QEMU's tree

    @classmethod
    def read(cls, name: str) -> "Patch":
        if not (PATCHES / name).is_file():
            raise BuildError(f"{SERIES} names {name}, which does not exist")
        text = (PATCHES / name).read_text()
        description, *parts = re.split(r"^(?=--- a/)", text, flags=re.MULTILINE)
        return cls(name, description, {part.split()[1][2:]: part for part in parts})

    def write(self) -> None:
        diffs = "".join(self.diffs[path] for path in sorted(self.diffs))
        (PATCHES / self.name).write_text(self.description.rstrip() + "\n\n" + diffs)

    def apply(self, path: str, text: str) -> str:
        if path not in self.diffs:
            return text
        result = run_on_texts(["patch", "--silent", "--force", "-r-", "-o-"],
                              text, self.diffs[path])
        if result.returncode:
            raise BuildError(f"{self.name} does not apply to {path}")
        return result.stdout

    def record(self, path: str, before: str, after: str) -> None:
        """Make this patch turn `before` into `after`."""
        labels = [f"--label=a/{path}", f"--label=b/{path}"]
        self.diffs[path] = run_on_texts(["diff", "-up", *labels], before, after).stdout
        if not self.diffs[path]:
            del self.diffs[path]


def run_on_texts(command: list[str], *texts: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, str(number)) for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        return subprocess.run([*command, *files], capture_output=True, text=True)


def merge(ours: str, base: str, theirs: str) -> tuple[str, bool]:
    """Add to `ours` what `theirs` changed in `base`. Also return whether that was clean."""
    labels = ["-L", "ours", "-L", "base", "-L", "theirs"]
    result = run_on_texts(["git", "merge-file", "-p", *labels], ours, base, theirs)
    return result.stdout, result.returncode == 0


def read_series() -> list[Patch]:
    lines = (line.partition("#")[0].strip() for line in SERIES.read_text().splitlines())
    return [Patch.read(name) for name in lines if name]


def patched_paths(patches: list[Patch]) -> set[str]:
    return {path for patch in patches for path in patch.diffs}


def patched_text(pristine: Path, patches: list[Patch], path: str) -> str:
    text = (pristine / path).read_text()
    for patch in patches:
        text = patch.apply(path, text)
    return text


def fold_in(pristine: Path, patches: list[Patch], index: int, path: str, edited: str) -> None:
    """Change patches[index] so that the whole series gives `edited`."""
    patch = patches[index]
    before = patched_text(pristine, patches[:index], path)
    after, clean = merge(patch.apply(path, before), patched_text(pristine, patches, path), edited)
    patch.record(path, before, after)
    if not clean or patched_text(pristine, patches, path) != edited:
        raise BuildError(f"the edit of {path} touches lines of a patch after {patch.name}")


def rebase(old: Path, new: Path, patches: list[Patch]) -> list[str]:
    """Move the patches to another release. Return the conflicts, which stay marked in them."""
    conflicts = []
    for path in sorted(patched_paths(patches)):
        if not (new / path).is_file():
            raise BuildError(f"the new release has no {path}: take it out of the patches first")
        old_text, new_text = (old / path).read_text(), (new / path).read_text()
        for patch in (patch for patch in patches if path in patch.diffs):
            old_after = patch.apply(path, old_text)
            new_after, clean = merge(new_text, old_text, old_after)
            patch.record(path, new_text, new_after)
            if not clean:
                conflicts.append(f"{patch.name}: {path}")
            old_text, new_text = old_after, new_after
    return conflicts
