# SPDX-License-Identifier: GPL-2.0-or-later
"""lidc import"""

import pytest
from harness import BUILD, compile_c, run

from lidc.golden import HERE, assert_golden, lidc


def test_sample_header(tmp_path):
    result = lidc("import", "sample.h", "--library", "libsample.so.1",
                  "--aarch64", "-DFOR_HOST", cwd=HERE / "import")
    assert (result.status, result.stderr) == (0, "lidc: 12 marked [review]\n")
    assert_golden(result.stdout, HERE / "import/sample.lid")
    checked = lidc("check", HERE / "import/sample.lid")
    assert checked.status == 0
    assert checked.stderr.count("is left out until it is reviewed") == 12


@pytest.mark.parametrize("policy, undeclared", [
    ("review", ['[review("no header declares it")] hidden;',
                '[review("no header declares it")] variable ui8 state[];',
                "variable const ui8 table[];"]),
    ("unsupported", ["[unsupported] hidden;", "[guest] variable ui8 state[];",
                     "variable const ui8 table[];"]),
    ("omit", [])])
def test_a_library_says_what_to_describe(policy, undeclared, tmp_path):
    (tmp_path / "foo.h").write_text("int foo(NUMBER n); int not_built(void);")
    (tmp_path / "foo.c").write_text("int foo(long n) { return n; } void hidden(void) {}"
                                    "int state; int *const table[] = { &state };")
    compile_c(tmp_path / "foo.so", "-shared", "-fPIC", "-Wl,-soname,libfoo.so.1",
              tmp_path / "foo.c")
    result = lidc("import", "foo.h", "-DNUMBER=long", "--against", "foo.so", "-o", "foo.lid",
                  "--undeclared", policy, cwd=tmp_path)
    assert result.status == 0
    assert (tmp_path / "foo.lid").read_text().splitlines()[1:] == [
        'library "libfoo.so.1" [stateful];', "", "si32 foo(sword n);", *undeclared]


def test_a_system_header_gives_its_own_functions_only():
    result = lidc("import", "bzlib.h", "--fragment")
    assert result.status == 0
    assert all("BZ2_" in line for line in result.stdout.splitlines()[1:])
    assert "const si8 *BZ2_bzlibVersion();" in result.stdout


def test_headers_that_aarch64_rejects_are_not_compared(tmp_path):
    (tmp_path / "foo.h").write_text("#ifdef __aarch64__\n#error no\n#endif\nvoid foo(void);")
    result = lidc("import", "foo.h", "--fragment", cwd=tmp_path)
    assert result.stdout == (
        "/* Written by lidc import, and not compared with AArch64. */\nvoid foo();\n")
    assert "warning: nothing was compared with AArch64" in result.stderr


@pytest.mark.parametrize("text, arguments, message", [
    ("void foo(widget w, 1);", [], "foo.h:1:10: error: unknown type name 'widget'"),
    ("", [], "found nothing to describe"),
    ("", ["missing.h"], "'missing.h' file not found"),
    ("void foo(void);", ["--against", "foo.h"], "foo.h is not a readable 64-bit ELF library"),
    ("void foo(void);", ["--library", 'a";'], "is not a soname"),
    ("void foo(void);", ["-o", "foo.h"], "would replace the input")])
def test_failure_leaves_no_output(text, arguments, message, tmp_path):
    (tmp_path / "foo.h").write_text(text)
    result = lidc("import", "foo.h", "-o", "foo.lid", *arguments, cwd=tmp_path)
    assert result.status == 1 and message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"foo.h": text}


def test_a_build_without_libclang_says_so():
    result = run([BUILD / "outer/qemu-aarch64", "-L", BUILD / "aarch64-root",
                  BUILD / "aarch64/lidc", "import", "zlib.h"])
    assert result.status == 1 and "built without libclang" in result.stderr
