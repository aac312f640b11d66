# SPDX-License-Identifier: GPL-2.0-or-later
"""Other projects' own test suites give the same verdicts as in a direct run."""

import re
from pathlib import Path

import pytest
from passthrough.building import (
    BLAS,
    CRYPTO,
    MATH,
    SCRIPTS,
    SQLITE,
    SSL,
    ZLIB,
    assert_native,
    python_of,
)
from passthrough.debian import LIBRARIES, cpython_sqlite_suite, sysroot

BLAS_TESTS = Path("/usr/lib/x86_64-linux-gnu/blas")
SUITES = {
    "test_sqlite3": SQLITE, "test_hashlib": CRYPTO, "test_ssl": SSL, "test_zlib": ZLIB,
    "test_math": MATH,
}
QUICK_SUITES = "test_sqlite3", "test_hashlib", "test_zlib", "test_math"


def on_hosts(*values, quick):
    """Parameters for both hosts, which are long except on the hosts in `quick`."""
    return [pytest.param(host, *values, marks=[] if host in quick else pytest.mark.long)
            for host in ("x86_64", "aarch64")]


def unittest_verdicts(result):
    return result.status, re.sub(r" in [\d.]+s$", "", "\n".join(
        re.findall(r"^(?:FAIL: .*|ERROR: .*|Ran \d+ tests.*|OK.*|FAILED.*)$", result.stderr,
                   re.MULTILINE)), flags=re.MULTILINE)


@pytest.mark.parametrize("emulator, suite", [
    case for suite in SUITES
    for case in [*on_hosts(suite, quick=["x86_64"] * (suite in QUICK_SUITES)),
                 pytest.param("arm_guest_libraries", suite, marks=pytest.mark.long)]
], indirect=["emulator"])
def test_cpython(emulator, suite):
    command = [*python_of(emulator), SCRIPTS / "suite.py", suite]
    if suite == "test_sqlite3":
        command.append(cpython_sqlite_suite())
    expected = unittest_verdicts(emulator.expected(*command))
    if emulator.guest.is_foreign:
        # This machine may lack updates that the guest's root has.
        current = sysroot("bookworm", "amd64", *LIBRARIES) / "usr/lib/x86_64-linux-gnu"
        for soname in CRYPTO, SSL:
            (emulator.scratch / soname).symlink_to(current / soname)
    actual = emulator.run(*command, env={"LD_LIBRARY_PATH": emulator.scratch})
    assert int(re.search(r"Ran (\d+)", expected[1])[1]) > 50
    if emulator.guest.is_foreign and suite == "test_sqlite3":
        # One test starts another Python, which stock QEMU cannot.
        expected = 0, re.sub(r"ERROR: test_ctx_mgr_rollback_if_commit_failed.*\n", "",
                             expected[1]).replace("FAILED (errors=1, ", "OK (")
    assert unittest_verdicts(actual) == expected, actual.stderr[-4000:]
    assert_native(actual, [SUITES[suite]])


def blas_programs():
    for kind in "sdcz":
        yield from on_hosts(f"xblat1{kind}", None, quick=["x86_64", "aarch64"])
        yield from on_hosts(f"x{kind}cblat1", None, quick=["x86_64", "aarch64"])
        for level in 2, 3:
            quick = ["x86_64"] * (kind == "d")
            yield from on_hosts(f"xblat{level}{kind}", f"{kind}blat{level}.in", quick=quick)
            yield from on_hosts(f"x{kind}cblat{level}", f"{kind}in{level}", quick=quick)


@pytest.mark.parametrize("emulator, program, settings", blas_programs(), indirect=["emulator"])
def test_blas(emulator, build, tmp_path, program, settings):
    preload = f"LD_PRELOAD={build.shared('netlib.so', 'netlib-variable.c')}"

    def verdicts(run, *prefix):
        result = run(*prefix, BLAS_TESTS / program,
                     stdin=(BLAS_TESTS / settings).read_text() if settings else "")
        summary = result.stdout
        for path in tmp_path.glob("*.out"):
            summary += path.read_text()
            path.unlink()
        return result, (result.status, re.findall(r".*(?:PASS|FAIL|FATAL|SUSPECT).*", summary))

    expected = verdicts(emulator.direct, "env", preload)[1]
    result, actual = verdicts(emulator.run, "-E", preload)
    assert any("PASS" in line for line in expected[1])
    assert actual == expected
    assert_native(result, [BLAS])
