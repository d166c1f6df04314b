"""What a game for two pays for the words that it does not use: more players, dice and abilities.

The peer is the last commit whose referee had none of them. Each side runs this file in a process of
its own, and they play the same games by turns.
"""

import contextlib
import gc
import random
import subprocess
import sys
import time
from collections import defaultdict
from functools import cache, partial

import fleetrules
from benchmarks.measure import across, times
from benchmarks.releases import ROOT, has_release, release

_WITHOUT_THEM = "ab2a333"
_ROUNDS = 12
_load = cache(fleetrules.load)


def _simulated(bot, rules):
    return partial(fleetrules.simulate, rules, 20, 1, bots=(bot, bot), uniform=False)


@cache
def _games(rules):
    """A few pairs of fleets, each with the moves of a random game."""
    found, rng, choose = [], random.Random(1), fleetrules.bot("random")
    for seed in range(10):
        game = fleetrules.Game(rules, *rules.sample(2, seed, uniform=False))
        for player in game.bot_turns(0, 1):
            game.fire(choose(game.view(player), rng))
        found.append((game.fleets, [made.move for made in game.moves]))
    return found


def _fired(rules):
    games = _games(rules)

    def play():
        for fleets, moves in games:
            game = fleetrules.Game(rules, *fleets)
            for move in moves:
                game.fire(move)

    return play


_WORK = {
    "Random games for two in `simulate`": partial(_simulated, "random"),
    "`hunt` against `hunt` in `simulate`": partial(_simulated, "hunt"),
    "Games for two by `fire`": _fired,
}


def two_players():
    if not has_release(_WITHOUT_THEM):
        return
    with release(_WITHOUT_THEM) as (_, env), _side(None) as ours, _side(env) as theirs:
        names = theirs("catalogue").split()
        for number, work in enumerate(_WORK):
            now, before = defaultdict(list), defaultdict(list)
            # Each round goes over all rulesets, so that a slow spell spoils no one ruleset's times.
            for name in names * _ROUNDS:
                now[name].append(float(ours(f"{number} {name}")))
                before[name].append(float(theirs(f"{number} {name}")))
            ratios = {name: min(now[name]) / min(before[name]) for name in names}
            shown, peer = lambda ratio: f"{times(ratio)} the time", "a referee for two alone"
            yield across(work, ratios, shown, max, "1.1×", lambda ratio: ratio <= 1.1, peer)


@contextlib.contextmanager
def _side(env):
    """A function that puts a line to `_serve` in another process, and gives its answer."""
    command = [sys.executable, "-m", "benchmarks.two_players"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, env=env, text=True, **pipes) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            return process.stdout.readline()

        yield ask


def _serve():
    for line in sys.stdin:
        if line.strip() == "catalogue":
            print(*fleetrules.catalogue(), flush=True)
            continue
        number, name = line.split()
        work = list(_WORK.values())[int(number)](_load(name))
        # Else the collector's passes over all the rulesets so far would fall on either side.
        gc.collect()
        gc.freeze()
        start = time.process_time()
        work()
        print(time.process_time() - start, flush=True)


if __name__ == "__main__":
    _serve()
