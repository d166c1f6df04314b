"""Loads a ruleset again with other values of its params.

`lint` uses this to tell a tool that a param merely switches off from one that can never be used.
A resolved ruleset has its params' values built in, so each variant takes a new load.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from fleetrules.budget import Budget
from fleetrules.language.overrides import Override, Overrides
from fleetrules.language.printer import Printer
from fleetrules.language.resolve import Analysis, Recipe, analyse
from fleetrules.language.sources import Finder
from fleetrules.language.symbols import Sort
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Param, Ruleset
from fleetrules.spans import Source, Span

# Each combination of values takes a load. A part of a condition that would need more is assumed to
# hold.
_MOST_COMBINATIONS = 64


class ParamVariants:
    """The variants of one ruleset that differ from it only in the values of params."""

    def __init__(self, ruleset: Ruleset, budget: Budget) -> None:
        self._text, self._budget = ruleset.text, budget
        self._values = {param.name: _values(param) for param in ruleset.declared_params}

    @cached_property
    def _analysis(self) -> Analysis:
        return _analysed(self._text, {})

    def of_tool(self, tool: str) -> Iterator[Ruleset | None]:
        """The ruleset under each combination of the params that the tool's `if` and `uses` read.

        A variant that does not load is None. Raises Undecided at the time-out.
        """
        merged = self._analysis.merged
        assert merged
        node = merged.named[tool]
        assert isinstance(node, s.Weapon | s.Move | s.Ability)
        params: set[str] = set()
        assumed: dict[Span, str] = {}
        for part, at_best in _switching(node):
            read = params | self._params_in(part)
            if math.prod(len(self._values[name]) for name in read) <= _MOST_COMBINATIONS:
                params = read
            else:
                assumed[part.span] = at_best
        text = Printer(rewritten=assumed).file(merged.files[0].statements)
        names = sorted(params)
        for values in product(*(self._values[name] for name in names)) if names or assumed else ():
            self._budget.check()
            yield _analysed(text, dict(zip(names, values, strict=True))).ruleset

    def _params_in(self, expression: s.Expr) -> set[str]:
        """The params that the expression reads, directly or through lets and regions."""
        merged, names = self._analysis.merged, self._analysis.scope.names
        assert merged
        found, waiting = set(), names.within(expression)
        while waiting:
            if (symbol := waiting.pop()) not in found:
                found.add(symbol)
                node = merged.named[symbol.name] if symbol.sort in (Sort.LET, Sort.REGION) else None
                if isinstance(node, s.Let | s.Region):
                    waiting += names.within(node.value)
        return {symbol.name for symbol in found if symbol.sort is Sort.PARAM}


def _analysed(text: str, params: dict[str, int]) -> Analysis:
    given = tuple(Override.given(name, value) for name, value in params.items())
    return analyse(Recipe((Source("", text),), Finder(), Overrides(params=given)))


def _values(param: Param) -> Sequence[int]:
    """The values to try for a param, the highest first.

    A long or open range is cut to one more than the limit, which shows that it is too long.
    """
    if isinstance(param.default, bool):
        return (True, False)
    if param.low is None or param.high is None:
        return range(_MOST_COMBINATIONS + 1)
    return range(param.high, param.low - 1, -1)[: _MOST_COMBINATIONS + 1]


def _switching(tool: s.Weapon | s.Move | s.Ability) -> Iterator[tuple[s.Expr, str]]:
    """Each expression that alone can switch the tool off, with a value that would leave it on."""
    for option in tool.options:
        if option.word == "uses":
            yield option.values[0], "1"
        elif option.word == "if":
            whole = s.ungrouped(option.values[0])
            parts: Sequence[s.Expr] = [whole]
            if isinstance(whole, s.Chain) and whole.operators[0] == "and":
                parts = whole.operands
            yield from ((part, "true") for part in parts)
