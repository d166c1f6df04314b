"""Telling a game in English: its rulebook, and the log of a game that is played."""

import random
from functools import partial

import fleetrules
from benchmarks.measure import across, by_turns, of_the_time, process_seconds, timed
from benchmarks.rulesets import BUILT_INS, SHIPPED

_FORMATS = ("text", "markdown", "html", "sheet")
_MOVES = 100


def _seconds(work):
    return timed(work)[0]


def _ratio(ours, peer, rounds):
    mine, theirs = by_turns(ours, peer, rounds)
    return mine / theirs


def _loaded_and_described(name, form):
    fleetrules.load(name).describe(form)


def _command(*arguments):
    return process_seconds("-m", "fleetrules", "rules", *arguments)


def _played(rules, fleets, read):
    """Random moves, after each of which the mover reads what is new."""
    game, rng = fleetrules.Game(rules, *fleets, seed=1), random.Random(1)
    while not game.over and (before := game.move_count) < _MOVES:
        player = game.turn
        game.fire(rng.choice(game.legal_moves))
        read(game.view(player), before)


def rulebooks():
    ratios = {
        name: max(
            _ratio(
                partial(_seconds, partial(_loaded_and_described, name, form)),
                partial(_seconds, partial(fleetrules.load, name)),
                5,
            )
            for form in _FORMATS
        )
        for name in SHIPPED
    }
    work = "`load` and `describe`, in the slowest format"
    yield across(work, ratios, of_the_time, max, peer="`load` alone")
    ratios = {
        name: _ratio(partial(_command, "describe", name), partial(_command, "show", name), 3)
        for name in BUILT_INS
    }
    work = "`rules describe`, whole process"
    yield across(work, ratios, of_the_time, max, "1.25×", lambda r: r <= 1.25, "`rules show`")
    ratios = {}
    for name in SHIPPED:
        rules = fleetrules.load(name)
        *fleets, _ = rules.fleets(1)
        game = partial(_played, rules, fleets)
        told = partial(game, lambda view, before: view.log_with(None, after=before))
        untold = partial(game, lambda view, before: None)
        ratios[name] = _ratio(partial(_seconds, told), partial(_seconds, untold), 5)
    work = "Random moves, each with its new entries of the log"
    yield across(work, ratios, of_the_time, max, peer="the moves alone")
