# SPDX-License-Identifier: GPL-2.0-or-later
"""The AArch64 guest's linked code, signals and threads behave as in stock QEMU."""

from pathlib import Path

import pytest
from cache.support import wait_for_writers
from harness import ARM64, BUILD, ROOT, run

HERE = Path(__file__).parent
CASES = ["returns", "interrupts", "changes", "faults", "misaligned", "null"]
FLAGS = ["", "-disable-opt regions", "-disable-opt all", "-cpu max", "-B 0x100000000", "-tb-size 1",
         "-one-insn-per-tb"]
COMMON = """
    add x1, x2, x3, lsl 2; subs w1, w2, 5; ccmp x1, 3, 4, ne; csinc w1, w2, w3, hi
    and x1, x2, 0xff0; madd x1, x2, x3, x4; sdiv w1, w2, w3; crc32cx w1, w2, x3; mrs x1, tpidr_el0
    stp x1, x2, [sp, -32]!; ldr q1, [sp]; ldp x1, x2, [sp], 32; ldaddal x1, x2, [sp]; dmb ish
    fadd d1, d2, d3; fmadd d1, d2, d3, d4; fnmsub s1, s2, s3, s0; fnmul d1, d2, d0; fsqrt s1, s2
    fcmpe d1, 0.0; fccmp d1, d2, 4, hi; fcsel d1, d2, d3, hi; fcsel s1, s2, s3, cs
    fcvtzs w1, d2; fcvtas x1, d2; scvtf d1, x2; ucvtf s1, w2; fcvt s1, d2; fcvt h1, s2
    ubfx x1, x2, 3, 9; fmaxnm d1, d2, d3; frintm d1, d2
    fmla v1.4s, v2.4s, v3.s[1]; fmul v1.2d, v2.2d, v3.2d; fcmgt v1.4s, v2.4s, 0.0; faddp d1, v2.2d
    cmeq v1.16b, v2.16b, 0; umaxp v1.16b, v2.16b, v3.16b; shrn v1.8b, v2.8h, 4; addv b1, v2.8b
    umlal2 v1.4s, v2.8h, v3.8h; sqrdmulh v1.8h, v2.8h, v3.h[2]; tbl v1.16b, {v2.16b}, v3.16b
    ld4 {v1.16b-v4.16b}, [sp]; dup v1.4s, w2; ushr d1, d2, 7; udot v1.4s, v2.16b, v3.16b
"""


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    return ARM64.compile(tmp_path_factory.mktemp("control") / "control", "-D_GNU_SOURCE",
                         "-pthread", HERE / "control.c")


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("flags", FLAGS)
def test_case(arm_guest, control, case, flags):
    if (case, flags) == ("misaligned", "-cpu max"):
        flags = "-cpu cortex-a76"  # the other allows such atomics
    result = arm_guest.same_as_direct(control, case, flags=flags.split())
    assert result.status == 0 and result.stdout


@pytest.mark.parametrize("flags", FLAGS)
def test_atomics_and_barriers(arm_guest, control, flags):
    """Stock QEMU is no oracle here: it lets a load-acquire pass a store-release."""
    result = arm_guest.run(*flags.split(), control, "threads")
    assert result.outcome == (0, "1200000 0, 0 missed\n", "")


@pytest.mark.parametrize("case", CASES)
def test_case_from_the_cache(arm_guest, control, case):
    for _ in range(2):
        flags = ["-tb-cache", arm_guest.scratch / "cache"]
        result = arm_guest.same_as_direct(control, case, flags=flags)
        wait_for_writers(arm_guest.scratch / "cache")
    assert result.blocks("from_cache") > 0


def test_regions_take_common_instructions(arm_guest):
    """One that is left to TCG would split its region in three blocks."""
    def blocks(code):
        source = arm_guest.scratch / "code.s"
        source.write_text(f".globl _start\n_start:\n{code}\nmov x0, 0; mov x8, 94; svc 0\n")
        result = arm_guest.run(ARM64.compile(source.with_suffix(""), source, "-nostdlib", "-static",
                                             "-mcpu=neoverse-n1"))
        assert result.status == 0
        return result.blocks("translated")

    assert blocks(COMMON) == blocks("nop") < blocks("nop; mrs x1, nzcv")


def test_go(arm_guest):
    """It preempts by signal, and has its own calling convention."""
    program = arm_guest.scratch / "preempt"
    built = run(["go", "build", "-o", program, ROOT / "tests/translation/preempt.go"],
                env={"GOCACHE": BUILD / "go-cache", "GOTOOLCHAIN": "local", "CGO_ENABLED": 0,
                     "GOARCH": "arm64"})
    assert built.status == 0, built.stderr
    assert arm_guest.same_as_direct(program).stdout == "true true true\n"


@pytest.fixture(scope="module")
def runtimes():
    root = BUILD / "sysroot-runtimes-arm64"
    made = run([ROOT / "scripts/sysroot", root, "bookworm", "arm64", "nodejs",
                "openjdk-17-jre-headless"])
    assert made.status == 0, made.stderr
    return root


@pytest.mark.long
def test_node(arm_guest, runtimes):
    script = ROOT / "tests/translation/jit.js"
    result = arm_guest.run("-L", runtimes, runtimes / "usr/bin/node", script)
    assert result.outcome == run(["node", script]).outcome and result.stdout


@pytest.mark.long
def test_java(arm_guest, runtimes):
    assert run(["javac", "-d", arm_guest.scratch, ROOT / "tests/translation/Jit.java"]).status == 0
    java = runtimes / "usr/lib/jvm/java-17-openjdk-arm64/bin/java"
    result = arm_guest.run("-L", runtimes, java, "-Xmx64m", "Jit")
    assert result.outcome == arm_guest.direct("java", "Jit").outcome and result.stdout
