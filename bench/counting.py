# SPDX-License-Identifier: GPL-2.0-or-later
"""Counts the AArch64 instructions that a command executes under qemu-aarch64."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from bench import BUILD
from bench.meters import Sample
from bench.process import Launch, run
from bench.system import MACHINE, OUTPUT, System

KEPT = OUTPUT / "counts"


def plugin(name: str) -> Path:
    return System(MACHINE).compile(
        f"{name}.so", [f"{name}.c"], "-shared", "-fPIC", f"-I{BUILD}/stock-src/include/qemu",
        "-I/usr/include/glib-2.0", f"-I/usr/lib/{MACHINE}-linux-gnu/glib-2.0/include")


def plugin_flags() -> list[str]:
    # A descriptor of its own, because xz closes standard error before it exits.
    return ["-plugin", str(plugin("count-plugin")), "-plugin", str(plugin("blocks-plugin")),
            "-d", "plugin", "-D", "/dev/stderr"]


def count(launch: Launch) -> Sample:
    """A meter, for a command that runs under the plugin."""
    finished = run(launch)
    line = re.search(r"^counted (.*)$", finished.stderr, re.MULTILINE)
    kinds = {name: float(n) for name, n in re.findall(r"(\w+)=(\d+)", line[1] if line else "")}
    return Sample([kinds.pop("total")] if kinds else [], finished.stdout, kinds)


def difference(large: Sample, small: Sample) -> Sample:
    """Start-up, and the translation of code that both sizes run, cancel out."""
    return Sample([a - b for a, b in zip(large.costs, small.costs, strict=False)],
                  large.output + small.output,
                  {kind: max(0, n - small.kinds.get(kind, 0)) for kind, n in large.kinds.items()})


def identity(word: str) -> str:
    path = Path(word)
    if not word.startswith("/") or word.startswith("/dev/") or not path.exists():
        return word
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else path.name


def kept(words: Sequence[str], measure: Callable[[], Sample], directory: Path = KEPT) -> Sample:
    """Count a command again only if its words, or the files that they name, have changed."""
    path = directory / hashlib.sha256(repr([*map(identity, words)]).encode()).hexdigest()
    if path.exists():
        costs, output, kinds = json.loads(path.read_text())
        return Sample(costs, bytes.fromhex(output), kinds)
    sample = measure()
    directory.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps([sample.costs, sample.output.hex(), sample.kinds]))
    partial.rename(path)
    return sample
