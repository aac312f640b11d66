# SPDX-License-Identifier: GPL-2.0-or-later
"""The instruction forms that sequences are drawn from, in Intel syntax.

Placeholders are filled by `sequences.Builder.operand`:

    {r8} .. {r64}   a general register        {m8} .. {m256}   memory, any alignment
    {x} {y}         a vector register         {a8} .. {a256}   aligned memory
    {i8} {i32}      an immediate              {n5}             a number below 5
    {cc}            a condition on flags that are defined
    {x|m64}         either                    {u16} .. {u64}   memory within a cache line
    {h8}            ah to bh                  {l8} {l32}       what they may be used with
"""

from dataclasses import dataclass

ALL = "CPAZSO"


@dataclass(frozen=True)
class Form:
    text: str
    defines: str = ""
    clobbers: str = ""  # flags left undefined, unless in `defines`
    reads: str = ""
    steady: bool = True  # all CPUs agree on the state part-way through, even when single-stepping


def forms(names, *shapes, **flags):
    return [Form(f"{name} {shape}", **flags) for name in names.split() for shape in shapes]


def sized(names, *shapes, sizes=(8, 16, 32, 64), **flags):
    """`R`, `M`, `A` and `U` stand for those placeholders in each size."""
    tables = [str.maketrans({kind: f"{kind.lower()}{size}" for kind in "RMAU"})
              for size in sizes]
    return forms(names, *(shape.translate(table) for table in tables for shape in shapes), **flags)


WIDE, LONG = (16, 32, 64), (32, 64)
BINARY = "{R}, {R|M}", "{M}, {R}", "{R|M}, {i8}"

# What compilers emit most.
COMMON = [
    *sized("mov", *["{R}, {R}", "{R}, {M}", "{M}, {R}"] * 6, "{R|M}, {i32}", sizes=LONG),
    *forms("mov", "{r64}, {i64}", "{r8}, {r8|m8|i8}", "{m8}, {r8|i8}", "{m16}, {r16|i16}"),
    *sized("add sub cmp", *BINARY, "{R}, {R}", "{R|M}, {i32}", sizes=LONG, defines=ALL),
    *sized("and or xor test", "{R}, {R}", "{R|M}, {i32}", sizes=LONG, defines="CPZSO",
           clobbers=ALL),
    *sized("cmp", *BINARY, sizes=(8, 16), defines=ALL),
    *sized("inc dec", "{R}", sizes=LONG, defines="PAZSO"),
    *sized("shl shr sar", "{R}, 1+{n31}", sizes=LONG, defines="CPZS", clobbers=ALL),
    *sized("imul", "{R}, {R}", "{R}, {R}, {i32}", sizes=LONG, defines="CO", clobbers=ALL),
    *sized("lea", "{R}, [{r64}+{i32}]", "{R}, [{r64}+{r64}]", "{R}, [{r64}+{r64}*8+{i8}]",
           "{R}, [{r64}*2+{i8}]", "{R}, [rip+memory+{i8}]", sizes=LONG),
    *sized("movzx movsx", "{R}, {r8|m8}", "{R}, {r16|m16}", sizes=LONG),
    *sized("cmov{cc}", *["{R}, {R}"] * 3, sizes=LONG),
    *forms("set{cc}", *["{r8}"] * 4),
    *forms("movsxd", "{r64}, {r32}", "{r64}, {m32}"),
    *forms("nop endbr64", ""),
    *forms("nop", "{m16|m32}"),
]

