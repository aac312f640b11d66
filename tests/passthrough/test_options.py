# SPDX-License-Identifier: GPL-2.0-or-later
"""Choosing LIDs, the report and the log, and what happens when a library cannot go native."""

import json
import shutil

import pytest
from harness import BUILD, LIDC, run
from passthrough.building import BZIP2, CRYPTO, SSL, WHICH, ZLIB, passes, reason

NATIVE, EMULATED = (0, "host\n", ""), (0, "guest\n", "")
SHORTEST_LID = 'library "libwhich.so.1";\n/* Says who answers. */\nconst si8 *which_side();\n'


@pytest.fixture
def host_path(which):
    """An environment in which the host's copy can be found, but no LID is chosen."""
    return {"LD_LIBRARY_PATH": which.host.parent}


@pytest.mark.parametrize("flags, env, outcome", [
    ("", {}, EMULATED),
    ("-lid lids/which.lid", {}, NATIVE),
    ("-lid compiled.lidc", {}, NATIVE),
    ("-lid lids/which.lid -lid zlib", {}, NATIVE),
    ("-lid-path missing:lids", {}, NATIVE),
    ("-lid-path lids -lid which", {}, NATIVE),
    ("-lid which.lid -lid-path lids", {}, NATIVE),
    ("-lid-path lids -lid zlib", {}, EMULATED),
    ("-lid-path lids -lid none", {}, EMULATED),
    ("", {"QEMU_LID": "zlib,which", "QEMU_LID_PATH": "lids"}, NATIVE),
    ("-lid none", {"QEMU_LID": "lids/which.lid"}, EMULATED),
], ids=str)
def test_choosing(emulator, which, side, host_path, tmp_path, flags, env, outcome):
    (tmp_path / "lids").mkdir()
    shutil.copy(which.lid, tmp_path / "lids")
    assert run([LIDC, which.lid, "-o", tmp_path / "compiled.lidc"]).status == 0
    result = emulator.run(*flags.split(), side, env=host_path | env)
    assert result.outcome == outcome
    assert len(result.libraries(WHICH)) == result.native(WHICH) == (outcome == NATIVE)


@pytest.mark.parametrize("name, is_compiled, flags", [
    ("MY.LID", False, "-lid lids/MY.LID"),
    ("MY.LID", False, "-lid-path lids"),
    ("MY.LID", False, "-lid-path lids -lid MY"),
    ("MY.LIDC", True, "-lid-path lids -lid MY.LID"),
    ("my.lid.txt", False, "-lid-path lids -lid my.lid.txt"),
    ("my.lidc", False, "-lid lids/my.lidc"),
    ("my.lid", True, "-lid-path lids"),
], ids=str)
def test_content_tells_the_kind(emulator, which, side, host_path, name, is_compiled, flags):
    path = emulator.scratch / "lids" / name
    path.parent.mkdir()
    command = [LIDC, which.lid, "-o", path] if is_compiled else ["cp", which.lid, path]
    assert run(command).status == 0
    result = emulator.run(*flags.split(), side, env=host_path)
    assert result.outcome == NATIVE and result.native(WHICH) == 1


@pytest.mark.parametrize("text", [
    SHORTEST_LID, "\ufeff" + SHORTEST_LID.replace("\n", "\r\n\r\n").replace(" ", "\t"),
], ids=["plain", "as saved on Windows"])
def test_three_line_lid(emulator, side, host_path, tmp_path, text):
    (tmp_path / "my, own.lid").write_bytes(text.encode())
    result = emulator.run("-lid", "my, own.lid", side, env=host_path)
    assert result.outcome == NATIVE
    assert result.native(WHICH) == 1


def test_builtin_lid_by_name(emulator):
    result = passes(emulator, emulator.guest.system("/usr/bin/openssl"), "dgst", "-sha256",
                    stdin="abc", flags=["-L", emulator.guest.root, "-lid", "openssl.lid"],
                    native=[CRYPTO])
    assert {library["soname"] for library in result.reports[0]["libraries"]} == {
        CRYPTO, "libssl.so.3"}


