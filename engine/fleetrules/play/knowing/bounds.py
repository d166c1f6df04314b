"""What is certain of a fleet that moves.

tracking.py estimates where the ships are, and may lose the truth. This keeps every placement that
a ship could have, so it errs only towards doubt. It stays small because it does not follow damage.
"""

from collections.abc import Iterable
from functools import lru_cache, partial, reduce
from operator import and_
from typing import NamedTuple, Self

from fleetrules.budget import Budget
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import problem_of
from fleetrules.geometry.masks import mask_of, union
from fleetrules.model.terms import Reads
from fleetrules.play.knowing.guesses import ALL_DOUBTS, Guess, guesses_of, runs
from fleetrules.play.knowing.outright import Seen, answers, outright
from fleetrules.play.meanings import could_be
from fleetrules.play.replies import Heard, Received
from fleetrules.play.scene import Standing
from fleetrules.play.sea import NO_SHIPS, Ship, ShipAtSea
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import slid, ways_from
from fleetrules.play.state import Answered, Suffered

NOBODY = Standing(0, 0, 0, NO_SHIPS, 0, {}, {})
_DOUBTS = ALL_DOUBTS | Reads.DAMAGE


@lru_cache(maxsize=8)
def _placements(rules: ShotRules) -> dict[object, Placement]:
    """Those that the rules allow, by their `order`. A placement is only equal to itself."""
    problem = problem_of(rules.compiled, Budget())
    ships = (problem.ships[index] for domain in problem.domains for index in domain)
    return {ship.order: ship for ship in ships}


@lru_cache(maxsize=1 << 16)
def after_slide(rules: ShotRules, ship: Ship, seen: Received, doubts: Reads) -> list[Ship]:
    """Where the ship may be after a slide of which the player has seen this."""
    name, guesses, before = seen.move or "", guesses_of(rules), ShipAtSea(*ship)
    move = rules.moves[name]
    if before.sunk or before.kind not in move.kinds:
        return []

    def fresh(direction: str, steps: int) -> Guess:
        scene = Guess(NOBODY)
        scene.doubts, scene.ship = doubts, before
        scene.direction, scene.steps = direction, steps
        return scene

    def play(scene: Guess) -> bool:
        if not guesses.may_slide[name](scene):
            return False
        guesses.lines.use(scene, name)
        # The lines of any cells that the move strikes may go on to tell more.
        told = seen.told[: len(scene.told)] if seen.struck else seen.told
        return len(scene.told) == len(told) and all(map(could_be, scene.told, told))

    return [
        (placement, after.damage, after.hits, after.sunk)
        for direction, steps, _ in ways_from(rules, before.placement.positions[0], move.range)
        if (after := slid(rules, before, direction, steps))
        and (placement := _placements(rules).get(after.placement.order))
        and any(runs(partial(fresh, direction, steps), play))
    ]


@lru_cache(maxsize=1 << 16)
def _could_answer(
    rules: ShotRules, ship: Placement, cell: int, say: str, revealed: int, may_win: bool
) -> bool:
    """Whether a hit on this ship could get the reply, whatever its damage."""
    lines = guesses_of(rules).lines

    def fresh() -> Guess:
        scene = Guess(NOBODY)
        scene.doubts, scene.ship, scene.cell = _DOUBTS & ~Reads.CELL, ShipAtSea(ship), 1 << cell
        return scene

    def play(scene: Guess) -> bool:
        lines.answer_hit(scene, sinks=scene.fork(), defeats=may_win and scene.fork())
        return scene.hear(say, revealed)

    return any(runs(fresh, play))


def _common(ships: Iterable[Placement]) -> int:
    """The cells that all of the placements share, or none if there is no placement."""
    cells = [ship.cells for ship in ships]
    return reduce(and_, cells) if cells else 0


class Bounds(NamedTuple):
    """Every ship has one of the `possible` placements. The other fields are cells, as of now."""

    rules: ShotRules
    possible: frozenset[Placement]
    # Those known to hold a ship, to be damaged, and to hold a wreck.
    found: int = 0
    damaged: int = 0
    wrecked: int = 0

    @classmethod
    def of(cls, rules: ShotRules) -> Self:
        return cls(rules, frozenset(_placements(rules).values()))

    def afloat(self, cell: int) -> list[Ship]:
        """The ships that may lie afloat on the cell, each with just the damage that is known."""
        here = [s for s in self.possible if s.cells >> cell & 1 and not s.cells & self.wrecked]
        here.sort(key=lambda ship: ship.order)
        return [
            (s, s.cells & self.damaged, (s.cells & self.damaged).bit_count(), False) for s in here
        ]

    def occupied(self) -> int:
        """The cells that hold a ship for certain."""
        needed = (n for n, kind in enumerate(self.rules.compiled.kinds) if kind.fewest)
        return self.found | union(_common(s for s in self.possible if s.kind == n) for n in needed)

    def after(self, event: Seen, may_win: bool) -> Self:
        if isinstance(event, Suffered) and event.is_slide:
            # What it exposes may be from before the ship moved, or from after.
            return self._after_slide(event.received)
        told = dict(outright(self.rules, event))
        ships = mask_of(cell for cell, is_ship in told.items() if is_ship)
        bounds = self._replace(found=self.found | ships)
        if water := mask_of(told) ^ ships:
            dry = frozenset(ship for ship in self.possible if not ship.cells & water)
            bounds = bounds._replace(possible=dry)
        if isinstance(event, Answered):
            hits = mask_of(cell for cell, hit in answers(self.rules, event) if hit)
            bounds = bounds._replace(damaged=self.damaged | hits)
            for _, _, struck, replies in event.attempts:
                # A reply to the use of a weapon comes before those of the cells.
                for cell, heard in zip(reversed(struck), reversed(replies or ()), strict=False):
                    if heard.hit:
                        bounds = bounds._after_hit(cell, heard, may_win)
        return bounds

    def _after_hit(self, cell: int, heard: Heard, may_win: bool) -> Self:
        rules, place = self.rules, 1 << cell
        revealed = mask_of(rules.plain_shots[name].cell for name, _ in heard.revealed)
        here = {ship for ship in self.possible if ship.cells & place}
        fitting = {s for s in here if _could_answer(rules, s, cell, heard.say, revealed, may_win)}
        return self._replace(
            possible=self._besides(fitting) - here | fitting,
            wrecked=self.wrecked | _common(fitting) if heard.sunk else self.wrecked,
        )

    def _after_slide(self, seen: Received) -> Self:
        ends: dict[Placement, list[Placement]] = {}
        for ship in (ship for ship in self.possible if not ship.cells & self.wrecked):
            slides = after_slide(self.rules, (ship, 0, 0, False), seen, _DOUBTS)
            if its := [to for to, *_ in slides if not to.cells & self.wrecked]:
                ends[ship] = its
        left = union(ship.cells & ~_common(its) for ship, its in ends.items())
        return self._replace(
            possible=self._besides(ends).union(*ends.values()),
            found=self.found & ~left,
            damaged=self.damaged & ~union(ship.cells for ship in ends),
        )

    def _besides(self, one_of: Iterable[Placement]) -> frozenset[Placement]:
        """One ship has one of these placements. Gives those that the other ships may have."""
        kinds = {ship.kind for ship in one_of}
        if len(kinds) == 1 and self.rules.compiled.kinds[kind := kinds.pop()].most == 1:
            return frozenset(ship for ship in self.possible if ship.kind != kind)
        return self.possible
