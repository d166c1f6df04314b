"""Turns a player's view into a search problem, whose layouts are the hidden fleets that fit it.

The conditions in the player's `Knowledge` are quick to search under, and under most rules they are
all that the view tells. Where they may not be, each layout must also pass a slower test, which
plays the game again against it.

A game cannot be played again if the player lacks a third fleet, or rolls, or a cell that the
other's ability has kept in a variable. The layouts are then those that fit all that was said and
shown of the sea, whatever the unknown things were. sea_replay.py has the slower test for that.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import Condition, General, PerShip, from_literal
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.errors import InputError, MoveError
from fleetrules.model.terms import Reads
from fleetrules.play import legal, turns
from fleetrules.play.log import Move, entries_after, items
from fleetrules.play.observing.knowledge import Knowledge
from fleetrules.play.observing.notices import Answered, Notice, OthersMove, all_said
from fleetrules.play.observing.reply_inference import kinds_to_sink
from fleetrules.play.scene import Standing
from fleetrules.play.sea_replay import SeaReplay
from fleetrules.play.ships import undamaged
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import State
from fleetrules.play.view import View
from fleetrules.search.bitsets import members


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
    # It is made here, since the belief would make it with no time-out.
    problem_of(rules.compiled, budget)
    known = view._knowledge()
    problem = known.problem(budget)
    if unknown := _why_not_replayed(view):
        problem = problem.adding(_by_its_fate(view, known, problem))
        if known.is_complete:
            return problem
        if (replay := SeaReplay(view)).is_possible:
            return problem.adding([General(replay.gives, lambda _: None)])
        raise InputError(
            f"under {compiled.ruleset.name}, what the replies tell of this fleet can be worked out "
            f"only by playing the game again, and {unknown}; `given=view.known` uses what they "
            "say outright, and `View.chances` estimates more"
        )
    if known.is_complete and _is_told_by_replies(rules) and _is_undecided(view):
        if known.answered or any(volley.moves for volley in view.fired):
            return problem.adding(_undefeated(known, problem))
        return problem  # `defeat` has not been tested yet.
    return problem.adding([General(_Replay(view).gives, lambda _: None)])


def _why_not_replayed(view: View) -> str | None:
    """What the player lacks to play the game again, if anything."""
    rules = view._rules
    if rules.has_dice:
        return "the player does not know every `roll`"
    if rules.has_onlookers:
        return "the player does not know the other players' fleets and variables"
    used = (notice.ability for notice in view._notices if isinstance(notice, OthersMove))
    for name in dict.fromkeys(filter(None, used)):
        if _keeps_its_cell(rules, name):
            return f"the player does not know how `{name}` has set the other player's variables"
    return None


def _keeps_its_cell(rules: ShotRules, ability: str) -> bool:
    """Whether it sets a variable from its cell, so that each use multiplies the games to play."""
    lines = (line for line in rules.shots.lines if line.event == ability)
    sets = (action for line in lines for action in line.actions if action.word == "set")
    reads_cell = any(action.terms[0].reads & (Reads.CELL | Reads.USE) for action in sets)
    return reads_cell and rules.abilities[ability].aim is not None


def _is_told_by_replies(rules: ShotRules) -> bool:
    """Whether the hidden fleet shows only in replies, and not in what else the players may do."""
    shots = rules.shots
    silent = [shots.per_turn, *filter(None, (weapon.covers for weapon in shots.weapons))]
    silent += [term for line in shots.lines if line.event == "turn" for term in line.terms]
    if any(term.reads & Reads.HIDDEN for term in silent) or shots.actions("repair"):
        return False
    terms = (term for term in shots.terms() if term is not shots.score)
    return not any(term.reads & (Reads.OWN | Reads.THEIRS) for term in terms)


def _is_undecided(view: View) -> bool:
    """Whether all that the result so far tells is that some ship of the hidden fleet is afloat."""
    kinds = kinds_to_sink(view._rules.compiled.ruleset)
    if kinds is None or view._may_have_won:
        return False
    needed = [ship.sunk for ship in view._standing.own if ship.kind in kinds]
    return view.turn is not None or (bool(needed) and all(needed))


def _by_its_fate(view: View, known: Knowledge, problem: Problem) -> list[Condition]:
    """What follows from whether the fleet's owner is out, under the usual sort of `defeat`."""
    kinds = kinds_to_sink(problem.compiled.ruleset)
    if kinds is None or not known.answered:
        return []
    if view._sea in view._resigned or (view._sea not in view.out and view._ending == "resign"):
        # The resignation may have come between a defeat and its being made known.
        may_wait = view._rules.holds_replies or view._rules.equal_turns
        return [] if may_wait else _undefeated(known, problem)
    if view._sea not in view.out:
        is_tested = view.turn is None or not view._may_have_won
        return _undefeated(known, problem) if is_tested else []
    if view._rules.shots.actions("win", "lose"):
        return []
    afloat = (i for i in members(known.afloat) if known.placements.ships[i].kind in kinds)
    return [PerShip(frozenset(afloat))]


