"""`diff`: compares two rulesets by the boards that they accept and by how they answer shots.

This file puts the answer together. `inclusion.py` searches for a board that only one ruleset
accepts, and `witnesses.py` makes that board easy to read. `shot_settings.py` compares the two
`shots` blocks, and `reply_difference.py` looks for a shot that shows them to differ.
"""

from typing import Literal, NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result, Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import Undecided
from fleetrules.model.ruleset import Ruleset
from fleetrules.proofs.inclusion import only_in
from fleetrules.proofs.reply_difference import ReplyDifference, reply_difference
from fleetrules.proofs.shot_settings import ShotSetting, shot_settings
from fleetrules.proofs.witnesses import witness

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

    `relation` is about the boards that they accept: `stricter` means that A accepts only some of
    B's. It ignores labels, marks, the names of kinds and `shots`. `only_a` is a layout that only A
    accepts, and `only_a_breaks` has B's reasons for rejecting it; `only_b` and `only_b_breaks` are
    the reverse. `shots` lists the shot settings that differ, and `replies` shows a shot that gets
    two answers. `reason` says what was not compared, because time ran out or the boards differ in
    size.
    """

    relation: Relation
    only_a: Layout | None = None
    only_b: Layout | None = None
    only_a_breaks: list[Violation] = []  # noqa: RUF012
    only_b_breaks: list[Violation] = []  # noqa: RUF012
    shots: list[ShotSetting] = []  # noqa: RUF012
    replies: ReplyDifference | None = None
    reason: str = ""


class _OneWay(NamedTuple):
    """The result of searching for a layout that one ruleset accepts and the other rejects.

    `ships` is that layout, if one was found. `doubt` says why the search did not finish, if so.
    """

    ships: tuple[Placement, ...] | None
    doubt: str = ""


def _one_way(ours: Compiled, theirs: Compiled, budget: Budget) -> _OneWay:
    try:
        return _OneWay(only_in(ours, theirs, budget))
    except Undecided as error:
        return _OneWay(None, str(error))


def _sizes(a: Ruleset, b: Ruleset) -> str:
    """A note that the two boards differ in size, or "" if they do not."""
    ours, theirs = (f"{side.topology.width}×{side.topology.height}" for side in (a, b))
    if ours == theirs:
        return ""
    first, second = (a.name, b.name) if a.name != b.name else ("the first", "the second")
    return (
        f"the board is {ours} in {first} and {theirs} in {second}, so no board suits both; "
        "their land, fleets, adjacency and rules were not compared"
    )


def difference(a: Compiled, b: Compiled, budget: Budget) -> Difference:
    # The first search gets half of the time, and is run again if the second leaves any.
    forth = _one_way(a, b, budget.share(0.5))
    back = _one_way(b, a, budget)
    if forth.doubt and budget.left > 0:
        forth = _one_way(a, b, budget)
    doubt = forth.doubt or back.doubt
    settings = shot_settings(a.ruleset, b.ruleset)
    # Equal `on` lines can still say different things, through the names of the kinds.
    replies_may_differ = settings or a.ruleset.shots.lines
    replies, cut_short = None, ""
    try:
        replies = reply_difference(a, b, budget) if replies_may_differ else None
    except Undecided as error:
        cut_short = "" if doubt else f"the replies were not compared to the end: {error}"
    sizes = _sizes(a.ruleset, b.ruleset)
    only_a, only_a_breaks = witness(a, b, forth.ships, budget)
    only_b, only_b_breaks = witness(b, a, back.ships, budget)
    return Difference(
        relation="unknown" if doubt else _RELATIONS[bool(only_a), bool(only_b)],
        only_a=only_a,
        only_b=only_b,
        only_a_breaks=only_a_breaks,
        only_b_breaks=only_b_breaks,
        shots=settings,
        replies=replies,
        reason="; ".join(filter(None, [doubt, cut_short, sizes])),
    )
