# SPDX-License-Identifier: GPL-2.0-or-later
"""Goes through the libraries, package by package, and says what became of each."""

from __future__ import annotations

import json
import os
import signal
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from . import apt, conda, wheels
from .catalog import Catalog, Description
from .elf import Elf
from .finding import described_libraries, libraries_under
from .packages import (
    GUESTS,
    HOSTS,
    PROSE_NAMES,
    FetchError,
    Host,
    Package,
    architecture_of,
    find_tool,
)
from .store import Stage, Store

EXIT_USAGE = 2


@dataclass
class Outcome:
    library: Elf
    package: Package | None = None
    status: str = "planned"
    reason: str = ""

    def fail(self, error: Exception | str) -> None:
        self.status, self.reason = "failed", str(error)

    def as_json(self) -> dict[str, str]:
        fields = {"soname": self.library.soname, "path": str(self.library.path),
                  "status": self.status}
        if self.package:
            fields |= {"source": self.package.source, "package": self.package.name,
                       "version": self.package.version}
        return fields | ({"reason": self.reason} if self.reason else {})

    def as_text(self) -> str:
        origin = (f"{self.package.source}: {self.package.name} {self.package.version}"
                  if self.package else self.library.path)
        return f"  {self.status:8} {self.library.soname} ({origin})" + (
            f": {self.reason}" if self.reason else "")


def package_of(library: Elf, catalog: Catalog) -> Package | None:
    description = catalog.find(library.soname)
    assert description
    guest = architecture_of(library.machine)
    for parent in library.path.parents:
        if package := (wheels.owner(parent, library.path)
                       or conda.owner(parent, library.path, catalog)
                       or apt.owner(parent, library.path, guest, description)):
            return package
    return None


def plan(library: Elf, catalog: Catalog, store: Store) -> Outcome:
    outcome = Outcome(library, package_of(library, catalog))
    if store.has(library):
        outcome.status = "present"
    elif not outcome.package:
        outcome.fail("no package of apt, pip or conda owns it")
    return outcome


def counterpart(guest: Elf, libraries: list[Elf], catalog: Catalog) -> Elf:
    wanted = catalog.find(guest.soname)
    alike = [each for each in libraries if catalog.find(each.soname) == wanted]
    if not alike:
        raise FetchError("the host's build of the package has no such library")
    return min(alike, key=lambda each: (each.soname != guest.soname,
                                        each.path.parent.name != guest.path.parent.name))


def fetch(package: Package, outcomes: list[Outcome], catalog: Catalog, host: Host, store: Store,
          shared: Path) -> None:
    find_tool("patchelf")
    with tempfile.TemporaryDirectory(dir=shared) as scratch:
        unpacked = Path(scratch, "unpacked")
        package.unpack(host, unpacked, shared)
        libraries = [each for each in libraries_under(unpacked) if each.machine == host.machine]
        stage = Stage(Path(scratch, "staged"), host, libraries)
        for outcome in outcomes:
            try:
                build = stage.build(counterpart(outcome.library, libraries, catalog))
                store.add(outcome.library, build, stage)
                outcome.status = "fetched"
            except (FetchError, OSError) as error:
                outcome.fail(error)


def fetch_all(outcomes: list[Outcome], catalog: Catalog, host: Host, store: Store) -> None:
    wanted: dict[Package, list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.package and outcome.status == "planned":
            wanted.setdefault(outcome.package, []).append(outcome)
    with tempfile.TemporaryDirectory(prefix="qemu-lid-fetch-") as shared:
        for number, (package, its) in enumerate(wanted.items(), 1):
            print(f"[{number}/{len(wanted)}] {package.name} {package.version} for {host.name}, "
                  f"with {package.source}", file=sys.stderr, flush=True)
            try:
                fetch(package, its, catalog, host, store, Path(shared))
            except (FetchError, OSError, zipfile.BadZipFile) as error:
                for outcome in its:
                    outcome.fail(error)


def say(text: str, stream: int) -> None:
    """Paths go out as the bytes that they are."""
    with open(stream, "wb", closefd=False) as file:
        file.write(os.fsencode(text) + b"\n")


def main(request_text: str, arguments: list[str]) -> int:
    request = json.loads(request_text)
    into, sysroot, *paths = arguments
    catalog = Catalog([Description(**fields) for fields in request["libraries"]])
    host = next((each for each in HOSTS if request["host"] in (each.name, each.debian)), None)
    if not host:
        say(f"qemu-lid: no such host: '{request['host']}'; try "
            + " or ".join(each.name for each in HOSTS), 2)
        return EXIT_USAGE
    guests = [each for each in GUESTS[host] if request["guest"] in (each.name, "")]
    if not guests:
        say(f"qemu-lid: an {PROSE_NAMES[host]} host runs {PROSE_NAMES[host]} programs itself, so "
            "there is nothing to fetch for them", 2)
        return EXIT_USAGE
    store = Store(Path(os.path.abspath(into)), host)
    os.umask(0o022)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        store.check()
        libraries = {each.path: each for path in paths for each in
                     described_libraries(path, Path(sysroot).resolve() if sysroot else None,
                                         guests, catalog)}
        outcomes = [plan(library, catalog, store) for library in libraries.values()]
        if not request["dry_run"]:
            fetch_all(outcomes, catalog, host, store)
    except (FetchError, OSError) as error:
        say(f"qemu-lid: {error}", 2)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    if request["json"]:
        say(json.dumps({"host": host.name, "store": str(store.path),
                        "libraries": [each.as_json() for each in outcomes]}), 1)
    elif outcomes:
        say("\n".join([f"{store.path}, for {host.name}", *map(Outcome.as_text, outcomes)]), 1)
    else:
        say("No selected LID describes a library there, apart from the C library.", 1)
    return int(any(each.status == "failed" for each in outcomes))
