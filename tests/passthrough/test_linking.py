# SPDX-License-Identifier: GPL-2.0-or-later
"""However a program is linked and loaded, each call reaches the function that it would have."""

import random
import shutil
import struct

import pytest
from passthrough.building import (
    CRYPTO,
    LIBRARIES,
    MATH,
    PROBE,
    SQLITE,
    WHICH,
    assert_native,
    passes,
    reason,
    x86_guest_only,
)

GNU_EXTENSIONS = "-DGNU_EXTENSIONS", f"-Wl,--version-script={LIBRARIES}/which.map"
LINK_MODES = {
    "lazy": ["-Wl,-z,lazy"],
    "now": ["-Wl,-z,now"],
    "no-plt": ["-fno-plt"],
    "plt-sec": ["-fcf-protection", "-Wl,-z,ibtplt"],
    "no-pie": ["-fno-pie", "-no-pie"],
    "sysv-hash": ["-Wl,--hash-style=sysv,-z,noseparate-code"],
}


def assert_every_route_is_native(emulator, program, env):
    expected = emulator.expected(program, env=env)
    actual = emulator.run(program, env=env)
    assert expected.stdout.count("guest") == 16
    assert actual.outcome == (0, expected.stdout.replace("guest", "host"), "")
    assert actual.native(WHICH) == 24


@pytest.mark.parametrize("mode", LINK_MODES)
def test_link_mode(emulator, build, mode):
    flags = LINK_MODES[mode]
    if mode == "plt-sec" and emulator.guest.is_foreign:
        flags = ["-mbranch-protection=standard", "-Wl,-z,force-bti,-z,pac-plt"]
    library_flags = [flag for flag in flags if flag.startswith("-Wl,")]
    which = build.library(emulator, "which.c", *GNU_EXTENSIONS, *library_flags)
    program = build.program("routes.c", "-mno-red-zone", *which.link, *flags)
    assert_every_route_is_native(emulator, program, which.env)


def without_section_headers(source, target):
    image = bytearray(source.read_bytes())
    (offset,) = struct.unpack_from("<Q", image, 0x28)
    struct.pack_into("<Q", image, 0x28, 0)
    struct.pack_into("<HHH", image, 0x3a, 0, 0, 0)
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(image[:offset])
    target.chmod(0o755)
    return target


def test_no_section_headers(emulator, build, tmp_path):
    which = build.library(emulator, "which.c", *GNU_EXTENSIONS)
    linked = which.guest
    which.guest = without_section_headers(which.guest, tmp_path / "guest" / WHICH)
    which.host = without_section_headers(which.host, tmp_path / "host" / WHICH)
    program = build.program("routes.c", "-mno-red-zone", linked, which.link[1])
    assert_every_route_is_native(emulator, without_section_headers(program, tmp_path / "routes"),
                                 which.env)


def preloading(emulator, library):
    if emulator.guest.is_foreign:
        return {"QEMU_SET_ENV": f"LD_PRELOAD={library}"}
    return {"LD_PRELOAD": library}


@pytest.mark.parametrize("how", ["defined", "preloaded"])
def test_replaced_functions_win(emulator, build, how):
    flags = "-fno-builtin", "-lsqlite3", "-lm"
    if how == "defined":
        program = build.program("impostor-user.c", LIBRARIES / "impostor.c", *flags)
        preload = ""
    else:
        program = build.program("impostor-user.c", *flags)
        preload = build.shared("impostor.so", "impostor.c")
    expected = emulator.expected(program, env=preloading(emulator, preload))
    actual = emulator.run("-E", f"LD_PRELOAD={preload}", program)
    assert "0x1.5p+5" in expected.stdout and "the impostor opens" in expected.stdout
    assert actual.outcome == expected.outcome
    assert actual.native(SQLITE) > 0 and actual.native(MATH) > 0


@pytest.mark.parametrize("how", ["defined", "preloaded"])
def test_replaced_malloc(emulator, build, how):
    sources, preload = [LIBRARIES / "own-heap.c"], ""
    if how == "preloaded":
        sources, preload = [], build.shared("heap.so", "own-heap.c", "-fno-builtin")
    program = build.program("shared-state.c", *sources, "-fno-builtin", "-lsqlite3", "-lcrypto",
                            *build.blas, "-lm")
    command = program, "sqlite_variable", "openssl_streams", "openssl_heap"
    expected = emulator.expected(*command, env=preloading(emulator, preload))
    actual = emulator.run("-E", f"LD_PRELOAD={preload}", "-lid", "sqlite", "-lid", "openssl",
                          *command)
    assert expected.status == 0
    assert actual.outcome == expected.outcome
    assert_native(actual, [SQLITE, CRYPTO])


