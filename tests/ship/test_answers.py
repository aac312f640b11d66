# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid explain and qemu-lid profile."""

import json
import shutil
from pathlib import Path

import pytest
from harness import ARM64, BUILD, X86_64, compile_c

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


def program(directory, source, *libraries, guest=X86_64):
    (directory / "main.c").write_text(source)
    return guest.compile(directory / "main", directory / "main.c", "-Wl,--no-as-needed", *libraries,
                         "-Wl,-rpath,$ORIGIN/guest")


def by_name(result, key):
    return {entry[key]: entry for entry in json.loads(result.stdout)["libraries"]}


def test_explain_agrees_with_a_run(any_emulator, tool, tmp_path):
    emulator = any_emulator
    both = "int f(void) { return 1; }\nint g(void) { return 2; }\n"
    names = ["good", "absent", "old", "partial", "plain"]
    guests = [library(tmp_path / "guest", name, both, emulator.guest.compiler()) for name in names]
    for name, source in ("good", both), ("old", both.splitlines()[0]), ("partial", both):
        library(tmp_path / "host", name, source, emulator.host_compiler)
    (tmp_path / "test.lid").write_text(
        'library "libgood.so"; si32 f();\n'
        'library "libabsent.so" [package("libabsent1")]; si32 f();\n'
        'library "libold.so" [package("libold1")]; si32 f(); si32 g();\n'
        'library "libpartial.so" [stateful]; si32 f();\n')
    main = program(tmp_path, "int main(void) { return 0; }", *guests, "-Wl,--disable-new-dtags",
                   guest=emulator.guest)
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


def test_the_guest_is_the_programs_or_the_named_one(x86, tmp_path):
    def libc(*arguments):
        result = x86.direct(TOOL, "explain", "--json", *arguments, "/usr/bin/sqlite3")
        return by_name(result, "soname")["libc.so.6"]["path"]

    assert "/aarch64-linux-gnu/" in libc("-L", ARM64.root)
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/qemu-lid.conf").write_text(f"aarch64-sysroot = {ARM64.root}\n")
    assert "/x86_64-linux-gnu/" in libc()
    assert "/aarch64-linux-gnu/" in libc("--guest", "aarch64")


def test_profile_finds_the_program_among_the_flags(x86):
    result = x86.direct(TOOL, "profile", "-o", "profile", "--", "-one-insn-per-tb", "-0", "sh",
                        "-L", ARM64.root, "--", "/bin/uname", "-m")
    assert result.outcome == (0, "aarch64\n", "")


def test_compile_takes_each_file_to_its_own_emulator(x86, tmp_path):
    def compiled(*options):
        cache = tmp_path / f"cache{len(options)}"
        assert x86.direct(TOOL, "cache", "compile", "--dir", cache, *options, "mixed").status == 0
        images = json.loads(x86.direct(TOOL, "cache", "list", "--json", "--dir", cache).stdout)
        return {Path(image["object"]).name for image in images["images"] if image["blocks"]}

    (tmp_path / "mixed").mkdir()
    for guest in X86_64, ARM64:
        shutil.copy(guest.system("/usr/bin/true"), tmp_path / "mixed" / guest.name)
    assert compiled() == {"x86_64", "aarch64"}
    assert compiled("--guest", "aarch64") == {"aarch64"}


def test_warm_runs_the_programs_own_emulator(local_emulator):
    result = local_emulator.direct(TOOL, "cache", "warm", "--json", "--", "uname", "-m")
    assert (result.status, result.stderr) == (0, local_emulator.guest.name + "\n")
    assert json.loads(result.stdout)["blocks"] > 0


def test_fetch_gets_an_arm64_roots_libraries_for_this_host(arm_guest, tmp_path):
    def fetch(*arguments):
        result = arm_guest.direct(TOOL, "fetch", "--json", "--into", "store", *arguments,
                                  env={"QEMU_LID": "sqlite"})
        assert result.status == 0, result.stdout + result.stderr
        return [(each["soname"], each["status"]) for each in json.loads(result.stdout)["libraries"]]

    assert fetch("--dry-run", ARM64.root) == [("libsqlite3.so.0", "planned")]
    assert fetch("--guest", "x86_64", ARM64.root) == []
    assert fetch("/usr/bin/sqlite3") == [("libsqlite3.so.0", "fetched")]
    result = arm_guest.run("-lid-libs", "store", "/usr/bin/sqlite3", ":memory:", "select 1",
                           env={"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": "loaded"})
    assert result.stdout == "1\n" and result.native("libsqlite3.so.0") > 0
    assert any(f"{tmp_path}/store/x86_64/" in log.read_text() for log in tmp_path.glob("loaded.*"))


@pytest.mark.parametrize("command", ["explain /bin/true", "cache compile /bin", "binfmt install",
                                     "bundle made", "profile -- /bin/true"])
def test_an_aarch64_host_has_no_arm64_guest(x86, command):
    name, *rest = command.split()
    result = x86.direct(BUILD / "outer/qemu-aarch64", "-L", BUILD / "aarch64-root",
                        BUILD / "aarch64/qemu-lid", name, "--guest", "aarch64", *rest)
    assert result.status == 1 and "an arm64 host runs arm64 programs itself" in result.stderr


@pytest.mark.parametrize(("arguments", "status", "message"), [
    (["explain", "absent"], 1, "absent: No such file"),
    (["explain", "/etc/passwd"], 1, "not an x86-64 or arm64 program"),
    (["explain", "--guest", "arm64", "/bin/true"], 1, "not an arm64 program"),
    (["explain", "--guest", "mips", "/bin/true"], 2, "the guests are: x86_64 aarch64"),
    (["fetch", "--guest", "aarch64", "--host", "arm64", "."], 2, "runs arm64 programs itself"),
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


def test_profile_finds_the_slow_library(any_emulator, tool, tmp_path):
    guest = any_emulator.guest
    slow = library(tmp_path / "guest", "slow",
                   "unsigned spin(unsigned n) { unsigned x = 1; while (n--) x = x * x + n; "
                   "return x; }", guest.compiler())
    main = program(tmp_path, SPINNER, slow, "-lz", guest=guest)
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
