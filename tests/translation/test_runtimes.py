# SPDX-License-Identifier: GPL-2.0-or-later
"""Language runtimes that preempt by signal and rewrite their own code."""

import shutil
from pathlib import Path

import pytest
from harness import BUILD, run

HERE = Path(__file__).parent
NESTED_IS_LONG = pytest.mark.parametrize(
    "emulator", ["x86_64", pytest.param("aarch64", marks=pytest.mark.long)], indirect=True)


@pytest.fixture(scope="module")
def go_program(tmp_path_factory):
    directory = tmp_path_factory.mktemp("go")
    result = run(["go", "build", "-o", directory / "preempt", HERE / "preempt.go"],
                 env={"GOCACHE": BUILD / "go-cache", "GOTOOLCHAIN": "local", "CGO_ENABLED": 0})
    assert result.status == 0, result.stderr
    return directory / "preempt"


@NESTED_IS_LONG
def test_go(emulator, go_program):
    assert emulator.same_as_direct(go_program).stdout == "true true true\n"


@NESTED_IS_LONG
def test_node(emulator):
    result = emulator.same_as_direct(shutil.which("node"), HERE / "jit.js")
    assert len(result.stdout.splitlines()) == 12


@NESTED_IS_LONG
def test_java(emulator):
    assert run(["javac", "-d", emulator.scratch, HERE / "Jit.java"]).status == 0
    result = emulator.same_as_direct(Path(shutil.which("java")).resolve(), "-Xmx64m", "Jit")
    assert len(result.stdout.splitlines()) == 16


@pytest.mark.long
def test_erlang(emulator):
    """Its JIT writes code through one mapping and runs it through another."""
    program = 'io:format("~p ~p~n", [erlang:system_info(emu_flavor), lists:sum(lists:seq(1, 99))])'
    result = emulator.same_as_direct("/bin/sh", shutil.which("erl"), "+S", "2", "-noshell",
                                     "-eval", program + ", halt().")
    assert result.stdout == "jit 4950\n"
