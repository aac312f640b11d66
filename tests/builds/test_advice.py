# SPDX-License-Identifier: GPL-2.0-or-later
"""The settings that explain and profile advise give native calls."""

import json
import shlex
from pathlib import Path

import pytest
from builds.support import from_text

TUNED = "libtuned.so.1"
SPINNER = """#include <time.h>
int tuned_limit(int);
int main(void) {
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 3;)
        for (int i = 0; i < 10000; i++) tuned_limit(i % 6);
}"""


@pytest.fixture
def tuned(emulator, build):
    return build.library(emulator, Path(__file__).with_name("tuned.c"), guest=["-DLIMIT=7", "-O0"])


def test_profile_advises_accepting(emulator, tool, tuned, tmp_path):
    program = from_text(tmp_path / "main", SPINNER, *tuned.link)
    env = {"LD_LIBRARY_PATH": tuned.host.parent}
    words = "--", "-lid", tuned.lid, program
    profile = json.loads(tool("profile", "--json", *words, env=env).stdout)
    (library,) = (each for each in profile["libraries"] if each["name"] == TUNED)
    assert "fetch" not in library and "install" not in library
    assert library["share"] == pytest.approx(
        library["emulated_seconds"] / profile["seconds"]["total"], abs=0.001)
    assert emulator.run(*shlex.split(library["setting"]), *words[1:], env=env).native(TUNED)
    ending = tool("profile", *words, env=env).stdout.partition("What to do:")[2]
    assert "% of the time" in ending and f"add: {library['setting']}\n" in ending


def test_explain_advises_selecting(emulator, tool):
    command = "/usr/bin/sqlite3", ":memory:", "SELECT 1"
    env = {"QEMU_LID": "zlib"}
    libraries = json.loads(tool("explain", "--json", command[0], env=env).stdout)["libraries"]
    (setting,) = (each["setting"] for each in libraries if each["soname"] == "libsqlite3.so.0")
    result = emulator.run(*shlex.split(setting), *command, env=env)
    assert result.native("libsqlite3.so.0") and result.libraries("libz.so.1")
