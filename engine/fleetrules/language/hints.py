"""Words the type checker's error messages, with hints on how to correct each mistake.

They cover unknown names, values of the wrong type, and words that have no meaning where they stand.
Completion in editors also uses `Surroundings` and WANTED, to offer the names that would fit.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from fleetrules.errors import RuleError
from fleetrules.language import vocabulary
from fleetrules.language.inherited import WORD as INHERITED
from fleetrules.language.scope import (
    FIRST_VALUE,
    FIXED,
    OUTCOME,
    REACH,
    RULE,
    SETTING,
    SINKS,
    SIZE,
    UNAIMED,
    Context,
    Scope,
)
from fleetrules.language.symbols import TOOLS, Sort, Symbol
from fleetrules.language.syntax_errors import COMMENT
from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.model.terms import Fleet, OwnFleet, Reads, Term, Theirs, Type
from fleetrules.spans import Span
from fleetrules.wording import choices, listing, shorten, suggest

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES, DIRECTION = Type
# The hint for a value of the first type where the second is wanted.
_CONVERSIONS = {
    (NUMBER, TRUTH): "compare it, as in `… > 0`",
    (TRUTH, NUMBER): "write `1 if … else 0`, or use `count(… if …)`",
    (PLACE, NUMBER): "`cells(…)` gives its number of cells",
    (SHIP, NUMBER): "`.size` gives its number of cells",
    (SHIPS, NUMBER): "`count(…)` gives the number of ships",
    (SHIPS, SHIP): "take one at a time, as in `all(s.size > 1 for s in ships)`",
    (PLACE, TRUTH): "ask something about it, as in `overlaps(ships, …)`",
    (SHIP, TRUTH): "ask something about it, as in `overlaps(s, edge)` or `s.vertical`",
    (SHIPS, TRUTH): "ask something about them, as in `count(…) > 0`",
    (SHIPS, TEXT): "ask for a kind with `in`, as in `ship in cruiser`",
    (PLACES, PLACE): "join places with `|`, take one, as in `row(1)`, or loop over them",
    (PLACES, SHIPS): "join kinds with `|`",
    (DIRECTION, NUMBER): "a ship's or a place's columns are `s.left` and `s.right`",
    (DIRECTION, PLACE): "a direction goes after a place, as in `ray(s, left)`",
}
_BY_NUMBER = "rows and columns go by number, from 1"
_NAMED_BY_A_LOOP = "a loop gives a ship its name, as in `all(… for {} in ships)`"
_THE_SAME_FOR_ALL = "all players share this, though a kind's `count` or a rule may differ by player"
MAP = 'write `map ["##.", ".##"]`'
# The type of each sort of declared name, and what it reads.
_SORTS = {
    Sort.KIND: (SHIPS, Reads.FLEET),
    Sort.REGION: (PLACE, Reads.NOTHING),
    Sort.PARAM: (NUMBER, Reads.NOTHING),
    **dict.fromkeys(TOOLS, (TRUTH, Reads.USE)),
}


class Wanted(NamedTuple):
    """What follows from the type that is wanted at some point of an expression."""

    # How the message on an unknown name there begins, as in "no param named `x`".
    opening: str
    # The types that would do there.
    serving: set[Type]


WANTED = {
    NUMBER: Wanted("no param", {NUMBER}),
    TRUTH: Wanted("nothing", {TRUTH}),
    SHIP: Wanted("no ship", {SHIP}),
    SHIPS: Wanted("no ship kind", {SHIPS}),
    # A loop asks for PLACES, but takes any collection.
    PLACES: Wanted("no ship kind", {SHIPS, PAIRS, PLACES}),
    PLACE: Wanted("no region or ship kind", {PLACE, SHIP, SHIPS}),
    TEXT: Wanted("nothing", {NUMBER, TRUTH, TEXT, PLACE, SHIP}),
    DIRECTION: Wanted("no direction", {DIRECTION}),
}
_ANY = Wanted("nothing", set(Type) - {DIRECTION})


def param_type(name: str, scope: Scope) -> Type:
    return TRUTH if isinstance(scope.params[name], bool) else NUMBER


class Surroundings(NamedTuple):
    """A point of an expression, which can list the names that have a value there.

    `variables` are the loop variables in force, with their types.
    """

    scope: Scope
    context: Context
    variables: Mapping[str, Type]

    def values(self, serving: set[Type]) -> list[str]:
        """The names of these types, the author's own first."""
        return list(self.types(serving))

    def types(self, serving: set[Type]) -> dict[str, Type]:
        """The names that may stand here and have one of these types, each with its type."""
        scope, context = self.scope, self.context
        known = {
            name: _SORTS[symbol.sort]
            for name, symbol in scope.names.declared.items()
            if symbol.sort in _SORTS
        }
        known |= {name: (param_type(name, scope), Reads.NOTHING) for name in scope.params}
        known |= {name: (let.term.type, let.term.reads) for name, let in scope.lets.items()}
        known |= {name: (var.sort, Reads.MEMORY) for name, var in scope.variables.items()}
        absent = {*words.DIRECTIONS} - {*scope.topology.lattice.directions}
        for word in (w for w in vocabulary.VALUES if w not in scope.names.declared):
            if word not in absent:
                known[word] = vocabulary.VALUES[word]
        if context is UNAIMED and "area" not in scope.names.declared:
            del known["area"]
        if SHIP in serving:
            known |= {k.name: (SHIP, Reads.FLEET) for k in scope.kinds if k.fewest == k.most == 1}
        types = dict(self.variables) | {
            name: type_
            for name, (type_, reads) in known.items()
            if name not in self.variables
            and reads in context.may_read
            and not (context.why_hidden and reads & Reads.HIDDEN)
            and (context.has_board or type_ in (NUMBER, TRUTH))
        }
        return {name: type_ for name, type_ in types.items() if type_ in serving}

    @property
    def has_theirs(self) -> bool:
        """Whether `theirs.NAME` can stand here."""
        scope, context = self.scope, self.context
        declared = scope.names.declared.get(words.THEIRS)
        if words.THEIRS in self.variables or (declared and declared.sort.has_value):
            return False
        return bool(scope.variables) and Reads.THEIRS in context.may_read and not context.why_hidden

    def attributes(self) -> list[str]:
        """What may follow a ship and a dot."""
        knows_damage = Reads.DAMAGE in self.context.may_read
        own = (w for w in vocabulary.ATTRIBUTES if knows_damage or w not in words.SHOT_ATTRIBUTES)
        return [*own, *self.scope.names.numbers]


