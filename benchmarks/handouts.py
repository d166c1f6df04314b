"""Times the making of graded puzzles, of booklets, and of suites for validators."""

import statistics
from functools import partial

import fleetrules
from benchmarks.measure import Row, across, duration, timed, times, usage
from benchmarks.rulesets import FLEETS

LEVELS = ("easy", "medium", "hard", "fiendish")
_SEEDS, _BOOKLET_SECONDS = range(1, 8), 30


def _booklet_seconds(*options):
    command = ["puzzle", "-r", "russian", "-n", "12", "--format", "html", *options]
    return [usage(*command, "--seed", str(seed)).seconds for seed in _SEEDS]


def _puzzle_seconds(rules, level):
    """None if the grade is not reached in time."""
    try:
        seconds, puzzle = timed(lambda: rules.puzzle(1, difficulty=level))
    except fleetrules.Undecided:
        return None
    assert rules.solve(puzzle).difficulty == level
    return seconds


def handouts():
    peer = statistics.median(_booklet_seconds())
    for level in LEVELS:
        seconds = _booklet_seconds("--difficulty", level)
        median, worst = statistics.median(seconds), max(seconds)
        yield Row(
            f"A booklet of twelve {level} `russian` puzzles, whole process, {len(_SEEDS)} seeds",
            f"median {duration(median)}, worst {duration(worst)}",
            f"of any grade, {duration(peer)}",
            f"{times(median / peer)} the time",
            f"{_BOOKLET_SECONDS} s",
            worst <= _BOOKLET_SECONDS,
        )
    shipped = {name: fleet.load() for name, fleet in FLEETS.items()}
    for level in LEVELS:
        found = {name: _puzzle_seconds(rules, level) for name, rules in shipped.items()}
        seconds = {name: time for name, time in found.items() if time is not None}
        unknown = ", ".join(f"`{name}`" for name in found if name not in seconds)
        work = f"Make one {level} puzzle" + (
            f", which is unknown under {unknown}" if unknown else ""
        )
        yield across(work, seconds, duration, max)
    seconds = {
        name: timed(partial(rules.suite, 100, 1, timeout=0))[0] for name, rules in shipped.items()
    }
    yield across("A suite of 100 boards", seconds, duration, max)
