# SPDX-License-Identifier: GPL-2.0-or-later
"""Fills a store, which lid/judge/native-store.c reads.

Each library gets a directory and a soname made from its contents and from those of what it needs.
So any number of builds can be loaded at once, and two that need the same library share it.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .catalog import HOSTS_OWN
from .elf import Elf, make_glibc_versions_optional
from .packages import FetchError, Host, find_tool, read_text, run


@dataclass
class Build:
    name: str
    files: list[str]  # the library, then all that may be loaded with it


class Stage:
    """Makes builds in a scratch directory, out of unpacked packages."""

    def __init__(self, directory: Path, host: Host, libraries: list[Elf]) -> None:
        self.directory, self.host, self.libraries = directory, host, libraries
        self.builds: dict[Path, Build | None] = {}

    def modules_of(self, library: Elf) -> list[Elf]:
        """Modules are in the directories beside a library that its file names."""
        image, parent = library.path.read_bytes(), library.path.parent
        return [each for each in self.libraries if each.path.parent.parent == parent
                and os.fsencode(f"/{parent.name}/{each.path.parent.name}") in image]

    def needed_by(self, user: Elf) -> dict[str, Build]:
        found = {}
        for name in user.needed:
            library = min((each for each in self.libraries if each.soname == name), default=None,
                          key=lambda each: each.path.parent != user.path.parent)
            if library and not HOSTS_OWN.fullmatch(name):
                found[name] = self.build(library)
        return found

    def write(self, file: Elf, path: str, needed: dict[str, Build], soname: str = "") -> None:
        target = self.directory / path
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.path, target)
        top = "/".join(["$ORIGIN"] + [".."] * path.count("/"))
        edits = [["--replace-needed", name, build.name] for name, build in needed.items()]
        if soname:
            edits.append(["--set-soname", soname])
        # The package's own run path could lead to files that nobody has checked.
        edits.append(["--remove-rpath"])
        if needed:
            edits.append(["--set-rpath", ":".join(f"{top}/{each.name}"
                                                  for each in needed.values())])
        for edit in edits:
            run(find_tool("patchelf"), "--page-size", str(self.host.largest_page), *edit, target,
                cwd=self.directory)
        make_glibc_versions_optional(target)

    def build(self, library: Elf) -> Build:
        if build := self.builds.get(library.path):
            return build
        if library.path in self.builds:
            raise FetchError(f"{library.soname} needs itself, through other libraries")
        self.builds[library.path] = None
        needed, modules = self.needed_by(library), self.modules_of(library)
        digest = hashlib.sha256(repr([each.name for each in needed.values()]).encode())
        for file in library, *modules:
            # Not the whole file, into which conda writes the place where it was unpacked.
            digest.update(os.fsencode(f"{file.key} {file.path.stat().st_size}"))
        name = f"{Path(library.soname).name}-{digest.hexdigest()[:16]}"
        build = self.builds[library.path] = Build(name, [f"{name}/{name}"])
        self.write(library, build.files[0], needed, name)
        others = list(needed.values())
        for module in modules:
            build.files.append(f"{name}/{module.path.parent.name}/{module.path.name}")
            theirs = self.needed_by(module)
            self.write(module, build.files[-1], theirs)
            others += theirs.values()
        build.files = list(dict.fromkeys(build.files + [f for each in others for f in each.files]))
        return build


class Store:
    def __init__(self, path: Path, host: Host) -> None:
        self.path = path
        self.directory = path / host.name

    def check(self) -> None:
        """Say now what would make the emulator pass the store over."""
        for path in self.path, self.directory:
            status = path.lstat() if os.path.lexists(path) else None
            if status and not stat.S_ISDIR(status.st_mode):
                raise FetchError(f"{path} must be a directory, and not a link to one")
            if status and (status.st_uid not in (0, os.geteuid()) or status.st_mode & 0o022):
                raise FetchError(f"{path} must be yours or root's, and writable by nobody else")

    def has(self, guest: Elf) -> bool:
        files = read_text(self.directory / "index" / guest.key).splitlines()
        return bool(files) and all((self.directory / file).is_file() for file in files)

    def add(self, guest: Elf, build: Build, stage: Stage) -> None:
        """Files appear whole, by rename, and the emulator sees none until the last."""
        (self.directory / "index").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=self.directory) as drafts:
            draft = Path(drafts, "file")
            for file in build.files:
                if not (self.directory / file).is_file():
                    shutil.copyfile(stage.directory / file, draft)
                    (self.directory / file).parent.mkdir(parents=True, exist_ok=True)
                    draft.replace(self.directory / file)
            draft.write_text("".join(f"{file}\n" for file in build.files))
            draft.replace(self.directory / "index" / guest.key)
