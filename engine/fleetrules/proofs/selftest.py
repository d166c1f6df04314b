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
from fleetrules.model.terms import Remembered, Term, Theirs
from fleetrules.play.dice import Dice
from fleetrules.play.notation import parse
from fleetrules.play.scene import ShotScene
from fleetrules.play.shoot import long_turns, shoot
from fleetrules.play.shot_rules import ShotRules, shot_rules_of
from fleetrules.play.state import State
from fleetrules.play.turns import fire
from fleetrules.proofs.prove import Proof, prove
from fleetrules.spans import Span
from fleetrules.wording import player_needed

Kind = Literal["test", "claim"]
Verdict = Literal["passed", "failed", "unknown"]
_OF_PROOF: dict[str, Verdict] = {"holds": "passed", "fails": "failed", "unknown": "unknown"}
# A search cannot be taken up again, so the first tries get only this share of a common time-out.
_FIRST_TRIES = 0.2


class Outcome(Result):
    """The result of one `test` block or one `claim` of a rule file.

    Attributes:
        kind: Which of the two it is.
        name: Its name in the rule file.
        verdict: How it came out. It is `"unknown"` if no search could settle it.
        message: Why it did not pass, or else empty.
        file: The file in which it is written.
        line: Its line.
        counterexample: For a failed claim, a layout that breaks it.
        board: For a failed test, its board as rows of `#` and `.`.
        cells: The cells at fault in that layout or board.
        player: Whose board that is, if it matters: the one that a test names, or the first for whom
            a claim fails.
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
    player: int | None = None


class SelfTest(NamedTuple):
    """One `test` block or `claim`, ready to be run."""

    kind: Kind
    name: str
    span: Span
    run: Callable[[Budget], Outcome]


def self_tests(compiled: Compiled) -> list[SelfTest]:
    """The tests, and then the claims. Boards in a rule file have that ruleset's own marks.

    They are the same whichever player is chosen, since a test names its own.
    """
    ruleset = compiled.ruleset
    return [
        *(SelfTest("test", t.text, t.span, partial(_tested, compiled, t)) for t in ruleset.tests),
        *(SelfTest("claim", c.name, c.span, partial(_proved, compiled, c)) for c in ruleset.claims),
    ]


def run_tests(compiled: Compiled, budget: Budget) -> Iterator[Outcome]:
    """Run one after another. Each test and each claim has the whole time-out."""
    return (test.run(budget.renewed()) for test in self_tests(compiled))


def run_together(compiled: Compiled, budget: Budget) -> list[Outcome]:
    """Run all within one time-out. Each has a short try, and those left open share the rest."""
    tests = self_tests(compiled)
    seconds = budget.left * _FIRST_TRIES / max(1, len(tests))
    return budget.answers(
        [test.run for test in tests],
        lambda outcome: outcome.verdict == "unknown",
        lambda _: budget.share(1, at_most=seconds),
    )


def _tested(compiled: Compiled, test: Test, budget: Budget) -> Outcome:
    ruleset, file, line = compiled.ruleset, test.span.source.name, test.span.line
    outcome = partial(
        Outcome, kind="test", name=test.text, file=file, line=line, player=test.player
    )
    if test.player is None and ruleset.fleets_differ:
        message = player_needed(ruleset.name, ruleset.shots.players, "`player:` in this test")
        return outcome(verdict="failed", message=message)
    checker = compiled.for_player(test.player or 0).derived(Checker)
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
    player, proof = _worst_proof(compiled, claim, budget)
    return Outcome(
        kind="claim",
        name=claim.name,
        verdict=_OF_PROOF[proof.verdict],
        message=proof.reason if player is None else f"for player {player}, {proof.reason}",
        file=claim.span.source.name,
        line=claim.span.line,
        counterexample=proof.counterexample,
        cells=proof.cells,
        player=player,
    )


def _worst_proof(compiled: Compiled, claim: Rule, budget: Budget) -> tuple[int | None, Proof]:
    """The first player for whom the claim fails, or else is unknown, with that proof.

    The player is None if the claim holds for all, or if it is one question for all.
    """
    ruleset = compiled.ruleset
    if not (claim.by_player or ruleset.fleets_differ):
        return None, prove(compiled, claim.term, budget)
    players = range(ruleset.shots.players) if claim.by_player else sorted(set(ruleset.alike))
    worst: tuple[int | None, Proof] = None, Proof(verdict="holds")
    for done, player in enumerate(players):
        share = budget.share(1 / (len(players) - done))
        proof = prove(compiled.for_player(player), claim.for_player(player).term, share)
        if proof.verdict == "fails":
            return player, proof
        if worst[1].verdict == "holds" and proof.verdict == "unknown":
            worst = player, proof
    return worst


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
            values = _variables_in(step, rules, scene)
            return "; ".join([f"`{step.span.one_line}` does not hold {when}", *values])
    return ""


def _variables_in(check: Term, rules: ShotRules, scene: ShotScene) -> Iterator[str]:
    """Says what each variable is that the check reads: the shooter's, then the other player's."""
    for sort, prefix, variables in (
        (Remembered, "", scene.memory),
        (Theirs, "theirs.", scene.theirs),
    ):
        read = {part.name for part in check.walk() if isinstance(part, sort)}
        for name, value in rules.shown(variables).items():
            if name in read:
                words = (", ".join(value) or "empty") if isinstance(value, tuple) else spoken(value)
                yield f"`{prefix}{name}` is {words}"


def _board(checker: Checker, test: Test, rows: tuple[str, ...]) -> Board:
    width = checker.compiled.topology.width
    return next(boards_in({"grid": rows}, width, test.span.source.name, test.span.line))
