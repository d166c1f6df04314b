"""`Ruleset` and its parts: a rule file once it is loaded, as the rest of the engine reads it.

By now its parents are merged, its params applied, its places found on the board and its types
checked. language/resolve.py makes it. Kinds are referred to by their index in `Ruleset.kinds`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import GetPydanticSchema

from fleetrules.formats.marks import Marks
from fleetrules.geometry.adjacency import Adjacency
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.shapes import Offset, Shape
from fleetrules.geometry.topology import Topology
from fleetrules.model.syntax import Frozen, Instance, Node, Option
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.model.terms import Node as TermNode
from fleetrules.spans import Source, Span
from fleetrules.wording import assignment, numbered, spaced

# A field that holds any term. `Instance` cannot take the union `Term`, so this checks the base
# class.
AnyTerm = Annotated[Term, GetPydanticSchema(lambda _, schema_of: schema_of(Instance[TermNode]))]


class Param(Node):
    """A `param`: a number or a truth value that can be set from outside the file.

    Only a number can have a range, from `low` to `high`.
    """

    name: str
    text: str
    value: bool | int
    # The value that its file gives it.
    default: bool | int
    low: int | None
    high: int | None


class Kind(Node):
    """A kind of ship, such as the cruiser: its shapes, and how many of it a fleet has."""

    name: str
    # What messages and pictures call it.
    title: str
    # The mark that stands for it in board files, if it has one.
    mark: str | None = None
    # Its shapes as its file draws them.
    shapes: tuple[Instance[Shape], ...]
    # Every way that a ship of this kind may lie.
    orientations: tuple[Instance[Shape], ...]
    # Its count. While no player is chosen, these are the least and the greatest over all players.
    fewest: int
    most: int
    # The fewest and the most for each player.
    counts: tuple[tuple[int, int], ...]
    # The numbers that it is given by `with`, such as `with cost = 3`.
    numbers: dict[str, int]
    # A decoy is not in `ships` or `own`.
    is_decoy: bool = False

    @property
    def noun(self) -> str:
        """The title without a leading "the", for a sentence that has an article of its own.

        A kind that has only its identifier for a title gets spaces in place of underscores.
        """
        if self.title == self.name:
            return spaced(self.name)
        first, _, rest = self.title.partition(" ")
        return rest if rest and first.casefold() == "the" else self.title

    def for_player(self, player: int) -> "Kind":
        fewest, most = self.counts[player]
        return self.model_copy(update={"fewest": fewest, "most": most})


class Rule(Node):
    """A `rule` or a `claim`: a named condition on layouts, with its author's description."""

    name: str
    text: str
    term: AnyTerm
    # If it differs from player to player, its term for each, with `player` filled in.
    by_player: tuple[AnyTerm, ...] = ()

    @property
    def is_void(self) -> bool:
        """Whether it is true whatever the layout, as a rule for another player is."""
        return isinstance(self.term, Const) and bool(self.term.value)

    def headed(self, message: str) -> str:
        """The message after the author's text, if there is one."""
        return f"{self.text.removesuffix('.')}: {message}" if self.text else message

    def for_player(self, player: int) -> "Rule":
        return self.model_copy(update={"term": self.by_player[player]}) if self.by_player else self


@dataclass(frozen=True)
class Let:
    """A `let`: a name for an expression, with what the type checker needs to know at each use.

    No term refers to a let, since each use is replaced by the let's own term.
    """

    term: Term
    # How many terms it is made of.
    parts: int
    # Each thing that it reads, with the first word that reads it.
    needs: dict[Reads, Span]
    # Whether it is nothing but quoted text, which a use may read as a place.
    is_quoted: bool
    # Whether it names `ships`, which holds none of the shooter's own.
    is_made_from_ships: bool


class Var(Node):
    """A `var` of the `shots` block, with its type and first value. Each player has their own."""

    name: str
    sort: Type
    first: bool | int


class Weapon(Node):
    """A `weapon` of the `shots` block.

    Its area is the drawing `cells`, or else the place that `covers` gives. `uses` is None if it has
    no limit, and `condition` is its `if`.
    """

    name: str
    cells: tuple[Offset, ...]
    covers: AnyTerm | None
    uses: int | None
    scan: bool
    aim: AnyTerm | None
    condition: AnyTerm | None
    # Whether params alone make its condition false.
    is_off: bool = False


