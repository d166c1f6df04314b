"""The bot `odds`: the time of its moves, the shots that it needs, and its wins at a table."""

import contextlib
import json
import math
import random
import statistics
import subprocess
import sys
from pathlib import Path

import fleetrules
from benchmarks.measure import Row, across, as_fast, duration, faster
from benchmarks.releases import ROOT, has_release, release
from benchmarks.rulesets import HARD, SHIPPED
from benchmarks.waits import load, waits

_FLEETS = 2_000
# So many games share out evenly over the seats of three, four or six players.
_GAMES_AT_A_TABLE = 120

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


def odds():
    if has_release():
        with _release() as released:
            ours, theirs = _mean_moves("classic", 30, released)
            yield faster("A move of `odds`, `classic`", ours, "the last release", theirs, 3)
            means = {name: _mean_moves(name, 3, released) for name in SHIPPED}
        ratios = {name: pair[1] / pair[0] for name, pair in means.items() if pair}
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


def tables():
    for name, source in SHIPPED.items():
        if (rules := load(source)).players > 2:
            games = range(_GAMES_AT_A_TABLE)
            share = statistics.mean(_wins_among_randoms(rules, seed) for seed in games)
            yield Row(
                f"Games won by the team of one `odds` among `random`s, `{name}`",
                f"{share:.0%} of {len(games)}",
                f"an even share, {1 / rules.teams:.0%}",
                "",
                "at least 80%",
                share >= 0.8,
            )


def _wins_among_randoms(rules, seed):
    """The seed also decides in which seat `odds` sits."""
    seat = seed % rules.players
    bots = [fleetrules.bot("odds" if each == seat else "random") for each in range(rules.players)]
    game = fleetrules.Game(rules, *rules.fleets(seed)[:-1], seed=seed)
    game.play_bots(bots, random.Random(seed))
    return game.winner == seat % rules.teams


def _shots_to_sink(rules):
    bot, rng, shots = fleetrules.bot("odds"), random.Random(1), []
    for fleet in rules.sample(_FLEETS, seed=1):
        game = fleetrules.Game(rules, fleet, fleet)
        while not game.over:
            game.fire(bot(game.view(0), rng))
        assert game.winner == 0
        shots.append(len(game.moves))
    return shots


def _any_fleets(source, seed):
    """A fleet for each player, by the quickest method."""
    rules = load(source)
    players = map(rules.for_player, range(rules.players))
    return [own.sample(1, seed * rules.players + own.player, uniform=False)[0] for own in players]


def _slowest_move(source):
    """Of the first two hundred, under rules that are loaded afresh."""
    load.cache_clear()
    return max(waits(source, _any_fleets(source, 1), 1, 200))


def _mean_moves(name, games, released):
    """Ours and the release's, by turns on the same boards. A first game fills the caches.

    It is None if the release cannot load the rules.
    """
    ours, theirs = [], []
    for seed in range(games + 1):
        boards = [{"ships": fleet.to_json()["ships"]} for fleet in _any_fleets(name, seed)]
        theirs.append(released(name, boards, seed))
        if theirs[-1] is None:
            return None
        ours.append(waits(name, boards, seed))
    return [statistics.mean(w for game in side[1:] for w in game) for side in (ours, theirs)]


@contextlib.contextmanager
def _release():
    """A function like `waits`, which the release runs in a process of its own."""
    with (
        release() as (folder, env),
        subprocess.Popen(
            [sys.executable, "-m", "benchmarks.waits", folder],
            cwd=ROOT,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):

        def released(name, boards, seed):
            # The release loads an example by its path, and gets today's if it has none.
            paths = (Path(root, "examples", f"{name}.rules") for root in (folder, ROOT))
            source = next((str(path) for path in paths if path.exists()), name)
            print(json.dumps([source, boards, seed]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield released
