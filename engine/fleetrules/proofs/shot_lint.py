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
        elif line.is_last:
            closed[line.event] = line.span
        earns = any(action.word == "shoot again" for action in line.actions)
        if earns and (line.event, shots.repeat) == ("miss", "damage"):
            message = "under `repeat: damage` a miss earns no shot, so `shoot again` does nothing"
            yield finding("unreachable", names, message, line.span)


def wrong_sides(ruleset: Ruleset) -> Iterator[Finding]:
    """The player's own ships taken together with a kind under fire, as in `own - mine`."""
    shots, kinds = ruleset.shots, {kind.name for kind in ruleset.kinds}
    for part in (part for term in shots.terms() for part in term.walk()):
        if isinstance(part, t.SetOperation):
            fleets = [each.ships for each in part.operands if isinstance(each, t.CellsOf)]
            named = (each.span.text for each in fleets if isinstance(each, t.Fleet))
            kind = next((word for word in named if word in kinds), None)
            if kind and any(map(_is_own, fleets)):
                message = f"`{kind}` here is the other player's; did you mean `own.{kind}`?"
                yield finding("misspelt", [kind], message, part.span)
    for line in (line for line in shots.lines if line.event in words.CELL_EVENTS):
        for part in (part for term in line.terms for part in term.walk()):
            match part:
                case t.Member(ship=t.SceneValue(name="ship")) if _is_own(part.ships):
                    message = "`ship` is the one under fire here, so it is never in `own`"
                    yield finding("unreachable", [f"on {line.event}"], message, part.span)


def _is_own(ships: Term) -> bool:
    return isinstance(ships, t.OwnFleet) or (
        isinstance(ships, t.SceneValue) and ships.name == "own"
    )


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
    for name, condition, span, what, why in _needs(ruleset):
        try:
            if not can_hold(condition):
                yield finding("unreachable", [name], f"no play can {what}{why}", span)
        except Undecided as error:
            message = f"could not tell whether any play can {what}: {error}"
            yield finding("unknown", [name], message, span)


def _needs(ruleset: Ruleset) -> Iterator[tuple[str, Term, Span, str, str]]:
    shots = ruleset.shots
    # `defeat: false` is how a game is left to its score, or to `win` and `lose`.
    ends_otherwise = shots.limit is not None or shots.actions("win", "lose")
    if not (isinstance(shots.defeat, t.Const) and ends_otherwise):
        why, span = ", not even one that sinks every ship", shots.defeat.span
        if shots.sinks:
            why += " that `sinks` lets sink"
            if span.source is not ruleset.spans["ruleset"].source:
                span = shots.sinks.span
        yield "defeat", Hopes(ruleset).at_best(shots.defeat), span, "meet `defeat`", why
    for name, tool in shots.tools.items():
        # A param may switch it on, but nothing can a plain `if false`.
        if tool.is_off and tool.condition and tool.condition.span.text != "false":
            continue
        what = f"use the {'move' if isinstance(tool, ShipMove) else 'weapon'} `{name}`"
        for condition, why in _conditions(tool):
            yield name, Hopes(ruleset, tool).at_best(condition), tool.span, what, f", since {why}"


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
