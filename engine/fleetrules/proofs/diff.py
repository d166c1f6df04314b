"""Two rulesets compared by the boards that they accept."""

from typing import Literal, NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result, Violation
from fleetrules.compile.placements import Placement
from fleetrules.errors import Undecided
from fleetrules.model.ruleset import Ruleset
from fleetrules.proofs.inclusion import only_in
from fleetrules.proofs.replies import ReplyDifference, reply_difference
from fleetrules.proofs.shot_settings import ShotSetting, shot_settings
from fleetrules.proofs.witnesses import witness

Relation = Literal["equivalent", "stricter", "looser", "different", "unknown"]
_RELATIONS: dict[tuple[bool, bool], Relation] = {
    (False, False): "equivalent",
    (False, True): "stricter",
    (True, False): "looser",
    (True, True): "different",
}


class Difference(Result):
    """`stricter`: A accepts less than B. The relation leaves out labels, marks, kinds' names
    and `shots`. `only_a_breaks` has B's reasons for rejecting `only_a`, and the other way round.
    `reason` says what was not compared: for want of time, or as the boards differ in size.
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
    """The ships of a layout that only one side accepts, or else why that is not known."""

    ships: tuple[Placement, ...] | None
    doubt: str = ""


def _one_way(ours: Checker, theirs: Checker, budget: Budget) -> _OneWay:
    try:
        return _OneWay(only_in(ours, theirs, budget))
    except Undecided as error:
        return _OneWay(None, str(error))


def _sizes(a: Ruleset, b: Ruleset) -> str:
    ours, theirs = (f"{side.topology.width}×{side.topology.height}" for side in (a, b))
    if ours == theirs:
        return ""
    first, second = (a.name, b.name) if a.name != b.name else ("the first", "the second")
    return (
        f"the board is {ours} in {first} and {theirs} in {second}, so no board suits both; "
        "their land, fleets, adjacency and rules were not compared"
    )


def diff(a: Checker, b: Checker, budget: Budget) -> Difference:
    forth = _one_way(a, b, budget.share(0.5))
    back = _one_way(b, a, budget)
    if forth.doubt and budget.left > 0:
        forth = _one_way(a, b, budget)
    doubt = forth.doubt or back.doubt
    settings = shot_settings(a.compiled.ruleset, b.compiled.ruleset)
    # Equal `on` lines can still say different things, through the names of the kinds.
    speaks = settings or a.compiled.ruleset.shots.lines
    replies, cut_short = None, ""
    try:
        replies = reply_difference(a, b, budget) if speaks else None
    except Undecided as error:
        cut_short = "" if doubt else f"the replies were not compared to the end: {error}"
    sizes = _sizes(a.compiled.ruleset, b.compiled.ruleset)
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
