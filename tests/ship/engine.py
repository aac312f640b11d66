# SPDX-License-Identifier: GPL-2.0-or-later
"""The least of a container engine. It runs in new namespaces, and makes our CDI device's mounts."""

import argparse
import json
import os
import subprocess
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--user", type=int)
parser.add_argument("--read-only", action="store_true")
parser.add_argument("--mount", action="append", default=[], help="more arguments for mount(8)")
parser.add_argument("command", nargs=argparse.REMAINDER)
options = parser.parse_args()


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


mount("--bind", "-o", "ro" if options.read_only else "rw", "root", "root")
mount("-t", "proc", "proc", "root/proc")
mount("--rbind", "/dev", "root/dev")
[device] = json.loads(Path("/etc/cdi/qemu-lid.json").read_text())["devices"]
for each in device["containerEdits"]["mounts"]:
    mount("-t", each["type"], "-o", ",".join(each["options"]), each["hostPath"],
          "root" + each["containerPath"])
for arguments in options.mount:
    mount(*arguments.split())
os.chroot("root")
os.chdir("/")
if options.user:
    os.setuid(options.user)
os.execv(options.command[0], options.command)
