"""Decides whether a weapon or a ship's move is worth more to a bot than its best plain shot.

A weapon that only strikes or scans is worth what its area is. A tool whose lines do more is tried
out by trials.py. A tool that pays off only after several uses, or that makes a weapon available,
gets a share of that later gain.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random
from types import MappingProxyType

from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.model.ruleset import Weapon
from fleetrules.play import legal, moves
from fleetrules.play.actions import Overflow
from fleetrules.play.bots.trials import Trials, tools_that_build_up, tools_to_try
from fleetrules.play.bots.worth import LIKELY, SIGHTING_WORTH, Worth, total
from fleetrules.play.dice import Dice
from fleetrules.play.log import Move, items
from fleetrules.play.observing.notices import Answered, Notice, all_said
from fleetrules.play.observing.observer import Digest
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.view import View

# Two sums that differ by no more than this factor count as equal.
_ROUNDING = 1.001
# A ship moves to get in reach of cells that are this many times as good as those in reach now.
_WORTH_A_MOVE = 2.5
# A tool is tried with the aim whose area is best, and with this many others.
_OTHER_AIMS = 2
# A bot looks ahead through this many uses of a tool to see whether it pays off.
_LONGEST_WAIT = 10
# After this many uses in a row that found nothing new, that is taken to be more than bad luck.
_USES_IN_VAIN = 3


class _Experience(Digest):
    """The digest of how a player's own moves turned out, as far as that bears on using tools."""

    # The cells scanned, and those revealed since a ship last moved.
    scanned = 0
    _revealed = 0
    # Whether the last move used a tool, and struck no new cell with it.
    was_idle = False
    # For each tool, how many of its latest uses have neither struck nor revealed a new cell.
    in_vain: Mapping[str, int] = MappingProxyType({})

    def read(self, notice: Notice, may_win: bool) -> None:
        if not isinstance(notice, Answered):
            if notice.slide:
                self._revealed = 0
            return
        newly_revealed = union(said.revealed for said in all_said(notice)) & ~self._revealed
        self._revealed |= newly_revealed
        for attempt in notice.attempts:
            if move := attempt.move:
                self.note(move, attempt.before)
            if move and move.tool:
                self.was_idle = not mask_of(attempt.cells) & ~attempt.before.shot
                is_vain = self.was_idle and not newly_revealed
                count = self.in_vain.get(move.tool, 0) + 1 if is_vain else 0
                self.in_vain = {**self.in_vain, move.tool: count}

    def note(self, move: Move, standing: Standing) -> None:
        """Take in a move of which no reply is known."""
        weapon = self.rules.weapons.get(move.tool or "")
        self.was_idle = bool(move.steps or (weapon and weapon.scan))
        if weapon and weapon.scan:
            self.scanned |= self.rules.areas[weapon.name](ShotScene(standing), move.cell)


def tools_at_hand(view: View) -> list[str]:
    """The weapons at hand, and the moves with uses left that may do the player any good."""
    rules = view._rules
    to_try = rules.compiled.derived(tools_to_try)
    useful = (
        name
        for name in view.ship_moves
        if rules.reach or name in to_try or "set" in rules.cases.of_use[name].actions
    )
    return [*view.weapons, *useful]


