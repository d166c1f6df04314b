"""Runs the `test` blocks of a rule file, and proves its claims."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result, Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError, Undecided
from fleetrules.formats.board import Board
from fleetrules.formats.values import boards_in
from fleetrules.language.evaluate import closure, spoken
from fleetrules.model.ruleset import Rule, Test
from fleetrules.model.terms import Remembered
from fleetrules.play.dice import Dice
from fleetrules.play.notation import parse
from fleetrules.play.shoot import fire, long_turns, shoot
from fleetrules.play.shot_rules import ShotRules, shot_rules_of
from fleetrules.play.state import State
from fleetrules.proofs.prove import prove
from fleetrules.spans import Span

Kind = Literal["test", "claim"]
Verdict = Literal["passed", "failed", "unknown"]
_OF_PROOF: dict[str, Verdict] = {"holds": "passed", "fails": "failed", "unknown": "unknown"}
# A search cannot be taken up again, so the first tries get only this share of a common time-out.
_FIRST_TRIES = 0.2
_FURTHER_ROUNDS = 2


class Outcome(Result):
    """How one `test` block or one `claim` came out.

    A failed test has its `board` as rows of `#` and `.`. `cells` are those at fault, there or in a
    claim's counterexample.
    """

    kind: Kind
    name: str
    verdict: Verdict
    message: str
    file: str
    line: int
    counterexample: Layout | None = None
    board: tuple[str, ...] | None = None
    cells: tuple[str, ...] = ()


class SelfTest(NamedTuple):
    """One `test` block or `claim`, ready to be run."""

    kind: Kind
    name: str
    span: Span
    run: Callable[[Budget], Outcome]


def self_tests(compiled: Compiled) -> list[SelfTest]:
    """The tests, and then the claims. Boards in a rule file have that ruleset's own marks."""
    ruleset, checker = compiled.ruleset, compiled.derived(Checker)
    return [
        *(SelfTest("test", t.text, t.span, partial(_tested, checker, t)) for t in ruleset.tests),
        *(SelfTest("claim", c.name, c.span, partial(_proved, compiled, c)) for c in ruleset.claims),
    ]


def run_tests(compiled: Compiled, budget: Budget) -> Iterator[Outcome]:
    """Run one after another. Each test and each claim has the whole time-out."""
    return (test.run(budget.renewed()) for test in self_tests(compiled))


def run_together(compiled: Compiled, budget: Budget) -> list[Outcome]:
    """Run all within one time-out. Each has a short try, and those left open share the rest."""
    tests, outcomes = self_tests(compiled), []
    tried = [budget.left * _FIRST_TRIES / max(1, len(tests))] * len(tests)
    for test, seconds in zip(tests, tried, strict=True):
        outcomes.append(test.run(budget.share(1, at_most=seconds)))
    for _ in range(_FURTHER_ROUNDS):
        waiting = [at for at, outcome in enumerate(outcomes) if outcome.verdict == "unknown"]
        for done, at in enumerate(waiting):
            share = budget.share(1 / (len(waiting) - done))
            if share.left > tried[at]:
                tried[at], outcomes[at] = share.left, tests[at].run(share)
    return outcomes


def _tested(checker: Checker, test: Test, budget: Budget) -> Outcome:
    file, line = test.span.source.name, test.span.line
    outcome = partial(Outcome, kind="test", name=test.text, file=file, line=line)
    drawn: dict[str, Any] = {}
    try:
        board = _board(checker, test, test.rows)
        # A test's grid of another size is just that, and no board in some other form.
        violations = checker.check(board, budget, lenient=not checker.has_size(board)).violations
        if all(violation.code != "size" for violation in violations):
            rows = checker.compiled.topology.draw(".", [(checker.marked(board).occupied, "#")])
            cells = dict.fromkeys(cell for violation in violations for cell in violation.cells)
            drawn = {"board": tuple(map("".join, rows)), "cells": tuple(cells)}
        message = _failure(checker, test, board, violations, budget)
    except InputError as error:
        # The outcome has the test's place, so its message need not.
        message = str(error).removeprefix(f"{file}:{line}: ")
    except Undecided as error:
        return outcome(verdict="unknown", message=str(error))
    if not message:
        return outcome(verdict="passed", message="")
    return outcome(verdict="failed", message=message, **drawn)


def _proved(compiled: Compiled, claim: Rule, budget: Budget) -> Outcome:
    proof = prove(compiled, claim.term, budget)
    return Outcome(
        kind="claim",
        name=claim.name,
        verdict=_OF_PROOF[proof.verdict],
        message=proof.reason,
        file=claim.span.source.name,
        line=claim.span.line,
        counterexample=proof.counterexample,
        cells=proof.cells,
    )


def _failure(
    checker: Checker, test: Test, board: Board, violations: list[Violation], budget: Budget
) -> str:
    """Why the test fails, or "" if it passes."""
    # A board of another size breaks `board`, and a test may expect just that.
    if set(test.breaks) != {"board"} and (wrong := _wrong_size(checker, board, "board")):
        return wrong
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
    if own is not None and (wrong := _wrong_size(checker, own, "`own` board")):
        return wrong
    shots = [step for step in test.steps if isinstance(step, tuple)]
    dice = Dice(given=test.rolls)
    answers = shoot(checker, board, [move for move, _ in shots], budget, own, test.player, dice)
    for (move, expected), replies in zip(shots, answers, strict=True):
        if (said := ", ".join(reply.say for reply in replies)) != expected:
            return f'expected "{expected}" for {move}, but the reply is "{said}"'
    if len(shots) == len(test.steps):
        return ""
    states = long_turns(checker, board, own, budget, test.player, dice)
    rules = shot_rules_of(checker.compiled)
    return next(filter(None, (_failed_check(rules, test, state) for state in states)), "")


def _wrong_size(checker: Checker, board: Board, which: str) -> str:
    """What to say of a test's grid that has not the ruleset's size, as after a resize; else ""."""
    topology = checker.compiled.topology
    if not board.rows:
        return ""
    drawn, wanted = f"{len(board.rows[0])}×{len(board.rows)}", f"{topology.width}×{topology.height}"
    if drawn == wanted:
        return ""
    return (
        f"the test's {which} is {drawn}, but the ruleset's size is {wanted}; "
        "if it still has the old size, redraw it"
    )


def _failed_check(rules: ShotRules, test: Test, state: State) -> str:
    """Play the test's moves, and tell of the first check between them that is false; else ""."""
    when = "at the start"
    for step in test.steps:
        if isinstance(step, tuple):
            fire(rules, state, parse(rules, step[0]))
            when = f"after {step[0]}"
        elif not closure(step, rules.topology)(scene := state.scene(state.turn or 0)):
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
