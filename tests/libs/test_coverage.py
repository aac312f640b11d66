# SPDX-License-Identifier: GPL-2.0-or-later
"""The shipped LIDs against Debian's libraries and headers."""

import re
from pathlib import Path

import pytest
from builds.support import from_text
from harness import AARCH64_SYSROOT, LIDC, ROOT, run

from libs.described import described

GENERATED = ROOT / "libs/generated"
MACHINE = {"x86_64": Path("/usr/lib/x86_64-linux-gnu"),
           "aarch64": AARCH64_SYSROOT / "usr/lib/aarch64-linux-gnu"}
WHOLE = {"libbz2.so.1.0": "bzip2", "libcrypto.so.3": "openssl", "libssl.so.3": "openssl",
         "liblzma.so.5": "lzma", "libsqlite3.so.0": "sqlite", "libz.so.1": "zlib",
         "libzstd.so.1": "zstd", "libbrotlidec.so.1": "brotli",
         "libbrotlienc.so.1": "brotli-encoder", "libdav1d.so.6": "dav1d", "libexpat.so.1": "expat",
         "libjpeg.so.62": "jpeg", "liblz4.so.1": "lz4", "libpng16.so.16": "png",
         "libsodium.so.23": "sodium", "libwebp.so.7": "webp",
         "libargon2.so.1": "argon2", "libdeflate.so.0": "deflate", "libfftw3.so.3": "fftw",
         "libfftw3_threads.so.3": "fftw", "libfftw3f.so.3": "fftw",
         "libfftw3f_threads.so.3": "fftw", "libFLAC.so.12": "flac", "libfreetype.so.6": "freetype",
         "libgcrypt.so.20": "gcrypt", "libgmp.so.10": "gmp", "libmpfr.so.6": "gmp",
         "libmp3lame.so.0": "lame", "liblzo2.so.2": "lzo", "libopenjp2.so.7": "openjpeg",
         "libopus.so.0": "opus", "libpcre2-8.so.0": "pcre2", "libx264.so.164": "x264",
         "libxml2.so.2": "xml2", "libxxhash.so.0": "xxhash", "libyaml-0.so.2": "yaml"}
ONLY_IN_DEBIAN_12 = ["libdav1d.so.6", "libFLAC.so.12"]
ONLY_IN_DEBIAN_11 = [("libcrypto.so.1.1", "openssl-1.1"), ("libssl.so.1.1", "openssl-1.1")]
UPDATE = "run scripts/import-libs, and review what it adds"


def whole_in(root):
    if root.startswith("bullseye"):
        return ONLY_IN_DEBIAN_11
    return [(soname, name) for soname, name in WHOLE.items()
            if root.startswith("bookworm") or soname not in ONLY_IN_DEBIAN_12]


def exports(library):
    result = run(["nm", "--dynamic", "--defined-only", "--without-symbol-versions", library])
    assert result.status == 0, result.stderr
    return {line.split()[2] for line in result.stdout.splitlines() if line.split()[1] != "A"}


def assert_covers(name, library):
    result = run([LIDC, "check", ROOT / f"libs/{name}.lid", "--against", library])
    assert (result.status, result.stderr) == (0, ""), UPDATE
    assert ", 0 not described" in result.stdout, UPDATE


@pytest.mark.parametrize("source", sorted(ROOT.glob("libs/*.lid")), ids=lambda path: path.stem)
def test_is_built_and_has_nothing_left_to_review(source):
    assert run([LIDC, "check", source]).outcome == (0, "", "")
    assert all(described(source.stem).values())


@pytest.mark.parametrize("host", MACHINE)
@pytest.mark.parametrize("soname", WHOLE)
def test_every_export_on_this_machine_is_described(soname, host):
    assert_covers(WHOLE[soname], MACHINE[host] / soname)


@pytest.mark.parametrize("host", MACHINE)
@pytest.mark.parametrize("soname", ["libblas.so.3", "liblapack.so.3", "libopenblas.so.0"])
def test_every_blas_routine_on_this_machine_is_accounted_for(soname, host):
    # OpenBLAS also exports its kernels, helpers and LAPACK's test matrix generators.
    interface = {name for name in exports(MACHINE[host] / soname)
                 if re.fullmatch(r"cblas_\w+" if "open" in soname else r"[a-z]\w+", name)}
    assert len(interface) > 100
    assert interface - set(described("blas")[soname]) == set(), UPDATE


