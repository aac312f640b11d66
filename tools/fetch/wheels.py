# SPDX-License-Identifier: GPL-2.0-or-later
"""Libraries that came in a wheel."""

from __future__ import annotations

import csv
import functools
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from .packages import Host, Package, checked_word, find_tool, paragraphs, read_text, run

NEWEST_GLIBC = 41


@dataclass(frozen=True)
class Wheel(Package):
    tag: str

    @property
    def source(self) -> str:
        return "pip"

    def pip_options(self, host: Host) -> list[str]:
        python, abi, platform = (checked_word(self.tag) + "--").split("-")[:3]
        # A release may have wheels for several glibcs, with other libraries in them.
        own = re.search(r"manylinux_2_(\d+)", platform)
        closest = int(own[1]) if own else 17
        minors = sorted(range(17, NEWEST_GLIBC + 1), key=lambda minor: abs(minor - closest))
        platforms = [*(f"manylinux_2_{minor}" for minor in minors), "manylinux2014",
                     "manylinux2010", "manylinux1", "linux"]
        options = [f"--platform={each}_{host.name}" for each in platforms]
        if version := re.fullmatch(r"([a-z]+)(\d)(\d+)", python):
            options += [f"--implementation={version[1]}", f"--abi={abi}"]
            if abi not in ("abi3", "none"):
                options += [f"--python-version={version[2]}.{version[3]}"]
        return options

    def unpack(self, host: Host, into: Path, shared: Path) -> None:
        into.mkdir()
        run(find_tool("pip3", "pip"), "download", "--quiet", "--no-deps", "--no-input",
            "--disable-pip-version-check", "--only-binary=:all:", "--ignore-requires-python",
            f"--dest={into}", *self.pip_options(host),
            f"{checked_word(self.name)}=={checked_word(self.version)}", cwd=shared)
        for wheel in list(into.glob("*.whl")):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(into, [name for name in archive.namelist() if ".so" in name])


@functools.cache
def owners(site: Path) -> dict[str, Wheel]:
    found = {}
    for record in site.glob("*.dist-info/RECORD"):
        about = next(iter(paragraphs(read_text(record.with_name("METADATA")))), {})
        tag = re.search(r"^Tag:\s*(\S+)", read_text(record.with_name("WHEEL")), re.MULTILINE)
        if tag and "Name" in about and "Version" in about:
            lines = [line for line in read_text(record).splitlines() if ".so" in line]
            for row in csv.reader(lines):
                found[row[0]] = Wheel(about["Name"], about["Version"], tag[1])
    return found


def owner(site: Path, file: Path) -> Wheel | None:
    return owners(site).get(str(file.relative_to(site)))