class ShipMove(Node):
    """A `move` of the `shots` block, by which a player slides a ship of one of `kinds`.

    `uses`, `condition` and `is_off` are as for a `Weapon`.
    """

    name: str
    kinds: frozenset[int]
    range: int
    uses: int | None
    condition: AnyTerm | None
    is_off: bool = False


class Ability(Node):
    """An `ability` of the `shots` block, which takes a shot and strikes nothing.

    `aim` is a place in the player's own sea, or None if the ability is used without a cell. `uses`,
    `condition` and `is_off` are as for a `Weapon`.
    """

    name: str
    aim: AnyTerm | None
    uses: int | None
    condition: AnyTerm | None
    is_off: bool = False


# What a player can use in place of a plain shot.
Tool = Weapon | ShipMove | Ability


class Action(Node):
    """One action of an `on` line, such as `say "Hit"` or `shoot again`.

    The `values` of `say` and `tell` are text and terms by turns. Those of `roll` are a place, or
    the least and the greatest number. The others have at most one term.
    """

    word: str
    values: tuple[str | AnyTerm, ...] = ()
    # The variable that `set` or `roll` changes.
    variable: str = ""

    @property
    def terms(self) -> list[Term]:
        return [value for value in self.values if not isinstance(value, str)]


class OnLine(Node):
    """An `on` or `also on` line: the actions to run at an event, if its condition holds."""

    event: str
    is_also: bool
    condition: AnyTerm | None
    # A leading `inherited` is not among the actions. It sets `inherits`, and the next line that
    # applies then runs before these actions.
    actions: tuple[Action, ...]
    inherits: bool = False
    # Whether params alone keep it from ever running.
    is_off: bool = False

    @property
    def is_last(self) -> bool:
        """Whether no later `on` line for its event can ever run."""
        return not (self.is_also or self.condition or self.inherits)

    @property
    def terms(self) -> list[Term]:
        of_actions = [term for action in self.actions for term in action.terms]
        return [self.condition, *of_actions] if self.condition else of_actions


class Shots(Frozen):
    """The `shots` block: the rules of play, with a field for each of its settings."""

    per_turn: AnyTerm
    reach: AnyTerm | None
    repeat: str
    sinks: AnyTerm | None
    announce: str
    defeat: AnyTerm
    limit: int | None
    score: AnyTerm
    equal_turns: bool
    players: int
    # Without teams, there are as many as players.
    teams: int
    target: str
    variables: tuple[Var, ...]
    weapons: tuple[Weapon, ...]
    moves: tuple[ShipMove, ...]
    abilities: tuple[Ability, ...]
    # In the order of running: a child's plain lines before its parent's, and its `also` lines
    # after.
    lines: tuple[OnLine, ...]

    @property
    def tools(self) -> dict[str, Tool]:
        """The weapons, the moves and the abilities, by name."""
        tools: tuple[Tool, ...] = (*self.weapons, *self.moves, *self.abilities)
        return {tool.name: tool for tool in tools}

    @property
    def running_lines(self) -> list[OnLine]:
        """The lines, but for those that params switch off."""
        return [line for line in self.lines if not line.is_off]

    def team_of(self, player: int) -> int:
        return player % self.teams

    def members_of(self, team: int) -> range:
        return range(team, self.players, self.teams)

    def rivals_of(self, player: int) -> tuple[int, ...]:
        """The players of the other teams, in turn order from this player."""
        in_turn = (*range(player, self.players), *range(player))
        return tuple(other for other in in_turn if self.team_of(other) != self.team_of(player))

    def actions(self, *words: str) -> list[Action]:
        return [action for line in self.lines for action in line.actions if action.word in words]

    def terms(self) -> Iterator[Term]:
        """Every expression of the block."""
        yield from filter(None, (self.per_turn, self.reach, self.sinks, self.defeat, self.score))
        for weapon in self.weapons:
            yield from filter(None, (weapon.covers, weapon.aim, weapon.condition))
        yield from filter(None, (move.condition for move in self.moves))
        for ability in self.abilities:
            yield from filter(None, (ability.aim, ability.condition))
        for line in self.lines:
            yield from line.terms


class Test(Node):
    """A `test` block: a board, the verdict to expect of it, and any shots to play on it."""

    text: str
    rows: tuple[str, ...]
    valid: bool
    breaks: tuple[str, ...]
    own: tuple[str, ...] | None
    # Each move with the reply to expect, and the checks between them.
    steps: tuple[tuple[str, str] | AnyTerm, ...]
    # Whose fleet the board is, if the test says.
    player: int | None
    # The outcomes of its rolls, in order: numbers, and the names of cells in the ruleset's labels.
    rolls: tuple[int | str, ...]


