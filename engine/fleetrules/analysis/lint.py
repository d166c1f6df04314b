"""What an author would want to know: conflicts, rules that do nothing, and dead text."""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Literal

from fleetrules.budget import Budget
from fleetrules.check.report import Result
from fleetrules.check.salvage import Reading
from fleetrules.check.violations import violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import General, classify, negated
from fleetrules.compile.problem import Problem
from fleetrules.compile.ships import Ship
from fleetrules.errors import Span, Undecided, listing
from fleetrules.search.portfolio import find

Code = Literal["impossible", "redundant", "unused", "unreachable", "unknown"]


class Finding(Result):
    """`rules` names what it is about. The code `unknown` is a question left open."""

    code: Code
    rules: list[str]
    message: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code}: {self.message}"


def _finding(code: Code, names: list[str], message: str, span: Span) -> Finding:
    return Finding(code=code, rules=names, message=message, file=span.source.name, line=span.line)


def lint(compiled: Compiled, budget: Budget) -> Iterator[Finding]:
    ruleset = compiled.ruleset
    for name in ruleset.unused:
        sort = "param" if name in ruleset.params else "region"
        yield _finding("unused", [name], f"the {sort} `{name}` is never used", ruleset.spans[name])
    closed: dict[str, Span] = {}
    for line in ruleset.shots.lines:
        if earlier := closed.get(line.event):
            message = f"line {earlier.line} has no condition, so this `on` line is never used"
            yield _finding("unreachable", [f"on {line.event}"], message, line.span)
        elif line.condition is None:
            closed[line.event] = line.span
    try:
        yield from _Linter(compiled, budget).findings()
    except Undecided as error:
        message = f"could not tell whether any layout is valid: {error}"
        yield _finding("unknown", [], message, ruleset.spans["ruleset"])


def _crowded(ships: Collection[Ship]) -> bool:
    return any(a.reach & b.cells for a, b in combinations(ships, 2))


class _Linter:
    def __init__(self, compiled: Compiled, budget: Budget) -> None:
        self._compiled, self._budget = compiled, budget
        self._spans = compiled.ruleset.spans
        self._bare = Problem.bare(compiled)
        self._terms = {rule.name: rule.term for rule in compiled.ruleset.rules}
        self._conditions = {
            name: classify(term, self._bare.grounder, budget) for name, term in self._terms.items()
        }
        self._names = [*(["adjacency"] if compiled.keeps_apart else []), *self._terms]

    def _under(self, names: Collection[str]) -> Problem:
        conditions = [c for name in names for c in self._conditions.get(name, ())]
        return replace(self._bare.adding(conditions), apart="adjacency" in names)

    def _broken(self, problem: Problem, kept: Collection[str], budget: Budget) -> set[str] | None:
        """The rules that one of the problem's layouts breaks, by the checker. None: no layout."""
        choice = find(problem, budget)
        if choice is None:
            return None
        broken = {v.rule for v in violations_of(self._compiled, Reading(problem.layout(choice)))}
        if broken & {"board", "fleet", *kept}:
            raise AssertionError(f"a search found a layout that breaks {broken}")
        return broken

    def findings(self) -> Iterator[Finding]:
        if self._broken(self._under(self._names), self._names, self._budget) is None:
            yield self._conflict()
            return
        # Later rules go first, and a redundant one is left out from then on, so that all of the
        # rules reported can be removed together.
        kept = list(self._names)
        for left, name in reversed(list(enumerate(self._names, 1))):
            span = self._spans[name]
            if name == "adjacency" and span.source is not self._spans["ruleset"].source:
                continue
            others = [other for other in kept if other != name]
            budget = self._budget.share(min(1, 2 / left))
            try:
                if self._broken(self._breaking(name, others, budget), others, budget) is None:
                    kept = others
                    message = f"`{name}` rules out no layout that the other rules allow"
                    yield _finding("redundant", [name], message, span)
            except Undecided as error:
                message = f"could not tell whether `{name}` is redundant: {error}"
                yield _finding("unknown", [name], message, span)

    def _breaking(self, name: str, others: list[str], budget: Budget) -> Problem:
        problem = self._under(others)
        if name == "adjacency":
            return problem.adding([General(_crowded, lambda _: problem.grounder.crowded())])
        return problem.demanding([negated(self._terms[name])], budget)

    def _conflict(self) -> Finding:
        names, doubt = self._names, "; time ran out before a smaller set was found"
        with contextlib.suppress(Undecided):
            names, doubt = self._smallest_conflict(), ""
        if not names or names == ["adjacency"]:
            kept = f" with `{self._compiled.ruleset.adjacency}`" if names else ""
            reason = self._bare.obstacle or f"the fleet does not fit on the board{kept}"
            return _finding("impossible", ["fleet", *names], reason + doubt, self._spans["fleet"])
        quoted = listing([f"`{name}`" for name in names])
        message = f"no layout meets {quoted}{' together' if len(names) > 1 else ''}{doubt}"
        return _finding("impossible", names, message, self._spans[names[-1]])

    def _smallest_conflict(self) -> list[str]:
        """A conflict holds a rule that each layout breaks, so layouts found rule sets out."""
        breaks: list[set[str]] = []

        def hitting(size: int, chosen: frozenset[str]) -> frozenset[str] | None:
            self._budget.check()
            missed = min((b for b in breaks if not b & chosen), key=len, default=None)
            if missed is None or size == 0:
                return chosen if missed is None else None
            tries = (hitting(size - 1, chosen | {name}) for name in sorted(missed))
            return next((found for found in tries if found is not None), None)

        size = 0
        while True:
            chosen = hitting(size, frozenset())
            if chosen is None:
                size += 1
                continue
            names = [name for name in self._names if name in chosen]
            broken = None
            if names != self._names:
                broken = self._broken(self._under(names), names, self._budget)
            if broken is None:
                return names
            breaks.append(broken)
