# SPDX-License-Identifier: GPL-2.0-or-later
"""Signals and faults show and leave the state that they do on hardware."""

import signal
from pathlib import Path

import pytest
from harness import compile_c

EMULATED = ["-lid", "none"]
CONDITIONS = "o b z be s p l le np g".split()
# Each leaves the flags in another form. A jump makes them unknown to the next block.
PRODUCERS = ["cmp %rcx, %rax", "cmp %cl, %al", "add %ecx, %eax", "xor %rcx, %rax", "stc; inc %ax",
             "shl $1, %rax", "imul %rcx, %rax", "stc; adc %ecx, %eax", "sub $5, %eax; jmp 1f; 1:"]
ACCESSES = [
    *(f"set{condition} @" for condition in CONDITIONS),
    *(f"cmov{condition} @, %rax" for condition in ("be", "p", "l")),
    *(f"{name} %ecx, @" for name in ("adc", "sbb", "sub", "xadd", "lock xadd", "xchg", "cmpxchg",
                                     "lock cmpxchg", "lock sbb", "movbe")),
    *(f"{name} @" for name in ("incl", "decb", "negq", "lock negl", "lock incq", "rcll", "rcrb",
                               "rolw", "mull", "divq", "cmpxchg8b", "lock cmpxchg16b", "stmxcsr")),
    *(f"{name} %cl, @" for name in ("shll", "sarq", "rcll", "rorb")),
    "shld $3, %eax, @", "adc @, %rax", "cmp @, %ecx",
    # These define only two flags.
    *(f"{name} $3, @; setc %dl; setz %dh; test %edx, %edx" for name in ("btsl", "lock btcl")),
    "imul $3, @, %eax", "bsf @, %eax", "adcx @, %rax", "mulx @, %rax, %rdx", "ucomisd @, %xmm0",
    "pextrb $1, %xmm0, @", "push %rax; popq @", "pushq @; pop %rax",
]


def retry_cases():
    def function(body):
        return f"""mov (%rsi), %rax; mov 8(%rsi), %rcx; mov 16(%rsi), %rdx; pxor %xmm0, %xmm0
                   {body}
                   mov %rax, (%rsi); mov %rcx, 8(%rsi); mov %rdx, 16(%rsi); pushf; popq 24(%rsi)
                   ret"""

    lines = ['.section .note.GNU-stack, ""', ".text", ".globl first_case",
             "first_case: lea cases(%rip), %rax; ret", ".data", "cases:"]
    for producer in PRODUCERS:
        for access in ACCESSES:
            for address in "(%rdi)", "(%edi)":
                body = f"{producer}; {access.replace('@', address)}"
                lines += [".data", ".quad 7f, 8f, 9f", ".text", f'7: .asciz "{body}"',
                          "8:", function(producer), "9:", function(body)]
    return "\n".join([*lines, ".data", ".quad 0, 0, 0", ""])


@pytest.fixture(scope="module")
def retries(tmp_path_factory):
    directory = tmp_path_factory.mktemp("retries")
    (directory / "cases.s").write_text(retry_cases())
    return compile_c(directory / "retries", "-D_GNU_SOURCE", "-static",
                     Path(__file__).with_name("retries.c"), directory / "cases.s")


@pytest.mark.parametrize("flags", ["", "-disable-opt all", "-disable-opt integer"])
def test_a_fault_changes_nothing(emulator, retries, flags):
    result = emulator.same_as_direct(retries, flags=[*EMULATED, *flags.split()])
    count, word = result.stdout.split()
    assert word == "faults" and int(count) > 2 * len(PRODUCERS) * len(ACCESSES)


@pytest.mark.parametrize("flags", ["", "-disable-opt all"])
def test_state_in_and_after_a_handler(emulator, program, flags):
    result = emulator.same_as_direct(program("handlers"), flags=[*EMULATED, *flags.split()])
    assert result.stdout.count("handler: flags 0, x87 37f 0, mxcsr 1f80, ymm 0 0\n") == 9


def test_action_changes_while_its_signal_arrives(emulator, program):
    assert emulator.same_as_direct(program("handlers"), "race").stdout == "survived\n"


def test_an_uncaught_signal_is_only_logged(emulator):
    command = "/bin/sh", "-c", "ulimit -c 0; kill -SEGV $$"
    # Nested, the outer emulator has its own say.
    quiet, logged = (emulator.run(*flags, *command) for flags in ([], ["-d", "guest_errors"]))
    assert quiet.status == logged.status == -signal.SIGSEGV
    assert quiet.stderr.count("\n") <= (emulator.host == "aarch64")
    assert logged.stderr == "qemu: uncaught target signal 11 (Segmentation fault)\n" + quiet.stderr


def test_core_dump(emulator):
    """It takes several locks, whose order a debug build checks."""
    result = emulator.run("/bin/sh", "-c", "ulimit -c 65536; kill -ABRT $$")
    assert result.status == -signal.SIGABRT
    assert list(emulator.scratch.glob("qemu_*.core"))
