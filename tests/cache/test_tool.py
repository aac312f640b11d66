# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid cache."""

import os
import shutil

import pytest


def test_warm_then_stats_and_list(native_cache, guest):
    cache = native_cache
    program = shutil.copy(guest, cache.scratch / 'odd "name"\n')
    stats = cache.ask("warm", "--", program, "sort")
    # Listed first, because the run below may add a block.
    images = cache.ask("list")["images"]
    assert stats == cache.ask("stats") == {
        "directory": str(cache.directory), "images": 3, "limit": 1 << 30,
        "bytes": sum(image.stat().st_size for image in cache.images),
        "blocks": cache.check(program, "sort").blocks("from_cache")}

    assert sorted(image["file"] for image in images) == [image.name for image in cache.images]
    assert str(program) in [image["object"] for image in images]
    assert sum(image["blocks"] for image in images) == stats["blocks"]
    assert len(cache.tool("list").stdout.splitlines()) == 4
    assert "images     3\n" in cache.tool("stats").stdout


def test_warm_searches_the_path_and_passes_on_the_status(native_cache):
    result = native_cache.tool("warm", "--", "sh", "-c", 'echo "$0"; exit 3')
    assert result.status == 3
    assert result.stdout.startswith("sh\n")
    assert native_cache.images


def test_verify_finds_what_prune_removes(native_cache, guest):
    cache = native_cache
    cache.warm(guest, "answer")
    assert cache.ask("verify")["bad"] == []
    damaged = cache.hit(guest)
    damaged.write_bytes(damaged.read_bytes()[:-1])
    result = cache.tool("verify")
    assert result.status == 1
    assert f"{damaged.name}: the file is truncated" in result.stdout
    assert cache.ask("prune")["removed"] == 1
    assert cache.ask("verify") == {"directory": str(cache.directory), "images": 2, "bad": []}


def test_prune_keeps_the_most_recently_used(native_cache, guest):
    native_cache.warm(guest, "answer")
    images = native_cache.images
    for age, image in enumerate(images):
        os.utime(image, (age, age))
    native_cache.ask("prune", "--max-size", str(images[-1].stat().st_size))
    assert native_cache.images == images[-1:]


def test_clear_removes_only_its_own_files(native_cache, guest):
    cache = native_cache
    cache.warm(guest, "answer")
    (cache.directory / ("0" * 32 + ".tbd")).write_text("left by a killed writer")
    for name in ("notes.txt", "mine.tbc", "1" * 32 + ".tbc.bak"):
        (cache.directory / name).write_text("keep")
    (cache.directory / ("2" * 32 + ".tbc")).mkdir()
    (cache.directory / ("3" * 32 + ".tbc")).symlink_to("notes.txt")
    assert cache.ask("clear")["removed"] == 4
    assert len(list(cache.directory.iterdir())) == 5


@pytest.mark.parametrize("command", ["stats", "list", "verify", "prune", "clear"])
def test_missing_directory_is_an_empty_cache(native_cache, command):
    assert native_cache.ask(command)["directory"] == str(native_cache.directory)
    assert not native_cache.directory.exists()


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "name a command"),
    (["tidy"], 2, "no such command: 'tidy'"),
    (["clear", "all"], 2, "unexpected argument 'all'"),
    (["stats", "--yaml"], 2, "--yaml"),
    (["prune", "--max-size", "lots"], 2, "'lots'"),
    (["warm", "--"], 2, "name a program"),
    (["warm", "--", "no-such-program"], 1, "no-such-program: no such program"),
    (["stats", "--dir", "/dev/null"], 1, "Not a directory"),
])
def test_mistakes(native_cache, arguments, status, message):
    result = native_cache.tool(*arguments)
    assert (result.status, result.stdout) == (status, "")
    assert message in result.stderr