INTEGER = [
    *dict.fromkeys(COMMON),
    *sized("add sub cmp", *BINARY, defines=ALL),
    *sized("adc sbb", *BINARY, defines=ALL, reads="C"),
    *sized("and or xor", *BINARY, defines="CPZSO", clobbers=ALL),
    *sized("test", "{R|M}, {R}", "{R|M}, {i8}", defines="CPZSO", clobbers=ALL),
    *sized("inc dec", "{R|M}", defines="PAZSO"),
    *sized("neg", "{R|M}", defines=ALL),
    *sized("not", "{R|M}"),
    *sized("mov", *BINARY),
    *sized("xchg", "{R}, {R}", "{A}, {R}", "{U}, {R}"),
    *sized("xadd", "{R|M}, {R}", defines=ALL),
    *sized("cmpxchg", "{M}, {R}", defines=ALL),
    *(form for place in ("{A}", "{U}") for form in (
        *sized("lock", *(f"{name} {place}, {{R}}" for name in ("xadd", "cmpxchg", "add", "sub")),
               f"add {place}, {{i8}}", defines=ALL),
        *sized("lock", *(f"{name} {place}, {{R}}" for name in ("and", "or", "xor")),
               defines="CPZSO", clobbers=ALL),
        *sized("lock", f"inc {place}", f"dec {place}", defines="PAZSO"))),
    # An exchange that succeeds.
    *(Form(f"mov rax, {{a64:m}}; lock cmpxchg {{a{bits}:m}}, {{r{bits}}}", defines=ALL)
      for bits in (8, 16, 32, 64)),
    *sized("shl shr sar", "{R|M}, 1", defines="CPZSO", clobbers=ALL),
    *sized("shl shr sar", "{R|M}, 2+{n6}", defines="CPZS", clobbers=ALL),
    *sized("shl shr sar", "{R|M}, cl", "{R}, {n64}", clobbers=ALL),
    *sized("rol ror", "{R|M}, 1", defines="CO"),
    *sized("rol ror", "{R|M}, cl", "{R}, {n64}", clobbers="O"),
    *sized("rcl rcr", "{R|M}, 1", "{R}, cl", clobbers="O", reads="C"),
    *sized("shld shrd", "{R|M}, {R}, cl", "{R}, {R}, {n64}", sizes=LONG, clobbers="AO"),
    *sized("mul imul", "{R|M}", defines="CO", clobbers=ALL),
    *sized("imul", "{R}, {R|M}", "{R}, {R|M}, {i8}", sizes=WIDE, defines="CO", clobbers=ALL),
    *sized("bt bts btr btc", "{R}, {R}", "{R|M}, {n64}", sizes=WIDE, defines="C", clobbers="PASO"),
    *sized("popcnt", "{R}, {R|M}", sizes=WIDE, defines=ALL),
    *sized("lzcnt tzcnt", "{R}, {R|M}", sizes=WIDE, defines="CZ", clobbers=ALL),
    *sized("bsf bsr", "{R}, {R|M}", sizes=(64,), defines="Z", clobbers=ALL),
    *sized("cmov{cc}", "{R}, {R|M}", sizes=WIDE),
    *sized("movzx movsx", "{R}, {r8|m8}", sizes=WIDE),
    *sized("movzx movsx", "{R}, {r16|m16}", sizes=LONG),
    *sized("lea", "{R}, [{r64}+{r64}*4+{i32}]", "{R}, [{r32}+{i8}]", sizes=WIDE),
    *sized("bswap", "{R}", sizes=LONG),
    *sized("movbe", "{R}, {M}", "{M}, {R}", sizes=WIDE),
    *sized("andn", "{R}, {R}, {R|M}", sizes=LONG, defines="CZSO", clobbers=ALL),
    *sized("blsi blsr blsmsk", "{R}, {R|M}", sizes=LONG, defines="CZSO", clobbers=ALL),
    *sized("bzhi", "{R}, {R|M}, {R}", sizes=LONG, defines="ZSO", clobbers=ALL),
    *sized("bextr", "{R}, {R|M}, {R}", sizes=LONG, defines="CZO", clobbers=ALL),
    *sized("shlx shrx sarx", "{R}, {R|M}, {R}", sizes=LONG),
    *sized("pdep pext mulx", "{R}, {R}, {R|M}", sizes=LONG),
    *sized("rorx", "{R}, {R|M}, {n32}", sizes=LONG),
    *sized("adcx", "{R}, {R|M}", sizes=LONG, reads="C"),
    *sized("adox", "{R}, {R|M}", sizes=LONG, reads="O"),
    *sized("crc32", "{R}, {R|M}", sizes=LONG),
    *forms("set{cc}", *["{r8|m8}"] * 8),
    *forms("movsxd", "{r64}, {r32|m32}"),
    *forms("add sub cmp", "{h8}, {l8|h8|i8}", "{l8}, {h8}", defines=ALL),
    *forms("and or xor test", "{h8}, {l8|h8|i8}", "{l8}, {h8}", defines="CPZSO", clobbers=ALL),
    *forms("mov", "{h8}, {l8|h8|i8}", "{l8}, {h8}", "{h8}, [rip+memory]", "[rip+memory], {h8}"),
    *forms("movzx movsx", "{l32}, {h8}"),
    *forms("xchg", "{h8}, {l8}"),
    Form("set{cc} {h8}"),
    Form("inc {h8}", defines="PAZSO"),
    Form("shr {h8}, 1+{n7}", defines="CPZS", clobbers=ALL),
    *sized("crc32", "{r32}, {R|M}", sizes=(8, 16)),
    *forms("cbw cwde cdqe cwd cdq cqo mfence", ""),
    *forms("stc clc", "", defines="C"),
    Form("cmc", reads="C"),
    *sized("shl", "{R}, 5; rcl {R}, 1", defines="CPZSO", clobbers=ALL),
    Form("lahf", reads="CPAZS"),
    Form("sahf", defines="CPAZS"),
    Form("push {r64|m64}; pop {r64|m64}"),
    Form("pushfq; pop r13; and r13d, 0x8d5", reads=ALL, defines="CPZSO", clobbers=ALL,
         steady=False),
    Form("lea rsi, [r15+{n64}]; lea rdi, [r15+{n64}]; mov ecx, {n40}; rep movsb", steady=False),
    Form("lea rdi, [r15+{n64}]; mov ecx, {n20}; rep stosq", steady=False),
    *(Form(f"lea rsi, [r15+{{n64}}]; lea rdi, [r15+{{n64}}]; mov ecx, {{n40}}; {text}",
           steady=False)
      for size in "bwdq" for name in ("movs", "stos")
      for text in (f"{name}{size}", f"rep {name}{size}")),
    Form("lea rsi, [r15+256]; lea rdi, [r15+300]; mov ecx, {n20}; std; rep movsq; cld",
         steady=False),
]


