"""`fleetrules enumerate`: prints every valid layout, as they are found."""

from itertools import islice
from typing import Annotated

from typer import Option

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, searching, write
from fleetrules.wording import plural


def enumerate(
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    n: Annotated[
        int | None, Option("-n", metavar="N", min=0, max=10**18, help="Stop after this many.")
    ] = None,
    given: o.Given = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Stream every valid layout, each once."""
    rules, count = o.for_player(o.chosen(ruleset, settings, config), player), 0
    with searching("enumerating"):
        known, under = o.given(given, rules)
        layouts = rules.enumerate(given=known, allow_empty=False, timeout=timeout)
        for layout in islice(layouts, n):
            emit(layout.to_json()) if as_json else write(f"\n{layout}" if count else str(layout))
            count += 1
    if not as_json:
        remark((f"{plural(count, 'layout')} under {under}", "dim"))