def test_replaced_clock_keeps_its_users_emulated(emulator, build):
    preload = build.shared("clock.so", "stopped-clock.c")
    result = emulator.run("-E", f"LD_PRELOAD={preload}", emulator.guest.system("/usr/bin/sqlite3"),
                          ":memory:", "SELECT date('now')")
    assert result.outcome == (0, "1970-01-02\n", "")
    assert "gettimeofday" in reason(result, SQLITE)


@pytest.mark.parametrize("scenario, native", [
    ("reopen", WHICH), ("reopen_sqlite", SQLITE), ("two_copies", WHICH),
    ("replaced_on_disk", WHICH),
])
def test_loading(emulator, build, which, tmp_path, scenario, native):
    newer = build.library(emulator, "which.c", guest=["-DVERSION=21", "-DEXTRA"])
    shutil.copy(which.guest, tmp_path / "first.so")
    shutil.copy(which.guest, tmp_path / "second.so")
    shutil.copy(newer.guest, tmp_path / "newer.so")
    passes(emulator, build.program("loading.c"), scenario, native=[native], env=which.env)


def test_a_library_that_never_stays_is_left_emulated_until_it_does(emulator, build):
    """The host's copy is so slow to load that any machine's stays are brief."""
    which = build.library(emulator, "which.c", host=["-DSLOW_TO_LOAD"])
    shutil.copy(which.guest, emulator.scratch / "first.so")
    result = passes(emulator, build.program("loading.c"), "churn", native=[WHICH], env=which.env)
    assert "unloaded too soon" in result.libraries(WHICH)[1]["reason"]
    assert (emulator.scratch / "side").read_text() == "host"


@x86_guest_only
def test_musl_guest(emulator, build, probe):
    probe.guest = build.shared(PROBE, "probe.c", compiler=["musl-gcc"])
    program = build.program("two-libcs.c", "-DCONSTANT_STDOUT", *probe.link,
                            compiler=["musl-gcc"])
    # musl looks in LD_LIBRARY_PATH before DT_RPATH.
    expected = emulator.direct(program)
    actual = emulator.run("-U", "LD_LIBRARY_PATH", program, env=probe.env)
    assert expected.status == 0
    assert actual.outcome == expected.outcome
    assert all(library["mode"] == "native" or library["reason"]
               for library in actual.libraries(PROBE))
    assert actual.libraries(PROBE)


def test_static_program(emulator, build):
    program = build.program("impostor-user.c", "-static", "-fno-builtin", "-lsqlite3", "-lm")
    result = passes(emulator, program, native=[])
    assert [report["libraries"] for report in result.reports] == [[]]


def test_guest_base_keeps_libraries_emulated(emulator, which, side):
    result = passes(emulator, side, flags=["-B", "0x100000000"], native=[], env=which.env)
    assert "-B" in reason(result, WHICH)


def damaged(image, generator):
    """Damage the parts that are parsed: the headers and tables first, the dynamic section last."""
    image = bytearray(image)
    if generator.random() < 0.1:
        return image[:generator.randrange(1, len(image))]
    for _ in range(generator.randint(1, 6)):
        start, end = generator.choice([(16, 0x300), (0x200, 0x700), (0x2d00, len(image) - 8)])
        value = generator.choice([0, 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1,
                                  generator.randrange(len(image) * 2)])
        struct.pack_into("<Q", image, generator.randrange(start, end) & ~3, value)
    return image


def test_malformed_libraries(emulator, build, tmp_path):
    which = build.library(emulator, "which.c", *GNU_EXTENSIONS,
                          guest=["-Wl,-z,separate-code,-z,max-page-size=4096"])
    generator = random.Random(1)
    names = [f"{number}.so" for number in range(400)]
    for name in names:
        (tmp_path / name).write_bytes(damaged(which.guest.read_bytes(), generator))
    result = passes(emulator, build.program("map-files.c"), *names, native=[], env=which.env)
    assert result.libraries(WHICH)