def both(names, *shapes, **flags):
    """The legacy and the VEX.128 encoding of instructions that have the same operands in each."""
    vex_shapes = [shape.replace("x|a128", "x|m128") for shape in shapes]
    return forms(names, *shapes, **flags) + forms(vex(names), *vex_shapes, **flags)


def vex(names):
    return " ".join("v" + name for name in names.split())


def merging(names, source, rest=""):
    """128-bit instructions whose VEX encoding has a separate first source."""
    return (forms(names, f"{{x}}, {{{source}}}{rest}")
            + forms(vex(names), f"{{x}}, {{x}}, {{{source}}}{rest}"))


def binary(names, rest=""):
    return (forms(names, "{x}, {x|a128}" + rest)
            + forms(vex(names), "{x}, {x}, {x|m128}" + rest, "{y}, {y}, {y|m256}" + rest))


def unary(names, rest="", **flags):
    return (both(names, "{x}, {x|a128}" + rest, **flags)
            + forms(vex(names), "{y}, {y|m256}" + rest, **flags))


def each(stems, suffixes):
    return " ".join(stem + suffix for stem in stems.split() for suffix in suffixes.split())


def widening(names, bits):
    return both(names, f"{{x}}, {{x|m{bits}}}") + forms(vex(names), f"{{y}}, {{x|m{bits * 2}}}")


IMM = ", {n256}"
THREE = "{x}, {x}, {x|m128}", "{y}, {y}, {y|m256}"
ARITHMETIC = "add sub mul div min max"
FUSED = each("vfmadd vfmsub vfnmadd vfnmsub", "132 213 231")

