"""Completion: the words that could stand at the cursor, the likeliest first.

The grammar gives the keywords. For names, cursor.py repairs the unfinished statement, and
expecting.py tells which types fit there.
"""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from fleetrules.check.report import Result
from fleetrules.editing.cursor import Cursor
from fleetrules.editing.document import Document
from fleetrules.editing.expecting import Expected, expected_at
from fleetrules.editing.glossary import Note, choice_described, described
from fleetrules.editing.hover import declared
from fleetrules.editing.tokens import CHOICE, RULESET
from fleetrules.errors import InputError
from fleetrules.language import held_replies, hints, inherited, keywords, on_lines, vocabulary
from fleetrules.language.names import EXPRESSION_SETTINGS
from fleetrules.language.pieces import lexemes
from fleetrules.language.symbols import THEIRS, TOOLS, Sort, Symbol
from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.model.terms import Fleet, OwnFleet, Term, Type
from fleetrules.spans import Source

# For a wanted type, the other types that can begin such an expression, as `s` does in `s.size > 1`.
_BEGINNINGS = {Type.TRUTH: set(Type), Type.NUMBER: {Type.SHIP}}
_WORD = re.compile(r"\w*")


class Completion(Result):
    """One word that an editor can offer at the cursor.

    Attributes:
        word: The word itself.
        role: What sort of word it is, such as `"keyword"` or `"region"`.
        type: The type of its value, if it has one.
        suffix: What always follows it, such as `(`. Insert this too, unless it is there already.
        notes: Help on the word.
    """

    word: str
    role: str
    type: str = ""
    # What always follows the word, unless that is there already: `(` or `: `.
    suffix: str = ""
    notes: Sequence[Note] = ()


class Completions(Result):
    """The words that an editor can offer at the cursor.

    Attributes:
        start: The offset at which the text begins that a chosen word replaces.
        end: The offset at which that text ends.
        items: The words.
    """

    start: int
    end: int
    items: list[Completion]


def completions(document: Document, at: int) -> Completions:
    text = document.text
    start, end = at - _word_length(text[:at][::-1]), at + _word_length(text[at:])
    items: dict[str, Completion] = {}
    if not text[start:end][:1].isdecimal():
        cursor = Cursor(document, start, end)
        for item in _offered(document, cursor, start):
            is_there = cursor.following and item.suffix.startswith(cursor.following)
            items.setdefault(item.word, item.model_copy(update={"suffix": ""} if is_there else {}))
    return Completions(start=start, end=end, items=list(items.values()))


def _word_length(text: str) -> int:
    return len(text) - len(_WORD.sub("", text, count=1))


def _offered(document: Document, cursor: Cursor, start: int) -> Iterator[Completion]:
    accepted = cursor.accepted
    if "NAME" in accepted and (repaired := cursor.repaired()):
        nodes = repaired.nodes_at(start)
        if isinstance(nodes[-1], s.Name):
            yield from _names(repaired, nodes)
    yield from _keywords(document, cursor, start)
    if "KEY" in accepted:
        yield from _keys(document, cursor.block, start)


def _built_in(role: str, word: str, suffix: str = "") -> Completion:
    return Completion(word=word, role=role, suffix=suffix, notes=described(role, word))


def _declared(document: Document, symbol: Symbol, suffix: str = "") -> Completion:
    notes = [declared(document, symbol)]
    return Completion(word=symbol.name, role=symbol.sort, suffix=suffix, notes=notes)


def _of_sort(document: Document, *sorts: Sort) -> list[Completion]:
    symbols = document.scope.names.declared.values()
    return [_declared(document, symbol) for symbol in symbols if symbol.sort in sorts]


