# SPDX-License-Identifier: GPL-2.0-or-later
"""A library goes native only if the host's build behaves as the guest's, or can be made to."""

import re
import shutil
from pathlib import Path

import pytest
from builds.support import from_text, linked_to, shared
from passthrough.building import CRYPTO, MATH, SQLITE, ZLIB, ZSTD, on_all, passes, reason

HERE = Path(__file__).parent
TUNED = "libtuned.so.1"
MAIN = """const char *tuned_side(void); void tuned_print_config(void);
          int main(void) { puts(tuned_side()); tuned_print_config(); }"""
NATIVE, EMULATED = ((0, f"{side}\n/etc/tuned/config\n", "") for side in ("host", "guest"))


@pytest.fixture
def run_tuned(emulator, build, tmp_path):
    def run(*flags, guest=(), host=(), env=None):
        library = build.library(emulator, HERE / "tuned.c", guest=guest, host=host)
        program = from_text(tmp_path / "main", MAIN, *library.link,
                            compiler=emulator.guest.compiler())
        return emulator.run(*flags, program, env=library.env | (env or {}))
    return run


@pytest.mark.parametrize("flags", [
    "-O0 -fstack-protector-all", "-O1", "-O3 -fcf-protection", "-Os",
    "-Wl,-z,pack-relative-relocs", "-fno-plt -fno-jump-tables -Wl,-z,noseparate-code",
])
@on_all
def test_same_build_goes_native_however_it_was_compiled(emulator, run_tuned, flags):
    if emulator.guest.is_foreign:
        flags = flags.replace("-fcf-protection", "-mbranch-protection=standard")
        flags = flags.replace("-Wl,-z,pack-relative-relocs", "-O2 -march=armv8.5-a")
    result = run_tuned(guest=flags.split())
    assert result.outcome == NATIVE, result.libraries(TUNED)
    assert result.native(TUNED) == 2


@pytest.mark.parametrize("flag, words", [
    ('-DOPTION="BIG"', "in options: only the guest has BIG; only the host has SMALL"),
    ("-DLIMIT=7", "only the guest has tuned_limit(1) = 14"),
    ("-DDEPTH=9", "only the guest has tuned_setting(1) = {0, 9}"),
    ("-DMINOR=10", "host release 2.9 is older than the guest's 2.10"),
    ('-DBANNER="2.8"', "in banner: only the guest has 2.8; only the host has 2.9"),
    ("-DEXTRA", "in extras: only the guest has tuned_extra"),
    ("-DUNKNOWABLE", "cannot tell the guest's limits"),
], ids=lambda text: text.split()[0])
@on_all
def test_difference_is_named(run_tuned, flag, words):
    result = run_tuned(guest=[flag])
    assert result.outcome == EMULATED
    assert words in reason(result, TUNED)


def test_version_in_the_files_name(emulator, build, tmp_path):
    library = build.library(emulator, HERE / "tuned.c")
    shutil.copy(library.guest, tmp_path / f"{TUNED}.2.3")
    library.guest = tmp_path / TUNED
    library.guest.symlink_to(f"{TUNED}.2.3")
    result = emulator.run(from_text(tmp_path / "main", MAIN, *library.link), env=library.env)
    assert result.outcome == EMULATED
    assert "the guest has 1.2.3, the host 1" in reason(result, TUNED)


@on_all
def test_newer_host_satisfies_at_least(run_tuned):
    assert run_tuned(host=["-DMINOR=10"]).outcome == NATIVE


def test_user_accepts_a_difference_for_one_library(run_tuned, tmp_path):
    differs = {"guest": ["-DLIMIT=7"]}
    assert run_tuned("-lid-accept", "libother.so.1", **differs).outcome == EMULATED
    assert run_tuned("-lid-accept", TUNED, **differs).outcome == NATIVE
    assert run_tuned(env={"QEMU_LID_ACCEPT": "zlib,tuned"}, **differs).outcome == NATIVE
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/qemu-lid.conf").write_text(f"lid-accept = zlib, {TUNED}\n")
    assert run_tuned("-lid-accept", "other", **differs).outcome == NATIVE


@pytest.mark.parametrize("env, config", [({}, "/opt/own/config"), ({"TUNED_CONFIG": "x"}, "x")])
@on_all
def test_directory_is_bridged(run_tuned, env, config):
    assert run_tuned(guest=['-DHOME="/opt/own"'], env=env).outcome == (0, f"host\n{config}\n", "")


def rebuilt(emulator, tmp_path, soname, old, new):
    """Return the words that run a program on a copy of the system's library, with one change."""
    image = emulator.guest.system(f"/usr/lib/{emulator.guest.triplet}/{soname}").read_bytes()
    changed = re.sub(old, new, image)
    assert changed != image and len(changed) == len(image)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / soname).write_bytes(changed)
    if emulator.guest.is_foreign:
        return "-E", f"LD_LIBRARY_PATH={tmp_path}/lib"
    return "/usr/bin/env", f"LD_LIBRARY_PATH={tmp_path}/lib"


@on_all
def test_sqlite_with_other_options(emulator, tmp_path):
    own = rebuilt(emulator, tmp_path, SQLITE, b"MAX_ATTACHED=10", b"MAX_ATTACHED=99")
    result = passes(emulator, *own, emulator.guest.system("/usr/bin/sqlite3"), ":memory:",
                    "PRAGMA compile_options", native=[])
    assert "only the guest has MAX_ATTACHED=99" in reason(result, SQLITE)


