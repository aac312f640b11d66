# SPDX-License-Identifier: GPL-2.0-or-later
"""What the environment can change about the differential tests."""

import os
import zlib

FIRST_SEED = int(os.environ.get("DIFFERENTIAL_SEED", "0")) * 1_000_000
SCALE = float(os.environ.get("DIFFERENTIAL_SCALE", "1"))  # multiplies the number of cases
FLAGS = os.environ.get("DIFFERENTIAL_FLAGS", "").split()  # for the emulator


def scaled(count: int) -> int:
    return max(1, round(count * SCALE))


def seeds(request, count: int) -> range:
    """Give each test, on each host, cases of its own."""
    first = FIRST_SEED + zlib.crc32(request.node.name.encode()) % 1000 * 10**12
    return range(first, first + scaled(count))
