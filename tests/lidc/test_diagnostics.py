# SPDX-License-Identifier: GPL-2.0-or-later
"""Every message of the front end, and each limit from both sides."""

import re

import pytest
from harness import ROOT

from lidc.golden import HERE, assert_golden, lidc

LIBRARY = 'library "libfoo.so.1";\n'


def lines(template, count):
    return "".join(template.format(i=i, next=i + 1) + "\n" for i in range(count))


def include_chain(depth, directory):
    for i in range(depth):
        (directory / f"{i}.lid").write_text(f'include "{i + 1}.lid";' * (i + 1 < depth))
    return LIBRARY + 'include "0.lid";'


def many_includes(count, directory):
    (directory / "empty.lid").touch()
    return LIBRARY + lines('include "empty.lid";', count)


def large_include(size, directory):
    text = LIBRARY + 'include "large.lid";'
    (directory / "large.lid").write_text(" " * (size - len(text)))
    return text


# The largest number that is allowed, and how to write a LID with n.
LIMITS = {
    "name": (1024, lambda n, _: f"{LIBRARY}void {'x' * n}();"),
    "parameters": (64, lambda n, _: f"{LIBRARY}void f(\n{'si32, ' * (n - 1)}si32);"),
    "fields": (4096, lambda n, _: f"{LIBRARY}struct s {{\n{lines('si8 f{i};', n)}}};"),
    "parentheses": (32, lambda n, _: f"{LIBRARY}void f({'void (*)(' * (n - 1)}{')' * n};"),
    "callback nesting": (32, lambda n, _: f"{LIBRARY}callback void c0();\n"
                         + lines("callback void c{next}(c{i});", n - 1) + f"void f(c{n - 1});"),
    "struct nesting": (32, lambda n, _: f"{LIBRARY}struct s0 {{ si8 x; }};\n"
                       + lines("struct s{next} {{ struct s{i} x; }};", n - 1)),
    "cases": (256, lambda n, _: f"{LIBRARY}void f(si32 op, ...);\n"
              + lines("[when(op == {i})] void f(si32 op);", n)),
    "libraries": (256, lambda n, _: lines('library "lib{i}.so";', n)),
    "traits": (64, lambda n, _: LIBRARY + lines('trait "t{i}" [exports(f)];', n)),
    "variants": (16, lambda n, _: LIBRARY + lines('variant "lib{i}.so";', n)),
    "shadowed callbacks": (8, lambda n, _: f"{LIBRARY}callback void c();\n"
                           "struct s { c slots[8192]; };\n"
                           + lines("void f{i}([shadow] struct s *);", n)),
    "include depth": (32, include_chain),
    "includes": (1024, many_includes),
    "size": (16 << 20, large_include),
}


@pytest.mark.parametrize("source", sorted(HERE.glob("errors/*.lid")), ids=lambda path: path.stem)
def test_errors(source, tmp_path):
    result = lidc(source.name, "-o", tmp_path / "out.lidc", cwd=source.parent)
    assert (result.status, result.stdout) == (1, "")
    assert_golden(result.stderr, source.with_suffix(".txt"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", LIMITS)
def test_limit(name, tmp_path):
    limit, write = LIMITS[name]
    (tmp_path / "limit.lid").write_text(write(limit, tmp_path))
    assert lidc("check", "limit.lid", cwd=tmp_path).outcome == (0, "", "")

    (tmp_path / "limit.lid").write_text(write(limit + 1, tmp_path))
    result = lidc("check", "limit.lid", cwd=tmp_path)
    assert result.status == 1
    assert_golden(result.stderr, HERE / f"errors/limit-{name.replace(' ', '-')}.txt")


def test_every_message_has_a_golden_file():
    golden = "".join(path.read_text() for path in HERE.glob("*/*.txt"))
    call = re.compile(r'(?:lidc_(?:error|warning|note)|FAIL)\([^";]*((?:"(?:\\.|[^"])*"\s*)+)')
    messages = ["".join(re.findall(r'"((?:\\.|[^"])*)"', literals)).replace('\\"', '"')
                for source in [*ROOT.glob("lidc/*.c"), *ROOT.glob("lidc/front/*.[cly]")]
                for literals in call.findall(source.read_text())]
    assert len(messages) > 50
    assert [message for message in messages
            if not re.search(".*".join(map(re.escape, re.split("%[sd]", message))), golden)] == []


@pytest.mark.parametrize("line, status, last", [
    ("widget f{i}();", 1, "many.lid: error: too many errors; stopping here"),
    ('[review("why")] f{i};', 0, "many.lid: warning: more warnings are not shown")])
def test_a_flood_of_messages_stops(line, status, last, tmp_path):
    (tmp_path / "many.lid").write_text(LIBRARY + lines(line, 10000))
    result = lidc("check", "many.lid", cwd=tmp_path)
    assert result.status == status
    assert result.stderr.splitlines()[150:] == [last]


def test_excerpts_are_short_and_printable(tmp_path):
    (tmp_path / "a.lid").write_bytes(b" " * 100000 + b"\x1b[31m \xff" + b" " * 100000)
    result = lidc("check", "a.lid", cwd=tmp_path)
    assert result.stderr.startswith("a.lid:1:100001: error: stray '?'\n")
    assert "\x1b" not in result.stderr
    assert max(map(len, result.stderr.splitlines())) < 250


@pytest.mark.parametrize("path, why", [
    ("missing.lid", "No such file or directory"),
    (".", "Is a directory"),
    ("/bin/sh", "it is not a text file"),
    ("/dev/zero", "a LID and its includes are limited to 16 MiB")])
def test_unreadable_file(path, why, tmp_path):
    assert lidc("check", path, cwd=tmp_path).outcome == (
        1, "", f"{path}: error: cannot read it: {why}\n")
