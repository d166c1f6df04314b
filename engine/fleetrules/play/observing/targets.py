"""Finds a ship's *targets*: the cells at which a shot would help to sink it.

Usually they are its undamaged cells, or its vital ones. Under a ruleset's own `sinks`, they are
found by trying a hit on each cell.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits, union
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import kinds_read
from fleetrules.play.observing.placements import Placements
from fleetrules.play.observing.reply_inference import kinds_to_sink
from fleetrules.play.ships import Ship, ShipAtSea
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.search.bitsets import bitset

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array

# Under `repeat: damage`, this many hits on one cell are tried to see whether they sink the ship.
_MOST_REPEATS = 8
# The size of each cache by ship. A ship can be damaged in very many ways, so they need a limit.
_CACHE_SIZE = 1 << 16


class PossibleShip(NamedTuple):
    """A ship that may lie somewhere in another player's sea.

    Attributes:
        kind: The name of its kind.
        cells: The cells on which it would lie.
        targets: Those of them at which a shot would help to sink it.
    """

    kind: str
    cells: tuple[str, ...]
    targets: tuple[str, ...]


def _counted(ruleset: Ruleset) -> frozenset[int]:
    """The kinds that may decide a game: all but those decoys that `defeat` and `score` ignore."""
    kinds, shots = ruleset.kinds, ruleset.shots
    named = kinds_read(shots.defeat, len(kinds)) | kinds_read(shots.score, len(kinds))
    return named | {number for number, kind in enumerate(kinds) if not kind.is_decoy}


class Targets:
    """Finds the targets of one ship, or of many placements at once, under one ruleset."""

    def __init__(self, compiled: Compiled) -> None:
        self._rules = rules = shot_rules_of(compiled)
        self._placements = compiled.derived(Placements)
        # The kinds that are worth sinking, and the set of their placements.
        self.kinds = kinds_to_sink(compiled.ruleset) or _counted(compiled.ruleset)
        self.needed = union(self._placements.kinds[kind][1] for kind in self.kinds)
        self.has_default_sinks = rules.shots.sinks is None
        self._repeats = _MOST_REPEATS if rules.cases.repeats_hurt else 1
        self.undamaged_at = cache(self._undamaged_at)
        self._tried = lru_cache(_CACHE_SIZE)(self._by_trying)
        self._described = lru_cache(_CACHE_SIZE)(self._describe)

    def _undamaged_at(self, cell: int) -> int:
        """The set of placements that have the cell as a target while they are undamaged."""
        ships, here = self._placements.ships, bits(self._placements.over[cell])
        return bitset(index for index in here if cell in self.cells((ships[index], 0, 0, False)))

    def cells(self, ship: Ship) -> Sequence[int]:
        """The targets of one ship."""
        placement, damage, _, sunk = ship
        if sunk or placement.kind not in self.kinds:
            return ()
        if not self.has_default_sinks:
            return self._tried(ship)
        if placement.vital or damage:
            return bits(placement.vital or placement.cells ^ damage)
        return placement.positions

    def _by_trying(self, ship: Ship) -> list[int]:
        """The cells at which hits would sink the ship, or else its undamaged cells, or else all."""
        placement, damage, _, _ = ship
        deadly = [cell for cell in placement.positions if self._sinks_from(ship, cell)]
        return deadly or bits(placement.cells ^ damage or placement.cells)

    def _sinks_from(self, ship: Ship, cell: int) -> bool:
        after = ShipAtSea(*ship)
        for _ in range(self._repeats):
            after = after.hit(1 << cell, self._rules.cases.sinks)
        return after.sunk

    def _describe(self, ship: Ship, spent: int) -> PossibleShip:
        compiled, names = self._rules.compiled, self._rules.names
        targets = tuple([names[cell] for cell in self.cells(ship) if not spent >> cell & 1])
        return PossibleShip(
            compiled.kinds[ship[0].kind].name, compiled.labels.names(ship[0].cells), targets
        )

    def described(self, ships: Iterable[Ship], spent: int) -> list[PossibleShip]:
        """The ships that are still to be sunk, for users. The `spent` cells are not targets."""
        wanted = (ship for ship in ships if not ship[3] and ship[0].kind in self.kinds)
        return list(dict.fromkeys(self._described(ship, spent & ship[0].cells) for ship in wanted))

    def worth(self, shares: Iterable[tuple[Ship, float]], spent: int) -> dict[int, float]:
        """For each cell, the sum of the shares of the ships that a shot there helps to sink."""
        worth: dict[int, float] = defaultdict(float)
        for ship, share in shares:
            for cell in self.cells(ship):
                worth[cell] += share
        return {cell: share for cell, share in worth.items() if not spent >> cell & 1}

    def worth_undamaged(self, shares: "Array", ships: int, spent: int) -> dict[int, float]:
        """`worth` for a set of undamaged ships, from the shares of all placements at once."""
        import numpy as np

        from fleetrules.search.arrays import flags_of

        indexes, cells = self._pairs
        sums = np.bincount(cells, (shares * flags_of(ships, len(shares)))[indexes])
        found = (sums * flags_of(~spent & (1 << len(sums)) - 1, len(sums))).nonzero()[0]
        return dict(zip(found.tolist(), sums[found].tolist(), strict=True))

    @cached_property
    def _pairs(self) -> "Array":
        """Two rows, of placements and of cells: a column for each target of an undamaged ship."""
        import numpy as np

        ships = enumerate(self._placements.ships)
        pairs = [(index, cell) for index, ship in ships for cell in self.cells((ship, 0, 0, False))]
        return np.array(pairs, np.intp).reshape(-1, 2).T.copy()