FLOAT = [
    *binary(each(ARITHMETIC + " addsub", "ps pd")),
    *merging(each(ARITHMETIC + " sqrt", "ss") + " cvtss2sd", "x|m32"),
    *merging(each(ARITHMETIC + " sqrt", "sd") + " cvtsd2ss", "x|m64"),
    *unary("sqrtps sqrtpd cvtdq2ps cvtps2dq cvttps2dq"),
    *unary("roundps roundpd", ", {n16}"),
    *merging("roundss", "x|m32", ", {n16}"),
    *merging("roundsd", "x|m64", ", {n16}"),
    *(form for n in range(8) for form in (
        *forms("cmpps cmppd", f"{{x}}, {{x|a128}}, {n}"),
        *forms("cmpss cmpsd", f"{{x}}, {{x}}, {n}"))),
    *(form for n in range(32) for form in (
        *forms("vcmpps vcmppd", f"{{y}}, {{y}}, {{y|m256}}, {n}"),
        *forms("vcmpss vcmpsd", f"{{x}}, {{x}}, {{x}}, {n}"))),
    *both("comiss ucomiss", *["{x}, {x|m32}"] * 3, defines=ALL),
    *both("comisd ucomisd", *["{x}, {x|m64}"] * 3, defines=ALL),
    *widening("cvtps2pd cvtdq2pd", 64),
    *both("cvtpd2ps cvtpd2dq cvttpd2dq", "{x}, {x|a128}"),
    *forms("vcvtpd2ps vcvtpd2dq vcvttpd2dq", "{x}, {y|m256}"),
    *merging("cvtsi2ss cvtsi2sd", "r32|m32"),
    *merging("cvtsi2ss cvtsi2sd", "r64|m64"),
    *both("cvtss2si cvttss2si", "{r32}, {x|m32}", "{r64}, {x|m32}"),
    *both("cvtsd2si cvttsd2si", "{r32}, {x|m64}", "{r64}, {x|m64}"),
    *forms(each(FUSED, "ss"), "{x}, {x}, {x|m32}"),
    *forms(each(FUSED, "sd"), "{x}, {x}, {x|m64}"),
    *forms(each(FUSED + " " + each("vfmaddsub vfmsubadd", "132 213 231"), "ps pd"), *THREE),
    *binary("haddps haddpd hsubps hsubpd"),
    *forms("vcvtph2ps", "{x}, {x|m64}", "{y}, {x|m128}"),
    # If its store faulted, it would already have raised its flags.
    *forms("vcvtps2ph", "{x}, {x|y}, {n8}", "[r15+{n64}], {x|y}, {n8}"),
    # Makers differ on which NaN a dot product returns.
    *(Form(f"{text}{IMM}; vcmpord{kind} ymm2, ymm1, ymm1; vandps ymm1, ymm1, ymm2",
           steady=False)
      for kind, text in [("ps", "dpps xmm1, {x|a128}"), ("pd", "dppd xmm1, {x|a128}"),
                         ("ps", "vdpps ymm1, {y}, {y|m256}")]),
    Form("stmxcsr [r15]; and dword ptr [r15], ~2", defines="CPZSO", clobbers=ALL, steady=False),
    Form("mov dword ptr [r15], {mxcsr}; ldmxcsr [r15]"),
]


