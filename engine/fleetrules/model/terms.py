"""Expressions after type checking: every name is resolved and every conversion is explicit.

| op | value | args |
|---|---|---|
| const | the value | |
| variable | its slot | |
| fleet | kind numbers: the ships of those kinds | |
| own, cell, ship | | |
| occupied | the cells of all ships | |
| place | the cells of a ship or of ships | the ship or ships |
| pairs, count, not, minus, and, or | | operands |
| chain | the operators between the operands | operands |
| compare | the operator | left, right |
| member | | a ship, ships |
| of_kind | kind numbers | a ship |
| attribute | its name | a ship |
| table | a value for each kind | a ship |
| if | | condition, then, otherwise |
| call | a Function | arguments |
| fold | a Folding | the body |
"""

from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cached_property
from typing import Any

from fleetrules.spans import Span


class Type(Enum):
    NUMBER = "a number"
    TRUTH = "a condition"
    TEXT = "text"
    SHIP = "a ship"
    SHIPS = "ships"
    PAIRS = "pairs of ships"
    PLACE = "a place"
    PLACES = "a collection of places"


class Reads(Flag):
    """What a term looks at, besides its loop variables."""

    NOTHING = 0
    OCCUPIED = auto()
    FLEET = auto()
    OWN = auto()
    DAMAGE = auto()
    CELL = auto()
    SHIP = auto()


@dataclass(frozen=True, eq=False)
class Term:
    op: str
    type: Type
    span: Span
    value: Any = None
    args: tuple["Term", ...] = ()
    reads: Reads = Reads.NOTHING
    # The slots of the loop variables that it uses and doesn't bind.
    free: frozenset[int] = frozenset()
    # Upper bounds: steps to evaluate it, and items of a collection or bits of a number.
    work: int = 1
    size: int = 0

    @cached_property
    def is_local(self) -> bool:
        """Whether it has a value without the rest of the fleet."""
        return not self.reads & (Reads.OCCUPIED | Reads.FLEET | Reads.OWN)

    def walk(self) -> list["Term"]:
        found = [self]
        for term in found:
            found += term.args
            if term.op == "fold":
                for clause in term.value.clauses:
                    found += [clause.over, *clause.conditions]
        return found


@dataclass(frozen=True)
class Clause:
    """`for x in C if COND`. A loop over pairs has two slots."""

    slots: tuple[int, ...]
    over: Term
    conditions: tuple[Term, ...]


@dataclass(frozen=True)
class Folding:
    word: str
    clauses: tuple[Clause, ...]
