# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures one workload: prepares each column, interleaves the rounds and checks the outputs."""

import functools
import hashlib
import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bench import counting, hotspots
from bench.columns import Column, Translators
from bench.meters import Meter, Sample, whole_process
from bench.model import Cache, Command, Workload
from bench.process import Failure, Launch, wait_for_orphans
from bench.results import Cell, Cells

BASE_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "TZ": "UTC", "PYTHONHASHSEED": "0",
                    "PYTHONDONTWRITEBYTECODE": "1", "PERL_HASH_SEED": "0",
                    "OPENBLAS_NUM_THREADS": "1"}
CROWDING = 10
KEPT_COLUMNS = "native", "stock", "box64", "box64-exact"


@dataclass(frozen=True)
class Options:
    rounds: int | None = None
    cpu_time: bool = False
    instructions: bool = False
    timeout: float = 600
    verbose: bool = False
    hotspots: Path | None = None  # the directory for them


def schedule(rounds: dict[str, int]) -> Iterator[str]:
    """Take the columns in turn, each round starting one later, so that drift favours none."""
    for turn in range(max(rounds.values(), default=0)):
        names = [name for name, count in rounds.items() if turn < count]
        first = turn % len(names)
        yield from names[first:] + names[:first]


def doubt_in(reports: list[Any], workload: Workload, column: Column) -> str | None:
    """Say why the reports do not show what the workload is meant to measure."""
    assert column.setup
    libraries = [library for report in reports for library in report["libraries"]]
    for soname in workload.native_libraries if column.setup.lid != "none" else ():
        found = [library for library in libraries if library["soname"] == soname]
        is_native = any(library["mode"] == "native" and library["calls"] for library in found)
        if column.setup.emulates_libraries:
            if is_native:
                return f"{soname} was not emulated"
        elif not is_native:
            reasons = [library["reason"] for library in found if "reason" in library]
            return ": ".join([f"no native calls to {soname}", *reasons[:1]])
    if workload.execs and len({report["program"] for report in reports}) < 2:
        return "child programs were not emulated"
    if workload.needs_hits and column.setup.cache in (Cache.WARM, Cache.CROWDED):
        if not any(report["blocks"]["from_cache"] for report in reports):
            return "no blocks came from the cache"
    return None


