# SPDX-License-Identifier: GPL-2.0-or-later
"""The guest has 4 KiB pages, whatever the host has."""

import pytest
from passthrough.building import CRYPTO, passes

SHARING = pytest.mark.parametrize("sharing", ["private", "shared"])
PROGRAMS = pytest.mark.parametrize("name", ["guards.c", "neighbours.c"])


@SHARING
def test_random_calls(simulated, program, sharing):
    result = passes(simulated, program("random-calls.c"), 1, 10000, sharing, native=())
    assert result.stdout == "done\n"


@pytest.mark.long
@SHARING
def test_many_random_calls(simulated, program, sharing):
    for seed in range(2, 22):
        passes(simulated, program("random-calls.c"), seed, 50000, sharing, native=())


@SHARING
def test_random_calls_on_a_kernel(kernel, program, sharing):
    passes(kernel, program("random-calls.c"), 0, 1500, sharing, native=())


@PROGRAMS
def test_programs(simulated, program, name):
    passes(simulated, program(name), native=())


@PROGRAMS
def test_programs_on_a_kernel(kernel, program, name):
    passes(kernel, program(name), native=())


def test_library_reads_near_code(kernel, program):
    near = program("near-code.c", "-Wl,-z,noseparate-code", "-lcrypto")
    assert passes(kernel, near, stdin="onetwo", native=[CRYPTO]).stdout == "3 one\n3 two\n"


def test_kernel_has_the_page_size_that_it_is_named_for(kernel):
    refusal = kernel.run("-R", "4097", "/bin/true")
    assert f"not aligned mod {kernel.page_size >> 10} KiB" in refusal.stderr
