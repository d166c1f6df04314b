from itertools import islice
from typing import Annotated

from typer import Option

from fleetrules import limits
from fleetrules.budget import Budget
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, say, searching
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible
from fleetrules.wording import plural


def enumerate_(
    ruleset: o.Ruleset = None,
    n: Annotated[
        int | None, Option("-n", metavar="N", min=0, max=10**18, help="Stop after this many.")
    ] = None,
    given: o.Given = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Stream every valid layout, each once."""
    rules, count = o.chosen(ruleset, settings, config), 0
    with searching("enumerating"):
        for layout in islice(rules.enumerate(given=o.given(given), timeout=timeout), n):
            emit(layout.to_json()) if as_json else say("\n" * bool(count) + str(layout))
            count += 1
    if not count and n != 0:
        obstacle = problem_of(rules._compiled, Budget.of(timeout)).obstacle
        what = "no layout agrees with the given board" if given else "it has no valid layout"
        raise Impossible(f"impossible under {rules.name}: {obstacle or what}")
    if not as_json:
        remark((f"{plural(count, 'layout')} under {rules.name}", "dim"))
