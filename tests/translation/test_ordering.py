# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks the barriers in emitted code, since a nested run cannot show reordering.

The regions' own are in tests/listing.
"""

import re
from collections import Counter
from pathlib import Path

import pytest
from harness import BUILD, Emulator, compile_c, run

CF_PARALLEL = 0x8000
SAMPLES = 0x10000000
LAYOUT = ("-no-pie", f"-Wl,--section-start=.samples={SAMPLES:#x}")
INSTALLED_FILE = "/usr/lib/x86_64-linux-gnu/gconv/gconv-modules.cache"

LOAD, STORE = ["load", "dmb ishld"], ["dmb ishst", "store"]
FENCED = {"load": LOAD, "load_byte": LOAD, "load_signed": LOAD, "store": STORE, "store_byte": STORE,
          "other_load": LOAD, "other_store": STORE, "vector_load": LOAD, "vector_store": STORE,
          "fence": ["dmb ish"], "locked": ["dmb ish", "dmb ish"]}
RELEASING = FENCED | {"store": ["tst", "b.eq", *STORE, "stlr"], "store_byte": ["stlrb"]}
ACQUIRING = RELEASING | {"load": ["tst", "b.eq", *LOAD, "ldapr"], "load_byte": ["ldapr"],
                         "load_signed": ["tst", "b.eq", *LOAD, "ldapr"]}


def guest_accesses(listing):
    """The instructions that touch or order guest memory. Others use env, the stack or a pool."""
    found = []
    for word, mnemonic, operands in re.findall(r"^0x\w+: +(\w{8}) +(\S+) *(.*)", listing, re.M):
        if int(word, 16) & 0x3FFFFC00 == 0x38BFC000:  # Capstone 4 does not know LDAPR
            found.append("ldapr")
        elif mnemonic == "dmb":
            found.append(f"dmb {operands.strip()}")
        elif re.match("stlr|tst|b.eq", mnemonic):
            found.append(mnemonic)
        elif re.search(r"\[x(?!19|29)", operands):
            found.append("load" if mnemonic.startswith("ld") else "store")
    return found


def translations(scratch, guest, cpu, *arguments):
    """Maps each sample to the accesses that the AArch64 build emits for it."""
    log = scratch / "log"
    result = Emulator("aarch64", scratch).reported(
        BUILD / "outer/qemu-aarch64", "-cpu", cpu, "-L", BUILD / "aarch64-root",
        BUILD / "aarch64/qemu-x86_64", "-lid", "none", "-d", "out_asm", "-D", log,
        "-dfilter", f"{SAMPLES:#x}+0x1000", *arguments[:-1], guest, arguments[-1])
    assert result.outcome == run([guest, arguments[-1]]).outcome
    names = {int(line.split()[0], 16): line.split()[2]
             for line in run(["nm", "--defined-only", guest]).stdout.splitlines()}
    blocks = re.findall(r"guest addr (\w+) \+ tb prologue\n(.*?)\n  -- ", log.read_text(), re.S)
    return {names[int(address, 16)]: guest_accesses(code) for address, code in blocks}


@pytest.mark.parametrize(("cpu", "flags", "expected"), [
    ("neoverse-n1", [], ACQUIRING),
    ("cortex-a72", [], RELEASING),
    ("neoverse-n1", ["-disable-opt", "ordering"], FENCED),
], ids=["rcpc", "armv8.0", "fences"])
def test_threaded_code_on_aarch64(tmp_path, program, cpu, flags, expected):
    assert translations(tmp_path, program("ordering", *LAYOUT), cpu, "-disable-opt", "regions",
                        *flags, "thread") == expected


@pytest.mark.parametrize(("arguments", "requests", "has_barriers"), [
    (["nothing"], {"main tso": 1, "main default": 1}, False),
    (["thread"], {"main tso": 2, "main default": 1, "other tso": 1}, False),
    (["-disable-opt", "tso", "thread"], {}, True),
], ids=["alone", "threaded", "switched-off"])
def test_hardware_tso(tmp_path, program, arguments, requests, has_barriers):
    emulator = Emulator("aarch64", tmp_path)
    kernel = compile_c(tmp_path / "kernel.so", "-shared", "-fPIC",
                       Path(__file__).with_name("memory-model.c"), compiler=emulator.host_compiler)
    guest = program("ordering", *LAYOUT)
    result = emulator.reported(
        BUILD / "outer/qemu-aarch64", "-cpu", "neoverse-v1", "-L", BUILD / "aarch64-root",
        "-E", f"LD_PRELOAD={kernel}", BUILD / "aarch64/qemu-x86_64", "-U", "LD_PRELOAD",
        "-d", "out_asm", "-D", tmp_path / "log", "-dfilter", f"{SAMPLES:#x}+1", *arguments[:-1],
        guest, arguments[-1])
    assert result.stdout == run([guest, arguments[-1]]).stdout
    assert Counter(result.stderr.splitlines()) == requests
    # LDAPUR, which the first sample becomes, is unknown to Capstone 4.
    assert bool(re.search(r": +d94\w{5} ", (tmp_path / "log").read_text())) == has_barriers


def test_single_threaded_code_on_aarch64(tmp_path, program):
    found = translations(tmp_path, program("ordering", *LAYOUT), "neoverse-n1", "nothing")
    assert found.keys() == FENCED.keys()
    assert set().union(*found.values()) <= {"load", "store", "tst"}
    assert (found["load"], found["store"]) == (["load"], ["store"])


def orderings(emulator, program, flags, sharing):
    """Whether each run of the first sample was ordered."""
    result = emulator.run("-lid", "none", "-d", "exec", "-dfilter", f"{SAMPLES:#x}+1", *flags,
                          program("ordering", *LAYOUT), *sharing)
    cflags = re.findall(r"/(\w{8})\] ", result.stderr)
    assert result.status == 0
    return {bool(int(word, 16) & CF_PARALLEL) for word in cflags}


@pytest.mark.parametrize(("flags", "sharing", "ordered"), [
    ([], ["nothing"], False),
    ([], ["file", INSTALLED_FILE], False),
    (["-disable-opt", "serial"], ["file", INSTALLED_FILE], True),
    ([], ["file", "data"], True),
    ([], ["anonymous"], True),
    ([], ["thread"], True),
], ids=["nothing", "installed", "switched-off", "file", "anonymous", "thread"])
def test_what_turns_ordering_on(emulator, program, flags, sharing, ordered):
    (emulator.scratch / "data").write_text("another process may write this")
    assert orderings(emulator, program, flags, sharing) == {ordered}


@pytest.mark.parametrize(("prefix", "name", "ordered"), [
    (None, "root/usr/lib/data", True),
    ("link", "root/usr/lib/data", False),
    ("root", "root/usr/library/data", True),
    ("root", "root/home/usr/lib/data", True),
])
def test_only_real_installed_directories_count(emulator, program, prefix, name, ordered):
    data = emulator.scratch / name
    data.parent.mkdir(parents=True)
    data.write_text("text")
    (emulator.scratch / "link").symlink_to("root")
    flags = ["-L", emulator.scratch / prefix] if prefix else []
    assert orderings(emulator, program, flags, ["file", data]) == {ordered}


@pytest.mark.parametrize("cpu", ["cortex-a72", "neoverse-n1", "neoverse-v1"])
def test_aligned_vector_moves_are_atomic(tmp_path, program, monkeypatch, cpu):
    monkeypatch.setenv("LID_OUTER_CPU", cpu)
    result = Emulator("aarch64", tmp_path).same_as_direct(program("atomic-moves", "-O2"))
    assert result.stdout.startswith("0 torn") and result.stdout.count("a fault") == 3
