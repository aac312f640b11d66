# SPDX-License-Identifier: GPL-2.0-or-later
"""Holds the AArch64 code for common instructions to the listings in this folder.

A listing's name is the outer CPU, with `+threads` if the guest has a second thread. It has x86 on
the left, and its translation on the right, without the code for rare paths. The flags are dead
after each sample. To add a sample, write its left side. `UPDATE_LISTINGS=1` rewrites the right.
"""

import os
import re
from itertools import zip_longest
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Emulator, compile_c

from bench.hotspots import disassemble

START = 0x10000000
SPACING = 0x1000
LEFT_WIDTH = 40
# R14 is zero, so no sample runs. What these two become marks where its translation lies.
BEFORE, AFTER = "test r14, r14; jz skipped", "mov r15d, 0x5a5a; test r15, r15; jmp skipped"
END_MARK = "mov     x11, #0x5a5a", "mov     w11, #0x5a5a"
GUEST_NAMES = dict(zip((20, 21, 22, 23, 24, 25, 26, 27, 12, 13, 14, 15, 8, 9, 10, 11),
                       "sp ax bx bp dx di si cx 8 9 10 11 12 13 14 15".split(), strict=True))


def read_samples(text):
    """Return each sample's comments and its lines of x86."""
    samples = []
    for paragraph in text.strip().split("\n\n"):
        lines = paragraph.splitlines()
        left = [line.partition("|")[0].rstrip() for line in lines if not line.startswith("#")]
        samples.append(([line for line in lines if line.startswith("#")],
                        [line for line in left if line]))
    return samples


def program(samples):
    bodies = [f".balign {SPACING}\nsample{n}: {BEFORE}\n" + "\n".join(lines) + f"\n{AFTER}"
              for n, (_, lines) in enumerate(samples)]
    return "\n".join([
        ".intel_syntax noprefix", ".globl main", "main: push r14; xor r14d, r14d",
        *(f"call sample{n}" for n in range(len(samples))), "pop r14; xor eax, eax; ret",
        '.section .samples, "ax"', *bodies, f".balign {SPACING}", "skipped: ret",
        '.section .note.GNU-stack, ""', ""])


def with_guest_names(text):
    def name(match):
        guest = GUEST_NAMES.get(int(match[2]))
        if guest is None:
            return match[0]
        if guest.isdigit():
            return f"R{guest}" + ("D" if match[1] == "w" else "")
        return (("E" if match[1] == "w" else "R") + guest).upper()

    return re.sub(r"\b([xw])(\d+)\b", name, text).replace("x19", "env")


def translations(log):
    """Map each sample's number to the words of its region."""
    regions = {}
    for block in log.split("OUT: ")[1:]:
        number, offset = divmod(int(re.search(r"guest addr (\w+)", block)[1], 16) - START, SPACING)
        if not offset:
            words = re.findall(r"^0x\w+: +(\w{8}) ", block, re.M)
            regions[number] = [int(word, 16) for word in words]
    return regions


def main_path(texts):
    """Cut off what BEFORE and AFTER became. A sample that leaves ends at its last jump."""
    texts = texts[next(n for n, text in enumerate(texts) if text.startswith("cbz")) + 1:]
    marks = [n for n, text in enumerate(texts) if text in END_MARK]
    leaves = [n + 1 for n, text in enumerate(texts) if text.split()[0] in ("ret", "br", "b")]
    return texts[:(marks or leaves)[0]]


def render(samples, regions):
    texts = disassemble(word for words in regions.values() for word in words)
    paragraphs = []
    for n, (comments, left) in enumerate(samples):
        right = main_path([texts[word] for word in regions[n]]) if left else []
        rows = [f"{x86:{LEFT_WIDTH}}| {with_guest_names(arm)}".rstrip()
                for x86, arm in zip_longest(left, right, fillvalue="")]
        paragraphs.append("\n".join(comments + rows))
    return "\n\n".join(paragraphs) + "\n"


@pytest.mark.parametrize("listing", sorted(Path(__file__).parent.glob("*.txt")),
                         ids=lambda path: path.stem)
def test_listing_is_current(tmp_path, listing):
    cpu, _, threads = listing.stem.partition("+")
    samples = read_samples(listing.read_text())
    (tmp_path / "samples.s").write_text(program(samples))
    guest = compile_c(tmp_path / "samples", tmp_path / "samples.s", "-no-pie",
                      f"-Wl,--section-start=.samples={START:#x}",
                      *([ROOT / "tests/instructions/second-thread.c"] if threads else []))
    result = Emulator("aarch64", tmp_path).reported(
        BUILD / "outer/qemu-aarch64", "-cpu", cpu, "-L", BUILD / "aarch64-root",
        BUILD / "aarch64/qemu-x86_64", "-lid", "none", "-d", "out_asm", "-D", tmp_path / "log",
        "-dfilter", f"{START:#x}+{SPACING * len(samples):#x}", guest)
    assert result.outcome == (0, "", "")
    actual = render(samples, translations((tmp_path / "log").read_text()))
    if os.environ.get("UPDATE_LISTINGS"):
        listing.write_text(actual)
    assert actual == listing.read_text()