def arithmetic_run(kind, encoding):
    """Common instructions on one type, such as "pd", in one encoding: "sse", "x" or "y"."""
    letter, packed = kind[1], kind[0] == "p"
    bits = {"ss": 32, "sd": 64}.get(kind, 256 if encoding == "y" else 128)
    v, x = "" if encoding == "sse" else "v", "{y}" if bits == 256 else "{x}"
    to = f"{x}, {x}" if v else x
    memory = f"{{{'a' if packed and not v else 'm'}{bits}}}"
    move = f"{v}mov{'u' * packed}{kind}"
    texts = [
        *(f"{v}{name}{kind} {to}, {source}" for source in (x, x, memory)
          for name in "add add add sub sub mul mul mul div".split()),
        *(f"{v}{name}{kind} {to}, {x}" for name in ("min", "max", "cmplt")),
        *(f"{v}{name}p{letter} {to}, {x}" for name in ("and", "xor", "unpckl", "unpckh")),
        *[f"{move} {x}, {{m{bits}}}", f"{move} {{m{bits}}}, {x}", f"{v}movap{letter} {x}, {x}"] * 5,
        f"{v}sqrt{kind} {x if packed else to}, {x}",
        f"{v}shufp{letter} {to}, {x}, {{n256}}",
        f"{v}cvtts{letter}2si {{r32|r64}}, {{x}}",
        f"{v}cvtsi2s{letter} {'{x}, ' * bool(v)}{{x}}, {{r32|r64}}",
        f"{v}movq {{r64}}, {{x}}",
        f"{v}pxor {{x:a}}, {'{x:a}, ' * bool(v)}{{x:a}}",
        *(f"{name}{kind} {to}, {source}" for name in FUSED.split()[::2] if v
          for source in (x, memory)),
    ]
    return [*map(Form, texts), *forms(f"{v}comis{letter} {v}ucomis{letter}", "{x}, {x}",
                                      defines=ALL)]


SHIFTS = "psllw pslld psllq psrlw psrld psrlq psraw psrad"

# Short lengths and few letters make matches likely.
STRINGS = [
    Form(f"{before}{v}pcmp{name} xmm1, {source}, {{n128}}", defines=ALL)
    for v in ("", "v") for name in "istri istrm estri estrm estriq estrmq".split()
    for before, source in [
        ("", "{x|m128}"),
        ("mov eax, {n40}-20; mov rdx, {n40}-20; vpsrlw xmm1, {x}, 14; vpsrlw xmm2, {x}, 14; "
         "packuswb xmm1, xmm2; packuswb xmm2, xmm2; ", "xmm2"),
        ("mov eax, {n8}; mov edx, {n20}; vpsrldq xmm1, xmm2, {n18}; ", "xmm2")]
]

