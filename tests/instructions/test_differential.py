# SPDX-License-Identifier: GPL-2.0-or-later
"""Random instructions must leave the registers, flags and memory that the real CPU leaves.

DIFFERENTIAL_SEED=N draws other cases, and DIFFERENTIAL_FLAGS gives the emulator more flags.
"""

import os
from pathlib import Path

import pytest
from harness import compile_c
from instructions import sequences
from instructions.forms import FLOAT, INTEGER, VECTOR

FIRST_SEED = int(os.environ.get("DIFFERENTIAL_SEED", "0")) * 1_000_000
FLAGS = os.environ.get("DIFFERENTIAL_FLAGS", "").split()
FORMS = {"integer": INTEGER, "float": FLOAT, "vector": VECTOR, "mixed": INTEGER + FLOAT + VECTOR}


def outputs(emulator, cases, flags, *arguments):
    source = emulator.scratch / "cases.s"
    source.write_text(sequences.program(cases))
    program = compile_c(emulator.scratch / "cases", "-static", "-no-pie",
                        Path(__file__).with_name("driver.c"), source)
    expected = emulator.direct(program, *arguments)
    assert expected.status == 0, expected.stdout[-100:]
    actual = emulator.run(*FLAGS, *flags, program, *arguments)
    ending = [f"status {actual.status}: {actual.stderr}"] if actual.status else []
    return expected.stdout.splitlines(), actual.stdout.splitlines() + ending


def first_wrong_round(emulator, case, flags, *arguments):
    expected, actual = outputs(emulator, [case], flags, "-v", *arguments)
    wrong = [n for n, (a, b) in enumerate(zip(expected, actual, strict=False)) if a != b]
    if not wrong:
        return "It passes when run alone."
    start = max(n for n in range(wrong[0] + 1) if expected[n] == "before")
    middle = expected.index("after", start)
    end = (expected + ["before"]).index("before", middle)
    (emulator.scratch / "before").write_text("\n".join(expected[start:middle]))
    return "\n".join([f"The state before it is in {emulator.scratch}/before. After it:",
                      *(f"{expected[n]} on the CPU, {actual[n]} here" for n in wrong if n < end)])


def check(emulator, cases, rounds, flags=(), threaded=False):
    arguments = ["-t", rounds] if threaded else [rounds]
    expected, actual = outputs(emulator, cases, flags, *arguments)
    assert len(expected) == len(cases)
    wrong = [case for case, a, b in zip(cases, expected, actual, strict=False) if a != b]
    if wrong:
        wrong.sort(key=lambda case: len(case.lines))
        pytest.fail("\n".join([
            f"{len(wrong)} of {len(cases)} cases differ. The shortest:", *wrong[0].lines,
            first_wrong_round(emulator, wrong[0], flags, *arguments),
            "Others:", *("; ".join(case.lines)[:160] for case in wrong[1:30])]), pytrace=False)
    assert actual == expected


def singles(kind, copies):
    return [sequences.single(seed, form)
            for seed, form in enumerate(FORMS[kind] * copies, FIRST_SEED)]


def random_sequences(kind, count, skip=0):
    return [sequences.sequence(FIRST_SEED + skip + n, FORMS[kind]) for n in range(count)]


@pytest.mark.parametrize("kind, rounds", [("integer", 10), ("float", 60), ("vector", 10)])
def test_each_form(emulator, kind, rounds):
    nested = emulator.host == "aarch64"
    check(emulator, singles(kind, 2 if nested else 4), rounds)


@pytest.mark.parametrize("kind", FORMS)
def test_sequences(emulator, kind):
    nested = emulator.host == "aarch64"
    check(emulator, random_sequences(kind, 200 if nested else 800), 20)


def test_threaded(emulator):
    check(emulator, singles("vector", 1) + random_sequences("mixed", 300, skip=1000), 8,
          threaded=True)


def test_guest_base(emulator):
    check(emulator, random_sequences("mixed", 100), 8, flags=["-B", "0x100000000000"])


def test_softfloat(emulator):
    check(emulator, singles("float", 1), 60, flags=["-disable-opt", "float"])


def test_hot_sequences(emulator):
    """Enough rounds for whatever the emulator does to code that runs often."""
    nested = emulator.host == "aarch64"
    check(emulator, random_sequences("mixed", 15 if nested else 100), 2000)


@pytest.mark.long
@pytest.mark.parametrize("kind", FORMS)
def test_at_length(emulator, kind):
    check(emulator, singles(kind, 8), 300)
    check(emulator, random_sequences(kind, 3000), 100)
