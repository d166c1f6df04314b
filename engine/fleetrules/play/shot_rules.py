"""A ruleset's `shots`, made ready to play."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, NamedTuple

from fleetrules.check.checker import Checker
from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits
from fleetrules.geometry.public import Geometry
from fleetrules.geometry.topology import Topology
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.play import misses
from fleetrules.play.actions import Evaluator, Value
from fleetrules.play.lines import Lines
from fleetrules.play.meanings import Meanings
from fleetrules.play.replies import Sighting

_FLAGS = bytes.maketrans(b"01", b"\0\1")


class Aim(NamedTuple):
    """A move as it was read. `tool` names its weapon or move, and is None for a plain shot."""

    text: str
    cell: int
    tool: str | None = None
    # For a ship's move.
    direction: str = ""
    steps: int = 0


class ShotRules:
    def __init__(self, compiled: Compiled) -> None:
        self.compiled, self.topology = compiled, compiled.topology
        self.shots = shots = compiled.ruleset.shots
        self._evaluator = Evaluator(compiled)
        self._values = {term: self._evaluator.value(term) for term in shots.terms()}
        self.lines = Lines(self._evaluator)
        self.meanings = Meanings(compiled.ruleset)
        self.weapons = {weapon.name: weapon for weapon in shots.weapons}
        self.moves = {move.name: move for move in shots.moves}
        self.ships_move = not all(move.is_off for move in shots.moves)
        self.tools = shots.tools
        self.names = names = compiled.labels.name
        self.plain_shots = {names[cell]: Aim(names[cell], cell) for cell in self.topology.cells}
        self._by_bit = [names.get(cell, "") for cell in range(self.topology.full.bit_length())]
        self._untried = [(0, self.named(self.topology.full))] * 2
        self.geometry = Geometry(compiled.labels)
        self.laid = lru_cache(4096)(self._laid)
        # Every move asks for these, and a field of a pydantic model is slow to read.
        self.refuses, self.limit = shots.repeat == "refuse", shots.limit
        self.announce, self.reach, self.equal_turns = shots.announce, shots.reach, shots.equal_turns
        self.per_turn: int | None = None
        if isinstance(shots.per_turn, Const):
            self.per_turn = shots.per_turn.value
        # Whether `defeat` can change only with a hit.
        reads_more = shots.defeat.reads & ~(Reads.HIDDEN | Reads.DAMAGE)
        self.defeat_needs_a_hit = not reads_more and not self.ships_move
        # What came of each miss so far, or None if misses differ from game to game.
        self.misses: dict[tuple[int, int, int], Any] | None = None
        if self.defeat_needs_a_hit and misses.are_alike(shots):
            self.misses = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return shot_rules_of, (self.compiled,)

    def value(self, term: Term) -> Value:
        """One of the block's expressions, as a function of a scene."""
        return self._values[term]

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.compiled)

    @cached_property
    def unjoined(self) -> Topology:
        """The frame as ships slide on it."""
        return Topology(self.topology.width, self.topology.height, self.topology.lattice)

    def _laid(self, weapon: str, cell: int) -> int:
        return self.topology.laid(self.weapons[weapon].cells, cell)

    def named(self, place: int) -> list[str]:
        """In reading order. Unlike `Labels.names`, it is quick on a place of many cells."""
        return list(compress(self._by_bit, bin(place)[:1:-1].encode().translate(_FLAGS)))

    def untried(self, player: int, shot: int) -> list[str]:
        """It is mostly the player's last answer less one cell, which is quicker to make."""
        earlier, names = self._untried[player]
        fresh, left = shot ^ earlier, self.topology.full & ~shot
        if fresh & shot and fresh.bit_count() == 1:
            names = names.copy()
            del names[(left & fresh - 1).bit_count()]
        elif fresh:
            names = self.named(left)
        self._untried[player] = shot, names
        return names.copy()

    def sightings(self, place: int, occupied: int) -> tuple[Sighting, ...]:
        return tuple([Sighting(self.names[c], occupied >> c & 1 == 1) for c in bits(place)])

    def shown(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """Variables as users get them: a place is the names of its cells."""
        names = self.compiled.labels.names
        return {
            var.name: names(variables[var.name]) if var.sort is Type.PLACE else variables[var.name]
            for var in self.shots.variables
        }

    def as_json(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in self.shown(variables).items()}


@lru_cache(maxsize=16)
def shot_rules_of(compiled: Compiled) -> ShotRules:
    return ShotRules(compiled)
