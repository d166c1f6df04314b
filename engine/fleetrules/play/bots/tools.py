"""Decides whether a tool, which is a weapon, an ability or a ship's move, beats a plain shot.

A weapon that only strikes or scans is worth what its area is. A tool whose lines do more is tried
out by trials.py. A tool that pays off only after several uses, or that makes another available,
gets a share of that later gain.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from types import MappingProxyType

from fleetrules.geometry.masks import bits, mask_of
from fleetrules.model.ruleset import Ability, Weapon
from fleetrules.play import legal, moves
from fleetrules.play.actions import Overflow
from fleetrules.play.bots.setbacks import traps
from fleetrules.play.bots.trials import Trials, tools_that_build_up, tools_to_try
from fleetrules.play.bots.worth import SIGHTING_WORTH, Worth, best_in, total
from fleetrules.play.dice import Dice
from fleetrules.play.log import Move, items
from fleetrules.play.observing.notices import Answered, Notice, all_said
from fleetrules.play.observing.observer import Digest
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.shot_rules import ShotRules, has_fixed_area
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
    """The digest of how the moves that a player has heard turned out, as that bears on tools."""

    # For each sea, the cells scanned, and those revealed since one of its ships last moved.
    scanned: Mapping[int, int] = MappingProxyType({})
    _revealed: Mapping[int, int] = MappingProxyType({})
    # The players whose last move used a tool, and struck no new cell with it.
    idle: frozenset[int] = frozenset()
    # For a player and a tool, how many of its latest uses neither struck nor revealed a new cell.
    in_vain: Mapping[tuple[int, str], int] = MappingProxyType({})

    def read(self, notice: Notice, may_win: bool) -> None:
        if not isinstance(notice, Answered):
            if notice.slide:
                self._revealed = {**self._revealed, notice.player: 0}
            return
        has_revealed = has_struck = False
        for said in all_said(notice):
            if said.revealed & ~(earlier := self._revealed.get(said.sea, 0)):
                has_revealed = True
                self._revealed = {**self._revealed, said.sea: earlier | said.revealed}
        for attempt in notice.attempts:
            if move := attempt.move:
                self.note(move, attempt.before)
            if move and move.tool:
                has_struck &= attempt.is_further
                has_struck |= bool(mask_of(attempt.cells) & ~attempt.before.shot)
                self._set_idle(notice.player, not has_struck)
                if has_struck or has_revealed or not attempt.is_further:
                    key = notice.player, move.tool
                    count = 0 if has_struck or has_revealed else self.in_vain.get(key, 0) + 1
                    self.in_vain = {**self.in_vain, key: count}

    def note(self, move: Move, standing: Standing) -> None:
        """Take in a move at the standing's rival, of which no reply is known."""
        if not (weapon := self.rules.weapons.get(move.tool or "")):
            self._set_idle(standing.player, move.tool is not None)
            return
        self._set_idle(standing.player, weapon.scan)
        # An onlooker's standing lacks the mover's fleet, on which another area may depend.
        if weapon.scan and (standing.own or has_fixed_area(weapon)):
            area = self.rules.areas[weapon.name](ShotScene(standing), move.cell)
            area |= self.scanned.get(standing.rival, 0)
            self.scanned = {**self.scanned, standing.rival: area}

    def _set_idle(self, player: int, is_idle: bool) -> None:
        if is_idle != (player in self.idle):
            self.idle = self.idle ^ {player}


def tools_at_hand(view: View) -> list[str]:
    """The weapons at hand, and the other tools that can be used and may do the player any good."""
    rules = view._rules
    to_try = rules.compiled.derived(tools_to_try)
    moves = view.ship_moves
    useful = (
        name
        for name in ([*moves, *_abilities_to_weigh(view)] if rules.abilities else moves)
        if (rules.reach and name in moves) or name in to_try or _sets_a_variable(rules, name)
    )
    return [*view.weapons, *useful]


def _abilities_to_weigh(view: View) -> list[str]:
    """The abilities at hand, but traps only in rounds 1, 2, 4, 8 and so on.

    A trap's worth hardly changes from move to move, and trying one takes as long as a hundred
    plain moves.
    """
    skipped = () if view.round.bit_count() == 1 else view._rules.compiled.derived(traps)
    return [name for name in view.abilities if name not in skipped]


def _sets_a_variable(rules: ShotRules, tool: str) -> bool:
    return not rules.cases.of_use[tool].actions.isdisjoint(("set", "roll"))


