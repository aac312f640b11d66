# SPDX-License-Identifier: GPL-2.0-or-later
"""The benchmark harness behind scripts/bench and scripts/demo. See docs/performance.md."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
OUR_BUILD = Path(os.environ.get("LID_BUILD", BUILD)).absolute()
PROGRAMS = ROOT / "bench/programs"


class BenchError(Exception):
    """A failure that the user can act on; shown without a traceback."""