VECTOR = [
    *unary("movups movupd movdqu"),
    *both("movaps movapd movdqa", "{x}, {x}", "{x}, {a128}", "{a128}, {x}"),
    *both("movups movdqu", "{x}, {m128}", "{m128}, {x}"),
    *both("movntps movntdq", "{a128}, {x}"),
    *forms("vmovaps vmovdqa", "{y}, {y|a256}", "{a256}, {y}"),
    *forms("vmovups vmovdqu", "{m256}, {y}"),
    *both("lddqu", "{x}, {m128}"),
    *both("movss", "{x}, {m32}", "{m32}, {x}"),
    *both("movsd", "{x}, {m64}", "{m64}, {x}"),
    *both("movd", "{x}, {r32|m32}", "{r32|m32}, {x}"),
    *both("movq", "{x}, {r64|m64|x}", "{r64|m64}, {x}"),
    *merging("movss movsd movhlps movlhps", "x"),
    *merging("movlps movlpd movhps movhpd", "m64"),
    *both("movlps movhps movlpd movhpd", "{m64}, {x}"),
    *both("movddup", "{x}, {x|m64}"),
    *forms("vmovddup", "{y}, {y|m256}"),
    *unary("movsldup movshdup pabsb pabsw pabsd"),
    *unary("pshufd pshuflw pshufhw", IMM),
    *unary("ptest", defines=ALL),
    *forms("vtestps vtestpd", "{x}, {x|m128}", "{y}, {y|m256}", defines=ALL),
    Form("vpandn ymm1, ymm2, {y}; vptest ymm1, ymm2", defines=ALL),
    Form("vpand ymm1, ymm2, {y}; ptest xmm2, xmm1", defines=ALL),
    *binary(each("and andn or xor unpckl unpckh", "ps pd") + " pand pandn por pxor"),
    *binary(each("padd psub pcmpeq pcmpgt", "b w d q")),
    *binary(each("padds paddus psubs psubus pavg", "b w")),
    *binary(each("pmins pminu pmaxs pmaxu psign", "b w d")),
    *binary(each("punpckl punpckh", "bw wd dq qdq")),
    *binary("packsswb packssdw packuswb packusdw pshufb psadbw pmaddwd pmaddubsw"),
    *binary("pmullw pmulld pmulhw pmulhuw pmulhrsw pmuludq pmuldq"),
    *binary(each("phadd phsub", "w d sw")),
    *binary("shufps shufpd blendps blendpd pblendw mpsadbw", IMM),
    *binary("palignr", ", {n36}"),
    *forms("pxor xorps pcmpeqd psubb", "xmm3, xmm3"),
    *forms("vpxor vpcmpeqb", "{y}, ymm3, ymm3"),
    *merging(SHIFTS, "x|a128"),
    *forms(vex(SHIFTS), "{y}, {y}, {x|m128}"),
    *forms(SHIFTS, "{x}, {n70}"),
    *forms(vex(SHIFTS), "{x}, {x}, {n70}", "{y}, {y}, {n20}"),
    *forms("pslldq psrldq", "{x}, {n18}"),
    *forms("vpslldq vpsrldq", "{x}, {x}, {n18}", "{y}, {y}, {n18}"),
    *forms("vpsllvd vpsllvq vpsrlvd vpsrlvq vpsravd vpermilps vpermilpd", *THREE),
    *forms("vpblendd", *(shape + IMM for shape in THREE)),
    *forms("blendvps blendvpd pblendvb", "{x}, {x|a128}, xmm0"),
    *forms("vblendvps vblendvpd vpblendvb", THREE[0] + ", {x}", THREE[1] + ", {y}"),
    *forms("vpermilps vpermilpd", "{x}, {x|m128}" + IMM, "{y}, {y|m256}" + IMM),
    *forms("vpermq vpermpd", "{y}, {y|m256}" + IMM),
    *forms("vpermd vpermps", THREE[1]),
    *forms("vperm2f128 vperm2i128", THREE[1] + IMM),
    *forms("vinsertf128 vinserti128", "{y}, {y}, {x|m128}, {n2}"),
    *forms("vextractf128 vextracti128", "{x|m128}, {y}, {n2}"),
    *forms("vbroadcastf128 vbroadcasti128", "{y}, {m128}"),
    *(Form(f"vpbroadcast{suffix} {{x|y}}, {{x|m{bits}}}")
      for suffix, bits in zip("bwdq", (8, 16, 32, 64), strict=True)),
    Form("vbroadcastss {x|y}, {x|m32}"),
    Form("vbroadcastsd {y}, {x|m64}"),
    *widening(each("pmovsx pmovzx", "bw wd dq"), 64),
    *widening(each("pmovsx pmovzx", "bd wq"), 32),
    *widening("pmovsxbq pmovzxbq", 16),
    *both("pmovmskb movmskps movmskpd", "{r32}, {x}"),
    *forms("vpmovmskb vmovmskps vmovmskpd", "{r32}, {y}"),
    *both("pextrb", "{r32|m8}, {x}" + IMM),
    *both("pextrw", "{r32|m16}, {x}" + IMM),
    *both("pextrd extractps", "{r32|m32}, {x}" + IMM),
    *both("pextrq", "{r64|m64}, {x}" + IMM),
    *merging("pinsrb", "r32|m8", IMM),
    *merging("pinsrw", "r32|m16", IMM),
    *merging("pinsrd", "r32|m32", IMM),
    *merging("pinsrq", "r64|m64", IMM),
    *merging("insertps", "x|m32", IMM),
    *merging("aesenc aesenclast aesdec aesdeclast", "x|a128"),
    *merging("pclmulqdq", "x|a128", IMM),
    *both("phminposuw aesimc", "{x}, {x|a128}"),
    *STRINGS,
    *forms("sha1nexte sha1msg1 sha1msg2 sha256msg1 sha256msg2", "{x}, {x|a128}"),
    *forms("sha1rnds4", "{x}, {x|a128}, {n4}"),
    *forms("sha256rnds2", "{x}, {x|a128}, xmm0"),
    *forms("vmaskmovps vmaskmovpd vpmaskmovd vpmaskmovq",
           "{x}, {x}, {m128}", "{y}, {y}, {m256}", "{m128}, {x}, {x}", "{m256}, {y}, {y}"),
    *(Form(f"vpsrad ymm1, {{y}}, 28; {'vpmovsxdq ymm1, xmm1; ' * (name[-2] == 'q')}"
           f"vmovdqa ymm2, {{y}}; {name} {data}mm3, [r15+256+{index}mm1*{scale}], {data}mm2")
      for name, shapes in [("vpgatherdd", "xx yy"), ("vpgatherdq", "xx yx"),
                           ("vpgatherqd", "xx xy"), ("vpgatherqq", "xx yy")]
      for data, index in shapes.split() for scale in (1, 8)),
    Form("vzeroupper"),
    Form("vzeroall"),
    Form("movdq2q mm0, {x}; paddw mm0, {m64}; movq2dq {x}, mm0; emms"),
]

