"""`diff`: compares two rulesets by the boards that they accept and by how they answer shots.

This file puts the answer together. `inclusion.py` searches for a board that only one ruleset
accepts, and `witnesses.py` makes that board easy to read. `shot_settings.py` compares the two
`shots` blocks, and `reply_difference.py` looks for a shot that shows them to differ. Boards are
compared player by player, each with the player of the same number in the other ruleset.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result, Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import Undecided
from fleetrules.json_schema import always_sent
from fleetrules.model.ruleset import Ruleset
from fleetrules.proofs.inclusion import only_in
from fleetrules.proofs.reply_difference import ReplyDifference, reply_difference
from fleetrules.proofs.shot_settings import ShotSetting, shot_settings
from fleetrules.proofs.witnesses import witness
from fleetrules.wording import numbered

Relation = Literal["equivalent", "stricter", "looser", "different", "unknown"]
# The key is whether A accepts a board that B rejects, and whether B accepts one that A rejects.
_RELATIONS: dict[tuple[bool, bool], Relation] = {
    (False, False): "equivalent",
    (False, True): "stricter",
    (True, False): "looser",
    (True, True): "different",
}


class Difference(Result):
    """How two rulesets, A and B, differ.

    Attributes:
        relation: How the boards that they accept compare. `"stricter"` means that A accepts only
            some of B's, and `"different"` that each accepts one that the other rejects. It ignores
            labels, marks, the names of kinds and `shots`.
        only_a: A layout that only A accepts, if there is one.
        only_b: A layout that only B accepts.
        only_a_breaks: B's reasons for rejecting `only_a`.
        only_b_breaks: A's reasons for rejecting `only_b`.
        only_a_player: Whose fleet `only_a` is, if the players' fleets differ.
        only_b_player: Whose fleet `only_b` is.
        shots: The shot settings that differ.
        replies: A shot that gets two different replies, if a short search found one.
        reason: What was not compared, because the time ran out, the boards differ in size, or only
            one ruleset has a player.
    """

    # The server leaves these out if it has to stop the search by force.
    model_config = always_sent(
        but=("only_a_breaks", "only_b_breaks", "only_a_player", "only_b_player", "shots", "replies")
    )

    relation: Relation
    only_a: Layout | None = None
    only_b: Layout | None = None
    only_a_breaks: list[Violation] = []  # noqa: RUF012
    only_b_breaks: list[Violation] = []  # noqa: RUF012
    only_a_player: int | None = None
    only_b_player: int | None = None
    shots: list[ShotSetting] = []  # noqa: RUF012
    replies: ReplyDifference | None = None
    reason: str = ""


class _OneWay(NamedTuple):
    """The result of searching for a layout that one ruleset accepts and the other rejects.

    `ships` is that layout, if one was found, and `players` are the accepting and the rejecting one.
    `doubt` says why the search did not finish, if so.
    """

    ships: tuple[Placement, ...] | None = None
    players: tuple[int, int] = (0, 0)
    doubt: str = ""


def _one_way(
    ours: Compiled, theirs: Compiled, pairs: Sequence[tuple[int, int]], budget: Budget
) -> _OneWay:
    doubt = ""
    for done, pair in enumerate(pairs):
        share = budget.share(1 / (len(pairs) - done))
        try:
            ships = only_in(ours.for_player(pair[0]), theirs.for_player(pair[1]), share)
        except Undecided as error:
            doubt = str(error)
            continue
        if ships is not None:
            return _OneWay(ships, pair)
    return _OneWay(doubt=doubt)


def _pairs(a: Ruleset, b: Ruleset, chosen: tuple[int | None, int | None]) -> list[tuple[int, int]]:
    """Each player of A with the player of B that they are compared with.

    That is the one of the same number, unless both are chosen. A player whom the other ruleset
    lacks is compared with its last, but only if they are chosen or have a fleet of their own.
    """
    if chosen[0] is not None and chosen[1] is not None:
        return [(chosen[0], chosen[1])]
    shorter, longer = sorted((a.alike, b.alike), key=len)
    players = [player for player in chosen if player is not None] or [
        player for player, first in enumerate(longer) if player < len(shorter) or player == first
    ]
    return [(min(player, len(a.alike) - 1), min(player, len(b.alike) - 1)) for player in players]


def _names(a: Ruleset, b: Ruleset) -> tuple[str, str]:
    return (a.name, b.name) if a.name != b.name else ("the first", "the second")


def _sizes(a: Ruleset, b: Ruleset) -> str:
    """A note that the two boards differ in size, or "" if they do not."""
    ours, theirs = (f"{side.topology.width}×{side.topology.height}" for side in (a, b))
    if ours == theirs:
        return ""
    first, second = _names(a, b)
    return (
        f"the board is {ours} in {first} and {theirs} in {second}, so no board suits both; "
        "their land, fleets, adjacency and rules were not compared"
    )


def _stand_ins(a: Ruleset, b: Ruleset, pairs: Sequence[tuple[int, int]]) -> str:
    """A note on the players who were compared with one of another number, or "" if none was."""
    if not (unequal := [pair for pair in pairs if pair[0] != pair[1]]):
        return ""
    ours, theirs = (numbered("player", set(side)) for side in zip(*unequal, strict=True))
    first, second = _names(a, b)
    return f"the boards of {ours} in {first} were compared with those of {theirs} in {second}"


def _shown(
    accepting: Compiled, rejecting: Compiled, found: _OneWay, budget: Budget
) -> tuple[Layout | None, list[Violation]]:
    ours, theirs = found.players
    return witness(accepting.for_player(ours), rejecting.for_player(theirs), found.ships, budget)


def difference(
    a: Compiled, b: Compiled, budget: Budget, chosen: tuple[int | None, int | None] = (None, None)
) -> Difference:
    """`chosen` has the one player of each whose fleet is compared, or None for all of them."""
    pairs = _pairs(a.ruleset, b.ruleset, chosen)
    fleets = [(a.ruleset.alike[ours], b.ruleset.alike[theirs]) for ours, theirs in pairs]
    distinct = [pairs[fleets.index(each)] for each in dict.fromkeys(fleets)]
    # The first search gets half of the time, and is run again if the second leaves any.
    forth = _one_way(a, b, distinct, budget.share(0.5))
    back = _one_way(b, a, [(theirs, ours) for ours, theirs in distinct], budget)
    if forth.doubt and budget.left > 0:
        forth = _one_way(a, b, distinct, budget)
    doubt = forth.doubt or back.doubt
    settings = shot_settings(a.ruleset, b.ruleset)
    # Equal `on` lines can still say different things, through the names of the kinds.
    replies_may_differ = settings or a.ruleset.shots.lines
    replies, cut_short = None, ""
    try:
        replies = reply_difference(a, b, pairs, budget) if replies_may_differ else None
    except Undecided as error:
        cut_short = "" if doubt else f"the replies were not compared to the end: {error}"
    only_a, only_a_breaks = _shown(a, b, forth, budget)
    only_b, only_b_breaks = _shown(b, a, back, budget)
    fleets_differ = a.ruleset.fleets_differ or b.ruleset.fleets_differ
    stand_ins = _stand_ins(a.ruleset, b.ruleset, pairs) if fleets_differ else ""
    return Difference(
        relation="unknown" if doubt else _RELATIONS[bool(only_a), bool(only_b)],
        only_a=only_a,
        only_b=only_b,
        only_a_breaks=only_a_breaks,
        only_b_breaks=only_b_breaks,
        only_a_player=forth.players[0] if only_a and fleets_differ else None,
        only_b_player=back.players[0] if only_b and fleets_differ else None,
        shots=settings,
        replies=replies,
        reason="; ".join(
            filter(None, [doubt, cut_short, _sizes(a.ruleset, b.ruleset) or stand_ins])
        ),
    )