# Values of the wrong type, or in the wrong place.


def mismatch(term: Term, wanted: Type, scope: Scope, context: Context) -> RuleError:
    """The error for a term that is not of the wanted type."""
    message = f"expected {wanted.value}, but this is {term.type.value}"
    hint = _CONVERSIONS.get((term.type, wanted), "")
    if wanted is SHIPS:
        hint = plural_meant(term, context) or hint
    if wanted is SHIP and (why := not_one_ship(term, scope)):
        message = f"expected a ship, but {why}"
    symbol = scope.names.references.get(term.span)
    if symbol and symbol.span and vocabulary.VALUES.get(symbol.name, (None,))[0] is wanted:
        hint = hiding(symbol)
    return RuleError.at(term.span, message, hint)


def plural_meant(term: Term, context: Context) -> str:
    """A hint on `ship` where several ships are wanted, if `ships` may stand there."""
    return "did you mean `ships`?" if term.span.text == "ship" and not context.why_hidden else ""


def not_one_ship(ships: Term, scope: Scope) -> str:
    """Why the ships of one kind cannot stand for a ship; "" for any other term."""
    if not isinstance(ships, Fleet | OwnFleet) or len(ships.kinds) != 1:
        return ""
    kind = scope.kinds[min(ships.kinds)]
    if len(set(kind.counts)) > 1:
        return (
            f"the count of `{kind.name}` differs by player: "
            "a kind stands for its ship only if every player has just one"
        )
    count = kind.most if kind.fewest == kind.most else f"{kind.fewest}..{kind.most}"
    return f"`{kind.name}` has `count {count}`: only a kind with `count 1` stands for its ship"


def hiding(symbol: Symbol) -> str:
    """A hint that the author's name hides a word of the language, or "" if it does not."""
    if symbol.name not in words.HIDEABLE:
        return ""
    return f"the {symbol.sort} hides the language's `{symbol.name}`; rename it to use the word"


def misplaced_text(text: str, span: Span, wanted: Type) -> RuleError:
    """The error for text where a number, a condition or a direction is wanted."""
    is_value = (
        text.isdecimal() if wanted is NUMBER else text in ("true", "false", *words.DIRECTIONS)
    )
    hint = "leave the quotes out" if is_value else _BY_NUMBER if wanted is NUMBER else ""
    return RuleError.at(span, f"expected {wanted.value}, but this is text", hint)


def no_place(text: str, scope: Scope) -> str:
    """A hint on text that names no cells."""
    if text in scope.names.declared or text in vocabulary.VALUES:
        return "a name takes no quotes"
    ends = re.split(r"-|\.\.| to ", text)
    if len(ends) == 2 and all(scope.labels[None].find(end) is not None for end in ends):
        return f'a rectangle is written "{":".join(ends)}"'
    return ""


