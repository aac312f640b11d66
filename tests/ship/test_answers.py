# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid explain and qemu-lid profile."""

import json

import pytest
from harness import BUILD, compile_c

TOOL = BUILD / "qemu-lid"

SPINNER = """
#include <time.h>
#include <unistd.h>
#include <zlib.h>
unsigned spin(unsigned);
static char data[1 << 20];

/* Each part runs for a fixed CPU time, however fast the machine is. */
static int within(clock_t start) { return clock() - start < CLOCKS_PER_SEC * 3 / 10; }
int main(void)
{
    for (clock_t start = clock(); within(start);) spin(1000000);
    for (clock_t start = clock(); within(start);) crc32(0, (void *)data, sizeof(data));
    for (int i = 0; i < 100000; i++) adler32(1, (void *)data, 1);
    return 5;
}
"""


def library(directory, name, source, compiler=None):
    directory.mkdir(exist_ok=True)
    (directory / f"{name}.c").write_text(source)
    return compile_c(directory / f"lib{name}.so", "-shared", "-fPIC", f"-Wl,-soname,lib{name}.so",
                     directory / f"{name}.c", compiler=compiler)


def program(directory, source, *libraries):
    (directory / "main.c").write_text(source)
    return compile_c(directory / "main", directory / "main.c", "-Wl,--no-as-needed", *libraries,
                     "-Wl,-rpath,$ORIGIN/guest")


def by_name(result, key):
    return {entry[key]: entry for entry in json.loads(result.stdout)["libraries"]}


def test_explain_agrees_with_a_run(emulator, tool, tmp_path):
    both = "int f(void) { return 1; }\nint g(void) { return 2; }\n"
    names = ["good", "absent", "old", "partial", "plain"]
    guests = [library(tmp_path / "guest", name, both) for name in names]
    for name, source in ("good", both), ("old", both.splitlines()[0]), ("partial", both):
        library(tmp_path / "host", name, source, emulator.host_compiler)
    (tmp_path / "test.lid").write_text(
        'library "libgood.so"; si32 f();\n'
        'library "libabsent.so" [package("libabsent1")]; si32 f();\n'
        'library "libold.so" [package("libold1")]; si32 f(); si32 g();\n'
        'library "libpartial.so" [stateful]; si32 f();\n')
    main = program(tmp_path, "int main(void) { return 0; }", *guests, "-Wl,--disable-new-dtags")
    env = {"QEMU_LID": tmp_path / "test.lid", "LD_LIBRARY_PATH": tmp_path / "host"}

    explained = by_name(tool("explain", "--json", main, env=env), "soname")
    assert explained["libgood.so"]["mode"] == "native"
    assert explained["libabsent.so"]["fix"] == "install package libabsent1 on the host"
    assert explained["libold.so"]["reason"] == "host lacks g"
    assert "upgrade the host's package libold1" in explained["libold.so"]["fix"]
    assert "lidc check" in explained["libpartial.so"]["fix"]
    assert "lidc import" in explained["libplain.so"]["fix"]
    assert explained["libc.so.6"]["reason"] == "its LID is not selected"

    [report] = emulator.run(main, env=env).reports
    assert len(report["libraries"]) == 4
    for loaded in report["libraries"]:
        entry = explained[loaded["soname"]]
        assert (entry["mode"], entry.get("reason")) == (loaded["mode"], loaded.get("reason"))


def test_explain_a_missing_library_and_a_sysroot(x86, tmp_path):
    (tmp_path / "root/usr").mkdir(parents=True)
    needed = library(tmp_path / "root/usr/lib", "far", "int f;")
    main = program(tmp_path, "int main(void) { __builtin_trap(); }", needed)
    assert "  missing   libfar.so: " in x86.direct(TOOL, "explain", main).stdout
    result = x86.direct(TOOL, "explain", "--json", "-L", "root", main)
    assert by_name(result, "soname")["libfar.so"]["path"] == str(needed)


def test_explain_a_script_and_a_static_program(x86, tmp_path):
    (tmp_path / "script").write_text("#!/usr/bin/sqlite3\n")
    (tmp_path / "script").chmod(0o755)
    assert "  native    libsqlite3.so.0\n" in x86.direct(TOOL, "explain", "script").stdout
    static = program(tmp_path, "int main(void) { __builtin_trap(); }", "-static")
    assert "needs no shared library" in x86.direct(TOOL, "explain", static).stdout


@pytest.mark.parametrize(("arguments", "status", "message"), [
    (["explain", "absent"], 1, "absent: No such file"),
    (["explain", "/etc/passwd"], 1, "not an x86-64 program"),
    (["explain", "--lid", "absent", "/bin/true"], 1, "no such LID"),
    (["explain"], 2, "name one program"),
    (["profile", "--", "./absent"], 1, "did not start"),
    (["profile", "--jsn"], 2, "--jsn"),
    (["binfmt", "add"], 2, "install, remove and status"),
    (["explian"], 2, "no such command"),
])
def test_mistakes(x86, arguments, status, message):
    result = x86.direct(TOOL, *arguments)
    assert result.status == status and message in result.stderr


def test_profile_finds_the_slow_library(tool, tmp_path):
    slow = library(tmp_path / "guest", "slow",
                   "unsigned spin(unsigned n) { unsigned x = 1; while (n--) x = x * x + n; "
                   "return x; }")
    main = program(tmp_path, SPINNER, slow, "-lz")
    result = tool("profile", "--json", "--", "-tb-cache", "off", "/usr/bin/env", main)
    assert (result.status, result.stderr) == (5, "")
    profile, libraries = json.loads(result.stdout), by_name(result, "name")
    assert profile["most_to_gain"] == "libslow.so"
    assert libraries["libslow.so"]["emulated_seconds"] > 0 == libraries["libslow.so"]["calls"]
    assert libraries["libz.so.1"]["native_seconds"] > libraries["libz.so.1"]["emulated_seconds"]
    assert profile["gates"][0] == {"soname": "libz.so.1", "symbol": "adler32", "calls": 100000}
    assert profile["blocks"]["translated"] > 0


def test_profile_as_text_leaves_the_output_alone(x86, tmp_path):
    result = x86.direct(TOOL, "profile", "-o", "profile", "--", "sqlite3", ":memory:", "select 1")
    assert result.outcome == (0, "1\n", "")
    text = (tmp_path / "profile").read_text()
    assert "Most-called gates:" in text and "by fault" in text and "from the cache" in text
