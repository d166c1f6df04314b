from typing import Annotated

from typer import Argument, Exit

from fleetrules import limits
from fleetrules.api import comparing
from fleetrules.api.rules import Rules
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching
from fleetrules.cli.pictures import show
from fleetrules.proofs.diff import Difference

_RELATIONS = {
    "equivalent": "{a} and {b} accept the same boards",
    "stricter": "{a} accepts less than {b}",
    "looser": "{a} accepts more than {b}",
    "different": "{a} and {b} each accept boards that the other rejects",
    "unknown": "{a} against {b}: {reason}",
}
_LEFT_OUT = "Cells are compared by position; labels, marks, kinds' names and shots are left out."


def diff(
    a: Annotated[str, Argument(help="A name or a path.")],
    b: Annotated[str, Argument(help="A name or a path.")],
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Show boards that one ruleset accepts and the other rejects, or prove there are none."""
    first, second = o.several([a, b], settings, config)
    unknown = {"relation": "unknown", "only_a": None, "only_b": None}
    with searching("comparing", unknown if as_json else None):
        found = comparing.diff(first, second, timeout=timeout)
    if as_json:
        emit(found.to_json())
    else:
        _tell(
            found, first, second, (first.name, second.name) if first.name != second.name else (a, b)
        )
    statuses = {"equivalent": Status.YES, "unknown": Status.UNDECIDED}
    raise Exit(statuses.get(found.relation, Status.NO))


def _tell(found: Difference, first: Rules, second: Rules, names: tuple[str, str]) -> None:
    a, b = names
    say(
        (found.relation, "bold"),
        ": ",
        _RELATIONS[found.relation].format(a=a, b=b, reason=found.reason),
    )
    same_size = (first.width, first.height) == (second.width, second.height)
    if same_size:
        say((_LEFT_OUT, "dim"))
    elif found.relation != "unknown":
        say(f"{found.reason[0].upper()}{found.reason[1:]}.")
    sides = (
        (a, b, first, second, found.only_a, found.only_a_breaks),
        (b, a, second, first, found.only_b, found.only_b_breaks),
    )
    for accepts, rejects, ours, theirs, layout, violations in sides:
        if layout:
            say(f"\n{accepts} accepts this board, and {rejects} rejects it:")
            drawn_by = theirs if same_size else ours
            show(drawn_by._compiled.labels, layout.grid, violations)
    if found.shots:
        say("\nIn shots:")
    for setting in found.shots:
        say("  ", (setting.setting, "bold"), f"\n    {a}: {setting.a}\n    {b}: {setting.b}")
    if replies := found.replies:
        say(f"\nOn this board, the replies differ at the last shot of {' '.join(replies.shots)}:")
        show(first._compiled.labels, replies.board.grid)
        say(f"  {a}: {replies.a}\n  {b}: {replies.b}")
