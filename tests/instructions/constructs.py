# SPDX-License-Identifier: GPL-2.0-or-later
"""Control flow, and the idioms of compiled code, as templates of several instructions.

They have the placeholders of forms.py, and these:

    {r32:a} {r64:a}   one register, at two sizes; any operand can have such a tag
    {.a}              a label. An indirect jump names its targets in a comment
    {count}           a loop's iterations
    {gap} {align}     padding that is never run, and padding that is
    ... {.a}          more random code, which may jump to those labels
"""

from dataclasses import dataclass

from instructions.forms import ALL, LONG, WIDE, Form, sized

EFFECTS = {name: effect for names, effect in {
    "add sub cmp neg ucomisd ucomiss comisd comiss": {"defines": ALL},
    "adc sbb": {"defines": ALL, "reads": "C"},
    "and or xor test": {"defines": "CPZSO", "clobbers": ALL},
    "inc dec": {"defines": "PAZSO"},
    "shl shr sar": {"defines": "CPZS", "clobbers": ALL},  # by less than the size, and not by 0
    "rol ror": {"defines": "C", "clobbers": "O"},
    "mul imul": {"defines": "CO", "clobbers": ALL},
    "div idiv": {"clobbers": ALL},
}.items() for name in names.split()}


@dataclass(frozen=True)
class Construct:
    text: str
    moves_stack: bool = False  # so code inside may not jump out, nor use an outer frame
    frame: str | None = None  # the address of FRAME_BYTES for the code inside

    def forms(self) -> list[Form]:
        steps = [step.strip() for step in self.text.split(";")]
        return [Form(step, **EFFECTS.get(step.split()[0], {})) for step in steps]


def idioms(names: str, *shapes: str, **options: tuple[int, ...]) -> list[Construct]:
    """`OP` stands for each of the names."""
    return [Construct(form.text.removeprefix("_ ").replace("OP", name))
            for name in names.split() or [""] for form in sized("_", *shapes, **options)]


def plain(*texts: str) -> list[Construct]:
    return [Construct(text) for text in texts]


def loop(text: str, start: str = "{count}") -> Construct:
    return Construct(f"push r14; mov r14d, {start}; {text}; pop r14", moves_stack=True)


def call(how: str, back: str) -> Construct:
    return Construct(f"{how}; {{.back}}:; jmp {{.end}}; {{gap}}; {{.f}}:; ... {{.out}}; {{.out}}:;"
                     f"{back} # {{.back}}; {{.end}}:", moves_stack=True)


BRANCHES = plain(
    *["j{cc} {.a}; ... {.a}; {.a}:"] * 3,
    *["j{cc} {.a}; ... {.a} {.end}; jmp {.end}; {gap}; {.a}:; ... {.end}; {.end}:"] * 2,
    *["cmp {r32}, {r32|m32|i8}; j{cc} {.a}; ... {.a}; {.a}:"] * 2,
    "cmp {r64}, {r64|m64|i32}; j{cc} {.a}; j{cc} {.end}; ...; {.a}:; ...; {.end}:",
    "cmp {r8|m8}, {i8}; j{cc} {.a}; ...; {.a}:",
    "test {r64:a}, {r64:a}; j{cc} {.a}; ...; {.a}:",
    "test {r32:a}, {r32:a}; j{cc} {.a}; ...; {.a}:",
    "test {r8|m8}, 1<<{n8}; j{cc} {.a}; ...; {.a}:",
    "test {r32}, 1<<{n32}; j{cc} {.a}; ...; {.a}:",
    # Cold code, which rejoins from below or lies above.
    "j{cc} {.cold}; {.back}:; ... {.end}; jmp {.end}; {gap}; {.cold}:; ... {.back}; jmp {.back};"
    "{.end}:",
    "jmp {.go}; {.cold}:; ...; jmp {.back}; {gap}; {.go}:; ...; j{cc} {.cold}; ...; {.back}:",
    "lea r13, [rip+{.a}]; jmp r13 # {.a}; {gap}; {.a}:",
    # Jump tables.
    ".pushsection .rodata\n{.table}: .quad {.a}, {.b}, {.a}, {.end}\n.popsection;"
    "mov r13d, {r32}; and r13d, 3; jmp [{.table}+r13*8] # {.a} {.b} {.end};"
    "{.a}:; ... {.end}; {.b}:; ...; {.end}:",
    ".pushsection .rodata\n{.table}: .long {.a}-{.table}, {.b}-{.table}\n.popsection;"
    "mov r13, {r64}; shr r13d, 30; cmp r13d, 1; ja {.end}; lea {r64:t}, [rip+{.table}];"
    "movsxd r13, dword ptr [{r64:t}+r13*4]; add r13, {r64:t}; jmp r13 # {.a} {.b};"
    "{.a}:; ...; jmp {.end}; {.b}:; ...; {.end}:",
)

