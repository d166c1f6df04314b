"""Works out which types and loop variables fit at a point of an expression, for editors.

The type checker tells what the whole expression should be, but may stop at a mistake before it
reaches the point. So this file carries the wanted type down the syntax tree by itself.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fleetrules.language import hints
from fleetrules.language.scope import COUNT, FIXED, LET, SIZE, Context, Scope
from fleetrules.language.symbols import Sort, Symbol
from fleetrules.language.typecheck import guess
from fleetrules.language.typecheck.calls import ITEMS
from fleetrules.model import syntax as s
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import CHOICES, FOLDS, FUNCTIONS, SET_OPERATORS

Variables = dict[Symbol, Type]
# The type of argument that these two words want.
_COLLECTIONS = {"count": Type.PLACES, "pairs": Type.SHIPS}
# What else some settings take, besides their words.
_WORDED = {"limit": Type.NUMBER, "equal_turns": Type.TRUTH}


class Expected(NamedTuple):
    """What may stand at a point of an expression. `types` is empty if any type would do."""

    types: frozenset[Type]
    variables: Variables
    context: Context
    scope: Scope

    @property
    def surroundings(self) -> hints.Surroundings:
        variables = {symbol.name: type_ for symbol, type_ in self.variables.items()}
        return hints.Surroundings(self.scope, self.context, variables)

    def term_of(self, node: s.Expr) -> Term | None:
        return guess(node, self.scope, self.variables)


def expected_at(nodes: Sequence[s.Node], scope: Scope) -> Expected:
    """What may stand in the place of the last node. Each of the nodes lies in the one before."""
    root = next(at for at, node in enumerate(nodes) if isinstance(node, s.Expr))
    # Each end of a roll's range is an expression of its own.
    is_range = isinstance(nodes[root], s.Range)
    if is_range and any(end.span in scope.wanted for end in nodes[root + 1 : root + 2]):
        root += 1
    wanted, context = scope.wanted.get(nodes[root].span) or _unchecked(nodes[root - 1])
    here = Expected(_only(wanted), {}, context, scope)
    for parent, child in pairwise(nodes[root:]):
        for loop in _loops_in_sight(parent, child):
            here = here._replace(variables=here.variables | _variables(loop, here))
        here = here._replace(types=_types(parent, child, here))
    return here


def _unchecked(owner: s.Node) -> tuple[Type | None, Context]:
    """The type and context for an expression that the type checker has not seen whole.

    That is so if it chooses a word or a count.
    """
    if isinstance(owner, s.Option) and owner.word == "count":
        return Type.NUMBER, COUNT
    if isinstance(owner, s.Setting) and owner.name.word in CHOICES:
        name = owner.name.word
        return (Type.PLACE, FIXED) if name == "land" else (_WORDED.get(name), SIZE)
    return None, LET


def _only(type_: Type | None) -> frozenset[Type]:
    return frozenset([type_] if type_ else [])


def _loops_in_sight(parent: s.Node, child: s.Node) -> Sequence[s.Loop]:
    if isinstance(parent, s.Loop):
        return [] if child is parent.over else [parent]
    if isinstance(parent, s.Fold) and child is not parent.name:
        earlier = (loop for loop in parent.loops if loop.span.end <= child.span.start)
        return parent.loops if child is parent.body else list(earlier)
    return []


def _variables(loop: s.Loop, here: Expected) -> Variables:
    """The loop's variables with their types. A loop with a mistake is taken to be over ships."""
    over = here.term_of(loop.over)
    type_ = ITEMS[over.type][0] if over and over.type in ITEMS else Type.SHIP
    return {Symbol(name.word, Sort.VARIABLE, name.span): type_ for name in loop.names}


def _types(parent: s.Node, child: s.Node, here: Expected) -> frozenset[Type]:
    match parent:
        case s.Unary(operator=operator):
            return _only(Type.TRUTH if operator == "not" else Type.NUMBER)
        case s.Conditional() if child is parent.condition:
            return _only(Type.TRUTH)
        case s.List():
            return _only(Type.PLACE)
        case s.Attribute() if child is parent.owner:
            return frozenset([Type.SHIP, Type.PLACE])
        case s.Loop():
            return _only(Type.PLACES if child is parent.over else Type.TRUTH)
        case s.Fold(name=name) if child is parent.body:
            return _only(FOLDS.get(name.word, (None,))[0])
        case s.Call(name=name) if child is not parent.name:
            return _of_argument(name.word, _index(child, parent.arguments))
        case s.Chain():
            return _of_operand(parent, _index(child, parent.operands), here)
    return here.types


def _index(child: s.Node, among: Sequence[s.Node]) -> int:
    return next(at for at, node in enumerate(among) if node is child)


def _of_argument(word: str, at: int) -> frozenset[Type]:
    """The types for the argument at this index. A loop without its `for` yet looks like a call."""
    if word in FUNCTIONS:
        return frozenset(type_ for f in FUNCTIONS[word] for type_ in f.parameters[at : at + 1])
    return _only(_COLLECTIONS.get(word) or FOLDS.get(word, (None,))[0])


def _of_operand(chain: s.Chain, at: int, here: Expected) -> frozenset[Type]:
    operator = chain.operators[0]
    if operator in ("and", "or"):
        return _only(Type.TRUTH)
    if operator in SET_OPERATORS and here.types & {Type.SHIPS, Type.PLACES}:
        return _only(Type.SHIPS)
    others = [here.term_of(node) for number, node in enumerate(chain.operands) if number != at]
    wanted = hints.operand_type(chain, at, others)
    # A ship compares with a place by its cells.
    return _only(Type.PLACE if wanted is Type.SHIP else wanted)
