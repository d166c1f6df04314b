"""What an author would want to know: conflicts, rules that do nothing, and dead text."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, zip_longest
from string import digits
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.salvage import Reading
from fleetrules.check.violations import violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import General, classify
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Term, negated
from fleetrules.proofs.findings import Finding, finding
from fleetrules.proofs.shot_lint import dead_text, hopeless, wrong_sides
from fleetrules.search.chooser import find
from fleetrules.wording import is_typo, listing

# Shorter words, as in `row_a` and `row_b` or `min` and `mid`, have another letter on purpose.
_SHORTEST_MISSPELT = 4


def lint(compiled: Compiled, budget: Budget) -> Iterator[Finding]:
    ruleset = compiled.ruleset
    for name in ruleset.unused:
        message = f"the {ruleset.sorts[name]} `{name}` is never used"
        yield finding("unused", [name], message, ruleset.spans[name])
    yield from dead_text(ruleset.shots)
    yield from wrong_sides(ruleset)
    try:
        yield from _misspelt(ruleset, budget)
        yield from _Linter(compiled, budget).findings()
    except Undecided as error:
        message = f"could not tell whether any layout is valid: {error}"
        yield finding("unknown", [], message, ruleset.spans["ruleset"])


def _misspelt(ruleset: Ruleset, budget: Budget) -> Iterator[Finding]:
    """New names that look like those of inherited things which the file leaves as they are."""
    spans, sorts = ruleset.spans, ruleset.sorts
    inherited = [name for name in sorts if spans[name].source is not spans["ruleset"].source]
    for name in ruleset.added:
        for other in inherited:
            if sorts[other] == sorts[name] and _looks_like(name, other):
                message = (
                    f"the {sorts[name]} `{name}` is added beside the inherited `{other}`; "
                    f"did you mean `{other}`, to replace it?"
                )
                yield finding("misspelt", [name, other], message, spans[name])
                break
        if inherited:
            budget.check()


def _looks_like(name: str, other: str) -> bool:
    """Whether they differ only in case and underscores, or by a typo in one of their words."""
    ours, theirs = name.casefold().split("_"), other.casefold().split("_")
    if "".join(ours) == "".join(theirs):
        return True
    differing = [(a, b) for a, b in zip_longest(ours, theirs, fillvalue="") if a != b]
    if len(differing) != 1:
        return False
    word, meant = differing[0]
    is_numbered = word.rstrip(digits) == meant.rstrip(digits)
    is_other_word = len(meant) < _SHORTEST_MISSPELT and set(word) != set(meant)
    return is_typo(word, meant) and not is_numbered and not is_other_word


def _crowded(ships: Collection[Placement]) -> bool:
    return any(a.reach & b.cells for a, b in combinations(ships, 2))


class _Found(NamedTuple):
    ships: Sequence[Placement]
    broken: set[str]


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

    def _found(self, problem: Problem, kept: Collection[str], budget: Budget) -> _Found | None:
        """One of the problem's layouts, if it has any. The checker must find `kept` unbroken."""
        choice = find(problem, budget)
        if choice is None:
            return None
        broken = {v.rule for v in violations_of(self._compiled, Reading(problem.layout(choice)))}
        if broken & {"board", "fleet", *kept}:
            raise AssertionError(f"a search found a layout that breaks {broken}")
        return _Found(problem.layout(choice), broken)

    def findings(self) -> Iterator[Finding]:
        valid = self._found(self._under(self._names), self._names, self._budget)
        if valid is None:
            yield self._conflict()
            return
        yield from hopeless(self._compiled.ruleset, partial(self._can_hold, valid.ships))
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
                if self._found(self._breaking(name, others, budget), others, budget) is None:
                    kept = others
                    message = f"`{name}` rules out no layout that the other rules allow"
                    yield finding("redundant", [name], message, span)
            except Undecided as error:
                message = f"could not tell whether `{name}` is redundant: {error}"
                yield finding("unknown", [name], message, span)

    def _can_hold(self, layout: Sequence[Placement], condition: Term) -> bool:
        """Whether some valid layout meets it. This one is tried first."""
        holds = closure(condition, self._compiled.topology)(Scene(layout))
        if holds or not condition.reads:
            return bool(holds)
        budget = self._budget.share(0.5)
        problem = self._under(self._names).demanding([condition], budget)
        return self._found(problem, self._names, budget) is not None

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
            return finding("impossible", ["fleet", *names], reason + doubt, self._spans["fleet"])
        quoted = listing([f"`{name}`" for name in names])
        message = f"no layout meets {quoted}{' together' if len(names) > 1 else ''}{doubt}"
        return finding("impossible", names, message, self._spans[names[-1]])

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
            found = None
            if names != self._names:
                found = self._found(self._under(names), names, self._budget)
            if found is None:
                return names
            breaks.append(found.broken)
