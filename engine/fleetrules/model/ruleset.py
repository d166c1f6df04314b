"""A resolved ruleset: parents merged, params applied, places on the board, types checked."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import GetPydanticSchema

from fleetrules.formats.marks import Marks
from fleetrules.geometry.adjacency import Adjacency
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.shapes import Offset, Shape
from fleetrules.geometry.topology import Topology
from fleetrules.model.syntax import Frozen, Instance, Node
from fleetrules.model.terms import Node as TermNode
from fleetrules.model.terms import Reads, Term
from fleetrules.spans import Source, Span

# `Instance` takes no union.
AnyTerm = Annotated[Term, GetPydanticSchema(lambda _, schema_of: schema_of(Instance[TermNode]))]


class Kind(Node):
    name: str
    # What messages and pictures call it.
    title: str
    # The mark that stands for it in board files, if it has one.
    mark: str | None = None
    # Every way that a ship of this kind may lie.
    orientations: tuple[Instance[Shape], ...]
    fewest: int
    most: int
    numbers: dict[str, int]

    @property
    def noun(self) -> str:
        """The title for a sentence that has an article of its own."""
        first, _, rest = self.title.partition(" ")
        return rest if rest and first.casefold() == "the" else self.title


class Rule(Node):
    """A house rule or a claim."""

    name: str
    text: str
    term: AnyTerm


@dataclass(frozen=True)
class Let:
    """What a use of a let needs to know. The other terms of a ruleset have theirs written out."""

    term: Term
    # How many terms it is made of.
    parts: int
    # What it looks at, each with the first word that does.
    needs: dict[Reads, Span]
    # Whether it is nothing but quoted text, which a use may read as a place.
    is_quoted: bool
    # Whether it names `ships`, which holds none of the shooter's own.
    is_made_from_ships: bool


class Weapon(Node):
    name: str
    cells: tuple[Offset, ...]
    uses: int | None
    scan: bool


class OnLine(Node):
    event: str
    condition: AnyTerm | None
    # Text and terms by turns; None for the default text.
    say: tuple[str | AnyTerm, ...] | None
    again: bool
    skip: bool
    reveal: tuple[AnyTerm, ...]


class Shots(Frozen):
    per_turn: AnyTerm
    repeat: str
    announce: str
    defeat: AnyTerm
    limit: int | None
    score: AnyTerm
    equal_turns: bool
    weapons: tuple[Weapon, ...]
    lines: tuple[OnLine, ...]


class Test(Node):
    text: str
    rows: tuple[str, ...]
    valid: bool
    breaks: tuple[str, ...]
    shots: tuple[tuple[str, str], ...]


class Ruleset(Frozen):
    name: str
    description: str
    params: dict[str, int]
    labels: Instance[Labels]
    # The labels in force in each of its files.
    file_labels: dict[Instance[Source], Instance[Labels]]
    marks: Instance[Marks]
    land: int
    regions: dict[str, int]
    lets: dict[str, Instance[Let]]
    kinds: tuple[Kind, ...]
    adjacency: Instance[Adjacency]
    rules: tuple[Rule, ...]
    claims: tuple[Rule, ...]
    tests: tuple[Test, ...]
    shots: Shots
    # Where the header, the built-in rules, the land and each name are written.
    spans: dict[str, Instance[Span]]
    # The params, regions and lets that nothing refers to.
    unused: tuple[str, ...]
    # The sort of each name, such as "ship kind", and the names that replace none of a parent's.
    sorts: dict[str, str]
    added: tuple[str, ...]
    # A rule file with the same meaning and no `extends`.
    text: str

    @property
    def topology(self) -> Topology:
        return self.labels.topology
