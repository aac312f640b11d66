# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds QEMU's source, checks it against the pin and unpacks it."""

import configparser
import hashlib
import os
import shutil
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from . import ROOT, BuildError, cache_dir, locked, notice

PIN_FILE = ROOT / "qemu/pin"
BUILT_PATHS = (
    "accel", "common-user", "configs", "configure", "cpu-common.c", "cpu-target.c", "disas",
    "fpu", "gdbstub", "host", "hw/core", "include", "meson.build", "qobject", "qom", "stubs",
    "target/i386", "tcg", "util", "linux-user",
)
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def pin() -> configparser.SectionProxy:
    parser = configparser.ConfigParser()
    parser.read(PIN_FILE)
    return parser["qemu"]


def file_sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def source_digest(tree: Path) -> str:
    digest = hashlib.sha256()
    for top in (tree / name for name in BUILT_PATHS):
        for path in [top] if top.is_file() else sorted(top.rglob("*")):
            # Debian may strip the prebuilt vDSOs, whose sources are covered.
            if path.is_file() and path.suffix != ".so":
                digest.update(f"{path.relative_to(tree)} {file_sha256(path)}\n".encode())
    return digest.hexdigest()


def unpack(tarball: Path, tree: Path) -> None:
    tree.mkdir()
    command = ["tar", "-xf", str(tarball), "-C", str(tree), "--strip-components=1",
               "--no-same-owner", "--anchored", "--no-wildcards-match-slash", "--exclude=*/roms"]
    if subprocess.run(command).returncode or not (tree / "VERSION").exists():
        raise BuildError(f"{tarball} is not a QEMU source tarball")


def version_of(tree: Path) -> str:
    return (tree / "VERSION").read_text().strip()


def from_apt(scratch: Path) -> Path | None:
    """Download Debian's source package, leaving the machine's apt state alone."""
    mirror = subprocess.run([ROOT / "scripts/debian-mirror"], stdout=subprocess.PIPE, text=True)
    if mirror.returncode:
        return None
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(
        f"deb-src [signed-by={DEBIAN_KEYRING}] {mirror.stdout.strip()} "
        f"{pin()['debian_suite']} main\n")
    apt = ["apt-get", "-qq", "-o", f"Dir::Etc::SourceList={scratch}/sources.list",
           "-o", "Dir::Etc::SourceParts=/dev/null", "-o", f"Dir::State::Lists={scratch}/lists",
           "-o", f"Dir::Cache={scratch}", "-o", "APT::Sandbox::User=root"]
    for action in (["update"], ["source", "--download-only", "qemu"]):
        if subprocess.run(apt + action, cwd=scratch, stdout=subprocess.DEVNULL).returncode:
            return None
    return next(scratch.glob("qemu_*.orig.tar.xz"), None)


def from_upstream(scratch: Path) -> Path | None:
    tarball = scratch / f"qemu-{pin()['version']}.tar.xz"
    try:
        with urllib.request.urlopen(f"https://download.qemu.org/{tarball.name}", timeout=60) as f:
            tarball.write_bytes(f.read())
    except OSError as error:
        notice(f"cannot download {tarball.name}: {error}")
        return None
    return tarball


def download(scratch: Path) -> tuple[Path, bool]:
    """Return a tarball, and whether it claims to be the pinned release."""
    version = pin()["version"]
    notice(f"downloading QEMU {version}")
    debian = from_apt(scratch)
    if debian and file_sha256(debian) == pin()["debian_tarball_sha256"]:
        return debian, True
    if upstream := from_upstream(scratch):
        return upstream, True
    if debian and debian.name.startswith(f"qemu_{version.rpartition('.')[0]}."):
        notice(f"QEMU {version} is gone; using {debian.name}, which apt has verified")
        return debian, False
    raise BuildError(f"cannot get QEMU {version}: name its tarball in QEMU_LID_TARBALL")


def pristine_tree() -> Path:
    """Return the unmodified source, fetching it on first use."""
    tree = cache_dir() / f"qemu-{pin()['version']}"
    named = os.environ.get("QEMU_LID_TARBALL")
    if named and not Path(named).is_file():
        raise BuildError(f"QEMU_LID_TARBALL: {named} is not a file")
    with locked(tree):
        if not tree.exists():
            with tempfile.TemporaryDirectory(dir=tree.parent) as name:
                scratch = Path(name)
                tarball, pinned = (Path(named), True) if named else download(scratch)
                unpack(tarball, scratch / "tree")
                if pinned and source_digest(scratch / "tree") != pin()["source_sha256"]:
                    raise BuildError(f"{tarball.name} does not match the digest in qemu/pin")
                shutil.move(scratch / "tree", tree)
    return tree
