# SPDX-License-Identifier: GPL-2.0-or-later
"""What the shipped LIDs add to their generated parts, seen through the emulator."""

from harness import ROOT, compile_c


def test_a_compressors_allocator_is_typed_and_keeps_its_identity(emulator, tmp_path):
    program = compile_c(tmp_path / "allocators", ROOT / "tests/libs/allocators.c", "-lz", "-lbz2",
                        "-llzma")
    result = emulator.same_as_direct(program)
    for soname in ("libz.so.1", "libbz2.so.1.0", "liblzma.so.5"):
        assert result.native(soname, "callbacks") > 0
        assert result.native(soname, "faults") == 0


def test_openssl_describes_the_guests_build(emulator):
    command = ["/usr/bin/openssl", "version", "-a"]
    native = emulator.run(*command)
    assert native.outcome == emulator.run("-lid", "none", *command).outcome
    assert "CPUINFO: OPENSSL_ia32cap" in native.stdout
    assert native.native("libcrypto.so.3") > 0
