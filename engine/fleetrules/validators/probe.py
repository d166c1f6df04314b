"""`probe`: runs someone else's validator, and looks for boards that it judges wrongly."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.validators.boards import (
    RANDOM_LAYOUTS,
    edges,
    features,
    one_mark,
    sorts_of_miss,
    valid_layouts,
)
from fleetrules.validators.programs import Command, Failure, Function, Rows, quoted
from fleetrules.wording import plural

# The near misses of each sort with the fault anywhere, and with it at each edge, where validators
# most often go wrong.
_ANYWHERE, _AT_EACH_EDGE = 6, 3
_REJECTS = "rejects a valid board"


class Disagreement(Result):
    """One sort of mistake that a validator makes.

    Attributes:
        sort: The sort of mistake in words.
        reason: What is wrong with its answer for this board.
        board: A board that shows it, in rows of `*` and `0`.
        input: The text that the validator was given.
    """

    sort: str
    reason: str
    board: list[str]
    input: str

    def __str__(self) -> str:
        return "\n".join([f"{self.sort}: {self.reason}", *self.board])


class ProbeReport(Result):
    """What trying a validator has found. Agreement on all the boards is evidence, not proof.

    Attributes:
        boards: How many boards were tried.
        disagreements: Each sort of mistake that the validator made, once.
        doubt: An invalid board that a command seemed to reject, but may have crashed on.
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
    """A board to try. A near miss has the `reason` why it is invalid, a valid board `features`."""

    rows: Rows
    reason: str = ""
    features: frozenset[str] = frozenset()
    # Once it is tried: the error output that came with its rejection.
    errors: str = ""


def _groups(
    compiled: Compiled, rng: random.Random, budget: Budget
) -> Iterator[tuple[str, list[_Case]]]:
    """The boards in groups, each after the name of the mistake that it tests for."""
    yield (
        _REJECTS,
        [
            _Case(one_mark(Layout(compiled, ships).grid), features=features(compiled, ships))
            for ships in valid_layouts(compiled, RANDOM_LAYOUTS, rng, budget)
        ],
    )
    places = [compiled.topology.full] * _ANYWHERE + list(edges(compiled).values()) * _AT_EACH_EDGE
    for make, first in sorts_of_miss(compiled, rng, budget):
        found = [g.miss for g in (first, *map(make, places)) if g and g.plainly]
        cases = [_Case(one_mark(m.grid), "; ".join(map(str, m.violations))) for m in found]
        yield f"accepts a board where {first.miss.fault}", cases


def probe(
    compiled: Compiled, validator: Function | Command, seed: int, budget: Budget
) -> ProbeReport:
    # All boards are made first, so that the validator's time is not the search's.
    groups = list(_groups(compiled, random.Random(seed), budget))
    found: dict[str, Disagreement] = {}
    rejected_with_errors: list[_Case] = []
    reported_errors: set[str] = set()
    tried, size = 0, validator.boards_a_run

    def shown(sort: str, reason: str, boards: Sequence[Rows]) -> Disagreement:
        board = list(boards[0]) if len(boards) == 1 else []
        return Disagreement(sort=sort, reason=reason, board=board, input=validator.text(boards))

    for number, (sort, cases) in enumerate(groups):
        budget.report(number / len(groups))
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
        rejected_with_errors += [case for case in right if case.errors]
        if wrong:
            case = _likeliest_crash(wrong)
            reason = case.reason or _pattern(wrong, right)
            if case.errors:
                reason += f"; or it may have crashed, since {_crash_evidence(case)}"
                reported_errors.add(case.errors)
            found.setdefault(sort, shown(sort, reason, [case.rows]))
        if "hang" in found:
            break
    doubt = None
    # Error output that a disagreement has already quoted is not shown again.
    if rejected_with_errors := [
        case for case in rejected_with_errors if case.errors not in reported_errors
    ]:
        case = _likeliest_crash(rejected_with_errors)
        taken = f"{plural(len(rejected_with_errors), 'invalid board')} counted as rejected"
        doubt = shown("may have crashed", f"on {taken}, {_crash_evidence(case)}", [case.rows])
    return ProbeReport(boards=tried, disagreements=list(found.values()), doubt=doubt)


def _likeliest_crash(cases: list[_Case]) -> _Case:
    """The case with the most lines of error output, since a stack trace is longer than a reason."""
    return max(cases, key=lambda case: len(case.errors.splitlines()))


def _crash_evidence(case: _Case) -> str:
    return f"its exit status of 1 came with error output{quoted(case.errors)}"


def _narrowed(
    validator: Function | Command, boards: Sequence[Rows], failure: Failure
) -> tuple[str, Sequence[Rows]]:
    """The failure's message, and as few of the boards as still cause it.

    The input is halved for as long as one half fails alone. Each hang costs the whole time limit,
    so then only the first board is tried.
    """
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
    """The reason to give for rejected valid boards, with a feature that only they have, if any."""
    tried = len(rejected) + len(accepted)
    reason = f"this board breaks no rule; it rejects {len(rejected)} of {tried} valid boards"
    common = frozenset.intersection(*(case.features for case in rejected))
    telling = sorted(common.difference(*(case.features for case in accepted))) if accepted else []
    return reason + (f", just those with {telling[0]}" if telling else "")
