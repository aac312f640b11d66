# SPDX-License-Identifier: GPL-2.0-or-later
"""Linked code behaves as hardware does, with each optimisation on and off."""

import re
import subprocess
import time

import pytest
from harness import HANG_SECONDS, run

PROGRAMS = ["returns", "interrupts", "faults", "changes", "long-insns"]
TECHNIQUES = ["lookup", "returns", "chaining", "traces", "registers", "integer", "dead-flags"]
EMULATED = ["-lid", "none"]
NESTED_IS_LONG = pytest.mark.parametrize(
    "emulator", ["x86_64", pytest.param("aarch64", marks=pytest.mark.long)], indirect=True)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("flags", ["", "-disable-opt all", "-B 0x100000000"])
def test_program(emulator, program, name, flags):
    result = emulator.same_as_direct(program(name), flags=[*EMULATED, *flags.split()])
    assert result.status == 0 and result.stdout


@NESTED_IS_LONG
@pytest.mark.parametrize("name", PROGRAMS)
def test_program_at_low_addresses(emulator, program, name):
    assert emulator.same_as_direct(program(name, "-static"), flags=EMULATED).status == 0


@NESTED_IS_LONG
@pytest.mark.parametrize("flags", ["", "-tb-size 1"])
def test_more_targets_than_the_table_or_the_buffer_holds(emulator, program, flags):
    result = emulator.same_as_direct(program("returns", "-static"), "many",
                                     flags=[*EMULATED, *flags.split()])
    assert "many targets" in result.stdout


@NESTED_IS_LONG
@pytest.mark.parametrize("technique", TECHNIQUES)
def test_each_switch_changes_the_code_and_not_the_result(emulator, program, technique):
    def measure(*flags):
        log = emulator.scratch / "log"
        emulator.same_as_direct(program("returns", "-static"),
                                flags=[*EMULATED, "-d", "exec,out_asm", "-D", log, *flags])
        text = log.read_text()
        return text.count("\nTrace "), sum(map(int, re.findall(r"OUT: \[size=(\d+)", text)))

    assert measure("-disable-opt", technique) != measure()


def test_hot_code_stays_out_of_the_dispatcher(emulator, program):
    """The program makes 30,000 nested calls; a block is dispatched only to be linked."""
    result = emulator.run(*EMULATED, "-d", "exec", program("returns", "-static"))
    assert 0 < result.stderr.count("Trace ") < 5000


def test_switches_are_listed_and_checked(emulator):
    listing = emulator.run("-disable-opt", "help").stdout
    assert set(TECHNIQUES) <= {line.split()[0] for line in listing.splitlines()}
    for result in (emulator.run("-disable-opt", "traces, typo", "/bin/true"),
                   emulator.run("/bin/true", env={"QEMU_DISABLE_OPT": "typo"})):
        assert result.status == 1
        assert "no optimisation is named 'typo'" in result.stderr


@pytest.mark.not_in_vm
def test_debugger_stops_in_code_that_was_linked(emulator, program):
    guest, socket = program("returns", "-static"), emulator.scratch / "gdb"
    commands = [f"target remote {socket}", "handle SIGSEGV nostop", "break *odd_stack",
                "ignore 1 9", "continue", "delete", "break *redirected", "continue", "print $edi",
                "stepi 2", "info symbol $pc", "delete", "continue"]
    with subprocess.Popen([emulator.command, *EMULATED, "-tb-cache", "off", "-g", socket, guest],
                          stdout=subprocess.PIPE, text=True) as process:
        try:
            while not socket.exists() and process.poll() is None:
                time.sleep(0.05)
            session = run(["gdb", "-batch", "-nx", *(f"-ex={line}" for line in commands), guest])
            output = process.communicate(timeout=HANG_SECONDS)[0]
        finally:
            process.kill()
    assert "$1 = 3\n" in session.stdout
    assert "redirected + 23 " in session.stdout
    assert output == run([guest]).stdout
