# SPDX-License-Identifier: GPL-2.0-or-later
"""Boots the virtual machine, and hands it commands. init.c has the other side."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from buildlib import ROOT, BuildError

from . import kernels

LIBRARIES = ROOT / "build/sysroot-aarch64/usr/lib/aarch64-linux-gnu"
POLL_SECONDS = 0.02


def words(strings: Iterable[str | Path]) -> bytes:
    return b"".join(os.fsencode(string) + b"\0" for string in strings)


def make_initrd(directory: Path, kernel: kernels.Kernel, writable: list[Path]) -> Path:
    files = directory / "initrd.d"
    files.mkdir()
    kernels.run("aarch64-linux-gnu-gcc", "-static", "-O", "-D_GNU_SOURCE", "-Wall", "-Werror",
                "-o", files / "init", Path(__file__).with_name("init.c"))
    (files / "paths").write_bytes(words([LIBRARIES.resolve(), *writable]))
    for module in kernel.modules:
        shutil.copy(module, files)
    subprocess.run(["cpio", "--quiet", "--create", "--null", "--format=newc", "--file=../initrd"],
                   input=words(os.listdir(files)), cwd=files, check=True)
    return directory / "initrd"


def share(tag: str, path: Path, options: str = "") -> list[str]:
    escaped = str(path).replace(",", ",,")
    return ["-virtfs",
            f"local,mount_tag={tag},path={escaped},security_model=none,multidevs=remap{options}"]


@dataclass
class Machine:
    """A running machine, known by its directory, so that other processes can use it."""

    directory: Path

    def console(self) -> str:
        return (self.directory / "console").read_text(errors="replace")

    def pause(self) -> None:
        """Wait a moment for a machine that should be running."""
        time.sleep(POLL_SECONDS)
        self.type_in("")

    def type_in(self, text: str) -> None:
        try:
            keyboard = os.open(self.directory / "keyboard", os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            raise BuildError("the virtual machine has stopped:\n" + self.console()) from None
        os.write(keyboard, os.fsencode(text))
        os.close(keyboard)

    def run(self, command: list[str], env: Mapping[str, str], stdin: bytes, stdout: BinaryIO,
            stderr: BinaryIO) -> int:
        """Run an arm64 program in the current directory. A signal gives a negative status."""
        with tempfile.TemporaryDirectory(dir=self.directory) as name:
            job = Path(name)
            (job / "command").write_bytes(words(command))
            (job / "environment").write_bytes(words(f"{key}={env[key]}" for key in env))
            (job / "directory").write_bytes(words([Path.cwd()]))
            (job / "stdin").write_bytes(stdin)
            (job / "stdout").touch()
            if os.path.sameopenfile(stdout.fileno(), stderr.fileno()):
                (job / "stderr").symlink_to("stdout")
                outputs = {"stdout": stdout}
            else:
                (job / "stderr").touch()
                outputs = {"stdout": stdout, "stderr": stderr}
            readers = {(job / file).open("rb"): stream for file, stream in outputs.items()}
            self.type_in(f"{job}\n")
            finished = False
            while not finished:
                self.pause()
                finished = (job / "status").exists()
                for reader, stream in readers.items():
                    stream.write(reader.read())
                    stream.flush()
            return os.waitstatus_to_exitcode(int((job / "status").read_text()))


@contextmanager
def boot(kernel_name: str, cpu: str, cpu_count: int, writable: Iterable[Path]) -> Iterator[Machine]:
    """The machine sees the host's files, but only writes under `writable` reach the host."""
    kernel = kernels.get(kernel_name)
    with tempfile.TemporaryDirectory(prefix="arm-kernel.") as name:
        machine = Machine(Path(name).resolve())
        paths = sorted({machine.directory, *(path.resolve() for path in writable)})
        command: list[str | Path] = [
            "qemu-system-aarch64", "-nodefaults", "-display", "none", "-nic", "none", "-no-reboot",
            "-machine", "virt,gic-version=3", "-cpu", cpu, "-smp", str(cpu_count), "-m", "4G",
            "-chardev", "stdio,id=console,signal=off", "-serial", "chardev:console",
            "-kernel", kernel.image, "-initrd", make_initrd(machine.directory, kernel, paths),
            "-append", "console=ttyAMA0 quiet panic=-1 cryptomgr.notests",
            *share("root", Path("/"), ",readonly=on")]
        for number, path in enumerate(paths):
            command += share(f"writable{number}", path)

        # Only the machine holds the pipe open, so a client can tell when it has gone.
        os.mkfifo(machine.directory / "keyboard")
        with ((machine.directory / "keyboard").open("r+b", buffering=0) as keyboard,
              (machine.directory / "console").open("wb") as console):
            process = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command],
                                       stdin=keyboard, stdout=console, stderr=console)
        try:
            while "ready for jobs" not in machine.console():
                machine.pause()
            yield machine
        finally:
            process.kill()
            process.wait()
