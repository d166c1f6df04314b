"""Finds what a move is worth by playing it against a few fleets that fit the bot's view.

The referee's own code plays the move, so a bot can judge weapons that it knows nothing about.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_
from random import Random
from statistics import fmean
from typing import NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import OnLine
from fleetrules.play import legal, turns
from fleetrules.play.bots.worth import SIGHTING_WORTH, Worth, total
from fleetrules.play.dice import Dice
from fleetrules.play.log import Move
from fleetrules.play.scene import Standing
from fleetrules.play.ships import Fleet, damaged, undamaged
from fleetrules.play.state import State
from fleetrules.play.view import View

# A move is tried on this many fleets. That is enough to tell what it always does from luck.
_FLEETS = 4
# Where a line can `lose` the game, it takes more to notice a risk that is not worth running.
_FLEETS_AT_RISK = 32
# A change in the shots of a turn is taken to last for this many turns.
_TURNS_AHEAD = 3


def tools_that_build_up(compiled: Compiled) -> frozenset[str]:
    """The weapons and moves that set a variable on which a line, `per_turn` or `defeat` depends.

    A variable that only decides which tools are at hand is a price, and does not count.
    """
    shots = compiled.ruleset.shots
    lines = [line for line in shots.lines if not line.is_off]
    terms = [shots.per_turn, shots.defeat, *(term for on in lines for term in _effective_terms(on))]
    read = {part.name for term in terms for part in term.walk() if isinstance(part, t.Remembered)}
    return frozenset(
        line.event
        for line in lines
        if line.event not in words.EVENTS and any(each.variable in read for each in line.actions)
    )


def tools_to_try(compiled: Compiled) -> frozenset[str]:
    """The weapons and moves that may do more than strike or scan an area that the player knows."""
    shots = compiled.ruleset.shots
    found = {weapon.name for weapon in shots.weapons if legal.reads_hidden(weapon)}
    found |= compiled.derived(tools_that_build_up)
    for line in (line for line in shots.lines if not line.is_off):
        effects = {action.word for action in line.actions} - {"say", "tell"}
        if line.event not in words.EVENTS:
            if effects - {"set"}:
                found.add(line.event)
            continue
        for part in (part for term in line.terms for part in term.walk()):
            if isinstance(part, t.Using):
                found.add(part.name)
            elif isinstance(part, t.SceneValue) and part.name == "area" and effects:
                found.update(shots.tools)
    return frozenset(found)


def _effective_terms(line: OnLine) -> list[t.Term]:
    """The terms of a line, but for those that only work out a variable from itself."""
    kept = [line.condition] if line.condition else []
    for action in line.actions:
        for term in action.terms:
            names = {part.name for part in term.walk() if isinstance(part, t.Remembered)}
            if names != {action.variable}:
                kept.append(term)
    return kept


class _SupposedGame(NamedTuple):
    """The game as it would be against one fleet."""

    state: State
    # The fleet's cells that are worth a shot.
    targets: int
    # The shots that the bot's next turn would have, and who would be defeated as it starts.
    shots: int
    doomed: Collection[int]


class _TrialResult(NamedTuple):
    """What a move did to one fleet."""

    # The cells that it struck and those that it revealed, and the fleet's cells worth a shot.
    struck: int
    revealed: int
    targets: int
    has_won: bool
    # What else it earned or cost.
    besides: float


class Trials:
    """Tries moves out for one view. The fleets are drawn when the first move is tried."""

    def __init__(
        self, view: View, rng: Random, worth: Worth, plain: float, is_searching: bool
    ) -> None:
        """`plain` is the worth of the best plain shot."""
        self._view, self._rules, self._rng = view, view._rules, rng
        self._worth, self._plain, self._is_searching = worth, plain, is_searching

    @cached_property
    def _supposed_games(self) -> list[_SupposedGame]:
        view, belief, rules = self._view, self._view._belief(), self._rules
        count = _FLEETS_AT_RISK if rules.shots.actions("lose") else _FLEETS
        layouts = belief.layouts(self._rng.getrandbits(64), count)
        # On a board too large to find any, the bot's own fleet at least shows what a move does.
        layouts = layouts or [[ship.placement for ship in view._standing.own]]
        struck = bits(belief.damaged if rules.ships_move else view._standing.shot)
        found, player = [], view.player
        for layout in layouts:
            fleet = damaged(undamaged(layout), struck, rules.cases.sinks)
            state = self._game(view._standing, fleet)
            if not rules.cases.is_defeated(state.scene(player)):
                targets = mask_of(c for ship in fleet for c in belief.targets.cells(ship.state))
                found.append(_SupposedGame(state, targets, *turns.look_ahead(rules, state, player)))
        return found

    def gain(
        self, standing: Standing, move: Move, keeps_failing: bool = False
    ) -> tuple[float, bool]:
        """The move's worth, and whether it is sure to strike a new cell that is worth a shot.

        The cells that it strikes or reveals on every fleet count by their worth, which has no luck
        in it. The rest counts by how it turned out on these fleets: by the mean, or by the worst
        while the bot is still searching. So a bot keeps a weapon that needs a hit until it has
        found a ship. A move that loses the game on any of the fleets is worth less than all others.

        A tool that `keeps_failing` has found nothing new in the true fleet, so the cells that it
        finds in only some of these fleets count for nothing.
        """
        outcomes = []
        for supposed in self._supposed_games:
            if (outcome := self._tried(standing, move, supposed)) is None:
                return -math.inf, False
            outcomes.append(outcome)
        if not outcomes:
            return 0, False
        struck = reduce(and_, [outcome.struck for outcome in outcomes])
        revealed = reduce(and_, [outcome.revealed for outcome in outcomes])
        known = self._view._known_cells.ships
        luck = []
        for each in outcomes:
            left = each.targets & ~struck
            found: float = 0
            if each.has_won:
                # A win is as good as hitting all that is left, and better than any one shot.
                found = left.bit_count() + 1
            elif not keeps_failing:
                seen = left & each.revealed & ~(revealed | known | each.struck)
                found = (left & each.struck).bit_count() + seen.bit_count() * SIGHTING_WORTH
            luck.append(found + each.besides)
        sure = total(self._worth, struck)
        sure += total(self._worth, revealed & ~(struck | known)) * SIGHTING_WORTH
        advances = total(self._worth, struck & ~standing.shot) > 0
        return sure + (min(luck) if self._is_searching else fmean(luck)), advances

    def _tried(
        self, standing: Standing, move: Move, supposed: _SupposedGame
    ) -> _TrialResult | None:
        """Play the move on a copy of the supposed game, and look ahead to the bot's next turn.

        Returns None if that loses the game, or ends it in an error.
        """
        rules, player, state = self._rules, standing.player, supposed.state.copy()
        me = state.seats[player]
        state.mover = replace(standing, rivals=me.rivals)
        me.variables, me.used = standing.variables, standing.used
        entry = turns.play(rules, state, move)
        answers = [*entry.answers, *filter(None, [entry.opening])]
        defeated, shots = set(state.defeated), 0
        if not defeated and not state.error:
            next_shots, doomed = turns.look_ahead(rules, state, player)
            defeated = set(doomed).difference(supposed.doomed)
            # Under a `limit`, more shots in a turn are not more shots in the game.
            if rules.limit is None:
                more = (next_shots - supposed.shots) * _TURNS_AHEAD
                shots = entry.earned + more - (supposed.shots if me.skips else 0)
        if state.error or player in defeated:
            return None
        intact = union(ship.cells ^ ship.damage for ship in standing.own)
        lost = (entry.backfired & intact).bit_count()
        shown = (entry.exposed_ships & intact & ~entry.backfired).bit_count()
        besides = shots * self._plain - lost - shown * SIGHTING_WORTH
        struck, revealed = mask_of(entry.cells), union(answer.revealed for answer in answers)
        return _TrialResult(struck, revealed, supposed.targets, me.rival in defeated, besides)

    def _game(self, standing: Standing, fleet: Fleet) -> State:
        """The game as it would be if the rival had this fleet, in a turn that never ends."""
        dice = Dice(self._rng.getrandbits(64)) if self._rules.has_dice else None
        state = turns.one_on_one(
            self._rules, standing.player, standing.own, standing.rival, fleet, dice
        )
        me = state.seats[standing.player]
        me.shot, state.seats[me.rival].shot = standing.own_shot, standing.shot
        me.variables = me.shown = standing.variables
        state.round = standing.round
        return state
