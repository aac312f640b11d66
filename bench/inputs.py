# SPDX-License-Identifier: GPL-2.0-or-later
"""Generates the workloads' input files."""

import itertools
import random
import string
import subprocess


def prose(size: int) -> str:
    """Made-up words with Zipf's frequencies, which compress about as well as English."""
    rng = random.Random(1)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) + " "
             for _ in range(5000)]
    words[10] = ".\n"
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return "".join(rng.choices(words, cum_weights=weights, k=size // 4))[:size].ljust(size)


def c_source(functions: int) -> str:
    """Functions that include no header, so that they compile in any sysroot."""
    return "struct node { struct node *next; long key; int data[8]; };\n" + "".join(f"""
long walk{n}(struct node *list, const char *text, int count)
{{
    long sum = {n};
    for (struct node *p = list; p; p = p->next) {{
        for (int i = 0; i < count; i++) {{
            switch ((p->key + text[i]) % {n % 5 + 4}) {{
            case 0: sum += p->data[i & 7] * {n + 3}; break;
            case 1: sum ^= sum >> {n % 13 + 1}; break;
            case 2: p->data[sum & 7] = sum / {n + 7}; break;
            default: sum -= text[i] == {n % 90 + 32} ? i : p->key;
            }}
        }}
    }}
    return sum;
}}
""" for n in range(functions))


def rsa_key(bits: int) -> str:
    return subprocess.check_output(["openssl", "genrsa", str(bits)], text=True,
                                   stderr=subprocess.DEVNULL)
