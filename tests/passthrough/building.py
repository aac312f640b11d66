# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the test programs, and libraries for both the guest and the host."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from harness import AARCH64_SYSROOT, X86_64, Guest, compile_c

PROGRAMS = Path(__file__).parent / "programs"
LIBRARIES = Path(__file__).parent / "libraries"
SCRIPTS = Path(__file__).parent / "python"
PYTHON = "/usr/bin/python3", "-I", "-B"
ON_ALL = "x86_64", "aarch64", "arm_guest"

BLAS, BZIP2, CRYPTO, LAPACK = "libblas.so.3", "libbz2.so.1.0", "libcrypto.so.3", "liblapack.so.3"
LZMA, MATH, SQLITE, SSL = "liblzma.so.5", "libm.so.6", "libsqlite3.so.0", "libssl.so.3"
PROBE, WHICH, ZLIB, ZSTD = "libprobe.so.1", "libwhich.so.1", "libz.so.1", "libzstd.so.1"
X86_FLAGS = "-mavx2", "-mcx16", "-mno-red-zone", "-fcf-protection=none"

on_all = pytest.mark.parametrize("emulator", ON_ALL, indirect=True)
x86_guest_only = pytest.mark.parametrize("emulator", ON_ALL[:2], indirect=True)
# For arm64 that takes a large root of its own.
WITH_ALL_LIBRARIES = *ON_ALL[:2], pytest.param("arm_guest_libraries", marks=pytest.mark.long)
with_all_libraries = pytest.mark.parametrize("emulator", WITH_ALL_LIBRARIES, indirect=True)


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


@dataclass
class Builder:
    """Builds each thing once."""

    directory: Path
    guest: Guest = X86_64
    built: dict = field(default_factory=dict)

    def serving(self, request):
        """Return a builder for the guest of the test's emulator."""
        if "emulator" not in request.fixturenames:
            return self
        return Builder(self.directory, request.getfixturevalue("emulator").guest, self.built)

    @property
    def blas(self):
        """The flags that link to it. Only the cross build's root has one for arm64."""
        if not self.guest.is_foreign:
            return [f"-l:{BLAS}"]
        directory = AARCH64_SYSROOT / "usr/lib" / self.guest.triplet
        return [directory / BLAS, f"-Wl,--disable-new-dtags,-rpath,{directory}",
                f"-Wl,-rpath-link,{directory}"]

    def compile(self, name, *arguments, compiler=None):
        if compiler is None and self.guest.is_foreign:
            arguments = [word for word in arguments if word not in X86_FLAGS]
        key = repr((name, arguments, compiler or self.guest))
        if key not in self.built:
            output = Path(tempfile.mkdtemp(dir=self.directory)) / name
            self.built[key] = compile_c(output, "-D_GNU_SOURCE=1", f"-I{LIBRARIES}", *arguments,
                                        compiler=compiler, guest=self.guest)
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
    expected = emulator.expected(*program, **options)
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


def python_of(emulator):
    return emulator.guest.system(PYTHON[0]), *PYTHON[1:]


def reason(result, soname):
    """Assert that a library was emulated, and return why."""
    (library,) = result.libraries(soname)
    assert library["mode"] == "emulated"
    return library["reason"]
