# SPDX-License-Identifier: GPL-2.0-or-later
"""Unpacks the ELF files of container images, and runs a command on the folder that holds them.

Usage: images.py ARCHIVE... -- COMMAND...

Files keep their places, because a library is judged with those beside it. Only folders and plain
files are ever made, so no name in an archive can lead out of the folder.
"""

import lzma
import os
import posixpath
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import zlib
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

ELF_MAGIC = b"\x7fELF"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# In Docker's old and new archives, Podman's, and OCI's.
LAYER_NAME = re.compile(r"/([0-9a-f]{64}(/layer)?\.tar|blobs/\w+/[0-9a-f]+)")
MAX_LINK_DEPTH = 8


def normal(name: str) -> str:
    return posixpath.normpath("/" + name.lstrip("/"))


def make_room(folder: Path, name: str) -> Path:
    path = folder / name.lstrip("/")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    return path


def make_links(folder: Path, links: dict[str, str]) -> None:
    for name, target in links.items():
        for _ in range(MAX_LINK_DEPTH):
            target = links.get(target, target)
        source = folder / target.lstrip("/")
        # Without a link, a library at worst gets code that no container uses.
        with suppress(OSError):
            if source.is_file() and name != target:
                os.link(source, make_room(folder, name))


def unpack(stream: IO[bytes], folder: Path, may_have_layers: bool = True) -> None:
    links = {}
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for member in archive:
            name = normal(member.name)
            if member.issym():
                links[name] = normal(posixpath.join(posixpath.dirname(name), member.linkname))
            elif member.islnk():
                links[name] = normal(member.linkname)
            elif member.isfile():
                content = cast(BufferedReader, archive.extractfile(member))
                head = content.peek(len(ELF_MAGIC))
                if head.startswith(ELF_MAGIC):
                    with make_room(folder, name).open("xb") as file:
                        shutil.copyfileobj(content, file)
                elif may_have_layers and LAYER_NAME.fullmatch(name) and head[:1] not in b"{":
                    if head.startswith(ZSTD_MAGIC):
                        raise tarfile.ReadError("a layer is compressed with zstd; save the image "
                                                "as a docker-archive")
                    unpack(content, folder / f"layer-{member.offset}", may_have_layers=False)
    make_links(folder, links)


def unpack_named(name: str, folder: Path) -> None:
    if name == "-" and sys.stdin.isatty():
        sys.exit("qemu-lid: standard input is a terminal, and not an archive")
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as stream:
            unpack(stream, folder)
            # The engine would otherwise report a broken pipe.
            while stream.read(1 << 16):
                pass
    except (tarfile.TarError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        sys.exit(f"qemu-lid: {name}: not a sound archive of an image: {error}")
    except OSError as error:
        sys.exit(f"qemu-lid: cannot unpack {name}: {error.strerror or error}")


def main(arguments: list[str]) -> int:
    split = len(arguments) - 1 - arguments[::-1].index("--")
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    # /tmp is often in memory.
    place = os.environ.get("TMPDIR") or "/var/tmp"
    try:
        with tempfile.TemporaryDirectory(prefix="qemu-lid.", dir=place) as scratch:
            for number, name in enumerate(arguments[:split]):
                unpack_named(name, Path(scratch, str(number)))
            return subprocess.run([*arguments[split + 1:], scratch]).returncode
    except OSError as error:
        sys.exit(f"qemu-lid: {error.filename}: {error.strerror}")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
