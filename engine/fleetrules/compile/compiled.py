"""A ruleset made ready for checking and searching."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from fleetrules import limits
from fleetrules.budget import UNLIMITED, Budget
from fleetrules.compile.deriving import Deriving
from fleetrules.compile.footprint import Footprint, Stock, require_memory
from fleetrules.compile.placements import Placement, in_order
from fleetrules.errors import InputError, Undecided
from fleetrules.geometry.masks import bits
from fleetrules.geometry.stamps import stamps_of
from fleetrules.language.evaluate import Closure, rule_closure
from fleetrules.language.resolve import Recipe, resolve
from fleetrules.model.ruleset import Kind, Ruleset
from fleetrules.spans import Source
from fleetrules.wording import player_needed


class Compiled(Deriving):
    """A ruleset with its shapes fitted to the board, and its rules as Python functions.

    The placements, and whatever else is costly, are made when they are first needed. If `ruleset`
    has been loosened to judge part of a fleet, `as_written` is the original, for messages to tell.
    """

    def __init__(self, ruleset: Ruleset, as_written: Ruleset | None = None) -> None:
        self.ruleset, self.as_written = ruleset, as_written or ruleset
        self.topology = topology = ruleset.topology
        self.labels = ruleset.labels
        self.kinds = ruleset.kinds
        self.counts = [(kind.fewest, kind.most) for kind in self.kinds]
        self.marks = ruleset.marks.with_kinds([kind.mark for kind in self.kinds])
        self.stamps = [stamps_of(kind.orientations, topology) for kind in self.kinds]
        # Where ships may lie, and the rest of the frame: land and holes.
        self.open_water = topology.full & ~ruleset.land
        self.barred = topology.holes | ruleset.land
        self.holds: dict[str, Closure] = {
            r.name: rule_closure(r.term, topology) for r in ruleset.rules
        }
        self.keeps_apart = ruleset.adjacency.strictness > 0
        # The checker meets the same few placements board after board.
        self.ship = lru_cache(maxsize=4096)(self._new_ship)
        self._placements: tuple[Placement, ...] | None = None
        # All that `for_player` has made, which they share, each under its first player.
        self._by_player: dict[int, Compiled] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Closures cannot be pickled, so another process compiles the text for itself.
        ruleset = self.ruleset
        return from_resolved_text, (ruleset.text, ruleset.layout_settings, ruleset.player)

    def for_player(self, player: int) -> "Compiled":
        """The ruleset with one player's counts and rules. Players with the same ones share it.

        So its `ruleset` is that of the first of those players, whose claims may not be this one's.
        """
        first = self.ruleset.alike[player]
        if not self.ruleset.fleets_differ or first == self.ruleset.player:
            return self
        if first not in self._by_player:
            own = Compiled(self.ruleset.for_player(first))
            own._by_player = self._by_player
            self._by_player.setdefault(first, own)
        return self._by_player[first]

    @property
    def each_fleet(self) -> list["Compiled"]:
        """What `for_player` gives, once for each different fleet, in the players' order."""
        return [self.for_player(first) for first in dict.fromkeys(self.ruleset.alike)]

    def require_one_fleet(self) -> None:
        """Raises InputError if the players' fleets differ and none is chosen.

        Checkers and placements ask this, so no board is judged or searched for without a player.
        """
        ruleset = self.ruleset
        if ruleset.fleets_differ and ruleset.player is None:
            option = "`Rules.for_player(n)`"
            raise InputError(player_needed(ruleset.name, ruleset.shots.players, option))

    def spread(self, cells: int) -> int:
        """The cells, and those in which no other ship may then lie."""
        return self.ruleset.adjacency.reach(cells, self.topology.frame)

    def describe(self, ship: Placement) -> str:
        return f"the {self.kinds[ship.kind].noun} at {self.labels.describe(ship.cells)}"

    def _new_ship(self, kind: int, orientation: int, anchor: int) -> Placement:
        return Placement(kind, self.stamps[kind][orientation], anchor, self.spread)

    def ships_within(self, kind: int, place: int) -> Iterator[Placement]:
        for orientation, stamp in enumerate(self.stamps[kind]):
            for anchor in bits(stamp.fits(place)):
                yield self.ship(kind, orientation, anchor)

    @cached_property
    def _stock(self) -> list[Stock]:
        return [
            Stock(kind, most, len(stamp.offsets), stamp.fits(self.open_water).bit_count())
            for kind, (_, most) in enumerate(self.counts)
            for stamp in self.stamps[kind]
            if most
        ]

    @property
    def placement_count(self) -> int:
        """Told without making them."""
        return sum(part.placements for part in self._stock)

    def _refuse_too_many(self) -> None:
        if (count := self.placement_count) > limits.PLACEMENTS:
            raise Undecided(
                f"the fleet has {count:,} placements on this board, and searches stop at the "
                f"limit of {limits.PLACEMENTS:,}"
            )

    @property
    def footprint(self) -> Footprint:
        self._refuse_too_many()
        return Footprint.of(self._stock, len(self.topology.frame.cells))

    @property
    def placements(self) -> tuple[Placement, ...]:
        """Every placement in open water, in the fleet's order. Engines know them by index."""
        return self._placements or self._place(UNLIMITED)

    def prepare(self, budget: Budget) -> None:
        """Make the placements on a search's time, unless its memory is too small for them."""
        require_memory(self.footprint.least, budget)
        if not self._placements:
            self._place(budget)

    def _place(self, budget: Budget) -> tuple[Placement, ...]:
        self.require_one_fleet()
        self._refuse_too_many()
        kinds = dict.fromkeys(part.kind for part in self._stock)
        ships = (ship for kind in kinds for ship in self.ships_within(kind, self.open_water))
        placements = in_order(budget.watching(ships))
        # Ships are told apart by identity, so threads that race here must end with the same ones.
        self._placements = self._placements or placements
        return self._placements

    @cached_property
    def sizes(self) -> list[set[int]]:
        """For each kind, the numbers of cells that its shapes have."""
        return [{len(shape.cells) for shape in kind.orientations} for kind in self.kinds]

    @cached_property
    def largest_ship(self) -> int:
        return max(map(max, self.sizes))

    @cached_property
    def line_directions(self) -> list[tuple[str, ...]]:
        """For each kind, the directions in which it runs if it is always a line; else none."""
        lattice = self.topology.lattice

        def directions(kind: Kind) -> tuple[str, ...]:
            for ways in (lattice.sides, lattice.directions):
                if all(lattice.is_line(shape, ways) for shape in kind.orientations):
                    return ways
            return ()

        return list(map(directions, self.kinds))

    @cached_property
    def cell_range(self) -> tuple[int, int]:
        """The fewest and the most cells that a fleet covers."""
        pairs = list(zip(self.counts, self.sizes, strict=True))
        return sum(n * min(s) for (n, _), s in pairs), sum(n * max(s) for (_, n), s in pairs)


@lru_cache(maxsize=16)
def from_resolved_text(
    text: str, layout_settings: tuple[str, ...] = (), player: int | None = None
) -> Compiled:
    """A ruleset that stands alone. It can extend nothing, so it makes us read no file.

    `layout_settings` are those that went into the text, which does not tell them apart.
    """
    if player is not None:
        return from_resolved_text(text, layout_settings, None).for_player(player)
    ruleset = resolve(Recipe.standalone(Source("<ruleset>", text)))
    return Compiled(ruleset.model_copy(update={"layout_settings": layout_settings}))
