# SPDX-License-Identifier: GPL-2.0-or-later
"""Draws random instruction sequences, and writes them as a program for driver.c.

Flags that an instruction leaves undefined are tracked, and are neither read nor compared.
r13 holds jump targets, r14 counts loops and indexes memory, and r15 points to memory.
"""

import random
import re
from dataclasses import dataclass

from instructions.forms import ALL, FAULTING

MEMORY_BYTES = 512
FLAG_BITS = dict(zip(ALL, (0x1, 0x4, 0x10, 0x40, 0x80, 0x800), strict=True))
CONDITIONS = {"o": "O", "b": "C", "e": "Z", "be": "CZ", "s": "S", "p": "P", "l": "SO", "le": "ZSO"}
SIZES = {8: "byte", 16: "word", 32: "dword", 64: "qword", 128: "xmmword", 256: "ymmword"}
GPRS = "rax rcx rdx rbx rsp rbp rsi rdi".split() + [f"r{n}" for n in range(8, 16)]
REGISTERS = {
    bits: names.split() + [f"r{n}{suffix}" for n in range(8, 13)]
    for bits, names, suffix in [(8, "al cl dl bl bpl sil dil", "b"),
                                (16, "ax cx dx bx bp si di", "w"),
                                (32, "eax ecx edx ebx ebp esi edi", "d"),
                                (64, "rax rcx rdx rbx rbp rsi rdi", "")]}


@dataclass
class Case:
    seed: int
    lines: list
    defined_flags: int


def mask(flags):
    return sum(FLAG_BITS[flag] for flag in flags)


class Builder:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.lines = []
        self.defined = set(ALL)
        self.labels = 0
        # With few registers, instructions depend on each other.
        self.gprs = self.random.sample(range(12), self.random.choice([2, 4, 12]))
        self.vectors = self.random.sample(range(16), self.random.choice([2, 4, 16]))

    def case(self):
        return Case(self.seed, self.lines, mask(self.defined))

    def label(self):
        self.labels += 1
        return f".L{self.seed}_{self.labels}"

    def memory(self, bits, aligned):
        size = bits // 8
        last = MEMORY_BYTES - size
        base, room = self.random.choice([("r15", last), ("rip+memory", last),
                                         ("r15" if aligned else "r15+r14*8", last - 128)])
        # Reading too much at the very end faults.
        offset = self.random.choice([room, self.random.randrange(64), self.random.randrange(room)])
        if aligned or self.random.random() < 0.8:
            offset -= offset % size
        return f"{SIZES[bits]} ptr [{base}+{offset}]"

    def condition(self):
        usable = [name for name, flags in CONDITIONS.items() if set(flags) <= self.defined]
        if not usable:
            self.lines.append(self.fill("cmp {r32}, {r32}"))
            self.defined, usable = set(ALL), list(CONDITIONS)
        return self.random.choice(["", "n"]) + self.random.choice(usable)

    def operand(self, placeholder):
        kind, digits = re.fullmatch(r"(\D+)(\d*)", self.random.choice(placeholder.split("|"))
                                    ).groups()
        match kind:
            case "r":
                return REGISTERS[int(digits)][self.random.choice(self.gprs)]
            case "x" | "y":
                return f"{kind}mm{self.random.choice(self.vectors)}"
            case "m" | "a":
                return self.memory(int(digits), kind == "a")
            case "i":
                limit = 1 << int(digits) - 1
                return self.random.choice([0, 1, -1, -limit, self.random.randrange(-limit, limit)])
            case "n":
                return self.random.randrange(int(digits))
            case "mxcsr":
                return 0x1f80 | self.random.getrandbits(16) & 0xe07d
            case "cc":
                return self.condition()
        raise ValueError(placeholder)

    def fill(self, text):
        return re.sub(r"\{(.*?)\}", lambda match: str(self.operand(match[1])), text)

    def instruction(self, form):
        if set(form.reads) <= self.defined:
            self.lines.append(self.fill(form.text))
            self.defined = self.defined - set(form.clobbers) | set(form.defines)

    def fault(self, *_):
        self.instruction(self.random.choice(FAULTING))
        self.lines[-1] += f"; nop dword ptr [rax+{mask(self.defined) << 8 | 0x100005a}]"

    def branch(self, forms, depth):
        otherwise, end = self.label(), self.label()
        self.lines.append(f"j{self.condition()} {otherwise}")
        at_branch = self.defined
        self.block(forms, self.random.randrange(4), depth)
        self.lines.append(f"jmp {end}; {otherwise}:")
        at_end, self.defined = self.defined, at_branch
        self.block(forms, self.random.randrange(3), depth)
        self.lines.append(f"{end}:")
        self.defined = self.defined & at_end

    def loop(self, forms, depth):
        top = self.label()
        self.lines.append(f"push r14; mov r14d, {self.random.randint(1, 15)}; {top}:")
        self.defined = self.defined - {"C"}
        self.block(forms, self.random.randint(1, 6), depth)
        self.lines.append(f"dec r14d; jnz {top}; pop r14")
        self.defined = self.defined | set("PAZSO")

    def call(self, forms, depth):
        function, end = self.label(), self.label()
        call = self.random.choice([f"call {function}", f"lea r13, [rip+{function}]; call r13"])
        self.lines.append(f"{call}; jmp {end}; {function}:")
        self.block(forms, self.random.randrange(5), depth)
        self.lines.append(self.random.choice(["ret", "ret", "ret", "pop r13; jmp r13"])
                          + f"; {end}:")

    def block(self, forms, length, depth):
        for _ in range(length):
            if depth and self.random.random() < 0.2:
                construct, = self.random.choices([self.branch, self.loop, self.call, self.fault],
                                                 [8, 3, 3, 1])
                construct(forms, depth - 1)
            else:
                self.instruction(self.random.choice(forms))


def single(seed, form):
    builder = Builder(seed)
    builder.instruction(form)
    return builder.case()


def sequence(seed, forms):
    builder = Builder(seed)
    builder.block(forms, builder.random.choice([3, 8, 20]), depth=2)
    return builder.case()


def program(cases):
    saved = ["rbx", "rbp", "r12", "r13", "r14", "r15"]
    slots = [(f"ymm{n}", "vmovdqu", n * 32) for n in range(16)]
    slots += [(name, "mov", 512 + n * 8) for n, name in enumerate(GPRS) if name != "rsp"]
    lines = [
        ".intel_syntax noprefix", f"memory = pages + 4096 - {MEMORY_BYTES}",
        ".globl run_case, cases", "run_case:",
        *(f"push {name}" for name in saved), "push rdi",
        "push [state+640]; popfq; ldmxcsr [state+648]",
        *(f"{move} {name}, [state+{offset}]" for name, move, offset in slots),
        "call [rsp]",
        *(f"{move} [state+{offset}], {name}" for name, move, offset in slots),
        "pushfq; pop [state+640]; stmxcsr [state+648]; vzeroupper", "pop rdi",
        *(f"pop {name}" for name in reversed(saved)), "ret",
    ]
    for case in cases:
        lines += [f"case{case.seed}:", *case.lines, "ret"]
    lines += [".data", "cases:"]
    lines += [f".quad case{case.seed}, {case.seed}, {case.defined_flags}" for case in cases]
    return "\n".join([*lines, ".quad 0", '.section .note.GNU-stack, ""', ""])