@pytest.mark.parametrize("soname, source, words", [
    (ZLIB, 'char *zlibVersion(void) { return "1.2.11.zlib-ng"; }', "differ"),
    (ZSTD, 'int ZSTD_versionNumber(void) { return 10408; }'
           'char *ZSTD_versionString(void) { return "1.4.8"; }', "the guest has 1.4.8"),
    ("liblzma.so.5", "int lzma_version_number(void) { return 1; }"
                     "char lzma_check_is_supported(int n) { return n == 1; }", "in checks"),
    ("libopenblas.so.0", 'char *openblas_get_config(void) { return "OpenBLAS 0.3.99"; }',
     "older than the guest's 0.3.99"),
    ("liblapack.so.3", "void ilaver_(int *a, int *b, int *c) { *a = 3; *b = 99; *c = 0; }",
     "older than the guest's 3.99.0"),
], ids=["zlib", "zstd", "lzma", "openblas", "lapack"])
@on_all
def test_shipped_lids_tell_builds_apart(emulator, tmp_path, soname, source, words):
    compiler = emulator.guest.compiler()
    library = shared(tmp_path / "guest" / soname, source, compiler=compiler)
    program = from_text(tmp_path / "main", "int main(void) { }", "-Wl,--no-as-needed",
                        *linked_to(library), compiler=compiler)
    assert words in reason(passes(emulator, program, native=[]), soname)


def test_blas_in_front_of_a_newer_openblas(emulator, tmp_path):
    core = shared(tmp_path / "guest/libopenblas.so.0", 'const char text[] = "OpenBLAS 0.3.99";')
    blas = shared(tmp_path / "guest/libblas.so.3", "", "-Wl,--no-as-needed", *linked_to(core))
    program = from_text(tmp_path / "main", "int main(void) { }", "-Wl,--no-as-needed",
                        *linked_to(blas))
    assert "0.3.99" in reason(passes(emulator, program, native=[]), "libblas.so.3")


@pytest.mark.parametrize("version, words", [
    ("2.15", "in glibc"), ("2.43", "in glibc"), ("2.35", "in code for FMA"),
])
def test_libm_with_other_algorithms(emulator, tmp_path, version, words):
    (tmp_path / "map").write_text(f"GLIBC_{version} {{ sin; }};")
    math = shared(tmp_path / "guest" / MATH, "double sin(double x) { return 0.25; }",
                  f"-Wl,--version-script={tmp_path}/map")
    program = from_text(tmp_path / "main", """double sin(double);
        int main(int n, char **v) { printf("%a", sin(n / 3.0)); }""", *linked_to(math))
    result = passes(emulator, program, native=[])
    assert result.stdout == "0x1p-2" and words in reason(result, MATH)


@on_all
def test_trait_that_affects_only_some_functions(emulator, tmp_path):
    source = "".join(f"int {name}(void) {{ return SIDE; }}" for name in "fgn")
    compiler = emulator.guest.compiler()
    guest = shared(tmp_path / "guest/libpart.so", source, "-DSIDE=1", compiler=compiler)
    shared(tmp_path / "host/libpart.so", source, "-DSIDE=2", compiler=emulator.host_compiler)
    (tmp_path / "part.lid").write_text("""library "libpart.so" [stateless];
        si32 f(); si32 g(); si32 n(); trait "n" [call(n), affects(f)];""")
    program = from_text(tmp_path / "main", """int f(void), g(void);
        int main(void) { printf("%d %d", f(), g()); }""", *linked_to(guest), compiler=compiler)
    result = emulator.run("-lid", "part.lid", program, env={"LD_LIBRARY_PATH": tmp_path / "host"})
    assert result.outcome == (0, "1 2", "")


def test_openssl_reads_its_own_trust_store_and_configuration(emulator, tmp_path):
    own = rebuilt(emulator, tmp_path, CRYPTO, b"/usr/lib/ssl", b"own/openssl1")
    directory = tmp_path / "own/openssl1"
    directory.mkdir(parents=True)
    assert emulator.direct("/usr/bin/openssl", "req", "-x509", "-newkey", "ed25519", "-noenc",
                           "-subj", "/CN=own", "-keyout", "key", "-out", "own.pem").status == 0
    shutil.copy(tmp_path / "own.pem", directory / "cert.pem")
    (directory / "openssl.cnf").write_text(
        "openssl_conf=a\n[a]\nproviders=b\n[b]\ndefault=c\nlegacy=c\n[c]\nactivate=1\n")
    env = dict.fromkeys(["SSL_CERT_FILE", "SSL_CERT_DIR", "OPENSSL_CONF"])
    for arguments in ["verify", "own.pem"], ["dgst", "-md4"]:
        passes(emulator, *own, "/usr/bin/openssl", *arguments, native=[CRYPTO], env=env)


def test_openssl_has_only_the_modules_that_the_guest_has(emulator, tmp_path):
    own = rebuilt(emulator, tmp_path, CRYPTO, b"/ossl-modules", b"/none-modules")
    command = *own, "/usr/bin/openssl", "dgst", "-provider", "legacy", "-md4"
    expected, actual = emulator.direct(*command), emulator.run(*command)
    assert (actual.status, actual.stdout) == (expected.status, expected.stdout) == (1, "")
    assert actual.native(CRYPTO) and "none-modules/legacy.so" in actual.stderr


def test_openssl_with_another_security_level(emulator, tmp_path):
    own = rebuilt(emulator, tmp_path, CRYPTO, b"SECURITY_LEVEL=2", b"SECURITY_LEVEL=1")
    result = passes(emulator, *own, "/usr/bin/openssl", "version", native=[])
    assert "SECURITY_LEVEL=1" in reason(result, CRYPTO)
