# SPDX-License-Identifier: GPL-2.0-or-later
"""Gives apt a root's sources and keys, for another architecture."""

from __future__ import annotations

import re
from pathlib import Path

from .finding import resolve_in
from .packages import X86_64, Host, read_text

MACHINE = Path("/")


def files_in(root: Path, name: str, *suffixes: str) -> list[Path]:
    """Return etc/apt/NAME and the files of NAME.d."""
    parts = sorted(resolve_in(root, Path(f"etc/apt/{name}.d")).glob("*"))
    names = [Path("etc/apt", name),
             *(Path(f"etc/apt/{name}.d", part.name) for part in parts if part.suffix in suffixes)]
    return [name for name in names if resolve_in(root, name).is_file()]


def sources_of(root: Path) -> list[tuple[str, str]]:
    texts = [(name.suffix, read_text(resolve_in(root, name)))
             for name in files_in(root, "sources.list", ".list", ".sources")]
    return [each for each in texts if re.search(r"(?im)^\s*(deb\s|types:)", each[1])]


def codename(root: Path) -> str:
    release = read_text(resolve_in(root, Path("etc/os-release")))
    match = re.search(r"^VERSION_CODENAME=\"?([a-z]+)", release, re.MULTILINE)
    return match[1] if match else ""


def for_host(text: str, host: Host) -> str:
    text = re.sub(r"(?im)^architectures[\w-]*:.*\n?", "", text)
    text = re.sub(r"\[\s*\]", "", re.sub(r"\barch[+-]?=[\w,-]+", "", text))
    # Ubuntu keeps its other architectures on another server.
    if host == X86_64:
        return re.sub(r"//[\w.-]*ports\.ubuntu\.com/ubuntu-ports\b", "//archive.ubuntu.com/ubuntu",
                      text)
    return re.sub(r"//[\w.-]*(archive|security)\.ubuntu\.com/ubuntu\b",
                  "//ports.ubuntu.com/ubuntu-ports", text)


def write(root: Path, host: Host, state: Path) -> None:
    """Fill state/sources and state/trusted. A root's apt.conf could run commands, so is left."""
    for directory in "sources", "trusted":
        (state / directory).mkdir()

    def find_key(path: re.Match[str]) -> str:
        key = resolve_in(root, Path(path[0]))
        if not key.is_file():
            return path[0]
        link = state / f"key-{len(list(state.glob('key-*')))}{Path(path[0]).suffix}"
        link.symlink_to(key)
        return links.setdefault(key, str(link))

    links: dict[Path, str] = {}
    sources = sources_of(root)
    if not sources:
        theirs, ours = codename(root), codename(MACHINE)
        sources = [(suffix, re.sub(rf"\b{ours}\b", theirs, text) if theirs and ours else text)
                   for suffix, text in sources_of(MACHINE)]
    for number, (suffix, text) in enumerate(sources):
        text = re.sub(r"(?i)signed-by(=[^\s\]]*|:[ \t]*/.*)",
                      lambda option: re.sub(r"/[^\s,]+", find_key, option[0]), for_host(text, host))
        (state / f"sources/{number}{suffix}").write_text(text, "utf-8", "surrogateescape")
    keys = [resolve_in(place, name) for place in {root, MACHINE}
            for name in files_in(place, "trusted.gpg", ".gpg", ".asc")]
    for number, key in enumerate(keys):
        (state / f"trusted/{number}{'.asc' if key.suffix == '.asc' else '.gpg'}").symlink_to(key)
