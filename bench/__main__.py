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

from bench import BUILD, OUR_BUILD, ROOT, BenchError, arm64, manual, nesting, tables
from bench.columns import Translators, default_guest_root
from bench.model import Workload
from bench.process import adopt_orphans
from bench.results import KINDS, ON_HARDWARE, Run, describe_hardware, load, merge, to_json
from bench.runner import Options, measure
from bench.system import MACHINE, System
from bench.verdicts import verdicts, with_summaries
from bench.workloads import COLUMNS, can_nest, groups_for, select

COUNTED_CPU = "neoverse-v1"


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
    add("--only", action="extend", type=lambda text: text.split(","), default=[],
        metavar="COLUMNS", help="run only these columns, such as ours,native")
    add("--peer", action="append", type=peer, default=[], metavar="NAME=COMMAND",
        help="add a column for another translator; {sysroot} stands for the guests' root")
    add("--ours", type=command_words, metavar="COMMAND", help="our emulator, with any flags")
    add("--sysroot", type=Path, metavar="DIR",
        help=f"where the guests are (default: {default_guest_root()}, or a root for --arm64)")
    add("--nested", action="store_const", dest="kind", const="nested", default="direct",
        help="time the AArch64 builds under qemu-aarch64, at small sizes")
    add("--arm64", action="store_const", dest="kind", const="arm64",
        help="time the other guest: arm64 programs on this x86-64 machine")
    add("--instructions", action="store_const", dest="kind", const="instructions",
        help="count AArch64 instructions under qemu-aarch64, beside a native build and box64")
    add("--outer-cpu", metavar="MODEL",
        help=f"qemu-aarch64's CPU (default: {COUNTED_CPU} for counts, and otherwise its own)")
    add("--hotspots", type=Path, metavar="DIR",
        help="write where the counted instructions go, for each row and column")
    add("--timeout", type=positive, default=600, metavar="SECONDS", help="limit on each run")
    add("--verbose", action="store_true", help="print each command")
    add("--json", type=Path, metavar="FILE", help="save the run")
    add("--load", action="append", type=Path, default=[], metavar="FILE",
        help="start from a saved run, and run only the NAMEs given; later rows replace earlier")
    add("--chart", type=Path, metavar="FILE", help="draw the speed-ups, as SVG or PNG")
    add("--write-docs", action="store_true", help="rewrite the figures and the chart in docs/")
    options = parser.parse_intermixed_args(argv)
    if unknown := {*options.skip, *options.only} - COLUMNS - dict(options.peer).keys():
        parser.error(f"no such column: {min(unknown)} (try {', '.join(sorted(COLUMNS))})")
    if options.only:
        options.skip += (COLUMNS | dict(options.peer).keys()) - set(options.only)
    if options.outer_cpu and options.kind in ON_HARDWARE:
        parser.error("--outer-cpu needs --instructions or --nested")
    if options.hotspots and options.kind != "instructions":
        parser.error("--hotspots needs --instructions")
    if options.chart and options.chart.suffix not in (".svg", ".png"):
        parser.error("the chart's name must end in .svg or .png")
    for path in options.json, options.chart:
        if path and not path.parent.is_dir():
            parser.error(f"no such directory: {path.parent}")
    if options.kind == "arm64" and MACHINE != "x86_64":
        parser.error("--arm64 needs an x86-64 machine")
    if options.kind != "direct" and MACHINE == "aarch64":
        parser.error("this is an AArch64 machine, so nothing needs nesting")
    return options


def build(*variants: str) -> None:
    if subprocess.run([ROOT / "scripts/build", *variants], stdout=sys.stderr).returncode:
        raise BenchError("the build failed")


def arm64_translators(options: argparse.Namespace) -> Translators:
    build("stock-arm64", *([] if options.ours else ["native"]))
    if not options.sysroot:
        arm64.unpack_root()
    guest = System("aarch64", (options.sysroot or arm64.GUEST_ROOT).resolve(), options.quick)
    return arm64.Arm64Translators(guest, System(MACHINE), [str(arm64.STOCK)],
                                  options.ours or [str(OUR_BUILD / "qemu-aarch64")],
                                  dict(options.peer), options.skip)


