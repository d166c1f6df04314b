"""Games and bots."""

import random
import statistics
import time
from functools import partial

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    Row,
    across,
    duration,
    faster,
    timed,
)
from benchmarks.rulesets import HARD, SHIPPED


def games():
    rules = fleetrules.load("openspiel")
    ours, _ = timed(lambda: fleetrules.simulate(rules, 2_000, 1, bots=("random", "random")), 2)
    peer, _ = timed(lambda: peers.open_spiel_games(500), 2)
    yield faster("A random game of `openspiel`", ours / 2_000, "OpenSpiel", peer / 500, 2)


def odds():
    # The second player shoots only at water, so the first always sinks the whole fleet.
    rules = fleetrules.load("classic")
    bot, rng, shots, waits = fleetrules.bot("odds"), random.Random(1), [], []
    fleets = rules.sample(1_000, seed=1)
    for first, second in zip(fleets[::2], fleets[1::2], strict=True):
        game = fleetrules.Game(rules, first, second)
        water = [cell for cell in game.legal_moves if all(cell not in s.cells for s in first.ships)]
        while not game.over:
            start = time.process_time()
            move = bot(game.view(0), rng)
            waits.append(time.process_time() - start)
            game.fire(move)
            if not game.over:
                game.fire(water.pop())
        shots.append(len(game.view(0).fired))
    median = statistics.median(shots)
    wait = f"a move takes {duration(statistics.mean(waits))}, at most {duration(max(waits))}"
    yield Row(
        "`odds` sinks `classic`, 500 games",
        f"median {median:g} shots",
        "",
        wait,
        "at most 46",
        median <= 46,
    )

    slowest = {name: _slowest_move(source) for name, source in SHIPPED.items()}
    yield across("The slowest move of `odds` in a game", slowest, duration, max)
    seconds = _slowest_move(HARD["largest"])
    yield Row("The same, `largest`", duration(seconds), "", "", "under 1 s", seconds < 1)


def _slowest_move(source):
    """Of its first hundred."""
    rules, rng, waits = fleetrules.load(source), random.Random(1), []
    game = fleetrules.Game(rules, *rules.sample(2, 1, uniform=False))
    while not game.over and len(waits) < 100:
        bot = fleetrules.bot("random" if game.turn else "odds")
        seconds, move = timed(partial(bot, game.view(game.turn), rng))
        waits += [] if game.turn else [seconds]
        game.fire(move)
    return max(waits)
