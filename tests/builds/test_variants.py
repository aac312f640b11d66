# SPDX-License-Identifier: GPL-2.0-or-later
"""Libraries as wheels and other distributions ship them."""

import shutil
from pathlib import Path

import pytest
from builds.support import from_text, linked_to, shared
from harness import LIDC, run
from passthrough.building import CRYPTO, SQLITE, SSL, ZLIB, on_all, passes, reason

SYSTEM = Path("/usr/lib/x86_64-linux-gnu")
LID = """library "libsum.so.1";
         si32 sum(si32, si32, si32, si32, si32, si32, si32 last);
         variant "libbig_sum*.so" [prefix("big_"), suffix("64_"), ilp64];"""
BIG_SUM = "long big_sum64_(long a, long b, long c, long d, long e, long f, long g)"


def patchelf(*arguments):
    assert run(["patchelf", *arguments]).outcome == (0, "", "")


@on_all
def test_renamed_symbols_and_wide_integers(emulator, tmp_path):
    soname, source = "libbig_sum-r0.so", BIG_SUM + "{ return a + g; }"
    guest = shared(tmp_path / "guest" / soname, source, compiler=emulator.guest.compiler())
    shared(tmp_path / "host" / soname, source, compiler=emulator.host_compiler)
    (tmp_path / "sum.lid").write_text(LID)
    program = from_text(tmp_path / "main", BIG_SUM + """;
        int main(void) { printf("%lx", big_sum64_(1l << 40, 0, 0, 0, 0, 0, 1l << 33)); }""",
                        *linked_to(guest), compiler=emulator.guest.compiler())
    result = passes(emulator, program, flags=["-lid", "sum.lid"], native=[soname],
                    env={"LD_LIBRARY_PATH": tmp_path / "host"})
    assert result.stdout == "10200000000"
    assert run([LIDC, "check", tmp_path / "sum.lid", "--against", guest]).outcome == (
        0, f"{soname}: 1 described, 0 not described, 0 described but absent\n", "")


@pytest.mark.parametrize("program, arguments, names", [
    ("sqlite3", [":memory:", "SELECT 6 * 7"], {SQLITE: "libsqlite3-0123abcd.so.0.8.6"}),
    ("openssl", ["ciphers", "-tls1_3", "-s"],
     {SSL: "libssl-89abcdef-00ff00ff.so.3", CRYPTO: "libcrypto-76543210.so.3"}),
    ("bzip2", ["-c"], {"libbz2.so.1.0": "libbz2.so.1"}),
], ids=["sqlite", "openssl", "bzip2"])
def test_soname_as_a_wheel_or_alpine_has_it(emulator, tmp_path, program, arguments, names):
    files = [shutil.copy(f"/usr/bin/{program}", tmp_path)]
    for old, new in names.items():
        files.append(shutil.copy(SYSTEM / old, tmp_path / new))
        patchelf("--set-soname", new, files[-1])
    for file in files:
        patchelf("--set-rpath", "$ORIGIN", file)
        for old, new in names.items():
            patchelf("--replace-needed", old, new, file)
    passes(emulator, files[0], *arguments, native=names.values())


def test_two_copies_never_share_one_native_build(emulator, tmp_path):
    copy = shutil.copy(SYSTEM / ZLIB, tmp_path / "libz-0123abcd.so.1.2.13")
    patchelf("--set-soname", copy.name, copy)
    program = from_text(tmp_path / "main", """#include <dlfcn.h>
        #include <zlib.h>
        int main(int n, char **v) {
            typeof(adler32) *other = dlsym(dlopen(v[1], RTLD_NOW), "adler32");
            printf("%lx %lx", adler32(1, (void *)"a", 1), other(1, (void *)"b", 1));
        }""", "-lz")
    result = passes(emulator, program, copy, native=[ZLIB])
    assert "already serves" in reason(result, copy.name)
