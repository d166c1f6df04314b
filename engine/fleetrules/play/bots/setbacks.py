"""Finds what a bot's move costs its rival, by trying the rival's shots at the bot's own sea.

A move sets the rival back if it repairs cells that must be shot anew, or if it changes a variable
that the rival's lines read through `theirs`, as laying a mine does.
"""

from collections.abc import Collection, Mapping
from random import Random
from statistics import fmean
from typing import Any

from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.model import terms as t
from fleetrules.play import legal, turns
from fleetrules.play.bots.supposing import TURNS_AHEAD, Aftermath, SupposedGame
from fleetrules.play.log import Move
from fleetrules.play.observing.targets import Targets
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import State

# A good player shoots about this share of the water in a game, and this share of their shots hit.
_WATER_SHOT, _SHOTS_THAT_HIT = 1 / 3, 0.4
# The rival's shots are tried on this many cells of a place, which then stand for all of it.
_CELLS_TRIED = 3


def read_by_rivals(compiled: Compiled) -> dict[str, t.Type]:
    """The variables that are read through `theirs`, each with its type."""
    parts = (part for term in compiled.ruleset.shots.terms() for part in term.walk())
    return {part.name: part.sort for part in parts if isinstance(part, t.Theirs)}


def traps(compiled: Compiled) -> frozenset[str]:
    """The abilities that only mark cells for the rival's lines to read, as laying a mine does."""
    shots = compiled.ruleset.shots
    places = {name for name, sort in read_by_rivals(compiled).items() if sort is t.Type.PLACE}

    def is_trap(name: str) -> bool:
        actions = (action for line in shots.lines if line.event == name for action in line.actions)
        return all(each.word in ("say", "tell") or each.variable in places for each in actions)

    return frozenset(
        ability.name for ability in shots.abilities if ability.aim and is_trap(ability.name)
    )


class Setbacks:
    """Puts a rival's losses on the bot's scale, on which its own best shot is worth `plain`."""

    def __init__(self, rules: ShotRules, standing: Standing, rng: Random, plain: float) -> None:
        self._rules, self._rng, self._plain = rules, rng, plain
        self._player, self._rival = standing.player, standing.rival
        self._read = rules.compiled.derived(read_by_rivals)

    def worth(self, game: SupposedGame, variables: Mapping[str, Any], after: Aftermath) -> float:
        """What a move in this game has cost the rival. The bot had these variables before it."""
        if not self._read and not after.entry.changes:
            return 0
        state, read = after.state, self._read
        me = state.seats[self._player]
        repaired = union(change.repaired for change in after.entry.changes) & ~me.shot
        changed = {name: variables[name] for name in read if variables[name] != me.variables[name]}
        if not repaired and not changed:
            return 0
        theirs = SupposedGame(self._rules, state, self._rival)
        # A game is a race in turns, so a shot is worth more to the side that has fewer in a turn.
        shot = self._plain
        if self._rules.limit is None and game.shots > 0 and theirs.shots > 0:
            shot *= game.shots / theirs.shots
        worth = shot * self._shots_to_undo(theirs, repaired) if repaired else 0
        return worth + (self._of_variables(theirs, changed, shot) if changed else 0)

    def _shots_to_undo(self, theirs: SupposedGame, repaired: int) -> int:
        """The shots that the rival spends on the repaired cells that it must hit again."""
        tried = (
            self._shot_at(theirs, cell) for cell in bits(repaired & self._targets(theirs.state))
        )
        return sum(1 - after.shots if after else 1 for after in tried)

    def _of_variables(self, theirs: SupposedGame, earlier: Mapping[str, Any], shot: float) -> float:
        """What the rival loses because these variables no longer have their earlier values.

        A change in a place is taken to matter at its cells, and any other change at any cell.
        `shot` is the worth of one of the rival's shots.
        """
        rules, state = self._rules, theirs.state.copy()
        me, now = state.seats[self._player], state.seats[self._player].variables
        me.variables = {**now, **earlier}
        without = SupposedGame(rules, state, self._rival)

        def loss_at(place: int) -> float:
            cells = self._rng.sample(bits(place), min(place.bit_count(), _CELLS_TRIED))
            losses = [self._gain(without, c, shot) - self._gain(theirs, c, shot) for c in cells]
            return fmean(losses) if losses else 0

        untried = rules.everywhere & ~me.shot
        ships, water = self._targets(state) & untried, untried & ~me.occupied
        lasts = self._lasts(theirs.state, earlier)
        places = [name for name in earlier if self._read[name] is t.Type.PLACE]
        marked = union(earlier[name] ^ now[name] for name in places)
        worth = (marked & ships).bit_count() * loss_at(marked & ships)
        worth += (marked & water).bit_count() * loss_at(marked & water) * _WATER_SHOT
        if not lasts:  # Then the rival has only one turn in which to come upon those cells.
            worth *= min(theirs.shots / max(untried.bit_count(), 1), 1)
        each_turn = (without.shots - theirs.shots) * shot if rules.limit is None else 0
        if len(places) < len(earlier):
            each_turn += loss_at(ships) * _SHOTS_THAT_HIT + loss_at(water) * (1 - _SHOTS_THAT_HIT)
        worth += each_turn * (TURNS_AHEAD if lasts else 1)
        return worth + self._result(without, without.doomed) - self._result(theirs, theirs.doomed)

    def _lasts(self, state: State, earlier: Mapping[str, Any]) -> bool:
        """Whether some of the variables are still changed once the bot's next turn has begun."""
        state = state.copy()
        state.round += 1
        turns.start(self._rules, state, self._player)
        later = state.seats[self._player].variables
        return any(later[name] != value for name, value in earlier.items())

    def _gain(self, theirs: SupposedGame, cell: int, shot: float) -> float:
        """What the rival gains by a shot at this cell."""
        if (after := self._shot_at(theirs, cell)) is None:
            return 0
        hits = mask_of(after.entry.cells) & theirs.state.seats[self._player].occupied
        return (
            hits.bit_count()
            + after.shots * shot
            - after.harm
            + self._result(theirs, after.defeated)
        )

    def _result(self, theirs: SupposedGame, defeated: Collection[int]) -> int:
        """What it is worth to the rival that these players are defeated."""
        whole_game = max(seat.occupied.bit_count() for seat in theirs.state.seats) + 1
        if self._rival in defeated:
            return -whole_game
        return whole_game if self._player in defeated else 0

    def _shot_at(self, theirs: SupposedGame, cell: int) -> Aftermath | None:
        """The rival's plain shot at this cell, or None if that is not allowed."""
        standing, move = theirs.state.standing(self._rival, 1), Move(cell)
        return None if legal.refusal(self._rules, standing, move) else theirs.after(standing, move)

    def _targets(self, state: State) -> int:
        """The cells of the bot's own fleet at which a shot helps to sink it."""
        targets = self._rules.of(self._player).compiled.derived(Targets)
        fleet = state.seats[self._player].ships
        return mask_of(cell for ship in fleet for cell in targets.cells(ship.state))
