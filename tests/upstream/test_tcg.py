# SPDX-License-Identifier: GPL-2.0-or-later
"""QEMU's own tests/tcg for each guest and multiarch, built by its makefiles from the pinned source.

Only those that stock QEMU fails on the same host are left out.
"""

import pytest
from harness import ARM64, BUILD, X86_64, run

SOURCE = BUILD / "qemu-src"
CONFIG = """
SRC_PATH={source}
TARGET={name}-linux-user
TARGET_NAME={name}
CC={compiler}
BUILD_STATIC=y
PYTHON=python3
GDB=gdb-multiarch
"""

MULTIARCH = """
catch-syscalls float_convd float_convs float_madds follow-fork-mode late-attach linux-madvise
linux-shmat-maps linux-shmat-null linux-sigrtminmax linux-test overflow prot-none segfault sha1
sha512 sigbus signals sigreturn-sigmask test-mmap test-plugin-mem-access test-vma testthread
threadcount munmap-pthread tb-link vma-pthread
gdbstub-catch-syscalls gdbstub-follow-fork-mode-child gdbstub-follow-fork-mode-parent
gdbstub-late-attach gdbstub-proc-mappings gdbstub-prot-none gdbstub-qxfer-auxv-read
gdbstub-qxfer-siginfo-read gdbstub-registers gdbstub-sha1 gdbstub-thread-breakpoint
""".split()
X86_64_TESTS = MULTIARCH + """
adox cmpxchg cross-modifying-code fma noexec segment-prefixes test-1648 test-2175 test-2413
test-3dnow test-flags test-i386-adcox test-i386-bmi2 test-i386-ssse3 test-mmx test-x86_64 vsyscall
""".split()
LONG_TESTS = ["test-avx"]  # takes half a minute to compile
STOCK_FAILS_NESTED = ["cross-modifying-code", "linux-sigrtminmax"]

# These expect QEMU's default CPU, which has more than ours.
NEED_MAX = """
bti-1 bti-2 bti-3 dcpodp gdbstub-sve-ioctls gdbstub-sysregs lse2-fault mte-1 mte-2 mte-3 mte-4 mte-5
mte-6 mte-7 mte-8 sha512-sve sme-fmopa-1 sme-fmopa-2 sme-fmopa-3 sme-outprod1 sme-smopa-1
sme-smopa-2 sve-ioctls sve-str sysregs test-2375 test-826
""".split()
ARM64_TESTS = MULTIARCH + NEED_MAX + """
dcpop fcvt pauth-1 pauth-2 pauth-4 pauth-5 pcalign-a64 semihosting semiconsole sha1-vector
sha512-vector test-2150 test-2248 test-aes
""".split()


@pytest.fixture(scope="module")
def directories(tmp_path_factory):
    """Build directories laid out as QEMU's configure would, shared by both hosts."""
    top = tmp_path_factory.mktemp("tcg")
    (top / "config-host.mak").touch()
    directories = {guest: top / f"{guest.name}-linux-user" for guest in (X86_64, ARM64)}
    for guest, directory in directories.items():
        directory.mkdir()
        (directory / "config-target.mak").write_text(
            CONFIG.format(source=SOURCE, name=guest.name, compiler=guest.tool("gcc")))
        (directory / "Makefile").symlink_to(SOURCE / "tests/tcg/Makefile.target")
    return directories


@pytest.mark.parametrize("guest, names", [(X86_64, X86_64_TESTS + LONG_TESTS),
                                          (ARM64, ARM64_TESTS)], ids=["x86_64", "arm_guest"])
def test_none_is_left_out(directories, guest, names):
    listing = run(["make", "-s", "--eval=list: ; @echo $(RUN_TESTS)", "list"],
                  cwd=directories[guest])
    assert set(listing.stdout.splitlines()[-1].split()) == {f"run-{name}" for name in names}


def make(emulator, directories, name, cpu=None):
    # One test executes the emulator itself.
    result = emulator.direct("make", f"QEMU={emulator.command}", "TIMEOUT=500", f"run-{name}",
                             cwd=directories[emulator.guest],
                             env={"QEMU_TB_CACHE": "off", "QEMU_CHILD_EXEC": "off", "QEMU_CPU": cpu,
                                  "QEMU_LD_PREFIX": None})
    assert result.status == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", X86_64_TESTS + [pytest.param(name, marks=pytest.mark.long)
                                                 for name in LONG_TESTS])
def test_upstream(emulator, directories, name):
    if emulator.host == "aarch64" and name in STOCK_FAILS_NESTED:
        pytest.skip("stock QEMU also fails it under qemu-aarch64")
    make(emulator, directories, name)


@pytest.mark.parametrize("name", ARM64_TESTS)
def test_upstream_of_arm_guest(arm_guest, directories, name):
    make(arm_guest, directories, name, "max" if name in NEED_MAX else None)
