# SPDX-License-Identifier: GPL-2.0-or-later
"""Nothing that a less privileged user could have written is executed."""

import os
import shlex

import pytest
from cache.support import NOBODY, TOOL, needs_root


def replace_with_link(path):
    path.symlink_to(path.rename(path.parent.parent / "moved"))


def replace_with_fifo(path):
    path.unlink()
    os.mkfifo(path)


def give_away(path):
    os.chown(path, NOBODY, NOBODY)


CHANGES = [
    (lambda path: path.chmod(0o720), "other users may write"),
    (lambda path: path.chmod(0o702), "other users may write"),
    (replace_with_link, "symbolic link"),
    pytest.param(give_away, f"belongs to user {NOBODY}", marks=needs_root),
]


@pytest.mark.parametrize("change, reason", [*CHANGES, (replace_with_fifo, "not a regular file")])
def test_untrusted_image(native_cache, static_guest, change, reason):
    native_cache.warm(static_guest, "answer")
    change(native_cache.hit(static_guest))
    assert native_cache.check(static_guest, "answer").blocks("from_cache") == 0
    assert native_cache.said(static_guest, reason)


@pytest.mark.parametrize("change, reason", CHANGES)
def test_untrusted_directory(native_cache, static_guest, change, reason):
    directory = native_cache.scratch / "parent/cache"
    native_cache.warm(static_guest, "answer")
    directory.parent.mkdir()
    change(native_cache.directory.rename(directory))
    for spelling in (directory, f"{directory}/"):
        result = native_cache.check(static_guest, "answer", flags=["-tb-cache", spelling])
        assert result.blocks("from_cache") == 0
        assert reason in native_cache.log


@needs_root
def test_root_creates_nothing_in_a_users_home(native_cache, static_guest):
    home = native_cache.scratch / "home"
    home.mkdir()
    give_away(home)
    native_cache.check(static_guest, "answer", flags=["-tb-cache", home / ".cache/qemu-lid"])
    assert not list(home.iterdir())


def test_each_cache_has_its_own_addresses(native_cache, guest):
    def address():
        return native_cache.run(guest, "address").stdout

    first = address()
    assert address() == first
    native_cache.ask("clear")
    assert address() != first


@needs_root
def test_system_cache_is_read_and_never_written(native_cache, guest):
    cache, system = native_cache, native_cache.scratch / "system"
    assert cache.tool("warm", "--system", "--dir", system, "--", guest, "answer").status == 0
    assert {path.stat().st_mode & 0o777 for path in system.iterdir()} == {0o644}
    before = {path: path.read_bytes() for path in system.iterdir()}

    flags = ["-tb-cache-system", system]
    cache.check(guest, "sort", flags=flags)
    assert cache.hit("libc.so.6").parent == system
    # The user's image starts from the system's.
    assert cache.check(guest, "answer", "sort", flags=flags).blocks("translated") < 100
    assert cache.hit("libc.so.6").parent == cache.directory
    assert {path: path.read_bytes() for path in system.iterdir()} == before

    give_away(system)
    result = cache.check(guest, "answer", flags=[*flags, "-tb-cache", "off"])
    assert result.blocks("from_cache") == 0


@needs_root
def test_set_uid_process_uses_only_the_system_cache(native_cache, guest):
    cache = native_cache
    cache.warm(guest, "await")
    emulator = shlex.join(map(str, [cache.emulator.command, "-tb-cache", cache.directory]))
    # Real and effective users differ, as after executing a set-uid file.
    set_uid = f"setpriv --ruid {NOBODY} {emulator} {guest}"
    result = cache.emulator.direct("unshare", "-m", "sh", "-ec", f"""
        mount -t tmpfs -o mode=755 none /var/cache
        {TOOL} cache warm --system -- {guest} await >/dev/null
        mkfifo in out
        {set_uid} await <in >out &
        exec 3>in 4<out
        read -r ready <&4
        grep -o '/.*/[0-9a-f]*.tbc' /proc/$!/maps | xargs dirname
        exec 3>&-
        wait
        {set_uid} address
        {set_uid} address""")
    assert result.status == 0, result.stderr
    *directories, first_address, second_address = result.stdout.split()
    assert set(directories) == {"/var/cache/qemu-lid"}
    assert first_address != second_address
