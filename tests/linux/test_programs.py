# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's own programs that need much of the kernel."""

import re
from pathlib import Path

import pytest
from harness import BUILD, ROOT, X86_64, Emulator, run

HERE = Path(__file__).parent


def both(emulator, program, *arguments, **options):
    """Run the x86-64 build of a command directly, and the guest's under the emulator."""
    def words(guest):
        return [guest.system(program),
                *(word(guest) if callable(word) else word for word in arguments)]

    return emulator.direct(*words(X86_64), **options), emulator.run(*words(emulator.guest),
                                                                    **options)


def subject(build, *flags):
    return lambda guest: build.program(HERE / "subject.c", "-pthread", *flags,
                                       compiler=guest.compiler())


def for_each_guest(*marks):
    return pytest.mark.parametrize(
        "on_linux", ["x86_64", pytest.param("arm64", marks=marks), "arm_guest"], indirect=True)


@for_each_guest(pytest.mark.long)
def test_gdb(on_linux, build):
    commands = "break inner", "run", "backtrace 2", "set var depth = 7", "finish", "continue"
    results = both(on_linux, "/usr/bin/gdb", "-nx", "-batch",
                   *(word for command in commands for word in ("-ex", command)),
                   subject(build, "-g", "-O0"))
    direct, emulated = (re.findall(r"#\d.*? (\w+ \(depth=\w+\))|(Value.*|exited \w+)",
                                   result.stdout) for result in results)
    assert emulated == direct and len(direct) == 4, results[1].outcome


@for_each_guest()
def test_strace(on_linux, build):
    results = both(on_linux, "/usr/bin/strace", "-fqq", "-eclose,execve,exit", "-esignal=none",
                   "/bin/sh", "-c", '"$0"; :', subject(build))
    direct, emulated = (re.findall(r"\b(execve|exit|close\(42|EBADF)\b(?! resumed)", result.stderr)
                        for result in results)
    assert emulated == direct and "close(42" in direct, results[1].outcome


@for_each_guest()
def test_leak_sanitizer(on_linux, build):
    results = both(on_linux, "/usr/bin/setarch", "-R", subject(build, "-O0", "-fsanitize=leak"),
                   env={"LSAN_OPTIONS": "symbolize=0:use_stacks=0:use_registers=0"})
    assert [result.status for result in results] == [23, 23], results[1].outcome
    assert all("Direct leak of 24 byte(s)" in result.stderr for result in results)


def test_bubblewrap(on_linux):
    """The new root has none of the emulator's files."""
    libraries = "/usr/lib/x86_64-linux-gnu"
    result = on_linux.same_as_direct(
        "/usr/bin/bwrap", "--unshare-all", "--hostname", "box", "--ro-bind", "/usr/bin", "/bin",
        "--ro-bind", libraries, libraries, "--symlink", libraries, "/lib64", "--proc", "/proc",
        "/bin/sh", "-c", "echo $$ /*; /bin/uname -nm; /bin/readlink /proc/self/exe")
    assert result.stdout == "2 /bin /lib64 /proc /usr\nbox x86_64\n/bin/readlink\n"


def test_bubblewrap_of_arm_guest(arm_guest):
    system = arm_guest.guest.system
    # In the whole sysroot, an empty /proc hides the kernel's.
    (arm_guest.scratch / "lib").symlink_to(system("/lib"))
    result = arm_guest.run(
        "-L", arm_guest.scratch, system("/usr/bin/bwrap"), "--unshare-all", "--hostname", "box",
        "--ro-bind", system("/usr/bin"), "/bin", "--ro-bind", system("/usr/lib"), "/lib",
        "--proc", "/proc", "/bin/sh", "-c", "echo $$; /bin/uname -nm; /bin/readlink /proc/self/exe")
    assert result.outcome == (0, "2\nbox aarch64\n/bin/readlink\n", "")


def test_ip(on_linux):
    result = on_linux.same_as_direct(
        "/usr/bin/unshare", "-rn", "/bin/sh", "-ec",
        "ip link set lo up mtu 9000; ip addr add 127.9.0.1/16 dev lo; ip -4 -br addr show lo;"
        "ip route add 127.7.0.0/16 dev lo mtu 1400; ip -4 route", env={"PATH": "/usr/bin"})
    assert "mtu 1400" in result.stdout


@pytest.mark.long
def test_mariadb(on_linux):
    (on_linux.scratch / "data").mkdir()
    result = on_linux.run(
        "/usr/sbin/mariadbd", "--no-defaults", "--bootstrap", "--user=root", "--log-warnings=2",
        f"--datadir={on_linux.scratch}/data", "--innodb-use-native-aio=1",
        "--innodb-log-file-size=4M", "--innodb-buffer-pool-size=16M", "--secure-file-priv=",
        stdin="create database d;\ncreate table d.t(a int) engine=innodb;\n"
              "insert into d.t values (3), (4);\n"
              "select sum(a), @@innodb_use_native_aio from d.t into outfile 'result';\n")
    assert result.status == 0, result.stderr
    assert (on_linux.scratch / "data/result").read_text() == "7\tON\n"


def test_a_filter_is_refused_while_libc_makes_native_calls(tmp_path, program):
    (tmp_path / "own.lid").write_text('library "libc.so.6";\nsi32 getppid();\n')
    result = Emulator("x86_64", tmp_path).run("-lid", "./own.lid", program("seccomp"),
                                              "arithmetic_on_arguments")
    assert "the C library's getppid runs natively" in result.stderr
    assert result.stdout.splitlines()[0].endswith("Invalid argument")


def test_a_filter_is_not_lost_to_a_program_of_the_host(tmp_path, program):
    foreign = tmp_path / "foreign"
    foreign.write_bytes((BUILD / "aarch64/qemu-lid").read_bytes())
    foreign.chmod(0o755)
    result = Emulator("x86_64", tmp_path).run(program("seccomp"), "execute_foreign")
    assert result.stdout.endswith("Operation not permitted\n")


def test_32_bit_programs(emulator, build):
    """They see the emulated processor, even where the kernel could run them."""
    small = build.program(HERE / "small.c", "-m32", "-static", "-nostdlib", "-fno-pie",
                          "-fno-stack-protector")
    script = f'echo "$LD_BIND_NOT ${{_QEMU_LID_COMMAND-unset}}"; {small}'
    result = emulator.run("-cpu", "max,family=6,model=77,stepping=3", "-E", "LD_BIND_NOT=1", small,
                          small, "/bin/sh", "-c", script)
    assert result.outcome == (32, "000406d3\n000406d3\n1 unset\n000406d3\n", "")


@pytest.mark.parametrize("cpu", ["Nehalem", "EPYC-Rome"])
def test_cpuinfo_follows_the_model(tmp_path, program, cpu):
    emulator, command = Emulator("x86_64", tmp_path), (program("identity"), "cpuinfo")
    assert emulator.run("-cpu", cpu, *command).stdout == emulator.direct(*command).stdout


def test_the_table_of_system_calls_is_current():
    table = run([ROOT / "scripts/syscall-table", "--tree", BUILD / "qemu-src"])
    assert table.stdout == (ROOT / "docs/system-calls.md").read_text(), table.stderr
