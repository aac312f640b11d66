# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid cache compile, and the emulator's -precompile."""

import os
import shutil

import pytest
from cache.support import build_guest, build_plugin

LOADERS = {"x86_64": "/lib64/ld-linux-x86-64.so.2", "aarch64": "/lib/ld-linux-aarch64.so.1"}
NO_LIDS = ["-lid", "none"]


def precompile(cache, *files, flags=()):
    for file in files:
        result = cache.run(file, flags=[*flags, "-precompile", "alone"])
        assert (result.status, result.stderr) == (0, "")


@pytest.mark.parametrize("flags", [[], ["-no-pie"], ["-static", "-DSTATIC"],
                                   ["-Wl,-z,max-page-size=0x200000"]],
                         ids=["pie", "fixed", "static", "aligned"])
def test_a_stripped_program_needs_little_translation(local_cache, machine, flags):
    cache = local_cache
    program = build_guest(machine, cache.scratch / "program", "-s", *flags)
    cold = cache.emulator.run(*NO_LIDS, program, "sort")
    assert cache.tool("compile", program, env={"QEMU_LID": "none"}).status == 0
    first = cache.check(program, "sort", flags=NO_LIDS)
    assert cache.hit(program)
    assert first.blocks("translated") < cold.blocks("translated") / 20


def test_on_each_host_with_native_calls(cache, machine, guest):
    cold = cache.emulator.run(guest, "sort")
    loader = machine.system(LOADERS[machine.name])
    precompile(cache, guest, machine.system(f"/usr/lib/{machine.triplet}/libc.so.6"), loader)
    first = cache.check(guest, "sort")
    assert cache.hit(guest) and cache.hit("libc.so.6") and cache.hit(loader.name)
    assert first.blocks("translated") < cold.blocks("translated") / 10
    assert first.native("libc.so.6") == cold.native("libc.so.6") > 0


@pytest.mark.parametrize("flags", [[], ["-Wl,-z,separate-code"]], ids=["usual", "separate"])
def test_the_cases_of_a_switch_are_found(local_cache, machine, flags):
    cache, source = local_cache, local_cache.scratch / "switch.c"
    cases = "".join(f'case {n}: printf("%d", {n} * argc); break;' for n in range(300))
    source.write_text("#include <stdio.h>\nint main(int argc, char **argv) {"
                      f"for (volatile int i = 0; i < 300; i++) switch (i) {{{cases}}}}}")
    program = machine.compile(cache.scratch / "switch", source, "-s", *flags)
    cache.warm(program, "1", flags=NO_LIDS)
    cache.hit(program).unlink()
    precompile(cache, program, flags=NO_LIDS)
    assert cache.check(program, "1", flags=NO_LIDS).blocks("translated") < 30


def test_later_runs_add_to_it(local_cache, static_guest):
    cache = local_cache
    assert cache.ask("compile", static_guest)["compiled"] == 1
    first, second = (cache.check(static_guest, "sort") for _ in range(2))
    assert second.blocks("from_cache") >= first.blocks("from_cache") > 0
    again = cache.ask("compile", static_guest)
    assert (again["compiled"], again["current"], again["skipped"]) == (0, 1, [])


def test_it_completes_what_a_run_stored(local_cache, static_guest):
    cache = local_cache
    _, warm = cache.warm(static_guest, "answer")
    assert cache.ask("compile", static_guest)["compiled"] == 1
    assert cache.check(static_guest, "sort").blocks("from_cache") > 2 * warm.blocks("from_cache")


def test_a_folder_with_damaged_files(local_cache, machine):
    cache = local_cache
    root = cache.scratch / "root"
    (root / "lib").mkdir(parents=True)
    plugin = build_plugin(machine, root / "lib/plugin.so", 1).read_bytes()
    os.link(root / "lib/plugin.so", root / "lib/same.so")
    (root / "outside").symlink_to("/usr/bin")
    (root / "text").write_text("not ELF")
    os.mkfifo(root / "fifo")
    (root / "header").write_bytes(plugin[:40])
    (root / "truncated").write_bytes(plugin[:5000])
    summary = cache.ask("compile", root)
    assert summary["compiled"] == 1
    assert {each["file"]: each["reason"] for each in summary["skipped"]} == {
        str(root / "header"): "its ELF header is damaged",
        str(root / "truncated"): "it is truncated"}


def test_a_list_of_files(local_cache, machine):
    cache = local_cache
    plugin = build_plugin(machine, cache.scratch / "a plugin.so", 1)
    listing = f"/usr/bin\n{machine.system(LOADERS[machine.name])}\n/etc/passwd\nabsent\n\n{plugin}"
    result = cache.tool("compile", "-", stdin=listing)
    assert result.status == 0 and "skipped" not in result.stderr
    assert {image["object"] for image in cache.ask("list")["images"]} == {str(plugin)}


def test_nothing_runs(local_cache, machine):
    cache = local_cache
    source = cache.scratch / "marker.c"
    source.write_text('#include <fcntl.h>\nint main(void) { return creat("ran", 0644); }\n')
    loader = machine.compile(cache.scratch / "loader", source, "-static")
    program = machine.compile(cache.scratch / "program", source, f"-Wl,--dynamic-linker={loader}",
                              "-nostdlib", "-Wl,-e,main,--unresolved-symbols=ignore-all")
    assert cache.ask("compile", program)["compiled"] == 2
    assert not (cache.scratch / "ran").exists()


def test_it_keeps_to_the_limit(local_cache, static_guest):
    cache = local_cache
    folder = cache.scratch / "programs"
    folder.mkdir()
    for n in range(6):
        with open(shutil.copy(static_guest, folder / str(n)), "ab") as file:
            file.write(bytes(n))
    summary = cache.ask("compile", "--max-size", "8M", folder)
    assert summary["compiled"] and "the cache is full" in summary["skipped"][0]["reason"]
    assert cache.ask("stats")["bytes"] <= 8 << 20


def test_a_missing_path_is_an_error(local_cache):
    result = local_cache.tool("compile", "absent")
    assert (result.status, result.stderr) == (1, "qemu-lid: absent: No such file or directory\n")


def test_a_large_image_that_is_written_to_is_checked_again(local_cache, static_guest):
    cache = local_cache
    precompile(cache, static_guest)
    cache.check(static_guest, "answer")
    image = cache.hit(static_guest)
    assert image.stat().st_size > 1 << 20
    with open(image, "r+b") as file:
        file.seek(4096)
        file.write(bytes(64))
    cache.check(static_guest, "answer")
    assert cache.said(static_guest, "the checksum is wrong")


@pytest.mark.parametrize("script", ["exec {0}", "{0}; true"], ids=["process-1", "its-child"])
@pytest.mark.not_in_vm
def test_a_container_that_ends_keeps_its_code(local_cache, static_guest, script):
    cache = local_cache
    container = ["unshare", "-Urpf", "sh", "-c", script.format('"$@"'), "sh",
                 cache.emulator.command]
    assert cache.run(static_guest, "answer", command=container).status == 0
    assert cache.check(static_guest, "answer").blocks("from_cache") > 0
