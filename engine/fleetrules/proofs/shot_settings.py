"""Lists the settings, variables, tools and `on` lines in which two rulesets' `shots` differ.

They are compared by what their names stand for, and never by how they are spelt. A param stands for
its number, a place for its cells, `.cost` for its number for each kind, and a kind for the one that
it matches in the other fleet. `ships` and `own` stand for the kinds that are not decoys. A drawn
weapon, or a word such as `around`, means something else on hexagons or across a join.

Each part is reduced to a *meaning*: a nested tuple that is equal in both rulesets if the parts are
the same in this sense. Two formulas that are built differently count as different, even if they
always agree.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple, assert_never

from fleetrules.check.report import Result
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits
from fleetrules.language.evaluate import spoken
from fleetrules.model import terms as t
from fleetrules.model.line_order import tried
from fleetrules.model.ruleset import Action, Kind, OnLine, Ruleset, Tool, Weapon
from fleetrules.model.syntax import Node
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import EVENTS, SETTINGS
from fleetrules.wording import listing

_ORDER = "the order of `also` lines"
# Actions whose order within a line matters.
_ORDERED = ("set", "backfire", "strike", "tell", "roll", "repair")


class ShotSetting(Result):
    """A part of the `shots` block to which two rulesets give different meanings.

    Attributes:
        setting: The name of the setting, variable, weapon, move, ability or event.
        a: What ruleset A says of it.
        b: What ruleset B says of it.
    """

    setting: str
    a: str
    b: str


class _Value(NamedTuple):
    """What a name or a constant stands for: a meaning to compare, and words to show."""

    meaning: Any
    words: str


class _Entry(NamedTuple):
    """One part of a `shots` block, with its meaning to compare and its text to show."""

    meaning: Any = None
    text: str = "not given"
    terms: tuple[Term, ...] = ()
    # The sort of board, in words, as far as it changes what a weapon or a move does.
    board: str = ""


def shot_settings(a: Ruleset, b: Ruleset) -> list[ShotSetting]:
    matches = _matches(a.kinds, b.kinds)
    same_size = a.topology.frame.cells == b.topology.frame.cells
    first = _Side(a, {ours: n for n, (ours, _) in enumerate(matches)}, a.labels)
    second = _Side(
        b, {theirs: n for n, (_, theirs) in enumerate(matches)}, (a if same_size else b).labels
    )
    ours, theirs = first.entries(), second.entries()
    # An event's own lines may differ only in what it would fall back on anyway.
    alike = [f"on {event}" for event in EVENTS if first.tried(event) == second.tried(event)]
    if sorted(ours[_ORDER].meaning) != sorted(theirs[_ORDER].meaning):
        alike.append(_ORDER)  # It shows in the lines themselves.
    found = []
    for name in ours | theirs:
        x, y = ours.get(name, _Entry()), theirs.get(name, _Entry())
        if x.meaning != y.meaning and name not in alike:
            xs, ys = first.parts(x), second.parts(y)
            # A name that is spelt alike in both would hide the difference, so its value is shown.
            differing = [part for part in xs if part in ys and xs[part].meaning != ys[part].meaning]
            hidden = [part for part in differing if xs[part].words != ys[part].words]
            texts = _where(x.text, hidden, xs), _where(y.text, hidden, ys)
            if x.board and y.board and x.board != y.board:
                texts = f"{texts[0]} ({x.board})", f"{texts[1]} ({y.board})"
            found.append(ShotSetting(setting=name, a=texts[0], b=texts[1]))
    return found


def _where(text: str, names: list[str], parts: dict[str, _Value]) -> str:
    values = "; ".join(f"`{name}` is {parts[name].words}" for name in names)
    return f"{text} (where {values})" if values else text


def _matches(ours: tuple[Kind, ...], theirs: tuple[Kind, ...]) -> list[tuple[int, int]]:
    """Pairs of kinds that stand for each other in the two fleets, by their numbers.

    Kinds are paired by name and shape, then by shape, then by name. A decoy is paired with a ship
    of another name only if nothing else fits.
    """

    def shapes(kind: Kind) -> object:
        return frozenset(kind.orientations)

    keys: list[Callable[[Kind], object]] = [
        lambda k: (k.name, shapes(k)),
        lambda k: (k.is_decoy, shapes(k)),
        attrgetter("name"),
        shapes,
    ]
    found: dict[int, int] = {}
    for key in keys:
        free = {n: key(kind) for n, kind in enumerate(theirs) if n not in found.values()}
        for number, wanted in enumerate(map(key, ours)):
            match = next((n for n in free if free[n] == wanted), None)
            if number not in found and match is not None:
                found[number] = match
                del free[match]
    return list(found.items())


def _written(node: Term | Node) -> str:
    return node.span.one_line


def _reachable(lines: Iterable[OnLine]) -> Iterator[OnLine]:
    """The lines up to the first one after which no other is tried."""
    for line in lines:
        yield line
        if line.is_last:
            return


def line_written_out(event: str, line: OnLine) -> str:
    """The text of a line from `line_order.tried`, in which `inherited` has been filled in.

    If `inherited` could run any of several lines, it is described in words.
    """
    condition = f" if {_written(line.condition)}" if line.condition else ""
    actions = ["(the next line that applies)"] if line.inherits else []
    return f"on {event}{condition}: {', '.join([*actions, *map(_written_action, line.actions)])}"


def _written_action(action: Action) -> str:
    """The text of an action. A default reply is in no file, so its text is made up here."""
    if action.word != "say" or re.match(r'say\s*"', action.span.text):
        return _written(action)
    (said,) = action.values
    return f'say "{said}"' if isinstance(said, str) else "say the number of ship cells"


class _Side:
    """One of the two rulesets, reduced to meanings that can be compared with the other's.

    `matched` gives each kind that both fleets have a number, which is the same on both sides.
    """

    def __init__(self, ruleset: Ruleset, matched: dict[int, int], labels: Labels) -> None:
        self._ruleset, self._matched, self._labels = ruleset, matched, labels

    def entries(self) -> dict[str, _Entry]:
        """Every part of the `shots` block, by the name under which a difference is reported."""
        shots, found = self._ruleset.shots, {}
        for name in SETTINGS["shots"]:
            value = getattr(shots, name)
            if value is None and name != "limit":
                continue
            if name == "teams" and value == shots.players:
                value = "one for each player"
            if isinstance(value, Term) and (not isinstance(value, t.Const) or name == "reach"):
                text = self._ruleset.written_out.get(name) or _written(value)
                found[name] = _Entry(self._meaning(value), " ".join(text.split()), (value,))
            else:
                value = value.value if isinstance(value, t.Const) else value
                found[name] = _Entry(value, str(value).lower())
        for var in shots.variables:
            first = t.Const(var.span, var.sort, var.first)
            found[f"var {var.name}"] = _Entry(self._meaning(first), _written(var), (first,))
        for weapon in shots.weapons:
            if weapon.uses != 0:
                board, terms = (
                    self._board_under(weapon),
                    (weapon.covers, weapon.aim, weapon.condition),
                )
                meaning = weapon.cells, weapon.uses, weapon.scan, board
                found[f"weapon {weapon.name}"] = self._of_tool(weapon, meaning, terms, board)
        for move in shots.moves:
            if move.uses != 0:
                board = _sort_of_board(self._ruleset.topology.lattice.is_hex, False, False)
                terms = (t.OwnFleet(move.span, move.kinds), move.condition, None)
                found[f"move {move.name}"] = self._of_tool(
                    move, (move.range, move.uses, board), terms, board
                )
        for ability in shots.abilities:
            if ability.uses != 0:
                terms = (ability.aim, ability.condition, None)
                found[f"ability {ability.name}"] = self._of_tool(ability, ability.uses, terms, "")
        for event in (*EVENTS, *shots.tools):
            own = [line for line in shots.lines if line.event == event]
            plain = list(_reachable(line for line in own if not line.is_also))
            also = [line for line in own if line.is_also]
            texts = list(map(_written, plain))
            if any(line.inherits and not line.is_off for line in plain):
                plain = tried(shots, event, is_use=event not in EVENTS).plain
                texts = [line_written_out(event, line) for line in plain if line.actions]
            if plain:
                found[f"on {event}"] = self._of_lines(plain, texts)
            if also:
                found[f"also on {event}"] = self._of_lines(also, map(_written, also))
        # `also` lines of several events run in the order in which they are written.
        order = [f"also on {line.event}" for line in tried(shots, "defeat").also]
        found[_ORDER] = _Entry(order, ", ".join(order))
        return found

    def _of_tool(
        self, tool: Tool, meaning: Any, terms: Iterable[Term | None], board: str
    ) -> _Entry:
        """The entry of a tool. One that is switched off has no meaning, like one that is absent."""
        meanings = meaning, [term and self._meaning(term) for term in terms]
        given = tuple(filter(None, terms))
        return _Entry(None if tool.is_off else meanings, _written(tool), given, board)

    def _of_lines(self, lines: list[OnLine], texts: Iterable[str]) -> _Entry:
        meanings = [self._line(line) for line in lines if not line.is_off]
        terms = tuple(term for line in lines for term in line.terms)
        return _Entry(meanings or None, "; ".join(texts), terms)

    def _board_under(self, weapon: Weapon) -> str:
        """The sort of board, as far as it changes the cells that the weapon covers."""
        topology = self._ruleset.topology
        is_staggered = topology.lattice.is_hex and any(row % 2 for row, _ in weapon.cells)
        is_wide = is_staggered or any(column for _, column in weapon.cells)
        is_tall = any(row for row, _ in weapon.cells)
        return _sort_of_board(
            is_staggered, topology.wraps_across and is_wide, topology.wraps_down and is_tall
        )

    @property
    def _board(self) -> str:
        topology = self._ruleset.topology
        return _sort_of_board(topology.lattice.is_hex, topology.wraps_across, topology.wraps_down)

    def _line(self, line: OnLine) -> Any:
        """The meaning of a line. Its actions count in any order, unless one is in `_ORDERED`."""
        actions = [self._action(action) for action in line.actions]
        is_ordered = any(action.word in _ORDERED for action in line.actions)
        condition = line.condition and self._meaning(line.condition)
        return condition, line.inherits, actions if is_ordered else set(actions)

    def _action(self, action: Action) -> Any:
        values = (part if isinstance(part, str) else self._meaning(part) for part in action.values)
        return action.word, action.variable, tuple(filter(None, values))

    def tried(self, event: str) -> list[Any]:
        """The meanings of the plain lines that the event may use, down to the default."""
        return list(map(self._line, tried(self._ruleset.shots, event).plain))

    def _kind(self, number: int) -> int | str:
        return self._matched.get(number, self._ruleset.kinds[number].name)

    def _meaning(self, term: Term, slots: tuple[int, ...] = ()) -> Any:
        """The meaning of a term, which does not depend on what its loop variables are called.

        `slots` are the variables of the loops around the term. A variable is identified by its
        position among them, from the innermost (a de Bruijn index).
        """
        term = self._by_kinds(term)
        if isinstance(term, t.Variable):
            return slots[::-1].index(term.slot)
        if isinstance(term, t.Fold):
            slots = (*slots, *term.slots)
        children = tuple(self._meaning(child, slots) for child in term.children())
        return type(term), term.type, self._own_meaning(term), children

    def _by_kinds(self, term: Term) -> Term:
        """Rewrites `own`, and `ships` as a place, to the form that they have beside decoys."""
        every = frozenset(range(len(self._ruleset.kinds)))
        match term:
            case t.SceneValue(name="own"):
                return t.OwnFleet(term.span, every)
            case t.SceneValue(name="occupied"):
                return t.CellsOf(term.span, t.Fleet(term.span, every))
        return term

    def _own_meaning(self, term: Term) -> Any:
        """What sets the term apart from others of its class, leaving its children aside."""
        kinds, topology = self._ruleset.kinds, self._ruleset.topology
        match term:
            case t.Fleet() | t.OwnFleet() | t.OfKind():
                if all(kind.is_decoy or n in term.kinds for n, kind in enumerate(kinds)):
                    # As below, a kind that only one fleet has makes no difference here.
                    left_out = self._matched.keys() - term.kinds
                    return "all but", frozenset(map(self._kind, left_out))
                return frozenset(map(self._kind, term.kinds))
            case t.Sole() | t.OwnSole():
                return self._kind(term.kind)
            case t.KindValue(type=Type.NUMBER):
                # A kind that only one fleet has is a difference in the fleets, not in the shots.
                compared = self._matched or range(len(kinds))
                return frozenset((self._kind(k), term.values[k]) for k in compared)
            case t.Const(type=Type.PLACE):
                return tuple(map(topology.position, bits(term.value)))
            case t.Const(type=Type.PLACES):
                return tuple(tuple(map(topology.position, bits(place))) for place in term.value)
            case t.Const():
                return term.value
            case t.SceneValue() | t.Attribute() | t.Remembered() | t.Theirs() | t.Using():
                return term.name
            case t.Logic():
                return term.word
            case t.Arithmetic() | t.SetOperation():
                return term.operators
            case t.Compare():
                return term.operator
            case t.Call():
                return term.function, term.function.uses_neighbours and self._board
            case t.Fold():
                return term.word, tuple(len(clause.conditions) for clause in term.clauses)
            case t.Variable() | t.KindValue() | t.CellsOf() | t.Pairs() | t.PlaceList():
                return None
            case t.Count() | t.Not() | t.Member() | t.If():
                return None
            case _:
                assert_never(term)

    def parts(self, entry: _Entry) -> dict[str, _Value]:
        """The names and constants in an entry, by their text, with what each stands for."""
        terms = (part for term in entry.terms for part in term.transform(self._by_kinds).walk())
        found = {}
        for term in terms:
            if words := self._in_words(term):
                found[_written(term)] = _Value(self._own_meaning(term), words)
            elif let := self._ruleset.lets.get(term.span.text):
                found[term.span.text] = _Value(self._meaning(let.term), f"`{_written(let.term)}`")
        return found

    def _in_words(self, term: Term) -> str:
        kinds, topology = self._ruleset.kinds, self._ruleset.topology
        match term:
            case t.Fleet() | t.OwnFleet() | t.OfKind():
                return "about " + _drawn([kinds[k] for k in sorted(term.kinds)])
            case t.Sole() | t.OwnSole():
                return _drawn([kinds[term.kind]])
            case t.KindValue(type=Type.NUMBER):
                return ", ".join(
                    f"{number} for {_drawn([kind])}"
                    for kind, number in zip(kinds, term.values, strict=True)
                )
            case t.Const(type=Type.PLACE):
                return self._labels.describe(term.value) or "empty"
            case t.Const(type=Type.PLACES):
                is_lines = term.value is topology.rows or term.value is topology.columns
                if is_lines and not topology.holes:
                    return f"those of a board of {topology.width}×{topology.height}"
                return listing([self._labels.describe(place) or "empty" for place in term.value])
            case t.Call() if term.function.uses_neighbours:
                return f"taken {self._board}"
            case t.Const():
                return spoken(term.value)
        return ""


def _sort_of_board(is_staggered: bool, wraps_across: bool, wraps_down: bool) -> str:
    joins = [way for way, wraps in (("across", wraps_across), ("down", wraps_down)) if wraps]
    wrapping = f", wrapping {listing(joins)}" if joins else ""
    return f"on {'hexagons' if is_staggered else 'straight rows'}{wrapping}"


def _drawn(kinds: list[Kind]) -> str:
    """The kinds with their drawings, since two fleets may use one name for different shapes."""
    each = [f"the {kind.noun} ({'/'.join(kind.orientations[0].rows())})" for kind in kinds]
    return listing(each) if each else "no ship"
