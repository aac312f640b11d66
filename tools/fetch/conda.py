# SPDX-License-Identifier: GPL-2.0-or-later
"""Libraries of a conda environment."""

from __future__ import annotations

import functools
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .catalog import Catalog
from .packages import FetchError, Host, Package, checked_word, find_tool, read_text, run

Record = dict[str, Any]


@dataclass(frozen=True)
class CondaPackage(Package):
    # The package, then those of its dependencies that must match the guest's too.
    specs: tuple[tuple[str, str, str], ...]
    channels: tuple[str, ...]

    @property
    def source(self) -> str:
        return "conda"

    def unpack(self, host: Host, into: Path, shared: Path) -> None:
        if not self.channels:
            raise FetchError("its record in conda-meta names no channel")
        specs = [f"{checked_word(name)}=={checked_word(version)}"
                 + (f"[build={checked_word(flavour)}*]" if flavour else "")
                 for name, version, flavour in self.specs]
        run(find_tool("micromamba", "mamba", "conda"), "create", "--yes",
            f"--prefix={into}", "--override-channels",
            *(f"--channel={channel}" for channel in self.channels), *specs, cwd=shared,
            env={"CONDA_SUBDIR": host.conda, "CONDA_REGISTER_ENVS": "false",
                 "MAMBA_REGISTER_ENVS": "false"})


@functools.cache
def records(prefix: Path) -> dict[str, Record]:
    found = {}
    for path in sorted(prefix.glob("conda-meta/*.json")):
        try:
            record = json.loads(read_text(path))
            found[record["name"]] = {"files": [], "depends": [], "version": ""} | record
        except (ValueError, KeyError, TypeError) as error:
            raise FetchError(f"{path} is not a record of a conda package: {error}") from error
    return found


def spec_of(record: Record) -> tuple[str, str, str]:
    """A build string is a flavour such as "pthreads_", then a hash that differs by machine."""
    flavour = re.fullmatch(r"(.+?)h[0-9a-f]{7}_.*", str(record.get("build", "")))
    return str(record["name"]), str(record["version"]), flavour[1] if flavour else ""


def channel_of(record: Record) -> str:
    """A name goes through the user's own configuration, so it is better than an address."""
    name, url = str(record.get("channel") or ""), str(record.get("url") or "")
    is_name = re.fullmatch(r"[\w-]+", name) and not url.startswith("file:")
    return name if is_name else url.rsplit("/", 2)[0] or re.sub(r"/(linux-\w+|noarch)$", "", name)


def with_dependencies(prefix: Path, first: Record) -> list[Record]:
    found = [first]
    for record in found:
        for dependency in record["depends"]:
            other = records(prefix).get(re.split(r"[ <>=!\[]", dependency)[0])
            if other and other not in found:
                found.append(other)
    return found


def owner(prefix: Path, file: Path, catalog: Catalog) -> CondaPackage | None:
    for record in records(prefix).values():
        if str(file.relative_to(prefix)) in record["files"]:
            closure = with_dependencies(prefix, record)
            pinned = [each for each in closure if each is record
                      or any(catalog.find(Path(name).name) for name in each["files"])]
            channels = dict.fromkeys(filter(None, map(channel_of, closure)))
            return CondaPackage(record["name"], record["version"], tuple(map(spec_of, pinned)),
                                tuple(channels))
    return None
