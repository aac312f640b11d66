# SPDX-License-Identifier: GPL-2.0-or-later
"""Random AArch64 code, from the patterns that regions translate."""

import re
import struct

from harness import ROOT

CASE_WORDS = 128
BRK, NOP, RET = 0xd4200000, 0xd503201f, 0xd65f03c0
COUNTER, SP = 28, 31


def patterns():
    """Every row of the tables but the branches, as 32 characters."""
    rows = [row.replace(" ", "") for path in sorted((ROOT / "target/arm/regions").rglob("*.c"))
            if path.name != "branches.c"
            for row in re.findall(r'"([01a-z. ]{32,})"', path.read_text())]
    assert len(rows) > 200 and {len(row) for row in rows} == {32}
    return rows


def with_registers(row, word, rng, pool):
    for start in (0, 5, 10, 16):
        field = row[27 - start:32 - start]
        if re.fullmatch(r"([a-z])\1{4}|.mmmm|.a{4}", field) and field[0] != "i":
            if field[0] not in "01":
                word = word & ~(31 << start) | rng.choice(pool) << start
    return word


def instance(row, rng):
    word = int("".join(c if c in "01" else rng.choice("01") for c in row), 2)
    return with_registers(row, word, rng, rng.sample(range(32), rng.choice([2, 4, 32])))


def is_safe(word):
    """Branches, system calls and most system registers would not give one answer."""
    return word >> 26 & 7 != 5 or word >> 12 in (0xd5032, 0xd5033) or word >> 5 in (
        0xd53b4400 >> 5, 0xd53b00e0 >> 5, 0xd50b7420 >> 5)


def point_at_data(register, rng):
    """Set a register to the middle of the driver's data, sometimes with a tag."""
    via = register if register != SP else 17
    offset = 0x800 + rng.choice([0, 16, 64, rng.randrange(64)])
    words = [0xd2a20000 | via, 0xf2800000 | offset << 5 | via]
    if rng.random() < 0.001:
        words.append(0xf2e00000 | 0x5a00 << 5 | via)
    return words + [0x91000000 | via << 5 | SP] * (register == SP)


def made_to_run(word, rng):
    """Return the word, after any that give it an address."""
    if word >> 5 == 0xd50b7420 >> 5:
        return [*point_at_data(17, rng), word & ~31 | 17]
    if word >> 25 & 5 != 4:
        return [word]
    if word >> 24 & 0x3b == 0x18:
        return [word & ~(0x7ffff << 5) | rng.randrange(4) << 5]
    base, index, before = word >> 5 & 31, word >> 16 & 31, []
    if word >> 24 & 0x3b == 0x39:
        word &= ~(0x3f << 16)
    elif word & 0x3b200c00 == 0x38200800 and index != 31:
        if index in (base, 17):
            return [NOP]
        before = [0x93401400 | index << 5 | index]  # keeps six bits, with their sign
        word |= 1 << 15
    return [*before, *point_at_data(base, rng), word]


def conditional_branch(rng, pool, distance):
    register, is_wide, is_inverse = rng.choice(pool), rng.getrandbits(1), rng.getrandbits(1)
    common = is_wide << 31 | is_inverse << 24 | distance << 5 | register
    return rng.choice([0x54000000 | distance << 5 | rng.randrange(16),
                       0x54000000 | distance << 5 | rng.randrange(14),
                       0x34000000 | common, 0x36000000 | rng.randrange(32) << 19 | common])


def is_exclusive(word):
    """A load and a store of different sizes would be unpredictable."""
    return word >> 23 & 0x7f == 0x10


def exclusive_pair(rng, pool):
    size, (base, value, status) = rng.randrange(4) << 30, rng.choices(pool, k=3)
    return [*point_at_data(base, rng), 0x085f7c00 | size | base << 5 | 16,
            0x08007c00 | size | status << 16 | base << 5 | value]


def sequence(valid, rng):
    """Instructions that share a few registers, with branches, calls and a loop."""
    pool = rng.sample([n for n in range(32) if n not in (COUNTER, 30)], rng.choice([3, 6, 30]))

    def block(budget, depth):
        words = []
        while len(words) < budget:
            kind = rng.random() if depth < 3 else 1
            inner = block(rng.randrange(1, 6), depth + 1) if kind < 0.2 else []
            if kind < 0.1:
                words += [conditional_branch(rng, pool, len(inner) + 1), *inner]
            elif kind < 0.17:
                other = block(rng.randrange(1, 4), depth + 1)
                words += [conditional_branch(rng, pool, len(inner) + 2), *inner,
                          0x14000000 | len(other) + 1, *other]
            elif kind < 0.2 and depth == 0:
                words += [0x94000002, 0x14000000 | len(inner) + 2, *inner, RET]
            elif kind < 0.21:
                words += exclusive_pair(rng, pool)
            else:
                row, word = rng.choice(valid)
                word = with_registers(row, word, rng, pool)
                # A change to either of these could make the loop endless.
                if not {COUNTER, 30} & {word >> start & 31 for start in (0, 5, 10, 16)}:
                    words += made_to_run(word, rng)
        return words

    while True:
        body = [*block(rng.randrange(2, 30), 0), 0xd1000400 | COUNTER << 5 | COUNTER]
        words = [*block(rng.randrange(8), 0), 0xd2800060 | COUNTER, *body,
                 0xb5000000 | (-len(body) & 0x7ffff) << 5 | COUNTER, *block(rng.randrange(8), 0)]
        if len(words) < CASE_WORDS:
            return words


def pack(cases):
    return b"".join(struct.pack(f"<{CASE_WORDS}I", *case, *[BRK] * (CASE_WORDS - len(case)))
                    for case in cases)
