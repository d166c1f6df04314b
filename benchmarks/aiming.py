"""The bot `odds`: the time of its moves, and the shots that it needs."""

import contextlib
import json
import math
import random
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import fleetrules
from benchmarks.measure import Row, across, as_fast, duration, faster
from benchmarks.releases import ROOT, has_release, release
from benchmarks.rulesets import HARD, SHIPPED

_FLEETS = 2_000

# For each way to place 5-4-3-3-2, the rules and the published mean. A hit does not name its ship,
# and the last hit on a ship does. The first figure is that of the shooter `tuned` against 50,000
# uniform fleets under these rules, in apps/battleship/README.md of github.com/visnup/battleship.
# The source of the second is not known, and so neither is how its fleets were drawn.
# Last comes the mean that the bot must not exceed: the published one where the bot has reached it,
# and else its own in the release.
_PUBLISHED = {"may touch": ("anywhere", 44.7, 44.7), "may not touch": ("never", 38.2, 38.9)}
# The first player's turn is long enough to sink the whole fleet.
_ALONE = """
ruleset alone extends classic
adjacency {{ touch: {touch} }}
shots {{ per_turn: 100  on hit: say "Hit" }}
"""

_load = cache(fleetrules.load)


def odds():
    if has_release():
        with _release() as released:
            ours, theirs = _mean_moves("classic", 30, released)
            yield faster("A move of `odds`, `classic`", ours, "the last release", theirs, 3)
            means = {name: _mean_moves(name, 3, released) for name in SHIPPED}
        ratios = {name: theirs / ours for name, (ours, theirs) in means.items()}
        yield across("A move of `odds`", ratios, as_fast, min, peer="the last release")

    slowest = {name: _slowest_move(source) for name, source in SHIPPED.items()}
    yield across("The slowest move of `odds` in a game", slowest, duration, max)
    seconds = _slowest_move(HARD["largest"])
    work = "The slowest move of `odds` under `largest`"
    yield Row(work, duration(seconds), "", "", "under 1 s", seconds < 1)


def strength():
    for words, (touch, published, most) in _PUBLISHED.items():
        shots = _shots_to_sink(fleetrules.loads(_ALONE.format(touch=touch)))
        mean = statistics.mean(shots)
        margin = 1.96 * statistics.stdev(shots) / math.sqrt(len(shots))
        yield Row(
            f"Mean shots of `odds`, {_FLEETS:,} fleets of 5-4-3-3-2 that {words}",
            f"{mean:.1f} ± {margin:.1f} (95%)",
            f"published, {published}",
            "",
            f"at most {most}, within the interval",
            mean - margin <= most,
        )


def _shots_to_sink(rules):
    bot, rng, shots = fleetrules.bot("odds"), random.Random(1), []
    for fleet in rules.sample(_FLEETS, seed=1):
        game = fleetrules.Game(rules, fleet, fleet)
        while not game.over:
            game.fire(bot(game.view(0), rng))
        assert game.winner == 0
        shots.append(len(game.moves))
    return shots


def _waits(source, boards, seed, most=1_000):
    """The seconds that `odds` takes over each move of a game against itself, with its view."""
    game = fleetrules.Game(_load(source), *boards)
    bot, rng, waits = fleetrules.bot("odds"), random.Random(seed), []
    while not game.over and len(waits) < most:
        start = time.process_time()
        move = bot(game.view(game.turn), rng)
        waits.append(time.process_time() - start)
        game.fire(move)
    return waits


def _slowest_move(source):
    """Of the first two hundred, under rules that are loaded afresh."""
    _load.cache_clear()
    return max(_waits(source, _load(source).sample(2, 1, uniform=False), 1, 200))


def _mean_moves(name, games, released):
    """Ours and the release's, by turns on the same boards. A first game fills the caches."""
    fleets = _load(name).sample(2 * (games + 1), 1, uniform=False)
    boards = [{"ships": fleet.to_json()["ships"]} for fleet in fleets]
    ours, theirs = [], []
    for seed in range(games + 1):
        pair = boards[2 * seed : 2 * seed + 2]
        ours.append(_waits(name, pair, seed))
        theirs.append(released(name, pair, seed))
    return [statistics.mean(w for game in side[1:] for w in game) for side in (ours, theirs)]


@contextlib.contextmanager
def _release():
    """A function like `_waits`, which the release runs in a process of its own."""
    with (
        release() as (folder, env),
        subprocess.Popen(
            [sys.executable, "-m", "benchmarks.aiming", folder],
            cwd=ROOT,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):

        def waits(name, boards, seed):
            # The release loads an example by its path, and gets today's if it has none.
            paths = (Path(root, "examples", f"{name}.rules") for root in (folder, ROOT))
            source = next((str(path) for path in paths if path.exists()), name)
            print(json.dumps([source, boards, seed]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield waits


if __name__ == "__main__":
    assert Path(fleetrules.__file__).is_relative_to(sys.argv[1])
    for line in sys.stdin:
        print(json.dumps(_waits(*json.loads(line))), flush=True)
