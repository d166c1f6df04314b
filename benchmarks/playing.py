"""Games and bots."""

import gc
import random
import statistics
import time
from functools import partial
from itertools import cycle, islice

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    Row,
    across,
    by_turns,
    duration,
    faster,
    timed,
    times,
)
from benchmarks.rulesets import HARD, SHIPPED


def games():
    rules = fleetrules.load("openspiel")
    play = partial(fleetrules.simulate, rules, 1_000, 1, bots=("random", "random"))
    ours, peer = by_turns(
        lambda: timed(play)[0] / 1_000,
        lambda: timed(lambda: peers.open_spiel_games(500))[0] / 500,
        5,
    )
    yield faster("A random game of `openspiel`", ours, "OpenSpiel", peer, 2)

    copies = {name: _moves_for_a_copy(source) for name, source in SHIPPED.items()}
    shown = "{:.2f} moves".format
    work = "`Game.copy()`, halfway through a random game"
    yield across(work, copies, shown, max, "10 moves", lambda moves: moves <= 10)

    # The shortest game is over before Python's garbage collector has made one full pass.
    for moves, target in ((4_000, ""), (40_000, "about 10×")):
        short, long = by_turns(partial(_long_game, moves), partial(_long_game, 10 * moves), 2)
        yield Row(
            f"A game of {10 * moves:,} moves, with a view for each",
            duration(long),
            f"{moves:,} moves: {duration(short)}",
            f"{times(long / short)} the time",
            target,
            not target or long / short < 13,
        )


def _moves_for_a_copy(source):
    rules, rng = fleetrules.load(source), random.Random(1)
    start = fleetrules.Game(rules, *rules.sample(2, 1, uniform=False))
    game = start.copy()
    while not game.over:
        game.fire(fleetrules.bot("random")(game.view(game.turn), rng))
    moves = [made.move for made in game.moves[: len(game.moves) // 2]]

    def replayed():
        game = start.copy()
        for move in moves:
            game.fire(move)
        return game

    playing, halfway = timed(replayed, 20)
    copying, _ = timed(lambda: [halfway.copy() for _ in moves], 20)
    return copying / playing


def _long_game(moves):
    rules = fleetrules.loads("ruleset endless extends classic shots { repeat: miss defeat: false }")
    game = fleetrules.Game(rules, *rules.sample(2, 1))
    cells = cycle(game.legal_moves)

    def play():
        for cell in islice(cells, moves):
            assert game.view(game.turn).allows(cell)
            game.fire(cell)

    gc.collect()  # Else what earlier games left would put off its next full pass.
    return timed(play)[0]


def duels():
    shares = {}
    for name, source in SHIPPED.items():
        rules = fleetrules.load(source)
        # A few games are enough only where `odds` wins them all.
        shares[name] = _share_won(rules, 10) == 1 or _share_won(rules, 100)
    work = "`odds` beats `random`"
    yield across(work, shares, "{:.0%}".format, min, "80%", lambda share: share >= 0.8)


def _share_won(rules, games):
    """`odds` begins half of the games."""
    play = partial(fleetrules.simulate, rules, games // 2, uniform=False)
    first, second = play(1, bots=("odds", "random")), play(2, bots=("random", "odds"))
    return (first.first_wins.value + 1 - second.first_wins.value - second.draws.value) / 2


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