class ToolChooser:
    """Compares a bot's weapons and ships' moves with its best plain shot, for one move.

    `worth` is what the bot takes a shot at each cell to be worth, and `reach` is where a plain shot
    may go.
    """

    def __init__(
        self, view: View, rng: Random, worth: Worth, reach: int, scans_freely: bool = True
    ) -> None:
        """Without `scans_freely`, the count from a scan with unlimited uses is worth nothing."""
        self._rules, self._standing, self._rng = view._rules, view._standing, rng
        self._tools, self._worth, self._scans_freely = tools_at_hand(view), worth, scans_freely
        self._worthwhile = mask_of(worth)
        self._plain = max((worth[cell] for cell in bits(reach & self._worthwhile)), default=0)
        self._is_searching = max(worth.values(), default=0) < LIKELY
        self._trials = Trials(view, rng, worth, self._plain, self._is_searching)
        # A copy, since the moves whose replies are held back are added to it.
        self._past = view._digest(_Experience).after(())
        for move in items(view._pending):
            self._past.note(move, self._standing)

    def best_tool(self) -> Move | None:
        """The best move with a weapon or a ship, if there is one that beats a plain shot."""
        values = {}
        for name in self._tools:
            for move, value, strikes in self._values(self._standing, name, may_wait=True):
                # A shot follows up each move that struck nothing new, so that a game goes on.
                if not strikes and self._past.was_idle:
                    continue
                # Once a ship is found, a weapon that is as good as a shot may as well do its work.
                margin = 1 / _ROUNDING if strikes and not self._is_searching else _ROUNDING
                if value > self._plain * margin:
                    values[move] = value
        best = max([self._plain, *values.values()])
        if self._rules.reach and best * _WORTH_A_MOVE < max(self._worth.values(), default=0):
            values |= {move: value for move, value in self._slides_into_reach() if value > best}
        best = max(values.values(), default=0)
        return self._rng.choice([m for m, value in values.items() if value == best] or [None])

    def _values(
        self, standing: Standing, name: str, may_wait: bool
    ) -> Iterator[tuple[Move, float, bool]]:
        """Moves with one tool, each with its worth and whether it surely strikes a useful cell."""
        rules = self._rules
        is_tried = name in rules.compiled.derived(tools_to_try)
        may_wait = may_wait and "set" in rules.cases.of_use[name].actions
        weapon, is_explored = rules.weapons.get(name), is_tried or may_wait
        if weapon and (is_explored or self._cells_of_use(weapon)):
            allowed = self._best_aims(standing, weapon)
        elif is_explored and (slides := list(legal.moves_with(rules, standing, name))):
            allowed = {self._rng.choice(slides): 0.0 for _ in range(1 + _OTHER_AIMS)}
        else:
            return
        strikes = weapon is not None and not weapon.scan
        values = {}
        for move, by_area in allowed.items():
            values[move], is_sure = by_area, strikes and by_area > 0
            if is_tried:
                gain, is_sure = self._trials.gain(standing, move, self._keeps_failing(name))
                # A trial counts what is struck, but not the number that a scan says.
                values[move] = gain if strikes else gain + by_area
            yield move, values[move], is_sure
        if may_wait and values:
            move, value = next(iter(values.items()))
            yield move, self._as_preparation(standing, move, value), False

    def _keeps_failing(self, name: str) -> bool:
        """Whether the tool keeps finding nothing in the true fleet, whatever it does in trials."""
        builds_up = name in self._rules.compiled.derived(tools_that_build_up)
        return not builds_up and self._past.in_vain.get(name, 0) >= _USES_IN_VAIN

    def _cells_of_use(self, weapon: Weapon) -> int:
        """The cells that are worth having in the weapon's area."""
        if not weapon.scan:
            return self._worthwhile
        is_wanted = self._is_searching and (self._scans_freely or weapon.uses is not None)
        return self._worthwhile & ~self._past.scanned if is_wanted else 0

    def _best_aims(self, standing: Standing, weapon: Weapon) -> dict[Move, float]:
        """The move whose area is worth most, and a few others, each with that worth."""
        if not (aims := bits(legal.aims(self._rules, standing, weapon))):
            return {}
        area, scene = self._rules.areas[weapon.name], ShotScene(standing)
        useful = self._cells_of_use(weapon)
        values = {cell: total(self._worth, area(scene, cell) & useful) for cell in aims}
        if weapon.scan:
            values = {cell: min(value, 1) * SIGHTING_WORTH for cell, value in values.items()}
        most = max(values.values())
        best = self._rng.choice([cell for cell in aims if values[cell] == most])
        chosen = [best, *self._rng.choices(aims, k=_OTHER_AIMS)]
        return {Move(cell, weapon.name): values[cell] for cell in chosen}

    def _as_preparation(self, standing: Standing, move: Move, value: float) -> float:
        """The worth of what repeating the move leads to, shared among the moves that it takes.

        That is a weapon which it makes ready, or else what a later use of the same tool does.
        `value` is what the move is worth by itself. Any harm on the way is counted against it.
        """
        rules, best, harm = self._rules, 0.0, 0.0
        weapons = [w for w in rules.weapons.values() if not legal.is_at_hand(rules, standing, w)]
        builds_up = move.tool in rules.compiled.derived(tools_that_build_up)
        if not weapons and not builds_up:
            return best
        for count, later in enumerate(self._repeating(standing, move), 2):
            harm += min(value, 0)
            if harm == -math.inf:
                break
            if values := [v for w in weapons for _, v, _ in self._values(later, w.name, False)]:
                return max(best, (max(values) + harm) / count)
            if builds_up and not legal.refusal(rules, later, move):
                value, _ = self._trials.gain(later, move)
                best = max(best, (value + harm) / count)
        return best

    def _repeating(self, standing: Standing, move: Move) -> Iterator[Standing]:
        """The standing after each further use, as far as the variables and the uses go."""
        rules = self._rules
        assert move.tool
        for _ in range(_LONGEST_WAIT):
            if legal.refusal(rules, standing, move):
                return
            moves.aim(rules, scene := ShotScene(standing), move)
            scene.theirs = rules.first_variables
            scene.dice = Dice(self._rng.getrandbits(64)) if rules.has_dice else None
            with suppress(Overflow):
                rules.cases.of_use[move.tool].run(scene)
            used = {**standing.used, move.tool: standing.used.get(move.tool, 0) + 1}
            standing = replace(standing, variables=scene.memory, used=used)
            yield standing

    def _slides_into_reach(self) -> Iterator[tuple[Move, float]]:
        rules, standing = self._rules, self._standing
        for name in rules.moves:
            for move in legal.moves_with(rules, standing, name):
                reach = moves.reach_after(rules, standing, move) & self._worthwhile
                best = max((self._worth[cell] for cell in bits(reach)), default=0)
                yield move, best / _WORTH_A_MOVE
