# SPDX-License-Identifier: GPL-2.0-or-later
"""The linters, over every file that is ours."""

import pytest
from harness import BUILD, ROOT, run

TOOLS = BUILD / "venv/bin"


def our_files(suffixes, interpreters=()):
    listing = run(["git", "ls-files", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
    found = []
    for name in listing.stdout.splitlines():
        if (ROOT / name).is_file():
            first_line = (ROOT / name).read_bytes().partition(b"\n")[0]
            if name.endswith(suffixes) or (first_line.startswith(b"#!")
                                           and first_line.endswith(interpreters)):
                found.append(name)
    assert found
    return found


def check(*command, **options):
    result = run(command, cwd=ROOT, **options)
    assert result.status == 0, result.stdout + result.stderr


@pytest.mark.parametrize("part", range(4))
def test_checkpatch(part):
    result = run([BUILD / "qemu-src/scripts/checkpatch.pl", "--no-tree", "--terse", "--strict",
                  "-f", *our_files((".c", ".h", ".c.inc", ".h.inc"))[part::4]], cwd=ROOT)
    # Where QEMU's config-host.h is out of reach, only the compiler's macros name the host.
    accepted = "total: ", "architecture specific defines should be avoided"
    assert not result.stderr
    assert [line for line in result.stdout.splitlines()
            if not any(text in line for text in accepted)] == []


def test_shellcheck():
    check("shellcheck", "-x", *our_files((".sh", ".bash"), (b"/sh", b"bash")))


def test_ruff():
    check(TOOLS / "ruff", "check", *our_files((".py",), (b"python3",)))


def test_mypy():
    sources = [name for name in our_files((".py",), (b"python3",)) if not name.startswith("tests/")]
    check(TOOLS / "mypy", "--scripts-are-modules", *sources, env={"MYPYPATH": ROOT / "scripts"})
