"""Finds what a move is worth by playing it against a few fleets that fit the bot's view.

The referee's own code plays the move, so a bot can judge tools that it knows nothing about. Each
trial has dice of its own, which tell nothing of the game's.
"""

import math
from collections.abc import Collection, Iterable
from functools import cached_property, reduce
from operator import and_
from random import Random
from statistics import fmean
from typing import NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import OnLine
from fleetrules.play import legal, turns
from fleetrules.play.bots.setbacks import Setbacks, read_by_rivals
from fleetrules.play.bots.supposing import SupposedGame
from fleetrules.play.bots.worth import SIGHTING_WORTH, Worth, total
from fleetrules.play.dice import Dice
from fleetrules.play.log import Move
from fleetrules.play.scene import Standing
from fleetrules.play.ships import Fleet, damaged, undamaged
from fleetrules.play.state import State
from fleetrules.play.view import View
from fleetrules.search.bitsets import members

# A move is tried on this many fleets. That is enough to tell what it always does from luck.
_FLEETS = 4
# Where a line can `lose` the game, or a tool rolls, it takes more to tell what is worth the risk.
_FLEETS_AT_RISK = 32
# After this many uses of a tool, what it costs the rival no longer counts. Two bots that could
# repair without limit would else undo each other's hits for ever.
_MOST_SETBACKS = 20


def tools_that_build_up(compiled: Compiled) -> frozenset[str]:
    """The tools that set a variable on which a line, `per_turn` or `defeat` depends.

    A variable that only decides which tools are at hand is a price, and does not count.
    """
    shots = compiled.ruleset.shots
    lines = [line for line in shots.lines if not line.is_off]
    terms = [shots.per_turn, shots.defeat, *(term for on in lines for term in _effective_terms(on))]
    read = {part.name for term in terms for part in term.walk() if isinstance(part, t.Remembered)}
    return _tools_that_set(read, lines)


def _tools_that_set(variables: Collection[str], lines: Iterable[OnLine]) -> frozenset[str]:
    return frozenset(
        line.event
        for line in lines
        if line.event not in words.EVENTS and any(a.variable in variables for a in line.actions)
    )


def tools_to_try(compiled: Compiled) -> frozenset[str]:
    """The tools that may do more than strike or scan an area that the player knows."""
    shots = compiled.ruleset.shots
    found = {weapon.name for weapon in shots.weapons if legal.reads_hidden(weapon)}
    found |= compiled.derived(tools_that_build_up)
    lines = [line for line in shots.lines if not line.is_off]
    found |= _tools_that_set(compiled.derived(read_by_rivals), lines)
    for line in lines:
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


class _TrialResult(NamedTuple):
    """What a move did to one fleet."""

    # The cells that it struck and those that it revealed, and the fleet's cells worth a shot.
    struck: int
    revealed: int
    targets: int
    has_won: bool
    # What else it earned or cost, and what it cost the rival.
    besides: float


class Trials:
    """Tries moves out for one view. The fleets are drawn when the first move is tried."""

    def __init__(
        self, view: View, rng: Random, worth: Worth, plain: float, is_searching: bool
    ) -> None:
        """`plain` is the worth of the best plain shot."""
        self._view, self._rules, self._rng = view, view._rules, rng
        self._worth, self._plain, self._is_searching = worth, plain, is_searching
        self._setbacks = Setbacks(self._rules, view._standing, rng, plain)

    @cached_property
    def _supposed_games(self) -> list[tuple[SupposedGame, int]]:
        """The game against each of a few fleets, with that fleet's cells that are worth a shot."""
        view, belief, rules = self._view, self._view._belief(), self._rules
        is_chancy = any("roll" in case.actions for case in rules.cases.of_use.values())
        count = _FLEETS_AT_RISK if is_chancy or rules.shots.actions("lose") else _FLEETS
        layouts = belief.layouts(self._rng.getrandbits(64), count) or [self._any_layout()]
        struck = bits(belief.damaged if rules.ships_move else view._standing.shot)
        found, player = [], view.player
        for layout in layouts:
            fleet = damaged(undamaged(layout), struck, rules.cases.sinks)
            state = self._game(view._standing, fleet)
            if not rules.cases.is_defeated(state.scene(player)):
                targets = mask_of(c for ship in fleet for c in belief.targets.cells(ship.state))
                found.append((SupposedGame(rules, state, player), targets))
        return found

    def _any_layout(self) -> list[Placement]:
        """For a board too large to find a layout that fits: one that shows what a move does.

        It is the bot's own if the fleets are alike, and else the rival's ships, laid anywhere.
        """
        if not self._rules.compiled.ruleset.fleets_differ:
            return [ship.placement for ship in self._view._standing.own]
        placements = self._view._belief().placements
        layout, free = [], placements.everything
        for kind, of_kind in placements.kinds:
            for _ in range(max(kind.fewest, min(kind.most, 1))):
                if free & of_kind:
                    layout.append(
                        ship := placements.ships[self._rng.choice(members(free & of_kind))]
                    )
                    free &= ~placements.covering(ship.cells)
        return layout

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
        for game, targets in self._supposed_games:
            if (outcome := self._tried(standing, move, game, targets)) is None:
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
        self, standing: Standing, move: Move, game: SupposedGame, targets: int
    ) -> _TrialResult | None:
        """What the move does in one supposed game, or None if that loses or ends in an error."""
        after = game.after(standing, move)
        if after.state.error or standing.player in after.defeated:
            return None
        entry, has_won = after.entry, standing.rival in after.defeated
        besides = after.shots * self._plain - after.harm
        if after.state.defeated.get(standing.rival) == "win":
            # It defeats the other rivals too, who are not in the supposed game.
            besides += (len(standing.rivals) - 1) * (targets.bit_count() + 1)
        elif not has_won and standing.used.get(move.tool or "", 0) < _MOST_SETBACKS:
            besides += self._setbacks.worth(game, standing.variables, after)
        answers = [*entry.answers, *filter(None, [entry.opening])]
        struck, revealed = mask_of(entry.cells), union(answer.revealed for answer in answers)
        return _TrialResult(struck, revealed, targets, has_won, besides)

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
