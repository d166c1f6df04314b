"""Solutions that say where their puzzles came from."""

from collections.abc import Iterator
from typing import Any

from fleetrules.api.inputs import givens_of
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.errors import BoardError, Undecided
from fleetrules.formats.given import Given
from fleetrules.model.rulebook import full_name
from fleetrules.puzzles.solving import Solution, solve
from fleetrules.wording import shorten


def solution(
    checker: Checker, given: Given, count: bool, explain: bool, budget: Budget
) -> Solution:
    try:
        found = solve(checker, given, count, explain, budget)
    except BoardError as error:
        raise BoardError("; ".join(filter(None, [str(error), note_on(checker, given)]))) from None
    if not found.solution and not found.unknown:
        given.refuse_if_all_known()
    return _of_puzzle(found, checker, given)


def solutions(
    checker: Checker, source: Any, count: bool, explain: bool, budget: Budget
) -> Iterator[Solution]:
    """Each puzzle has the whole time-out."""
    for given in givens_of(checker, source):
        try:
            found = solution(checker, given, count, explain, budget.renewed())
        except Undecided as error:
            unknown = Solution(solution=None, unknown=True, reason=str(error))
            found = _of_puzzle(unknown, checker, given)
        yield found


def _of_puzzle(found: Solution, checker: Checker, given: Given) -> Solution:
    sizes = tuple(len(shape.cells) for shape in given.fleet) if given.fleet else None
    origin = {
        "file": given.file,
        "line": given.line,
        "fleet": sizes,
        "note": note_on(checker, given),
    }
    return found.model_copy(update=origin)


def note_on(checker: Checker, given: Given) -> str | None:
    ruleset = checker.compiled.ruleset
    if given.fleet or given.ruleset in ("", full_name(ruleset)):
        return None
    if given.ruleset == ruleset.name and not ruleset.layout_settings:
        return None
    return f"this puzzle is for the ruleset {shorten(given.ruleset, 200)}, not {full_name(ruleset)}"
