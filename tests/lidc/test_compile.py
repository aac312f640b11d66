# SPDX-License-Identifier: GPL-2.0-or-later
"""What lidc makes of good input, and its command line."""

import shutil
import struct

import pytest
from harness import BUILD, LIDC, ROOT, compile_c, run

from lidc.golden import HERE, assert_golden, lidc

LANGUAGE = HERE / "stubs/language.lid"
SMALL = 'library "libfoo.so.1";\nf64 foo(si32 n, f64 x);\n'


@pytest.mark.parametrize("source", sorted(HERE.glob("stubs/*.lid")), ids=lambda path: path.stem)
def test_stubs(source, tmp_path):
    compiled = lidc(source.name, "-o", tmp_path / "out", cwd=source.parent)
    dump = lidc("dump", tmp_path / "out")
    assert (compiled.status, dump.status) == (0, 0)
    assert_golden(compiled.stderr + dump.stdout, source.with_suffix(".txt"))
    assert lidc("dump", source).stdout == dump.stdout


def test_the_aarch64_build_writes_the_same_bytes(tmp_path):
    result = run([BUILD / "outer/qemu-aarch64", "-L", BUILD / "aarch64-root",
                  BUILD / "aarch64/lidc", ROOT / "libs/sqlite.lid", "-o", tmp_path / "out"])
    assert result.outcome == (0, "", "")
    assert (tmp_path / "out").read_bytes() == (BUILD / "libs/sqlite.lidc").read_bytes()


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: ("\ufeff" + text).encode("utf-16-be"),
    lambda text: text.replace(" ", "\t").replace("\n", " \n\n").strip().encode(),
    lambda text: text.replace(" ", "\xa0").encode(),
    lambda text: ("/* café */" + text).encode("latin-1"),
], ids=["bom-crlf", "cr", "utf-16", "utf-16-be", "tabs", "no-break-spaces", "latin-1"])
def test_files_as_people_save_them(save, tmp_path):
    (tmp_path / "saved.lid").write_bytes(save(LANGUAGE.read_text()))
    assert lidc("dump", tmp_path / "saved.lid").outcome == lidc("dump", LANGUAGE).outcome


@pytest.mark.parametrize("number", [1, 2])
def test_released_format_still_opens(number):
    """Users keep compiled LIDs: never write these files again."""
    assert lidc("dump", HERE / f"format-{number}.lidc").outcome == (
        0, (HERE / f"format-{number}.txt").read_text(), "")


@pytest.mark.parametrize("damage, message", [
    (lambda data: data.replace(b"\r\n", b"\n"), "damaged (bad line endings)"),
    (lambda data: data[:40], "damaged (bad size)"),
    (lambda data: data[:-8], "damaged (bad size)"),
    (lambda data: data[:-1] + b"\xff", "damaged (bad checksum)"),
    (lambda data: data[:8] + struct.pack("<I", 99) + data[12:], "has format 99"),
    (lambda data: data[:12] + struct.pack("<I", 183) + data[16:], "not for x86-64 guests"),
    (lambda data: data[:36] + b"\xff" * 4 + data[40:], "damaged (bad table)"),
    (lambda data: data[:104] + b"\xff" * 4 + data[108:], "damaged (bad library)")])
def test_damaged_compiled_lid(damage, message, tmp_path):
    (tmp_path / "a.lidc").write_bytes(damage((HERE / "format-1.lidc").read_bytes()))
    result = lidc("check", "a.lidc", cwd=tmp_path)
    assert result.status == 1
    assert result.stderr.startswith("lidc: a.lidc: ") and message in result.stderr


def test_content_tells_the_kind(tmp_path):
    (tmp_path / "MY.LID").write_text(SMALL)
    (tmp_path / "text.lidc").write_text('include "MY.LID";')
    assert lidc("MY.LID", cwd=tmp_path).outcome == (0, "", "")
    (tmp_path / "MY.lidc").rename(tmp_path / "compiled.lid")
    dumps = {lidc("dump", name, cwd=tmp_path).outcome
             for name in ("MY.LID", "text.lidc", "compiled.lid")}
    assert [(status, bool(out), errors) for status, out, errors in dumps] == [(0, True, "")]


def test_output_goes_beside_the_source_and_is_removed_after_an_error(tmp_path):
    (tmp_path / "foo.lid").write_text(SMALL)
    assert lidc("compile", tmp_path / "foo.lid").outcome == (0, "", "")
    assert (tmp_path / "foo.lidc").exists()
    (tmp_path / "foo.lid").write_text(SMALL + "oops")
    assert lidc(tmp_path / "foo.lid").status == 1
    assert [path.name for path in tmp_path.iterdir()] == ["foo.lid"]


@pytest.mark.parametrize("text", ['include "foo.lid";', 'include "foo.lid"; oops'])
@pytest.mark.parametrize("output", ["foo.lid", "./top.lid"])
def test_sources_are_never_replaced(text, output, tmp_path):
    files = {"foo.lid": SMALL, "top.lid": text}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert lidc("top.lid", "-o", output, cwd=tmp_path).status == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("output", ["/dev/full", "no/such/directory"])
