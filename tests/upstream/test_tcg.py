# SPDX-License-Identifier: GPL-2.0-or-later
"""QEMU's own tests/tcg for x86_64 and multiarch, built by its makefiles from the pinned source.

Only those that stock QEMU fails on the same host are left out.
"""

import pytest
from harness import BUILD, run

SOURCE = BUILD / "qemu-src"
CONFIG = f"""
SRC_PATH={SOURCE}
TARGET=x86_64-linux-user
TARGET_NAME=x86_64
CC=gcc
BUILD_STATIC=y
PYTHON=python3
GDB=gdb
"""

TESTS = """
adox catch-syscalls cmpxchg float_convd float_convs float_madds fma follow-fork-mode late-attach
linux-madvise linux-shmat-maps linux-shmat-null linux-sigrtminmax linux-test noexec overflow
prot-none segfault segment-prefixes sha1 sha512 sigbus signals sigreturn-sigmask test-1648
test-2175 test-2413 test-3dnow test-flags test-i386-adcox test-i386-bmi2 test-i386-ssse3
test-mmap test-mmx test-plugin-mem-access test-vma test-x86_64 testthread threadcount vsyscall
cross-modifying-code munmap-pthread tb-link vma-pthread
gdbstub-catch-syscalls gdbstub-follow-fork-mode-child gdbstub-follow-fork-mode-parent
gdbstub-late-attach gdbstub-proc-mappings gdbstub-prot-none gdbstub-qxfer-auxv-read
gdbstub-qxfer-siginfo-read gdbstub-registers gdbstub-sha1 gdbstub-thread-breakpoint
""".split()
LONG_TESTS = ["test-avx"]  # takes half a minute to compile
STOCK_FAILS_NESTED = ["cross-modifying-code", "linux-sigrtminmax"]


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """A build directory laid out as QEMU's configure would, shared by both hosts."""
    top = tmp_path_factory.mktemp("tcg")
    directory = top / "x86_64-linux-user"
    directory.mkdir()
    (top / "config-host.mak").touch()
    (directory / "config-target.mak").write_text(CONFIG)
    (directory / "Makefile").symlink_to(SOURCE / "tests/tcg/Makefile.target")
    return directory


def test_none_is_left_out(directory):
    listing = run(["make", "-s", "--eval=list: ; @echo $(RUN_TESTS)", "list"], cwd=directory)
    assert set(listing.stdout.splitlines()[-1].split()) == {f"run-{n}" for n in TESTS + LONG_TESTS}


@pytest.mark.parametrize("name", TESTS + [pytest.param(name, marks=pytest.mark.long)
                                          for name in LONG_TESTS])
def test_upstream(emulator, directory, name):
    if emulator.host == "aarch64" and name in STOCK_FAILS_NESTED:
        pytest.skip("stock QEMU also fails it under qemu-aarch64")
    # One test executes the emulator itself.
    result = emulator.direct("make", f"QEMU={emulator.command}", "TIMEOUT=500", f"run-{name}",
                             cwd=directory, env={"QEMU_TB_CACHE": "off", "QEMU_CHILD_EXEC": "off"})
    assert result.status == 0, result.stdout + result.stderr
