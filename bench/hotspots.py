# SPDX-License-Identifier: GPL-2.0-or-later
"""Shows where counted instructions go, from what programs/blocks-plugin.c writes."""

import bisect
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

GENERATED = "generated code"
LINES = 40  # in each ranking
LISTED = 4000  # instructions
GAP = 8  # instructions that never ran, across which a listing goes on


@dataclass
class Profile:
    """Instructions executed."""

    by_place: Counter[str] = field(default_factory=Counter)
    by_word: Counter[int] = field(default_factory=Counter)  # in generated code, as is the next
    by_address: dict[int, Counter[int]] = field(default_factory=dict)  # patching changes the word


def read(path: Path) -> Profile:
    maps, _, blocks = path.read_text().partition("\n\n")
    mappings = [(int(start, 16), name) for start, name in
                re.findall(r"^(\w+)-(?:\S+ +){5}(.*)$", maps, re.MULTILINE)]
    profile = Profile()
    for runs, start, symbol, code in map(str.split, blocks.splitlines()):
        address = int(start, 16)
        _, file = mappings[bisect.bisect(mappings, address, key=lambda each: each[0]) - 1]
        in_file = file.startswith("/") and not file.endswith("(deleted)")
        place = symbol if symbol != "-" else Path(file).name if in_file else GENERATED
        profile.by_place[place] += int(runs) * len(code) // 8
        for n in range(len(code) // 8 if place == GENERATED else 0):
            word = int(code[8 * n:8 * n + 8], 16)
            profile.by_word[word] += int(runs)
            profile.by_address.setdefault(address + 4 * n, Counter())[word] += int(runs)
    return profile


def disassemble(words: Iterable[int]) -> dict[int, str]:
    """Show each branch's target as a distance, since a word may lie at many addresses."""
    unique = list(set(words))
    if not unique:
        return {}
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(b"".join(word.to_bytes(4, "little") for word in unique))
        listing = subprocess.check_output(
            ["aarch64-linux-gnu-objdump", "-Dz", "-bbinary", "-maarch64", file.name], text=True)
    texts = {}
    for at, word, text in re.findall(r"^ *(\w+):\t(\w{8}) \t(.*?)\s*(?://.*)?$", listing,
                                     re.MULTILINE):
        if target := re.search(r"(?<=\s)0x\w+$", text):
            distance = (int(target[0], 16) - int(at, 16) + 2**31) % 2**32 - 2**31
            text = f"{text[:target.start()]}.{distance:+#x}"
        texts[int(word, 16)] = text.expandtabs(8)
    return texts


def stretches(addresses: Iterable[int]) -> Iterator[list[int]]:
    stretch: list[int] = []
    for address in sorted(addresses):
        if stretch and address - stretch[-1] > 4 * GAP:
            yield stretch
            stretch = []
        stretch.append(address)
    if stretch:
        yield stretch


def ranking(title: str, counts: Counter[str], total: int) -> list[str]:
    return [title, *(f"{n / total:7.2%} {n:12} {name}" for name, n in counts.most_common(LINES)),
            ""]


def listing(profile: Profile, texts: dict[int, str]) -> list[str]:
    runs = {address: words.total() for address, words in profile.by_address.items()}
    hottest = sorted(runs, key=lambda address: -runs[address])[:LISTED]
    total, lines = profile.by_place.total(), []
    for stretch in sorted(stretches(hottest), key=lambda each: -sum(runs[at] for at in each)):
        lines.append(f"{sum(runs[at] for at in stretch) / total:.2%} of the whole run:")
        for at in range(stretch[0], stretch[-1] + 4, 4):
            if at in runs:
                word, _ = profile.by_address[at].most_common(1)[0]
                lines.append(f"{runs[at]:12} {at & 0xfffffff:7x}  {texts[word]}")
            elif at - 4 in runs:
                lines.append(f"{'...':>12}")
        lines.append("")
    return lines


def report(large: Profile, small: Profile) -> str:
    """Rank the difference. Addresses differ between the runs, so list the larger run's code."""
    texts = disassemble(large.by_word + small.by_word)
    places = large.by_place - small.by_place
    mnemonics: Counter[str] = Counter()
    for sign, profile in (1, large), (-1, small):
        for word, runs in profile.by_word.items():
            mnemonics[texts[word].split()[0]] += sign * runs
    return "\n".join([*ranking("By function or library:", places, places.total()),
                      *ranking("Generated code, by mnemonic:", +mnemonics, places.total()),
                      *listing(large, texts)])
