"""Solutions that say where their puzzles came from."""

from collections.abc import Iterator
from typing import Any

from fleetrules.api.inputs import givens_of
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.errors import Undecided
from fleetrules.formats.given import Given
from fleetrules.puzzles.solitaire import Solution, solve


def solution(checker: Checker, given: Given, count: bool, budget: Budget) -> Solution:
    found = solve(checker, given, count, budget)
    if not found.solution and not found.unknown:
        given.refuse_if_all_known()
    return _of_puzzle(found, given)


def solutions(checker: Checker, source: Any, count: bool, budget: Budget) -> Iterator[Solution]:
    """Each puzzle has the whole time-out."""
    for given in givens_of(checker, source):
        try:
            found = solution(checker, given, count, budget.renewed())
        except Undecided as error:
            found = _of_puzzle(Solution(solution=None, unknown=True, reason=str(error)), given)
        yield found


def _of_puzzle(found: Solution, given: Given) -> Solution:
    return found.model_copy(update={"file": given.file, "line": given.line, "fleet": given.fleet})
