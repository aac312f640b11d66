# SPDX-License-Identifier: GPL-2.0-or-later
"""What the shipped LIDs add to their generated parts, seen through the emulator."""

import re

import pytest
from builds.support import from_text
from harness import ROOT
from passthrough.building import on_all, passes, reason, with_all_libraries

HERE = ROOT / "tests/libs"
GMP, MPFR, XML = "libgmp.so.10", "libmpfr.so.6", "libxml2.so.2"


@on_all
def test_a_compressors_allocator_is_typed_and_keeps_its_identity(emulator, tmp_path):
    program = emulator.guest.compile(tmp_path / "allocators", HERE / "allocators.c", "-lz", "-lbz2",
                                     "-llzma")
    result = emulator.same_as_direct(program)
    for soname in ("libz.so.1", "libbz2.so.1.0", "liblzma.so.5"):
        assert result.native(soname, "callbacks") > 0
        assert result.native(soname, "faults") == 0


@on_all
def test_openssl_describes_the_guests_build(emulator):
    command = [emulator.guest.system("/usr/bin/openssl"), "version", "-a"]
    native = emulator.run(*command)
    status, stdout, stderr = emulator.run("-lid", "none", *command).outcome
    # On Arm only the constructor looks for the CPU's features, and it does not run.
    assert native.outcome == (status, re.sub(r"armcap=\w+", "armcap=0x0", stdout), stderr)
    assert "CPUINFO: OPENSSL_" in native.stdout
    assert native.native("libcrypto.so.3") > 0


@pytest.mark.parametrize("case, native, has_callbacks", [
    ("numbers", [GMP, MPFR], True), ("divide", [GMP], False), ("trees", [XML], True),
    ("events", [XML], True), ("formats", [XML], True)])
@with_all_libraries
def test_hooks_and_handlers(emulator, build, case, native, has_callbacks):
    program = build.program(HERE / "hooks.c", f"-I{emulator.guest.system('/usr/include/libxml2')}",
                            "-lxml2", "-lmpfr", "-lgmp")
    result = passes(emulator, program, case, native=native)
    for soname in native:
        assert (result.native(soname, "callbacks") > 0) == has_callbacks
        assert result.native(soname, "faults") == 0 or case == "formats"


@with_all_libraries
def test_a_hook_that_is_not_set_costs_no_callback(emulator):
    result = passes(emulator, emulator.guest.system("/usr/bin/xmllint"), "-",
                    stdin=f"<a>{'<b/>' * 99}</a>", native=[XML])
    assert result.native(XML, "callbacks") == 1  # the program's loader of entities


@with_all_libraries
def test_long_double_keeps_mpfr_and_gmp_emulated(emulator, tmp_path):
    program = from_text(tmp_path / "main", """#include <mpfr.h>
        int main(void) { mpfr_t x; mpfr_set_emax(9); mpfr_init(x); mpfr_set_ld(x, 1e3L, MPFR_RNDN);
                         mpfr_printf("%Rg %d", x, !!mpfr_overflow_p()); }""", "-lmpfr", "-lgmp",
                        compiler=emulator.guest.compiler())
    result = emulator.same_as_direct(program)
    assert result.stdout == "inf 1"
    assert "mpfr_set_ld" in reason(result, MPFR) and "mpfr_set_ld" in reason(result, GMP)


@pytest.mark.parametrize("engine", ["jit", "interpreter"])
@with_all_libraries
def test_a_match_calls_out_and_is_interrupted(emulator, build, engine):
    program = build.program(HERE / "matching.c", "-lpcre2-8")
    assert "callout 7 at 5" in passes(emulator, program, engine, native=["libpcre2-8.so.0"]).stdout


@with_all_libraries
def test_a_logging_function_in_a_struct_gets_its_va_list(emulator, build):
    program = build.program(HERE / "encoder-log.c", "-lx264")
    result = passes(emulator, program, flags=["-lid", "x264"], native=["libx264.so.164"])
    assert "profile High" in result.stdout


def test_openssl_1_1(emulator, debian_libraries, tmp_path):
    guest = debian_libraries["bullseye-amd64"]
    host = debian_libraries["bullseye-arm64"] if emulator.host == "aarch64" else guest
    sonames = "libcrypto.so.1.1", "libssl.so.1.1"
    for soname in sonames:
        (tmp_path / soname).symlink_to(host / soname)
    # The guest's loader is told its directory, so only the host's reads the variable.
    openssl = (guest / "ld-linux-x86-64.so.2", "--library-path", guest,
               guest.parents[1] / "bin/openssl")
    made = emulator.direct("/usr/bin/openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc",
                           "-subj", "/CN=own", "-keyout", "key", "-out", "certificate")
    assert made.status == 0
    for command, soname in [("x509 -text -in certificate", sonames[0]),
                            ("verify -check_ss_sig -CAfile certificate certificate", sonames[0]),
                            ("asn1parse -item X509 -in certificate", sonames[0]),
                            ("dgst -sha512 -hex -sign key certificate", sonames[0]),
                            ("ciphers -v", sonames[1])]:
        passes(emulator, *openssl, *command.split(), native=[soname],
               env={"LD_LIBRARY_PATH": tmp_path, "OPENSSL_CONF": "/dev/null"})
