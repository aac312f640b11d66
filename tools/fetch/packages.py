# SPDX-License-Identifier: GPL-2.0-or-later
"""What the sources of packages share."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path


class FetchError(Exception):
    """Its text is for the user."""


@dataclass(frozen=True)
class Host:
    name: str
    machine: int
    debian: str
    conda: str
    largest_page: int


X86_64 = Host("x86_64", 62, "amd64", "linux-64", 4096)
AARCH64 = Host("aarch64", 183, "arm64", "linux-aarch64", 65536)
HOSTS = [AARCH64, X86_64]
# Those that each host runs, the default first.
GUESTS = {AARCH64: [X86_64], X86_64: [X86_64, AARCH64]}
PROSE_NAMES = {X86_64: "x86-64", AARCH64: "arm64"}


def architecture_of(machine: int) -> Host:
    return next(each for each in HOSTS if each.machine == machine)


@dataclass(frozen=True)
class Package(ABC):
    """A package that is installed in the guest."""

    name: str
    version: str

    @property
    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def unpack(self, host: Host, into: Path, shared: Path) -> None:
        """Make `into`, with the host's build and what it needs. `shared` lasts for the run."""


def checked_word(text: str) -> str:
    """The guest's files name the packages, and must not give a tool options or addresses."""
    if not re.fullmatch(r"\w[\w.+~:!-]*", text):
        raise FetchError(f"{text!r} is not the name or version of a package")
    return text


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "surrogateescape") if path.is_file() else ""
    except OSError:
        return ""


def paragraphs(text: str) -> list[dict[str, str]]:
    """Read the one-line fields of a Debian control file or of Python's metadata."""
    return [dict(re.findall(r"^([\w-]+):[ \t]*(.*?)\s*$", block, re.MULTILINE))
            for block in re.split(r"\n[ \t]*\n", text) if block.strip()]


def find_tool(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise FetchError(f"this needs {' or '.join(names)}, installed outside what is fetched for")


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None,
        check: bool = True) -> subprocess.CompletedProcess[str]:
    # PYTHONPATH may lead into the guest's environment.
    ours = {name: value for name, value in os.environ.items()
            if name not in ("PYTHONPATH", "PYTHONHOME")}
    result = subprocess.run(command, cwd=cwd, env=ours | {"LC_ALL": "C.UTF-8"} | (env or {}),
                            stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace")
    if check and result.returncode:
        raise FetchError(f"{Path(command[0]).name}: {last_words(result.stderr or result.stdout)}")
    return result


def last_words(output: str, count: int = 3) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    return " ".join(line if len(line) < 300 else line[:300] + "..." for line in lines[-count:])
