"""`Rules`, a loaded ruleset with everything that can be asked of it, and `diff` for two.

This is a facade: each member passes its arguments on to the package that does the work.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, BinaryIO, TypedDict, Unpack

from fleetrules import limits
from fleetrules.api.checking import report_on, reports, verdicts
from fleetrules.api.inputs import givens_of, one_board, only
from fleetrules.api.listing import every_layout, every_spot
from fleetrules.api.narrowing import Narrowed, Read, narrowed_by, narrowed_by_view, read_given
from fleetrules.api.sheets import sheet
from fleetrules.api.solving import solution, solutions
from fleetrules.api.summary import summary
from fleetrules.budget import Budget, Progress
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout, ships_of
from fleetrules.check.report import Report
from fleetrules.compile.compiled import Compiled
from fleetrules.flags import dice_seed, flag, player_number
from fleetrules.formats.marks import Marks
from fleetrules.geometry.public import Geometry
from fleetrules.language.players import for_each
from fleetrules.language.resolve import Recipe, condition
from fleetrules.language.sources import from_text
from fleetrules.layouts import census
from fleetrules.layouts.census import Count, Heatmap
from fleetrules.layouts.marking import Labels, Marking
from fleetrules.layouts.near_misses import MissWriter, NearMiss, NearMisses
from fleetrules.layouts.placing import PartialChecker, Spot
from fleetrules.layouts.samples import Sampler, Samples, fleet_for_each_player
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Logic
from fleetrules.play.dice import Dice
from fleetrules.play.replies import Reply
from fleetrules.play.shoot import only_layout, shoot, sides
from fleetrules.play.view import View
from fleetrules.proofs.diff import Difference, difference
from fleetrules.proofs.findings import Finding
from fleetrules.proofs.lint import lint
from fleetrules.proofs.options import Options, options
from fleetrules.proofs.prove import Proof, prove
from fleetrules.proofs.selftest import Outcome, run_tests, run_together
from fleetrules.puzzles.puzzle import Puzzle
from fleetrules.puzzles.solution import Solution
from fleetrules.spans import Source
from fleetrules.validators.judges import judge_input
from fleetrules.validators.probe import ProbeReport, probe
from fleetrules.validators.programs import validator_of
from fleetrules.validators.suite import Suite, suite

if TYPE_CHECKING:
    from fleetrules.rulebook.book import Rulebook
    from fleetrules.search.arrays import Array

Seconds = float | None


class SampleOptions(TypedDict, total=False):
    """The keyword arguments that `Rules.samples` and the other ways to sample share."""

    given: Any
    unique: bool
    uniform: bool | None
    timeout: Seconds
    memory: int
    progress: Progress | None


class Rules:
    """A loaded ruleset, which checks boards, answers shots, and counts and samples layouts.

    Get one from `load` or `loads`. It never changes, and can be shared between threads. Its methods
    have these arguments in common:

    - A *board* is text, a list of rows, a numpy array, a `Layout` or its JSON, or a file's `Path`.
    - `given` narrows a question to the layouts that agree with a partly known board or a list of
      ships, in the same forms, or with a player's `View`.
    - `timeout` is in seconds, with 0 or None for no limit. When it runs out, the method raises
      `Undecided`, unless its result has an "unknown" of its own.
    - `memory` is the most that a search may use, in bytes.
    - `seed` makes a random result repeatable.
    - `progress` is called now and then with the share of the work that is done, from 0 to 1.

    If `fleets_differ`, a question about boards is asked of `for_player(n)`, and is refused here.
    Only `given` as a `View` needs no player, since it is about one player's sea.
    """

    def __init__(
        self,
        compiled: Compiled,
        marks: Marks | None = None,
        recipe: Recipe | None = None,
        player: int | None = None,
    ) -> None:
        self._compiled = compiled if player is None else compiled.for_player(player)
        self._marks = marks or compiled.marks
        self._recipe = recipe or Recipe.standalone(Source("<ruleset>", self.source))
        self._player = player
        # Kept, since each game and each request asks again, and each has checkers of its own.
        self._by_player: dict[int, Rules] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._compiled, self._marks, self._recipe, self._player)

    def __repr__(self) -> str:
        whose = "" if self._player is None else f" for player {self._player}"
        return f"<Rules {self.name}{whose}>"

    @property
    def _ruleset(self) -> Ruleset:
        """The ruleset of this very player. The compiled one may be that of another who is alike."""
        ruleset = self._compiled.ruleset
        return ruleset if self._player is None else ruleset.for_player(self._player)

    @property
    def _one_fleet(self) -> Compiled:
        """The rules for a question about boards. Raises InputError if a player must be chosen."""
        self._compiled.require_one_fleet()
        return self._compiled

    @cached_property
    def _checker(self) -> Checker:
        compiled, marks = self._compiled, self._marks
        return compiled.derived(Checker) if marks == compiled.marks else Checker(compiled, marks)

    @cached_property
    def _partial(self) -> PartialChecker:
        return PartialChecker(self._checker)

    def _narrowed(self, given: Any, budget: Budget) -> Narrowed:
        if isinstance(given, View):
            return narrowed_by_view(given, self._compiled, self._marks, budget)
        return narrowed_by(given, self._checker, budget)

    @property
    def name(self) -> str:
        """The ruleset's name, as messages give it."""
        return self._compiled.ruleset.name

    @property
    def description(self) -> str:
        """The text after the name in the rule file's `ruleset` line."""
        return self._compiled.ruleset.description

    @property
    def width(self) -> int:
        """The number of columns of the board."""
        return self._compiled.topology.width

    @property
    def height(self) -> int:
        """The number of rows of the board."""
        return self._compiled.topology.height

    @property
    def geometry(self) -> Geometry:
        """The board's cells, with their names and their neighbours."""
        return Geometry(self._compiled.labels)

    @property
    def claims(self) -> list[str]:
        """The names of the claims that `test` proves."""
        return [claim.name for claim in self._compiled.ruleset.claims]

    @property
    def params(self) -> dict[str, bool | int]:
        """The value in force of each param, by its name."""
        return dict(self._compiled.ruleset.params)

    @property
    def source(self) -> str:
        """The text of one rule file with the same meaning and no `extends`."""
        return self._compiled.ruleset.text

    @property
    def players(self) -> int:
        """How many players a game has. They are numbered from 0, in the order of their turns."""
        return self._compiled.ruleset.shots.players

    @property
    def teams(self) -> int:
        """How many teams there are. Player `p` is on team `p % teams`, by default alone."""
        return self._compiled.ruleset.shots.teams

    @property
    def target(self) -> str:
        """Which rivals a move strikes: the `"chosen"` one, the `"next"` one, or `"all"`."""
        return self._compiled.ruleset.shots.target

    @property
    def fleets_differ(self) -> bool:
        """Whether the counts of ships, or the rules on placing them, depend on the player."""
        return self._compiled.ruleset.fleets_differ

    @property
    def player(self) -> int | None:
        """The player that `for_player` has chosen, or None."""
        return self._player

    def for_player(self, n: int) -> "Rules":
        """The same rules and marks, for questions about the boards of player `n`."""
        player = player_number(n, self.players, self.name)
        if player not in self._by_player:
            self._by_player[player] = Rules(self._compiled, self._marks, self._recipe, player)
        return self._by_player[player]

    def to_json(self) -> dict[str, Any]:
        """A summary of the ruleset for other programs: its board, fleet, rules and shots."""
        return summary(self._ruleset)

    def rulebook(self, changes: bool = False) -> "Rulebook":
        """The whole game in plain English, in sections, for a program to lay out.

        With `changes`, it has only what differs from the game that these rules extend.
        """
        from fleetrules.rulebook.changes import book_of_changes
        from fleetrules.rulebook.telling import rulebook

        if flag("changes", changes):
            return book_of_changes(self._ruleset, self._recipe)
        return rulebook(self._ruleset, self._recipe)

    def describe(self, format: str = "text", changes: bool = False) -> str:
        """The `rulebook` as `text`, `markdown` or `html`, or a `sheet` for each player to print."""
        from fleetrules.rulebook.formats import written

        return written(self.rulebook(changes), self._ruleset, format)

    def format_rulebook(self, book: dict[str, Any], format: str = "text") -> str:
        """As `describe`, for a `rulebook` of these rules that was stored as its `to_json()`."""
        from fleetrules.rulebook.formats import written
        from fleetrules.rulebook.stored import read

        return written(read(book), self._ruleset, format)

    def with_marks(
        self,
        *,
        water: str | None = None,
        hit: str | None = None,
        missed: str | None = None,
        ship: str | None = None,
    ) -> "Rules":
        """The same rules, reading boards that are written with other marks.

        `water`, `hit` and `missed` are the marks of water, of a hit ship cell and of shot water.
        `ship` is a mark that means a ship, even if it usually means something else.
        """
        marks = self._marks.override(water=water, hit=hit, missed=missed, ship=ship)
        return Rules(self._compiled, marks, self._recipe, self._player)

    def check(
        self, board: Any, *, partial: bool = False, timeout: Seconds = limits.TIMEOUT
    ) -> Report:
        """Whether one board is valid, and if not, why. The `Report` is true if it is valid.

        With `partial`, the board has the ships placed so far, and is valid if it can be completed.
        """
        return report_on(self._checker, self._partial, board, partial, timeout)

    def check_each(
        self,
        boards: Any,
        *,
        partial: bool = False,
        keep_going: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[Report]:
        """A report for each board of a text, a file, a stream or a list, as it is read.

        Each board has the whole time-out. With `keep_going`, a board that runs out of time gets a
        report with a `reason`, and does not raise Undecided.
        """
        judge = self._partial if flag("partial", partial) else self._checker
        keep_going = flag("keep_going", keep_going)
        return reports(self._checker, judge, boards, Budget.of(timeout), keep_going)

    def check_many(
        self, boards: Any, *, timeout: Seconds = limits.TIMEOUT, progress: Progress | None = None
    ) -> "Array":
        """Which of many boards are valid, as an array of Booleans.

        It is quickest on a numpy array of shape (boards, height, width).
        """
        return verdicts(self._checker, boards, timeout, progress)

    def layout(self, board: Any, *, timeout: Seconds = limits.TIMEOUT) -> Layout:
        """The layout that a valid board means.

        Raises InvalidBoard if the board is invalid, and BoardError if it can mean several layouts.
        """
        if isinstance(board, Layout) and ships_of(board, self._compiled) is not None:
            return board
        found = one_board(self._checker.notation, board)
        return Layout(self._compiled, only_layout(self._checker, found, Budget.of(timeout)))

    def replies(
        self,
        board: Any,
        *moves: str,
        own: Any = None,
        seed: int | None = None,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[Reply]:
        """The replies to these moves, made one after another at one board.

        The board is the chosen player's, or else player 1's, and their first rival shoots at it.
        `own` is the shooter's board, which by default is the same board without damage. `seed` is
        for the rolls of dice. A refused move raises MoveError, and one whose reply the board leaves
        open raises AmbiguousShot. The replies to the earlier moves come first.
        """
        by_move = self.replies_by_move(board, *moves, own=own, seed=seed, timeout=timeout)
        return chain.from_iterable(by_move)

    def replies_by_move(
        self,
        board: Any,
        *moves: str,
        own: Any = None,
        seed: int | None = None,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[tuple[Reply, ...]]:
        """The same replies as `replies`, in a tuple for each move. A move may have none."""
        checker, player = self._checker, self._player
        found, home = one_board(checker.notation, board), None
        if own is not None:
            # How a list of ships is read depends on the size of its fleet.
            shooter = self.for_player(sides(self._compiled, player)[0])
            home = one_board(shooter._checker.notation, own)
        return shoot(checker, found, moves, Budget.of(timeout), home, player, Dice(dice_seed(seed)))

    def shoot(
        self,
        board: Any,
        *moves: str,
        own: Any = None,
        seed: int | None = None,
        timeout: Seconds = limits.TIMEOUT,
    ) -> list[Reply]:
        """The same replies as `replies`, in a list."""
        return list(self.replies(board, *moves, own=own, seed=seed, timeout=timeout))

    def judge(
        self, protocol: str, text: str | BinaryIO, *, timeout: Seconds = limits.TIMEOUT
    ) -> Iterator[str]:
        """Answer the input of a programming contest's problem, line by line.

        `protocol` is `"codeforces"` or `"codingame"`.
        """
        return judge_input(protocol, self._one_fleet, self._player, text, Budget.of(timeout))

    def outcomes(self, *, timeout: Seconds = limits.TIMEOUT) -> Iterator[Outcome]:
        """Run the rule file's tests and prove its claims, one by one. Each has the time-out."""
        return run_tests(self._compiled, Budget.of(timeout))

    def test(self, *, together: bool = False, timeout: Seconds = limits.TIMEOUT) -> list[Outcome]:
        """The same outcomes as `outcomes`, in a list. With `together`, all share one time-out."""
        run = run_together if flag("together", together) else run_tests
        return list(run(self._compiled, Budget.of(timeout)))

    def lint(self, *, timeout: Seconds = limits.TIMEOUT) -> list[Finding]:
        """Likely mistakes, such as rules that conflict or do nothing, and unused text."""
        return list(lint(self._compiled, Budget.of(timeout)))

    def options(self, *, timeout: Seconds = limits.TIMEOUT) -> Options:
        """What a settings screen can offer: the params, and which house rules may be added."""
        return options(self._compiled.ruleset, self._recipe, Budget.of(timeout))

    def prove(self, expression: str, *, timeout: Seconds = limits.TIMEOUT) -> Proof:
        """Whether a condition holds for every valid layout, with a counterexample if not.

        If it reads `player` and none is chosen, it must hold for every player.
        """
        compiled, ruleset = self._one_fleet, self._ruleset
        term = condition(from_text(expression, "<claim>"), ruleset)
        each = for_each(term, self.players, ruleset.topology)
        for_all = each[0] if len(each) == 1 else Logic(term.span, "and", each)
        return prove(compiled, for_all, Budget.of(timeout))

    def read_given(self, source: Any) -> Read:
        """Read a `given` once, so that it can be passed to several methods.

        The result's `has_own_fleet` says whether it is a puzzle that brings its own fleet, and its
        `note` says so if it was made for another ruleset.
        """
        return read_given(source, self._checker)

    def spots(
        self, kind: str, *, given: Any = None, timeout: Seconds = limits.TIMEOUT
    ) -> list[Spot]:
        """Each placement of one more ship of this kind after which the fleet can be completed."""
        budget = Budget.of(timeout)
        return every_spot(self._narrowed(given, budget), kind, budget)

    def enumerate(
        self, *, given: Any = None, allow_empty: bool = True, timeout: Seconds = None
    ) -> Iterator[Layout]:
        """Every valid layout once, in constant memory. The time-out runs from this call.

        With `allow_empty=False`, it raises Impossible, with the reason, if there is no layout.
        """
        allow_empty, budget = flag("allow_empty", allow_empty), Budget.of(timeout)
        name = self._compiled.ruleset.title
        return every_layout(self._narrowed(given, budget), name, allow_empty, budget)

    def count(
        self,
        *,
        given: Any = None,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
        progress: Progress | None = None,
    ) -> Count:
        """How many valid layouts there are.

        The count is exact if time and memory allow. Otherwise it is an estimate, and says so.
        """
        budget = Budget.of(timeout, memory, progress)
        return census.count(self._narrowed(given, budget).problem, budget)

    def heatmap(
        self,
        *,
        given: Any = None,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
        progress: Progress | None = None,
    ) -> Heatmap:
        """For each cell, how many valid layouts have a ship there.

        Like `count`, it gives an estimate, and says so, if time or memory is too short.
        """
        budget = Budget.of(timeout, memory, progress)
        return census.heatmap(self._narrowed(given, budget).problem, budget)

    def _sampler(
        self,
        n: int,
        seed: int | None,
        given: Any = None,
        unique: bool = False,
        uniform: bool | None = None,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
        progress: Progress | None = None,
    ) -> Sampler:
        budget = Budget.of(timeout, memory, progress)
        checker, problem, *_ = self._narrowed(given, budget)
        return Sampler(checker, problem, budget, n, seed, unique, uniform)

    def samples(
        self, n: int = 1, seed: int | None = None, **options: Unpack[SampleOptions]
    ) -> Samples[Layout]:
        """`n` random layouts, as they are drawn. With `unique=True`, no layout comes twice.

        They are exactly uniform if the time-out allows, and otherwise come with a
        NotUniformWarning. `uniform=True` accepts only exactly uniform ones, and `uniform=False`
        goes straight to a quicker method that is not exactly uniform.
        """
        sampler = self._sampler(n, seed, **options)
        return Samples(sampler.layouts(), sampler)

    def sample(
        self, n: int = 1, seed: int | None = None, **options: Unpack[SampleOptions]
    ) -> list[Layout]:
        """The same layouts as `samples`, in a list."""
        return list(self.samples(n, seed, **options))

    def sample_array(
        self,
        n: int = 1,
        seed: int | None = None,
        *,
        labels: Labels | None = None,
        **options: Unpack[SampleOptions],
    ) -> "Array":
        """The same layouts as `samples`, in an array of shape (n, height, width).

        Water is 0. A ship's cells hold 1, or with `labels` the number of its `"kind"` in the fleet
        or of the `"ship"` in `Layout.ships`, both from 1.
        """
        return self._sampler(n, seed, **options).array(n, labels)

    def sample_arrays(
        self,
        n: int = 1,
        seed: int | None = None,
        *,
        labels: Labels | None = None,
        **options: Unpack[SampleOptions],
    ) -> "Samples[Array]":
        """The array of `sample_array` in parts as they come, for more than fits in memory."""
        sampler = self._sampler(n, seed, **options)
        return Samples(sampler.boards(labels), sampler)

    def marking(
        self, *, ship: str | None = None, water: str | None = None, labels: Labels | None = None
    ) -> Marking:
        """A way to write boards for another program: one mark for all ships, or their `labels`."""
        return Marking(self._checker, ship, water, labels)

    def fleets(
        self,
        seed: int | None = None,
        *,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
    ) -> tuple[Any, ...]:
        """A random `Layout` for each player of a game, and then whether all are exactly uniform.

        Where uniform ones would keep the players waiting, they come from a quicker method.
        """
        seed = random.getrandbits(64) if seed is None else seed
        layouts, uniform = fleet_for_each_player(self._compiled, seed, Budget.of(timeout, memory))
        return *layouts, uniform

    def sheet(self, boards: Iterable[Layout | NearMiss], n: int | None = None) -> Iterator[str]:
        """The lines of one SVG picture that shows these layouts or near misses.

        With `n`, the picture has room for the first `n`, and each is drawn as it comes.
        """
        return sheet(self._compiled, boards, n)

    def near_misses(
        self,
        rule: str,
        n: int = 1,
        seed: int | None = None,
        *,
        unique: bool = False,
        marking: Marking | None = None,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[NearMiss]:
        """`n` nearly valid boards that `check` rejects for breaking this rule.

        They show each sort of fault in turn, and are not uniform. With a `marking`, their grids are
        in its marks, and the faults show in those.
        """
        writer = MissWriter(self._checker, marking)
        misses = NearMisses(writer, random.Random(seed), Budget.of(timeout))
        return islice(misses.stream(rule, flag("unique", unique)), max(n, 0))

    def probe(
        self,
        validator: Callable[[list[list[int]]], object] | Sequence[str],
        *,
        seed: int = 0,
        each: bool = False,
        time_limit: float = 10,
        timeout: Seconds = limits.TIMEOUT,
        progress: Progress | None = None,
    ) -> ProbeReport:
        """Try another validator on valid boards and near misses, and report where it is wrong.

        A function gets rows of 0 and 1 and returns whether they are valid. A command, given as its
        arguments, speaks the Codeforces protocol; with `each` it gets one board a run and answers
        by its exit status. `time_limit` is for each run of a command.
        """
        tried = validator_of(validator, time_limit, flag("each", each))
        return probe(self._one_fleet, tried, seed, Budget.of(timeout, progress=progress))

    def suite(
        self,
        n: int = 100,
        seed: int | None = None,
        *,
        timeout: Seconds = limits.TIMEOUT,
        progress: Progress | None = None,
    ) -> Suite:
        """`n` boards with verdicts, to test other validators: valid ones, and near misses."""
        return suite(self._one_fleet, n, seed, Budget.of(timeout, progress=progress))

    def solve(
        self,
        puzzle: Any,
        *,
        count: bool = False,
        explain: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Solution:
        """Solve and grade one Solitaire puzzle.

        With `count` it counts all solutions, and with `explain` it gives the steps of reasoning.
        """
        given = only(givens_of(self._checker, puzzle), "puzzle")
        count, explain = flag("count", count), flag("explain", explain)
        return solution(self._compiled, given, count, explain, Budget.of(timeout))

    def solve_each(
        self,
        puzzles: Any,
        *,
        count: bool = False,
        explain: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[Solution]:
        """Solve each puzzle of a text or a file, as it is read.

        Each has the whole time-out, and one that runs out of it is reported as `unknown`.
        """
        count, explain = flag("count", count), flag("explain", explain)
        givens = givens_of(self._checker, puzzles)
        return solutions(self._compiled, givens, count, explain, Budget.of(timeout))

    def puzzle(
        self,
        seed: int | None = None,
        *,
        difficulty: str | None = None,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Puzzle:
        """A new Solitaire puzzle with exactly one solution, and no hint to spare at its level."""
        return next(self.puzzles(1, seed, difficulty=difficulty, timeout=timeout))

    def puzzles(
        self,
        n: int = 1,
        seed: int | None = None,
        *,
        difficulty: str | None = None,
        format: str = "text",
        timeout: Seconds = limits.TIMEOUT,
        progress: Progress | None = None,
    ) -> Iterator[Puzzle]:
        """`n` puzzles with different solutions, as they are made. Each has the whole time-out.

        `format` is the one in which they will be written by `Puzzle.to_text`. If it cannot hold
        these rules, that is an error at once, before any puzzle is made.
        """
        from fleetrules.puzzles.exporting import writer_for
        from fleetrules.puzzles.making import puzzles

        writer_for(format, self._one_fleet)
        return puzzles(self._one_fleet, n, seed, difficulty, Budget.of(timeout, progress=progress))

    def booklet(self, puzzles: Iterable[Puzzle]) -> str:
        """HTML to print: the rules, these puzzles with their grades, and then their answers."""
        from fleetrules.puzzles.booklet import booklet

        return booklet(self._one_fleet, list(puzzles))


def diff(a: Rules, b: Rules, *, timeout: Seconds = limits.TIMEOUT) -> Difference:
    """How two rulesets differ in the boards that they accept, and in how they answer shots.

    For each of them, it finds a board that only that one accepts, or proves that there is none.
    It covers every player, unless `for_player` has chosen one.
    """
    return difference(a._compiled, b._compiled, Budget.of(timeout), (a.player, b.player))
