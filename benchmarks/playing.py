"""Games and bots."""

import gc
import random
import statistics
from functools import partial
from itertools import cycle, islice

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    Row,
    across,
    as_fast,
    by_turns,
    duration,
    faster,
    timed,
    times,
)
from benchmarks.rulesets import SHIPPED

_PEER = "a random game of OpenSpiel"
# That game has fifty shots a side.
_PEERS_SHOTS = 100
# For each ruleset of the catalogue.
_GAMES = 100


def moves():
    ratios = {name: _random_ratio(source) for name, source in SHIPPED.items()}
    yield across(f"{_PEERS_SHOTS} random moves in `simulate`", ratios, as_fast, min, peer=_PEER)


def games():
    rules = fleetrules.load("openspiel")
    ours, peer = by_turns(_simulated(rules, "random", 1_000), _open_spiel_game, 7)
    yield faster("A random game of `openspiel`, in `simulate`", ours, _PEER, peer, 4)
    ours, peer = by_turns(partial(_fired, rules, 300), _open_spiel_game, 7)
    work = "A random game of `openspiel`, by `legal_moves` and `fire`"
    yield faster(work, ours, _PEER, peer, 2)
    ours, peer = by_turns(_simulated(fleetrules.load("classic"), "hunt", 300), _open_spiel_game, 7)
    yield faster("`hunt` against `hunt` in `simulate`, under `classic`", ours, _PEER, peer, 1)

    ratios = {name: _hunting_ratio(source) for name, source in SHIPPED.items()}
    row = across("`hunt` against `hunt` in `simulate`", ratios, as_fast, min, peer=_PEER)
    yield row._replace(target="median 0.33×", met=statistics.median(ratios.values()) >= 0.33)

    copies = {name: _moves_for_a_copy(source) for name, source in SHIPPED.items()}
    shown = "{:.2f} moves".format
    work = "`Game.copy()`, halfway through a random game"
    yield across(work, copies, shown, max, "10 moves", lambda moves: moves <= 10)

    short, long = by_turns(partial(_long_game, 40_000), partial(_long_game, 400_000), 2)
    work, peer = "A game of 400,000 moves, with a view for each", f"40,000 moves, {duration(short)}"
    result = f"{times(long / short)} the time"
    yield Row(work, duration(long), peer, result, "about 10×", long < 13 * short)


def _open_spiel_game():
    return timed(lambda: peers.open_spiel_games(200))[0] / 200


def _simulated(rules, bot, count):
    """A function that gives the seconds of a game. Drawing its fleets counts too."""
    play = partial(fleetrules.simulate, rules, count, 1, bots=bot, uniform=False)
    return lambda: timed(play)[0] / count


def _fired(rules, count):
    """The seconds of a game that a program plays in the very way that the peer's are played."""

    def play():
        fleets, rng = rules.sample(2 * count, 1), random.Random(1)
        for pair in zip(fleets[::2], fleets[1::2], strict=True):
            game = fleetrules.Game(rules, *pair)
            while not game.over:
                game.fire(rng.choice(game.legal_moves))

    return timed(play)[0] / count


def _hunting_ratio(source):
    ours, peer = by_turns(_simulated(fleetrules.load(source), "hunt", _GAMES), _open_spiel_game, 2)
    return peer / ours


def _random_ratio(source):
    """The peer's time for a game, over ours for as many random moves."""
    rules, moves = fleetrules.load(source), []

    def counted(view, rng):
        moves.append(fleetrules.bot("random")(view, rng))
        return moves[-1]

    fleetrules.simulate(rules, _GAMES, 1, bots=counted, uniform=False)
    ours, peer = by_turns(_simulated(rules, "random", _GAMES), _open_spiel_game, 2)
    return peer / (ours * _GAMES / len(moves) * _PEERS_SHOTS)


def _moves_for_a_copy(source):
    rules, rng = fleetrules.load(source), random.Random(1)
    start = fleetrules.Game(rules, *rules.fleets(1)[:-1], seed=1)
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

    # When the collector's full passes fall depends on all else that the process holds.
    gc.disable()
    try:
        return timed(play)[0]
    finally:
        gc.enable()


def duels():
    shares = {}
    for name, source in SHIPPED.items():
        rules = fleetrules.load(source)
        if rules.players == 2:
            # A few games are enough only where `odds` wins them all.
            shares[name] = _share_won(rules, 10) == 1 or _share_won(rules, 1_000)
    work = "`odds` beats `random`"
    yield across(work, shares, "{:.0%}".format, min, "80%", lambda share: share >= 0.8)


def _share_won(rules, games):
    """`odds` begins half of the games."""
    play = partial(fleetrules.simulate, rules, games // 2, uniform=False)
    first, second = play(1, bots=("odds", "random")), play(2, bots=("random", "odds"))
    return (first.first_wins.value + 1 - second.first_wins.value - second.draws.value) / 2
