# SPDX-License-Identifier: GPL-2.0-or-later
"""A short seeded run of each fuzzer. Their seeds are the other tests' inputs."""

import pytest
from harness import ROOT, run

RUNS = 5000


@pytest.mark.parametrize("target", sorted(path.stem for path in ROOT.glob("tests/fuzz/*.c")))
def test_fuzz(target, tmp_path):
    result = run([ROOT / "scripts/fuzz", "--runs", RUNS, "--seed", 1, "--dir", tmp_path, target])
    assert result.status == 0, result.stdout + result.stderr
    assert f"Done {RUNS} runs" in result.stdout
