"""`fleetrules count`: prints how many valid layouts a ruleset has."""

from typer import Exit

from fleetrules import Count, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching


def count(
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    given: o.Given = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    memory: o.Memory = limits.MEMORY >> 20,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Count the valid layouts: exactly, or past the budgets as an estimate that says so."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    with searching("counting", {"count": None, "exact": False} if as_json else None) as progress:
        known, under = o.given(given, rules)
        found = rules.count(given=known, timeout=timeout, memory=memory << 20, progress=progress)
    emit(found.to_json()) if as_json else say(headline(found, under, given))
    raise Exit(Status.NO if found.exact and not found.count else Status.YES)


def headline(found: Count, name: str, given: str | None) -> str:
    """The count in words, which `heatmap` prints too. `name` is what to call the rules."""
    if given:
        name += " with the given board"
    if not found.exact:
        return f"layouts under {name}: {found}"
    counted = f"{found} {'layout' if found.count == 1 else 'layouts'} under {name}"
    return ": ".join(filter(None, [counted, "" if found.count else "impossible", found.reason]))
