# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads back what a LID describes."""

import re
from dataclasses import dataclass

from harness import BUILD, LIDC, run


@dataclass
class Symbol:
    kind: str  # "pure", "guest", "full call via x"...
    values: list  # the type of the result, then of each parameter


def described(name):
    """Returns the symbols of each library of build/libs/NAME.lidc."""
    result = run([LIDC, "dump", BUILD / f"libs/{name}.lidc"])
    assert result.status == 0, result.stderr
    libraries = {}
    for line in result.stdout.splitlines():
        if match := re.match(r"library ([^,]+)", line):
            symbols = libraries[match[1]] = {}
        elif match := re.match(r"  (\S+): (.*)", line):
            symbol = symbols[match[1]] = Symbol(match[2], [])
        elif match := re.match(r"    (?:result|arg \d+) +(.*?)(?: +(?:r\w+|xmm.*|\[.*))?$", line):
            symbol.values.append(match[1])
    return libraries
