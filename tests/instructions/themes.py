# SPDX-License-Identifier: GPL-2.0-or-later
"""The mixes of instructions that cases are drawn from."""

import random
from dataclasses import replace

from instructions import sequences
from instructions.constructs import IDIOMS
from instructions.forms import COMMON, FLOAT, INTEGER, VECTOR, X87, arithmetic_run
from instructions.listing import Case
from instructions.sequences import DOUBLES, FLOATS, Theme

FORMS = {"integer": INTEGER + IDIOMS, "float": FLOAT, "vector": VECTOR, "x87": X87}
# A region ends at an unusual instruction, so only common ones make long regions.
COMPILED = COMMON * 3 + IDIOMS
THEMES = {
    "compiled": [Theme(COMPILED)],
    "integer": [Theme(INTEGER), Theme(INTEGER + COMPILED)],
    "arithmetic": [Theme(arithmetic_run(kind, encoding) * 8 + others,
                         DOUBLES if kind[1] == "d" else FLOATS)
                   for kind in ("ss", "sd", "ps", "pd") for encoding in ("sse", "x", "y")
                   for others in ([], COMMON)],
    "float": [Theme(FLOAT)],
    "vector": [Theme(VECTOR)],
    "mixed": [Theme(INTEGER + FLOAT + VECTOR), Theme(COMPILED + FLOAT + VECTOR)],
}


def draw(seed: int, name: str, interrupted: bool = False) -> Case:
    chooser = random.Random(f"{name} {seed}")
    theme = chooser.choice(THEMES[name])
    # Half the cases have few kinds of instruction, so that rare pairs meet.
    if chooser.random() < 0.5:
        theme = replace(theme, choices=chooser.sample(theme.choices, chooser.choice([8, 30])))
    if interrupted:
        steady = [each for each in theme.choices if getattr(each, "steady", True)]
        theme = replace(theme, choices=steady, faults=False)
    return sequences.sequence(seed, replace(theme, loops=interrupted or chooser.random() < 0.3))
