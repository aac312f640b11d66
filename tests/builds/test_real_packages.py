# SPDX-License-Identifier: GPL-2.0-or-later
"""After one fetch, a Debian 13 root and the wheels of NumPy and SciPy run natively."""

import pytest
from harness import BUILD
from passthrough.building import CRYPTO, PYTHON, SQLITE, assert_native, passes
from passthrough.debian import locked, output_of, sysroot

WHEELS = "numpy==2.2.6", "scipy==1.15.3"
PRODUCTS = """
import sys; sys.path.insert(0, sys.argv[1])
import numpy, scipy.linalg
a = numpy.arange(900.).reshape(30, 30) % 7
print((a @ a).sum(), scipy.linalg.blas.dgemm(2., a, a).sum(), numpy.vdot(a[0] * 1j, a[1]),
      numpy.linalg.solve(a + 50 * numpy.eye(30), a[0]).sum().round(9))
"""


def fetch(emulator, *paths):
    store = emulator.scratch / "store"
    output_of(BUILD / "qemu-lid", "fetch", "--host", emulator.host, "--into", store, *paths)
    return "-lid-libs", store


def test_debian_13_root(emulator):
    root = sysroot("trixie", "amd64", "openssl", "sqlite3")
    libraries = root / "usr/lib/x86_64-linux-gnu"
    flags = "-L", root, *fetch(emulator, root)
    for soname, program, *arguments in [
        (SQLITE, "sqlite3", ":memory:", "SELECT sqlite_version(), concat('a', 1), mod(7.5, 2)"),
        (CRYPTO, "openssl", "dgst", "-sha3-256"),
        (CRYPTO, "openssl", "list", "-kem-algorithms"),
    ]:
        command = root / "usr/bin" / program, *arguments
        expected = emulator.direct(libraries / "ld-linux-x86-64.so.2", "--library-path", libraries,
                                   *command)
        actual = emulator.run(*flags, *command)
        assert expected.status == 0 and actual.outcome == expected.outcome
        assert_native(actual, [soname])
    md4 = emulator.run(*flags, root / "usr/bin/openssl", "dgst", "-provider", "legacy", "-md4")
    assert md4.stdout == "MD4(stdin)= 31d6cfe0d16ae931b73c59d7e0c089c0\n" and md4.native(CRYPTO)


@pytest.mark.long
def test_numpy_and_scipy(emulator):
    with locked(BUILD / "wheels") as site:
        if not site.exists():
            output_of(*PYTHON, "-m", "pip", "install", "--quiet", "--target", site, *WHEELS)
    sonames = [path.name for path in site.glob("*.libs/*openblas*")]
    assert len(sonames) == 2
    passes(emulator, *PYTHON, "-c", PRODUCTS, site, flags=fetch(emulator, site), native=sonames)