def out_of_place(word: Span, context: Context, use: Span | None) -> RuleError:
    """The error for a word that has no meaning here, or for the `use` of a let made from one."""
    message = f"`{shorten((use or word).text)}` has no meaning in {context.where}"
    is_the_same = word.text in ("player", "goes_first") and context not in (FIRST_VALUE, OUTCOME)
    why = _THE_SAME_FOR_ALL if is_the_same else ""
    if not use:
        return RuleError.at(word, message, why)
    where = f"line {word.line}" + (
        f" of {word.source.name}" if word.source is not use.source else ""
    )
    made = f"it is made from `{shorten(word.text)}`, on {where}"
    return RuleError.at(use, message, f"{made}; {why}" if why else made)


def first_use(term: Term, written: Span, has_it: Callable[[Term], bool]) -> tuple[Term, Term]:
    """The first innermost part of the term that `has_it`: as it is `written`, and the part itself.

    They differ if it comes by way of a let. A let's own parts lie elsewhere, so the last part on
    the way that is within `written` is the let's name.
    """
    use = word = term
    while inner := next(filter(has_it, word.children()), None):
        word = inner
        if word.span.source is written.source and written.start <= word.span.start < written.end:
            use = word
    return use, word


def what_is_hidden(term: Term) -> str:
    """What the term reads that the player to move cannot see."""
    if term.reads & Reads.LAYOUT:
        return "the ships under fire"
    return "a variable of the player under fire"


def hidden_fleet(term: Term, written: Span, scope: Scope, context: Context) -> RuleError:
    """The error for an expression that reads the ships under fire or `theirs` where it may not."""
    use, word = first_use(term, written, lambda part: bool(part.reads & Reads.HIDDEN))
    name, symbol = shorten(use.span.text), scope.names.references.get(use.span)
    hint = "the player's own ships are `own`" if Reads.OWN in context.may_read else ""
    if isinstance(word, Theirs):
        why = context.why_hidden if context is SINKS else "a refused move would give it away"
        message = f"`{name}` reads {what_is_hidden(word)}, and {why}"
        hint = f"the player's own is `{word.name}`" if Reads.MEMORY in context.may_read else ""
        if symbol and symbol.sort is Sort.LET:
            hint = f"`{name}` is a let that is made from `theirs.{word.name}`"
        return RuleError.at(use.span, message, hint)
    if symbol and symbol.sort is Sort.LET:
        hint = f"`{name}` is a let that is made from them"
    elif symbol and symbol.sort is Sort.KIND:
        hint = f"write `own.{name}` for the player's own" if hint else f"write `ship in {name}`"
    return RuleError.at(
        use.span, f"`{name}` reads the ships under fire, and {context.why_hidden}", hint
    )


def not_on_hexagons(name: s.Name, scope: Scope) -> RuleError:
    directions = listing([f"`{word}`" for word in scope.topology.lattice.directions], "or")
    hint = f"go {directions}" if name.word in words.DIRECTIONS else "ships cannot cross there"
    return RuleError.at(name.span, f"`{name.word}` has no meaning on hexagons", hint)


def not_of_a_place(node: s.Attribute, symbol: Symbol | None, is_variable: bool) -> RuleError:
    """The error for an attribute that only ships have, after a place."""
    word, bounds = node.name.word, [f"`.{word}`" for word in words.BOUNDS]
    hint = f"a place has {listing(bounds)}"
    if word == "size":
        hint = _CONVERSIONS[PLACE, NUMBER]
    elif symbol and word in words.BOUNDS:
        hint = f"the `with` number hides the language's `.{word}`; rename it to use the word"
    if is_variable:
        hint += "; to loop over ships, join their kinds with `|`"
    return RuleError.at(node.owner.span, "expected a ship, but this is a place", hint)


def wrong_brackets(name: s.Name, call: Span) -> RuleError:
    """The error for a plain call of a word that takes a loop or a drawing."""
    if name.word == "map":
        return RuleError.at(call, "`map` takes a drawing", MAP)
    hint = f"write `{name.word}(… for s in ships)`"
    if name.word == "union":
        hint += ", or join places with `|`"
    return RuleError.at(call, f"`{name.word}` needs a loop", hint)


# Names that stand for nothing.


def operand_type(chain: s.Chain, at: int, others: Sequence[Term | None]) -> Type | None:
    """The type that an operand should have, going by its operator and the other operands."""
    operator = chain.operators[max(0, at - 1)]
    if operator in ("|", "&", "in", "not in"):
        return PLACE
    if operator not in ("==", "!=", "-"):
        return NUMBER
    return next((PLACE if term.type is SHIPS else term.type for term in others if term), None)


def _is_cell(word: str, scope: Scope) -> bool:
    return bool(scope.labels) and scope.labels[None].find(word) is not None


def is_near_a_place(word: str, here: Surroundings) -> bool:
    """Whether an unknown name is a cell without its quotes, or a misspelt name of a place."""
    return _is_cell(word, here.scope) or bool(suggest(word, here.values(WANTED[PLACE].serving)))


