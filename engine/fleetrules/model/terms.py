"""Expressions after type checking: every name is resolved and every conversion is explicit.

A term is one of the frozen classes in the union `Term`. Its children are the terms in its fields,
so a new class needs no code to be walked or transformed. Code that must know every class ends
its `match` with `assert_never`, and mypy then shows each place that a new one has to be added.

Some words have no class, since others say the same: see `minus`, `fold` and `is_named` below.
Terms are equal only if they are one object, which makes them cheap keys.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto
from functools import cached_property
from typing import Any, Literal, Self, assert_never, cast, dataclass_transform, get_args

from fleetrules.spans import Span


class Type(Enum):
    """The type of an expression. Each value is the type's name as messages put it."""

    NUMBER = "a number"
    TRUTH = "a condition"
    TEXT = "text"
    SHIP = "a ship"
    SHIPS = "ships"
    PAIRS = "pairs of ships"
    PLACE = "a place"
    PLACES = "a collection of places"
    DIRECTION = "a direction"


class Reads(Flag):
    """The parts of a layout or a game that a term depends on, besides its loop variables."""

    NOTHING = 0
    # The cells that the fleet under fire covers.
    OCCUPIED = auto()
    # The separate ships of that fleet.
    FLEET = auto()
    # The ships of the player to move.
    OWN = auto()
    # The hits that a ship has taken.
    DAMAGE = auto()
    # The cell that is struck or aimed at.
    CELL = auto()
    # The ship that is hit or moved.
    SHIP = auto()
    # The round, and the cells shot.
    PROGRESS = auto()
    # Which player it is: the one to move, or in a rule the one whose fleet is meant.
    PLAYER = auto()
    # The player's variables.
    MEMORY = auto()
    # Which weapon, move or ability is being used, and its area.
    USE = auto()
    # The direction and the distance in which a ship is moved.
    SLIDE = auto()
    # The variables of the player under fire.
    THEIRS = auto()
    # Where the fleet under fire lies.
    LAYOUT = OCCUPIED | FLEET
    # What the player to move cannot see.
    HIDDEN = LAYOUT | THEIRS


@dataclass_transform(frozen_default=True, eq_default=False)
class _Frozen:
    """Makes each of its subclasses a frozen dataclass that is compared by identity."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)


class Function(_Frozen):
    """One signature of a word such as `ray`. model/words.py lists them."""

    name: str
    parameters: tuple[Type, ...]
    result: Type
    # Takes the topology, then the arguments.
    apply: Callable[..., Any]
    # The cost of one call on a small board, in steps of evaluation.
    work: int = 1
    needs_squares: bool = False
    # Whether it asks what is next to what, and so means something else on another sort of board.
    uses_neighbours: bool = False


class Node(_Frozen):
    """The base class of all terms. In annotations use `Term`, so that mypy can check a `match`."""

    span: Span

    def children(self) -> list["Term"]:
        return [term for name in self.__match_args__ for term in _terms_in(getattr(self, name))]

    def with_children(self, change: Callable[["Term"], "Term"]) -> Self:
        """This term with each child changed. It is the same object if they all stay."""
        changed = {child: change(child) for child in self.children()}
        if all(new is old for old, new in changed.items()):
            return self
        fields = {name: _swapped(getattr(self, name), changed) for name in self.__match_args__}
        return replace(self, **fields)

    def walk(self) -> list["Term"]:
        """This term and all within it, the outer ones first."""
        found = [cast("Term", self)]
        for term in found:
            found += term.children()
        return found

    def transform(self, change: Callable[["Term"], "Term"]) -> "Term":
        """Put this term and all within it through `change`, the inner ones first."""
        return change(cast("Term", self.with_children(lambda child: child.transform(change))))

    @cached_property
    def type(self) -> Type:
        return _type_of(cast("Term", self))

    @cached_property
    def reads(self) -> Reads:
        reads = _read_by(cast("Term", self))
        for child in self.children():
            reads |= child.reads
        return reads

    @cached_property
    def free(self) -> frozenset[int]:
        """The slots of the loop variables that it uses and doesn't bind."""
        if isinstance(self, Variable):
            return frozenset([self.slot])
        used = frozenset[int]().union(*(child.free for child in self.children()))
        return used.difference(self.slots) if isinstance(self, Fold) else used

    @cached_property
    def is_local(self) -> bool:
        """Whether it has a value without the rest of the fleet."""
        return not self.reads & (Reads.HIDDEN | Reads.OWN)


class Const(Node):
    """A constant. A place is an integer, a collection of places a tuple, a direction its word."""

    sort: Type
    value: Any


class Variable(Node):
    """A loop's variable, known by its `slot`. Loops within one another never share a slot."""

    sort: Type
    slot: int


