# SPDX-License-Identifier: GPL-2.0-or-later
"""Starts a measured command, and leaves nothing of it running."""

import contextlib
import ctypes
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

PR_SET_CHILD_SUBREAPER = 36
ORPHAN_SECONDS = 60


class Failure(Exception):
    """A run that gives no figure."""


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    cwd: Path
    timeout: float
    cpu_time: bool = False


@dataclass(frozen=True)
class Finished:
    seconds: float
    stdout: bytes
    stderr: str


def adopt_orphans() -> None:
    """The cache's writer outlives its program, and must not run during the next measurement."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def wait_for_orphans() -> None:
    deadline = time.monotonic() + ORPHAN_SECONDS
    with contextlib.suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.002)


@contextlib.contextmanager
def started(launch: Launch, stdin: int, stdout: int | IO[bytes],
            stderr: int | IO[bytes]) -> Iterator["subprocess.Popen[bytes]"]:
    try:
        process = subprocess.Popen(launch.argv, env=launch.env, cwd=launch.cwd, stdin=stdin,
                                   stdout=stdout, stderr=stderr, start_new_session=True)
    except OSError as error:
        raise Failure(f"cannot run {launch.argv[0]}: {error.strerror}") from None
    with process:
        try:
            yield process
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def wait_readable(fd: int, timeout: float) -> None:
    if not select.select([fd], [], [], timeout)[0]:
        raise Failure(f"no result after {timeout:g} s")


def wait_for_exit(process: "subprocess.Popen[bytes]", timeout: float) -> float:
    """Return the CPU time that it and its children used."""
    with open(os.pidfd_open(process.pid), "rb", buffering=0) as pidfd:
        wait_readable(pidfd.fileno(), timeout)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime


def run(launch: Launch) -> Finished:
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        with started(launch, subprocess.DEVNULL, stdout, stderr) as process:
            cpu = wait_for_exit(process, launch.timeout)
            wall = time.perf_counter() - start
        stdout.seek(0)
        stderr.seek(0)
        finished = Finished(cpu if launch.cpu_time else wall, stdout.read(),
                            stderr.read().decode(errors="replace"))
    if status := process.returncode:
        cause = f"exit status {status}" if status > 0 else f"signal {-status}"
        raise Failure(": ".join([cause, *finished.stderr.strip().splitlines()[-1:]]))
    return finished
