# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the test programs, and libraries for both the guest and the host."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import compile_c

PROGRAMS = Path(__file__).parent / "programs"
LIBRARIES = Path(__file__).parent / "libraries"
SCRIPTS = Path(__file__).parent / "python"
PYTHON = "/usr/bin/python3", "-I", "-B"

BLAS, BZIP2, CRYPTO, LAPACK = "libblas.so.3", "libbz2.so.1.0", "libcrypto.so.3", "liblapack.so.3"
LZMA, MATH, SQLITE, SSL = "liblzma.so.5", "libm.so.6", "libsqlite3.so.0", "libssl.so.3"
PROBE, WHICH, ZLIB, ZSTD = "libprobe.so.1", "libwhich.so.1", "libz.so.1", "libzstd.so.1"


@dataclass
class Library:
    """A library of a test's own."""

    guest: Path
    host: Path
    lid: Path

    @property
    def link(self):
        """The guest finds its copy by DT_RPATH, which comes before LD_LIBRARY_PATH."""
        return self.guest, f"-Wl,--disable-new-dtags,-rpath,{self.guest.parent}"

    @property
    def env(self):
        return {"LD_LIBRARY_PATH": self.host.parent, "QEMU_LID": f"auto,{self.lid}"}


class Builder:
    """Builds each thing once."""

    def __init__(self, directory):
        self.directory = directory
        self.built = {}

    def compile(self, name, *arguments, compiler=None):
        key = repr((name, arguments, compiler))
        if key not in self.built:
            output = Path(tempfile.mkdtemp(dir=self.directory)) / name
            self.built[key] = compile_c(output, "-D_GNU_SOURCE=1", f"-I{LIBRARIES}", *arguments,
                                        compiler=compiler)
        return self.built[key]

    def program(self, source, *flags, compiler=None):
        return self.compile(Path(source).stem, PROGRAMS / source, *flags, compiler=compiler)

    def shared(self, soname, source, *flags, compiler=None):
        return self.compile(soname, "-shared", "-fPIC", f"-Wl,-soname,{soname}", LIBRARIES / source,
                            *flags, compiler=compiler)

    def library(self, emulator, source, *flags, guest=(), host=()):
        """Build NAME.c, which NAME.lid describes, with more flags for either side."""
        source = LIBRARIES / source
        soname = f"lib{source.stem}.so.1"
        return Library(
            self.shared(soname, source, '-DSIDE="guest"', *flags, *guest),
            self.shared(soname, source, '-DSIDE="host"', *flags, *host,
                        compiler=emulator.host_compiler),
            source.with_suffix(".lid"))


def assert_native(result, sonames):
    for soname in sonames:
        if not result.native(soname):
            raise AssertionError(f"no native call into {soname}: {result.libraries(soname)}")


def passes(emulator, *program, native, flags=(), **options):
    """Assert that a program succeeds, as it does on hardware, with native calls."""
    expected = emulator.direct(*program, **options)
    assert expected.status == 0, expected.stdout + expected.stderr
    result = emulator.run(*flags, *program, **options)
    assert result.stdout == expected.stdout, result.stderr
    assert result.outcome == expected.outcome
    assert_native(result, native)
    if emulator.host == "x86_64":
        # Calls that are not counted for a report take shorter paths.
        uncounted = options | {"env": options.get("env", {}) | {"QEMU_REPORT": None}}
        assert emulator.run(*flags, *program, **uncounted).outcome == expected.outcome
    return result


def reason(result, soname):
    """Assert that a library was emulated, and return why."""
    (library,) = result.libraries(soname)
    assert library["mode"] == "emulated"
    return library["reason"]