class SceneValue(Node):
    """A value that is read from the scene, such as `cell`. `name` is a key of SCENE_VALUES.

    The name `occupied` is no word of the language. It stands for the cells of all ships.
    """

    name: str


class Fleet(Node):
    """The ships of some kinds in the fleet under fire. Kinds are given by their indexes."""

    kinds: frozenset[int]


class Sole(Node):
    """The one ship of a kind with `count 1`."""

    kind: int


class OwnFleet(Node):
    """The ships of some kinds in the fleet of the player to move."""

    kinds: frozenset[int]


class OwnSole(Node):
    """The one ship of a kind with `count 1`, in the fleet of the player to move."""

    kind: int


class Remembered(Node):
    """The value of a `var`."""

    sort: Type
    name: str


class Theirs(Node):
    """The value of a `var` of the player under fire."""

    sort: Type
    name: str


class Using(Node):
    """Whether this weapon, move or ability is the one being used."""

    name: str


class CellsOf(Node):
    """A ship, or ships, as a place."""

    ships: "Term"


class Pairs(Node):
    ships: "Term"


class PlaceList(Node):
    places: tuple["Term", ...]


class Count(Node):
    items: "Term"


class Not(Node):
    operand: "Term"
    # As in `a not in b`, where the operand has no text of its own for a message to quote.
    is_infix: bool = False


class Logic(Node):
    word: Literal["and", "or"]
    operands: tuple["Term", ...]


class Arithmetic(Node):
    """Numbers, with an operator between each two, worked out from the left."""

    operators: tuple[str, ...]
    operands: tuple["Term", ...]


class SetOperation(Node):
    """Places, with an operator between each two, worked out from the left."""

    operators: tuple[str, ...]
    operands: tuple["Term", ...]


class Compare(Node):
    operator: str
    left: "Term"
    right: "Term"


class Member(Node):
    """Whether a ship is one of some ships."""

    ship: "Term"
    ships: "Term"


class OfKind(Node):
    """Whether a ship is of one of these kinds."""

    ship: "Term"
    kinds: frozenset[int]


class Attribute(Node):
    """An attribute of a ship, such as `.size`. `name` is a key of SHIP_ATTRIBUTES."""

    ship: "Term"
    name: str


class KindValue(Node):
    """A value that depends only on a ship's kind: a `with` number, or the title for `.name`.

    `values` has an item for each kind.
    """

    ship: "Term"
    values: tuple[Any, ...]


class If(Node):
    test: "Term"
    then: "Term"
    otherwise: "Term"


class Call(Node):
    function: Function
    args: tuple["Term", ...]


class Clause(_Frozen):
    """`for x in C if COND`. A loop over pairs has two slots."""

    slots: tuple[int, ...]
    over: "Term"
    conditions: tuple["Term", ...] = ()


FoldWord = Literal["all", "any", "sum", "min", "max", "union"]


class Fold(Node):
    """The values of `body` over one or more loops, combined by a word such as `all` or `sum`."""

    word: FoldWord
    body: "Term"
    clauses: tuple[Clause, ...]

    @property
    def slots(self) -> list[int]:
        return [slot for clause in self.clauses for slot in clause.slots]


Term = (
    Const
    | Variable
    | SceneValue
    | Fleet
    | Sole
    | OwnFleet
    | OwnSole
    | Remembered
    | Theirs
    | Using
    | CellsOf
    | Pairs
    | PlaceList
    | Count
    | Not
    | Logic
    | Arithmetic
    | SetOperation
    | Compare
    | Member
    | OfKind
    | Attribute
    | KindValue
    | If
    | Call
    | Fold
)

# The type of each value of a scene and of each attribute of a ship, and what it reads.
SCENE_VALUES = {
    "occupied": (Type.PLACE, Reads.OCCUPIED),
    "own": (Type.SHIPS, Reads.OWN),
    "cell": (Type.PLACE, Reads.CELL),
    "ship": (Type.SHIP, Reads.SHIP),
    "player": (Type.NUMBER, Reads.PLAYER),
    "goes_first": (Type.TRUTH, Reads.PLAYER),
    "round": (Type.NUMBER, Reads.PROGRESS),
    "shot": (Type.PLACE, Reads.PROGRESS),
    "own_shot": (Type.PLACE, Reads.PROGRESS),
    "area": (Type.PLACE, Reads.USE),
    "direction": (Type.DIRECTION, Reads.SLIDE),
    "steps": (Type.NUMBER, Reads.SLIDE),
}
SHIP_ATTRIBUTES = {
    "size": (Type.NUMBER, Reads.NOTHING),
    "horizontal": (Type.TRUTH, Reads.NOTHING),
    "vertical": (Type.TRUTH, Reads.NOTHING),
    "hits": (Type.NUMBER, Reads.DAMAGE),
    "sunk": (Type.TRUTH, Reads.DAMAGE),
    "damage": (Type.PLACE, Reads.DAMAGE),
    "vital": (Type.PLACE, Reads.DAMAGE),
}