def unknown_attribute(name: s.Name, here: Surroundings) -> RuleError:
    hint = choices(name.word, (word for word in here.attributes() if word != name.word))
    if name.word in ("decoy", "is_decoy"):
        hint = "ask with `in`, as in `ship in decoys`"
    return RuleError.at(name.span, f"a ship has no `.{name.word}`", hint)


def unknown_function(name: s.Name, wanted: Type | None, here: Surroundings) -> RuleError:
    word, declared = name.word, here.scope.names.declared.get(name.word)
    own = Symbol(word, Sort.VARIABLE) if word in here.variables else declared
    if own and word in vocabulary.CALLS:
        message = f"here `{word}` is a {own.sort}, which hides the language's `{word}`"
        return RuleError.at(name.span, message, f"rename the {own.sort} to use the word")
    if own and own.sort is Sort.LET:
        hint = f"`{word}` is a let; leave the brackets out"
    elif word in ("roll", "random"):
        hint = "a roll is an action, as in `roll die in 1..6`"
    elif word in vocabulary.ATTRIBUTES:
        hint = f"it follows a ship, as in `s.{word}`"
    else:
        calls = {call: result for call, result in vocabulary.CALLS.items() if call != word}
        hint = choices(word, [call for call in calls if calls[call] is wanted] or calls)
    return RuleError.at(name.span, f"no function named `{word}`", hint)


def _misplaced_inherited(span: Span, context: Context) -> RuleError:
    message = (
        "`inherited` stands only in a setting, a kind's shape or count, or a line's first action"
    )
    hint = "write the value out"
    if context is RULE:
        hint = "a rule with a new name holds beside the inherited rules"
    return RuleError.at(span, message, hint)


def unknown_name(node: s.Name, wanted: Type | None, here: Surroundings) -> RuleError:
    """The error for a name that stands for nothing, with the likeliest hint."""
    word, span, scope = node.word, node.span, here.scope
    if word in words.KEYWORDS:
        return RuleError.at(span, f"expected a value before `{word}`")
    if word == INHERITED:
        return _misplaced_inherited(span, here.context)
    if word == words.THEIRS:
        hint = "write `theirs.NAME` for a variable of the player under fire; their fleet is `ships`"
        return RuleError.at(span, "`theirs` needs the name of a variable", hint)
    if word == "none" and wanted is PLACE:
        return RuleError.at(span, "`none` is no place", "write `nowhere`, or `everywhere`")
    # A loop over `row` means `rows`, and brackets would not help it.
    is_call = word in vocabulary.CALLS and (wanted is not PLACES or word == "pairs")
    if is_call and word in words.RESERVED:
        return RuleError.at(span, f"`{word}` needs brackets", f"write `{word}(…)`")
    what, serving = WANTED.get(wanted, _ANY) if wanted else _ANY
    fitting = [name for name in here.values(serving) if name != word]
    if wanted is NUMBER and Reads.MEMORY in here.context.may_read and scope.variables:
        what = "no variable or param"
    ship = next((name for name in here.values({SHIP}) if name not in scope.names.declared), None)
    theirs = [words.THEIRS] if wanted is SHIP and here.has_theirs else []
    if PLACE in serving and _is_cell(word, scope):
        hint = f'a place takes quotes: "{word}"'
    elif ship and word in here.attributes():
        hint = f"write `{ship}.{word}`"
    elif word == "ship" and ship in fitting:
        hint = f"the loop's ship is `{ship}`"
        if "ships" in fitting:
            hint += ", and the whole fleet is `ships`"
    elif word == "ship" and wanted is SHIP:
        hint = _NAMED_BY_A_LOOP.format(word)
    elif word in ("players", "teams"):
        hint = f"no expression can read the setting; add `param {word} = 2` and `{word}: {word}`"
    elif near := suggest(word, [*fitting, *theirs]):
        hint = near
    elif here.context in (SETTING, REACH, SINKS, SIZE, FIXED) and suggest(word, [INHERITED]):
        hint = "a setting's earlier value is `inherited`"
    elif vocabulary.CALLS.get(word) in serving:
        hint = MAP if word == "map" else f"for the function, write `{word}(…)`"
    elif span.source.text.endswith(("// ", "//"), 0, span.start):
        hint = f"`//` divides; {COMMENT}"
    elif wanted is TRUTH:
        hint = "expected a condition, such as `count(ships) > 1`"
    elif fitting and (ship or wanted is not SHIP):
        hint = choices(word, fitting) + (", or a number" if wanted is NUMBER else "")
    elif wanted is NUMBER and scope.labels and word in scope.labels[None].columns:
        hint = _BY_NUMBER
    elif wanted is NUMBER:
        hint = f"write a number, or add `param {word} = …`"
    else:
        hint = _NAMED_BY_A_LOOP.format(word)
    return RuleError.at(span, f"{what} named `{word}`", hint)
