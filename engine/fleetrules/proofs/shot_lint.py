"""The checks that `lint` makes on the `shots` block.

They find parts that no game can come to use, and parts that do not do what they seem to.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from fleetrules.budget import Budget
from fleetrules.errors import Undecided
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.held_replies import TELLING
from fleetrules.language.on_lines import is_off
from fleetrules.language.players import for_each
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ability, Ruleset, ShipMove, Shots, Tool, Weapon
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.play.scene import NOBODY, ShotScene
from fleetrules.proofs.findings import Finding, finding
from fleetrules.proofs.param_variants import ParamVariants
from fleetrules.proofs.playable import Prospects, ends_otherwise
from fleetrules.proofs.reachability import BestCase
from fleetrules.spans import Span
from fleetrules.wording import listing, numbered, shorten

_SORTS = {Weapon: "weapon", ShipMove: "move", Ability: "ability"}


def dead_text(shots: Shots) -> Iterator[Finding]:
    """Reports variables that are never read, and abilities, lines or actions with no effect."""
    read = _variables_read(shots)
    for var in shots.variables:
        if var.name not in read:
            message = f"the variable `{var.name}` is never read by anything that bears on the game"
            yield finding("unused", [var.name], message, var.span)
    for ability in shots.abilities:
        name, idle = ability.name, f"the ability `{ability.name}` does nothing but use up a shot"
        if name in words.EVENTS:
            message = f"{idle}, since `on {name}` means the event; give it another name"
            yield finding("unused", [name], message, ability.span)
        elif ability.aim and all(line.event != name for line in shots.lines):
            # Without `aim`, such an ability is the way to let a player wait.
            message = f"{idle}, since it has no `on {name}` line"
            yield finding("unused", [name], message, ability.span)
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


def empty_turns(ruleset: Ruleset) -> Iterator[Finding]:
    """Reports a die that decides the shots of a turn, and may give none.

    That looks like a missed turn, but it is a pass, and the game ends once all pass in a row.
    """
    shots = ruleset.shots
    read = variables_in([shots.per_turn])
    changes = [action for action in shots.actions("set", "roll") if action.variable in read]
    if shots.per_turn.reads != Reads.MEMORY or len(read) != 1 or len(changes) != 1:
        return
    (roll,), per_turn = changes, closure(shots.per_turn, ruleset.topology)
    lines = (line for line in shots.lines if line.event == "turn" and not line.condition)
    ends = [term.value for term in roll.terms if isinstance(term, t.Const)]
    if len(ends) != 2 or not any(roll in line.actions for line in lines):
        return

    def has_shots(outcome: int) -> bool:
        scene = ShotScene(NOBODY)
        scene.memory = {roll.variable: outcome}
        return bool(per_turn(scene) > 0)

    if len(idle := [end for end in ends if not has_shots(end)]) == 1:
        message = (
            f"a roll of {idle[0]} gives no shots, which is a pass, so the game ends if all players "
            "roll it in a row; give them a shot and an ability that does nothing instead"
        )
        yield finding("misleading", ["per_turn"], message, shots.per_turn.span)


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


def variables_in(terms: Iterable[Term]) -> set[str]:
    """The names of the variables that the terms read, be they the mover's or `theirs`."""
    parts = (part for term in terms for part in term.walk())
    return {part.name for part in parts if isinstance(part, t.Remembered | t.Theirs)}


def _variables_read(shots: Shots) -> set[str]:
    """The variables that bear on the game. One that only feeds an unread variable does not."""
    feeds = [(a.variable, term) for a in shots.actions("set", "roll") for term in a.terms]
    read = variables_in(Counter(shots.terms()) - Counter(term for _, term in feeds))
    while more := variables_in(term for name, term in feeds if name in read) - read:
        read |= more
    return read


