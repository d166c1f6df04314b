"""A ruleset's `shots` block as Python functions and tables, which all of its games share."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from itertools import compress, groupby
from typing import Any

from fleetrules.check.checker import Checker
from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import mask_of
from fleetrules.geometry.public import Geometry
from fleetrules.geometry.topology import Topology
from fleetrules.model.ruleset import Weapon
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.play.actions import Evaluator, Value
from fleetrules.play.cases import Cases
from fleetrules.play.log import Move
from fleetrules.play.scene import NOBODY, ShotScene

# The cells that a weapon covers in a scene, when it is aimed at a cell.
Area = Callable[[ShotScene, int], int]

# Turns the digits of a binary numeral into bytes that are false or true.
_FLAGS = bytes.maketrans(b"01", b"\0\1")
# For each weapon, the areas of this many aims are cached: every cell of a board of 64×64.
_KEPT_AREAS = 4096


class ShotRules:
    """The settings, tools and cases of one ruleset. Get it from `shot_rules_of`.

    Where the players' fleets differ, each has their own, which `of` gives. They all play a move in
    the same way, and differ only in which layouts their `compiled` allows.
    """

    def __init__(self, compiled: Compiled) -> None:
        self.compiled, self.topology = compiled, compiled.topology
        self.shots = shots = compiled.ruleset.shots
        evaluator = Evaluator(compiled)
        self._values = {term: evaluator.value(term) for term in shots.terms()}
        self.cases = Cases(evaluator)
        self.first_variables = {var.name: var.first for var in shots.variables}

        self.tools = shots.tools
        self.weapons = {weapon.name: weapon for weapon in shots.weapons}
        self.areas = {weapon.name: self._area_of(weapon) for weapon in shots.weapons}
        self.moves = {move.name: move for move in shots.moves}
        self.abilities = {ability.name: ability for ability in shots.abilities}
        self.ships_move = not all(move.is_off for move in shots.moves)

        self.geometry = Geometry(compiled.labels)
        self.names = names = compiled.labels.name
        self.plain_shots = {names[cell]: Move(cell) for cell in self.topology.cells}
        self._by_bit = [names.get(cell, "") for cell in range(self.topology.full.bit_length())]
        self.everywhere, self.cell_count = self.topology.full, len(self.topology.cells)

        # These settings are worked out here because every move reads them.
        self.refuses_repeats = shots.repeat == "refuse"
        self.holds_replies, self.hides_cells = shots.announce != "each", shots.announce == "totals"
        self.reveals, self.has_dice = bool(shots.actions("reveal")), bool(shots.actions("roll"))
        # Whether there are more than two players, so that a shot may be heard by a third.
        self.has_onlookers = shots.players > 2
        # Whether a move is written with the number of the player at whom it goes.
        self.names_targets = self.has_onlookers and shots.target == "chosen"
        self.limit, self.equal_turns = shots.limit, shots.equal_turns
        self.reach = self._values[shots.reach] if shots.reach else None
        # The shots in a turn, if that is a constant.
        self.per_turn: int | None = None
        if isinstance(shots.per_turn, Const):
            self.per_turn = shots.per_turn.value
        # Whether `defeat` can come to hold without a hit, after the first move at a sea.
        reads_more = shots.defeat.reads & ~(Reads.LAYOUT | Reads.DAMAGE)
        self.defeat_reads_more = bool(reads_more or self.ships_move or shots.actions("repair"))
        # Each player's rivals at the start, in turn order from them.
        self.rivals = list(map(shots.rivals_of, range(shots.players)))
        self.of = cache(self._of)

    def _of(self, player: int) -> "ShotRules":
        return shot_rules_of(self.compiled.for_player(player))

    def __reduce__(self) -> tuple[Any, ...]:
        return shot_rules_of, (self.compiled,)

    def value(self, term: Term) -> Value:
        """One of the block's expressions, as a function of a scene."""
        return self._values[term]

    def is_fired(self, tool: str | None) -> bool:
        """Whether a move with this tool is a plain shot or a weapon's, which goes at a rival."""
        return tool is None or tool in self.weapons

    def _area_of(self, weapon: Weapon) -> Area:
        def area(scene: ShotScene, cell: int) -> int:
            if not weapon.covers:
                return self.topology.laid(weapon.cells, cell)
            # In a scene of what the player knows, the rival's variables are as they began.
            scene.cell, scene.theirs = 1 << cell, scene.theirs or self.first_variables
            place: int = self._values[weapon.covers](scene)
            return place

        if not has_fixed_area(weapon):
            return area
        # Bots and masks of legal moves ask for the area of every cell, at every move.
        at_cell = lru_cache(_KEPT_AREAS)(lambda cell: area(ShotScene(NOBODY), cell))
        return lambda _, cell: at_cell(cell)

    @cached_property
    def targeted_shots(self) -> dict[str, Move]:
        """As `plain_shots`, but with each player in front, where moves are written so."""
        players = range(self.shots.players if self.names_targets else 0)
        shots = self.plain_shots.items()
        return {f"{n}:{name}": Move(move.cell, target=n) for n in players for name, move in shots}

    @cached_property
    def checker(self) -> Checker:
        return self.compiled.derived(Checker)

    @cached_property
    def colours(self) -> list[int]:
        """The cells of each colour: two as on a chessboard, or three on hexagons."""
        cells = groupby(sorted(self.topology.cells, key=self.topology.colour), self.topology.colour)
        return [mask_of(alike) for _, alike in cells]

    @cached_property
    def unjoined(self) -> Topology:
        """The board's rectangle without its joins, since a ship cannot slide across a join."""
        return Topology(self.topology.width, self.topology.height, self.topology.lattice)

    def named(self, place: int) -> list[str]:
        """The names of a place's cells, in reading order.

        It does the same as `Labels.names`, but is quicker on a place of many cells.
        """
        if place == self.everywhere:
            return list(self.plain_shots)
        lowest_first = f"{place:b}"[::-1]
        return list(compress(self._by_bit, lowest_first.encode().translate(_FLAGS)))

    def shown(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """Variables as users get them: a place is the names of its cells."""
        names = self.compiled.labels.names
        return {
            var.name: names(variables[var.name]) if var.sort is Type.PLACE else variables[var.name]
            for var in self.shots.variables
        }

    def as_json(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in self.shown(variables).items()}


def has_fixed_area(weapon: Weapon) -> bool:
    """Whether the weapon's area depends on nothing but the cell aimed at."""
    return not weapon.covers or not weapon.covers.reads & ~Reads.CELL


def shot_rules_of(compiled: Compiled) -> ShotRules:
    return compiled.derived(ShotRules)