def _keywords(document: Document, cursor: Cursor, start: int) -> Iterator[Completion]:
    found = {word for word in cursor.accepted if word.islower() and described("keyword", word)}
    if cursor.is_first and "ruleset" in found:
        found = {"ruleset"}
    elif "ruleset" in found:
        has_parent = document.extends and document.extends.span.start != start
        found -= {"ruleset", "extends"} if has_parent else {"ruleset"}
    found -= _refused(document, cursor)
    # Where a value is wanted, `not` fits only a condition, and is offered as one.
    for word in sorted(found - {"not"} if "NUMBER" in cursor.accepted else found):
        if cursor.block == "test" and word in ("board", "expect"):
            yield _built_in("setting" if word == "board" else "keyword", word, ": ")
        else:
            yield _built_in("keyword", word)


def _refused(document: Document, cursor: Cursor) -> set[str]:
    """The options and actions that the grammar takes, but that this entry cannot have."""
    typed = [lexeme.text for lexeme in cursor.before]
    if cursor.block not in ("fleet", "shots") or typed[-1:] not in ([","], [":"]):
        return set()
    heads = {word for before, word in pairwise(typed) if before in (",", ":")}
    once = (*keywords.FLAGS, *keywords.VALUED_OPTIONS, *on_lines.ONCE_A_LINE, "if")
    refused = [word for word in once if word.split()[0] in heads]
    merged = document.analysis.merged
    announce = merged and merged.settings.get("announce")
    can_inherit = document.extends if cursor.block == "fleet" else "also" not in typed[:1]
    if typed[-1] == "," or not can_inherit:
        refused.append(inherited.WORD)
    if not {"line", inherited.WORD} & {*typed} or document.scope.topology.lattice.is_hex:
        refused.append("diagonal")
    if ("on", "turn") in pairwise(typed):
        refused += {*held_replies.TELLING, "skip turn"} - {*on_lines.ON_TURN}
    elif announce and "each" not in (word.span.text for word in s.choices(announce.value)):
        refused += held_replies.TELLING
        if any(("on", event) in pairwise(typed) for event in words.CELL_EVENTS):
            refused.append("repair")
        tools = document.scope.names.of_sort(Sort.WEAPON, Sort.MOVE)
        if any(("on", name) in pairwise(typed) for name in tools):
            refused += held_replies.CHANGING
    return {phrase.split()[0] for phrase in refused}


def _inherited_symbols(document: Document) -> list[Symbol]:
    """The symbols that the document inherits."""
    symbols = document.scope.names.declared.values()
    return [x for x in symbols if x.span and x.span.source is not document.source]


def _keys(document: Document, block: str, start: int) -> list[Completion]:
    """What may stand before a colon: the settings not yet given, or a kind to replace."""
    if block == "fleet":
        return [
            _declared(document, x, ": ")
            for x in _inherited_symbols(document)
            if x.sort is Sort.KIND
        ]
    settings = (n.name for n in s.walk(document.files[0]) if isinstance(n, s.Setting))
    given = {name.word for name in settings if name.span.start != start}
    names = words.SETTINGS.get(block, words.TEST_SETTINGS)
    return [_built_in("setting", name, ": ") for name in names if name not in given]


