"""`fleetrules spots`: lists where one more ship may lie in a fleet that is being placed."""

from typing import Annotated

from typer import Argument, Exit

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, remark, say, searching
from fleetrules.wording import plural, shorten


def spots(
    kind: Annotated[str, Argument(help="The kind of the next ship.")],
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    given: o.Given = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """List where one more ship may lie, so that the fleet can still be completed."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    with searching("placing", {"cells": None} if as_json else None):
        known, under = o.given(given, rules)
        found = rules.spots(kind, given=known, timeout=timeout)
    for spot in found:
        emit(spot.to_json()) if as_json else say(str(spot))
    if not as_json:
        summary = f"{plural(len(found), 'spot')} for one more `{shorten(kind)}` under {under}"
        if given and not found:
            summary += "; the fleet has no room for another, or already fails `check --partial`"
        remark((summary, "dim"))
    raise Exit(Status.YES if found else Status.NO)