def _undefeated(known: Knowledge, problem: Problem) -> list[Condition]:
    """The condition that some ship which counts for `defeat` is still afloat."""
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
        # The notices, by how many moves the game had when they came.
        self._comparable: dict[int, list[Any]] = defaultdict(list)
        for notice in notices:
            self._comparable[notice.number].append(_comparable(notice))
        self._moves = list(_moves(view, notices))

    def gives(self, hidden: Sequence[Placement]) -> bool:
        """Whether this hidden fleet would have shown the player the same, all through the game."""
        view, rules, player = self._view, self._view._rules, self._view.player
        fleets = [undamaged(hidden)]
        fleets.insert(player, self._own)
        state = turns.seated(rules, fleets)
        turns.start(rules, state)
        # The ways that the game may have gone. There are several only after an aimed ability.
        states = self._agreeing([state])
        for mover, move in self._moves:
            states = [each for each in states if each.turn == mover]
            if not (states := self._agreeing(self._after(states, move))):
                return False
        # In a game of two, a resignation is the last move.
        for resigner in view._resigned:
            states = [each for each in states if not each.ending]
            for each in states:
                turns.resign(rules, each, resigner)
            states = self._agreeing(states)
        wanted = view.turn, view.winner, _without_ships(view._standing)
        return any(
            (each.turn, each.winner, _without_ships(each.standing_now(player))) == wanted
            for each in states
        )

    def _after(self, states: list[State], move: Move | str) -> Iterator[State]:
        """The states after a move, or after each possible use of the ability of this name."""
        rules = self._view._rules
        for state in states:
            if isinstance(move, Move):
                with suppress(MoveError):
                    turns.play(rules, state, move)
                    yield state
            elif state.mover:
                for use in legal.moves_with(rules, state.mover, move):
                    turns.play(rules, after := state.copy(), use)
                    yield after

    def _agreeing(self, states: Iterable[State]) -> list[State]:
        """Those of the states whose latest move gave the player the notices that they did get."""
        viewpoint, found = self._view._observer.viewpoint, list[State]()
        for state in states:
            seen = viewpoint.notices(entries_after(state.log, state.moves - 1))
            agrees = not state.error and [*map(_comparable, seen)] == self._comparable[state.moves]
            if agrees and all(_unseen(state) != _unseen(other) for other in found):
                found.append(state)
        return found


def _unseen(state: State) -> tuple[Any, ...]:
    """All in which two states with the same fleets and the same notices may still differ."""
    seats = [(seat.skips, seat.variables) for seat in state.seats]
    turn = state.round, state.turn, state.mover and state.mover.shots_left
    return seats, turn, state.defeated, state.winner


def _moves(view: View, notices: Sequence[Notice]) -> Iterator[tuple[int, Move | str]]:
    """Each move so far, with its player. Of the other's ability there is only the name."""
    for notice in notices:
        if isinstance(notice, Answered):
            yield from ((view.player, each.move) for each in notice.attempts if each.move)
        elif move := notice.move or notice.ability:
            yield notice.player, move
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
