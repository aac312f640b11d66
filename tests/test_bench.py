# SPDX-License-Identifier: GPL-2.0-or-later
"""The benchmark harness's logic. Nothing here depends on how long anything takes."""

import re
from dataclasses import replace

import pytest
from harness import ROOT, STOCK, run

from bench import BenchError, manual, runner, tables
from bench.columns import Column, Translators
from bench.meters import self_timed
from bench.model import NEAR_NATIVE, Group, Row, Setup, Summary, Workload, faster, within
from bench.results import Cell, Run, load, merge, to_json
from bench.system import System
from bench.verdicts import judge, rows_of, with_summaries
from bench.workloads import COLUMNS, GROUPS, HEADLINES, groups_for, select

HERE = System("x86_64")


def row(**costs):
    return {name: Cell([cost]) for name, cost in costs.items()}


def bench(*arguments, cwd=ROOT):
    return run(["python3", "-m", "bench", *arguments], cwd=cwd, env={"PYTHONPATH": ROOT})


def test_columns_take_turns_and_slow_ones_stop_early():
    assert "".join(runner.schedule({"n": 3, "s": 1, "o": 3})) == "nso" + "on" + "no"


@pytest.mark.parametrize("target, ratio, outcome", [
    (faster(5), 5, "met"),
    (faster(5.1), 5, "missed"),
    (within(2, "native"), 2, "met"),
    (NEAR_NATIVE, 2, "missed"),
    (within(0.1, "stock", "yardstick"), 0.05, "met"),
    (replace(within(0.1, "stock"), above_native=True), 1 / 9, "missed"),
    (replace(faster(8), alternative=within(2, "native")), 2, "met"),
    (replace(faster(8), alternative=NEAR_NATIVE), 5, "missed"),
    (within(1, "fresh"), None, "not measured"),
])
def test_targets(target, ratio, outcome):
    cells = {"work": row(native=1, stock=10, ours=2), "yardstick": row(stock=40)}
    verdict = judge(cells, "work", target)
    assert (verdict.ratio, verdict.outcome) == (pytest.approx(ratio), outcome)


@pytest.mark.parametrize("ours, outcome", [(Cell(failure="wrong output"), "failed"),
                                           (Cell([1], doubt="no native calls"), "unverified")])
def test_a_bad_run_meets_no_target_even_in_a_mean(ours, outcome):
    group = Group("g", "", [], [Summary(Row("mean", ""), ["a", "b"])])
    cells = with_summaries({"a": row(stock=9) | {"ours": ours}, "b": row(stock=9, ours=1)}, [group])
    assert [judge(cells, name, faster(2)).outcome for name in ("a", "mean")] == [outcome] * 2


def test_summaries_need_all_their_rows():
    group = Group("g", "", [], [Summary(Row("mean", ""), ["a", "b"]),
                                Summary(Row("worst", ""), ["a", "b"], worst=True),
                                Summary(Row("partial", ""), ["a", "c"])])
    cells = with_summaries({"a": row(stock=8, ours=1), "b": row(stock=6, ours=3)}, [group])
    assert judge(cells, "mean", faster(1)).ratio == pytest.approx(4)
    assert judge(cells, "worst", faster(1)).ratio == 2
    assert "partial" not in cells


@pytest.mark.parametrize("groups, shown", [(GROUPS, HEADLINES),
                                           (groups_for("arm64"), manual.ARM64_HEADLINE)])
def test_catalogue_names_only_what_exists(groups, shown):
    rows = {}
    for each in (each for group in groups for each in rows_of(group)):
        assert rows.setdefault(each.name, each) is each
    targets = [target for each in rows.values() for target in each.targets]
    assert {target.row for target in targets} - {None} <= rows.keys()
    assert {target.column for target in targets} <= COLUMNS
    assert set(shown) <= rows.keys()


def test_selection():
    def names(*patterns):
        return [workload.name for workload in select(patterns)]

    assert names("fib", "leaf-call", "scaling") == ["round-trips", "fib", "threads"]
    assert names("rsa*") == ["rsa2048", "rsa1024", "rsa4096"]
    assert names("float-mean") == ["floats"]
    with pytest.raises(BenchError, match="did you mean sqlite-shell"):
        names("sqlite-shel")


@pytest.mark.parametrize("library, blocks, programs, doubt", [
    ({"mode": "native", "calls": 3}, 1, "ab", None),
    ({"mode": "native", "calls": 0}, 1, "ab", "no native calls to libx.so"),
    ({"mode": "emulated", "reason": "too old"}, 1, "ab", "no native calls to libx.so: too old"),
    ({"mode": "native", "calls": 3}, 0, "ab", "no blocks came from the cache"),
    ({"mode": "native", "calls": 3}, 1, "aa", "child programs were not emulated"),
])
def test_reports_must_show_what_is_measured(library, blocks, programs, doubt):
    workload = Workload("w", None, [], native_libraries=["libx.so"], needs_hits=True, execs=True)
    reports = [{"program": name, "libraries": [{"soname": "libx.so", **library}],
                "blocks": {"from_cache": blocks}} for name in programs]
    assert runner.doubt_in(reports, workload, Column("ours", HERE, setup=Setup())) == doubt


