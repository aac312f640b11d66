# SPDX-License-Identifier: GPL-2.0-or-later
"""Guests and hosts from real Debian roots, of this release and the next."""

import sqlite3
from contextlib import closing

import pytest
from harness import AARCH64_SYSROOT, BUILD, Emulator
from passthrough.building import (
    BZIP2,
    CRYPTO,
    LZMA,
    SQLITE,
    SSL,
    ZLIB,
    ZSTD,
    assert_native,
    passes,
    reason,
    x86_guest_only,
)
from passthrough.debian import LIBRARIES, sysroot


def fill(directory, place):
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "text").write_text(place)
    with closing(sqlite3.connect(directory / "db")) as db:
        db.execute(f"CREATE TABLE place AS SELECT '{place}'")


@pytest.mark.parametrize("place", ["inside", "outside"])
@x86_guest_only
def test_library_opens_the_file_that_the_guest_would(emulator, build, tmp_path, place):
    root = tmp_path / "root"
    debian = sysroot("bookworm", "amd64", *LIBRARIES)
    root.mkdir()
    for top in "lib", "lib64", "usr":
        (root / top).symlink_to(debian / top)
    # This machine may lack updates that the root has, so the host's copies are the root's too.
    host = tmp_path / "host"
    host.mkdir()
    for soname in SQLITE, CRYPTO, ZLIB:
        (host / soname).symlink_to(debian / "usr/lib/x86_64-linux-gnu" / soname)
    data = tmp_path / "data"
    fill(data, "outside")
    if place == "inside":
        fill(root / data.relative_to("/"), "inside")

    program = build.program("paths.c", "-lsqlite3", "-lcrypto", "-lz")
    command = "-L", root, "-U", "LD_LIBRARY_PATH", program, data / "text", data / "db"
    emulated = emulator.run("-lid", "none", *command)
    actual = emulator.run(*command, env={"LD_LIBRARY_PATH": host})
    assert emulated.status == 0 and emulated.stdout.count(place) == 4
    assert actual.outcome == emulated.outcome
    assert_native(actual, [SQLITE, CRYPTO, ZLIB])


@pytest.mark.parametrize("program, arguments, soname", [
    ("sqlite3", [":memory:", "SELECT sqlite_version(), concat('a', 1), sin(1)"], SQLITE),
    ("openssl", ["dgst", "-sha256"], CRYPTO),
], ids=["sqlite3", "openssl"])
@x86_guest_only
def test_newer_guest_is_emulated(emulator, program, arguments, soname):
    root = sysroot("trixie", "amd64", "openssl", "sqlite3")
    libraries = root / "usr/lib/x86_64-linux-gnu"
    command = root / "usr/bin" / program, *arguments
    expected = emulator.direct(libraries / "ld-linux-x86-64.so.2", "--library-path", libraries,
                               *command)
    actual = emulator.run("-L", root, *command)
    assert expected.status == 0
    assert actual.outcome == expected.outcome
    assert reason(actual, soname)


class NewerHost(Emulator):
    """The AArch64 build, on Debian 13's libraries."""

    def run(self, *arguments, **options):
        root = sysroot("trixie", "arm64", "libglib2.0-0t64", "libssl3t64",
                       *(name for name in LIBRARIES if name != "libssl3"))
        # As in scripts/on-aarch64, the outer -L must not hide the guest's files.
        outer = self.scratch / "outer"
        for directory in outer / "lib", outer / "usr/lib":
            directory.mkdir(parents=True)
            (directory / "aarch64-linux-gnu").symlink_to(root / "usr/lib/aarch64-linux-gnu")
        (outer / "lib/ld-linux-aarch64.so.1").symlink_to("aarch64-linux-gnu/ld-linux-aarch64.so.1")
        capstone = "libcapstone.so.4"  # Debian 13 has only a later one
        (outer / "lib" / capstone).symlink_to(
            AARCH64_SYSROOT / "usr/lib/aarch64-linux-gnu" / capstone)
        return self.reported(BUILD / "outer/qemu-aarch64", "-L", outer,
                             BUILD / "aarch64/qemu-x86_64", *arguments, **options)


@pytest.mark.parametrize("source, flags, scenarios, native", [
    ("tls.c", ["-lssl", "-lcrypto"], [], [CRYPTO, SSL]),
    ("sqlite-tables.c", ["-lsqlite3"], ["virtual_table", "full_text_search"], [SQLITE]),
    ("codecs.c", ["-lz", "-lbz2", "-llzma", "-lzstd"], [], [ZLIB, BZIP2, LZMA, ZSTD]),
], ids=["aarch64-openssl", "aarch64-sqlite", "aarch64-compressors"])
def test_newer_host_goes_native_where_accepted(build, tmp_path, source, flags, scenarios, native):
    passes(NewerHost("aarch64", tmp_path), build.program(source, *flags), *scenarios, native=native,
           flags=["-lid-accept", "openssl,sqlite,zstd"])


def test_newer_host_that_writes_other_bytes_is_not_used(build, tmp_path):
    program = build.program("codecs.c", "-lz", "-lbz2", "-llzma", "-lzstd")
    result = passes(NewerHost("aarch64", tmp_path), program, native=[ZLIB, BZIP2, LZMA])
    assert "the builds differ in version" in reason(result, ZSTD)
