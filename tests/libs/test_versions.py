# SPDX-License-Identifier: GPL-2.0-or-later
"""A program sees the version and build of its own library, not the host's."""


def test_openssl_describes_the_guests_build(emulator):
    command = ["/usr/bin/openssl", "version", "-a"]
    native = emulator.run(*command)
    assert native.outcome == emulator.run("-lid", "none", *command).outcome
    assert "CPUINFO: OPENSSL_ia32cap" in native.stdout
    assert native.native("libcrypto.so.3") > 0
