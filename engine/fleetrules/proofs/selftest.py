"""A rule file's own tests and claims."""

from collections.abc import Iterator
from typing import Literal

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.errors import InputError, Undecided
from fleetrules.formats.board import Board
from fleetrules.formats.values import boards_in
from fleetrules.language.evaluate import closure, spoken
from fleetrules.model.ruleset import Test
from fleetrules.model.terms import Remembered
from fleetrules.play.notation import parse
from fleetrules.play.shoot import fire, long_turns, shoot
from fleetrules.play.shot_rules import ShotRules, shot_rules_of
from fleetrules.play.state import State
from fleetrules.proofs.prove import prove

Verdict = Literal["passed", "failed", "unknown"]
_OF_PROOF: dict[str, Verdict] = {"holds": "passed", "fails": "failed", "unknown": "unknown"}


class Outcome(Result):
    """How one `test` block or one `claim` came out."""

    kind: Literal["test", "claim"]
    name: str
    verdict: Verdict
    message: str
    file: str
    line: int
    counterexample: Layout | None = None


def run_tests(checker: Checker, budget: Budget) -> Iterator[Outcome]:
    """Each test and each claim has the whole time-out."""
    ruleset = checker.compiled.ruleset
    for test in ruleset.tests:
        file, line = test.span.source.name, test.span.line
        try:
            message = _failure(checker, test, budget.renewed())
            verdict: Verdict = "failed" if message else "passed"
        except InputError as error:
            # The outcome has the test's place, so its message need not.
            verdict, message = "failed", str(error).removeprefix(f"{file}:{line}: ")
        except Undecided as error:
            verdict, message = "unknown", str(error)
        yield Outcome(
            kind="test", name=test.text, verdict=verdict, message=message, file=file, line=line
        )
    for claim in ruleset.claims:
        proof = prove(checker, claim.term, budget.renewed())
        yield Outcome(
            kind="claim",
            name=claim.name,
            verdict=_OF_PROOF[proof.verdict],
            message=proof.reason,
            file=claim.span.source.name,
            line=claim.span.line,
            counterexample=proof.counterexample,
        )


def _failure(checker: Checker, test: Test, budget: Budget) -> str:
    board = _board(checker, test, test.rows)
    violations = checker.check(board, budget).violations
    found = "; ".join(f"{violation.rule}: {violation.message}" for violation in violations)
    if test.valid and violations:
        return f"expected a valid board, but it breaks {found}"
    for rule in test.breaks:
        if all(violation.rule != rule for violation in violations):
            return f"expected it to break `{rule}`, but " + (
                f"it breaks {found}" if found else "it is valid"
            )
    if not test.steps:
        return ""
    own = None if test.own is None else _board(checker, test, test.own)
    shots = [step for step in test.steps if isinstance(step, tuple)]
    answers = shoot(checker, board, [move for move, _ in shots], budget, own)
    for (move, expected), replies in zip(shots, answers, strict=True):
        if (said := ", ".join(reply.say for reply in replies)) != expected:
            return f'expected "{expected}" for {move}, but the reply is "{said}"'
    states = long_turns(checker, board, own, budget) if len(shots) < len(test.steps) else ()
    rules = shot_rules_of(checker.compiled)
    return next(filter(None, (_failed_check(rules, test, state) for state in states)), "")


def _failed_check(rules: ShotRules, test: Test, state: State) -> str:
    when = "at the start"
    for step in test.steps:
        if isinstance(step, tuple):
            fire(rules, state, parse(rules, step[0]))
            when = f"after {step[0]}"
        elif not closure(step, rules.topology)(scene := state.scene(0)):
            read = {part.name for part in step.walk() if isinstance(part, Remembered)}
            values = [
                f"`{name}` is {(', '.join(x) or 'empty') if isinstance(x, tuple) else spoken(x)}"
                for name, x in rules.shown(scene.memory).items()
                if name in read
            ]
            return "; ".join([f"`{step.span.one_line}` does not hold {when}", *values])
    return ""


def _board(checker: Checker, test: Test, rows: tuple[str, ...]) -> Board:
    width = checker.compiled.topology.width
    return next(boards_in({"grid": rows}, width, test.span.source.name, test.span.line))