class Addition(Node):
    """A name that a file declares and that none of the files `below` it does.

    `lint` looks among these for misspellings of inherited names.
    """

    name: str
    sort: str
    below: frozenset[Instance[Source]]
    # Whether it is a line of `fleet` that is left out, since it has no kind to inherit from.
    is_passed_over: bool


class Hiding(Node):
    """An `on` line without `if`, which keeps inherited lines from running. `lint` warns of it.

    `effects` are the actions that are lost.
    """

    event: str
    effects: tuple[Instance[Option], ...]
    # Whether lines for its own event are inherited, which `drop on` needs.
    can_drop: bool


@dataclass(frozen=True)
class FlatFile:
    """The syntax of one file with no `extends` that means the same as all of a ruleset's files."""

    statements: tuple[Node, ...]
    # The text to print in place of some nodes: the params' values, and places in the final labels.
    rewritten: dict[Span, str]


class Ruleset(Frozen):
    """A loaded ruleset: its board, fleet, placement rules, rules of play, claims and tests."""

    name: str
    description: str
    params: dict[str, bool | int]
    declared_params: tuple[Param, ...]
    # The settings from outside its files that bear on layouts, each as `--set` takes it.
    layout_settings: tuple[str, ...]
    labels: Instance[Labels]
    # The labels in force in each of its files.
    file_labels: dict[Instance[Source], Instance[Labels]]
    marks: Instance[Marks]
    land: int
    regions: dict[str, int]
    lets: dict[str, Instance[Let]]
    # The text after the name of each region, let, variable, weapon, move and ability that has one.
    texts: dict[str, str]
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
    # The sort of each name, such as "ship kind".
    sorts: dict[str, str]
    added: tuple[Addition, ...]
    hidings: tuple[Hiding, ...]
    # The value of each setting that uses `inherited`, with what that stands for in its place.
    written_out: dict[str, str]
    # Its own file and those that it extends, parents first.
    files: tuple[Instance[Source], ...]
    # Where each file after an `extends` is named, and that file.
    parents: dict[Instance[Span], Instance[Source]]
    # A rule file with the same meaning and no `extends`.
    text: str
    # The syntax that `text` is printed from.
    flat: Instance[FlatFile]
    # For each player, the first player who has the same counts and rules.
    alike: tuple[int, ...]
    # The player whose counts, rules and claims it has, if `for_player` has chosen one.
    player: int | None = None

    @property
    def fleets_differ(self) -> bool:
        """Whether some players have other counts or rules than others, even if one is chosen."""
        return any(self.alike)

    def players_like(self, player: int) -> list[int]:
        """The players who have the same counts and rules as this one, who is among them."""
        return [each for each, first in enumerate(self.alike) if first == self.alike[player]]

    @property
    def whose(self) -> str:
        """The players who have the chosen player's fleet, as in "player 1"."""
        return numbered("player", self.players_like(self.player or 0))

    @property
    def _for_whom(self) -> str:
        return f" for {self.whose}" if self.fleets_differ and self.player is not None else ""

    @property
    def title(self) -> str:
        """Its name, and whose fleet it has if the players' fleets differ."""
        return self.name + self._for_whom

    @property
    def full_name(self) -> str:
        """Its title with its params and settings, since other values make other rules."""
        params = [assignment(name, value) for name, value in self.params.items()]
        values = " ".join([*params, *self.layout_settings])
        return (f"{self.name} with {values}" if values else self.name) + self._for_whom

    @property
    def binding_rules(self) -> list[Rule]:
        """Its rules, but for those that bind only other players."""
        return [rule for rule in self.rules if not (rule.by_player and rule.is_void)]

    def for_player(self, player: int) -> "Ruleset":
        """The ruleset with this player's counts, rules and claims, none of which reads `player`."""
        chosen = {
            "player": player,
            "kinds": tuple(kind.for_player(player) for kind in self.kinds),
            "rules": tuple(rule.for_player(player) for rule in self.rules),
            "claims": tuple(claim.for_player(player) for claim in self.claims),
        }
        return self.model_copy(update=chosen)

    @property
    def topology(self) -> Topology:
        return self.labels.topology