@pytest.mark.parametrize("name, contents, message", [
    ("absent", None, "absent"),
    ("./absent.lid", None, "absent.lid"),
    ("broken.lid", SHORTEST_LID.replace("si8", "si9"), "broken.lid:3:7: error: "),
    ("empty.lidc", "", "empty.lidc"),
    ("binary.lid", "\0" * 200, "binary.lid: error: cannot read it: it is not a text file"),
], ids=["name", "path", "source", "empty", "neither kind"])
def test_bad_lid_stops_before_the_guest(emulator, side, tmp_path, name, contents, message):
    if contents is not None:
        (tmp_path / name).write_text(contents)
    result = emulator.run("-lid", name, side)
    assert result.status > 0 and result.stdout == ""
    assert message in result.stderr


def test_damaged_compiled_lid(emulator, which, side, host_path, tmp_path):
    compiled = tmp_path / "which.lidc"
    assert run([LIDC, which.lid, "-o", compiled]).status == 0
    compiled.write_bytes(compiled.read_bytes().replace(b"which_count", b"which_mount"))
    named = emulator.run("-lid", compiled, side, env=host_path)
    assert named.status > 0 and named.stdout == "" and "which.lidc" in named.stderr
    found = emulator.run("-lid-path", tmp_path, side, env=host_path)
    assert (found.status, found.stdout) == (0, "guest\n")
    assert "which.lidc" in reason(found, WHICH)


def missing_from_host(build, emulator):
    which = build.library(emulator, "which.c")
    which.host = emulator.scratch / WHICH
    return which, WHICH


def older_on_host(build, emulator):
    return build.library(emulator, "which.c", host=["-DVERSION=19"]), "older"


def incomplete_on_host(build, emulator):
    which = build.library(emulator, "which.c", host=["-Dwhich_count=which_tally"])
    return which, "which_count"


def patched_in_guest(build, emulator):
    return build.library(emulator, "which.c", guest=["-DEXTRA"]), "which_extra"


@pytest.mark.parametrize("mismatch", [
    missing_from_host, older_on_host, incomplete_on_host, patched_in_guest,
])
def test_mismatch_is_emulated_with_a_reason(emulator, build, mismatch):
    which, cause = mismatch(build, emulator)
    program = build.program("side.c", *which.link)
    result = emulator.run(program, env=which.env)
    assert result.outcome == EMULATED
    assert cause in reason(result, WHICH)

    strict = emulator.run("-lid-strict", program, env=which.env)
    assert strict.status > 0 and strict.stdout == ""
    assert reason(result, WHICH) in strict.stderr


def test_newer_host_goes_native(emulator, build):
    which = build.library(emulator, "which.c", host=["-DVERSION=21", "-DEXTRA"])
    result = emulator.run("-lid-strict", build.program("side.c", *which.link), env=which.env)
    assert result.outcome == NATIVE


@pytest.mark.parametrize("value, runs", [("1", False), ("0", True)])
def test_strict_variable(emulator, which, side, value, runs):
    result = emulator.run("-lid", which.lid, side, env={"QEMU_LID_STRICT": value})
    assert (result.outcome == EMULATED) == runs
    assert (WHICH in result.stderr) != runs


def test_bundled_copy_of_a_real_library(emulator, tmp_path):
    """It has an export that no LID knows, made by renaming one."""
    system = emulator.guest.system(f"/usr/lib/{emulator.guest.triplet}/{BZIP2}").read_bytes()
    bzip2 = emulator.guest.system("/bin/bzip2")
    (tmp_path / BZIP2).write_bytes(system.replace(b"BZ2_bzflush", b"BZ2_patched"))
    result = emulator.run("-E", f"LD_LIBRARY_PATH={tmp_path}", bzip2, stdin="text")
    assert result.outcome == emulator.expected(bzip2, stdin="text").outcome
    assert "BZ2_patched" in reason(result, BZIP2)