def unreachable(ruleset: Ruleset, prospects: Prospects, budget: Budget) -> Iterator[Finding]:
    """Reports players who cannot win, and weapons, moves and abilities that no play can use."""
    shots, variants = ruleset.shots, ParamVariants(ruleset, budget)
    try:
        yield from _unmet_defeat(ruleset, prospects, budget.share(0.5))
    except Undecided as error:
        message = f"could not tell whether any play can meet `defeat`: {error}"
        yield finding("unknown", ["defeat"], message, _blamed_for_defeat(ruleset))
    try:
        if not ends_otherwise(shots) and (idle := prospects.without_a_shot(budget.share(0.5))):
            whom = "anybody" if len(idle) == shots.players else numbered("player", idle)
            message = f"`per_turn` never gives a shot to {whom}"
            yield finding("unreachable", ["per_turn"], message, shots.per_turn.span)
    except Undecided as error:
        message = f"could not tell whether every player gets a shot: {error}"
        yield finding("unknown", ["per_turn"], message, shots.per_turn.span)
    for name, tool in shots.tools.items():
        what = f"use the {_SORTS[type(tool)]} `{name}`"
        try:
            # A tool that is switched off is no mistake if other values of the params switch it on.
            if _is_switched_off(tool, ruleset) and any(
                _may_be_used(name, variant) for variant in variants.of_tool(name)
            ):
                continue
            for why in _why_unusable(tool, prospects, budget):
                yield finding("unreachable", [name], f"no play can {what}, since {why}", tool.span)
        except Undecided as error:
            message = f"could not tell whether any play can {what}: {error}"
            yield finding("unknown", [name], message, tool.span)


def _unmet_defeat(ruleset: Ruleset, prospects: Prospects, budget: Budget) -> Iterator[Finding]:
    shots, (harmless, unbeatable) = ruleset.shots, prospects.stalemate(budget)
    if not (harmless or unbeatable):
        return
    by, against = (
        f" {word} {numbered('player', players)}" if 0 < len(players) < shots.players else ""
        for word, players in (("by", harmless), ("against", unbeatable))
    )
    message = f"no play{by} can meet `defeat`{against}, not even one that sinks every ship"
    if shots.sinks:
        message += " that `sinks` lets sink"
    yield finding("unreachable", ["defeat"], message, _blamed_for_defeat(ruleset))


def _blamed_for_defeat(ruleset: Ruleset) -> Span:
    """The place of `defeat` or `sinks`, whichever was written last. A default is in no file."""
    order = {source: number for number, source in enumerate(ruleset.files)}
    spans = [term.span for term in (ruleset.shots.defeat, ruleset.shots.sinks) if term]
    return max(spans, key=lambda span: order.get(span.source, -1))


def _why_unusable(tool: Tool, prospects: Prospects, budget: Budget) -> list[str]:
    """The reasons that nobody can use the tool. There are none if one player can."""
    barred = {}
    for condition, why in _conditions(tool):
        barred[why] = [
            player
            for player in prospects.players
            if not prospects.can_meet(condition, player, budget.share(0.5), tool)
        ]
    everyone = set(prospects.players)
    if of_all := [why for why, players in barred.items() if set(players) == everyone]:
        return of_all
    if set().union(*barred.values()) != everyone:
        return []
    return [listing([f"{why} for {numbered('player', whom)}" for why, whom in barred.items()])]


def _is_switched_off(tool: Tool, ruleset: Ruleset) -> bool:
    """Whether constants alone keep every player from using the tool."""
    if tool.uses == 0 or not tool.condition:
        return tool.uses == 0
    return all(map(is_off, for_each(tool.condition, ruleset.shots.players, ruleset.topology)))


def _may_be_used(name: str, variant: Ruleset | None) -> bool:
    """Whether the tool might be used in this variant, going by what needs no search.

    A variant that does not load is None. It proves nothing, so it counts as a yes.
    """
    if variant is None:
        return True
    tool = variant.shots.tools[name]

    def may_use(player: int) -> bool:
        best_case = BestCase(variant, player, tool)
        conditions = [best_case.at_best(condition) for condition, _ in _conditions(tool)]
        return all(
            closure(best, variant.topology)(Scene()) for best in conditions if not best.reads
        )

    return not tool.is_off and any(map(may_use, range(variant.shots.players)))


def _conditions(tool: Tool) -> Iterator[tuple[Term, str]]:
    """Each condition for using the tool, with what to say if it can never hold."""
    span = tool.span
    if tool.uses == 0:
        yield t.Const(span, Type.TRUTH, False), "its `uses` is 0"
        return
    if tool.condition:
        yield tool.condition, "its `if` never holds"
    if not isinstance(tool, ShipMove) and tool.aim:
        cells = t.Call(span, words.CELLS, (tool.aim,))
        yield (
            t.Compare(span, ">", cells, t.Const(span, Type.NUMBER, 0)),
            "its `aim` is always empty",
        )
