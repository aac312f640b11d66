# SPDX-License-Identifier: GPL-2.0-or-later
"""Config files, variables and flags."""

import json
import os
import re

import pytest
from harness import ARM64, BUILD, ROOT

EMULATOR = BUILD / "qemu-x86_64"


def write_config(home, content):
    path = home / ".config/qemu-lid.conf"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_each_source_overrides_the_one_before(namespace, install, tmp_path):
    result = namespace.run(f"""
        cp -a {install("x86_64")} prefix
        mount -t tmpfs etc /etc
        step() {{ prefix/bin/qemu-x86_64 -tb-cache off "$@" /bin/true; ls out; rm out/*; }}
        mkdir out .config
        echo "report = $PWD/out/system" >/etc/qemu-lid.conf; step
        echo "report = ../../out/prefix" >>prefix/etc/qemu-lid.conf; step
        echo "report = ~/out/user" >.config/qemu-lid.conf; step
        export QEMU_REPORT=out/variable; step
        step -report out/flag
    """)
    assert result.outcome == (0, "system\nprefix\nuser\nvariable\nflag\n", "")


def test_config_reaches_a_child_with_another_home(emulator, tmp_path):
    write_config(tmp_path, "lid = none, zlib\nreport = ~/report\ntb-cache = off\n")
    result = emulator.direct(emulator.command, "/usr/bin/env", "HOME=/", "/usr/bin/sqlite3",
                             "-version")
    assert result.status == 0, result.stderr
    last = json.loads((tmp_path / "report").read_text().splitlines()[-1])
    assert [library["soname"] for library in last["libraries"]] == ["libz.so.1"]


def test_flags_replace_a_list_from_a_variable(x86):
    result = x86.run("-lid", "zlib", "/usr/bin/sqlite3", "-version", env={"QEMU_LID": "sqlite"})
    assert result.libraries("libz.so.1") and not result.libraries("libsqlite3.so.0")


def test_sysroot_and_cpu(x86, tmp_path):
    (tmp_path / "root/etc").mkdir(parents=True)
    (tmp_path / "root/etc/only-here").write_text("found\n")
    write_config(tmp_path, "sysroot = ../root\n")
    assert x86.run("/bin/sh", "-c", "cat /etc/only-here").stdout == "found\n"
    write_config(tmp_path, "cpu = no-such-model\n")
    assert "no-such-model" in x86.run("/bin/true").stderr
    assert x86.run("-cpu", "max", "/bin/true").status == 0


def test_each_guest_has_its_own_sysroot_and_cpu(x86, arm_guest, tmp_path):
    def machine(emulator):
        return emulator.run("/usr/bin/env", "uname", "-m", env={"QEMU_LD_PREFIX": None})

    write_config(tmp_path, f"sysroot = /\ncpu = Nehalem\naarch64-sysroot = {ARM64.root}\n"
                           "aarch64_cpu = cortex-a72\n")
    assert machine(x86).outcome == (0, "x86_64\n", "")
    assert machine(arm_guest).outcome == (0, "aarch64\n", "")
    write_config(tmp_path, f"aarch64-sysroot = {ARM64.root}\naarch64-cpu = no-such-model\n")
    assert "no-such-model" in machine(arm_guest).stderr
    assert machine(x86).status == 0


def test_help_names_the_default_cpu(arm_guest):
    assert re.search(r"^QEMU_CPU += neoverse-n1 ", arm_guest.run("-help").stdout, re.MULTILINE)


@pytest.mark.parametrize("content", [
    b"\xef\xbb\xbfreport = a b\r\n\r\n",
    b"# old Mac\r\treport\t=\ta b\t\r",
    b"REPORT=a b # why",
    b'report = "a b"  # why\ntb_cache_size = 2 GiB\nlid-strict = No\n',
    b"# caf\xe9\nreport = other\nreport = 'a b'\n",
])
def test_files_as_people_save_them(x86, tmp_path, content):
    config = write_config(tmp_path, content)
    assert x86.direct(EMULATOR, "-tb-cache", "off", "/bin/true").outcome == (0, "", "")
    assert sorted(path.name for path in config.parent.iterdir()) == ["a b", config.name]


@pytest.mark.parametrize(("content", "message"), [
    ("\n# c\r\nlids = auto", ":3: unknown key 'lids'; the keys are: lid "),
    ("aarch64-lid = auto", ":1: unknown key 'aarch64-lid'"),
    ("aarch64-cpu =", ":1: 'aarch64-cpu' has no value"),
    ("lid none", ":1: expected 'key = value'"),
    ("lid =", ":1: 'lid' has no value"),
    ("lid-strict = maybe", ":1: expected 'on' or 'off', not 'maybe'"),
    ("tb-cache-size = 1.5G", ":1: expected a size"),
    ("tb-cache-size = 99999999999T", ":1: expected a size"),
    ('report = "x', ':1: the closing " is missing'),
    ("lid = none".encode("utf-16"), ":1: not plain text"),
    pytest.param("#" * 2_000_000, ": larger than the limit of 1 MiB", id="large"),
])
def test_a_mistake_names_the_file_and_line(x86, tmp_path, content, message):
    config = write_config(tmp_path, content)
    for result in x86.run("/bin/true"), x86.direct(BUILD / "qemu-lid", "binfmt", "status"):
        assert result.status == 1 and f"{config}{message}" in result.stderr


def test_a_mistake_names_the_flag_or_variable(x86):
    assert "-child-exec: expected" in x86.run("-child-exec", "2", "/bin/true").stderr
    result = x86.run("/bin/true", env={"QEMU_TB_CACHE_SIZE": "big"})
    assert result.status == 1 and "QEMU_TB_CACHE_SIZE: expected" in result.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root to give a file away")
def test_another_users_config_is_ignored(x86, tmp_path):
    os.chown(write_config(tmp_path, "mistake"), 1000, 1000)
    assert x86.run("/bin/true").outcome == (0, "", "")


def test_the_shipped_examples_are_valid(x86, tmp_path):
    text = (ROOT / "packaging/qemu-lid.conf").read_text()
    write_config(tmp_path, re.sub(r"^#(\w)", r"\1", text, flags=re.MULTILINE))
    assert x86.run("-L", "/", "/bin/true").outcome == (0, "", "")


def test_every_setting_is_documented():
    options = re.findall(r'X\(\w+, \w+, "([\w-]+)", "(\w+)"',
                         (ROOT / "linux-user/settings/settings.h").read_text())
    assert len(options) > 5
    for page in "docs/usage.md", "packaging/man/qemu-lid-x86_64.1":
        text = (ROOT / page).read_text().replace("\\-", "-")
        assert [option for option in options
                if f"-{option[0]}" not in text or option[1] not in text] == []