class ToolChooser:
    """Compares a bot's tools with its best plain shot, for one move at the sea that a view faces.

    `worth` is what the bot takes a shot at each cell to be worth, and `plain` is the worth of its
    best plain shot.
    """

    def __init__(
        self,
        view: View,
        rng: Random,
        worth: Worth,
        plain: float,
        is_searching: bool,
        scans_freely: bool = True,
    ) -> None:
        """Without `scans_freely`, the count from a scan with unlimited uses is worth nothing."""
        self._rules, self._standing, self._rng = view._rules, view._standing, rng
        self._worth, self._worthwhile, self._plain = worth, mask_of(worth), plain
        self._is_searching, self._scans_freely = is_searching, scans_freely
        self._trials = Trials(view, rng, worth, plain, is_searching)
        # A copy, since the moves whose replies are held back are added to it.
        self._past = view._observer.digest(_Experience, view._log).after(())
        for move in items(view._pending):
            at = self._standing if move.target is None else self._standing.against(move.target)
            self._past.note(move, at)

    def best_of(self, tools: Sequence[str]) -> tuple[Move | None, float]:
        """The best move with these tools and its worth. It is None unless it beats a plain shot."""
        values, was_idle = {}, self._standing.player in self._past.idle
        for name in tools:
            for move, value, strikes in self._values(self._standing, name, may_wait=True):
                # A shot follows up each move that struck nothing new, so that a game goes on.
                if not strikes and was_idle:
                    continue
                # Once a ship is found, a weapon that is as good as a shot may as well do its work.
                margin = 1 / _ROUNDING if strikes and not self._is_searching else _ROUNDING
                if value > self._plain * margin:
                    values[move] = value
        best = max([self._plain, *values.values()])
        if self._rules.reach and best * _WORTH_A_MOVE < max(self._worth.values(), default=0):
            values |= {move: v for move, v in self._slides_into_reach(tools) if v > best}
        best = max(values.values(), default=0)
        return self._rng.choice([m for m, value in values.items() if value == best] or [None]), best

    def _values(
        self, standing: Standing, name: str, may_wait: bool
    ) -> Iterator[tuple[Move, float, bool]]:
        """Moves with one tool, each with its worth and whether it surely strikes a useful cell."""
        rules = self._rules
        is_tried = name in rules.compiled.derived(tools_to_try)
        may_wait = may_wait and _sets_a_variable(rules, name)
        weapon, is_explored = rules.weapons.get(name), is_tried or may_wait
        if weapon and (is_explored or self._cells_of_use(weapon)):
            allowed = self._best_aims(standing, weapon)
        elif is_explored and name in rules.abilities:
            allowed = dict.fromkeys(self._some_uses(standing, rules.abilities[name]), 0.0)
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
        in_vain = self._past.in_vain.get((self._standing.player, name), 0)
        return not builds_up and in_vain >= _USES_IN_VAIN

    def _cells_of_use(self, weapon: Weapon) -> int:
        """The cells that are worth having in the weapon's area."""
        if not weapon.scan:
            return self._worthwhile
        is_wanted = self._is_searching and (self._scans_freely or weapon.uses is not None)
        scanned = self._past.scanned.get(self._standing.rival, 0)
        return self._worthwhile & ~scanned if is_wanted else 0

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

    def _some_uses(self, standing: Standing, ability: Ability) -> list[Move]:
        """The uses of an ability to try: at each damaged ship, at the best cell, and anywhere."""
        if not ability.aim:
            return list(legal.moves_with(self._rules, standing, ability.name))
        if not (aims := legal.aims(self._rules, standing, ability)):
            return []
        ships = (ship for ship in standing.own if ship.damage and not ship.sunk)
        places = [aims & ship.damage or aims & ship.cells for ship in ships]
        cells = [self._rng.choice(bits(place)) for place in places if place]
        cells.append(max(bits(aims), key=lambda cell: self._worth.get(cell, 0)))
        cells += self._rng.choices(bits(aims), k=_OTHER_AIMS)
        return [Move(cell, ability.name) for cell in cells]

    def _as_preparation(self, standing: Standing, move: Move, value: float) -> float:
        """The worth of what repeating the move leads to, shared among the moves that it takes.

        That is a weapon or an ability which it makes ready, or else a later use of the same tool.
        `value` is what the move is worth by itself. Any harm on the way is counted against it.
        """
        rules, best, harm = self._rules, 0.0, 0.0
        tools: list[Weapon | Ability] = [*rules.weapons.values(), *rules.abilities.values()]
        waiting = [tool.name for tool in tools if not legal.is_at_hand(rules, standing, tool)]
        builds_up = move.tool in rules.compiled.derived(tools_that_build_up)
        if not waiting and not builds_up:
            return best
        for count, later in enumerate(self._repeating(standing, move), 2):
            harm += min(value, 0)
            if harm == -math.inf:
                break
            if values := [v for name in waiting for _, v, _ in self._values(later, name, False)]:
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

    def _slides_into_reach(self, tools: Sequence[str]) -> Iterator[tuple[Move, float]]:
        rules, standing = self._rules, self._standing
        for name in (name for name in tools if name in rules.moves):
            for move in legal.moves_with(rules, standing, name):
                reach = moves.reach_after(rules, standing, move)
                yield move, best_in(self._worth, reach) / _WORTH_A_MOVE
