# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs that the guest executes run under the emulator, as they would on hardware."""

import errno
import functools
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import ARM64, X86_64, Emulator, compile_c

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Return a function that gives a guest's build of exec.c."""
    return functools.cache(
        lambda guest: guest.compile(tmp_path_factory.mktemp("exec") / "exec", HERE / "exec.c"))


@pytest.fixture
def same_as_hardware(built, tmp_path):
    """Stock QEMU starts no children, so the x86-64 build, run directly, speaks for every guest."""
    def compare(emulator, *arguments, prepare=lambda elf: None):
        results = []
        for guest, start in (X86_64, emulator.direct), (emulator.guest, emulator.run):
            program = Path(shutil.copy(built(guest), tmp_path))
            prepare(program.read_bytes())
            results.append(start(program, *arguments))
        assert results[1].outcome == results[0].outcome
        return results[1]
    return compare


def write_executable(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    path.chmod(0o755)
    return path.name


def processes(result):
    """Count the processes that wrote a report both before an exec and after it."""
    pids = [report["pid"] for report in result.reports]
    return sum(pids.count(pid) > 1 for pid in set(pids))


def test_every_way_to_exec(any_emulator, same_as_hardware):
    result = same_as_hardware(any_emulator, "ways")
    assert result.stdout.count("status 0x700") == processes(result) == 5


def test_error_codes(any_emulator, same_as_hardware, tmp_path):
    (tmp_path / "link").symlink_to("exec")
    (tmp_path / "loop").symlink_to("loop")
    write_executable(tmp_path / "script", "#!./exec\n")
    files = {
        "text": "echo " * 100, "empty": "", "bare": "#!\n", "cut": "#!/" + "x" * 300,
        "crlf": "#!/bin/sh\r\n", "itself": "#!itself", "of-data": "#!data\n",
    }
    names = [write_executable(tmp_path / name, content) for name, content in files.items()]

    def damage(elf):
        loader = re.search(rb"/lib(64)?/ld-linux[^\0]+", elf)[0]
        (tmp_path / "data").write_bytes(elf)
        write_executable(tmp_path / "object", elf[:16] + b"\1" + elf[17:])
        write_executable(tmp_path / "no-machine", elf[:4] + b"\1" + elf[5:18] + b"\0\0" + elf[20:])
        for name, other in ("no-loader", b"missing"), ("bad-loader", b"text"):
            write_executable(tmp_path / name, elf.replace(loader, other.ljust(len(loader), b"\0")))

    result = same_as_hardware(any_emulator, "errors", "missing", ".", "data", "data/x", "loop",
                              "x" * 300, *names, "object", "no-machine", "no-loader", "bad-loader",
                              prepare=damage)
    for code in ("ENOENT", "EACCES", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ENOEXEC", "ELIBBAD",
                 "EBADF", "EINVAL", "E2BIG"):
        assert os.strerror(getattr(errno, code)) in result.stdout
    assert "vfork: No such file" in result.stdout


def test_script(any_emulator, same_as_hardware, tmp_path):
    write_executable(tmp_path / "inner", "#! \t./exec  one  argument \t\nignored\n")
    write_executable(tmp_path / "outer", "#!inner")
    result = same_as_hardware(any_emulator, "spawn", "./outer")
    assert result.stdout.startswith("[./exec][one  argument][inner][./outer][show]")
    assert processes(result) == 1


def test_script_limits(local_emulator, same_as_hardware, tmp_path):
    names = [write_executable(tmp_path / "s0", "#!exec " + "a" * 300)]
    names += [write_executable(tmp_path / f"s{n + 1}", f"#!s{n}\n") for n in range(6)]
    assert "Too many levels" in same_as_hardware(local_emulator, "spawn", *names).stdout


def test_first_program_may_be_a_script(local_emulator, tmp_path):
    write_executable(tmp_path / "script", '#!/bin/sh -e\necho "$0" "$@"\nfalse\necho no\n')
    assert local_emulator.run("./script", "a").outcome == (1, "./script a\n", "")


def test_options_survive_a_new_directory_and_an_empty_environment(any_emulator, tmp_path):
    emulator = any_emulator
    result = emulator.direct(emulator.command, "-r", "9.9.9", "-report", "report", "-tb-cache",
                             "off", "/usr/bin/env", "-i", "-C", "/", "/bin/uname", "-r")
    assert result.outcome == (0, "9.9.9\n", "")
    assert "/bin/uname" in (tmp_path / "report").read_text()


def test_variables_survive_without_leaking(local_emulator):
    script = "env -i /bin/uname -r; env -i /usr/bin/env; echo $QEMU_UNAME"
    result = local_emulator.run("/bin/sh", "-c", script, env={"QEMU_UNAME": "8.8.8"})
    assert result.outcome == (0, "8.8.8\n8.8.8\n", "")


def test_guest_may_set_a_variable_for_its_child(local_emulator, tmp_path):
    script = "QEMU_UNAME=7.7.7 QEMU_REPORT=own sh -c 'uname -r'; uname -r"
    assert local_emulator.run("-r", "9.9.9", "/bin/sh", "-c", script).stdout == "7.7.7\n9.9.9\n"
    assert "uname" in (tmp_path / "own").read_text()


def test_flags_for_the_first_process_only(x86):
    script = "echo $0 $A; A=2 sh -c 'echo $0 $A'"
    assert x86.run("-0", "first", "-E", "A=1", "/bin/sh", "-c", script).stdout == "first 1\nsh 2\n"


def test_loader_variables_act_on_the_guest_only(any_emulator, tmp_path):
    (tmp_path / "hello.c").write_text(
        '#include <stdio.h>\n__attribute__((constructor)) void f(void) { puts("preloaded"); }\n')
    any_emulator.guest.compile(tmp_path / "hello.so", "-shared", "-fPIC", tmp_path / "hello.c")
    result = any_emulator.run("/usr/bin/env", "LD_PRELOAD=./hello.so", "/bin/true")
    assert result.outcome == (0, "preloaded\n", "")


def test_ldd_lists_the_guests_libraries(local_emulator):
    output = local_emulator.run("/usr/bin/env", "LD_TRACE_LOADED_OBJECTS=1", "/bin/true").stdout
    assert "libc.so.6" in output and "glib" not in output


def test_children_share_the_log(local_emulator, tmp_path):
    (tmp_path / "log").write_text("stale\n")
    local_emulator.run("-strace", "-D", "log", "/bin/sh", "-c", "cd /; /bin/uname; exit 3")
    log = (tmp_path / "log").read_text()
    assert "stale" not in log and log.index("chdir(") < log.index("exit_group(0)")
    assert "exit_group(3)" in log


def test_sysroot(any_emulator, built, tmp_path):
    sysroot = tmp_path / "sysroot"
    write_executable(sysroot / "only/here", built(any_emulator.guest).read_bytes())
    if any_emulator.guest.is_foreign:
        (sysroot / "lib").symlink_to(any_emulator.guest.system("/lib"))
    write_executable(sysroot / "only/script", "#!/only/link\n")
    (sysroot / "only/link").symlink_to("/only/here")
    result = any_emulator.run("-L", "sysroot", "/only/here", "spawn", "/only/script")
    assert result.stdout.startswith(f"[/only/link][/only/script][show][][-lid] exe={sysroot}/only/")
    assert processes(result) == 1


def test_make(local_emulator, tmp_path):
    (tmp_path / "Makefile").write_text("all: a b\n\tcat a b\na b:\n\tuname -r >$@\n")
    result = local_emulator.run("-r", "9.9.9", "/bin/sh", "-c", "make -s -j2")
    assert result.outcome == (0, "9.9.9\n9.9.9\n", "")


def test_host_program_runs_directly(tmp_path):
    # Nested, the kernel has no way to run an AArch64 program: the error must be the kernel's.
    arm = Emulator("aarch64", tmp_path)
    (tmp_path / "host.c").write_text("int main(void) { return 0; }\n")
    compile_c(tmp_path / "host", tmp_path / "host.c", compiler=arm.host_compiler)
    Emulator("x86_64", tmp_path).same_as_direct("/bin/sh", "-c", "./host 2>&1")


def test_arm64_program_runs_a_host_program_directly(arm_guest, tmp_path):
    shutil.copy("/usr/bin/env", tmp_path / "hosts-env")
    write_executable(tmp_path / "script", f"#!{tmp_path}/hosts-env sh\nuname -m\n")
    script = "uname -m; ./script; env -i A=1 ./hosts-env; ./hosts-env | grep QEMU_CPU"
    result = arm_guest.run("-L", ARM64.root, "-cpu", "cortex-a72", "/bin/sh", "-c", script,
                           env={"QEMU_LD_PREFIX": None})
    assert result.outcome == (1, "aarch64\nx86_64\nA=1\n", "")


def test_each_emulator_starts_the_other(arm_guest, x86):
    inner = [arm_guest.command, "-L", ARM64.root, "/usr/bin/env", "uname", "-m"]
    result = arm_guest.run("-L", ARM64.root, "-cpu", "cortex-a72", "/usr/bin/env", x86.command,
                           "/usr/bin/env", "uname", "-m", env={"QEMU_LD_PREFIX": None})
    assert result.outcome == (0, "x86_64\n", "")
    assert x86.run("-cpu", "Nehalem", "/usr/bin/env", *inner).outcome == (0, "aarch64\n", "")


@pytest.mark.not_in_vm
def test_switched_off(emulator):
    result = emulator.run("-child-exec", "off", "-r", "9.9.9", "/usr/bin/env", "/bin/uname", "-r")
    assert result.outcome == emulator.direct("/bin/uname", "-r").outcome
    assert [report["program"] for report in result.reports] == ["/usr/bin/env"]


def test_file_open_for_writing(local_emulator, built, same_as_hardware, tmp_path):
    busy = Path(shutil.copy(built(local_emulator.guest), tmp_path / "busy"))
    release = tuple(int(n) for n in local_emulator.direct("uname", "-r").stdout.split(".")[:2])
    if release < (6, 8):
        pytest.skip("this kernel cannot be asked whether a file is busy")
    with busy.open("ab"):
        same_as_hardware(local_emulator, "spawn", "busy")
