"""The parts of `shots` that no game can come to use."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from fleetrules.errors import Undecided
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ruleset, ShipMove, Shots, Weapon
from fleetrules.model.terms import Term, Type
from fleetrules.proofs.findings import Finding, finding
from fleetrules.proofs.hopes import Hopes
from fleetrules.spans import Span


def dead_text(shots: Shots) -> Iterator[Finding]:
    read = _variables_read(shots)
    for var in shots.variables:
        if var.name not in read:
            message = f"the variable `{var.name}` is never read by anything that bears on the game"
            yield finding("unused", [var.name], message, var.span)
    closed: dict[str, Span] = {}
    for line in shots.lines:
        names = [f"on {line.event}"]
        if not line.is_also and (earlier := closed.get(line.event)):
            message = (
                f"this line is never used, since the `on {line.event}` on line {earlier.line} "
                "has no condition"
            )
            yield finding("unreachable", names, message, line.span)
        elif not line.is_also and line.condition is None:
            closed[line.event] = line.span
        earns = any(action.word == "shoot again" for action in line.actions)
        if earns and (line.event, shots.repeat) == ("miss", "damage"):
            message = "under `repeat: damage` a miss earns no shot, so `shoot again` does nothing"
            yield finding("unreachable", names, message, line.span)


def _names_in(terms: Iterable[Term]) -> set[str]:
    return {part.name for term in terms for part in term.walk() if isinstance(part, t.Remembered)}


def _variables_read(shots: Shots) -> set[str]:
    """To be read only for the sake of a variable that is not read itself does not count."""
    sets = shots.actions("set")
    read = _names_in(Counter(shots.terms()) - Counter(action.terms[0] for action in sets))
    while more := _names_in(action.terms[0] for action in sets if action.variable in read) - read:
        read |= more
    return read


def hopeless(ruleset: Ruleset, can_hold: Callable[[Term], bool]) -> Iterator[Finding]:
    """`can_hold` tells whether a valid layout meets a condition, or raises Undecided."""
    hopes = Hopes(ruleset)
    for name, condition, span, what, why in _needs(ruleset.shots):
        try:
            if not can_hold(hopes.at_best(condition)):
                yield finding("unreachable", [name], f"no play can {what}{why}", span)
        except Undecided as error:
            message = f"could not tell whether any play can {what}: {error}"
            yield finding("unknown", [name], message, span)


def _needs(shots: Shots) -> Iterator[tuple[str, Term, Span, str, str]]:
    # `defeat: false` is how a game is left to its score, or to `win` and `lose`.
    ends_otherwise = shots.limit is not None or shots.actions("win", "lose")
    if not (isinstance(shots.defeat, t.Const) and ends_otherwise):
        why = ", not even one that sinks every ship"
        yield "defeat", shots.defeat, shots.defeat.span, "meet `defeat`", why
    for name, tool in shots.tools.items():
        what = f"use the {'move' if isinstance(tool, ShipMove) else 'weapon'} `{name}`"
        for condition, why in _conditions(tool):
            yield name, condition, tool.span, what, f", since {why}"


def _conditions(tool: Weapon | ShipMove) -> Iterator[tuple[Term, str]]:
    span = tool.span
    if tool.uses == 0:
        yield t.Const(span, Type.TRUTH, False), "its `uses` is 0"
        return
    if tool.condition:
        yield tool.condition, "its `if` never holds"
    if isinstance(tool, Weapon) and tool.aim:
        cells = t.Call(span, words.CELLS, (tool.aim,))
        yield (
            t.Compare(span, ">", cells, t.Const(span, Type.NUMBER, 0)),
            "its `aim` is always empty",
        )
