# SPDX-License-Identifier: GPL-2.0-or-later
"""What the cache serves."""

import shutil
import subprocess
from pathlib import Path
from struct import pack, pack_into, unpack_from

import pytest
from cache.support import HERE, Cache, build_guest, build_plugin
from harness import ARM64, BUILD, ROOT, compile_c, run

PT_LOAD, PT_PHDR, PF_R = 1, 6, 4


def assert_mostly_cached(cold, warm):
    assert warm.blocks("translated") < cold.blocks("translated") / 10
    assert warm.blocks("from_cache") > cold.blocks("translated") / 2


def test_signals_are_exact_in_cached_code(cache, guest):
    cold, warm = cache.warm(guest, "sort", "fault", "spin")
    assert cold.blocks("from_cache") == 0
    assert "at the load: 1, sum 42, carry 1" in warm.stdout
    assert_mostly_cached(cold, warm)


def test_static_program(cache, static_guest):
    assert_mostly_cached(*cache.warm(static_guest, "sort", "fault"))


@pytest.mark.parametrize("flags", [["-no-pie"], ["-static-pie", "-DSTATIC"],
                                   ["-Wl,-z,noseparate-code,-z,max-page-size=0x200000"]])
def test_other_ways_of_linking(local_cache, machine, flags):
    program = build_guest(machine, local_cache.scratch / "program", *flags)
    assert_mostly_cached(*local_cache.warm(program, "sort", "answer"))


def test_guest_base(local_cache, guest):
    local_cache.warm(guest, "sort")
    cold, warm = local_cache.warm(guest, "sort", "fault", flags=["-B", "0x100000000"])
    assert cold.blocks("from_cache") == 0
    assert_mostly_cached(cold, warm)


def test_threads_never_get_code_without_atomics(cache, static_guest):
    cold, warm = cache.warm(static_guest, "threads")
    assert warm.stdout == "200000\n"
    assert len(cache.images) == 2
    assert warm.blocks("translated") < cold.blocks("translated") / 4


def test_one_image_of_libc_serves_every_program(local_cache, machine, guest):
    local_cache.check(guest, "answer")
    local_cache.check(machine.system("/bin/echo"))
    assert local_cache.hit("libc.so.6")
    assert not local_cache.hit("/bin/echo")


def test_only_what_ran_is_stored_and_later_runs_add(cache, static_guest):
    _, before = cache.warm(static_guest, "answer")
    first, second = cache.warm(static_guest, "answer", "sort")
    assert first.blocks("translated") > 50
    assert second.blocks("translated") < first.blocks("translated") / 4
    assert second.blocks("from_cache") > before.blocks("from_cache") + 50
    assert len(cache.images) == 1


def move_program_headers(path):
    """Put them at the end, in a segment of their own, as BOLT and patchelf do."""
    content = bytearray(path.read_bytes())
    content += bytes(-len(content) % 4096)
    (offset,), (size, count) = unpack_from("Q", content, 32), unpack_from("HH", content, 54)
    headers = [unpack_from("2I6Q", content, offset + size * i) for i in range(count)]
    address = max(header[3] + header[6] for header in headers) + 0x1fffff & ~0x1fffff
    table_size = size * (count + 1)
    place = PF_R, len(content), address, address, table_size, table_size
    headers = [(PT_PHDR, *place, 8) if header[0] == PT_PHDR else header for header in headers]
    pack_into("Q", content, 32, len(content))
    pack_into("H", content, 56, count + 1)
    path.write_bytes(content + b"".join(
        pack("2I6Q", *header) for header in [*headers, (PT_LOAD, *place, 4096)]))
    return path


@pytest.mark.parametrize("flags", [[], ["-Wl,-z,noseparate-code,-z,max-page-size=0x200000"]],
                         ids=["plain", "aligned"])
def test_objects_whose_program_headers_are_at_their_end(cache, machine, guest, flags):
    plugin = move_program_headers(build_plugin(machine, cache.scratch / "late.so", 1, *flags))
    program = move_program_headers(Path(shutil.copy(guest, cache.scratch / "late")))
    cache.warm(program, "open", plugin)
    assert cache.hit(plugin), cache.log


def test_libraries_hit_in_any_order(cache, machine, guest):
    plain = build_plugin(machine, cache.scratch / "plain.so", 1)
    aligned = build_plugin(machine, cache.scratch / "aligned.so", 2,
                           "-Wl,-z,noseparate-code,-z,max-page-size=0x200000")
    twin = shutil.copy(plain, cache.scratch / "twin.so")  # wants the same address
    cache.check(guest, "open", plain, "open", twin, "open", aligned, "close")
    cache.check(guest, "open", aligned, "close", "open", aligned, "open", plain, "open", twin)
    assert cache.hit(plain) and cache.hit(aligned) and cache.hit(twin), cache.log


def test_forked_child_adds_its_code(local_cache, static_guest):
    local_cache.warm(static_guest, "fork")
    assert local_cache.check(static_guest, "sort").blocks("translated") < 30


def test_images_are_mapped_read_only(local_cache, machine, guest):
    local_cache.warm(guest, "await")
    with subprocess.Popen([local_cache.emulator.command, *local_cache.flags, guest, "await"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          env=machine.environment) as process:
        assert process.stdout.readline() == b"ready\n"
        maps = Path(f"/proc/{process.pid}/maps").read_text().splitlines()
    assert [line.split()[1] for line in maps if ".tbc" in line] == ["r-xp"] * 3


def test_default_directories(local_cache, static_guest):
    emulator, home = local_cache.emulator, local_cache.scratch
    for variables, directory in [({}, ".cache/qemu-lid"),
                                 ({"XDG_CACHE_HOME": home / "xdg"}, "xdg/qemu-lid"),
                                 ({"QEMU_TB_CACHE": home / "named"}, "named")]:
        emulator.run("-d", "tbcache", static_guest, env={"QEMU_TB_CACHE": None} | variables)
        assert len(list((home / directory).glob("*.tbc"))) == 1
        assert (home / directory).stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("flags", [["-tb-cache", "off"], ["-d", "in_asm"], ["-one-insn-per-tb"]])
def test_options_that_bypass_it(local_cache, static_guest, flags):
    local_cache.warm(static_guest, "answer")
    result = local_cache.check(static_guest, "answer", flags=flags)
    assert result.blocks("from_cache") == 0
    assert result.blocks("translated") > 100


def test_a_cpu_that_only_qemu_translates(arm_guest, built):
    cache, program = Cache(arm_guest), built(ARM64, "static", "-static", "-DSTATIC")
    cache.warm(program, "answer")
    assert cache.check(program, "answer", flags=["-cpu", "max"]).blocks("from_cache") == 0
    assert "off: the CPU has SVE" in cache.log
    assert "the CPU has SVE" in cache.run(program, flags=["-cpu", "max", "-precompile",
                                                          "alone"]).stderr


def test_image_format(tmp_path):
    glib = run(["pkg-config", "--cflags", "--libs", "glib-2.0"]).stdout.split()
    sources = [ROOT / f"tcg/image/{name}.c"
               for name in ("builder", "digest", "error", "image", "placement")]
    program = compile_c(tmp_path / "image-test", HERE / "image-test.c", *sources, "-O0",
                        "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                        "-D_GNU_SOURCE", "-iquote", ROOT, "-iquote", BUILD / "tcg/image", *glib)
    result = run([program])
    assert result.status == 0, result.stdout + result.stderr