def _names(document: Document, nodes: Sequence[s.Node]) -> Iterable[Completion]:
    """The names that could replace the last of the nodes. A name being declared gets none."""
    *_, parent, name = nodes
    is_first = name is s.children(parent)[0]
    match parent:
        case s.Extends():
            return [Completion(word=x, role=RULESET) for x in _entries(document, parent, name)]
        case s.Drop(is_event=False):
            return [_declared(document, symbol) for symbol in _inherited_symbols(document)]
        case s.Drop():
            below = (node for file in document.files[1:] for node in s.walk(file))
            events = {node.event.word for node in below if isinstance(node, s.On)}
            return [item for item in _events(document) if item.word in events]
        case s.On() if is_first:
            return _events(document)
        case s.Option(word="set") if is_first:
            return _of_sort(document, Sort.VAR)
        case s.Option(word="roll") if is_first:
            sorts = {name: var.sort for name, var in document.scope.variables.items()}
            return [x for x in _of_sort(document, Sort.VAR) if sorts.get(x.word) is not Type.TRUTH]
        case s.Option(word="breaks"):
            built_in = [_built_in("rule", word) for word in words.BUILT_IN_RULES]
            return _of_sort(document, Sort.RULE) + built_in
        case s.Option(word="with") if is_first:
            numbers = document.scope.names.numbers.values()
            return [_declared(document, symbol) for symbol in numbers if symbol.span != name.span]
        case s.Header() | s.Named() if is_first:
            return []
        case s.Param():
            return [_built_in("value", "true"), _built_in("value", "false")]
        case s.Range() if isinstance(nodes[-3], s.Param):
            return []
        case s.Option(word="own" | "rolls"):
            return []
        case s.List() if isinstance(nodes[-3], s.Option) and nodes[-3].word == "rolls":
            return []
        case s.Loop() if name.span.start < parent.over.span.start:
            return []
        case s.Attribute() if name is parent.name:
            return _attributes(document, parent.owner, expected_at(nodes, document.scope))
    if document.extends and any(isinstance(n, s.Option) and n.word == "count" for n in nodes):
        return [*_values(document, nodes), _built_in("keyword", inherited.WORD)]
    setting = next((node for node in nodes if isinstance(node, s.Setting)), None)
    return _in_setting(document, setting, nodes) if setting else _values(document, nodes)


def _entries(document: Document, line: s.Extends, here: s.Node) -> Iterator[str]:
    """The rulesets that the list does not name yet. Only the first may be a whole game."""
    finder, listed = document.finder, {entry.span.text for entry in line.parents}
    for name in sorted(finder.catalogue(document.source).keys() - listed):
        with contextlib.suppress(InputError):
            if name.isidentifier() and (
                here is line.parents[0] or _extends_another(finder.named(name, document.source))
            ):
                yield name


def _extends_another(source: Source) -> bool:
    return "extends" in source.text and any(x.text == "extends" for x in lexemes(source.text))


def _in_setting(
    document: Document, setting: s.Setting, nodes: Sequence[s.Node]
) -> list[Completion]:
    name, is_whole = setting.name.word, any(nodes[-1] is x for x in s.choices(setting.value))
    found = _choices(name) if is_whole else []
    if name in EXPRESSION_SETTINGS or not is_whole:
        found += _values(document, nodes)
    wanted = expected_at(nodes[: nodes.index(setting) + 2], document.scope).types
    fits = is_whole or wanted & _fitting(expected_at(nodes, document.scope).types).possible
    if fits and document.extends:
        found.append(_built_in("keyword", inherited.WORD))
    return found


def _events(document: Document) -> list[Completion]:
    events = [_built_in("event", word) for word in words.EVENTS]
    return events + _of_sort(document, *TOOLS)


def _choices(setting: str) -> list[Completion]:
    return [
        Completion(word=word, role=CHOICE, notes=choice_described(setting, word))
        for word in words.CHOICES.get(setting, ())
    ]


class _Fitting(NamedTuple):
    # The types that would do as they are.
    serving: set[Type]
    # Those, and the types that can begin an expression that would do.
    possible: set[Type]


def _fitting(wanted: frozenset[Type]) -> _Fitting:
    groups = (hints.WANTED[each].serving if each in hints.WANTED else {each} for each in wanted)
    serving = {type_ for group in groups for type_ in group} or set(Type)
    return _Fitting(serving, serving.union(*(_BEGINNINGS.get(each, ()) for each in wanted)))


def _by_type(
    items: Iterable[Completion], types: Mapping[str, Type], here: Expected
) -> list[Completion]:
    """The items whose type fits here, the best first. `types` is keyed by word and suffix."""
    serving, possible = _fitting(here.types)
    typed = [(item, types[item.word + item.suffix]) for item in items]
    typed.sort(key=lambda pair: pair[1] not in serving and pair[0].role != Sort.VARIABLE)
    return [item.model_copy(update={"type": t.value}) for item, t in typed if t in possible]


