# SPDX-License-Identifier: GPL-2.0-or-later
"""The AArch64 guest's instructions leave the same state as in stock QEMU."""

import random
import signal

import pytest
from arm64 import cases
from harness import ARM64, BUILD, ROOT, run
from instructions.settings import FIRST_SEED, scaled

OURS = [BUILD / "qemu-aarch64", "-tb-cache", "off"]
STOCK = ARM64.oracle[:1]
ROUNDS = 16


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    return ARM64.compile(tmp_path_factory.mktemp("arm64") / "driver", ROOT / "tests/arm64/driver.c",
                         "-static")


def lines(command):
    result = run(command)
    assert result.status == 0, result.stderr
    return result.stdout.splitlines()


def describe(ours, stock, index, words):
    states = zip(lines([*ours, index]), lines([*stock, index]), strict=True)
    differences = [f"{actual}, not {expected.split()[-1]}" for actual, expected in states
                   if actual != expected]
    return " ".join(f"{word:08x}" for word in words) + ": " + "; ".join(differences[:3])


def compare(driver, directory, code, cpu="neoverse-n1", flags=()):
    """Return for each case whether it ran to its end."""
    (directory / "code").write_bytes(cases.pack(code))
    program = ["-cpu", cpu, driver, directory / "code", ROUNDS]
    ours, stock = [*OURS, *flags, *program], [*STOCK, *program]
    actual, expected = lines(ours), lines(stock)
    assert len(actual) == len(expected) == len(code)
    wrong = [index for index, line in enumerate(actual) if line != expected[index]]
    wrong.sort(key=lambda index: len(code[index]))
    assert not wrong, "\n".join([f"{len(wrong)} cases differ", *(
        describe(ours, stock, index, code[index]) for index in wrong[:20])])
    return [int(line.split()[0]) == signal.SIGTRAP for line in expected]


def instances(rng, each):
    found = [(row, cases.instance(row, rng)) for row in cases.patterns()
             for _ in range(scaled(each))]
    return [(row, word) for row, word in found if cases.is_safe(word)]


@pytest.mark.parametrize(("cpu", "each"), [("neoverse-n1", 40), ("cortex-a53", 3)])
def test_each_pattern(driver, tmp_path, cpu, each):
    rng = random.Random(FIRST_SEED)
    ran = compare(driver, tmp_path,
                  [cases.made_to_run(word, rng) for _, word in instances(rng, each)], cpu)
    assert sum(ran) > len(ran) / 2


def test_neighbours_of_the_patterns(driver, tmp_path):
    rng = random.Random(FIRST_SEED)
    words = [word ^ 1 << rng.randrange(10, 32) for _, word in instances(rng, 30)]
    ran = compare(driver, tmp_path,
                  [cases.made_to_run(word, rng) for word in words if cases.is_safe(word)])
    assert any(ran) and not all(ran)


@pytest.mark.parametrize(("theme", "disabled"), [
    ("general", ""), ("vector", ""), ("all", ""), ("all", "regions"), ("all", "vector")])
def test_sequences(driver, tmp_path, theme, disabled):
    rng = random.Random(FIRST_SEED)
    found = instances(rng, 8)
    ran = compare(driver, tmp_path, [cases.made_to_run(word, rng) for _, word in found])
    valid = [(row, word) for (row, word), is_valid in zip(found, ran, strict=True)
             if is_valid and not cases.is_exclusive(word)]
    general = [(row, word) for row, word in valid if not word >> 26 & 1]
    chosen = {"general": general, "vector": valid, "all": valid + general * 3}[theme]
    ran = compare(driver, tmp_path, [cases.sequence(chosen, rng) for _ in range(scaled(1000))],
                  flags=["-disable-opt", disabled])
    assert sum(ran) > len(ran) / 2


@pytest.mark.parametrize("words", [
    pytest.param([0x90000005, 0x91123ca5], id="adrp-add"),
    pytest.param([0x92824689, 0xf2b579a9, 0xf2e00029], id="movn-movk"),
    pytest.param([0x52824689, 0x72b579a9], id="movz-movk"),
    pytest.param([0xdac00041, 0xdac01021], id="rbit-clz"),
    pytest.param([0x5ac000e9, 0x5ac01129], id="narrow-rbit-clz"),
    pytest.param([0x4e284841, 0x4e286821], id="aese-aesmc"),
    pytest.param([0x4e285841, 0x4e287821], id="aesd-aesimc"),
])
def test_fused_instructions(driver, tmp_path, words):
    assert compare(driver, tmp_path, [words] * 8) == [True] * 8


def test_a_fault_shows_flags_and_vectors(driver, tmp_path):
    compare_them, add_vectors, add_them, clobber = 0xeb02003f, 0x4ee38441, 0xab020029, 0x8a0a012b
    load_from_null = [0xd2800007, 0xf94000e8]
    code = [[first, add_vectors, *between, *load_from_null]
            for first in (compare_them, add_them) for between in ([], [clobber])]
    assert compare(driver, tmp_path, code) == [False] * 4
