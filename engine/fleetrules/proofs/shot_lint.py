"""The checks that `lint` makes on the `shots` block.

They find parts that no game can come to use, and parts that do not do what they seem to.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.errors import Undecided
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.held_replies import TELLING
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ruleset, ShipMove, Shots, Tool, Weapon
from fleetrules.model.terms import Term, Type
from fleetrules.proofs.findings import Finding, finding
from fleetrules.proofs.param_variants import ParamVariants
from fleetrules.proofs.reachability import BestCase
from fleetrules.spans import Span
from fleetrules.wording import listing, shorten


def dead_text(shots: Shots) -> Iterator[Finding]:
    """Reports variables that are never read, and lines or actions that can have no effect."""
    read = _variables_read(shots)
    for var in shots.variables:
        if var.name not in read:
            message = f"the variable `{var.name}` is never read by anything that bears on the game"
            yield finding("unused", [var.name], message, var.span)
    # For each event, the line with no condition after which no plain line is tried.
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
        if earns and not line.is_off and (line.event, shots.repeat) == ("miss", "damage"):
            message = "under `repeat: damage` a miss earns no shot, so `shoot again` does nothing"
            yield finding("unreachable", names, message, line.span)


def hidden_effects(ruleset: Ruleset) -> Iterator[Finding]:
    """Reports `on` lines with no `if` that keep an inherited line's effects from happening."""
    for hiding in ruleset.hidings:
        event, effects = hiding.event, hiding.effects
        quoted = dict.fromkeys(f"`{shorten(action.span.one_line)}`" for action in effects)
        cures = []
        is_held = ruleset.shots.announce != "each" and event != "turn"
        if not (is_held and any(action.word in TELLING for action in effects)):
            cures.append("begin it with `inherited` to keep what it hides")
        if hiding.can_drop:
            cures.append(f"add `drop on {event}` if that is meant")
        message = f"this line has no `if`, so it hides the inherited {listing(list(quoted))}"
        message += f" ({effects[0].span})" + (f"; {', or '.join(cures)}" if cures else "")
        yield finding("hidden", [f"on {event}"], message, hiding.span)


def wrong_sides(ruleset: Ruleset) -> Iterator[Finding]:
    """Reports mix-ups of a player's own ships with those under fire, as in `own - mine`."""
    shots, kinds = ruleset.shots, {"decoys", *(kind.name for kind in ruleset.kinds)}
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
    """The variables that bear on the game. One that only feeds an unread variable does not."""
    sets = shots.actions("set")
    read = _names_in(Counter(shots.terms()) - Counter(action.terms[0] for action in sets))
    while more := _names_in(action.terms[0] for action in sets if action.variable in read) - read:
        read |= more
    return read


def unreachable(
    ruleset: Ruleset, can_hold: Callable[[Term], bool], budget: Budget
) -> Iterator[Finding]:
    """Reports a `defeat` that no play can meet, and weapons and moves that no play can use.

    `can_hold` tells whether some valid layout meets a condition, or raises Undecided. A tool that
    is switched off is not reported if other values of the params would switch it on.
    """
    variants, tools = ParamVariants(ruleset, budget), ruleset.shots.tools.values()
    off = {tool.span for tool in tools if tool.is_off or tool.uses == 0}
    for name, condition, span, what, why in _needs(ruleset):
        try:
            if span in off and any(_may_be_used(name, each) for each in variants.of_tool(name)):
                continue
            if not can_hold(condition):
                yield finding("unreachable", [name], f"no play can {what}{why}", span)
        except Undecided as error:
            message = f"could not tell whether any play can {what}: {error}"
            yield finding("unknown", [name], message, span)


def _may_be_used(name: str, variant: Ruleset | None) -> bool:
    """Whether the tool might be used in this variant, going by what needs no search.

    A variant that does not load is None. It proves nothing, so it counts as a yes.
    """
    if variant is None:
        return True
    tool = variant.shots.tools[name]
    conditions = [BestCase(variant, tool).at_best(condition) for condition, _ in _conditions(tool)]
    fixed = (closure(best, variant.topology) for best in conditions if not best.reads)
    return not tool.is_off and all(holds(Scene()) for holds in fixed)


class _Need(NamedTuple):
    """A condition that some layout must meet, or else `defeat` or a tool is unreachable."""

    name: str
    condition: Term
    span: Span
    # The parts of the message "no play can {what}{why}".
    what: str
    why: str


def _needs(ruleset: Ruleset) -> Iterator[_Need]:
    shots = ruleset.shots
    # `defeat: false` is how a game is left to its score, or to `win` and `lose`.
    ends_otherwise = shots.limit is not None or shots.actions("win", "lose")
    if not (isinstance(shots.defeat, t.Const) and ends_otherwise):
        why, span = ", not even one that sinks every ship", shots.defeat.span
        if shots.sinks:
            why += " that `sinks` lets sink"
            # The one that was written last is at fault. A default is in none of the files.
            order = {source: number for number, source in enumerate(ruleset.files)}
            span = max(span, shots.sinks.span, key=lambda each: order.get(each.source, -1))
        yield _Need("defeat", BestCase(ruleset).at_best(shots.defeat), span, "meet `defeat`", why)
    for name, tool in shots.tools.items():
        what = f"use the {'move' if isinstance(tool, ShipMove) else 'weapon'} `{name}`"
        for condition, why in _conditions(tool):
            best = BestCase(ruleset, tool).at_best(condition)
            yield _Need(name, best, tool.span, what, f", since {why}")


def _conditions(tool: Tool) -> Iterator[tuple[Term, str]]:
    """Each condition for using the tool, with what to say if it can never hold."""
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