def _values(document: Document, nodes: Sequence[s.Node]) -> list[Completion]:
    here, names = expected_at(nodes, document.scope), document.scope.names
    entry, whole = next(pair for pair in pairwise(nodes) if isinstance(pair[1], s.Expr))
    if isinstance(entry, s.Move) and whole is entry.ships:
        return [_built_in("value", "own")]
    types = here.surroundings.types(_fitting(here.types).possible)
    if isinstance(entry, s.Region) or (isinstance(entry, s.Setting) and entry.name.word == "land"):
        types.pop(entry.name.word, None)  # Nothing is made from itself.
    if Type.DIRECTION not in here.types:
        types = {
            w: t for w, t in types.items() if t is not Type.DIRECTION or w not in words.DIRECTIONS
        }
    operators = {word for node in nodes if isinstance(node, s.Chain) for word in node.operators}
    if here.context.why_hidden and operators & {"in", "not in"}:
        types |= dict.fromkeys(names.of_sort(Sort.KIND), Type.SHIPS)  # As in `ship in cruiser`.
    symbols = names.declared | {symbol.name: symbol for symbol in here.variables}
    items = [
        _declared(document, symbols[w]) if w in symbols else _built_in("value", w) for w in types
    ]
    for word in filter(lambda word: _may_be_called(word, symbols, here), vocabulary.CALLS):
        items.append(_built_in("function", word, suffix := " [" if word == "map" else "("))
        types[word + suffix] = vocabulary.CALLS[word]
    found = _by_type(items, types, here)
    if here.surroundings.has_theirs and _theirs(document, here):
        found.append(_built_in("value", words.THEIRS, "."))
    if not here.types or Type.TRUTH in here.types:
        found.append(_built_in("keyword", "not"))
    return found


def _may_be_called(word: str, symbols: Mapping[str, Symbol], here: Expected) -> bool:
    if word in symbols and symbols[word].sort.has_value and word not in words.RESERVED:
        return False
    functions = words.FUNCTIONS.get(word, ())
    if not here.context.has_board:
        return any({f.result, *f.parameters} == {Type.NUMBER} for f in functions)
    return not (here.scope.topology.lattice.is_hex and any(f.needs_squares for f in functions))


def _theirs(document: Document, here: Expected) -> list[Completion]:
    """The variables that fit here, after `theirs.`."""
    types = {name: var.sort for name, var in here.scope.variables.items()}
    return _by_type((x for x in _of_sort(document, Sort.VAR) if x.word in types), types, here)


def _attributes(document: Document, owner: s.Expr, here: Expected) -> list[Completion]:
    if here.scope.names.references.get(owner.span) == THEIRS:
        return _theirs(document, here)
    if owner.span.text == "own":
        return [*_of_sort(document, Sort.KIND), _built_in("value", "decoys")]
    numbers, term = here.scope.names.numbers, here.term_of(owner)
    known = here.surroundings.attributes() if _may_be_a_ship(term, here) else list(words.BOUNDS)
    items = [
        _declared(document, numbers[w]) if w in numbers else _built_in("attribute", w)
        for w in known
    ]
    return _by_type(items, vocabulary.ATTRIBUTES | dict.fromkeys(numbers, Type.NUMBER), here)


def _may_be_a_ship(term: Term | None, here: Expected) -> bool:
    """Whether the term before a dot may be one ship.

    An unknown name may be, as the variable of a loop whose `for` is yet to be typed.
    """
    if isinstance(term, Fleet | OwnFleet):
        kinds = [here.scope.kinds[number] for number in term.kinds]
        return len(kinds) == 1 and kinds[0].fewest == kinds[0].most == 1
    return term is None or term.type is Type.SHIP
