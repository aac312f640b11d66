# SPDX-License-Identifier: GPL-2.0-or-later
"""The cache lists the installed LIDs, so that a start opens only those that it uses."""

import re
import time
from pathlib import Path

import pytest
from harness import BUILD, compile_c

LIBRARY = "libanswer.so.1"


def describe(cache, name, soname):
    (cache.scratch / "source.lid").write_text(f'library "{soname}";\nsi32 answer(void);\n')
    result = cache.emulator.direct(BUILD / "lidc", "source.lid", "-o", f"lids/{name}.lidc")
    assert result.status == 0, result.stderr


def start(cache):
    """Return the result, and the names of the LIDs that it opened."""
    time.sleep(0.05)  # a directory that has only just changed is not indexed
    result = cache.run("./main", flags=["-lid-path", cache.scratch / "lids"],
                       command=["strace", "-o", "calls", "-e", "openat", cache.emulator.command],
                       env={"LD_LIBRARY_PATH": cache.scratch})
    assert result.status == 42
    calls = (cache.scratch / "calls").read_text()
    return result, {Path(path).stem for path in re.findall(r'"(.*\.lidc)"', calls)}


@pytest.fixture
def indexed(native_cache):
    scratch = native_cache.scratch
    (scratch / "lids").mkdir()
    (scratch / "answer.c").write_text("int answer(void) { return 42; }\n")
    (scratch / "main.c").write_text("int answer(void);\nint main(void) { return answer(); }\n")
    compile_c(scratch / LIBRARY, scratch / "answer.c", "-shared", f"-Wl,-soname,{LIBRARY}")
    compile_c(scratch / "main", scratch / "main.c", scratch / LIBRARY)
    for number in range(100):
        describe(native_cache, f"other{number}", f"libother{number}.so.1")
    assert len(start(native_cache)[1]) > 100
    return native_cache


def test_a_new_lid_is_found_and_no_other_is_opened(indexed):
    assert start(indexed)[1] == {"libc"}
    describe(indexed, "answer", LIBRARY)
    assert start(indexed)[0].native(LIBRARY) == 1
    result, opened = start(indexed)
    assert result.native(LIBRARY) == 1 and opened == {"answer", "libc"}


def test_a_damaged_index_is_made_again(indexed):
    index = indexed.directory / "installed-lids.tbi"
    whole = index.read_bytes()
    for damaged in b"", whole[:-9], whole.replace(b"libc.so.6", b"libd.so.6"):
        index.write_bytes(damaged)
        assert start(indexed)[0].native("libc.so.6") and index.read_bytes() == whole
