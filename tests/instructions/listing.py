# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes cases as a program for driver.c.

Flags that an instruction leaves undefined are followed along every path, and are neither read nor
compared. That is worked out here, so a case stays valid when lines are taken out of it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from instructions.forms import ALL, Form

# As in cases.h.
MEMORY_BYTES = 512
PLACES = {"stack": 4096, "unreadable": 3 * 4096, "unwritable": 5 * 4096,
          "memory": 6 * 4096 - MEMORY_BYTES}
WINDOWS = "unreadable", "unwritable"  # each names the end of its page

FLAG_BITS = dict(zip(ALL, (0x1, 0x4, 0x10, 0x40, 0x80, 0x800), strict=True))
CONDITIONS = {"o": "O", "b": "C", "e": "Z", "be": "CZ", "s": "S", "p": "P", "l": "SO", "le": "ZSO"}
GPRS = "rax rcx rdx rbx rsp rbp rsi rdi".split() + [f"r{n}" for n in range(8, 16)]
LABEL = r"\.L\w+"


@dataclass(frozen=True)
class Line:
    form: Form  # with its operands, except that {cc} is still open
    conditions: Sequence[str]  # the first that reads only defined flags is used
    parts: frozenset[int]  # taking any of these out of the case takes the line along
    may_fault: bool = False


@dataclass(frozen=True)
class Case:
    seed: int
    lines: Sequence[Line]
    base: int  # the registers with those roles
    counter: int
    pools: int
    page_offset: int | None = None  # where it starts, if that is to be near a page's end


@dataclass(frozen=True)
class Statement:
    text: str
    flags_at_fault: int | None = None


def mask(flags: set[str]) -> int:
    return sum(FLAG_BITS[flag] for flag in flags)


def follow(case: Case, at_label: dict[str, set[str]]) -> tuple[list[Statement], int]:
    """Make one pass, which narrows `at_label`. A jump's text names all its targets."""
    statements, defined = [], set(ALL)
    for line in case.lines:
        form, text = line.form, line.form.text
        if re.fullmatch(LABEL + ":", text):
            defined = defined & at_label[text[:-1]]
        if not set(form.reads) <= defined:
            continue
        if "{cc}" in text:
            usable = [name for name in line.conditions
                      if set(CONDITIONS[name.removeprefix("n")]) <= defined]
            if not usable:
                statements.append(Statement("cmp eax, ecx"))
                defined, usable = set(ALL), list(line.conditions)
            text = text.replace("{cc}", usable[0])
        # A division that faults may change the flags, and so may a form's first instructions.
        at_fault = defined - set(form.clobbers if ";" in text or "div" in text else "")
        statements.append(Statement(text, mask(at_fault) if line.may_fault else None))
        defined = defined - set(form.clobbers) | set(form.defines)
        if text.startswith(("j", "loop", "call", "ret")):
            for label in re.findall(LABEL, text):
                at_label[label] = at_label[label] & defined
        if text.startswith(("jmp", "call", "ret")):
            defined = set(ALL)
    return statements, mask(defined)


def resolve(case: Case) -> tuple[list[Statement], int]:
    """Return what to assemble, and the flags that are defined after it."""
    at_label: dict[str, set[str]] = defaultdict(lambda: set(ALL))
    while True:
        assumed = dict(at_label)
        resolved = follow(case, at_label)
        if at_label == assumed:
            return resolved


def entry_code() -> list[str]:
    saved = ["rbx", "rbp", "r12", "r13", "r14", "r15"]
    slots = [(f"ymm{n}", "vmovdqu", n * 32) for n in range(16)]
    slots += [(name, "mov", 512 + n * 8) for n, name in enumerate(GPRS)]
    return [
        ".lcomm own_stack, 8", ".lcomm target, 8", ".local saved; .comm saved, 512, 16",
        "run_case:",
        *(f"push {name}" for name in saved), "mov [own_stack], rsp; mov [target], rdi",
        "cmp byte ptr [without_ldmxcsr], 0; jne 1f; ldmxcsr [state+648]; jmp 2f",
        "1: fxsave [saved]; mov eax, [state+648]; mov [saved+24], eax; fxrstor [saved]",
        "2: push [state+640]; popfq",
        *(f"{move} {name}, [state+{offset}]" for name, move, offset in slots),
        "call [target]",
        *(f"{move} [state+{offset}], {name}" for name, move, offset in slots),
        "mov rsp, [own_stack]; pushfq; pop [state+640]; push 0; popfq",
        "stmxcsr [state+648]; vzeroupper",
        *(f"pop {name}" for name in reversed(saved)), "ret",
    ]


def program(cases: Sequence[Case]) -> str:
    code, table, sites = [], [], []
    for n, case in enumerate(cases):
        statements, defined_flags = resolve(case)
        code += [".balign 16" if case.page_offset is None else
                 f".balign 4096; .org .+{case.page_offset}", f"case{n}:"]
        for statement in statements:
            text = statement.text.replace(".L", f".L{n}_")
            if statement.flags_at_fault is not None:
                site = f".Lsite{len(sites)}"
                text = f"{site}: {text}\n{site}_end:"
                sites.append(f".quad {site}, {site}_end, {statement.flags_at_fault}")
            code.append(text)
        code.append("ret")
        uses_windows = any(name in each.text for each in statements for name in WINDOWS)
        table.append(f".quad case{n}, {case.seed}, {defined_flags}, {case.base}, {case.counter}, "
                     f"{case.pools}, {uses_windows:d}")
    return "\n".join([
        ".intel_syntax noprefix", ".globl run_case, cases, sites, cases_start, cases_end",
        *(f"{name} = arena + {offset}" for name, offset in PLACES.items()),
        '.section .tbss, "awT", @nobits', ".balign 8", "thread_word: .skip 8", ".text",
        *entry_code(), "cases_start:", *code, "cases_end:",
        ".data", "cases:", *table, ".quad 0", "sites:", *sites, ".quad 0",
        '.section .note.GNU-stack, ""', ""])
