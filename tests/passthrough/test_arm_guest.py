# SPDX-License-Identifier: GPL-2.0-or-later
"""What only an arm64 guest brings to native calls."""

import pytest
from builds.support import from_text
from passthrough.building import CRYPTO, MATH, PROBE, ZLIB, passes, reason

pytestmark = pytest.mark.parametrize("emulator", ["arm_guest"], indirect=True)

PROTECTED = "-mbranch-protection=standard", "-march=armv8.5-a+sve"


def program_of(emulator, source, *flags):
    return from_text(emulator.scratch / "main", source, *flags, compiler=emulator.guest.compiler())


def passes_on_max(emulator, *program, **options):
    """The oracle takes the last -cpu too."""
    return passes(emulator, "-cpu", "max,pauth-impdef=on", *program, **options)


@pytest.mark.parametrize("source, scenarios", [
    ("pointers.c", []), ("varargs.c", []), ("faults.c", ["handler_repairs_page", "bad_callback"]),
    ("leaving.cc", ["by_throw", "by_swapcontext", "backtrace_from_callback"]),
], ids=lambda value: value if isinstance(value, str) else "")
def test_with_every_feature(emulator, build, probe, source, scenarios):
    program = build.program(source, *probe.link, *PROTECTED, "-fno-builtin")
    passes_on_max(emulator, program, *scenarios, native=[PROBE], env=probe.env)


def test_hooks_past_a_signed_return_address(emulator, build):
    tally = build.library(emulator, "tally.c", guest=["-DKNOWN_CODE"])
    program = build.program("hooks.c", *tally.link, "-fno-builtin", "-lm", "-Wl,-z,now")
    passes_on_max(emulator, program, "trampolines", "breakpoints", native=["libtally.so.1"],
                  env=tally.env)


def test_guarded_pages(emulator, build, tmp_path):
    """Both the library and its caller enforce landing pads, in their PLTs too."""
    guarded = *PROTECTED, "-nostartfiles", "-Wl,-z,force-bti,--fatal-warnings"
    which = build.library(emulator, "which.c", guest=guarded)
    caller = from_text(tmp_path / "lib/caller.so", """const char *which_side(void);
        const char *which_leaf_side(void);
        const char *(*volatile pointer)(void) = which_side;
        void run(void) { printf("%s %s %s", which_side(), which_leaf_side(), pointer()); }""",
                       "-shared", "-fPIC", *guarded, *which.link,
                       compiler=emulator.guest.compiler())
    program = program_of(emulator, "void run(void); int main(void) { run(); }", caller,
                         which.guest)
    assert emulator.expected("-cpu", "max", program).outcome == (0, "guest guest guest", "")
    result = emulator.run("-cpu", "max", program, env=which.env)
    assert result.outcome == (0, "host host host", "")


def test_tagged_pointers_in_the_c_library(emulator):
    program = program_of(emulator, """#include <string.h>
        int main(void) {
            char text[] = "tagged", *tagged = text + (0x5al << 56);
            memset(tagged, 'w', 1);
            printf("%zu %s %d", strlen(tagged), text, strchr(tagged, 'e') == tagged + 4);
        }""", "-fno-builtin", "-w")
    assert passes(emulator, program, native=["libc.so.6"]).stdout == "6 wagged 1"


def test_a_tagged_heap_keeps_libraries_emulated(emulator):
    program = program_of(emulator, """#include <string.h>
        #include <zlib.h>
        int main(void) { printf("%lx", crc32(0, (void *)strdup("heap"), 4)); }""", "-lz")
    result = passes_on_max(emulator, "-E", "GLIBC_TUNABLES=glibc.mem.tagging=1", program, native=[])
    assert "tags" in reason(result, ZLIB)


def test_long_double_in_a_format_stops_the_program(emulator):
    program = program_of(emulator, """#include <zlib.h>
        int main(void) { gzprintf(gzopen("out.gz", "w"), "%5.2Lf", 1.5L); puts("went on"); }""",
                         "-lz")
    result = emulator.run(program)
    assert (result.status, result.stdout) == (1, "")
    assert f"a long double cannot pass to or from the native {ZLIB}" in result.stderr


def test_a_struct_that_is_larger_on_the_host(emulator):
    program = program_of(emulator, """#include <openssl/rc4.h>
        #include <openssl/sha.h>
        int main(void) {
            static struct { RC4_KEY key; unsigned char after[1024]; } room;
            unsigned char text[] = "secret";
            RC4_set_key(&room.key, 3, text);
            RC4(&room.key, 6, text, text);
            printf("%s %x", text, *(int *)SHA1((void *)&room, sizeof(room), NULL));
        }""", "-Wno-deprecated-declarations", "-lcrypto")
    passes(emulator, program, native=[CRYPTO])


def test_flushing_to_zero_crosses(emulator, build, probe):
    program = program_of(emulator, """double probe_divide(double, double);
        int main(void) {
            for (int flush = 0; flush < 2; flush++) {
                __builtin_aarch64_set_fpcr(flush << 24);
                printf("%a ", probe_divide(0x1p-1000, 0x1p50));
            }
        }""", *probe.link)
    assert passes(emulator, program, native=[PROBE], env=probe.env).stdout.endswith(" 0x0p+0 ")


def test_libm_is_emulated_if_the_host_does_not_fuse(emulator):
    command = emulator.guest.system("/usr/bin/gawk"), "BEGIN { printf \"%a\", sin(1 / 3) }"
    passes(emulator, *command, native=[MATH])
    result = passes(emulator, *command, native=[], env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA"})
    assert "FMA" in reason(result, MATH)