def test_crowding_makes_ten_of_each_image(tmp_path):
    (tmp_path / "0123456789abcdef.image").write_text("code")
    (tmp_path / "lock").touch()
    runner.crowd(tmp_path)
    assert [path.read_text() for path in tmp_path.glob("*.image")] == ["code"] * 10
    assert len(list(tmp_path.iterdir())) == 11


def test_peers_that_go_wrong_are_failed_and_not_timed(monkeypatch):
    monkeypatch.setattr(runner, "wait_for_orphans", lambda: None)  # pytest's are not ours
    script = 'echo "$OUT"; echo "$FILE" >file; echo "cost x ${COST-7}" >&2; $LAST'
    workload = Workload("w", lambda _: ["/bin/sh", "-c", script], [Row("x", "")], self_timed)
    peers = {"right": ["env"], "prints": ["env", "OUT=1"], "writes": ["env", "FILE=1"],
             "exits": ["env", "LAST=exit 3"], "silent": ["env", "COST="]}
    translators = Translators(HERE, HERE, [str(STOCK)], [], peers, skipped=["native", "ours"])
    assert runner.measure(workload, translators, runner.Options(rounds=2))["x"] == {
        "stock": Cell([7, 7]), "right": Cell([7, 7]),
        "prints": Cell(failure="wrong output"), "writes": Cell(failure="wrong output"),
        "exits": Cell(failure="exit status 3: cost x 7"), "silent": Cell(failure="missing figures")}


def test_saved_runs_merge_by_row_and_print(tmp_path):
    first = Run("first", "a CPU", "2000-01-01",
                cells={"fib": row(stock=9, ours=9), "lua": row(native=1, stock=8, ours=2)})
    second = replace(first, command="second", cells={"fib": {"ours": Cell([0.002, 0.003, 0.009])}})
    for each in first, second:
        (tmp_path / each.command).write_text(to_json(each))
    assert load(tmp_path / "first") == first
    assert merge([first, second])["fib"].keys() == {"ours"}

    result = bench("--load", "first", "--load", "second", cwd=tmp_path)
    assert result.status == 0, result.stderr
    for text in "`second`, 2000-01-01, on a CPU", "2.00 ms +50%", "| 4.00× ":
        assert text in result.stdout


def test_the_overview_has_the_headline_rows_and_every_miss(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(manual.OVERVIEW.read_text())
    manual.write_overview({"zlib": row(native=1, stock=6, ours=2), "brk": row(stock=4, ours=5),
                           "fib": row(stock=9, ours=3)}, page)
    headline, misses = (page.read_text().split(f" {name} -->")[1]
                        for name in ("headline", "misses"))
    assert "3.00×" in headline and "fib" not in headline + misses
    assert "missed (2.00×)" in misses and "1.25× stock's cost" in misses


def test_writing_docs_replaces_one_section_and_labels_nested_runs(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(manual.PAGE.read_text())
    for cost in 777, 2:
        nested = Run("cmd", "a CPU", "today", "nested", {"fib": row(stock=8, ours=cost)})
        manual.write_section([nested], nested.cells, page)
    before, section = page.read_text().split("<!-- begin nested -->")
    section, after = section.split("<!-- end nested -->")
    assert manual.PAGE.read_text().startswith(before) and manual.PAGE.read_text().endswith(after)
    assert "(nested)" in section and "4.00×" in section
    assert "777" not in section and "Target" not in section


def test_arm64_rows_replace_only_their_own_tables(tmp_path):
    pages = [tmp_path / page.name for page in (manual.PAGE, manual.OVERVIEW, manual.README)]
    originals = [page.read_text() for page in (manual.PAGE, manual.OVERVIEW, manual.README)]
    for page, text in zip(pages, originals, strict=True):
        page.write_text(text)
    cells = {"lua": row(native=1, stock=77.7, ours=7) | {"stock-n1": Cell([15.54])}}
    manual.write_section([Run("cmd", "a CPU", "today", "arm64", cells)], cells, pages[0])
    manual.write_arm64_overview(cells, *pages[1:])
    own = re.compile(r"<!-- begin arm64.*?<!-- end arm64", re.DOTALL)
    for page, text in zip(pages, originals, strict=True):
        assert own.sub("", page.read_text()) == own.sub("", text)
        assert re.search(r"11\.1× +\| 2\.22× +\| 7\.00×", own.search(page.read_text())[0])
    assert "≤ 2.5× native: missed (7.00×)" in pages[1].read_text()


def test_a_bar_in_a_name_stays_in_its_cell():
    assert tables.layout([["a|b", "unused"], ["1", ""]]) == "| a\\|b |\n| ---- |\n| 1    |\n"


@pytest.mark.parametrize("arguments, message", [
    (["--peer", "box"], "is not NAME=COMMAND"),
    (["--peer", "stock=env"], "already a column named stock"),
    (["--peer", "box=/no/such/file"], "cannot find the program"),
    (["--peer", "box=env 'open"], "No closing quotation"),
    (["--skip", "stok"], "no such column: stok"),
    (["--rounds", "0"], "not a positive whole number"),
    (["--load", "pyproject.toml"], "is not a run"),
    (["--chart", "speed.doc"], "must end in .svg or .png"),
    (["nothing-like-it"], "see --list"),
])
def test_bad_arguments(arguments, message):
    result = bench(*arguments)
    assert result.status != 0 and message in result.stderr and "Traceback" not in result.stderr
