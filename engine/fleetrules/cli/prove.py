"""`fleetrules prove`: proves a claim about every valid layout, or prints a counterexample."""

from typing import Annotated

from typer import Argument, Exit

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching

# For each verdict, its style and its exit status.
_VERDICTS = {
    "holds": ("green", Status.YES),
    "fails": ("bold red", Status.NO),
    "unknown": ("yellow", Status.UNDECIDED),
}


def prove(
    expression: Annotated[str, Argument(help="A condition, as a rule would state it.")],
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Prove that something holds for every valid layout, or show one where it doesn't."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    with searching("proving", {"verdict": "unknown", "counterexample": None} if as_json else None):
        proof = rules.prove(expression, timeout=timeout)
    style, status = _VERDICTS[proof.verdict]
    if as_json:
        emit(proof.to_json())
    else:
        reason = f": {proof.reason}" if proof.reason else ""
        say((proof.verdict, style), f" under {o.title(rules)}", reason)
        if proof.counterexample:
            say(str(proof.counterexample))
    raise Exit(status)