LOOPS = [
    *[loop("{align}; {.top}:; ... {.next} {.out}; {.next}:; dec r14d; jnz {.top}; {.out}:")] * 2,
    loop("{.top}:; ...; sub r14, 1; jg {.top}"),
    loop("{.top}:; ... {.out}; add r14d, 1; cmp r14d, {count}; jb {.top}; {.out}:", start="0"),
    loop("{.top}:; test r14d, r14d; jz {.out}; lea r14d, [r14-1]; ... {.top} {.out}; jmp {.top};"
         "{.out}:"),
    loop("jmp {.test}; {align}; {.top}:; ... {.test}; {.test}:; dec r14; jg {.top}"),
    # Two ways in.
    loop("j{cc} {.middle}; {.top}:; ... {.middle}; {.middle}:; ...; dec r14d; jnz {.top}"),
    # The body's own flags go round.
    loop("{.top}:; ...; dec r14d; jz {.out}; ... {.top}; j{cc} {.top}; {.out}:"),
    loop("{.top}:; ...; xchg rcx, r14; lea ecx, [rcx-1]; jrcxz {.out}; xchg rcx, r14; jmp {.top};"
         "{.out}:; xchg rcx, r14"),
    loop("xchg rcx, r14; {.top}:; xchg rcx, r14; ...; xchg rcx, r14; loop {.again}; jmp {.out};"
         "{.again}:; jmp {.top}; {.out}:; xchg rcx, r14"),
    Construct("push {count}; {.top}:; ...; dec dword ptr [rsp]; jnz {.top}; pop r13", True),
    # Recursion.
    loop("call {.f}; {.back}:; jmp {.end}; {.f}:; ...; dec r14d; jz {.out}; call {.f}; {.inner}:;"
         "... {.out}; {.out}:; ret # {.back} {.inner}; {.end}:", start="1+{n3}"),
]

CALLS = [
    *[call("call {.f}", "ret")] * 3,
    call("call {.f}", "pop r13; jmp r13"),
    call("call {.f}; {.first}:; ...; call {.f}", "ret # {.first}"),
    call("lea r13, [rip+{.f}]; call r13 # {.f}", "ret"),
    call("mov qword ptr [rsp-8], offset {.f}; call [rsp-8] # {.f}", "ret"),
    call("push {r64}; push {r64}; call {.f}", "ret 16"),
    call("call {.f}; ud2", "add qword ptr [rsp], 2; ret"),
    call("push offset {.back}; jmp {.f}", "ret"),
]

FRAME_BYTES = 64
FRAMES = [
    *(Construct("push {r64}; " * n + "..." + "; pop {r64}" * n, True) for n in range(1, 7)),
    Construct("push {r64:a}; push {r64:b}; ...; pop {r64:b}; pop {r64:a}", True),
    Construct(f"push {{r64}}; push {{r64}}; sub rsp, {FRAME_BYTES}; ...; add rsp, {FRAME_BYTES};"
              "pop {r64}; pop {r64}", True, "rsp"),
    Construct(f"lea rsp, [rsp-{FRAME_BYTES}]; ...; lea rsp, [rsp+{FRAME_BYTES}]", True, "rsp"),
]

# {p} is a pointer to memory plus {bias}, give or take 96, and {q} is an index from -8 to 15.
NEW_INDEX = plain(
    "mov {q64}, {r64}; and {q32}, 15", "mov {q64}, {r64}; shr {q32}, 28",
    "movzx {q32}, {r8}; shr {q32}, 4", "movsx {q64}, {r8}; sar {q64}, 4",
    "mov {q32}, {r32}; sar {q32}, 28; movsxd {q64}, {q32}", "mov {q64}, {r64}; mov {q32}, r14d",
    "lea {q32}, [r14-9]; add {q32}, 9", "lea {q64}, [r14-8]", "mov {q32}, 0; set{cc} {q8}")
NEW_POINTER = plain("lea {p64}, [r15+{bias}]", "mov {p64}, r15; add {p64}, {bias}+32*{n4}",
                    "mov {p64}, offset memory+{bias}")
