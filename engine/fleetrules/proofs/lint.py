"""`lint`: finds likely mistakes in a ruleset that loads.

Some show in the text, such as a name that is never used or looks misspelt. Others take a search:
rules that no layout can meet, and rules that rule nothing out. The checks on the `shots` block are
in `shot_lint.py` and `repair_lint.py`. Every player is covered, whichever one is chosen.
"""

from collections.abc import Collection, Iterator
from itertools import combinations, zip_longest
from string import digits

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import General
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.layouts.subsets import RuleSubsets, some_layout
from fleetrules.model import words
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Call, negated
from fleetrules.proofs.findings import Finding, finding, true_of
from fleetrules.proofs.playable import Layouts, Prospects
from fleetrules.proofs.repair_lint import unlimited_repairs
from fleetrules.proofs.shot_lint import (
    dead_text,
    empty_turns,
    hidden_effects,
    unreachable,
    wrong_sides,
)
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
    yield from empty_turns(ruleset)
    yield from unlimited_repairs(ruleset)
    yield from _touches_edge(ruleset)
    try:
        yield from _misspelt(ruleset, budget)
        yield from _searched(compiled, budget)
    except Undecided as error:
        yield _no_verdict(ruleset, error)


def _touches_edge(ruleset: Ruleset) -> Iterator[Finding]:
    """Reports each `touches` with `edge`, which reads as "lies on the edge" but is not that."""
    terms = [let.term for let in ruleset.lets.values()]
    for rule in (*ruleset.rules, *ruleset.claims):
        terms += rule.by_player or [rule.term]
    terms += ruleset.shots.terms()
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


def _searched(compiled: Compiled, budget: Budget) -> Iterator[Finding]:
    """The checks that take a search: for impossible, unreachable and redundant rules."""
    ruleset = compiled.ruleset
    fleets = {own.ruleset.player or 0: _Fleet(own, budget) for own in compiled.each_fleet}
    valid: dict[int, Layouts] = {}
    # Fleets may have the same fault, which is then told once. The key is the finding as text.
    faults: dict[str, tuple[Finding, list[int]]] = {}
    for done, (first, fleet) in enumerate(fleets.items()):
        found = fleet.layouts(budget.share(1 / (len(fleets) - done)))
        if isinstance(found, Layouts):
            valid[first] = found
        else:
            faults.setdefault(str(found), (found, []))[1].extend(ruleset.players_like(first))
    for fault, players in faults.values():
        yield true_of(fault, players, ruleset.shots.players)
    if not faults:
        yield from unreachable(ruleset, Prospects(ruleset, valid), budget)
        yield from _redundant(ruleset, list(fleets.values()), budget)


def _no_verdict(ruleset: Ruleset, error: Undecided) -> Finding:
    message = f"could not tell whether any layout is valid: {error}"
    return finding("unknown", [], message, ruleset.spans["ruleset"])


def _redundant(ruleset: Ruleset, fleets: list["_Fleet"], budget: Budget) -> Iterator[Finding]:
    """Reports the rules that rule out nothing for any player.

    Later rules go first, and a redundant one is left out from then on, so that all of the rules
    reported can be removed together.
    """
    kept = names = fleets[0].names
    for left, name in reversed(list(enumerate(names, 1))):
        span = ruleset.spans[name]
        if name == "adjacency" and span.source is not ruleset.spans["ruleset"].source:
            continue
        others = [other for other in kept if other != name]
        # Most rules are settled at once, so each may take twice its even share of the time.
        share = budget.share(min(1, 2 / left))
        try:
            if not any(fleet.needs(name, others, share) for fleet in fleets):
                kept = others
                message = f"`{name}` rules out no layout that the other rules allow"
                message += ", for any player" if ruleset.fleets_differ else ""
                yield finding("redundant", [name], message, span)
        except Undecided as error:
            message = f"could not tell whether `{name}` is redundant: {error}"
            yield finding("unknown", [name], message, span)


class _Fleet:
    """The searches among the layouts of one player's fleet. `names` are those of its rules."""

    def __init__(self, compiled: Compiled, budget: Budget) -> None:
        self._compiled, self._spans = compiled, compiled.ruleset.spans
        self._terms = {rule.name: rule.term for rule in compiled.ruleset.rules}
        self._subsets = RuleSubsets(compiled, budget)
        self._under, self.names = self._subsets.under, self._subsets.names

    def layouts(self, budget: Budget) -> Layouts | Finding:
        """Its valid layouts, or else the finding that there are none or that this is unknown."""
        problem = self._under(self.names)
        try:
            valid = some_layout(problem, self.names, budget)
        except Undecided as error:
            return _no_verdict(self._compiled.ruleset, error)
        return self._conflict(budget) if valid is None else Layouts(problem, valid.ships)

    def needs(self, name: str, others: list[str], budget: Budget) -> bool:
        """Whether the rule `name` rules out a layout that the `others` allow."""
        return some_layout(self._breaking(name, others, budget), others, budget) is not None

    def _breaking(self, name: str, others: list[str], budget: Budget) -> Problem:
        """The problem whose layouts keep the `others` and break the rule `name`."""
        problem = self._under(others)
        if name == "adjacency":
            return problem.adding([General(_crowded, lambda _: problem.grounder.crowded())])
        return problem.demanding([negated(self._terms[name])], budget)

    def _conflict(self, budget: Budget) -> Finding:
        """The finding for rules with no layout. It names as few of them as still conflict."""
        try:
            names, doubt = self._subsets.smallest_conflict(budget), ""
        except Undecided as error:
            names, doubt = self.names, f"; could not tell whether a smaller set conflicts: {error}"
        if not names or names == ["adjacency"]:
            kept = f" with `{self._compiled.ruleset.adjacency}`" if names else ""
            reason = self._subsets.bare.obstacle or f"the fleet does not fit on the board{kept}"
            return finding("impossible", ["fleet", *names], reason + doubt, self._spans["fleet"])
        quoted = listing([f"`{name}`" for name in names])
        message = f"no layout meets {quoted}{' together' if len(names) > 1 else ''}{doubt}"
        return finding("impossible", names, message, self._spans[names[-1]])
