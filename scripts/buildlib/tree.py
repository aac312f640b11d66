# SPDX-License-Identifier: GPL-2.0-or-later
"""Keeps a patched copy of QEMU's source in step with the series."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import ROOT, BuildError, locked, notice, write_if_changed
from .series import Patch, merge, patched_paths, patched_text, read_series
from .source import pristine_tree, version_of

# Our directories that QEMU's build sees, under qemu-lid/.
LINKED = ("lid", "lidc", "linux-user", "target", "tcg", "tools")


class Tree:
    """A working copy. .applied/ holds each patched file as the series last left it."""

    def __init__(self, path: Path, stock: bool = False, fixes: Sequence[str] = ()):
        self.path = path.resolve()
        self.applied = self.path / ".applied"
        self.pristine = pristine_tree()
        self.stock = stock
        self.fixes = fixes  # patches that a stock tree gets all the same

    def expected(self, path: str) -> Path:
        return self.applied / path if (self.applied / path).exists() else self.pristine / path

    def edited_paths(self) -> list[str]:
        """Return QEMU's files that were changed here and not exported."""
        edited = []
        for original in self.pristine.rglob("*"):
            path = str(original.relative_to(self.pristine))
            copy = self.path / path
            if (original.is_file() and copy.stat().st_mtime != original.stat().st_mtime
                    and copy.read_bytes() != self.expected(path).read_bytes()):
                edited.append(path)
        return sorted(edited)

    def apply(self) -> None:
        # The first patch only lets the build do without firmware; stock needs it too.
        patches = [patch for n, patch in enumerate(read_series())
                   if not self.stock or n == 0 or patch.name in self.fixes]
        with locked(self.path):
            if self.path.exists() and version_of(self.path) != version_of(self.pristine):
                backup = self.path.with_name(f"{self.path.name}-{version_of(self.path)}")
                notice(f"the pin has moved; the old tree is now {backup}")
                self.path.rename(backup)
            if not self.path.exists():
                self.create()
            if not self.stock:
                self.link_our_files()
            stamp = self.path / ".series"
            digest = hashlib.sha256(repr(patches).encode()).hexdigest()
            if not stamp.exists() or stamp.read_text() != digest:
                self.update(patches)
                stamp.write_text(digest)

    def create(self) -> None:
        partial = self.path.with_name(self.path.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(self.pristine, partial, symlinks=True)
        # Ninja goes by dates, and objects of an earlier release may be newer than this one.
        if any(self.path.parent.glob(f"{self.path.name}-[0-9]*")):
            for path in partial.rglob("*"):
                os.utime(path, follow_symlinks=False)
        partial.rename(self.path)

    def link_our_files(self) -> None:
        links = self.path / "qemu-lid"
        links.mkdir(exist_ok=True)
        for target in [*LINKED, "qemu/meson.build", "VERSION"]:
            link = links / Path(target).name
            if not link.is_symlink() or link.readlink() != ROOT / target:
                link.unlink(missing_ok=True)
                link.symlink_to(ROOT / target)

    def update(self, patches: list[Patch]) -> None:
        """Bring the patched files up to date, keeping edits that were not exported."""
        earlier = {str(path.relative_to(self.applied))
                   for path in self.applied.rglob("*") if path.is_file()}
        for path in sorted(earlier | patched_paths(patches)):
            wanted = patched_text(self.pristine, patches, path)
            merged, clean = merge((self.path / path).read_text(),
                                  self.expected(path).read_text(), wanted)
            write_if_changed(self.path / path, merged.encode())
            write_if_changed(self.applied / path, wanted.encode())
            if not clean:
                raise BuildError(f"the series conflicts with your edits: see {self.path / path}")
