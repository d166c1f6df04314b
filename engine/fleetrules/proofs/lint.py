"""`lint`: finds likely mistakes in a ruleset that loads.

Some show in the text, such as a name that is never used or looks misspelt. Others take a search:
rules that no layout can meet, and rules that rule nothing out. The checks on the `shots` block are
in `shot_lint.py`.
"""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import combinations, zip_longest
from string import digits

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import General
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.language.evaluate import Scene, closure
from fleetrules.layouts.subsets import RuleSubsets, some_layout
from fleetrules.model import words
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Call, Term, negated
from fleetrules.proofs.findings import Finding, finding
from fleetrules.proofs.shot_lint import dead_text, hidden_effects, unreachable, wrong_sides
from fleetrules.spans import Span
from fleetrules.wording import is_typo, listing

# Shorter words, as in `row_a` and `row_b` or `min` and `mid`, have another letter on purpose.
_SHORTEST_MISSPELT = 4


def lint(compiled: Compiled, budget: Budget) -> Iterator[Finding]:
    ruleset = compiled.ruleset
    for name in ruleset.unused:
        message = f"the {ruleset.sorts[name]} `{name}` is never used"
        yield finding("unused", [name], message, ruleset.spans[name])
    yield from dead_text(ruleset.shots)
    yield from hidden_effects(ruleset)
    yield from wrong_sides(ruleset)
    yield from _touches_edge(ruleset)
    try:
        yield from _misspelt(ruleset, budget)
        yield from _Linter(compiled, budget).findings()
    except Undecided as error:
        message = f"could not tell whether any layout is valid: {error}"
        yield finding("unknown", [], message, ruleset.spans["ruleset"])


def _touches_edge(ruleset: Ruleset) -> Iterator[Finding]:
    """Reports each `touches` with `edge`, which reads as "lies on the edge" but is not that."""
    terms = [let.term for let in ruleset.lets.values()]
    terms += [*(rule.term for rule in (*ruleset.rules, *ruleset.claims)), *ruleset.shots.terms()]
    # A let is written out at each use, but only its own text is reported.
    written: dict[Span, Call] = {}
    for part in (part for term in terms for part in term.walk()):
        if isinstance(part, Call) and part.function is words.TOUCHES:
            for edge in (arg.span for arg in part.args if arg.span.text == "edge"):
                written.setdefault(edge, part)
    for call in written.values():
        message = (
            "`touches` with `edge` is true of a ship one cell inland, since the edge is a ring of "
            "cells; did you mean `overlaps`?"
        )
        yield finding("misleading", ["touches"], message, call.span)


def _misspelt(ruleset: Ruleset, budget: Budget) -> Iterator[Finding]:
    """Reports new names that look like inherited ones, which they were likely meant to replace."""
    spans, sorts = ruleset.spans, ruleset.sorts
    for added in ruleset.added:
        name, inherited = added.name, [n for n in sorts if spans[n].source in added.below]
        for other in inherited:
            if sorts[other] == added.sort and _looks_like(name, other):
                message = (
                    f"the {added.sort} `{name}` is added beside the inherited `{other}`; "
                    f"did you mean `{other}`, to replace it?"
                )
                if added.is_passed_over:
                    message = (
                        f"this line is passed over, since no kind `{name}` is inherited; "
                        f"did you mean `{other}`?"
                    )
                yield finding("misspelt", [name, other], message, added.span)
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
    """Whether two of the ships are closer than the adjacency rule allows."""
    return any(a.reach & b.cells for a, b in combinations(ships, 2))


class _Linter:
    """The checks that take a search: for impossible, unreachable and redundant rules."""

    def __init__(self, compiled: Compiled, budget: Budget) -> None:
        self._compiled, self._budget = compiled, budget
        self._spans = compiled.ruleset.spans
        self._terms = {rule.name: rule.term for rule in compiled.ruleset.rules}
        self._subsets = RuleSubsets(compiled, budget)
        self._under, self._names = self._subsets.under, self._subsets.names

    def findings(self) -> Iterator[Finding]:
        valid = some_layout(self._under(self._names), self._names, self._budget)
        if valid is None:
            yield self._conflict()
            return
        can_hold = partial(self._can_hold, valid.ships)
        yield from unreachable(self._compiled.ruleset, can_hold, self._budget)
        # Later rules go first, and a redundant one is left out from then on, so that all of the
        # rules reported can be removed together.
        kept = list(self._names)
        for left, name in reversed(list(enumerate(self._names, 1))):
            span = self._spans[name]
            if name == "adjacency" and span.source is not self._spans["ruleset"].source:
                continue
            others = [other for other in kept if other != name]
            # Most rules are settled at once, so each may take twice its even share of the time.
            budget = self._budget.share(min(1, 2 / left))
            try:
                if some_layout(self._breaking(name, others, budget), others, budget) is None:
                    kept = others
                    message = f"`{name}` rules out no layout that the other rules allow"
                    yield finding("redundant", [name], message, span)
            except Undecided as error:
                message = f"could not tell whether `{name}` is redundant: {error}"
                yield finding("unknown", [name], message, span)

    def _can_hold(self, layout: Sequence[Placement], condition: Term) -> bool:
        """Whether some valid layout meets the condition. `layout` is a valid one to try first."""
        holds = closure(condition, self._compiled.topology)(Scene(layout))
        if holds or not condition.reads:
            return bool(holds)
        budget = self._budget.share(0.5)
        problem = self._under(self._names).demanding([condition], budget)
        return some_layout(problem, self._names, budget) is not None

    def _breaking(self, name: str, others: list[str], budget: Budget) -> Problem:
        """The problem whose layouts keep the `others` and break the rule `name`."""
        problem = self._under(others)
        if name == "adjacency":
            return problem.adding([General(_crowded, lambda _: problem.grounder.crowded())])
        return problem.demanding([negated(self._terms[name])], budget)

    def _conflict(self) -> Finding:
        """The finding for rules with no layout. It names as few of them as still conflict."""
        names, doubt = self._names, "; time ran out before a smaller set was found"
        with contextlib.suppress(Undecided):
            names, doubt = self._subsets.smallest_conflict(self._budget), ""
        if not names or names == ["adjacency"]:
            kept = f" with `{self._compiled.ruleset.adjacency}`" if names else ""
            reason = self._subsets.bare.obstacle or f"the fleet does not fit on the board{kept}"
            return finding("impossible", ["fleet", *names], reason + doubt, self._spans["fleet"])
        quoted = listing([f"`{name}`" for name in names])
        message = f"no layout meets {quoted}{' together' if len(names) > 1 else ''}{doubt}"
        return finding("impossible", names, message, self._spans[names[-1]])
