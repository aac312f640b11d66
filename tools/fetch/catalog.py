# SPDX-License-Identifier: GPL-2.0-or-later
"""Which sonames the selected LIDs describe. The rules are those of lid/format/sonames.c."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

WHEEL_HASH = re.compile(r"-[0-9a-f]{8}(?=[.-])")
# A process has one C library and one unwinder: the emulator's.
HOSTS_OWN = re.compile(
    r"(lib(c|m|dl|pthread|rt|util|resolv|anl|mvec|gcc_s)|ld-linux[\w-]*)\.so\.\d+")


@dataclass(frozen=True)
class Description:
    pattern: str
    library: str
    group: str
    package: str


def forms(soname: str) -> list[str]:
    plain = WHEEL_HASH.sub("", soname)
    found = [soname, plain]
    while plain != soname and "." in found[-1].partition(".so.")[2]:
        found.append(found[-1].rpartition(".")[0])
    return found


class Catalog:
    def __init__(self, descriptions: list[Description]) -> None:
        self.descriptions = sorted(descriptions, key=lambda each: "*" in each.pattern)

    def find(self, soname: str) -> Description | None:
        if HOSTS_OWN.fullmatch(soname):
            return None
        return next((each for form in forms(soname) for each in self.descriptions
                     if form == each.pattern
                     or ("*" in each.pattern and fnmatchcase(form, each.pattern))), None)
