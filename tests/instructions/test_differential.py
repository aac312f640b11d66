# SPDX-License-Identifier: GPL-2.0-or-later
"""Random instructions must leave the registers, flags and memory that the real CPU leaves."""

import pytest
from harness import Emulator
from instructions import sequences, themes
from instructions.comparison import Comparison
from instructions.constructs import OVERFLOWS
from instructions.forms import FAULTING, Form
from instructions.settings import FLAGS, seeds
from instructions.themes import FORMS, THEMES

BATCH = 2000
THREADING = pytest.mark.parametrize("threaded", [False, True], ids=["alone", "threaded"])


def check(emulator, cases, rounds, flags=(), **options):
    comparison = Comparison(emulator, rounds, [*FLAGS, *flags], **options)
    for start in range(0, len(cases), BATCH):
        if wrong := comparison.wrong(cases[start:start + BATCH]):
            pytest.fail(comparison.explain(wrong), pytrace=False)
    return comparison


def singles(request, choices, copies, faults=False):
    return [sequences.single(seed, choices[seed % len(choices)], faults)
            for seed in seeds(request, len(choices) * copies)]


def drawn(request, names, count, interrupted=False):
    return [themes.draw(seed, names[seed % len(names)], interrupted)
            for seed in seeds(request, count)]


def by_host(emulator, direct, nested):
    return nested if emulator.host == "aarch64" else direct


@pytest.mark.parametrize("kind, rounds",
                         [("integer", 10), ("float", 60), ("vector", 10), ("x87", 30)])
def test_each_form(request, any_cpu, kind, rounds):
    check(any_cpu, singles(request, FORMS[kind], by_host(any_cpu, 3, 1)), rounds)


@THREADING
def test_each_fault(request, any_cpu, threaded):
    check(any_cpu, singles(request, FAULTING + OVERFLOWS, 2, faults=True), 6, threaded=threaded)


@pytest.mark.parametrize("theme", THEMES)
def test_sequences(request, any_cpu, theme):
    check(any_cpu, drawn(request, [theme], by_host(any_cpu, 600, 150)), 16)


def test_threaded(request, any_cpu):
    cases = singles(request, FORMS["integer"] + FORMS["vector"], 1)
    cases = [case for case in cases if any("[" in line.form.text for line in case.lines)]
    check(any_cpu, cases + drawn(request, ["compiled", *THEMES], 250), 6, threaded=True)


@THREADING
def test_signals(request, any_cpu, threaded):
    """A handler sees only states that the CPU passes through, and changes no result."""
    cases = drawn(request, ["compiled", "arithmetic", *THEMES], by_host(any_cpu, 200, 80), True)
    assert check(any_cpu, cases, 3, threaded=threaded, interrupted=True).interrupts_seen


@THREADING
def test_without_ldmxcsr(request, any_cpu, threaded):
    """Few rounds to a process, which would otherwise meet enough NaNs to be given other code."""
    cases = drawn(request, ["arithmetic", "arithmetic", "float", "mixed"], 300)
    for start in range(0, len(cases), 150):
        check(any_cpu, cases[start:start + 150], 8, threaded=threaded, without_ldmxcsr=True)
    check(any_cpu, drawn(request, ["arithmetic"], 30, True), 2, threaded=threaded,
          without_ldmxcsr=True, interrupted=True)


def test_guest_base(request, emulator):
    check(emulator, drawn(request, ["mixed"], 100), 8, ["-B", "0x100000000000"])


def test_softfloat(request, emulator):
    check(emulator, singles(request, FORMS["float"], 1), 60, ["-disable-opt", "float"])


def test_qemus_own_vector_code(request, emulator):
    """Its blocks find the vector registers in env, wherever regions keep them."""
    # Its masked loads read the whole vector, and so may fault.
    cases = [case for case in drawn(request, ["arithmetic"], 100)
             if not any("maskmov" in line.form.text for line in case.lines)]
    check(emulator, cases, 8, ["-disable-opt", "float,vector"])


def test_without_regions(request, emulator):
    check(emulator, drawn(request, [*THEMES], by_host(emulator, 600, 200)), 10,
          ["-disable-opt", "regions"])


def test_hot_sequences(request, emulator):
    """Enough rounds for whatever the emulator does to code that runs often."""
    check(emulator, drawn(request, ["compiled", "mixed"], by_host(emulator, 60, 10)), 2000)


def test_a_difference_is_found_and_shrunk(tmp_path):
    """CPUID gives another model's name under the emulator."""
    odd = Form("mov eax, 0x80000002; cpuid")
    theme = sequences.Theme([*themes.COMPILED[::20], odd, odd], faults=False)
    comparison = Comparison(Emulator("x86_64", tmp_path), 2)
    wrong = comparison.wrong([sequences.sequence(seed, theme) for seed in range(20)])
    assert len(wrong[-1].lines) > 10
    text = comparison.explain(wrong[-1:])
    assert f"\n    {odd.text}\nr" in text and " on the CPU, " in text, text
    # The lines that set up a pointer stay with the code that may use it.
    assert len(comparison.shrink(wrong[-1]).lines) <= 6


@pytest.mark.long
@pytest.mark.parametrize("kind", FORMS)
def test_each_form_at_length(request, any_cpu, kind):
    check(any_cpu, singles(request, FORMS[kind], 8), 200)


@pytest.mark.long
@THREADING
@pytest.mark.parametrize("theme", THEMES)
def test_sequences_at_length(request, any_cpu, theme, threaded):
    check(any_cpu, drawn(request, [theme], 3000), 50, threaded=threaded)
    check(any_cpu, drawn(request, [theme], 400, True), 5, threaded=threaded, interrupted=True)
