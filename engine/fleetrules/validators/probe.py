"""Looks for boards on which another validator disagrees with a ruleset."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.validators.programs import Command, Failure, Function, Rows, quoted
from fleetrules.validators.trials import (
    VALID,
    edges,
    features,
    one_mark,
    sorts_of_miss,
    valid_layouts,
)
from fleetrules.wording import plural

_ANYWHERE, _AT_EACH_EDGE = 6, 3
_REJECTS = "rejects a valid board"


class Disagreement(Result):
    """One sort of mistake, with a board of `*` and `0` that shows it and the input it was in."""

    sort: str
    reason: str
    board: list[str]
    input: str

    def __str__(self) -> str:
        return "\n".join([f"{self.sort}: {self.reason}", *self.board])


class ProbeReport(Result):
    """`boards` is how many were tried. Agreement on all of them is evidence, not proof.

    `doubt` shows an invalid board that a command seemed to reject, but may have crashed on.
    """

    boards: int
    disagreements: list[Disagreement]
    doubt: Disagreement | None = None

    def __str__(self) -> str:
        found = plural(len(self.disagreements), "sort") + " of" if self.disagreements else "no"
        summary = f"{found} disagreement on {plural(self.boards, 'board')}"
        shown = [*self.disagreements, self.doubt] if self.doubt else self.disagreements
        return "\n\n".join([*map(str, shown), summary])


class _Case(NamedTuple):
    rows: Rows
    reason: str = ""
    features: frozenset[str] = frozenset()
    # Once it is tried: the error output that came with its rejection.
    errors: str = ""


def _suites(
    checker: Checker, rng: random.Random, budget: Budget
) -> Iterator[tuple[str, list[_Case]]]:
    compiled = checker.compiled
    yield (
        _REJECTS,
        [
            _Case(one_mark(Layout(compiled, ships).grid), features=features(compiled, ships))
            for ships in valid_layouts(checker, VALID, rng, budget)
        ],
    )
    places = [compiled.topology.full] * _ANYWHERE + list(edges(compiled).values()) * _AT_EACH_EDGE
    for make, first in sorts_of_miss(checker, rng, budget):
        found = [g.miss for g in (first, *map(make, places)) if g and g.plainly]
        cases = [_Case(one_mark(m.grid), "; ".join(map(str, m.violations))) for m in found]
        yield f"accepts a board where {first.miss.fault}", cases


def probe(
    checker: Checker, validator: Function | Command, seed: int, budget: Budget
) -> ProbeReport:
    # All boards are made first, so that the validator's time is not the search's.
    suites = list(_suites(checker, random.Random(seed), budget))
    found: dict[str, Disagreement] = {}
    doubtful: list[_Case] = []
    told: set[str] = set()
    tried, size = 0, validator.boards_a_run

    def shown(sort: str, reason: str, boards: Sequence[Rows]) -> Disagreement:
        board = list(boards[0]) if len(boards) == 1 else []
        return Disagreement(sort=sort, reason=reason, board=board, input=validator.text(boards))

    for number, (sort, cases) in enumerate(suites):
        budget.report(number / len(suites))
        right: list[_Case] = []
        wrong: list[_Case] = []
        for start in range(0, len(cases), size):
            batch = cases[start : start + size]
            boards = [case.rows for case in batch]
            tried += len(boards)
            try:
                for case, (valid, errors) in zip(batch, validator.verdicts(boards), strict=True):
                    agrees = valid == (sort == _REJECTS)
                    (right if agrees else wrong).append(case._replace(errors=errors))
            except Failure as failure:
                if failure.sort not in found:
                    narrowed = _narrowed(validator, boards, failure)
                    found[failure.sort] = shown(failure.sort, *narrowed)
                break
            if wrong and sort != _REJECTS:
                break
        doubtful += [case for case in right if case.errors]
        if wrong:
            case = _loudest(wrong)
            reason = case.reason or _pattern(wrong, right)
            if case.errors:
                reason += f"; or it may have crashed, since {_ending(case)}"
                told.add(case.errors)
            found.setdefault(sort, shown(sort, reason, [case.rows]))
        if "hang" in found:
            break
    doubt = None
    # A program that fails in one way on every board needs no second telling.
    if doubtful := [case for case in doubtful if case.errors not in told]:
        case = _loudest(doubtful)
        taken = f"{plural(len(doubtful), 'invalid board')} counted as rejected"
        doubt = shown("may have crashed", f"on {taken}, {_ending(case)}", [case.rows])
    return ProbeReport(boards=tried, disagreements=list(found.values()), doubt=doubt)


def _loudest(cases: list[_Case]) -> _Case:
    """The first with the most lines of error output, since a trace is longer than a reason."""
    return max(cases, key=lambda case: len(case.errors.splitlines()))


def _ending(case: _Case) -> str:
    return f"its exit status of 1 came with error output{quoted(case.errors)}"


def _narrowed(
    validator: Function | Command, boards: Sequence[Rows], failure: Failure
) -> tuple[str, Sequence[Rows]]:
    """Halve the input for as long as one half fails alone. A hang is too slow for many tries."""
    tries = (
        [boards[:1]]
        if failure.sort == "hang"
        else [boards[: len(boards) // 2], boards[len(boards) // 2 :]]
    )
    for part in tries if len(boards) > 1 else ():
        try:
            validator.verdicts(part)
        except Failure as again:
            if again.sort == failure.sort:
                return _narrowed(validator, part, again)
    return str(failure), boards


def _pattern(rejected: list[_Case], accepted: list[_Case]) -> str:
    tried = len(rejected) + len(accepted)
    reason = f"this board breaks no rule; it rejects {len(rejected)} of {tried} valid boards"
    common = frozenset.intersection(*(case.features for case in rejected))
    telling = sorted(common.difference(*(case.features for case in accepted))) if accepted else []
    return reason + (f", just those with {telling[0]}" if telling else "")
