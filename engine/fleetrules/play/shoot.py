"""`shoot`: answers shots at one board, outside a game.

The shots are played as one turn that never ends. A board may stand for several layouts, as when
ships touch and have one mark. The shots are then played on each, and a reply is given only if all
of them agree on it.

The board is the sea of one player, and the shooter is the first player who is their rival. Nobody
else takes part.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import SystemRandom
from typing import Any

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.report import Report, Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import BoardError, InputError, MoveError, RuleError, Undecided
from fleetrules.formats.board import Board
from fleetrules.geometry.masks import bits
from fleetrules.play import turns
from fleetrules.play.dice import Dice
from fleetrules.play.notation import parse, text_of
from fleetrules.play.replies import Reply, true_replies
from fleetrules.play.ships import damaged, undamaged
from fleetrules.play.shot_rules import ShotRules, shot_rules_of
from fleetrules.play.state import State
from fleetrules.wording import listing

# A layout, and the cells that have been shot there.
Sea = tuple[Sequence[Placement], int]


class InvalidBoard(InputError):
    """A board is invalid, where a valid one is needed.

    Attributes:
        violations: The list of `Violation` against it.
        report: The whole `Report`, as `Rules.check` gives it.
    """

    # Whose board it is, if it is one of several for a game and that may not be plain.
    player: int | None = None

    def __init__(self, violations: Sequence[Violation], report: Report | None = None) -> None:
        super().__init__(violations)
        self.violations = list(violations)
        self.report = Report(False, self.violations.copy) if report is None else report

    def __str__(self) -> str:
        whose = "" if self.player is None else f" of player {self.player}"
        return "\n  ".join([f"the board{whose} is invalid", *map(str, self.violations)])


class AmbiguousShot(Undecided):
    """The reply to a shot depends on how the board is split into ships.

    Attributes:
        possible: Each list of `Reply` that the move may get.
    """

    def __init__(self, move: str, possible: Sequence[Sequence[Reply]]) -> None:
        super().__init__(move, possible)
        self.move = move
        self.possible = [list(replies) for replies in possible]

    @property
    def replies(self) -> list[Reply]:
        """Every reply of those lists, once."""
        return list(dict.fromkeys(reply for replies in self.possible for reply in replies))

    def to_json(self) -> dict[str, Any]:
        """Give JSON in the shape of a reply with its fields left open, and the `possible` ones."""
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


def only_layout(checker: Checker, board: Board, budget: Budget) -> tuple[Placement, ...]:
    layout, *others = islice(valid_layouts(checker, board, budget), 2)
    if others:
        raise BoardError(
            "this board can be read as more than one layout; give each ship a mark of its "
            "own, or give the board as a list of ships"
        )
    return layout


def _shot_before(checker: Checker, board: Board) -> int:
    marked = checker.marked(board)
    return (marked.hit | marked.missed) & checker.compiled.topology.full


def sides(compiled: Compiled, player: int | None) -> tuple[int, int]:
    """The shooter, and the player under fire. That is `player`, or the ruleset's own, or else 1."""
    if player is None:
        player = 1 if compiled.ruleset.player is None else compiled.ruleset.player
    return min(shot_rules_of(compiled).rivals[player]), player


def long_turn(
    rules: ShotRules, own: Sea, target: Sea, player: int | None = None, dice: Dice | None = None
) -> State:
    """A game in which one turn never ends. `target` is the sea of `player`."""
    shooter, player = sides(rules.compiled, player)
    home, hidden = (
        damaged(undamaged(ships), bits(shot), rules.cases.sinks) for ships, shot in (own, target)
    )
    state = turns.one_on_one(rules, shooter, home, player, hidden, dice and dice.copy())
    state.seats[shooter].shot, state.seats[player].shot = own[1], target[1]
    turns.start(rules, state, shooter)
    if state.error:
        raise state.error
    return state


def long_turns(
    checker: Checker,
    board: Board,
    own: Board | None,
    budget: Budget,
    player: int | None = None,
    dice: Dice | None = None,
) -> Iterator[State]:
    """A `long_turn` for each layout that the board may mean. All of them get the same rolls.

    Without `own`, the shooter has the same layout, undamaged.
    """
    rules, shot = shot_rules_of(checker.compiled), _shot_before(checker, board)
    if dice is None or (dice.seed is None and dice.given is None):
        dice = Dice(SystemRandom().getrandbits(128))
    home = _home(checker, own, sides(checker.compiled, player)[0], budget) if own else None
    for ships in valid_layouts(checker, board, budget):
        yield long_turn(rules, home or (ships, 0), (ships, shot), player, dice)
        budget.check()


def _home(checker: Checker, own: Board, shooter: int, budget: Budget) -> Sea:
    if (compiled := checker.compiled.for_player(shooter)) is not checker.compiled:
        checker = Checker(compiled, checker.marks)
    try:
        return only_layout(checker, own, budget), _shot_before(checker, own)
    except InputError as error:
        raise BoardError(f"in `own`, the shooter's board: {error}") from None


def shoot(
    checker: Checker,
    board: Board,
    moves: Iterable[str],
    budget: Budget,
    own: Board | None = None,
    player: int | None = None,
    dice: Dice | None = None,
) -> Iterator[tuple[Reply, ...]]:
    """The replies to each move, as far as all of the board's layouts agree on them.

    The board is the fleet of `player`, and `checker` must be for that fleet.
    """
    rules = shot_rules_of(checker.compiled)
    parsed, (_, sea) = [parse(rules, move) for move in moves], sides(rules.compiled, player)
    if stray := next((move for move in parsed if move.target not in (None, sea)), None):
        raise MoveError(
            f"the board is the sea of player {sea}, so `{text_of(rules, stray)}` cannot go at it; "
            "leave the number out, or say whose board it is"
        )
    # For each move, its different replies. Moves after the first doubtful one are dropped.
    answers: list[dict[tuple[Reply, ...], None]] = [{} for _ in parsed]
    failure = None
    for state in long_turns(checker, board, own, budget, player, dice):
        for number, (move, seen) in enumerate(zip(parsed, answers, strict=False)):
            try:
                seen[tuple(true_replies(rules, turns.fire(rules, state, move)))] = None
            except (MoveError, RuleError) as error:
                failure = error
                del answers[number:]
                break
            if len(seen) > 1:
                del answers[number + 1 :]
                break
        if not answers:
            break
    for move, seen in zip(parsed, answers, strict=False):
        if len(seen) > 1:
            raise AmbiguousShot(text_of(rules, move), list(seen))
        yield next(iter(seen))
    if failure:
        raise failure
