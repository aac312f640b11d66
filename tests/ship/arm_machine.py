# SPDX-License-Identifier: GPL-2.0-or-later
"""A virtual Debian 13 machine for arm64, with Podman and Docker."""

import io
import json
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass

from armvm.machine import Machine, boot
from harness import BUILD, ROOT, Result
from ship.support import succeed

SYSROOT = BUILD / "sysroot-engines"
LIBRARIES = SYSROOT / "usr/lib/aarch64-linux-gnu"
# Outside the new root, only the loader knows where its programs' libraries are.
LOADER = [str(LIBRARIES / "ld-linux-aarch64.so.1"), "--library-path", str(LIBRARIES)]
NAMESPACE = "/dev/debian"
ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin", "HOME": "/root", "LC_ALL": "C"}

# A pivoted root, unlike a chroot, allows user namespaces.
MAKE_ROOT = f"""
    root={SYSROOT} shared=$1
    their() {{ {" ".join(LOADER)} "$@"; }}
    mount() {{ their $root/usr/bin/mount "$@"; }}
    mount -t tmpfs -o mode=755 changes /mnt
    their $root/usr/bin/mkdir -p /mnt/{{work,new,upper/{{old,proc,sys,shared,run,var/lib}}}}
    mount -t overlay -o lowerdir=$root,upperdir=/mnt/upper,workdir=/mnt/work root /mnt/new
    for name in proc sys dev; do mount --rbind /$name /mnt/new/$name; done
    mount --bind "$shared" /mnt/new/shared
    cd /mnt/new
    their $root/usr/sbin/pivot_root . old
"""

# What the packages' scripts and systemd would have done, for a machine with no network.
CONFIGURE = """
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    for name in /run /tmp /var/tmp /home/user /var/lib/containers /var/lib/docker; do
        mkdir -p $name
        mount -t tmpfs -o size=2g memory $name
    done
    chmod 755 /run; chmod 666 /dev/{null,zero,full,random,urandom,tty,ptmx}
    mkdir -p /root /var/lib/dpkg /var/log /etc/docker
    install -d -o 1000 -g 1000 -m 700 /home/user /run/user/1000
    printf '%s\\n' root:x:0:0::/root:/bin/sh user:x:1000:1000::/home/user:/bin/sh >/etc/passwd
    printf '%s\\n' root:x:0: user:x:1000: docker:x:999: >/etc/group
    echo user:100000:65536 | tee /etc/subuid >/etc/subgid
    touch /etc/hosts /etc/resolv.conf
    printf '%s\\n' '[containers]' 'netns = "host"' 'cgroups = "disabled"' \\
        'log_driver = "k8s-file"' '[engine]' 'cgroup_manager = "cgroupfs"' \\
        'events_logger = "none"' >/etc/containers/containers.conf
"""


@dataclass
class Debian:
    machine: Machine

    def bare(self, *command):
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            status = self.machine.run([str(word) for word in command], ENVIRONMENT, b"", stdout,
                                      stderr)
            stdout.seek(0), stderr.seek(0)
            result = Result(status, *(io.TextIOWrapper(file).read() for file in (stdout, stderr)))
        assert status == 0, result.stdout + result.stderr
        return result

    def run(self, script, user=False):
        """Run a script that must succeed. Lines of its output that are reports count as such."""
        become = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups", "env",
                  "HOME=/home/user", "XDG_RUNTIME_DIR=/run/user/1000"]
        result = self.bare(*LOADER, SYSROOT / "usr/bin/nsenter", f"--mount={NAMESPACE}",
                           *become * user, "bash", "-euo", "pipefail", "-c", "cd; " + script)
        lines = result.stdout.splitlines(keepends=True)
        result.reports = [json.loads(line) for line in lines if line.startswith('{"program"')]
        result.stdout = "".join(line for line in lines if not line.startswith('{"program"'))
        return result


@contextmanager
def boot_debian(shared):
    """The folder `shared` is /shared there."""
    succeed("bash", "-c", '. "$0/scripts/common.sh" && "$0/scripts/sysroot" "$1" trixie arm64 '
            "$(packages_in sysroot-engines)", ROOT, SYSROOT)
    # With one CPU, the kernel always lets a namespace be bound to a file.
    with boot("4k", "neoverse-n1", 1, [shared]) as machine:
        debian = Debian(machine)
        debian.bare(*LOADER, SYSROOT / "usr/bin/touch", NAMESPACE)
        debian.bare(*LOADER, SYSROOT / "usr/bin/unshare", f"--mount={NAMESPACE}", *LOADER,
                    SYSROOT / "usr/bin/bash", "-euc", MAKE_ROOT, "bash", shared)
        debian.bare(*LOADER, SYSROOT / "usr/bin/nsenter", f"--mount={NAMESPACE}", "bash", "-euc",
                    CONFIGURE)
        yield debian