def test_group_goes_native_whole_or_not_at_all(emulator, which, side, tmp_path):
    """The program never loads the second library, but it might have."""
    lid = which.lid.read_text().replace("[stateful", "[group(pair), stateful")
    (tmp_path / "pair.lid").write_text(lid + 'library "libabsent.so.1" [group(pair), stateful];\n')
    result = emulator.run("-lid", "pair.lid", side, env=which.env)
    assert result.outcome == EMULATED
    assert "libabsent.so.1" in reason(result, WHICH)


def test_function_kept_in_guest(emulator, side, host_path, tmp_path):
    (tmp_path / "which.lid").write_text(SHORTEST_LID.replace("const", "[guest] const"))
    assert emulator.run("-lid", "which.lid", side, env=host_path).outcome == EMULATED


def test_unsupported_function_stops_with_its_name(emulator, side, host_path, tmp_path):
    (tmp_path / "which.lid").write_text('library "libwhich.so.1";\n[unsupported] which_side;\n')
    result = emulator.run("-lid", "which.lid", side, env=host_path)
    assert result.status != 0 and result.stdout == ""
    assert "which_side" in result.stderr


def test_vetoed_function_keeps_the_group_emulated(emulator, build):
    passes(emulator, build.program("openssl-async.c", "-lcrypto"), native=[CRYPTO])

    pausing = build.program("openssl-async.c", "-DPAUSE", "-Wl,--no-as-needed", "-lssl", "-lcrypto")
    result = passes(emulator, pausing, native=[])
    assert "the program uses ASYNC_pause_job" in reason(result, CRYPTO)
    assert reason(result, SSL) in emulator.direct(BUILD / "qemu-lid", "explain", pausing).stdout


def test_log_names_decisions_and_calls(emulator, which, side, tmp_path):
    result = emulator.run("-d", "lid", "-D", "log", side, env=which.env)
    assert result.outcome == NATIVE
    log = (tmp_path / "log").read_text()
    assert WHICH in log and "which_side" in log

    result = emulator.run("-lid", which.lid, side, env={"QEMU_LOG": "lid"})
    assert reason(result, WHICH) in result.stderr


def test_report_appends(emulator, which, side, tmp_path):
    program = shutil.copy(side, tmp_path / 'a "quoted\\ \n näme')
    (tmp_path / "report").write_text("{}\n")
    assert emulator.run("-report", "report", program, 7, env=which.env).status == 7
    earlier, report = map(json.loads, (tmp_path / "report").read_text().splitlines())
    assert earlier == {}
    assert report["program"] == str(program)
    assert report["blocks"]["translated"] > 0 and report["blocks"]["from_cache"] == 0
    (library,) = (each for each in report["libraries"] if each["soname"] == WHICH)
    assert library.items() >= {"mode": "native", "calls": 1, "callbacks": 0, "faults": 0}.items()


def test_no_report_unless_asked(emulator, which, side, tmp_path):
    result = emulator.run(side, env=which.env | {"QEMU_REPORT": None})
    assert result.outcome == NATIVE
    assert list(tmp_path.iterdir()) == []


def test_each_process_reports_however_it_ends(emulator, build):
    result = passes(emulator, build.program("endings.c", "-lz"), native=[ZLIB],
                    env={"QEMU_REPORT": ".report"})
    assert [library["calls"] for library in result.libraries(ZLIB)] == [1, 2, 3, 4, 10]


def test_unwritable_report(emulator, side):
    result = emulator.run("-report", "missing/report", side)
    assert result.status > 0 and result.stdout == ""
    assert "missing/report" in result.stderr


def test_installed_lids_are_mapped_only_when_used(emulator):
    result = emulator.run(emulator.guest.system("/usr/bin/sqlite3"), ":memory:",
                          ".shell cat /proc/$PPID/maps")
    assert result.native("libsqlite3.so.0")
    assert "/sqlite.lidc" in result.stdout and "/openssl.lidc" not in result.stdout