def test_every_arm64_library_is_judged_and_goes_native(arm_guest, tmp_path):
    """Either side may have an update that the other lacks, but both versions must be known."""
    opener = from_text(tmp_path / "opener", """#include <dlfcn.h>
        int main(int n, char **v) { while (*++v) n -= !!dlopen(*v, RTLD_NOW); return n - 1; }""",
                       compiler=arm_guest.guest.compiler())
    result = arm_guest.run("-L", AARCH64_SYSROOT, opener, *WHOLE,
                           env={"QEMU_LID": ",".join(set(WHOLE.values()))})
    assert result.status == 0
    reasons = {soname: result.libraries(soname)[0].get("reason") for soname in WHOLE}
    emulated = {soname: reason for soname, reason in reasons.items() if reason}
    assert len(emulated) < len(WHOLE) / 4
    assert all(re.search("is older than|differ in version", each) for each in emulated.values())


def test_every_export_of_debian_11_to_13_is_described(debian_libraries):
    for root, directory in debian_libraries.items():
        for soname, name in whole_in(root):
            assert_covers(name, directory / soname)
        if not root.startswith("bullseye"):
            assert_covers("blas", directory / "blas/libblas.so.3")
            assert_covers("blas", directory / "lapack/liblapack.so.3")


@pytest.mark.parametrize("host", ["bookworm-arm64", "trixie-arm64"])
def test_the_aarch64_hosts_have_what_a_debian_12_guest_needs(host, debian_libraries):
    for soname, name in whole_in(host):
        symbols = described(name)[soname]
        needed = {symbols[name].kind.partition(" via ")[2] or name
                  for name in exports(debian_libraries["bookworm-amd64"] / soname)
                  if name in symbols and not symbols[name].kind.startswith(("guest", "unsupp"))}
        assert needed and needed - exports(debian_libraries[host] / soname) == set()


def test_generated_files_are_what_import_writes(generated_again):
    def files(directory):
        return {str(path.relative_to(directory)): path.read_text()
                for path in directory.glob("*/*.lid")}

    ours, theirs = files(GENERATED), files(generated_again)
    assert ours.keys() == theirs.keys()
    versions, new_versions = ((each / "versions").read_text().splitlines()
                              for each in (GENERATED, generated_again))
    updated = {line.split()[0] for line in set(versions) ^ set(new_versions)}
    for name in ours:
        if name not in updated:
            assert ours[name] == theirs[name], name
        else:
            # A point update may rename parameters or add const, but no stub may change.
            old, new = (stubs(directory / name) for directory in (GENERATED, generated_again))
            assert [each for each in old.keys() & new.keys() if old[each] != new[each]] == []


def stubs(path):
    first = path.parents[1] / path.parent.name.replace("13", "12") / path.name
    text = 'library "any";' + "".join(each.read_text() for each in sorted({first, path}))
    result = run([LIDC, "dump", "/dev/stdin"], stdin=text)
    assert result.status == 0, result.stderr
    blocks = re.split(r"\n  (?=\S)", result.stdout)
    return {block.split()[0]: block.replace(", const", "").split() for block in blocks}


def test_the_fallback_for_point_updates_sees_a_changed_stub(tmp_path):
    (tmp_path / "debian-12").mkdir()
    found = []
    for text in ("void f(void *a);", "void f(const void *b);", "void f(si32 a);"):
        (tmp_path / "debian-12/a.lid").write_text(text)
        found.append(stubs(tmp_path / "debian-12/a.lid"))
    assert found[0] == found[1] != found[2]


def test_fortran_routines_have_a_length_for_each_string():
    lines = [line for name in ("blas", "lapack") for path in GENERATED.glob(f"*/{name}.lid")
             for line in path.read_text().splitlines() if "_(" in line]
    assert len(lines) > 1400
    assert [line for line in lines if line.count("si8 *") != line.count("uword")] == []
