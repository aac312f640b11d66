# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the tests of installation, binfmt_misc and containers."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, HANG_SECONDS, ROOT, Emulator, Result, run

# Runs AArch64 programs in a namespace, as an Arm machine would run them itself.
AARCH64_RULE = (r":outer:M::\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00"
                r":\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff:")


class Namespace:
    """Runs scripts as root of a private user namespace, with its own binfmt_misc."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.binfmt = scratch / "binfmt"
        self.binfmt.mkdir()
        self.has_other_users = os.geteuid() == 0

    def run_aarch64(self, with_libraries=True):
        """Return the script lines that let the kernel run AArch64 programs."""
        outer = BUILD / "outer/qemu-aarch64"
        lines = f"printf %s '{AARCH64_RULE}{outer}:F' >{self.binfmt}/register\n"
        if with_libraries:
            # The outer emulator's default prefix; QEMU_LD_PREFIX would reach the inner one too.
            lines += ("mkdir -p over; mount -t tmpfs over over; mkdir over/gnemul\n"
                      f"ln -s {BUILD}/aarch64-root over/gnemul/qemu-aarch64\n"
                      "mount -t overlay -o lowerdir=over:/usr overlay /usr\n")
        return lines

    def run(self, script):
        script = f"mount -t binfmt_misc binfmt_misc {self.binfmt}\n{script}"
        env = {"PATH": "/usr/sbin:/usr/bin", "HOME": str(self.scratch), "LC_ALL": "C"}
        # The second exec, once the maps are there, gives root its capabilities.
        waiting = f"echo; read -r _; exec bash -euc {shlex.quote(script)}"
        with subprocess.Popen(["unshare", "--user", "--mount", "sh", "-c", waiting], env=env,
                              cwd=self.scratch, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            if not os.read(process.stdout.fileno(), 1):
                pytest.skip("no user namespaces here: " + process.stderr.read())
            self.write_maps(Path(f"/proc/{process.pid}"))
            stdout, stderr = process.communicate("\n", HANG_SECONDS)
        if process.returncode and stderr.startswith(f"mount: {self.binfmt}"):
            pytest.skip("a private binfmt_misc needs Linux 6.7: " + stderr)
        return Result(process.returncode, stdout, stderr)

    def write_maps(self, process):
        count = 2000 if self.has_other_users else 1
        if not self.has_other_users:
            (process / "setgroups").write_text("deny")
        (process / "uid_map").write_text(f"0 {os.geteuid()} {count}")
        (process / "gid_map").write_text(f"0 {os.getegid()} {count}")

    @staticmethod
    def exempt(*paths):
        """Return a line that keeps x86-64 programs from matching the entry that runs them."""
        return "".join(f"printf '\\1' | dd of={path} bs=1 seek=15 conv=notrunc status=none\n"
                       for path in paths)


@pytest.fixture
def namespace(tmp_path):
    return Namespace(tmp_path)


@pytest.fixture
def x86(tmp_path):
    """For what does not depend on the host, and would be slow nested."""
    return Emulator("x86_64", tmp_path)


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """Return a function that gives a host's installation, which tests must not change."""
    prefixes = {}

    def prefix_of(host):
        if host not in prefixes:
            prefix = tmp_path_factory.mktemp("prefix")
            flags = ["--aarch64"] * (host == "aarch64")
            result = run([ROOT / "scripts/install", "--prefix", prefix, *flags])
            assert result.status == 0, result.stderr
            prefixes[host] = prefix
        return prefixes[host]
    return prefix_of


@pytest.fixture
def tool(any_emulator):
    """Return a function that runs a host's qemu-lid, which can start its emulator."""
    emulator = any_emulator

    def run_tool(*arguments, env=None):
        if emulator.host == "x86_64":
            return emulator.direct(BUILD / "qemu-lid", *arguments, env=env)
        command = shlex.join(["env", *(f"{name}={value}" for name, value in (env or {}).items()),
                              str(BUILD / "aarch64/qemu-lid"), *map(str, arguments)])
        return nested.run(nested.run_aarch64() + command)
    nested = Namespace(emulator.scratch)
    return run_tool
