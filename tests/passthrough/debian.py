# SPDX-License-Identifier: GPL-2.0-or-later
"""Parts of Debian that the tests unpack into the build directory, once."""

import fcntl
import tempfile
from contextlib import contextmanager
from pathlib import Path

from harness import BUILD, ROOT, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
LIBRARIES = "libbz2-1.0", "liblzma5", "libsqlite3-0", "libssl3", "libzstd1", "zlib1g"


def output_of(*command, cwd=None):
    result = run(command, cwd=cwd)
    assert result.status == 0, result.stderr
    return result.stdout.strip()


@contextmanager
def locked(directory):
    with open(f"{directory}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield directory


def sysroot(suite, architecture, *packages):
    with locked(BUILD / f"sysroot-{suite}-{architecture}") as directory:
        output_of(ROOT / "scripts/sysroot", directory, suite, architecture, *packages)
    return directory


def root_with_all_libraries():
    lines = (ROOT / "scripts/packages/guest-libraries").read_text().splitlines()
    with locked(BUILD / "guest-libraries") as directory:
        output_of(ROOT / "scripts/sysroot", directory, "bookworm", "arm64",
                  *(word for line in lines for word in line.partition("#")[0].split()))
    return directory


def cpython_sqlite_suite():
    """Return a directory that has test_sqlite3, which libpython3.11-testsuite leaves out."""
    with locked(BUILD / "cpython-suites") as directory:
        if not directory.exists():
            with tempfile.TemporaryDirectory(dir=BUILD) as name:
                scratch = Path(name)
                tarball = download_source(scratch, "python3.11")
                output_of("tar", "-xf", tarball, "--wildcards", "--strip-components=2",
                          "*/Lib/test/test_sqlite3", cwd=scratch)
                (scratch / "test").rename(directory)
    return directory


def download_source(scratch, package):
    """Leaves the machine's apt state alone."""
    mirror = output_of(ROOT / "scripts/debian-mirror")
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(f"deb-src [signed-by={KEYRING}] {mirror} bookworm main\n")
    apt = ["apt-get", "-qq", f"-oDir::Etc::SourceList={scratch}/sources.list",
           "-oDir::Etc::SourceParts=/dev/null", f"-oDir::State::Lists={scratch}/lists",
           f"-oDir::Cache={scratch}", "-oAPT::Sandbox::User=root"]
    output_of(*apt, "update")
    output_of(*apt, "source", "--download-only", package, cwd=scratch)
    return next(scratch.glob("*.orig.tar.?z"))
