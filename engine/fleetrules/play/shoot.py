"""Shots at one board, which may stand for more than one layout."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.report import Report, Violation
from fleetrules.compile.placements import Placement
from fleetrules.errors import InputError, MoveError, Undecided
from fleetrules.formats.board import Board
from fleetrules.play.sea import Reply, Sea, ShipAtSea, shot_rules_of
from fleetrules.wording import listing


class InvalidBoard(InputError):
    """Only a valid board can be shot at. `report` is what `check` says of it."""

    def __init__(self, violations: Sequence[Violation], report: Report | None = None) -> None:
        super().__init__(violations)
        self.violations = list(violations)
        self.report = Report(False, self.violations.copy) if report is None else report

    def __str__(self) -> str:
        return "\n  ".join(["the board is invalid", *map(str, self.violations)])


class AmbiguousShot(Undecided):
    """The reply depends on which layout the board means. `possible` has each that it may be."""

    def __init__(self, move: str, possible: Sequence[Sequence[Reply]]) -> None:
        super().__init__(move, possible)
        self.move = move
        self.possible = [list(replies) for replies in possible]

    @property
    def replies(self) -> list[Reply]:
        return list(dict.fromkeys(reply for replies in self.possible for reply in replies))

    def to_json(self) -> dict[str, Any]:
        """In the place of a reply: its fields left open, and those that it may be."""
        possible = [reply.to_json() for reply in self.replies]
        return {"cell": self.move, "event": None, "say": None, "revealed": [], "possible": possible}

    def __str__(self) -> str:
        said = [", ".join(f'"{r.say}" ({r.event})' for r in each) for each in self.possible]
        return (
            f"the reply to {self.move} depends on how the board is split into ships: "
            f"{listing(list(dict.fromkeys(said)), 'or')}; give each ship a mark of its own"
        )


def valid_layouts(
    checker: Checker, board: Board, budget: Budget
) -> Iterator[tuple[Placement, ...]]:
    report = checker.check(board, budget)
    if not report.valid:
        raise InvalidBoard(report.violations, report)
    return checker.layouts(board, budget)


def shoot(
    checker: Checker, board: Board, moves: Iterable[str], budget: Budget
) -> Iterator[tuple[Reply, ...]]:
    """The replies to each move, as far as all of the board's layouts agree on them.

    There is no second board, so `own` is the same fleet without damage.
    """
    shot_rules = shot_rules_of(checker.compiled)
    parsed = [shot_rules.parse(move) for move in moves]
    marked = checker.marked(board)
    # For each move, its different replies. Moves after the first doubtful one are dropped.
    answers: list[dict[tuple[Reply, ...], None]] = [{} for _ in parsed]
    refusal = None
    for ships in valid_layouts(checker, board, budget):
        sea = Sea(shot_rules, ships, (marked.hit | marked.missed) & checker.compiled.topology.full)
        sea.scene.own = [ShipAtSea(ship) for ship in ships]
        for number, (move, seen) in enumerate(zip(parsed, answers, strict=False)):
            if reason := sea.refusal(*move):
                refusal = MoveError(reason)
                del answers[number:]
                break
            seen[tuple(sea.fire(*move))] = None
            if len(seen) > 1:
                del answers[number + 1 :]
                break
        if not answers:
            break
        budget.check()
    for move, seen in zip(parsed, answers, strict=False):
        if len(seen) > 1:
            raise AmbiguousShot(shot_rules.move_name(*move), list(seen))
        yield next(iter(seen))
    if refusal:
        raise refusal
