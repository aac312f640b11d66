# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs workloads natively, under stock QEMU and under qemu-lid, and compares them."""

import argparse
import datetime
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from bench import BUILD, ROOT, BenchError, manual, tables
from bench.columns import Translators, default_guest_root, outer_emulator
from bench.meters import shared_memory, whole_process
from bench.process import adopt_orphans
from bench.results import KINDS, Run, describe_hardware, load, merge, to_json
from bench.runner import Options, measure
from bench.system import MACHINE, System
from bench.verdicts import verdicts, with_summaries
from bench.workloads import COLUMNS, GROUPS, select


def command_words(text: str) -> list[str]:
    """Make the program's path absolute, because workloads run in directories of their own."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error} in {text!r}") from None
    program = shutil.which(words[0]) if words else None
    if not program:
        raise argparse.ArgumentTypeError(f"cannot find the program of {text!r}")
    return [str(Path(program).absolute()), *words[1:]]


def peer(text: str) -> tuple[str, list[str]]:
    name, equals, command = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=COMMAND")
    if name in COLUMNS:
        raise argparse.ArgumentTypeError(f"there is already a column named {name}")
    return name, command_words(command)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="groups, workloads, rows or globs (default: all)")
    add("--list", action="store_true", help="list the groups, workloads and rows")
    add("--quick", action="store_true", help="small sizes and one round")
    add("--rounds", type=positive, metavar="N", help="rounds in every column")
    add("--cpu-time", action="store_true", help="measure CPU time, for a busy machine")
    add("--skip", action="extend", type=lambda text: text.split(","), default=[],
        metavar="COLUMNS", help="leave out columns, such as native,stock")
    add("--peer", action="append", type=peer, default=[], metavar="NAME=COMMAND",
        help="add a column for another translator; {sysroot} stands for the guests' root")
    add("--ours", type=command_words, metavar="COMMAND", help="our emulator, with any flags")
    add("--sysroot", type=Path, default=default_guest_root(), metavar="DIR",
        help="where the x86-64 guests are (default: %(default)s)")
    add("--nested", action="store_const", dest="kind", const="nested", default="direct",
        help="time the AArch64 builds under qemu-aarch64, at small sizes")
    add("--instructions", action="store_const", dest="kind", const="instructions",
        help="like --nested, but count the AArch64 instructions executed")
    add("--timeout", type=positive, default=600, metavar="SECONDS", help="limit on each run")
    add("--verbose", action="store_true", help="print each command")
    add("--json", type=Path, metavar="FILE", help="save the run")
    add("--load", action="append", type=Path, default=[], metavar="FILE",
        help="start from a saved run, and run only the NAMEs given; later rows replace earlier")
    add("--chart", type=Path, metavar="FILE", help="draw the speed-ups, as SVG or PNG")
    add("--write-docs", action="store_true", help="rewrite the figures and the chart in docs/")
    options = parser.parse_intermixed_args(argv)
    if unknown := set(options.skip) - COLUMNS - dict(options.peer).keys():
        parser.error(f"no such column: {min(unknown)} (try {', '.join(sorted(COLUMNS))})")
    if options.chart and options.chart.suffix not in (".svg", ".png"):
        parser.error("the chart's name must end in .svg or .png")
    for path in options.json, options.chart:
        if path and not path.parent.is_dir():
            parser.error(f"no such directory: {path.parent}")
    if options.kind != "direct" and MACHINE == "aarch64":
        parser.error("this is an AArch64 machine, so nothing needs nesting")
    return options


def build(*variants: str) -> None:
    if subprocess.run([ROOT / "scripts/build", *variants], stdout=sys.stderr).returncode:
        raise BenchError("the build failed")


def translators_for(options: argparse.Namespace) -> Translators:
    nested = options.kind != "direct"
    guest = System("x86_64", options.sysroot.resolve(), small=options.quick or nested)
    if nested:
        build("stock-aarch64", *([] if options.ours else ["aarch64"]))
        if options.kind == "instructions":
            build("outer-plugins")
        outer = outer_emulator(options.kind == "instructions")
        host = System("aarch64", BUILD / "sysroot-aarch64")
        stock, ours = BUILD / "stock-aarch64", BUILD / "aarch64"
    else:
        build("stock", *([] if options.ours else ["native"]))
        outer, host, stock, ours = [], System(MACHINE), BUILD / "stock", BUILD
    return Translators(guest, host, [*outer, str(stock / "qemu-x86_64")],
                       [*outer, *(options.ours or [str(ours / "qemu-x86_64")])],
                       dict(options.peer), options.skip)


def save(run: Run, path: Path | None) -> None:
    if path:
        judged = verdicts(with_summaries(run.cells, GROUPS), GROUPS) if run.kind == "direct" else []
        path.write_text(to_json(run, verdicts=[asdict(verdict) for verdict in judged]))


def run_workloads(options: argparse.Namespace, command: str) -> Run:
    workloads = select(options.names)
    if options.kind != "direct":
        # Children and memory would be the outer emulator's, and a count needs fixed work.
        workloads = [each for each in workloads
                     if not each.execs and each.meter is not shared_memory
                     and (options.kind == "nested" or each.meter is whole_process)]
        if not workloads:
            raise BenchError(f"none of those workloads can be measured with --{options.kind}")
    translators = translators_for(options)
    settings = Options(options.rounds or (1 if translators.guest.small else None), options.cpu_time,
                       options.kind == "instructions", options.timeout, options.verbose)
    run = Run(command, describe_hardware(), str(datetime.date.today()), options.kind,
              small=translators.guest.small)
    adopt_orphans()
    try:
        for number, workload in enumerate(workloads, 1):
            print(f"[{number}/{len(workloads)}] {workload.name}", file=sys.stderr)
            run.cells.update(measure(workload, translators, settings))
            save(run, options.json)
    except KeyboardInterrupt:
        print(tables.report(with_summaries(run.cells, GROUPS), GROUPS, run.kind))
        raise
    return run


def main(argv: Sequence[str]) -> int:
    options = parse(argv)
    if options.list:
        print(tables.listing(GROUPS), end="")
        return 0
    runs = [load(path) for path in options.load]
    if options.names or not runs:
        runs.append(run_workloads(options, shlex.join(["scripts/bench", *argv])))

    status = 0
    for kind in KINDS:
        if alike := [run for run in runs if run.kind == kind]:
            cells = with_summaries(merge(alike), GROUPS)
            print(f"{manual.provenance(alike)}\n{tables.report(cells, GROUPS, kind)}", end="")
            status |= bool(tables.problems(cells, GROUPS))
            if options.write_docs:
                manual.write_section(alike, cells)
            if options.write_docs and kind == "direct":
                manual.write_overview(cells)
            charts = [manual.CHART] if options.write_docs and kind == "direct" else []
            if options.chart and kind == runs[-1].kind:
                charts.append(options.chart)
            for path in charts:
                from bench import chart  # matplotlib is slow to import
                chart.draw(cells, alike[-1], path)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (BenchError, OSError) as error:
        sys.exit(f"scripts/bench: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
