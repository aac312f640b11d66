# SPDX-License-Identifier: GPL-2.0-or-later
"""A cache never changes a result. Each test first proves that it has hits to lose."""

import os
import re
import shutil
import socket
import threading
import time

import pytest
from cache.support import build_guest, build_plugin
from harness import ARM64, BUILD, STOCK, run

NO_IMAGE = "no image for this object"


def test_rebuilt_with_the_same_size_date_and_build_id(cache, machine):
    program = build_guest(machine, cache.scratch / "program")
    rebuilt = build_guest(machine, cache.scratch / "rebuilt", '-DANSWER="2222"').read_bytes()
    original, status = program.read_bytes(), program.stat()
    assert len(rebuilt) == len(original) and rebuilt[:4096] == original[:4096]
    cache.warm(program, "answer")

    program.write_bytes(rebuilt)
    os.utime(program, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cache.run(program, "answer").outcome == (0, "2222\n", "")
    assert cache.said(program, "the guest's code has changed")
    assert cache.run(program, "answer").outcome == (0, "2222\n", "")
    assert cache.hit(program)


def test_library_rewritten_between_two_loads(local_cache, machine, guest):
    cache = local_cache
    first, second = (build_plugin(machine, cache.scratch / f"{n}.so", n) for n in (1, 2))
    library = shutil.copy(first, cache.scratch / "library.so")
    cache.warm(guest, "open", library)
    result = cache.run(guest, "open", library, "close", "overwrite", second, library,
                       "open", library)
    assert cache.hit(library)
    assert result.stdout == "1\n2\n"
    assert cache.run(guest, "open", library).stdout == "2\n"


def test_library_rewritten_before_its_code_is_saved(local_cache, machine, guest):
    cache = local_cache
    library, second = (build_plugin(machine, cache.scratch / f"{n}.so", n) for n in (1, 2))
    assert cache.run(guest, "open", library, "close", "overwrite", second, library).stdout == "1\n"
    assert cache.said(library, "has changed since it was translated")
    assert cache.run(guest, "open", library).stdout == "2\n"


def test_code_patched_by_the_program(cache, static_guest):
    cache.warm(static_guest, "answer")
    for actions, output, reason in [(["answer", "patch", "answer"], "1111\n1024\n", "protection"),
                                    (["poke", "answer"], "1024\n", "/proc/PID/mem")]:
        assert cache.check(static_guest, *actions).stdout == output
        assert cache.hit(static_guest) and cache.said(static_guest, reason)
    assert cache.check(static_guest, "answer").stdout == "1111\n"


def test_code_patched_while_another_thread_loops_in_it(cache, static_guest):
    _, warm = cache.warm(static_guest, "patch-under-thread", "answer")
    assert cache.log.count(": hit: ") == 2
    assert warm.stdout == "1024\n"


def debug(path, packets, replies):
    """Send packets to the gdb stub that is about to listen at `path`."""
    with socket.socket(socket.AF_UNIX) as stub:
        deadline = time.monotonic() + 600
        while stub.connect_ex(str(path)) and time.monotonic() < deadline:
            time.sleep(0.01)
        for packet in packets:
            stub.sendall(b"$%s#%02x" % (packet.encode(), sum(packet.encode()) % 256))
            received = b""
            while not (reply := re.search(rb"\$(.*)#..", received)):
                received += stub.recv(4096) or b"$#00"
            replies.append(reply[1].decode())
            if not replies[-1].startswith("W"):
                stub.sendall(b"+")


@pytest.mark.not_in_vm
def test_code_patched_by_a_debugger(cache, machine, static_guest):
    cache.warm(static_guest, "answer")
    answer = int(re.search(r"(\w+) T answer\n", run(["nm", static_guest]).stdout)[1], 16)
    byte = answer + (2 if machine == ARM64 else 1)
    packets = [f"Z0,{answer:x},1", "c", f"M{byte:x},1:00", f"z0,{answer:x},1", "c"]
    replies = []
    debugger = threading.Thread(target=debug, args=(cache.scratch / "gdb", packets, replies))
    debugger.start()
    result = cache.run(static_guest, "answer", flags=["-g", "gdb"])
    debugger.join()
    assert replies[1].startswith("T05")
    assert result.outcome == (0, "1024\n", "")
    assert "off: a debugger" in cache.log


def nested(*flags, emulator=BUILD / "aarch64/qemu-x86_64"):
    return [BUILD / "outer/qemu-aarch64", "-L", BUILD / "aarch64-root", *flags, emulator]


def assert_all_missed(cache, result, program):
    assert result.blocks("from_cache") == 0
    assert cache.said(program, NO_IMAGE)


@pytest.mark.not_in_vm
def test_another_emulator_build(cache, static_guest):
    cache.warm(static_guest, "answer", flags=["-lid", "none"])
    is_nested = cache.emulator.host == "aarch64"
    original = nested()[-1] if is_nested else cache.emulator.command
    build_id = re.search(r"Build ID: (\w+)", run(["readelf", "-n", original]).stdout)[1]
    copy = shutil.copy(original, cache.scratch / original.name)
    options = {"command": nested(emulator=copy) if is_nested else [copy], "flags": ["-lid", "none"]}
    cache.check(static_guest, "answer", **options)
    assert cache.hit(static_guest)

    copy.write_bytes(copy.read_bytes().replace(bytes.fromhex(build_id), bytes(len(build_id) // 2)))
    assert_all_missed(cache, cache.check(static_guest, "answer", **options), static_guest)


def test_another_host_cpu(cache, static_guest):
    def on(model):
        if cache.emulator.host == "aarch64":
            return nested("-cpu", model)
        return [STOCK, "-cpu", model, cache.emulator.command]

    cache.warm(static_guest, "sort", command=on("max"))
    older = on("cortex-a53" if cache.emulator.host == "aarch64" else "Nehalem")
    assert_all_missed(cache, cache.check(static_guest, "sort", command=older), static_guest)


@pytest.mark.parametrize("flag", ["-cpu", "-disable-opt"])
def test_other_translation_options(local_cache, machine, static_guest, flag):
    older = "cortex-a72" if machine == ARM64 else "Nehalem"
    flags = [flag, older if flag == "-cpu" else "traces"]
    local_cache.warm(static_guest, "sort")
    result = local_cache.check(static_guest, "sort", flags=flags)
    assert_all_missed(local_cache, result, static_guest)


def test_another_set_of_lids(cache, machine, guest):
    library = build_plugin(machine, cache.scratch / "libplugin.so", 1, "-Wl,-soname,libplugin.so")
    (cache.scratch / "host").mkdir()
    host_compiler = cache.emulator.host_compiler
    build_plugin(machine, cache.scratch / "host/libplugin.so", 2, "-Wl,-soname,libplugin.so",
                 compiler=host_compiler)
    lid = cache.scratch / "plugin.lid"
    lid.write_text('library "libplugin.so";\nsi32 plugin(void);\n')
    env = {"LD_LIBRARY_PATH": cache.scratch / "host"}

    # The host's copy gives another answer, which shows whose code ran.
    for _ in range(2):
        assert cache.run(guest, "open", library, flags=["-lid", "none"]).stdout == "1\n"
    assert cache.hit(library)
    for is_warm in (False, True):
        result = cache.run(guest, "open", library, flags=["-lid", lid], env=env)
        assert (result.stdout, result.native("libplugin.so")) == ("2\n", 1)
        assert bool(cache.hit(library)) == is_warm
    assert cache.run(guest, "open", library, flags=["-lid", "none"]).stdout == "1\n"


def flip(data, position):
    return data[:position] + bytes([data[position] ^ 4]) + data[position + 1:]


DAMAGE = {
    "is truncated": lambda data: data[:len(data) // 2],
    "checksum is wrong": lambda data: flip(data, 600),
    "another version": lambda data: flip(data, 24),
    "is empty": lambda data: b"",
    "not an image": lambda data: b"#!/bin/sh\n" * 100,
    "too long": lambda data: data + b"\0",
}


def assert_damage_is_repaired(cache, program, reasons):
    cache.warm(program, "sort")
    [image] = cache.images
    for reason in reasons:
        image.write_bytes(DAMAGE[reason](image.read_bytes()))
        assert cache.check(program, "sort").blocks("from_cache") == 0
        assert cache.said(program, reason)
    cache.check(program, "sort")
    assert cache.hit(program)


def test_damaged_images(local_cache, static_guest):
    assert_damage_is_repaired(local_cache, static_guest, DAMAGE)


def test_flipped_bit_in_host_code(cache, static_guest):
    assert_damage_is_repaired(cache, static_guest, ["checksum is wrong"])


def test_image_of_another_object(local_cache, guest):
    local_cache.warm(guest, "sort")
    shutil.copy(local_cache.hit("libc.so.6"), local_cache.hit(guest))
    local_cache.check(guest, "sort")
    assert local_cache.said(guest, "another key")


def test_damaged_seed(local_cache, guest):
    local_cache.warm(guest, "sort")
    seed = local_cache.directory / "address-seed.tbs"
    seed.write_bytes(flip(seed.read_bytes(), 0))
    local_cache.check(guest, "sort")
    assert "no seed: the file is damaged" in local_cache.log
    local_cache.check(guest, "sort")
    assert local_cache.hit("libc.so.6")