POINTER_MOVES = NEW_INDEX + NEW_POINTER + plain(
    "xor {p64}, 32", "xor {p8}, 64", "xor {q64}, {n8}", "inc {q32}; and {q32}, 15",
    "xor {q8}, 3", "cmov{cc} {q64}, r14", "xchg {q64}, r13; mov {q32}, r14d",
    "mov {r64}, {m64:m}; add {p64}, 8; mov {r64}, {m64:m}; sub {p64}, 8",
    "mov {m32:m}, {r32}; lea {p64}, [{p64}-4]; add {r32}, {m32:m}; lea {p64}, [{p64}+4]",
    "mov r13, {p64}; mov {p64}, {m64}; mov {r64}, {p64}; mov {p64}, r13",
    "push {p64}; add {p32}, {m32}; pop {p64}")

ALU = "add sub and or xor"
IDIOMS = [
    # A move, and an operation on the copy.
    *idioms(ALU, "mov {R:a}, {R}; OP {R:a}, {R|M|i8}", "mov {R:a}, {R|M}; OP {R:a}, {R:a}",
            "mov {R:a}, {M:m}; OP {R:a}, {R|i8}; mov {M:m}, {R:a}",
            "mov {r64:a}, {r64}; OP {R:a}, {R}", "mov {r32:a}, {r32}; OP {R:a}, {R}"),
    *idioms(ALU + " imul", "mov {R:a}, {R}; OP {R:a}, {R|i32}", sizes=LONG),
    *idioms("shl shr sar rol ror", "mov {R:a}, {R}; OP {R:a}, 1+{n31}",
            "mov {R:a}, {R:b}; OP {R:a}, 1+{n31}; xor {R:b}, {R:a}",
            "OP {R:a}, 1+{n31}; add {R}, {R:a}", sizes=LONG),
    # Values and flags that nothing sees.
    *(idiom for shift in "shl shr sar rol ror".split() for idiom in idioms(
        ALU, f"{shift} {{R:a}}, 1+{{n31}}; OP {{R:a}}, {{R}}; cmp {{R}}, 1",
        f"mov {{R:a}}, {{R}}; {shift} {{R:a}}, 1+{{n31}}; OP {{R}}, {{R:a}}; mov {{R:a}}, 1;"
        "test eax, eax", sizes=LONG)),
    *idioms("", "shr {R:a}, 1+{n31}; and {r32:a}, (2<<{n31})-1",
            "shr {R:a}, 1+{n31}; movzx {r32:a}, {r8:a}; cmp {R}, 1",
            "shr {R:a}, 1+{n31}; movzx {r32}, {r16:a}; add eax, 1; mov {R:a}, 1", sizes=LONG),
    *idioms("movzx movsx", "OP {r32:a}, {r8|r16}; shl {R:a}, 1+{n31}; cmp {R}, 1",
            "OP {r64:a}, {r8|r16}; shl {R:a}, 1+{n31}; cmp {R}, 1", sizes=LONG),
    *plain("movsxd {r64:a}, {r32}; shl {r64:a}, 1+{n40}; cmp eax, 1",
           "mov {r32:a}, {r32}; shl {r64:a}, 1+{n40}; cmp eax, 1"),
    *(idiom for access in ("mov {R}, @", "mov @, {R}", "add {R}, @", "cmp @, {R}", "adc {R}, @")
      for steps in ("A; add r13, 8", "add r13, 8; A", "sub r13, 16; A", "A; not eax; sub r13, 16")
      for offset in (0, 8, -8, 16, -16) for idiom in idioms(
          "", f"lea r13, [r15+64]; {steps.replace('A', access)}; test r13, r13"
          .replace("@", f"[r13{offset:+}]"), sizes=(8, 64) if offset else (32,))),
    *idioms("neg not inc dec", "mov {R:a}, {R}; OP {R:a}"),
    *idioms("", "mov {R:a}, {R}; cmov{cc} {R:a}, {R|M}", "mov {R:a}, {R}; mov {R}, {R:a}",
            "mov {R:a}, {R}; not {R:a}; and {R:a}, {R}", "imul {R:a}, {R}; add {R:a}, {R}",
            sizes=WIDE),
    # One register as both operands.
    *idioms(ALU + " cmp test adc sbb mov", "OP {R:a}, {R:a}"),
    # Upper bits that must be cleared, or kept.
    *idioms(ALU, "OP {r32:a}, {r32}; mov {r64|m64}, {r64:a}",
            "mov {R:a}, {R|M}; OP {r64}, {r64:a}", sizes=(8, 16, 32)),
    *idioms("movzx movsx", "OP {r32:a}, {R|M}; cmp {R:a}, {R|i8}",
            "add {R:a}, {R}; OP {r32:a}, {R:a}", "OP {r32:a}, {R|M}; OP {r64}, {R:a}",
            "OP {r32:a}, {R|M}; movzx {r32}, {r8:a}; test {r32:a}, {r32:a}", sizes=(8, 16)),
    *plain("xor {r32:a}, {r32:a}; cmp {r64}, {r64}; set{cc} {r8:a}",
           "set{cc} {r8:a}; movzx {r32:a}, {r8:a}", "set{cc} {r8:a}; and {r8}, {r8:a}",
           "add {r32:a}, {r32}; movsxd {r64}, {r32:a}", "mov eax, {r32|m32}; cdqe",
           "shl {r64:a}, 32; shr {r64:a}, 32", "shl {r64:a}, 32; or {r64:a}, {r64}",
           "shr {r64:a}, 1+{n63}; and {r32:a}, {i32}", "mov {r32:a}, {i32}; add {r64}, {r64:a}"),
    # Flags that outlive their operands.
    *idioms("cmp sub add test and", "OP {R:a}, {R:b}; mov {R:a}, {R|M}; set{cc} {r8}",
            "OP {R:a}, {R:b}; not {R:b}; mov {M}, {R:b}; cmov{cc} {r64}, {r64}",
            "OP {M:m}, {R}; mov {M:m}, {R}; set{cc} {r8}; set{cc} {r8}"),
    # Carries.
    *idioms("", "add {R}, {R|M}; adc {R}, {R|M}; adc {R|M}, 0", "cmp {R}, {R|i8}; sbb {R:a}, {R:a}",
            "sub {R}, {R|M}; sbb {R}, {R|M}; sbb {R|M}, {i8}", "neg {R}; adc {R}, {R}",
            "add {R}, {R}; inc {R}; sbb {R}, {R}", "sub {R}, {R}; dec {R}; adc {R}, {i8}",
            "shr {R}, 1; adc {R}, {R}", "test {R}, {R}; adc {R}, {R}"),
    *plain("mov rax, {r64|m64}; mul {r64|m64}; add rax, {r64|m64}; adc rdx, 0",
           "xor edx, edx; add rax, {r64|m64}; adc rdx, 0"),
    # Division that cannot fault.
    *plain("mov r13d, {r32}; or r13d, 1; xor edx, edx; div r13d",
           "mov r13, {r64}; or r13, 1; xor edx, edx; div r13",
           "movzx r13d, {r16}; inc r13d; cdq; idiv r13d",
           "movzx r13d, {r8}; sub r13, 257; cqo; idiv r13"),
    # Neighbours in memory, and loads of what was stored.
    *idioms("", "mov {R}, [r15+64]; mov {R}, [r15+72]", "mov [r15+64], {R}; mov [r15+68], {R}",
            "mov {M:m}, {R}; mov {R}, {M:m}", "mov {R}, {M:m}; mov {M}, {R}; mov {R}, {M:m}",
            "lea {r64:a}, [r15+8*{n8}]; mov {R:a}, [{r64:a}+8]",
            "mov {r64:a}, r15; mov {R}, [{r64:a}+8]", sizes=LONG),
    *plain("mov {r64:a}, r15; mov r13, [{r64:a}+8]; mov {r64:a}, [{r64:a}+16]",
           "mov fs:[thread_word@tpoff], {r64}; add {r32}, fs:[thread_word@tpoff+4]"),
    # The stack.
    *plain("push {r64}; pop {r64}", "push {i32}; push {r64|m64}; pop {r64}; pop {r64}",
           "push {r64}; push {r64}; pop {r64:a}; pop {r64:a}", "push rsp; pop {r64}",
           "push {r64}; push rsp; pop r13; pop {r64}", "push {r64}; mov {r64}, rsp; pop {r64}",
           "push {r64}; push {r64}; mov {r32}, [rsp+4]; add rsp, 16", "push {r16}; pop {r16}",
           "push {r64}; push qword ptr [rsp]; pop qword ptr [rsp]; pop {r64}",
           "mov r13, rbp; push rbp; mov rbp, rsp; sub rsp, 24; leave; mov rbp, r13",
           "mov r13, rsp; and rsp, -32; push r13; pop rsp"),
]

# A run of pushes or pops that meets an inaccessible page part-way.
OVERFLOWS = [
    *(Construct(f"mov r13, rsp; mov esp, offset stack+{8 * room}; {'push {r64}; ' * 4}"
                "mov rsp, r13") for room in range(4)),
    *(Construct(f"mov r13, rsp; lea rsp, [r15+{512 - 8 * room}]; {'pop {r64}; ' * 4}"
                "mov rsp, r13") for room in range(4)),
]
