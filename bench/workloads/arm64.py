# SPDX-License-Identifier: GPL-2.0-or-later
"""The x86-64 guest's workloads again, as arm64 programs on an x86-64 machine."""

import functools
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bench import OUR_BUILD
from bench.model import (
    DEFAULTS,
    NEAR_NATIVE,
    Group,
    Row,
    Summary,
    Target,
    Workload,
    faster,
    row_names,
    within,
)
from bench.system import System
from bench.workloads import emulation, passthrough, processes

ORIGINALS = {workload.name: workload
             for group in [*emulation.GROUPS, *passthrough.GROUPS, *processes.GROUPS]
             for workload in group.workloads}
TITLES = {"stencil": "Vector double: a five-point stencil",
          "saxpy": "Vector float: multiply and add",
          "matmul": "Vector double: matrix product with FMA"}


def again(name: str, *targets: Target) -> Workload:
    """Every output must be the native run's."""
    original = ORIGINALS[name]
    return replace(original, portable=True, rows=[
        replace(row, title=TITLES.get(row.name, row.title), targets=targets)
        for row in original.rows])


def compiling_for_arm64(workload: Workload) -> Workload:
    """The native run is the cross compiler's, which does the same work and writes the same text."""
    def command(system: System) -> Sequence[str | Path | int]:
        cc1, *arguments = workload.command(system)
        if system.arch != "aarch64":
            cc1 = system.find("usr/lib/gcc-cross/aarch64-linux-gnu/*/cc1")
        return [cc1, "-fno-ident", *arguments]

    return replace(workload, command=command)


@functools.cache
def with_fetched_builds(system: System) -> Mapping[str, str]:
    """The root has the newest security updates, and an older host library would stay unused."""
    if system.arch != "aarch64":
        return {}
    store = system.directory / "native-builds"
    subprocess.run([OUR_BUILD / "qemu-lid", "fetch", "--into", store, system.root],
                   env=os.environ | {"QEMU_LID": "openssl,sqlite"}, stdout=sys.stderr)
    return {"QEMU_LID_LIBS": str(store)}


def program(name: str) -> Workload:
    return replace(again(name, faster(3), within(2.5, "native")), stock_rounds=1,
                   variants={"defaults": DEFAULTS})


def mean(name: str, workloads: Sequence[Workload], *targets: Target) -> list[Summary]:
    return [Summary(Row(name, "Geometric mean", targets), row_names(workloads))]


LIBRARIES = [replace(again(name, NEAR_NATIVE), environment=with_fetched_builds)
             for name in ("sqlite-shell", "rsa2048", "aes-gcm")]
PROGRAMS = [*map(program, ("python", "perl", "lua")), compiling_for_arm64(program("cc1"))]
FLOAT = [again("floats", faster(5))]
WARM_STARTS = [*(again(f"warm-{name}") for name in ("python", "bash", "perl", "git")),
               compiling_for_arm64(again("warm-cc1"))]

GROUPS = [
    Group("libraries", "Libraries passed through", LIBRARIES),
    Group("integer", "Interpreters and a compiler, all emulated", PROGRAMS,
          mean("integer-mean", PROGRAMS)),
    Group("float", "Floating point, all emulated", FLOAT, mean("float-mean", FLOAT)),
    Group("warm", "Warm starts", WARM_STARTS, mean("warm-mean", WARM_STARTS, faster(8))),
    Group("children", "Child processes", [again("image-build", faster(5))]),
]
