# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads what the loader would of an ELF file, and relaxes its needs of glibc."""

from __future__ import annotations

import hashlib
import mmap
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PT_LOAD, PT_DYNAMIC, PT_NOTE = 1, 2, 4
DT_NEEDED, DT_STRTAB, DT_SONAME, DT_RPATH, DT_RUNPATH = 1, 5, 14, 15, 29
DT_VERNEED, DT_VERNEEDNUM = 0x6FFFFFFE, 0x6FFFFFFF
NT_GNU_BUILD_ID = 3
VER_FLG_WEAK = 2
# These two and Elf.key are as in lid/judge/native-store.c.
KEY_BYTES, DIGESTED_BYTES = 20, 16384


@dataclass
class Elf:
    path: Path
    machine: int
    soname: str
    identity: str = ""
    needed: list[str] = field(default_factory=list)
    run_path: list[str] = field(default_factory=list)
    glibc_need_flags: list[int] = field(default_factory=list)  # where in the file

    @property
    def key(self) -> str:
        return f"{self.soname.replace('/', '_')}-{self.identity}"


class Image:
    def __init__(self, data: mmap.mmap) -> None:
        self.data = data
        (start,), (count,) = self.unpack("Q", 32), self.unpack("H", 56)
        # Type, offset, address, size in the file, alignment.
        self.segments = [self.unpack("I4xQQ8xQ8xQ", start + 56 * i) for i in range(count)]

    def unpack(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from("<" + layout, self.data, offset)

    def offset_of(self, address: int) -> int:
        for kind, offset, start, size, _ in self.segments:
            if kind == PT_LOAD and start <= address < start + size:
                return offset + address - start
        raise ValueError("an address lies outside the file")

    def string(self, offset: int) -> str:
        return self.data[offset:self.data.find(b"\0", offset)].decode(errors="surrogateescape")

    def dynamic(self) -> Iterator[tuple[int, int]]:
        for kind, offset, _, size, _ in self.segments:
            for at in range(offset, offset + size if kind == PT_DYNAMIC else 0, 16):
                tag, value = self.unpack("QQ", at)
                if not tag:
                    return
                yield tag, value

    def identity(self) -> str:
        for kind, offset, _, size, align in self.segments:
            at, align = offset, 8 if align == 8 else 4
            while kind == PT_NOTE and at + 12 <= offset + size:
                name_size, length, note = self.unpack("III", at)
                start = at + ((12 + name_size + align - 1) & -align)
                if note == NT_GNU_BUILD_ID and length and self.string(at + 12) == "GNU":
                    return self.data[start:start + min(length, KEY_BYTES)].hex()
                at = start + ((length + align - 1) & -align)
        return f"{hashlib.sha1(self.data[:DIGESTED_BYTES]).hexdigest()}-{len(self.data)}"

    def glibc_need_flags(self, tags: dict[int, int], strings: int) -> Iterator[int]:
        need = self.offset_of(tags[DT_VERNEED]) if DT_VERNEED in tags else 0
        for _ in range(min(tags.get(DT_VERNEEDNUM, 0), 256)):
            count, version, following = self.unpack("2xH4xII", need)
            for _ in range(count):
                name, step = self.unpack("II", need + version + 8)
                if self.string(strings + name).startswith("GLIBC_2."):
                    yield need + version + 4
                version += step
            need += following


def parse(path: Path, image: Image) -> Elf:
    elf = Elf(path, image.unpack("H", 18)[0], path.name, image.identity())
    tags = dict(image.dynamic())
    if DT_STRTAB in tags:
        strings = image.offset_of(tags[DT_STRTAB])
        elf.needed = [image.string(strings + value) for tag, value in image.dynamic()
                      if tag == DT_NEEDED]
        if DT_SONAME in tags:
            elf.soname = image.string(strings + tags[DT_SONAME])
        if run_path := tags.get(DT_RUNPATH, tags.get(DT_RPATH)):
            elf.run_path = image.string(strings + run_path).split(":")
        elf.glibc_need_flags = list(image.glibc_need_flags(tags, strings))
    return elf


def read(path: Path) -> Elf | None:
    """Return None for anything but a little-endian 64-bit ELF file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            return parse(path, Image(data)) if data[:6] == b"\x7fELF\2\1" else None
    except (OSError, ValueError, OverflowError, struct.error):
        return None


def make_glibc_versions_optional(path: Path) -> None:
    """Then a missing function stops the load, and a missing version alone does not."""
    elf = read(path)
    with path.open("r+b") as file:
        for offset in elf.glibc_need_flags if elf else []:
            file.seek(offset)
            file.write(struct.pack("<H", VER_FLG_WEAK))
