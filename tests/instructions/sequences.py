# SPDX-License-Identifier: GPL-2.0-or-later
"""Draws random cases from forms and constructs.

In their text, r13 is scratch, r14 counts loops and indexes memory, and r15 points to memory.
Each case then shuffles r8 to r15, because a host may not treat them all alike.
"""

import contextlib
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from instructions import constructs
from instructions.constructs import FRAME_BYTES, Construct
from instructions.forms import FAULTING, Form
from instructions.listing import CONDITIONS, MEMORY_BYTES, WINDOWS, Case, Line

SIZES = {8: "byte", 16: "word", 32: "dword", 64: "qword", 128: "xmmword", 256: "ymmword"}
REGISTERS = {
    bits: names.split() + [f"r{n}{suffix}" for n in range(8, 13)]
    for bits, names, suffix in [(8, "al cl dl bl bpl sil dil", "b"),
                                (16, "ax cx dx bx bp si di", "w"),
                                (32, "eax ecx edx ebx ebp esi edi", "d"),
                                (64, "rax rcx rdx rbx rbp rsi rdi", "")]}
NEVER_IMPLIED = range(7, 12)  # indexes of those
# AArch64 encodes some of these in an instruction, and their neighbours not.
IMMEDIATES = [0, 1, -1, 2, 0x7f, 0xff, 0xfff, 0x1000, 0x1001, -0x1000, 0xffff, 0xfff000, 0xff00ff,
              0x55555555, -0x10000, 0xffffffff, 0xffff00000000, 0x5555555555555555]
# Bits for the pools of values.h.
DOUBLES, FLOATS, ANY_VALUES = 0b11, 0b1100, 0b111111


@dataclass(frozen=True)
class Theme:
    """What a case is made of."""

    choices: Sequence[Form | Construct]
    pools: int = ANY_VALUES
    faults: bool = True
    loops: bool = False  # whether the whole case is one


@dataclass(frozen=True)
class Scope:
    """What the constructs around some code allow it."""

    gprs: Sequence[int]
    depth: int = 0
    in_loop: bool = False
    parts: frozenset[int] = frozenset()
    exits: Sequence[tuple[str, int]] = ()  # labels, each with the part that defines it
    frame: str | None = None
    pointer: int | None = None
    index: int = 0
    bias: int = 0


