"""Decides at which rivals' seas a move is played, by the setting `target`.

A move at one rival is the move of a game for two, which legal.py judges. This file puts those
together for a player who may have several rivals.
"""

from collections.abc import Iterable, Iterator

from fleetrules.errors import MoveError
from fleetrules.geometry.masks import union
from fleetrules.play import legal
from fleetrules.play.log import Move
from fleetrules.play.notation import text_of
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Seat
from fleetrules.wording import listing


def facing(
    rules: ShotRules, standing: Standing, tool: str | None = None, only: int | None = None
) -> list[Standing]:
    """The standing against each rival at whom a plain shot, or a move with this tool, may go.

    With `only`, a shot or a weapon may go at no other player. Other tools look at the next rival.
    """
    if not rules.has_onlookers:
        return [standing]
    is_fired, rivals = rules.is_fired(tool), standing.rivals
    if not is_fired or rules.shots.target == "next":
        rivals = rivals[:1]
    if is_fired and only is not None:
        rivals = (only,) if only in rivals else ()
    return list(map(standing.against, rivals))


def under_fire(rules: ShotRules, standing: Standing, move: Move) -> tuple[Move, list[Standing]]:
    """The move as it is recorded, and the standing against each sea that it is played at.

    Raises MoveError if the move is not allowed.
    """
    if rules.has_onlookers and not standing.rivals:
        raise MoveError("no rival is left")
    if rules.is_fired(move.tool) and rules.shots.target == "chosen":
        standings = [standing.against(_chosen(rules, standing, move))]
        if (target := standings[0].rival if rules.has_onlookers else None) != move.target:
            move = move._replace(target=target)
    elif move.target is not None:
        raise MoveError(_needs_no_target(rules, move))
    else:
        standings = facing(rules, standing, move.tool)
    reasons = {each.rival: legal.refusal(rules, each, move) for each in standings}
    if allowed := [each for each in standings if not reasons[each.rival]]:
        return move, allowed
    if len(set(reasons.values())) == 1:
        raise MoveError(reasons[standings[0].rival])
    raise MoveError("; ".join(f"against player {rival}, {why}" for rival, why in reasons.items()))


def _chosen(rules: ShotRules, standing: Standing, move: Move) -> int:
    """The rival whom the move names, or else the only one."""
    rivals = standing.rivals or (standing.rival,)
    if move.target is None and len(rivals) == 1:
        return rivals[0]
    if move.target is not None and move.target in rivals:
        return move.target
    moves = (text_of(rules, move._replace(target=rival)) for rival in sorted(rivals))
    advice = listing([f"`{each}`" for each in moves], "or")
    if move.target is None:
        raise MoveError(f"say at whom, as in {advice}")
    raise MoveError(f"{_why_no_rival(rules, standing.player, move.target)}; try {advice}")


def _why_no_rival(rules: ShotRules, player: int, other: int) -> str:
    shots = rules.shots
    if other >= shots.players:
        return f"there is no player {other}"
    if other == player:
        return f"you are player {other}"
    is_mate = other not in rules.rivals[player]
    return f"player {other} is {'on your team' if is_mate else 'out'}"


def _needs_no_target(rules: ShotRules, move: Move) -> str:
    why = "every call goes to all of your rivals"
    if not rules.is_fired(move.tool):
        why = f"{move.tool} is used at nobody"
    elif rules.shots.target == "next":
        why = "you always fire at your next rival"
    return f"{why}, so name no player: `{text_of(rules, move._replace(target=None))}`"


def addressed(rules: ShotRules, move: Move, standing: Standing) -> Move:
    """The move at the rival of this standing, who is named in it if the rules ask for that."""
    is_named = rules.names_targets and rules.is_fired(move.tool)
    return move._replace(target=standing.rival) if is_named else move


def _moves(rules: ShotRules, standing: Standing, tool: str, only: int | None) -> Iterator[Move]:
    for each in facing(rules, standing, tool, only):
        for move in legal.moves_with(rules, each, tool):
            yield addressed(rules, move, each)


def moves_with(
    rules: ShotRules, standing: Standing, tool: str, only: int | None = None
) -> list[str]:
    """The moves that are allowed with one tool, as text. With `only`, none is at another sea."""
    moves = list(_moves(rules, standing, tool, only))
    if rules.has_onlookers and tool in rules.weapons:
        moves = sorted(set(moves), key=lambda move: (move.target or 0, move.cell))
    return [text_of(rules, move) for move in moves]


def listed(rules: ShotRules, standing: Standing, only: int | None = None) -> list[str]:
    """Every move that is allowed, as text. With `only`, none is at another sea."""
    if not rules.has_onlookers:
        found = rules.named(legal.reach(rules, standing))
    else:
        standings = facing(rules, standing, None, only)
        places = sorted((each.rival, legal.reach(rules, each)) for each in standings)
        if rules.names_targets:
            found = [f"{rival}:{cell}" for rival, place in places for cell in rules.named(place)]
        else:
            found = rules.named(union(place for _, place in places))
    for tool in rules.tools:
        found += moves_with(rules, standing, tool, only)
    return found


def can_move(rules: ShotRules, standing: Standing) -> bool:
    if any(legal.reach(rules, each) for each in facing(rules, standing)):
        return True
    return any(next(_moves(rules, standing, tool, None), None) for tool in rules.tools)


def shots_possible(rules: ShotRules, rivals: Iterable[Seat]) -> int:
    """How many shots can be fired at these rivals, in turn order, if no cell is shot twice."""
    untried = [rules.everywhere ^ seat.shot for seat in rivals]
    if rules.shots.target == "all":
        return union(untried).bit_count()
    if rules.shots.target == "next" and not untried[0]:
        return 0
    return sum(map(int.bit_count, untried))