def translators_for(options: argparse.Namespace) -> Translators:
    if options.kind == "arm64":
        return arm64_translators(options)
    nested, counts = options.kind != "direct", options.kind == "instructions"
    guest = System("x86_64", (options.sysroot or default_guest_root()).resolve(),
                   small=options.quick or nested)
    prefix, counter = [], None
    if nested:
        build("outer-plugins" if counts else "outer",
              *([] if "stock" in options.skip else ["stock-aarch64"]),
              *([] if options.ours else ["aarch64"]))
        outer = nesting.Outer(counts, options.outer_cpu or (COUNTED_CPU if counts else None))
        outer.check_cpu()
        prefix, counter = outer.command(nesting.OUR_ROOT), outer if counts else None
        host = System("aarch64", BUILD / "sysroot-aarch64")
        stock, ours = BUILD / "stock-aarch64", OUR_BUILD / "aarch64"
    else:
        build("stock", *([] if options.ours else ["native"]))
        host, stock, ours = System(MACHINE), BUILD / "stock", OUR_BUILD
    return Translators(guest, host, [*prefix, str(stock / "qemu-x86_64")],
                       [*prefix, *(options.ours or [str(ours / "qemu-x86_64")])],
                       dict(options.peer), options.skip, counter,
                       nesting.box64_command(counter) if counts or MACHINE == "aarch64" else ())


def unpack_arm_columns(translators: Translators, workloads: Sequence[Workload]) -> str:
    """Return what a reader of their figures must know."""
    notes = f" The CPU is {translators.counter.cpu}." if translators.counter else ""
    if translators.counter and "native" not in translators.skipped:
        nesting.unpack_native_programs()
    if any(translators.box64_columns(each) for each in workloads):
        notes += f" box64 is {nesting.unpack_box64(translators.box64)}."
    return notes


def save(run: Run, path: Path | None) -> None:
    if path:
        groups = groups_for(run.kind)
        judged = [] if run.kind == "nested" else verdicts(with_summaries(run.cells, groups), groups)
        path.write_text(to_json(run, verdicts=[asdict(verdict) for verdict in judged]))


def choose_workloads(names: Sequence[str], kind: str) -> list[Workload]:
    workloads = [each for each in select(names, groups_for(kind))
                 if kind in ON_HARDWARE or can_nest(each)]
    if not workloads:
        raise BenchError(f"none of those workloads can be measured with --{kind}")
    return workloads


def run_workloads(options: argparse.Namespace, command: str) -> Run:
    workloads, groups = choose_workloads(options.names, options.kind), groups_for(options.kind)
    translators = translators_for(options)
    settings = Options(options.rounds or (1 if translators.guest.small else None), options.cpu_time,
                       bool(translators.counter), options.timeout, options.verbose,
                       options.hotspots)
    if options.hotspots:
        options.hotspots.mkdir(parents=True, exist_ok=True)
    run = Run(command, describe_hardware(), str(datetime.date.today()), options.kind,
              small=translators.guest.small, notes=unpack_arm_columns(translators, workloads))
    adopt_orphans()
    try:
        for number, workload in enumerate(workloads, 1):
            print(f"[{number}/{len(workloads)}] {workload.name}", file=sys.stderr)
            run.cells.update(measure(workload, translators, settings))
            save(run, options.json)
    except KeyboardInterrupt:
        print(tables.report(with_summaries(run.cells, groups), groups, run.kind))
        raise
    return run


def main(argv: Sequence[str]) -> int:
    options = parse(argv)
    if options.list:
        print(tables.listing(groups_for(options.kind)), end="")
        return 0
    runs = [load(path) for path in options.load]
    if options.names or not runs:
        runs.append(run_workloads(options, shlex.join(["scripts/bench", *argv])))

    status = 0
    for kind in KINDS:
        if alike := [run for run in runs if run.kind == kind]:
            groups = groups_for(kind)
            cells = with_summaries(merge(alike), groups)
            print(f"{manual.provenance(alike)}\n{tables.report(cells, groups, kind)}", end="")
            status |= bool(tables.problems(cells, groups))
            if options.write_docs:
                manual.write_section(alike, cells)
            if options.write_docs and kind == "direct":
                manual.write_overview(cells)
            if options.write_docs and kind == "arm64":
                manual.write_arm64_overview(cells)
            if options.write_docs and kind == "instructions":
                manual.write_counts(cells)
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