class Builder:
    def __init__(self, seed: int, theme: Theme):
        self.seed, self.theme = seed, theme
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.lines: list[Line] = []
        self.numbers = itertools.count()
        # With few registers and addresses, instructions depend on each other.
        self.scope = Scope(self.random.sample(range(12), self.pick([2, 4, 4, 12])))
        self.vectors = self.random.sample(range(16), self.pick([2, 4, 16]))
        self.places = [self.random.random() for _ in range(self.pick([2, 4, 30]))]
        self.misalignment = self.pick([0, 0.2, 0.7])
        self.window_share = self.pick([0, 0, 0.1, 0.3]) if theme.faults else 0
        self.renamed = dict(zip(range(8, 16), self.random.sample(range(8, 16), 8), strict=True))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def case(self) -> Case:
        page_offset = 4096 - self.random.randint(1, 100) if self.chance(0.1) else None
        return Case(self.seed, self.lines, self.renamed[15], self.renamed[14], self.theme.pools,
                    page_offset)

    @contextlib.contextmanager
    def within(self, **changes) -> Iterator[None]:
        outer, self.scope = self.scope, replace(self.scope, **changes)
        yield
        self.scope = outer

    def new_part(self) -> contextlib.AbstractContextManager[None]:
        return self.within(parts=self.scope.parts | {next(self.numbers)})

    def areas(self, size: int, aligned: bool) -> list[tuple[str, int, int]]:
        """Return bases, each with the least and the greatest offset that is safe."""
        scope, last = self.scope, MEMORY_BYTES - size
        if self.chance(self.window_share):
            # As r14 counts down, an indexed access enters the page that faults.
            base = f"r15+({self.pick(WINDOWS)}-memory)"
            return [(base, -96, 0), *([] if aligned else [(f"{base}+r14*4", -32, -8)])]
        if scope.pointer is not None and self.chance(0.8):
            base = f"{REGISTERS[64][scope.pointer]}-({scope.bias})"
            scale = 1 << int(self.pick(self.places) * 4)
            indexed = f"{base}+{REGISTERS[64][scope.index]}*{scale}"
            return [(base, 32, 352), *([] if aligned else [(indexed, 96, 224)] * 2)]
        if aligned:
            return [(base, 0, last) for base in ("r15", "rip+memory")]
        if scope.frame and self.chance(0.7):
            return [(scope.frame, 0, FRAME_BYTES - size)]
        return [*((base, 0, last) for base in ("r15", "r15", "r15", "rip+memory", "r15d")),
                *((base, 0, last - 128) for base in ("r15+r14*8", "r15+r14", "memory+r14*4")),
                ("rsp", -64, -size)]

    def address(self, size: int, aligned: bool) -> str:
        base, low, high = self.pick(self.areas(size, aligned))
        # Reading too much at the very end faults.
        offset = high if self.chance(0.15) else low + int(self.pick(self.places) * (high - low))
        if aligned or not self.chance(self.misalignment):
            offset -= offset % size
        return f"[{base}{offset:+}]"

    def immediate(self, bits: int) -> int:
        limit = 1 << bits - 1
        return self.pick([*(n for n in IMMEDIATES if -limit <= n < limit), -limit, limit - 1,
                          *(self.random.randrange(-limit, limit) for _ in range(3))])

    def operand(self, placeholder: str, tags: dict[str, object]) -> object:
        if placeholder.startswith("."):
            return tags.setdefault(placeholder, f".L{next(self.numbers)}")
        choices, _, tag = placeholder.partition(":")
        kind, digits = re.fullmatch(r"(\D+)(\d*)", self.pick(choices.split("|"))).groups()
        number = int(digits or 0)

        def tagged(value):
            return tags.setdefault(tag, value) if tag else value

        match kind:
            case "r":
                return REGISTERS[number][tagged(self.pick(self.scope.gprs))]
            case "l":
                return REGISTERS[number][self.random.randrange(4)]
            case "h":
                return self.pick("acdb") + "h"
            case "p" | "q":
                return REGISTERS[number][self.scope.pointer if kind == "p" else self.scope.index]
            case "x" | "y":
                return f"{kind}mm{tagged(self.pick(self.vectors))}"
            case "m" | "a":
                return f"{SIZES[number]} ptr {tagged(self.address(number // 8, kind == 'a'))}"
            case "u":
                return f"{SIZES[number]} ptr [r15+{self.random.randrange(64 - number // 8)}]"
            case "i":
                return self.immediate(number)
            case "n":
                return self.random.randrange(number)
            case "mxcsr":
                return 0x1f80 | self.random.getrandbits(16) & 0xe07d
            case "bias":
                return f"({self.scope.bias})"
            case "count":
                return self.random.randint(1, 3 if self.scope.in_loop else 15)
            case "gap":
                return f".skip {self.pick([1, 1, 1, 1, 200, 2500, 5000])}, 0xcc"
            case "align":
                return f".p2align {self.pick([0, 4])}"
            case "cc":
                return "{cc}"
        raise ValueError(placeholder)

    def fill(self, text: str, tags: dict[str, object]) -> str:
        text = re.sub(r"\{(.*?)\}", lambda match: str(self.operand(match[1], tags)), text)
        return re.sub(r"\br(\d+)", lambda match: f"r{self.renamed[int(match[1])]}", text)

    def add(self, form: Form, tags: dict[str, object], parts: Sequence[int] = (),
            faults: bool = False) -> None:
        text = self.fill(form.text, tags)
        conditions = [self.pick(["", "n"]) + name for name in CONDITIONS if "{cc}" in text]
        self.random.shuffle(conditions)
        self.lines.append(Line(replace(form, text=text), conditions, self.scope.parts | {*parts},
                               faults or any(name in text for name in WINDOWS)))

    def expand(self, choice: Form | Construct, faults: bool = False) -> None:
        if isinstance(choice, Form):
            self.add(choice, {}, faults=faults)
            return
        tags: dict[str, object] = {}
        scope, skeleton = self.scope, next(self.numbers)
        for form in choice.forms():
            if not form.text.startswith("..."):
                # Code that uses a frame cannot do without it.
                self.add(form, tags, [] if choice.frame else [skeleton], faults)
                continue
            exits = [(label, skeleton) for label in self.fill(form.text, tags).split()[1:]]
            with self.within(depth=scope.depth + 1,
                             in_loop=scope.in_loop or choice in constructs.LOOPS,
                             exits=exits if choice.moves_stack else [*scope.exits, *exits],
                             frame=choice.frame if choice.moves_stack else scope.frame):
                self.block(self.pick([1, 2, 3, 6, 10][:6 - 2 * scope.depth]))

    def with_pointer(self) -> None:
        pointer, index = self.random.sample(NEVER_IMPLIED, 2)
        with self.within(pointer=pointer, index=index, depth=self.scope.depth + 1,
                         bias=self.pick([0, 0, 128, 256, 512, -0x1000, 0x8000, 0x123400]),
                         gprs=[n for n in self.scope.gprs if n not in (pointer, index)] or [0]):
            for setup in constructs.NEW_POINTER, constructs.NEW_INDEX:
                for form in self.pick(setup).forms():
                    self.add(form, {})
            self.block(self.pick([3, 6, 12]))

    def step(self) -> None:
        scope = self.scope
        if scope.depth < 3 and self.chance(0.2 / (1 + scope.depth)):
            if scope.pointer is None and self.chance(0.2):
                self.with_pointer()
            else:
                kind, = self.random.choices([constructs.BRANCHES, constructs.LOOPS,
                                             constructs.CALLS, constructs.FRAMES], [8, 5, 2, 2])
                self.expand(self.pick(kind))
        elif scope.exits and self.chance(0.08):
            label, part = self.pick(scope.exits)
            self.add(Form(f"j{{cc}} {label}"), {}, [part])
        elif scope.pointer is not None and self.chance(0.2):
            self.expand(self.pick(constructs.POINTER_MOVES))
        elif self.theme.faults and not scope.in_loop and self.chance(0.015):
            self.expand(self.pick([*FAULTING, *constructs.OVERFLOWS]), faults=True)
        else:
            self.expand(self.pick(self.theme.choices))

    def block(self, length: int) -> None:
        for _ in range(length):
            with self.new_part():
                self.step()


def single(seed: int, choice: Form | Construct, faults: bool = False) -> Case:
    builder = Builder(seed, Theme([]))
    builder.expand(choice, faults)
    return builder.case()


def sequence(seed: int, theme: Theme) -> Case:
    builder = Builder(seed, theme)
    builder.block(builder.pick([2, 4] if theme.loops else [3, 8, 20]))
    if theme.loops:
        with builder.new_part():
            builder.expand(builder.pick(constructs.LOOPS))
        builder.block(2)
    return builder.case()
