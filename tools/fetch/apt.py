# SPDX-License-Identifier: GPL-2.0-or-later
"""Libraries of a Debian root, or of one like it."""

from __future__ import annotations

import functools
import gzip
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import apt_sources
from .catalog import Description
from .packages import (
    FetchError,
    Host,
    Package,
    checked_word,
    find_tool,
    last_words,
    paragraphs,
    read_text,
    run,
)

HOSTS_OWN = "libc6", "libgcc-s1", "libgcc1"
# The machine's hooks and extra indexes are for its own lists.
CONFIG = """
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Architectures;
#clear Acquire::IndexTargets::deb-src;
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
Acquire::Languages "none";
APT::Sandbox::User "root";
"""
Fields = dict[str, str]


def source_version(version: str) -> str:
    """Each architecture counts its own rebuilds of one source."""
    return re.sub(r"\+b\d+$", "", version)


def source_name(fields: Fields) -> str:
    return fields.get("Source", fields["Package"]).split()[0]


class Archive:
    """A root's sources, with lists of our own for the host's architecture."""

    def __init__(self, root: Path, host: Host, shared: Path) -> None:
        self.host = host
        self.state = state = Path(tempfile.mkdtemp(dir=shared))
        for directory in "lists/partial", "archives/partial":
            (state / directory).mkdir(parents=True)
        (state / "empty").touch()
        (state / "config").write_text(CONFIG)
        apt_sources.write(root, host, state)
        options = {
            "APT::Architecture": host.debian, "APT::Architectures::": host.debian,
            "Dir::State::Lists": state / "lists", "Dir::State::status": state / "empty",
            "Dir::Cache": state, "Dir::Cache::pkgcache": state / "packages.bin",
            "Dir::Etc::SourceList": state / "empty", "Dir::Etc::SourceParts": state / "sources",
            "Dir::Etc::Trusted": state / "absent", "Dir::Etc::TrustedParts": state / "trusted",
        }
        self.options = ["-c", str(state / "config"),
                        *(f"-o{name}={value}" for name, value in options.items())]
        # A source that fails matters only if the package turns out to be missing.
        self.complaints = run(find_tool("apt-get"), *self.options, "-qq", "update", cwd=state,
                              check=False).stderr

    def versions(self, name: str) -> list[Fields]:
        listing = run(find_tool("apt-cache"), *self.options, "show", checked_word(name),
                      cwd=self.state, check=False).stdout
        return [fields for fields in paragraphs(listing) if fields.get("Package") == name]

    def same_version(self, name: str, version: str) -> Fields | None:
        alike = [each for each in self.versions(name)
                 if source_version(each["Version"]) == source_version(version)]
        return min(alike, key=lambda each: each["Version"] != version) if alike else None

    def unpack(self, fields: Fields, into: Path) -> None:
        spec = f"{fields['Package']}={checked_word(fields['Version'])}"
        download = self.state / spec
        download.mkdir(exist_ok=True)
        run(find_tool("apt-get"), *self.options, "-qq", "download", spec, cwd=download)
        for archive in download.glob("*.deb"):
            run(find_tool("dpkg-deb"), "--extract", archive, into, cwd=download)


@functools.cache
def archive_of(root: Path, host: Host, shared: Path) -> Archive:
    return Archive(root, host, shared)


@dataclass(frozen=True)
class Deb(Package):
    root: Path
    guest: Host

    @property
    def source(self) -> str:
        return "apt"

    def find(self, archive: Archive) -> Fields:
        if fields := archive.same_version(self.name, self.version):
            return fields
        others = dict.fromkeys(each["Version"] for each in archive.versions(self.name))
        problem = f"apt has no {self.name} {self.version} for {archive.host.debian}"
        if others:
            problem += f", only {', '.join(others)}: upgrade the guest's"
        if archive.complaints:
            problem += f" ({last_words(archive.complaints, 2)})"
        raise FetchError(problem)

    def unpack(self, host: Host, into: Path, shared: Path) -> None:
        archive = archive_of(self.root, host, shared)
        wanted = [self.find(archive)]
        seen = {self.name, *HOSTS_OWN}
        for fields in wanted:
            archive.unpack(fields, into)
            needs = f"{fields.get('Pre-Depends', '')},{fields.get('Depends', '')}"
            for name in re.findall(r"(?:^|,)\s*([a-z0-9][a-z0-9.+-]+)", needs):
                if name in seen:
                    continue
                seen.add(name)
                other = (archive.same_version(name, version_in(self.root, self.guest, name))
                         or next(iter(archive.versions(name)), None))
                # Libraries, and modules that were split off.
                if other and ("lib" in name or source_name(other) == source_name(wanted[0])):
                    wanted.append(other)


@functools.cache
def installed(root: Path, guest: Host) -> dict[str, str]:
    database = root / "var/lib/dpkg"
    return {fields["Package"]: fields["Version"]
            for path in [database / "status", *database.glob("status.d/*")]
            for fields in paragraphs(read_text(path))
            if "Package" in fields and "Version" in fields
            and fields.get("Architecture") in (guest.debian, "all")}


def version_in(root: Path, guest: Host, name: str) -> str:
    """A root that was only unpacked has no database, but still has the changelogs."""
    if installed(root, guest):
        return installed(root, guest).get(name, "")
    try:
        with gzip.open(root / "usr/share/doc" / name / "changelog.Debian.gz") as changelog:
            match = re.match(rb"\S+ \(([!-~]+)\)", changelog.readline(1024))
    except (OSError, EOFError):
        return ""
    return match[1].decode() if match else ""


@functools.cache
def file_owners(root: Path) -> dict[str, str]:
    """By the path without "usr/", which may or may not be a link."""
    database = root / "var/lib/dpkg"
    return {match: path.stem.partition(":")[0]
            for path in [*database.glob("info/*.list"), *database.glob("status.d/*.md5sums")]
            for match in re.findall(r"^(?:\w+ +|/)(?:usr/)?(.*\.so.*)$", read_text(path), re.M)}


def owner(root: Path, file: Path, guest: Host, description: Description) -> Deb | None:
    path = str(file.relative_to(root)).removeprefix("usr/")
    if file_owners(root):
        names = [file_owners(root).get(path, "")]
    elif description.package and re.match(r"lib/[\w-]+-linux-gnu/", path):
        names = [f"{description.package}t64", description.package]
    else:
        names = []
    return next((Deb(name, version, root, guest) for name in names
                 if name and (version := version_in(root, guest, name))), None)
