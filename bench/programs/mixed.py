# SPDX-License-Identifier: GPL-2.0-or-later
"""Calls, dictionaries, strings and sorting. mixed.pl and mixed.lua do the same."""

import sys


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


total = 0
for turn in range(int(sys.argv[1])):
    counts: dict[str, int] = {}
    for i in range(20000):
        word = f"w{(i * 7919 + turn) % 5003}"
        counts[word] = counts.get(word, 0) + i % 7
    words = sorted(counts)
    total += fib(22) + counts[words[turn]] + " ".join(words).count("12")
print(total)
