# SPDX-License-Identifier: GPL-2.0-or-later
"""What Arm asks of native calls: barriers, landing pads and signed return addresses."""

import re
import signal

import pytest
from harness import BUILD, Emulator, run
from passthrough.building import LIBRARIES, MATH, PROBE, passes

FENCED = ["dmb ishst", "call", "dmb ishld"]


@pytest.fixture
def emulator(tmp_path):
    return Emulator("aarch64", tmp_path)


def around_first_call(listing):
    """The barriers on both sides of a gate's call, up to the guest's next access."""
    found, previous = [], ""
    for mnemonic, operands in re.findall(r"^0x\w+: +\w{8} +(\S+) *(.*)", listing, re.M):
        if mnemonic == "tst" and "call" in found:  # the alignment of the return address
            break
        if mnemonic == "dmb":
            found.append(f"dmb {operands.strip()}")
        elif mnemonic in ("bl", "blr") and previous != "ldur":  # not a stub that moves vectors
            found.append("call")
        previous = mnemonic
    return found


@pytest.mark.parametrize("arguments", [["threaded"], []], ids=["threaded", "alone"])
def test_barriers_around_native_calls(emulator, build, probe, arguments):
    program = build.program("ordering.c", *probe.link, "-Wl,--no-as-needed", probe.guest, "-lm")
    log = emulator.scratch / "log"
    result = emulator.run("-d", "out_asm", "-D", log, program, *arguments, env=probe.env)
    assert result.status == 0 and result.native(PROBE, "callbacks") and result.native(MATH)
    blocks = {int(address, 16): code for address, code in re.findall(
        r"guest addr (\w+) \+ tb prologue\n(.*?)\n  -- ", log.read_text(), re.S)}
    found = {kind: around_first_call(blocks[int(address, 16)])
             for kind, address in map(str.split, result.stdout.splitlines())}
    if arguments:
        assert found == {"leaf": FENCED, "full": FENCED, "callback": FENCED,
                         "outputs": ["dmb ishst", "call"], "exact": ["call"]}
    else:
        assert len(found) == 5 and {word for words in found.values() for word in words} == {"call"}


def test_every_object_claims_bti_and_pac():
    """One that does not would turn them off for the whole emulator."""
    objects = [*(BUILD / "aarch64/qemu-obj").glob("lib*.p/*.o")]
    assert any("safe-syscall" in path.name for path in objects)
    notes = run(["readelf", "-n", *objects]).stdout.split("File: ")[1:]
    assert [note for note in notes if "AArch64 feature: BTI, PAC\n" not in note] == []


@pytest.fixture
def guarded_probe(build, emulator):
    return build.library(emulator, "probe.c", host=[
        LIBRARIES / "guard.c", "-mbranch-protection=standard", "-nostartfiles", "-Wl,-z,now"])


@pytest.mark.parametrize("source, flags", [
    ("pointers.c", ["-mavx2", "-fcf-protection=none"]),
    ("faults.c", ["-mcx16", "-fno-builtin"]),
    pytest.param("leaving.cc", [], marks=pytest.mark.long),
    pytest.param("signals.c", [], marks=pytest.mark.long),
], ids=lambda value: value if isinstance(value, str) else "")
def test_with_bti_enforced(emulator, build, guarded_probe, source, flags):
    passes(emulator, build.program(source, *guarded_probe.link, *flags), native=[PROBE],
           env=guarded_probe.env)


def test_bti_is_enforced(emulator, build, guarded_probe):
    program = build.program("faults.c", *guarded_probe.link, "-mcx16", "-fno-builtin")
    result = emulator.run(program, env=guarded_probe.env | {"MISS_LANDING_PAD": 1})
    assert result.status in (-signal.SIGILL, -signal.SIGABRT) and result.stdout == ""
