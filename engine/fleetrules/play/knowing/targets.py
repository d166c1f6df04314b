"""Which cells of a ship are worth a shot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fleetrules.geometry.masks import bits
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import kinds_read
from fleetrules.play.meanings import kinds_to_sink
from fleetrules.play.sea import Ship, ShipAtSea
from fleetrules.play.shot_rules import ShotRules

# Under `repeat: damage`, so many hits on one cell are tried to see whether they sink the ship.
_MOST_REPEATS = 8


class PossibleShip(NamedTuple):
    """`targets` are those of its cells at which a shot would help to sink it."""

    kind: str
    cells: tuple[str, ...]
    targets: tuple[str, ...]


def _counted(ruleset: Ruleset) -> frozenset[int]:
    """The kinds that may decide a game: all but those decoys that `defeat` and `score` ignore."""
    kinds, shots = ruleset.kinds, ruleset.shots
    named = kinds_read(shots.defeat, len(kinds)) | kinds_read(shots.score, len(kinds))
    return named | {number for number, kind in enumerate(kinds) if not kind.is_decoy}


class Targets:
    def __init__(self, rules: ShotRules) -> None:
        self._rules, ruleset = rules, rules.compiled.ruleset
        # Those that are worth sinking.
        self.kinds = kinds_to_sink(ruleset) or _counted(ruleset)
        self._is_usual = rules.shots.sinks is None
        self._repeats = _MOST_REPEATS if rules.shots.repeat == "damage" else 1
        self._tried = lru_cache(1 << 16)(self._by_trying)
        self._described = lru_cache(1 << 16)(self._describe)

    def cells(self, ship: Ship) -> Sequence[int]:
        placement, damage, _, sunk = ship
        if sunk or placement.kind not in self.kinds:
            return ()
        if not self._is_usual:
            return self._tried(ship)
        if placement.vital or damage:
            return bits(placement.vital or placement.cells ^ damage)
        return placement.positions

    def _by_trying(self, ship: Ship) -> list[int]:
        placement, damage, _, _ = ship
        deadly = [cell for cell in placement.positions if self._sinks_from(ship, cell)]
        return deadly or bits(placement.cells ^ damage or placement.cells)

    def _sinks_from(self, ship: Ship, cell: int) -> bool:
        after = ShipAtSea(*ship)
        for _ in range(self._repeats):
            after = after.hit(1 << cell, self._rules.lines.sinks)
        return after.sunk

    def _describe(self, ship: Ship, spent: int) -> PossibleShip:
        compiled, names = self._rules.compiled, self._rules.names
        targets = tuple([names[cell] for cell in self.cells(ship) if not spent >> cell & 1])
        return PossibleShip(
            compiled.kinds[ship[0].kind].name, compiled.labels.names(ship[0].cells), targets
        )

    def described(self, ships: Iterable[Ship], spent: int) -> list[PossibleShip]:
        """Those that are still to be sunk. No shot is worth making at the `spent` cells."""
        wanted = (ship for ship in ships if not ship[3] and ship[0].kind in self.kinds)
        return list(dict.fromkeys(self._described(ship, spent & ship[0].cells) for ship in wanted))

    def worth(self, shares: Iterable[tuple[Ship, float]], spent: int) -> dict[int, float]:
        """For each cell, the sum of the shares of the ships that a shot there helps to sink."""
        worth: dict[int, float] = defaultdict(float)
        for ship, share in shares:
            for cell in self.cells(ship):
                worth[cell] += share
        return {cell: share for cell, share in worth.items() if not spent >> cell & 1}


targets_of = lru_cache(maxsize=16)(Targets)
