# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tests of containers and packages share."""

import re
import shutil
from pathlib import Path

from harness import run


def succeed(*command, **options):
    result = run(command, **options)
    assert result.status == 0, result.stdout + result.stderr
    return result.stdout


def make_small_root(root, *programs):
    """Copy some of this machine's programs, their libraries and a shell."""
    for name in "dev", "etc", "proc", "root", "run", "usr/bin":
        (root / name).mkdir(parents=True)
    (root / "bin").symlink_to("usr/bin")
    for program in "sh", *programs:
        path = shutil.copy(Path("/usr/bin", program), root / "usr/bin")
        for library in re.findall(r"(/\S+) \(0x", succeed("ldd", path)):
            copy = root / library.lstrip("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, copy)
    return root
