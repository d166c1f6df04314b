"""Solves the puzzles that a caller gives to `Rules.solve` and `Rules.solve_each`."""

from collections.abc import Iterable, Iterator

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import BoardError, Undecided
from fleetrules.formats.given import Given
from fleetrules.puzzles.solution import Solution
from fleetrules.puzzles.solving import note_on, solve, with_origin


def solution(
    compiled: Compiled, given: Given, count: bool, explain: bool, budget: Budget
) -> Solution:
    """Solves one puzzle. Where the user seems to have made a mistake, the error says which."""
    try:
        found = solve(compiled, given, count, explain, budget)
    except BoardError as error:
        raise BoardError("; ".join(filter(None, [str(error), note_on(compiled, given)]))) from None
    if not found.solution and not found.unknown:
        given.refuse_if_all_known()
    return found


def solutions(
    compiled: Compiled, puzzles: Iterable[Given], count: bool, explain: bool, budget: Budget
) -> Iterator[Solution]:
    """Solves the puzzles in turn. Each has the whole time-out, and is `unknown` past it."""
    for given in puzzles:
        try:
            found = solution(compiled, given, count, explain, budget.renewed())
        except Undecided as error:
            unknown = Solution(solution=None, unknown=True, reason=str(error))
            found = with_origin(unknown, compiled, given)
        yield found
