"""What to say of a name that stands for nothing, or of a value of the wrong type."""

import re
from collections.abc import Mapping, Sequence

from fleetrules.errors import RuleError
from fleetrules.language.scope import Context, Scope
from fleetrules.language.slips import COMMENT
from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.wording import choices, suggest

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES, DIRECTION = Type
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
    (PLACES, PLACE): "take one, as in `row(1)`, or loop over them",
}
_BY_NUMBER = "rows and columns go by number, from 1"
_SORTS = {"ship kind": SHIPS, "region": PLACE, "param": NUMBER}
# The type of each of the language's own values, and what it looks at.
_VALUES = {
    "ships": (SHIPS, Reads.FLEET),
    "own": (SHIPS, Reads.OWN),
    "ship": (SHIP, Reads.SHIP),
    "cell": (PLACE, Reads.CELL),
    **dict.fromkeys(("edge", "corners", "land"), (PLACE, Reads.NOTHING)),
    **dict.fromkeys(("rows", "columns"), (PLACES, Reads.NOTHING)),
    **dict.fromkeys(("true", "false"), (TRUTH, Reads.NOTHING)),
}
# Where each type is wanted: what a name there would be, and the types that would serve.
# PLACES is wanted by a loop, which takes ships too.
_WANTED = {
    NUMBER: ("no param", {NUMBER}),
    TRUTH: ("nothing", {TRUTH}),
    SHIP: ("no ship", {SHIP}),
    SHIPS: ("no ship kind", {SHIPS}),
    PLACES: ("no ship kind", {SHIPS, PLACES}),
    PLACE: ("no region or ship kind", {PLACE, SHIP, SHIPS}),
    TEXT: ("nothing", {NUMBER, TRUTH, PLACE, SHIP}),
}


def mismatch(term: Term, wanted: Type) -> RuleError:
    hint = _CONVERSIONS.get((term.type, wanted), "")
    return RuleError.at(term.span, f"expected {wanted.value}, but this is {term.type.value}", hint)


def misplaced_text(node: s.Text, wanted: Type) -> RuleError:
    """For text where a number or a condition is wanted."""
    is_value = node.value.isdecimal() if wanted is NUMBER else node.value in ("true", "false")
    hint = "leave the quotes out" if is_value else _BY_NUMBER if wanted is NUMBER else ""
    return RuleError.at(node.span, f"expected {wanted.value}, but this is text", hint)


def no_place(text: str, scope: Scope) -> str:
    """A hint on text that names no cells."""
    if text in scope.declared or text in words.VALUES:
        return "a name takes no quotes"
    ends = re.split(r"-|\.\.| to ", text)
    if len(ends) == 2 and all(scope.labels[None].find(end) is not None for end in ends):
        return f'a rectangle is written "{":".join(ends)}"'
    return ""


def operand_type(chain: s.Chain, at: int, others: Sequence[Term | None]) -> Type | None:
    """The type that an operand should have, going by its operator and the other operands."""
    operator = chain.operators[max(0, at - 1)]
    if operator in ("|", "&", "in", "not in"):
        return PLACE
    if operator not in ("==", "!=", "-"):
        return NUMBER
    return next((PLACE if term.type is SHIPS else term.type for term in others if term), None)


def attributes(scope: Scope, context: Context) -> dict[str, Type]:
    """What may follow a ship and a dot here."""
    found = words.ATTRIBUTES | (words.SHOT_ATTRIBUTES if Reads.DAMAGE in context.may_read else {})
    return found | {name: NUMBER for kind in scope.kinds for name in kind.numbers}


def functions(word: str, wanted: Type | None) -> str:
    """A hint on a call of an unknown function."""
    results = {name: signatures[0].result for name, signatures in words.FUNCTIONS.items()}
    results |= {name: result for name, (_, result) in words.FOLDS.items()} | {"pairs": PAIRS}
    if word in words.ATTRIBUTES or word in words.SHOT_ATTRIBUTES:
        return f"it follows a ship, as in `s.{word}`"
    return choices(word, [name for name in results if results[name] is wanted] or results)


def _values(variables: Mapping[str, Type], scope: Scope, context: Context) -> dict[str, Type]:
    """The names that have a value here, the author's own first."""
    declared = {
        name: (_SORTS[sort], Reads.FLEET if sort == "ship kind" else Reads.NOTHING)
        for name, sort in scope.declared.items()
        if sort in _SORTS
    }
    return dict(variables) | {
        name: type_
        for name, (type_, reads) in (declared | _VALUES).items()
        if name not in variables
        and reads in context.may_read
        and (context.has_board or type_ is NUMBER)
    }


def unknown_name(
    node: s.Name, wanted: Type | None, variables: Mapping[str, Type], scope: Scope, context: Context
) -> RuleError:
    word, span = node.word, node.span
    if word in words.KEYWORDS:
        return RuleError.at(span, f"expected a value before `{word}`")
    if word in words.RESERVED:
        return RuleError.at(span, f"`{word}` needs brackets", f"write `{word}(…)`")
    what, serving = _WANTED.get(wanted or PAIRS, ("nothing", set(Type)))
    values = _values(variables, scope, context)
    fitting = [name for name, type_ in values.items() if type_ in serving]
    ship = next((name for name, type_ in values.items() if type_ is SHIP), None)
    if PLACE in serving and scope.labels and scope.labels[None].find(word) is not None:
        hint = f'a place takes quotes: "{word}"'
    elif ship and word in attributes(scope, context):
        hint = f"write `{ship}.{word}`"
    elif near := suggest(word, fitting):
        hint = near
    elif span.source.text.endswith(("// ", "//"), 0, span.start):
        hint = f"`//` divides; {COMMENT}"
    elif wanted is TRUTH:
        hint = "expected a condition, such as `count(ships) > 1`"
    elif fitting:
        hint = choices(word, fitting) + (", or a number" if wanted is NUMBER else "")
    elif wanted is NUMBER and scope.labels and word in scope.labels[None].columns:
        hint = _BY_NUMBER
    elif wanted is NUMBER:
        hint = f"write a number, or add `param {word} = …`"
    else:
        hint = f"a loop gives a ship its name, as in `all(… for {word} in ships)`"
    return RuleError.at(span, f"{what} named `{word}`", hint)
