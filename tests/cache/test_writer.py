# SPDX-License-Identifier: GPL-2.0-or-later
"""The detached writer: nobody notices it, and nothing that befalls it does harm."""

import fcntl
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

from cache.support import build_plugin, wait_for_writers
from harness import X86_64, run


def sabotaged(sabotage, step, **variables):
    return {"flags": ["-U", "LD_PRELOAD"],
            "env": {"LD_PRELOAD": sabotage, "SABOTAGE_STEP": step, **variables}}


def test_stalled_writer_holds_nothing_of_the_program(native_cache, static_guest, sabotage):
    cache = native_cache
    fifo, locked = cache.scratch / "fifo", cache.scratch / "locked"
    os.mkfifo(fifo)
    locked.write_text("x")
    # This returns once the program has ended and its pipes are closed.
    result = cache.run(static_guest, "lock", locked, "answer", wait=False,
                       **sabotaged(sabotage, 0, SABOTAGE_FIFO=fifo))
    try:
        assert result.outcome == (0, "1111\n", "")
        assert not cache.images
        with locked.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    finally:
        fifo.write_text("")
    wait_for_writers(cache.directory)
    assert len(cache.images) == 1


def test_writer_needs_no_malloc(native_cache, guest, sabotage):
    cache = native_cache
    cache.check(guest, "threads")
    stale = cache.directory / ("0" * 32 + ".tbd")  # removing it is the writer's last act
    stale.write_text("")
    cache.check(guest, "sort", "threads", **sabotaged(sabotage, -1))
    assert cache.said("libc.so.6", " saved ") and not stale.exists()


def test_code_is_saved_at_exec_by_no_child(cache, static_guest, guest):
    result = cache.run(static_guest, "sort", "exec", guest, "children")
    assert result.outcome == (0, "50 1250\nno child: 1\n", "")
    cache.check(static_guest, "sort")
    assert cache.hit(static_guest)


def test_writer_killed_at_each_step(native_cache, static_guest, sabotage):
    cache = native_cache
    cache.warm(static_guest, "answer")
    [image] = cache.images
    before = image.read_bytes()
    for step in range(4):
        cache.check(static_guest, "sort", **sabotaged(sabotage, step))
        assert cache.hit(static_guest)
        assert image.read_bytes() == before
        assert len(list(cache.directory.glob("*.tbd"))) == 1
    cache.warm(static_guest, "sort")
    assert image.read_bytes() != before
    assert not list(cache.directory.glob("*.tbd"))


def test_64_processes_fill_it_while_another_clears_it(native_cache, guest):
    cache = native_cache
    actions = ["sort", "fault", "answer", "fork"]
    expected = {action: run([guest, action]).outcome for action in actions}
    cache.warm(guest, "answer")

    def is_right(number):
        action = actions[number % len(actions)]
        result = cache.emulator.direct(cache.emulator.command, *cache.flags, guest, action)
        return result.outcome == expected[action]

    with ThreadPoolExecutor(64) as pool:
        runs = [pool.submit(is_right, number) for number in range(128)]
        while not all(each.done() for each in runs):
            assert cache.tool("clear").status == 0
    assert all(each.result() for each in runs)
    wait_for_writers(cache.directory)
    assert cache.ask("verify")["bad"] == []
    cache.warm(guest, "sort")


def on_tmpfs(cache, options, *steps):
    """Run shell steps, in which `guest` is the emulator, with the cache on a disk of its own."""
    cache.directory.mkdir()
    emulator = shlex.join(map(str, [cache.emulator.command, *cache.flags, "-d", "tbcache"]))
    script = [f"mount -t tmpfs -o mode=700,{options} none cache",
              f'guest() {{ {emulator} "$@"; flock cache true; }}', *steps]
    result = cache.emulator.direct("unshare", "-Urm", "sh", "-ec", "\n".join(script))
    assert result.status == 0, result.stderr
    return result


def test_full_disk(native_cache, static_guest):
    result = on_tmpfs(
        native_cache, "size=4m", f"guest {static_guest} answer", f"guest {static_guest} answer",
        "head -c 4096 /dev/zero >cache/spare", "! cat /dev/zero >cache/filler 2>/dev/null",
        f"guest {static_guest} fault", "rm cache/spare", f"guest {static_guest} fault",
        "ls cache | grep -c tbd || true")
    assert result.stdout == "1111\n" * 2 + run([static_guest, "fault"]).stdout * 2 + "0\n"
    assert result.stderr.count(": hit: ") == 3
    assert "not saved: the disk is full" in result.stderr
    assert "not saved: cannot write the image: No space left" in result.stderr


def test_read_only_cache_still_serves(native_cache, static_guest):
    result = on_tmpfs(native_cache, "size=4m", f"guest {static_guest} answer",
                      "mount -o remount,bind,ro cache", f"guest {static_guest} sort")
    assert result.stdout == run([static_guest, "answer", "sort"]).stdout
    assert ": hit: " in result.stderr
    assert "not saved: the directory is read-only" in result.stderr


def test_noexec_cache(native_cache, static_guest):
    result = on_tmpfs(native_cache, "noexec", f"guest {static_guest} answer")
    assert result.stdout == "1111\n"
    assert "mounted noexec" in result.stderr


def test_unusable_home(native_cache, static_guest):
    (native_cache.scratch / "file").write_text("")
    for home, reason in [("/proc/self", "cannot create"), (None, "tbcache: "),
                         (native_cache.scratch / "file", "Not a directory")]:
        options = {"env": {"HOME": home, "QEMU_TB_CACHE": None}}
        result = native_cache.emulator.run(static_guest, "answer", **options)
        assert result.outcome == (0, "1111\n", "")
        assert reason in native_cache.emulator.run("-d", "tbcache", static_guest, **options).stderr


def test_file_size_limit_does_not_reach_the_guest(native_cache, static_guest):
    for limit in (0, 4096):
        command = ["prlimit", f"--fsize={limit}", native_cache.emulator.command]
        output = subprocess.check_output([*command, *native_cache.flags, static_guest, "answer"],
                                         env={})
        wait_for_writers(native_cache.directory)
        assert output == b"1111\n"
        assert not native_cache.images


def test_least_recently_used_image_is_evicted(native_cache, guest):
    cache = native_cache
    libraries = [build_plugin(X86_64, cache.scratch / f"{n}.so", 1, f"-Wl,-soname,{n}")
                 for n in range(3)]
    images = []
    for library in libraries[:2]:
        cache.warm(guest, "open", library)
        images.append(cache.hit(library))
    for age, image in enumerate(images):
        os.utime(image, (age, age))
    cache.check(guest, "open", libraries[0])

    limit = cache.ask("stats")["bytes"] + images[1].stat().st_size // 2
    cache.check(guest, "open", libraries[2], flags=["-tb-cache-size", str(limit)])
    assert [image.exists() for image in images] == [True, False]
    assert cache.ask("stats")["bytes"] <= limit
