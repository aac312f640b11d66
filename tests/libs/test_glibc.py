# SPDX-License-Identifier: GPL-2.0-or-later
"""What libm.lid and libc.lid pass to the host gives the same results on every host."""

from array import array

import pytest
from harness import ROOT
from passthrough.building import on_all

from libs.described import described

SWEEP = [ROOT / "tests/libs/libm-sweep.c", ROOT / "lid/exact/exp-ties.c"]
LETTERS = {"void": "v", "f64": "d", "f32": "f", "si32": "i", "pointer, out f64": "D",
           "pointer, out f32": "F", "pointer, out i32": "I"}
DECLINED, LOSES_STATE = 0, 1


def shapes(lid):
    found = []
    for name, symbol in described(lid)["libm.so.6"].items():
        assert symbol.kind.startswith("exact")
        shape = "".join(LETTERS[value] for value in symbol.values)
        found.append(f"{name}:e{shape[1:]}" if "exp_ties" in symbol.kind else f"{name}:{shape}")
    return found


def sweep(on_every_glibc, functions, count):
    """Yields each function, with its series of results on each glibc."""
    outputs = on_every_glibc(SWEEP, str(count), *functions)
    for i, function in enumerate(functions):
        yield function, {name: array("Q", output[i * count * 8:(i + 1) * count * 8])
                         for name, output in outputs.items()}


@pytest.mark.parametrize("count", [50_000, pytest.param(1_000_000, marks=pytest.mark.long)])
def test_exact_functions_agree_bit_for_bit(count, on_every_glibc):
    for function, results in sweep(on_every_glibc, shapes("libm"), count):
        expected = results["bookworm-amd64"]
        assert len(expected) == count
        assert expected.count(DECLINED) < count * 0.9 and LOSES_STATE not in expected, function
        assert [name for name in results if results[name] != expected] == [], function


def test_the_sweep_finds_functions_that_differ(on_every_glibc):
    for function, results in sweep(on_every_glibc, ["exp:dd", "hypot:ddd"], 100_000):
        assert results["bookworm-amd64"] != results["bookworm-arm64"], function


def test_inexact_functions_keep_errno_and_flags(on_every_glibc):
    exact, inexact = set(shapes("libm")), set(shapes("libm-inexact"))
    assert exact < inexact
    for function, results in sweep(on_every_glibc, sorted(inexact - exact), 2000):
        assert not any(LOSES_STATE in series for series in results.values()), function


@on_all
def test_exponentials_of_ties_are_the_guests(emulator, tmp_path):
    program = emulator.guest.compile(tmp_path / "ties", ROOT / "tests/libs/exp-ties.c", "-lm")
    emulator.same_as_direct(program, native=["libm.so.6"])


@pytest.mark.parametrize("count", [5000, pytest.param(300_000, marks=pytest.mark.long)])
def test_an_arm64_guest_gets_its_own_bits(arm_guest, tmp_path, count):
    program = arm_guest.guest.compile(tmp_path / "sweep", f"-iquote{ROOT}", *SWEEP, "-lm")
    result = arm_guest.same_as_direct(program, count, *shapes("libm"))
    assert result.native("libm.so.6") > count * len(shapes("libm")) / 3


def test_string_routines_agree(on_every_glibc):
    names = list(described("libc")["libc.so.6"])
    outputs = on_every_glibc([ROOT / "tests/libs/string-sweep.c"], *names)
    assert len(outputs["bookworm-amd64"].splitlines()) == len(names)
    assert set(outputs.values()) == {outputs["bookworm-amd64"]}


@on_all
def test_string_routines_under_the_emulator(emulator, tmp_path):
    program = emulator.guest.compile(tmp_path / "sweep", ROOT / "tests/libs/string-sweep.c")
    emulator.same_as_direct(program, *described("libc")["libc.so.6"], "memcmp", "strcmp",
                            "strncmp", native=["libc.so.6"])
