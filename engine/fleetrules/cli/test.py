"""`fleetrules test`: runs the tests in rule files, and proves their claims."""

from collections import Counter

from typer import Exit

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching, worst
from fleetrules.cli.pictures import show

# For each verdict, its style and its exit status.
_VERDICTS = {
    "passed": ("green", Status.YES),
    "failed": ("bold red", Status.NO),
    "unknown": ("yellow", Status.UNDECIDED),
}


def test(
    names: o.Names = None,
    ruleset: o.Ruleset = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Run the tests of rule files, and prove their claims."""
    statuses = set()
    for rules in o.all_named(names, ruleset, settings, config, has_fixed_boards=True):
        verdicts: Counter[str] = Counter()
        with searching(f"testing {rules.name}"):
            for outcome in rules.outcomes(timeout=timeout):
                style, status = _VERDICTS[outcome.verdict]
                verdicts[outcome.verdict] += 1
                statuses.add(status)
                if as_json:
                    emit(outcome.to_json() | {"ruleset": rules.name})
                elif status is not Status.YES:
                    what = f' {outcome.kind} "{outcome.name}": {outcome.message}'
                    say(f"{outcome.file}:{outcome.line}: ", (outcome.verdict, style), what)
                    if outcome.counterexample:
                        show(rules.geometry, outcome.counterexample.grid)
        if not as_json:
            summary = ", ".join(
                f"{verdicts[verdict]} {verdict}" for verdict in _VERDICTS if verdicts[verdict]
            )
            say(f"{rules.name}: {summary or 'no tests or claims'}")
    raise Exit(worst(statuses))
