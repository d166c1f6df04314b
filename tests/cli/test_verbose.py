"""`--verbose` adds the engines' attempts to standard error, and changes nothing else."""

import gc
import logging
from pathlib import Path

import pytest

from fleetrules import loads

POND = """ruleset pond
board { width: 4 height: 3 }
fleet { destroyer: line 2  boat: line 1 }
adjacency { touch: never }
rule ashore: not overlaps(ships, "D1")
claim few: cells(ships & row(1)) < 2
"""
SEARCHES = [
    "count",
    "count --json",
    "heatmap",
    "sample --seed 1",
    "sample --seed 1 --breaking ashore --json",
    "enumerate -n 2",
    "prove overlaps(ships,corners)",
    "test",
    "lint",
    "diff pond.rules tarn.rules",
    "solve puzzle.txt",
    "puzzle --seed 1",
    "simulate -n 2 --seed 1",
    "play --seed 1",
    "probe --each true",
]


@pytest.fixture(autouse=True)
def _files(cli):
    Path("pond.rules").write_text(POND)
    Path("tarn.rules").write_text(POND.replace("D1", "A1"))
    Path("puzzle.txt").write_text("<??? 2\n???? 0\n???? 1\n1 1 1 0\n")
    Path("fleetrules.toml").write_text('ruleset = "pond.rules"')


@pytest.mark.parametrize("call", SEARCHES)
def test_each_search_tells_its_attempts_and_is_otherwise_the_same(cli, caplog, call):
    told = cli(*call.split(), "--verbose")
    attempts = [record.getMessage() for record in caplog.records]
    quiet = cli(*call.split())
    assert attempts
    assert (told.status, told.out) == (quiet.status, quiet.out)
    assert sorted(told.err.splitlines()) == sorted([*attempts, *quiet.err.splitlines()])


def test_the_lines_are_those_that_a_program_gets_from_the_logger(cli, caplog):
    # A search that another test left unfinished logs its line when it is collected.
    gc.collect()
    with caplog.at_level(logging.INFO, "fleetrules.search"):
        loads(POND).count()
    logged = list(caplog.messages)
    assert logged
    assert cli("count", "-v").err.splitlines() == logged
    assert cli("count").err == ""