def _terms_in(field: object) -> Iterator[Term]:
    if isinstance(field, Node):
        yield cast(Term, field)
    elif isinstance(field, Clause):
        yield from (field.over, *field.conditions)
    elif isinstance(field, tuple):
        for item in field:
            yield from _terms_in(item)


def _swapped(field: Any, changed: dict[Term, Term]) -> Any:
    """The value of a field, with each term in it replaced as `changed` says."""
    if isinstance(field, Node):
        return changed[cast(Term, field)]
    if isinstance(field, Clause):
        return Clause(field.slots, changed[field.over], _swapped(field.conditions, changed))
    return tuple(_swapped(item, changed) for item in field) if isinstance(field, tuple) else field


def _type_of(term: Term) -> Type:
    match term:
        case Const() | Variable() | Remembered() | Theirs():
            return term.sort
        case Not() | Logic() | Compare() | Member() | OfKind() | Using():
            return Type.TRUTH
        case Count() | Arithmetic():
            return Type.NUMBER
        case CellsOf() | SetOperation():
            return Type.PLACE
        case Fleet() | OwnFleet():
            return Type.SHIPS
        case Sole() | OwnSole():
            return Type.SHIP
        case Pairs():
            return Type.PAIRS
        case PlaceList():
            return Type.PLACES
        case SceneValue():
            return SCENE_VALUES[term.name][0]
        case Attribute():
            return SHIP_ATTRIBUTES[term.name][0]
        case KindValue():
            return Type.TEXT if any(isinstance(v, str) for v in term.values) else Type.NUMBER
        case If():
            return term.then.type
        case Call():
            return term.function.result
        case Fold():
            return term.body.type
        case _:
            assert_never(term)


def _read_by(term: Term) -> Reads:
    """What the term itself looks at, leaving its children aside."""
    match term:
        case Fleet() | Sole():
            return Reads.FLEET
        case OwnFleet() | OwnSole():
            return Reads.OWN
        case Remembered():
            return Reads.MEMORY
        case Theirs():
            return Reads.THEIRS
        case Using():
            return Reads.USE
        case SceneValue():
            return SCENE_VALUES[term.name][1]
        case Attribute():
            return SHIP_ATTRIBUTES[term.name][1]
    return Reads.NOTHING


def kinds_read(term: Term, count: int) -> frozenset[int]:
    """The kinds whose ships the term looks at in the fleet under fire, which has `count` kinds."""
    found: set[int] = set()
    for part in term.walk():
        match part:
            case Fleet():
                found |= part.kinds
            case Sole():
                found.add(part.kind)
            case SceneValue(name="occupied"):
                found.update(range(count))
    return frozenset(found)


def form_of(part: object) -> object:
    """A term or one of its fields without the spans, so that two which say the same are equal."""
    if isinstance(part, Node | Clause):
        values = (getattr(part, name) for name in part.__match_args__ if name != "span")
        return type(part), *map(form_of, values)
    return tuple(map(form_of, part)) if isinstance(part, tuple) else part


def negated(term: Term) -> Term:
    return term.operand if isinstance(term, Not) and not term.is_infix else Not(term.span, term)


def minus(span: Span, number: Term) -> Term:
    return Arithmetic(span, ("-",), (Const(span, Type.NUMBER, 0), number))


def fold(span: Span, word: str, body: Term, clauses: Sequence[Clause]) -> Term:
    """The term for any word of FOLDS. `none` becomes `all` of the opposite, and `count` a sum."""
    if word == "none":
        word, body = "all", negated(body)
    elif word == "count":
        word, body = "sum", Const(body.span, Type.NUMBER, 1)
    assert word in get_args(FoldWord)
    return Fold(span, cast(FoldWord, word), body, tuple(clauses))


def is_named(span: Span, name: Term, kinds: frozenset[int], titles: Sequence[str]) -> Term:
    """The term for `name == "text"`, where the text is the identifier or the title of `kinds`.

    It asks for the ship's kind, since `.name` gives a title, which two kinds may share.
    """
    match name:
        case KindValue():
            return OfKind(span, name.ship, kinds)
        case If():
            branches = (is_named(span, side, kinds, titles) for side in (name.then, name.otherwise))
            return If(span, name.test, *branches)
    assert isinstance(name, Const)
    return Const(span, Type.TRUTH, any(name.value == titles[kind] for kind in kinds))
