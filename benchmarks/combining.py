"""Loading a game with house rules, and asking which of them fit."""

import contextlib
import statistics
import subprocess
import sys
from functools import partial
from itertools import islice

import fleetrules
from benchmarks.measure import across, by_turns, duration, of_the_time, process_seconds, timed
from benchmarks.rulesets import BUILT_INS

_HOUSE_RULES, _ROUNDS = 5, 9
_LOAD = """
import sys, time, fleetrules
fleetrules.load
start = time.process_time()
fleetrules.load(sys.argv[1])
print(time.process_time() - start)
"""


def _with_house_rules(game):
    """The game and the first five house rules that load together with it."""

    def longer():
        chosen = game
        for name in fleetrules.house_rules():
            with contextlib.suppress(fleetrules.RuleError):
                fleetrules.load(f"{chosen}+{name}")
                yield (chosen := f"{chosen}+{name}")

    return next(islice(longer(), _HOUSE_RULES - 1, None))


def _again(ruleset):
    return timed(partial(fleetrules.load, ruleset), 5)[0]


def _first(ruleset):
    return float(subprocess.check_output([sys.executable, "-c", _LOAD, ruleset]))


def _command(ruleset):
    return process_seconds("-m", "fleetrules", "rules", "show", ruleset)


def combining():
    lists = {game: _with_house_rules(game) for game in BUILT_INS}
    ways = {
        "a process's first `load`": (_first, 3),
        "a later `load`": (_again, _ROUNDS),
        "`rules show`, whole process": (_command, 3),
    }
    for way, (seconds, rounds) in ways.items():
        ratios = {}
        for game, listed in lists.items():
            ours, alone = by_turns(partial(seconds, listed), partial(seconds, game), rounds)
            ratios[game] = ours / alone
        work = f"A built-in with five house rules: {way}"
        yield across(
            work, ratios, of_the_time, max, "2×", lambda ratio: ratio <= 2, "the game alone"
        )
    loaded = map(fleetrules.load, BUILT_INS)
    seconds = {r.name: timed(r.options)[0] for r in loaded if (r.width, r.height) == (10, 10)}
    work, median = "`options()` of a 10×10 built-in", statistics.median(seconds.values())
    target = "median 1 s, worst 3 s"
    yield across(work, seconds, duration, max, target, lambda worst: median <= 1 and worst <= 3)
