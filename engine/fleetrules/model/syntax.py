"""The syntax tree of a rule file: a class for each sort of expression and statement.

The tree holds what the file says, as written. Names are not yet resolved and types not yet checked.
language/builder.py makes it, and the functions at the end of this file walk it.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, GetPydanticSchema
from pydantic_core.core_schema import is_instance_schema

from fleetrules.spans import Span

T = TypeVar("T")
# A field that is only checked with `isinstance`. pydantic's own `InstanceOf` also builds a schema
# of the class's fields for each model that uses it, which doubles the time of a first load.
Instance = Annotated[T, GetPydanticSchema(lambda of, _: is_instance_schema(of))]


class Frozen(BaseModel):
    """An immutable pydantic model. Its schema is built on first use, to keep start-up quick."""

    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)


class Node(Frozen):
    """Something that is written in a rule file, at `span`."""

    span: Instance[Span]


class Expr(Node):
    """An expression."""


class Number(Expr):
    value: int


class Text(Expr):
    value: str


class Name(Expr):
    word: str


class List(Expr):
    items: tuple[Expr, ...]


class Texts(List):
    """A list that holds only quoted text, such as the rows of a drawing."""

    items: tuple[Text, ...]


class Map(Expr):
    """A place that is drawn row by row: `map ["##.", ".##"]`."""

    name: Name
    rows: Texts


class Group(Expr):
    """An expression in round brackets."""

    inner: Expr


class Unary(Expr):
    operator: Literal["not", "-"]
    operand: Expr


class Chain(Expr):
    """Operands with operators of one precedence between them, such as `a + b - c`."""

    operators: tuple[str, ...]
    operands: tuple[Expr, ...]


class Conditional(Expr):
    """`then if condition else otherwise`."""

    then: Expr
    condition: Expr
    otherwise: Expr


class Range(Expr):
    """`low..high`, in a count or a roll, or after a param."""

    low: Expr
    high: Expr


class Attribute(Expr):
    owner: Expr
    name: Name


class Call(Expr):
    name: Name
    arguments: tuple[Expr, ...]


class Loop(Node):
    """`for names in over`, with any number of `if` conditions."""

    names: tuple[Name, ...]
    over: Expr
    conditions: tuple[Expr, ...]


class Fold(Expr):
    """A word that combines the values of a loop, such as `all(body for s in ships)`."""

    name: Name
    body: Expr
    loops: tuple[Loop, ...]


class Named(Node):
    """A statement or an entry that declares a name. All share the ruleset's one namespace."""

    name: Name


class Described(Named):
    """A declaration that may have a text after its name, which tells players what it is."""

    text: Text | None


class Header(Node):
    """The first statement of a file: `ruleset NAME "text"`."""

    name: Name
    text: Text | None


class Extends(Node):
    """An `extends` statement. Its `parents` are the game, and then any house rules."""

    parents: tuple[Name | Text, ...]


class Drop(Node):
    """`drop NAME`, or `drop on EVENT` if `is_event` is set."""

    name: Name
    is_event: bool


class Param(Described):
    value: Expr
    range: Range | None


class Region(Described):
    value: Expr


class Let(Described):
    value: Expr


class Var(Described):
    value: Expr


class Rule(Described):
    value: Expr


class Claim(Described):
    value: Expr


class Setting(Node):
    """An entry of a block such as `width: 10`."""

    name: Name
    value: Expr


class Option(Node):
    """A word with its values: a shape, an option of an entry, an action or a step of a test."""

    word: str
    values: tuple[Expr, ...] = ()


class Kind(Named):
    """An entry of `fleet`, such as `cruiser: line 3, count 2`."""

    shapes: tuple[Option, ...]
    options: tuple[Option, ...]


class Tool(Described):
    """An entry of `shots` that a player can use in place of a plain shot."""


class Weapon(Tool):
    shape: Option
    options: tuple[Option, ...]


class Move(Tool):
    ships: Expr
    options: tuple[Option, ...]


class Ability(Tool):
    options: tuple[Option, ...]


class Say(Option):
    """`say` or `tell`. Its values are plain text and expressions by turns, text first and last."""


class On(Node):
    """An `on` or `also on` line of the `shots` block."""

    event: Name
    condition: Expr | None
    actions: tuple[Option, ...]
    is_also: bool = False

    @property
    def inherits(self) -> bool:
        return self.actions[0].word == "inherited"

    @property
    def is_last(self) -> bool:
        """Whether no later `on` line for its event can ever run."""
        return not (self.is_also or self.condition or self.inherits)


class Block(Node):
    """`board`, `fleet`, `adjacency` or `shots`, with the entries between its braces."""

    word: str
    entries: tuple[Node, ...]


class Test(Node):
    text: Text
    steps: tuple[Option, ...]


class Broken(Node):
    """Text with a mistake, and guesses at what it was meant to say.

    Later passes use the guesses to avoid reporting errors that only follow from this one.
    """

    # The names and settings that it may give or drop.
    names: frozenset[str]
    # The keywords, such as `board`, of the statements that it may be or be a part of.
    statements: frozenset[str]
    # The ship kind that it was clearly meant to declare, if any.
    kind: Name | None = None


class File(Node):
    statements: tuple[Node, ...]
    comments: tuple[Instance[Span], ...]


def children(node: Node) -> list[Node]:
    """The nodes directly within this one, in the order of its fields."""
    fields = (value if isinstance(value, tuple) else (value,) for value in vars(node).values())
    return [item for field in fields for item in field if isinstance(item, Node)]


def walk(node: Node, most: float = math.inf) -> list[Node]:
    """The node and all within it, the outer ones first. It stops soon after `most` of them."""
    found = [node]
    for part in found:
        if len(found) > most:
            break
        found += children(part)
    return found


def replaced(node: Expr, change: Callable[[Node], Node | None]) -> Expr:
    """A copy of the expression, with each part replaced for which `change` returns a node."""

    def swapped(field: Any) -> Any:
        if isinstance(field, tuple):
            return tuple(map(swapped, field))
        if not isinstance(field, Node):
            return field
        if new := change(field):
            return new
        return field.model_copy(update={name: swapped(v) for name, v in vars(field).items()})

    result: Expr = swapped(node)
    return result


def choices(node: Expr) -> list[Expr]:
    """The values that `a if c else b` chooses among. Any other expression is its only choice."""
    node = ungrouped(node)
    if isinstance(node, Conditional):
        return [*choices(node.then), *choices(node.otherwise)]
    return [node]


def tests_in(node: Expr) -> list[Expr]:
    """The conditions that decide which of the expression's `choices` is taken."""
    node = ungrouped(node)
    if isinstance(node, Conditional):
        return [node.condition, *tests_in(node.then), *tests_in(node.otherwise)]
    return []


def ungrouped(node: Expr) -> Expr:
    return ungrouped(node.inner) if isinstance(node, Group) else node
