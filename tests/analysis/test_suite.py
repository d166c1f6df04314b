import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import assume, given

import fleetrules
from tests.analysis import flawed
from tests.fixtures import ROOT, load, straight
from tests.strategies import variants

SMALL = straight(6, 6, [3, 2, 1, 1])


def test_the_files_agree_with_each_other_and_with_the_checker(cli, tmp_path):
    run = cli("suite", "-r", "russian", "-n", 25, "--seed", 1, "--out", "new/set")
    summary = "25 boards under russian in new/set: 13 valid and 12 invalid, of 11 sorts\n"
    assert run == (0, summary, "")
    folder = tmp_path / "new/set"
    names = [f"0{n}.{end}" for n in (1, 2, 3) for end in ("in", "out")]
    assert sorted(path.name for path in folder.iterdir()) == [*names, "cases.jsonl", "sheet.html"]
    cases = list(map(json.loads, (folder / "cases.jsonl").read_text().splitlines()))
    verdicts = [case["valid"] for case in cases]
    assert [case["fault"] is None for case in cases] == verdicts
    assert len(list(groupby(verdicts))) > 5
    checked = cli("check", "-r", "russian", "--json", folder / "cases.jsonl").objects
    assert [report["valid"] for report in checked] == verdicts
    for number, start in enumerate(range(0, 25, 10), 1):
        text, expected = ((folder / f"0{number}.{end}").read_text() for end in ("in", "out"))
        rows = [row for case in cases[start : start + 10] for row in case["grid"]]
        count, *written = text.replace("*", "#").split()
        assert (int(count) * 10, [row.replace("0", ".") for row in written]) == (len(rows), rows)
        assert expected.split() == ["YES" if v else "NO" for v in verdicts[start : start + 10]]
        assert cli("judge", "codeforces", "-r", "russian", stdin=text).out == expected
    assert load("russian").suite(25, 1).files() == {p.name: p.read_text() for p in folder.iterdir()}


@given(variants(rules=(0, 0, 0, 1)))
def test_verdicts_against_brute_force(variant):
    assume(variant.layouts)
    suite = fleetrules.loads(variant.text).suite(8, 1)
    assert len(suite.cases) == 8
    for case in suite.cases:
        assert variant.accepts(case.grid) == case.valid == (not case.violations)


@pytest.mark.parametrize("flaw", flawed.FLAWS)
@pytest.mark.parametrize("n", [12, 30, 100])
@pytest.mark.slow
def test_it_catches_what_probe_catches(flaw, n):
    for seed in range(10):
        boards = [
            ([r.replace("#", "*") for r in c.grid], c.valid) for c in SMALL.suite(n, seed).cases
        ]
        assert all(flawed.valid(rows, "none") == valid for rows, valid in boards)
        assert any(flawed.valid(rows, flaw) != valid for rows, valid in boards), seed


def test_a_program_reads_its_files():
    files = SMALL.suite(20, 1).files()

    def passes(flaw, number):
        command = [sys.executable, "-S", flawed.__file__, flaw]
        output = subprocess.check_output(command, input=files[f"{number}.in"], text=True)
        return output == files[f"{number}.out"]

    assert [passes(f, "01") and passes(f, "02") for f in ("none", "sizes")] == [True, False]


@pytest.mark.parametrize("name", ["french_paper", ROOT / "examples/islands.rules"])
def test_it_has_every_sort_of_near_miss(name):
    rules = load(name)
    names = ["adjacency", "fleet", "board", *(rule["name"] for rule in rules.to_json()["rules"])]
    sorts = {miss.fault for rule in names for miss in rules.near_misses(rule, 6, 1)}
    sorts.remove("the grid has the wrong width")
    suite = rules.suite(rules.suite(1, 2).n_for_every_sort, 2)
    assert ({case.fault for case in suite.cases}, suite.left_out) == ({None, *sorts}, [])


@pytest.mark.parametrize(("n", "valid"), [(2, 1), (3, 1), (12, 4)])
def test_a_small_suite_has_the_authors_rules_first_and_a_third_valid(tmp_path, n, valid):
    parent = f"{SMALL.source} rule inherited: not overlaps(ships, corners)"
    (tmp_path / "small.rules").write_text(parent)
    child = 'ruleset child extends small rule own_rule: not overlaps(ships, "C3")'
    cases = fleetrules.loads(child, paths=[tmp_path]).suite(n, 1).cases
    assert sum(case.valid for case in cases) == valid
    expected = ["own_rule", "inherited", "adjacency", "fleet"][: n - valid]
    assert {v.rule for case in cases for v in case.violations} == set(expected)


def test_too_few_boards_for_every_sort_or_for_no_repeats(cli, tmp_path):
    run = cli("suite", "-r", "russian", "-n", 4, "--out", "few")
    assert run.err.startswith("with -n 16 it would also show: a ship is too long; two ships")
    assert [len(SMALL.suite(n, 1).left_out) for n in (15, 16)] == [1, 0]
    (tmp_path / "one.rules").write_text(
        "ruleset one board { width: 2 height: 1 } fleet { a: line 1 }"
    )
    run = cli("suite", "-r", "one.rules", "-n", 10, "--out", "many", "--json")
    assert {case["grid"][0] for case in run.objects} == {"..", "#.", ".#", "##"}
    assert (len(run.objects), "it has 6 repeats" in run.err) == (10, True)


@pytest.mark.parametrize("taken", ["01.in", "02.out", "cases.jsonl", "sheet.html"])
@pytest.mark.parametrize("is_link", [False, True])
def test_it_overwrites_nothing(tmp_path, taken, is_link):
    if is_link:
        (tmp_path / taken).symlink_to("elsewhere")
    else:
        (tmp_path / taken).write_text("mine")
    with pytest.raises(fleetrules.InputError, match=f"{taken} is there already"):
        SMALL.suite(12, 1).save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [taken]
    assert is_link or (tmp_path / taken).read_text() == "mine"


def test_a_failed_write_leaves_only_what_was_there(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    suite, opening = SMALL.suite(12, 1), Path.open

    def full(path, *arguments, **options):
        if path.name == "sheet.html":
            raise OSError(28, "No space left on device")
        return opening(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", full)
    with pytest.raises(fleetrules.InputError, match="No space left"):
        suite.save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_wrong_calls(cli, tmp_path):
    (tmp_path / "file").write_text("mine")
    assert cli("suite", "-n", 2, "--out", "file").status == 2
    assert [cli("suite", "-n", n, "--out", "set").status for n in (0, 10_001)] == [2, 2]
    assert cli("suite", "--out", "set", "--timeout", 1e-9).status == 3
    assert not (tmp_path / "set").exists()
