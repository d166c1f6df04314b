"""Turns a player's view into a search problem, whose layouts are the hidden fleets that fit it.

The conditions in the player's `Knowledge` are quick to search under, and under most rules they are
all that the view tells. Where they may not be, each layout must also pass a slower test, which
plays the game again against it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import Condition, General, from_literal
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.errors import InputError, MoveError
from fleetrules.model.terms import Reads
from fleetrules.play import turns
from fleetrules.play.log import Move, entries_after, items
from fleetrules.play.observing.knowledge import Knowledge
from fleetrules.play.observing.notices import Answered, Notice, all_said
from fleetrules.play.observing.reply_inference import kinds_to_sink
from fleetrules.play.scene import Standing
from fleetrules.play.ships import undamaged
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.view import View


def problem_given(view: View, compiled: Compiled, budget: Budget) -> Problem:
    """The problem for a view. It uses the placements of the view's own copy of the rules."""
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
    problem_of(
        rules.compiled, budget
    )  # Made here, since the belief would make it with no time-out.
    known = view._knowledge()
    problem = known.problem(budget)
    if known.is_complete and _is_told_by_replies(rules) and _is_undecided(view):
        return problem.adding(_undefeated(view, known, problem))
    return problem.adding([General(_Replay(view).gives, lambda _: None)])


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
    needed = [ship.sunk for ship in view._standing.own if ship.kind in kinds]
    return view.turn is not None or (bool(needed) and all(needed))


def _undefeated(view: View, known: Knowledge, problem: Problem) -> list[Condition]:
    """The condition that some ship which counts for `defeat` is still afloat."""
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


class _Replay:
    """Plays the moves that a view has seen against other hidden fleets."""

    def __init__(self, view: View) -> None:
        self._view, notices = view, view._notices
        self._own = undamaged(ship.placement for ship in view._standing.own)
        self._comparable = list(map(_comparable, notices))
        self._moves = list(_moves(view, notices))

    def gives(self, hidden: Sequence[Placement]) -> bool:
        """Whether this hidden fleet would have shown the player the same, all through the game."""
        view, rules, player = self._view, self._view._rules, self._view.player
        fleets = [undamaged(hidden)]
        fleets.insert(player, self._own)
        state, expected = turns.seated(rules, fleets), iter(self._comparable)
        turns.start(rules, state)

        def agrees() -> bool:
            """Whether the notices of the latest move are the ones that the player got."""
            seen = view._observer.viewpoint.notices(entries_after(state.log, state.moves - 1))
            return not state.error and all(
                _comparable(each) == next(expected, None) for each in seen
            )

        for mover, move in self._moves:
            if not agrees() or state.turn != mover:
                return False
            try:
                turns.play(rules, state, move)
            except MoveError:
                return False
        now = state.turn, state.winner, _without_ships(state.standing_now(player))
        is_same = now == (view.turn, view.winner, _without_ships(view._standing))
        return is_same and agrees() and next(expected, None) is None


def _moves(view: View, notices: Sequence[Notice]) -> Iterator[tuple[int, Move]]:
    """Each move so far, with its player."""
    for notice in notices:
        if isinstance(notice, Answered):
            yield from ((view.player, each.move) for each in notice.attempts if each.move)
        elif notice.move:
            yield notice.player, notice.move
    yield from ((view.player, move) for move in items(view._pending))


def _comparable(notice: Notice) -> Any:
    """The notice as a value that does not depend on which game it is from."""
    if not isinstance(notice, Answered):
        return notice
    # The start of a turn is no moment at which the player has a view.
    moves = [(each.move, _without_ships(each.before)) for each in notice.attempts if each.move]
    cells = [each.cells for each in notice.attempts if each.replies is not None]
    replies = [(said.say, said.revealed, said.revealed_ships) for said in all_said(notice)]
    return moves, cells, replies


def _without_ships(standing: Standing) -> Standing:
    """The standing without the player's ships, which compare by identity.

    Their damage follows from the other player's moves, so it need not be compared.
    """
    return replace(standing, own=())
