"""`fleetrules lint`: prints the likely mistakes in rulesets."""

from typer import Exit

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching, worst


def lint(
    names: o.Names = None,
    ruleset: o.Ruleset = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Find rules that conflict or do nothing, misspelt names, and text that is never used."""
    statuses = set()
    for rules in o.all_named(names, ruleset, settings, config):
        with searching(
            f"linting {rules.name}", {"code": "unknown", "rules": []} if as_json else None
        ):
            findings = rules.lint(timeout=timeout)
        for finding in findings:
            statuses.add(Status.UNDECIDED if finding.code == "unknown" else Status.NO)
            emit(finding.to_json() | {"ruleset": rules.name}) if as_json else say(str(finding))
        if not findings and not as_json:
            say(f"{rules.name}: ", ("nothing to report", "green"))
    raise Exit(worst(statuses))
