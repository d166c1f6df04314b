"""The symbol table, which says what each name in a rule file stands for. names.py fills it in."""

from dataclasses import dataclass, field
from enum import StrEnum

from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.spans import Span


class Sort(StrEnum):
    """What a name can stand for, as messages put it."""

    KIND = "ship kind"
    PARAM = "param"
    REGION = "region"
    LET = "let"
    VAR = "variable"
    WEAPON = "weapon"
    MOVE = "move"
    ABILITY = "ability"
    RULE = "rule"
    CLAIM = "claim"
    VARIABLE = "loop variable"
    NUMBER = "`with` number"
    # These are only ever built in.
    VALUE = "value"
    FUNCTION = "function"
    ATTRIBUTE = "attribute"
    EVENT = "event"

    @property
    def has_value(self) -> bool:
        """Whether such a name can stand in any expression.

        A weapon, a move or an ability does not count, since it is a condition only in `on` lines.
        """
        return self in _WITH_VALUES


_WITH_VALUES = {Sort.KIND, Sort.PARAM, Sort.REGION, Sort.LET, Sort.VAR, Sort.VARIABLE, Sort.VALUE}
# What a player can use in place of a plain shot.
TOOLS = (Sort.WEAPON, Sort.MOVE, Sort.ABILITY)


SORTS: dict[type[s.Named], Sort] = {
    s.Kind: Sort.KIND,
    s.Param: Sort.PARAM,
    s.Region: Sort.REGION,
    s.Let: Sort.LET,
    s.Var: Sort.VAR,
    s.Weapon: Sort.WEAPON,
    s.Move: Sort.MOVE,
    s.Ability: Sort.ABILITY,
    s.Rule: Sort.RULE,
    s.Claim: Sort.CLAIM,
}


@dataclass(frozen=True)
class Symbol:
    """What a name stands for: a declaration, a loop variable or a word of the language."""

    name: str
    sort: Sort
    # Its name where it is declared; None for a word of the language.
    span: Span | None = None


THEIRS = Symbol(words.THEIRS, Sort.VALUE)


def symbol_of(node: s.Named) -> Symbol:
    return Symbol(node.name.word, SORTS[type(node)], node.name.span)


@dataclass
class Names:
    """The symbol table of a ruleset: its symbols, and the symbol for each use of a name."""

    # The ruleset's one set of names, and the `with` numbers, which have a set of their own.
    declared: dict[str, Symbol] = field(default_factory=dict)
    numbers: dict[str, Symbol] = field(default_factory=dict)
    # All that authors declare, loop variables and what is dropped included.
    symbols: list[Symbol] = field(default_factory=list)
    # Each other place where a name is written. A name that stands for nothing is left out.
    references: dict[Span, Symbol] = field(default_factory=dict)
    # What expressions refer to.
    used: set[Symbol] = field(default_factory=set)

    def of_sort(self, *sorts: Sort) -> list[str]:
        return [name for name, symbol in self.declared.items() if symbol.sort in sorts]

    def within(self, expression: s.Expr) -> list[Symbol]:
        """What the expression refers to."""
        spans = (node.span for node in s.walk(expression) if isinstance(node, s.Name))
        return [self.references[span] for span in spans if span in self.references]
