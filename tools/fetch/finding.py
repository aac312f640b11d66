# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the described libraries of a directory or a program, without running anything."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from . import elf
from .catalog import Catalog
from .elf import Elf
from .packages import PROSE_NAMES, FetchError, Host, architecture_of

MAX_LINKS = 40


def default_directories(guest: Host) -> list[str]:
    return [f"{top}/{name}" for top in ("/usr/local", "", "/usr")
            for name in (f"lib/{guest.name}-linux-gnu", "lib64", "lib")]


def resolve_in(root: Path, path: Path) -> Path:
    """Follow links as a process would whose root directory is `root`."""
    here, rest, links = root, list(path.parts), 0
    while rest:
        part = rest.pop(0)
        if part == "/":
            here = root
        elif part == "..":
            here = root if here == root else here.parent
        elif os.path.islink(here / part) and links < MAX_LINKS:
            rest[:0] = (here / part).readlink().parts
            links += 1
        else:
            here /= part
    return here


def libraries_under(directory: Path) -> Iterator[Elf]:
    for parent, children, names in os.walk(directory):
        if parent == str(directory):
            children[:] = set(children) - {"dev", "proc", "sys"}
        children.sort()
        for name in sorted(names):
            path = Path(parent, name)
            if ".so" in name and not path.is_symlink() and (library := elf.read(path)):
                yield library


def root_of(path: Path) -> Path:
    return next((parent for parent in path.parents
                 if (parent / "var/lib/dpkg").is_dir() or (parent / "etc/os-release").is_file()),
                Path("/"))


def open_in(root: Path, path: Path, guests: list[Host]) -> Elf | None:
    """As with the emulator's -L, a path is tried in the root first."""
    inside = path.relative_to(root) if path.is_relative_to(root) else path
    candidates = elf.read(resolve_in(root, inside)), elf.read(Path(os.path.realpath(path)))
    return next((each for each in candidates if each
                 and any(each.machine == guest.machine for guest in guests)), None)


def with_needed(first: Elf, root: Path, guest: Host) -> list[Elf]:
    found, seen = [first], {first.soname}
    run_path: list[str] = []
    for each in found:
        origin = str(each.path.parent).replace("\\", r"\\")
        run_path += [re.sub(r"\$(ORIGIN|\{ORIGIN\})", origin, entry) for entry in each.run_path]
        for name in each.needed:
            places = (open_in(root, Path(place, name), [guest])
                      for place in run_path + default_directories(guest))
            if name not in seen and (library := next(filter(None, places), None)):
                found.append(library)
            seen.add(name)
    return found


def with_groups(libraries: list[Elf], guest: Host, catalog: Catalog) -> list[Elf]:
    """A group goes native whole, though the program may name only a part of it."""
    found = list(libraries)
    for library in libraries:
        description = catalog.find(library.soname)
        if description and description.group != description.library:
            for path in sorted(library.path.parent.glob("*.so*")):
                other = catalog.find(path.name)
                if other and other.group == description.group:
                    found += filter(None, [open_in(root_of(path), path, [guest])])
    return found


def described_libraries(name: str, sysroot: Path | None, guests: list[Host],
                        catalog: Catalog) -> list[Elf]:
    path = Path(os.path.abspath(name))
    root = sysroot or root_of(path)
    if path.is_dir():
        libraries = list(libraries_under(path.resolve()))
        # A root may also have a cross compiler's libraries.
        guest = max(guests, key=lambda its: sum(each.machine == its.machine for each in libraries))
    elif program := open_in(root, path, guests):
        guest = architecture_of(program.machine)
        libraries = with_groups(with_needed(program, root, guest), guest, catalog)
    elif path.exists():
        kinds = " or ".join(PROSE_NAMES[each] for each in guests)
        raise FetchError(f"{name} is not a directory, nor an {kinds} program or library")
    else:
        raise FetchError(f"{name}: no such file or directory")
    return [each for each in libraries
            if each.machine == guest.machine and catalog.find(each.soname)]
