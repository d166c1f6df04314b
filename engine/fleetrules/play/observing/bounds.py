"""Keeps what is certain about a fleet whose ships move.

tracking.py estimates where the ships are, and may lose the true position. This file keeps every
placement that a ship could have, so it never rules out the truth. It stays small because it does
not follow each ship's damage.
"""

from functools import lru_cache, partial
from typing import NamedTuple, Self

from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits, union
from fleetrules.model.terms import Reads
from fleetrules.play.observing.guesses import ALL_DOUBTS, Guess, Guesses, runs
from fleetrules.play.observing.known_cells import outright
from fleetrules.play.observing.notices import Answered, Notice, OthersMove, Said
from fleetrules.play.observing.placements import Placements
from fleetrules.play.observing.reply_inference import could_be
from fleetrules.play.scene import NOBODY
from fleetrules.play.ships import Ship, ShipAtSea
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.play.slides import slid, ways_from
from fleetrules.search.bitsets import bitset, members

# The bounds do not follow damage, so their guesses cannot read that either.
_DOUBTS = ALL_DOUBTS | Reads.DAMAGE
# The size of each cache of `Movement`. The limit keeps them from growing without end.
_CACHE_SIZE = 1 << 16


class SeenSlide(NamedTuple):
    """What a player learns of the other's slide."""

    name: str
    told: tuple[str, ...]
    # Whether it struck cells too, whose lines may have told more.
    has_struck: bool

    @classmethod
    def of(cls, notice: OthersMove) -> Self:
        return cls(notice.slide or "", notice.told, bool(notice.cells or notice.elsewhere))


class Movement:
    """Finds the slides and replies that are possible for one ship of a moving fleet.

    All games under one ruleset share it, and its answers are cached.
    """

    def __init__(self, compiled: Compiled) -> None:
        self.rules, self.placements = shot_rules_of(compiled), compiled.derived(Placements)
        self._guesses, ships = compiled.derived(Guesses), self.placements.ships
        # Placements compare by identity, so those that slides make are looked up by their `order`.
        self._index = {ships[index].order: index for index in members(self.placements.everything)}
        self.after_slide = lru_cache(_CACHE_SIZE)(self._after_slide)
        self.ends = lru_cache(_CACHE_SIZE)(self._ends)
        self.could_answer = lru_cache(_CACHE_SIZE)(self._could_answer)

    def _after_slide(self, ship: Ship, seen: SeenSlide, doubts: Reads) -> list[Ship]:
        """Where the ship may be after a slide of which the player has seen this."""
        rules, before, move = self.rules, ShipAtSea(*ship), self.rules.moves[seen.name]
        if before.sunk or before.kind not in move.kinds:
            return []

        def fresh(direction: str, steps: int) -> Guess:
            scene = Guess(NOBODY)
            scene.doubts, scene.ship = doubts, before
            scene.direction, scene.steps = direction, steps
            return scene

        def play(scene: Guess) -> bool:
            if not self._guesses.may_slide[seen.name](scene):
                return False
            self._guesses.cases.of_use[seen.name].run(scene)
            told = seen.told[: len(scene.told)] if seen.has_struck else seen.told
            return len(scene.told) == len(told) and all(map(could_be, scene.told, told))

        return [
            (self.placements.ships[index], after.damage, after.hits, after.sunk)
            for direction, steps, _ in ways_from(rules, before.placement.positions[0], move.range)
            if (after := slid(rules, before, direction, steps))
            and (index := self._index.get(after.placement.order)) is not None
            and any(runs(partial(fresh, direction, steps), play))
        ]

    def _ends(self, index: int, seen: SeenSlide) -> int:
        """The set of placements that a ship may have after such a slide, whatever its damage."""
        ships = self.after_slide((self.placements.ships[index], 0, 0, False), seen, _DOUBTS)
        return bitset(self._index[placement.order] for placement, *_ in ships)

    def _could_answer(self, index: int, cell: int, say: str, revealed: int, may_win: bool) -> bool:
        """Whether a hit on a ship at this placement could get the reply, whatever its damage."""

        def fresh() -> Guess:
            scene = Guess(NOBODY)
            scene.doubts, scene.cell = _DOUBTS & ~Reads.CELL, 1 << cell
            scene.ship = ShipAtSea(self.placements.ships[index])
            return scene

        def play(scene: Guess) -> bool:
            self._guesses.cases.of_hit(False, scene.fork(), may_win and scene.fork()).run(scene)
            return scene.hear(say, revealed)

        return any(runs(fresh, play))


class Bounds(NamedTuple):
    """What is certain about a moving fleet now. Every ship has one of the `possible` placements."""

    movement: Movement
    possible: int
    # The cells known to hold a ship, to be damaged, and to hold a wreck.
    found: int = 0
    damaged: int = 0
    wrecked: int = 0

    @property
    def afloat(self) -> int:
        """The set of placements that a ship afloat may have."""
        return self.possible & ~self.movement.placements.covering(self.wrecked)

    def occupied(self) -> int:
        """The cells that hold a ship for certain."""
        needed = (its for kind, its in self.movement.placements.kinds if kind.fewest)
        return self.found | union(
            self.movement.placements.common(self.possible & its) for its in needed
        )

    def narrowed(self) -> int:
        """The possible placements, without those on a cell that another kind is sure to have."""
        possible, placements = self.possible, self.movement.placements
        for kind, its in placements.kinds:
            if kind.fewest:
                possible &= its | ~placements.covering(placements.common(possible & its))
        return possible

    def after(self, notice: Notice, may_win: bool) -> Self:
        if not isinstance(notice, Answered) and notice.slide:
            # What it exposes may be from before the ship moved, or from after.
            whole = self._replace(damaged=self.damaged & ~notice.repaired)
            return whole._after_slide(SeenSlide.of(notice))
        said = outright(self.movement.rules, notice)
        bounds = self._replace(
            possible=self.possible & ~self.movement.placements.covering(said.water),
            found=self.found | said.ships,
            damaged=self.damaged & ~said.repaired | said.hits,
        )
        for attempt in notice.attempts if isinstance(notice, Answered) else ():
            for cell, reply in zip(attempt.cells, attempt.replies or (), strict=False):
                if reply.meaning.hit:
                    bounds = bounds._after_hit(cell, reply, may_win)
        return bounds

    def _after_hit(self, cell: int, said: Said, may_win: bool) -> Self:
        here = self.possible & self.movement.placements.over[cell]
        could = self.movement.could_answer
        fitting = bitset(i for i in bits(here) if could(i, cell, said.say, said.revealed, may_win))
        return self._replace(
            possible=self._besides(fitting) & ~here | fitting,
            wrecked=self.wrecked | self.movement.placements.common(fitting)
            if said.meaning.sunk
            else self.wrecked,
        )

    def _after_slide(self, seen: SeenSlide) -> Self:
        placements = self.movement.placements
        clear = ~placements.covering(self.wrecked)
        starts = ends = left = moved = 0
        for index in members(self.possible & clear):
            if its := self.movement.ends(index, seen) & clear:
                cells = placements.ships[index].cells
                starts, ends, moved = starts | 1 << index, ends | its, moved | cells
                if cells & self.found:
                    left |= cells & ~self.movement.placements.common(its)
        return self._replace(
            possible=self._besides(starts) | ends,
            found=self.found & ~left,
            damaged=self.damaged & ~moved,
        )

    def _besides(self, one_of: int) -> int:
        """The placements left for the other ships, given that one ship has one of these."""
        for kind, its in self.movement.placements.kinds:
            if one_of and kind.most == 1 and not one_of & ~its:
                return self.possible & ~its
        return self.possible
