# SPDX-License-Identifier: GPL-2.0-or-later
"""Fetches, patches and builds the pinned QEMU."""

import contextlib
import fcntl
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BuildError(Exception):
    """A failure that the user can act on; shown without a traceback."""


def cache_dir() -> Path:
    """Return the download cache, which all checkouts share."""
    if named := os.environ.get("QEMU_LID_DOWNLOADS"):
        Path(named).mkdir(parents=True, exist_ok=True)
        return Path(named).resolve()
    # A launcher may start a rebuild with its guest's $HOME.
    remembered = ROOT / "build/downloads"
    if remembered.exists():
        return remembered.resolve()
    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "qemu-lid-build")
    path.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):
        remembered.unlink(missing_ok=True)
        remembered.symlink_to(path.resolve())
    return path.resolve()


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep concurrent builds from changing `path` together."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path.with_name(path.name + ".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def write_if_changed(path: Path, content: bytes) -> bool:
    """Leave an unchanged file's date alone, so that Ninja rebuilds nothing."""
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return True


def notice(message: str) -> None:
    print(f"qemu-lid: {message}", file=sys.stderr)


def run_main(main: Callable[[], None]) -> None:
    try:
        main()
    except BuildError as error:
        notice(f"error: {error}")
        sys.exit(1)
