# SPDX-License-Identifier: GPL-2.0-or-later
"""Pointers, threads, signals and C library state that cross between the guest and the host.

Each program runs several scenarios; name one on its command line to run it alone.
"""

import pytest
from passthrough.building import (
    BLAS,
    BZIP2,
    CRYPTO,
    LZMA,
    PROBE,
    SQLITE,
    SSL,
    ZLIB,
    ZSTD,
    passes,
)


@pytest.mark.parametrize("source, flags", [
    ("pointers.c", ["-mavx2", "-fcf-protection=none"]),
    ("varargs.c", []),
    ("threads.c", ["-lsqlite3"]),
    ("leaving.cc", []),
    ("signals.c", []),
    ("faults.c", ["-mcx16", "-fno-builtin"]),
    ("two-libcs.c", ["-lm"]),
], ids=lambda value: value if isinstance(value, str) else "")
def test_own_library(emulator, build, probe, source, flags):
    program = build.program(source, *probe.link, *flags)
    result = passes(emulator, program, native=[PROBE], env=probe.env | {"COLOUR": "blue"})
    assert result.native(PROBE, "callbacks") > 0 or source == "faults.c"


@pytest.mark.parametrize("flags", [[], ["-disable-opt", "gates"]], ids=["regions", "tcg"])
def test_floating_point_state(emulator, build, probe, flags):
    program = build.program("fpu-state.c", *probe.link, "-fno-builtin", "-frounding-math", "-lm")
    passes(emulator, program, native=[PROBE], flags=flags, env=probe.env)


def test_system_calls_of_a_library(emulator, build):
    library = build.library(emulator, "syscalls.c")
    passes(emulator, build.program("kernel.c", *library.link), native=["libsyscalls.so.1"],
           env=library.env)


def test_sqlite_tables_and_extensions(emulator, build):
    extension = build.shared("describe.so", "sqlite-extension.c")
    result = passes(emulator, build.program("sqlite-tables.c", "-lsqlite3"), native=[SQLITE],
                    env={"EXTENSION": extension})
    assert "2.5 'it''s' 1 2 3 4 5 6 7 8 -2.5" in result.stdout


def test_sqlite_wrapped_by_guest(emulator, build):
    passes(emulator, build.program("sqlite-wrappers.c", "-lsqlite3"), native=[SQLITE])


def test_openssl_methods_and_providers(emulator, build):
    provider = build.shared("sum.so", "openssl-provider.c", "-lcrypto")
    passes(emulator, build.program("openssl-methods.c", "-lcrypto"), native=[CRYPTO],
           env={"PROVIDER": provider})


def test_tls(emulator, build):
    result = passes(emulator, build.program("tls.c", "-lssl", "-lcrypto"), native=[CRYPTO, SSL])
    assert "h2 over TLSv1.3" in result.stdout


def test_compressors(emulator, build):
    program = build.program("codecs.c", "-lz", "-lbz2", "-llzma", "-lzstd")
    passes(emulator, program, native=[ZLIB, BZIP2, LZMA, ZSTD])


def test_state_shared_with_real_libraries(emulator, build):
    program = build.program("shared-state.c", "-lsqlite3", "-lcrypto", *build.blas, "-lm")
    result = passes(emulator, program, native=[SQLITE, CRYPTO, BLAS])
    assert result.stdout.endswith("OpenSSL cleans up\n")


def test_library_sees_environment_set_by_flags(emulator, build, probe):
    program = build.program("two-libcs.c", *probe.link, "-lm")
    expected = emulator.expected(program, "environment", env={"COLOUR": "green", "TZ": "WEST+3"})
    actual = emulator.run("-E", "COLOUR=green,TZ=WEST+3", program, "environment",
                          env=probe.env | {"COLOUR": "blue"})
    assert actual.outcome == expected.outcome
    assert actual.native(PROBE) > 0


def test_memory_stays_flat(emulator, build, probe):
    count = 10_000_000 if emulator.host == "x86_64" and not emulator.guest.is_foreign else 300_000
    result = passes(emulator, build.program("many-calls.c", *probe.link), count, native=[PROBE],
                    env=probe.env)
    assert result.native(PROBE, "callbacks") >= count


def test_callbacks_nested_past_the_limit(emulator, build, probe):
    program = build.program("pointers.c", *probe.link, "-mavx2", "-fcf-protection=none")
    result = emulator.run(program, "nested_callbacks", env=probe.env | {"DEPTH": 10_001})
    assert result.status != 0 and "nest(" not in result.stdout
    assert "callbacks nest too deeply" in result.stderr


def test_scarce_descriptors_and_stack(emulator, build):
    program = build.program("scarce.c", "-lsqlite3", "-lz")
    result = passes(emulator, program, native=[SQLITE, ZLIB])
    assert sum(library.get("calls", 0) > 0 for library in result.libraries(SQLITE)) == 4
    (late,) = result.libraries(BZIP2)
    assert late["mode"] == "native" or late["reason"]