def crowd(cache: Path) -> None:
    """Copy each image under the names that other programs' images could have."""
    images = [(path, key[0]) for path in cache.rglob("*")
              if path.is_file() and (key := re.search(r"[0-9a-f]{16,}", path.name))]
    if not images:
        raise Failure("the cache holds no images")
    for path, name in images * (CROWDING - 1):
        other = secrets.token_hex(len(name))[:len(name)]
        shutil.copy2(path, path.with_name(path.name.replace(name, other)))


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Measurement:
    workload: Workload
    options: Options
    scratch: Path
    tool: Path  # qemu-lid

    def cache_of(self, column: Column) -> Path:
        return self.scratch / f"cache-{column.name}"

    @property
    def compiled(self) -> Path:
        return self.scratch / "compiled"

    def sample(self, column: Column, command: Command, meter: Meter) -> Sample:
        """Run once, in an empty directory. The files left there count as output."""
        cpu_time = self.options.cpu_time and not self.workload.wall_clock
        env = {**BASE_ENVIRONMENT, "HOME": str(self.scratch), **column.env,
               **self.workload.environment(column.system),
               "BENCH_CLOCK": "cpu" if cpu_time else "wall",
               "BENCH_SECONDS": "0.02" if column.system.small else "0.1"}
        if column.setup:
            cache = self.cache_of(column)
            env["QEMU_TB_CACHE"] = "off" if column.setup.cache is Cache.OFF else str(cache)
            if column.setup.cache in (Cache.COLD, Cache.COMPILED):
                shutil.rmtree(cache, ignore_errors=True)
            if self.compiled.exists():
                shutil.copytree(self.compiled, cache, copy_function=os.link)
        argv = [*column.prefix, *map(str, command(column.system))]
        if self.options.verbose:
            print(shlex.join(["env", *map("=".join, env.items()), *argv]), file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=self.scratch) as cwd:
            try:
                sample = meter(Launch(argv, env, Path(cwd), self.options.timeout, cpu_time))
            finally:
                wait_for_orphans()
            files = [path.name.encode() + path.read_bytes()
                     for path in sorted(Path(cwd).iterdir()) if path.is_file()]
        return replace(sample, output=hashlib.sha256(b"".join([sample.output, *files])).digest())

    def rehearse(self, column: Column, **env: str) -> None:
        """Make a short run that is not timed."""
        small = replace(column, system=replace(column.system, small=True),
                        env={**column.env, **env})
        self.sample(small, self.workload.witness or self.workload.command, whole_process)

    def compile(self, column: Column, programs: set[str]) -> None:
        """The programs that the workload runs, and Python's modules, stand for the whole root."""
        modules = column.system.find("usr/lib/python3*/lib-dynload")
        paths, env = sorted(filter(os.path.isabs, programs)), {**BASE_ENVIRONMENT, **column.env}
        if column.chrooted:
            root = env["QEMU_LD_PREFIX"] = str(column.system.root)
            paths = [root + path.removeprefix(root) for path in paths]
        result = subprocess.run([self.tool, "cache", "compile", "--json", "--dir", self.compiled,
                                 modules, *paths], env=env, capture_output=True)
        if result.returncode or not json.loads(result.stdout)["blocks"]:
            raise Failure(f"cache compile stored nothing: {result.stderr.decode()}")

    def prepare(self, column: Column) -> str | None:
        """Warm a column's cache, and return any doubt that its report raises."""
        if not column.setup:
            return None
        workload, doubt = self.workload, None
        warm = column.setup.cache in (Cache.WARM, Cache.CROWDED)
        for _ in range(2 if warm else 0):
            self.rehearse(column)
        if workload.native_libraries or workload.needs_hits or workload.execs:
            report = self.scratch / f"report-{column.name}"
            report.touch()
            self.rehearse(column, QEMU_REPORT=str(report))
            reports = [json.loads(line) for line in report.read_text().splitlines()]
            doubt = doubt_in(reports, workload, column)
            if column.setup.cache is Cache.COMPILED:
                self.compile(column, {report["program"] for report in reports})
        if column.setup.cache is Cache.CROWDED:
            crowd(self.cache_of(column))
        return doubt

    def counted(self, column: Column, command: Command) -> Sample:
        """Only our own emulator changes from run to run, so the other counts are kept."""
        if column.name not in KEPT_COLUMNS or self.options.hotspots:
            return self.sample(column, command, counting.count)
        words = [*map("=".join, column.env.items()), *column.prefix, *command(column.system)]
        return counting.kept([*map(str, words)],
                             lambda: self.sample(column, command, counting.count))

    def counted_sizes(self, column: Column) -> list[Sample]:
        samples, profiles = [], []
        blocks = self.scratch / "blocks"
        if self.options.hotspots:
            column = replace(column, env={**column.env, "BENCH_BLOCKS": str(blocks)})
        for command in filter(None, [self.workload.command, self.workload.baseline]):
            samples.append(self.counted(column, command))
            if self.options.hotspots:
                profiles.append(hotspots.read(blocks))
        if self.options.hotspots:
            page = self.options.hotspots / f"{self.workload.name}-{column.name}.txt"
            page.write_text(hotspots.report(*[*profiles, hotspots.Profile()][:2]))
        return samples

    def timed(self, column: Column) -> Sample:
        workload = self.workload
        if self.options.instructions and column.prefix:
            samples = self.counted_sizes(column)
        else:
            samples = [self.sample(column, command, workload.meter)
                       for command in (workload.command, workload.baseline) if command]
        sample = functools.reduce(counting.difference, samples)
        if workload.witness:
            answers = self.sample(column, workload.witness, whole_process)
            sample = replace(sample, output=answers.output)
        return sample

    def rounds(self, column: Column) -> int:
        slow = column.name != "native" and not column.setup
        return self.options.rounds or (self.workload.stock_rounds if slow else self.workload.rounds)


def measure(workload: Workload, translators: Translators, options: Options) -> Cells:
    with tempfile.TemporaryDirectory(prefix="qemu-lid-bench-") as directory:
        job = Measurement(workload, options, Path(directory), translators.tool)
        columns = {column.name: column for column in translators.columns(workload, job.scratch)}
        reference = translators.reference(workload, job.scratch)
        samples: dict[str, list[Sample]] = {name: [] for name in columns}
        failures: dict[str, str] = {}
        doubts: dict[str, str | None] = {}

        turns = list(schedule({name: job.rounds(column) for name, column in columns.items()}))
        for done, name in enumerate(turns):
            show_progress(f"  run {done + 1} of {len(turns)}: {name}")
            try:
                if name not in failures:
                    if name not in doubts:
                        doubts[name] = job.prepare(columns[name])
                    samples[name].append(job.timed(columns[name]))
            except Failure as failure:
                failures[name] = str(failure)
        show_progress("")

        try:
            known = samples[reference.name] if columns.get(reference.name) == reference else []
            expected = (known or [job.timed(reference)])[0].output
        except Failure as failure:
            failures = dict.fromkeys(columns, f"the {reference.name} run failed: {failure}")

    for name in columns.keys() - failures.keys():
        checked = workload.portable or columns[name].system.arch == translators.guest.arch
        if checked and any(sample.output != expected for sample in samples[name]):
            failures[name] = "wrong output"
        elif any(len(sample.costs) != len(workload.rows) or not min(sample.costs) > 0
                 for sample in samples[name]):
            failures[name] = "missing figures"
    return {row.name: {name: Cell(failure=failures[name]) if name in failures else
                       Cell([sample.costs[index] for sample in samples[name]], doubt=doubts[name],
                            kinds=samples[name][0].kinds)
                       for name in columns}
            for index, row in enumerate(workload.rows)}
