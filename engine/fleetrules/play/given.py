"""A view as conditions on layouts: the hidden fleets that would have shown the player all of it.

What the player's `Knowledge` has is quick to search under, and under most rules it is the whole
truth. Where it may not be, each layout is also put to a test, which plays the game again.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import Condition, General, from_literal
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.errors import InputError, MoveError
from fleetrules.model.terms import Reads
from fleetrules.play import course
from fleetrules.play.knowing.knowledge import Knowledge
from fleetrules.play.meanings import kinds_to_sink
from fleetrules.play.notation import parse
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Answered, Event, Suffered
from fleetrules.play.view import View


def problem_given(view: View, compiled: Compiled, budget: Budget) -> Problem:
    """The problem is on the placements of the view's own copy of the rules."""
    rules = view._rules
    if rules.compiled.ruleset.text != compiled.ruleset.text:
        name = rules.compiled.ruleset.name
        raise InputError(f"this view is of a game under other rules, named {name}")
    if rules.ships_move:
        raise InputError(
            f"ships move under {compiled.ruleset.name}, so a view tells of no one layout; "
            "`View.chances` estimates where they are now"
        )
    if view._has_failed:
        raise InputError("this view is of a game that ended in an error")
    problem_of(rules.compiled, budget)  # The belief needs it, and does not watch the clock.
    known = view._belief
    assert isinstance(known, Knowledge)
    problem = known.problem(budget)
    if known.is_whole and _is_told_by_replies(rules) and _is_undecided(view):
        return problem.adding(_undefeated(view, known, problem))
    return problem.adding([General(partial(_gives, view), lambda _: None)])


def _is_told_by_replies(rules: ShotRules) -> bool:
    """Whether the hidden fleet shows only in replies, and not in what else the players may do."""
    shots = rules.shots
    silent = [shots.per_turn, *filter(None, (weapon.covers for weapon in shots.weapons))]
    silent += [term for line in shots.lines if line.event == "turn" for term in line.terms]
    if any(term.reads & Reads.HIDDEN for term in silent):
        return False
    return not any(term.reads & Reads.OWN for term in shots.terms() if term is not shots.score)


def _is_undecided(view: View) -> bool:
    """Whether all that the result so far tells is that some ship of the hidden fleet is afloat."""
    kinds = kinds_to_sink(view._rules.compiled.ruleset)
    if kinds is None or view._may_have_won:
        return False
    needed = [ship.sunk for ship in view._standing.own.ships if ship.kind in kinds]
    return view.turn is not None or (bool(needed) and all(needed))


def _undefeated(view: View, known: Knowledge, problem: Problem) -> list[Condition]:
    if not known.answered and not any(volley.moves for volley in view.fired):
        return []  # `defeat` has not been tested yet.
    kinds = kinds_to_sink(problem.compiled.ruleset) or frozenset()
    afloat = {
        ship: literal
        for index, (ship, literal) in enumerate(problem.grounder.entries)
        if ship.kind in kinds and not known.sunk >> index & 1
    }
    literal = problem.circuit.at_least(dict.fromkeys(afloat.values(), 1), 1)
    return from_literal(literal, problem.circuit, lambda ships: any(s in afloat for s in ships))


def _moves(view: View) -> Iterator[tuple[int, str]]:
    for event in view._events:
        if isinstance(event, Answered):
            yield from ((view.player, move) for move in event.volley.moves)
        elif event.received.move:
            yield 1 - view.player, event.received.move
    yield from ((view.player, move) for move in view.pending)


def _gives(view: View, hidden: Sequence[Placement]) -> bool:
    """Whether the same moves would have shown the player the same, at each of theirs and now."""
    rules, player, expected = view._rules, view.player, iter(view._events)
    seas = [course.fresh_sea(view._standing.own.placements), course.fresh_sea(hidden)]
    state, events = course.start(rules, seas[player], seas[1 - player])

    def agree(events: list[Event]) -> bool:
        seen = (event for event in events if event.to == player)
        return not state.error and all(_shown(e) == _shown(next(expected, None)) for e in seen)

    for mover, move in _moves(view):
        if not agree(events) or state.turn != mover:
            return False
        try:
            events = course.apply(rules, state, parse(rules, move))
        except MoveError:
            return False
    now = state.turn, state.winner, _known(state.standing(player))
    is_same = now == (view.turn, view.winner, _known(view._standing))
    return is_same and agree(events) and next(expected, None) is None


def _shown(event: Event | None) -> Any:
    if isinstance(event, Answered):
        # The start of a turn is no moment at which the player has a view.
        before = [_known(attempt.before) for attempt in event.attempts if attempt.aim]
        return event.volley, before
    return event.received if isinstance(event, Suffered) else None


def _known(standing: Standing) -> Any:
    """The player's own ships follow from `received`, and are only equal to themselves."""
    return standing._replace(own=standing.own._replace(ships=()))
