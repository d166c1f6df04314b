"""A `shots` block as the plain model reads it, and as text for the engine.

An expression is its text and a function, as in tests/expressions.py. The defaults are those of
docs/shots.md.
"""

from dataclasses import dataclass
from typing import NamedTuple

ALWAYS = ("true", lambda s, v: True)
EVERYWHERE = ("everywhere", lambda s, v: v["everywhere"])


def ships(s, v):
    """What `ships` stands for, where `s` is the whole fleet under fire."""
    return [ship for ship in s if ship.kind not in v["kinds of decoys"]]


class Variable(NamedTuple):
    name: str
    text: str
    start: int | bool | frozenset


class Weapon(NamedTuple):
    """`covers` is an expression of `cell`, even where the text has a drawing."""

    name: str
    text: str
    covers: tuple
    reads_hidden: bool
    uses: int | None
    scan: bool
    aim: tuple
    condition: tuple
    is_off: bool = False


class ShipMove(NamedTuple):
    name: str
    text: str
    ships: tuple
    range: int
    uses: int | None
    condition: tuple
    # Whether params alone make its condition false.
    is_off: bool = False


class Ability(NamedTuple):
    """`aim` is None if it is used without a cell."""

    name: str
    text: str
    aim: tuple | None
    uses: int | None
    condition: tuple
    is_off: bool = False


class Action(NamedTuple):
    """`word` is the one that it opens with, and `variable` is for `set` and `roll`.

    The expression of a `roll` gives a place, or a `range` of numbers.
    """

    word: str
    text: str
    expression: tuple = ALWAYS
    variable: str = ""


class Line(NamedTuple):
    text: str
    is_also: bool
    event: str
    condition: tuple
    actions: list[Action]
    # Whether `inherited` comes before its actions.
    inherits: bool = False


@dataclass(frozen=True)
class Shots:
    """`written` has the settings that are not left out."""

    written: tuple[str, ...] = ()
    per_turn: tuple = ("1", lambda s, v: 1)
    reach: tuple = EVERYWHERE
    repeat: str = "refuse"
    sinks: tuple = (
        "ship in ship.damage or overlaps(ship.vital, ship.damage)",
        lambda s, v: (
            v["ship"].cells <= v["ship"].damage or bool(v["ship"].vital & v["ship"].damage)
        ),
    )
    announce: str = "each"
    defeat: tuple = ("all(s.sunk for s in ships)", lambda s, v: all(x.sunk for x in ships(s, v)))
    limit: int | None = None
    score: tuple = (
        "count(s for s in ships if s.sunk)",
        lambda s, v: sum(x.sunk for x in ships(s, v)),
    )
    equal_turns: bool = False
    players: int = 2
    # None for a team each.
    teams: int | None = None
    target: str = "chosen"
    variables: tuple[Variable, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    ship_moves: tuple[ShipMove, ...] = ()
    abilities: tuple[Ability, ...] = ()
    lines: tuple[Line, ...] = ()

    @property
    def by_name(self):
        """The weapons, the moves of ships and the abilities."""
        return {entry.name: entry for entry in (*self.weapons, *self.ship_moves, *self.abilities)}

    def is_private(self, word):
        """Whether it names an ability or a move of ships, of which others learn only the name."""
        return word is not None and not isinstance(self.by_name[word], Weapon)

    def team_of(self, player):
        return player % (self.teams or self.players)

    @property
    def is_held_back(self):
        return self.announce != "each"

    @property
    def ships_move(self):
        return any(not entry.is_off for entry in self.ship_moves)

    @property
    def text(self):
        entries = (*self.variables, *self.by_name.values(), *self.lines)
        parts = [*self.written, *(entry.text for entry in entries)]
        return "\n".join(["shots {", *(f"    {part}" for part in parts), "}"])


def spoken(value):
    return {True: "true", False: "false"}[value] if isinstance(value, bool) else str(value)