# Only memory and general registers are compared, so each form stores what it has computed.
X87_LOADS = ["fld {m32|m64}; fabs", "fld {m64}", "fild {m16|m32|m64}", "fld1", "fldz; fchs",
             *(f"fild {{m64}}; fild {{m64}}; f{name}p" for name in ("mul", "div"))]
X87_ARITHMETIC = "add mul sub subr div divr".split()
X87_OPERATIONS = [
    *(f"f{name} {operands}" for name in X87_ARITHMETIC
      for operands in ("st, st(1)", "st(1), st", "{m32|m64}")),
    *(f"fi{name} {{m16|m32}}" for name in X87_ARITHMETIC),
    *(f"fld st({{n2}}); f{name}p st(2), st" for name in X87_ARITHMETIC),
    "fxch", "fst {m32|m64}", "fst st(1)", "fstp tbyte ptr [r15+32]; fld tbyte ptr [r15+32]",
    *(f"f{name} st, st(1); fcmov{condition} st, st(1)" for name in ("comi", "ucomi")
      for condition in "b e be u nb ne nbe nu".split()),
]
X87 = [Form(f"fninit; {first}; {second}; {operation}; fstp tbyte ptr [r15]; "
            "fstp tbyte ptr [r15+16]; fnstsw ax; and eax, 0x383d", clobbers=ALL, steady=False)
       for n, operation in enumerate(X87_OPERATIONS)
       for first, second in zip(X87_LOADS, (X87_LOADS * 9)[n:], strict=False)]

# Each touches an inaccessible page, is misaligned, or may divide badly.
FAULTING = [
    *forms("mov add", "{r64}, [r15+512]", "[r15+516], {r32}"),
    *forms("movups addps", "{x}, [r15+512]"),
    *forms("vmovdqu", "{y}, [r15+496]", "[r15+512], {y}"),
    *forms("vmulpd", "{y}, {y}, [r15+496]"),
    *forms("movsd mulsd movhps", "{x}, [r15+508]"),
    Form("vpcmpeqd xmm1, xmm1, xmm1; vpmaskmovd {y}, ymm1, [r15+496]"),
    Form("vpcmpeqd xmm1, xmm1, xmm1; vmaskmovpd {y}, ymm1, [r15+504]"),
    Form("vpcmpeqd xmm1, xmm1, xmm1; vmaskmovps [r15+496], ymm1, {y}"),
    *forms("movaps paddd", "{x}, [r15+8]"),
    *forms("vmovaps", "[r15+4], {x}", "{y}, [r15+16]", "[r15+48], {y}"),
    *sized("div idiv", "{R|M}", clobbers=ALL),
    Form("mov eax, 0; mov edx, 0x8000; mov ecx, -1; idiv cx", clobbers=ALL),
    Form("mov eax, 0; mov edx, 0x80000000; mov ecx, -1; idiv ecx", clobbers=ALL),
]
