"""`fleetrules diff`: prints how two rulesets differ, with boards that show it."""

from typing import Annotated

from typer import Argument, Exit

import fleetrules
from fleetrules import Difference, Rules, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching
from fleetrules.cli.pictures import show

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
    player: o.Player = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Show boards that one ruleset accepts and the other rejects, or prove there are none."""
    first, second = o.several([a, b], settings, config)
    if player is not None:
        first, second = first.for_player(player), second.for_player(player)
    unknown = {"relation": "unknown", "only_a": None, "only_b": None}
    with searching("comparing", unknown if as_json else None):
        found = fleetrules.diff(first, second, timeout=timeout)
    if as_json:
        emit(found.to_json())
    else:
        _print_difference(
            found, first, second, (first.name, second.name) if first.name != second.name else (a, b)
        )
    statuses = {"equivalent": Status.YES, "unknown": Status.UNDECIDED}
    raise Exit(statuses.get(found.relation, Status.NO))


def _print_difference(
    found: Difference, first: Rules, second: Rules, names: tuple[str, str]
) -> None:
    a, b = names
    say(
        (found.relation, "bold"),
        ": ",
        _RELATIONS[found.relation].format(a=a, b=b, reason=found.reason),
    )
    same_size = (first.width, first.height) == (second.width, second.height)
    if same_size:
        say((_LEFT_OUT, "dim"))
    if found.reason and found.relation != "unknown":
        say(f"{found.reason[0].upper()}{found.reason[1:]}.")
    sides = (
        (a, b, first, second, found.only_a, found.only_a_breaks, found.only_a_player),
        (b, a, second, first, found.only_b, found.only_b_breaks, found.only_b_player),
    )
    for accepts, rejects, ours, theirs, layout, violations, player in sides:
        if not layout:
            continue
        board = "this board" if player is None else f"this board for player {player}"
        if same_size and _board_shape(ours) != _board_shape(theirs):
            # Neither picture alone would show both why it is valid and why it is not.
            say(f"\n{accepts} accepts {board}:")
            show(ours.geometry, layout.grid)
            say(f"{rejects} rejects the same grid on its own board:")
        else:
            say(f"\n{accepts} accepts {board}, and {rejects} rejects it:")
        show((theirs if same_size else ours).geometry, layout.grid, violations)
    if found.shots:
        say("\nIn shots:")
    for setting in found.shots:
        say("  ", (setting.setting, "bold"), f"\n    {a}: {setting.a}\n    {b}: {setting.b}")
    if replies := found.replies:
        board = "this board" if replies.player is None else f"this board of player {replies.player}"
        if replies.rolls:
            board += f", with the rolls {' '.join(map(str, replies.rolls))} (seed {replies.seed})"
        say(f"\nOn {board}, the replies differ at the last shot of {' '.join(replies.shots)}:")
        show(first.geometry, replies.board.grid)
        say(f"  {a}: {replies.a}\n  {b}: {replies.b}")


def _board_shape(rules: Rules) -> tuple[str, str, list[bool]]:
    """What decides how a board is drawn, apart from its size and labels: cells, joins and holes."""
    geometry = rules.geometry
    holes = set(geometry.holes)
    outline = [name in holes for row in geometry.cells for name in row]
    return geometry.cell_shape, geometry.wrap, outline
