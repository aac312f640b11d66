# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs cases on the CPU and under the emulator, and shrinks one that differs."""

import functools
import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness import Emulator, compile_c
from instructions import listing
from instructions.listing import Case

SHRINKING_STEPS = 40


@dataclass(frozen=True)
class Outcome:
    """The driver's lines for one case."""

    results: list[str]
    interrupts: set[str]

    def allows(self, other: "Outcome") -> bool:
        return other.results == self.results and other.interrupts <= self.interrupts


def outcomes(stdout: str) -> list[Outcome]:
    found = [Outcome([], set())]
    for line in stdout.splitlines():
        if line.startswith("interrupt"):
            found[-1].interrupts.add(line)
        else:
            found[-1].results.append(line)
        if line.startswith("case"):
            found.append(Outcome([], set()))
    return found


def fields(line: str) -> dict[str, str]:
    """Name what driver.c only numbers."""
    named = {}
    for name, _, value in (word.partition("=") for word in line.split()[1:]):
        array, _, index = name.removesuffix("]").partition("[")
        n = int(index or 0)
        named[listing.GPRS[n] if array == "gpr" else f"ymm{n // 4}[{n % 4}]" if array == "ymm" else
              array if array in ("rip", "cause", "flags", "mxcsr") else f"{array}+{8 * n}"] = value
    return named


def differences(expected: str, actual: str) -> list[str]:
    here = fields(actual)
    return [f"    {name}: {value} on the CPU, {here.get(name)} here"
            for name, value in fields(expected).items() if value != here.get(name)]


def smaller(case: Case) -> Iterator[Case]:
    """Leave out each part, and runs of parts."""
    parts = list(Counter(part for line in case.lines for part in sorted(line.parts)))
    for length in 1, 3, 9, 27:
        for start in range(0, len(parts), length):
            gone = set(parts[start:start + length])
            yield replace(case, lines=[line for line in case.lines if not line.parts & gone])


@dataclass
class Comparison:
    emulator: Emulator
    rounds: int
    flags: Sequence[str] = ()
    threaded: bool = False
    interrupted: bool = False
    without_ldmxcsr: bool = False
    interrupts_seen: int = 0
    death: str = ""  # the emulator's last

    @functools.cached_property
    def driver(self) -> list[Path]:
        return [compile_c(self.emulator.scratch / f"{name}.o", "-c",
                          Path(__file__).with_name(f"{name}.c"))
                for name in ["driver", "values", *["second-thread"] * self.threaded]]

    def command(self, emulated: bool, *options: str) -> list[str]:
        return [str(self.emulator.scratch / "cases"), *options, *["-w"] * self.without_ldmxcsr,
                *["-i" if emulated else "-s"] * self.interrupted, str(self.rounds)]

    def run(self, cases: Sequence[Case], *options: str) -> Iterator[tuple[Outcome, Outcome]]:
        """Yield the CPU's outcome and the emulator's, up to any case in which the latter dies."""
        source = self.emulator.scratch / "cases.s"
        source.write_text(listing.program(cases))
        compile_c(source.with_suffix(""), "-static", "-no-pie", *self.driver, source)
        expected = self.emulator.direct(*self.command(False, *options))
        assert expected.status == 0, expected.stdout[-100:]
        assert len(outcomes(expected.stdout)) == len(cases) + 1
        actual = self.emulator.run(*self.flags, *self.command(True, *options))
        emulated = outcomes(actual.stdout)
        if actual.status:
            del emulated[len(cases):]
            self.death = f"status {actual.status}: {actual.stderr}"
            emulated[-1].results.append(self.death)
        self.interrupts_seen += sum(len(each.interrupts) for each in emulated)
        assert actual.status or len(emulated) == len(cases) + 1
        return zip(outcomes(expected.stdout)[:-1], emulated, strict=False)

    def wrong(self, cases: Sequence[Case]) -> list[Case]:
        """Return those that differ, the shortest first."""
        found = [case for case, (cpu, here) in zip(cases, self.run(cases), strict=False)
                 if not cpu.allows(here)]
        return sorted(found, key=lambda case: len(case.lines))

    def shrink(self, case: Case) -> Case:
        for _ in range(SHRINKING_STEPS):
            found = self.wrong(sorted(smaller(case), key=lambda each: len(each.lines)) or [case])
            if not found or len(found[0].lines) == len(case.lines):
                break
            case = found[0]
        return case

    def first_difference(self, case: Case) -> list[str]:
        (cpu, here), = self.run([case], "-v")
        before = ""
        for expected, actual in zip(cpu.results, here.results, strict=False):
            if expected.startswith("before"):
                before = expected
            if expected.split()[0] != actual.split()[0]:
                return [f"The CPU's next event is '{expected[:60]}', and here '{actual[:300]}'"]
            if expected != actual:
                text = " ".join(each.text for each in listing.resolve(case)[0])
                shown = [f"{name}={value}" for name, value in fields(before).items()
                         if name in (*listing.GPRS, "flags", "mxcsr")
                         or name.startswith("ymm") and name[1:].partition("[")[0] in text]
                return [f"Starting from {' '.join(shown)}", f"'{expected.split()[0]}' differs:",
                        *differences(expected, actual)]
        for seen in here.interrupts - cpu.interrupts:
            nearest = min((differences(each, seen) for each in cpu.interrupts), key=len)
            return [f"A handler saw a state at {fields(seen)['rip']} that the CPU never has. "
                    "From the nearest:", *nearest]
        return ["It passed when run alone.", self.death]

    def explain(self, wrong: Sequence[Case]) -> str:
        case = self.shrink(wrong[0])
        difference = self.first_difference(case)
        again = [f"LID_OUTER_CPU={os.environ.get('LID_OUTER_CPU', '')}", "QEMU_TB_CACHE=off",
                 str(self.emulator.command), *self.flags, *self.command(True, "-v")]
        return "\n".join([
            f"{len(wrong)} cases differ. Seed {case.seed} shrinks to:",
            *(f"    {each.text}" for each in listing.resolve(case)[0]),
            f"r{case.base} points to memory.", *difference, f"To run it: {shlex.join(again)}",
            "Others:", *("; ".join(line.form.text for line in each.lines)[:160]
                         for each in wrong[1:15])])
