"""What is tried, and what the log says of it. No test here reads the real clock."""

import logging
import re
import subprocess
import sys
import time
from itertools import count

import pytest

import fleetrules
from tests.fixtures import house, load, straight

LINE = re.compile(
    r"(find|list|vary|count|draw|mix|estimate): (\w+) (?:was skipped: .+|"
    r"took ([\d,]+) steps \((?:no limit|[\d,]+ allowed.*)\) and "
    r"(answered|fell behind|gave up|was stopped)(?:: .+)?)"
)
SMALL = straight(6, 6, [3, 2, 2, 1])
TORUS = "board { wrap: both }"


@pytest.fixture
def attempts(caplog):
    """The question, the engine and the outcome of each attempt so far."""
    caplog.set_level(logging.INFO, "fleetrules.search")

    def read():
        lines = [LINE.fullmatch(message) for message in caplog.messages]
        return [(line[1], line[2], line[4] or "was skipped") for line in lines]

    return read


@pytest.fixture
def clock(monkeypatch):
    """Sets the seconds that pass at each reading."""
    return lambda tick: monkeypatch.setattr(time, "monotonic", count(step=tick).__next__)


def test_each_attempt_has_a_line(attempts):
    assert load("russian").prove("cells(ships & row(1)) <= 8").verdict == "holds"
    assert attempts() == [
        ("find", "backtracking", "gave up"),
        ("find", "arithmetic", "gave up"),
        ("find", "clauses", "answered"),
        ("find", "backtracking", "answered"),
    ]


@pytest.mark.parametrize(
    ("ask", "lines"),
    [
        (lambda: list(SMALL.enumerate(given=["?" * 6] * 4 + ["." * 6] * 2)), 1),
        (lambda: SMALL.sample(200, 1, uniform=False), 1),
        (lambda: SMALL.sample(2_000, 1), 2),
    ],
    ids=["list", "vary", "draw"],
)
def test_a_stream_has_a_line_for_each_engine_and_none_for_each_layout(attempts, ask, lines):
    assert len(ask()) >= 200
    outcomes = [outcome for _, _, outcome in attempts()]
    assert (len(outcomes), outcomes.count("answered")) == (lines, 1)


def test_an_engine_that_is_not_needed_is_skipped(attempts):
    load("classic").sample(1, 1)
    assert attempts() == [("draw", "rejection", "answered"), ("draw", "sweep", "was skipped")]


@pytest.mark.parametrize("question", ["count", "heatmap"])
@pytest.mark.parametrize(("timeout", "exact"), [(0.01, False), (0.1, True)])
def test_the_load_of_the_machine_changes_no_count(monkeypatch, question, timeout, exact):
    rules = straight(8, 8, [4, 3, 2, 2], "anywhere")

    def with_pause(start):
        """The clock stands still, but for a leap of nearly the whole time-out."""
        readings = count()
        monkeypatch.setattr(time, "monotonic", lambda: 0.99 * timeout * (next(readings) > start))
        return getattr(rules, question)(timeout=timeout), next(readings)

    with_pause(float("inf"))
    expected, readings = with_pause(float("inf"))
    assert expected.exact is exact
    for start in (3, readings // 2, readings * 7 // 8):
        assert with_pause(start)[0] == expected


def test_a_count_that_the_time_out_ends_has_an_estimate_to_give(clock, attempts, monkeypatch):
    rules = straight(8, 8, [4, 3, 2, 2], "anywhere")
    clock(0)
    exact = rules.count(timeout=0.1)
    assert attempts() == [
        ("count", "sweep", "gave up"),
        ("estimate", "rejection", "answered"),
        ("count", "sweep", "answered"),
    ]
    # The time runs out as soon as this second count has made its estimate.
    monkeypatch.setattr(time, "monotonic", lambda: float(len(attempts()) >= 5))
    found = rules.count(timeout=0.1)
    assert (found.exact, found.count) == (False, pytest.approx(exact.count, rel=0.03))


def test_a_crowded_board_has_an_estimate_before_the_sweep_may_use_up_the_time(clock, attempts):
    clock(0)
    assert not load("german").count(timeout=0.4).exact
    tried = attempts()
    assert ("count", "sweep", "gave up") in tried[tried.index(("estimate", "chains", "answered")) :]


def test_a_puzzle_is_counted_exactly_after_the_solver_gives_up(clock, attempts):
    clock(0)
    lines = [2, 1, 1, 1, 1, 1, 2]
    totals = {"grid": ["?" * 7] * 7, "rows": lines, "columns": lines}
    rules = straight(7, 7, [2, 2, 1, 1, 1, 1, 1])
    expected = rules.solve(totals, count=True).solutions
    found = rules.count(given=totals, timeout=1e-4)
    assert ("count", "clauses", "gave up") in attempts()
    assert (found.count, found.exact) == (expected, True)
    assert expected > 0


def test_the_sweep_gives_up_early_on_a_large_torus(clock, caplog, attempts):
    clock(0)
    assert not house(TORUS, "classic").count().exact
    lines = map(LINE.fullmatch, caplog.messages)
    assert sum(int(line[3].replace(",", "")) for line in lines if line[2] == "sweep") < 1_000_000


def test_the_sweep_settles_a_tight_torus(clock):
    clock(0)
    with pytest.raises(fleetrules.Impossible):
        house("board { width: 6 height: 7 wrap: both }").sample()


def test_rare_draws_among_many_layouts_start_no_listing(clock, attempts):
    clock(0)
    assert len(house(TORUS).sample(1_200, 1, unique=True)) == 1_200
    assert "clauses" not in [engine for _, engine, _ in attempts()]


@pytest.mark.parametrize(
    ("question", "library"),
    [("count()", "numpy"), ("sample()", "numpy"), ("prove('false')", "constraint")],
)
def test_only_the_library_of_an_engine_that_is_tried_is_loaded(question, library):
    script = (
        f"import sys, fleetrules; fleetrules.load('planes').{question};"
        "print(*{'numpy', 'constraint', 'clingo'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [library]
