# SPDX-License-Identifier: GPL-2.0-or-later
"""The ways to run a command and get figures from it."""

import contextlib
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from bench.process import Failure, Launch, run, started, wait_for_exit, wait_readable

PROCESSES = 10


@dataclass(frozen=True)
class Sample:
    costs: list[float]  # one for each row
    output: bytes
    kinds: dict[str, float] = field(default_factory=dict)  # of the instructions counted


Meter = Callable[[Launch], Sample]


def whole_process(launch: Launch) -> Sample:
    finished = run(launch)
    return Sample([finished.seconds], finished.stdout)


def self_timed(launch: Launch) -> Sample:
    """For programs that print their costs, as kernel.h describes."""
    finished = run(launch)
    costs = re.findall(r"^cost \S+ (-?[\d.]+(?:e[-+]\d+)?)$", finished.stderr, re.MULTILINE)
    return Sample([float(cost) for cost in costs], finished.stdout)


def openssl_speed(launch: Launch) -> Sample:
    """Turn the rates of `openssl speed -mr` into the time for each block or operation."""
    if not launch.cpu_time:
        at = launch.argv.index("speed") + 1
        launch = replace(launch, argv=[*launch.argv[:at], "-elapsed", *launch.argv[at:]])
    fields = {line.split(":")[0]: line.split(":")[1:]
              for line in run(launch).stdout.decode(errors="replace").splitlines()}
    try:
        if "+F2" in fields:
            return Sample([1 / float(rate) for rate in fields["+F2"][2:4]], b"")
        return Sample([int(size) / float(rate)
                       for size, rate in zip(fields["+H"], fields["+F"][2:], strict=True)], b"")
    except (KeyError, ValueError, ZeroDivisionError):
        raise Failure("openssl speed printed no rates") from None


def shared_memory(launch: Launch) -> Sample:
    """Total the PSS of ten copies of a program that prints a line, then waits for its input."""
    with contextlib.ExitStack() as stack:
        processes, output = [], b""
        for _ in range(PROCESSES):
            process = stack.enter_context(
                started(launch, subprocess.PIPE, subprocess.PIPE, subprocess.DEVNULL))
            assert process.stdout
            wait_readable(process.stdout.fileno(), launch.timeout)
            line = process.stdout.readline()
            if not line:
                raise Failure("it ended before it was ready")
            output += line
            processes.append(process)
        rollups = "".join(Path(f"/proc/{each.pid}/smaps_rollup").read_text() for each in processes)
        for process in processes:
            assert process.stdin
            process.stdin.close()
            wait_for_exit(process, launch.timeout)
    kibibytes = re.findall(r"^Pss: +(\d+) kB", rollups, re.MULTILINE)
    return Sample([1024 * sum(map(int, kibibytes))], output)