def test_a_failed_write_is_an_error(output, tmp_path):
    result = lidc(LANGUAGE, "-o", output, cwd=tmp_path)
    assert result.status == 1
    assert result.stderr.startswith(f"lidc: cannot write {output}: ")


def test_includes_are_found_beside_then_on_the_path_then_among_ours(tmp_path):
    (tmp_path / "my dir").mkdir()
    (tmp_path / "my dir/a.lid").write_text('include "b.lid";')
    (tmp_path / "my dir/b.lid").write_text(SMALL)
    (tmp_path / "b.lid").write_text("not this one")
    (tmp_path / "top.lid").write_text('include "a.lid"; include "libm.lid";')
    assert lidc("top.lid", "-I", "my dir", "--depfile", "top.d", cwd=tmp_path).status == 0
    assert (tmp_path / "top.d").read_text() == (
        f"top.lidc: top.lid my\\ dir/a.lid my\\ dir/b.lid {ROOT}/libs/libm.lid\n")


def test_dump_picks_functions():
    assert lidc("dump", LANGUAGE, "grow").stdout.count("result") == 1
    assert lidc("dump", "language.lid", "grow", "shrink", cwd=LANGUAGE.parent).outcome == (
        1, "", "lidc: language.lid does not describe 'shrink'\n")


@pytest.mark.parametrize("arguments, message", [
    ([], "no input file"), (["dump"], "no input file"), (["a.lid", "b.lid"], "one file"),
    (["dupm", "a.lid"], "'dupm' is no command"), (["--frob"], "--frob"),
    (["a.lid", "-o"], "requires an argument"), (["dump", "a.lid", "-o", "x"], "does not apply"),
    (["import", "a.h", "--undeclared", "skip"], "--undeclared takes")])
def test_bad_usage(arguments, message, tmp_path):
    result = lidc(*arguments, cwd=tmp_path)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr and "lidc --help" in result.stderr


def test_help_and_version():
    assert lidc("--help").stdout.startswith("Usage: lidc")
    assert lidc("check", "-h").outcome == lidc("--help").outcome
    assert lidc("--version").stdout.startswith("lidc (qemu-lid) ")


@pytest.fixture(scope="module")
def libfoo(tmp_path_factory):
    directory = tmp_path_factory.mktemp("libfoo")
    (directory / "foo.c").write_text("int count; void foo(void) {} void bar(int n, ...) {}")
    return compile_c(directory / "libfoo.so", "-shared", "-fPIC", "-Wl,-soname,libfoo.so.1",
                     directory / "foo.c")


@pytest.mark.parametrize("text, errors", [
    ("; void foo();", []),
    ("[stateless]; void foo(); void newer();", []),
    ("[stateful]; void foo(); [guest] bar, newer; variable si32 count;", []),
    ("; void fou();", ["'fou' is described but not exported"]),
    ("; void foo@V2();", ["'foo@V2' is described but not exported"]),
    ("[stateful]; void foo();", ["'bar' is exported but not described",
                                 "'count' is exported but not described"]),
    ("; void count(); variable si32 foo;", ["'count' is a variable, but is described as a function",
                                            "'foo' is a function, but is described as a variable"]),
    ("; [via(vbar)] void bar(si32 n, ...);", ["'bar' goes via 'vbar', which is not exported"])])
def test_check_against(text, errors, libfoo, tmp_path):
    (tmp_path / "foo.lid").write_text(f'library "libfoo.so.1" {text}')
    result = lidc("check", tmp_path / "foo.lid", "--against", libfoo.name, cwd=libfoo.parent)
    assert result.status == bool(errors)
    assert sorted(result.stderr.splitlines()) == [f"libfoo.so: error: {each}" for each in errors]
    assert result.stdout.startswith("libfoo.so.1: ")


def test_check_against_the_wrong_file(libfoo, tmp_path):
    shutil.copy(LANGUAGE, tmp_path / "a.lid")
    for path, message in ((libfoo, "a.lid does not describe libfoo.so.1"),
                          ("a.lid", "not a readable 64-bit ELF library"),
                          ("missing.so", "no such file")):
        assert lidc("check", "a.lid", "--against", path, cwd=tmp_path).outcome == (
            1, "", f"{path}: error: {message}\n")


def test_memory_grows_linearly_to_ten_times_openssl(tmp_path):
    def peak_memory(functions):
        (tmp_path / "big.lid").write_text('library "libbig.so";\n' + "".join(
            f"si32 function_{i}(void *context, const si8 *name, struct({i % 999 + 1}) value);\n"
            for i in range(functions)))
        result = run(["/usr/bin/time", "-f", "%M", LIDC, "big.lid"], cwd=tmp_path)
        assert result.status == 0
        assert lidc("dump", "big.lidc", f"function_{functions - 1}", cwd=tmp_path).status == 0
        return int(result.stderr)

    empty = peak_memory(1)
    assert peak_memory(65000) - empty < 15 * (peak_memory(6500) - empty)
