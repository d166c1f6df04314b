"""A loaded ruleset, and everything that can be asked of it."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, BinaryIO, TypedDict, Unpack

from fleetrules import limits
from fleetrules.api.checking import reports
from fleetrules.api.inputs import givens_of, one_board, only
from fleetrules.api.narrowing import Read, narrowed_by, read_given
from fleetrules.api.sheets import sheet
from fleetrules.api.solving import solution, solutions
from fleetrules.budget import Budget, Progress
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout, ships_of
from fleetrules.check.report import VALID, Report
from fleetrules.compile.compiled import Compiled, from_resolved_text
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible, InputError
from fleetrules.flags import flag
from fleetrules.formats.marks import Marks
from fleetrules.geometry.public import Geometry
from fleetrules.language.resolve import Recipe, condition
from fleetrules.language.sources import from_text
from fleetrules.layouts import census
from fleetrules.layouts.census import Count, Heatmap
from fleetrules.layouts.marking import Labels, Marking
from fleetrules.layouts.near_misses import NearMiss, NearMisses
from fleetrules.layouts.placing import PartialChecker, Spot, spots
from fleetrules.layouts.samples import Drawing, Samples, fleets
from fleetrules.model.summary import summary
from fleetrules.play.replies import Reply
from fleetrules.play.shoot import only_layout, shoot
from fleetrules.proofs.findings import Finding
from fleetrules.proofs.lint import lint
from fleetrules.proofs.options import Options, options
from fleetrules.proofs.prove import Proof, prove
from fleetrules.proofs.selftest import Outcome, run_tests, run_together
from fleetrules.puzzles.puzzle import Puzzle
from fleetrules.puzzles.solving import Solution
from fleetrules.search import chooser
from fleetrules.spans import Source
from fleetrules.validators.judges import JUDGES
from fleetrules.validators.probe import ProbeReport, probe
from fleetrules.validators.programs import Command, Function
from fleetrules.validators.suite import Suite, suite
from fleetrules.wording import choices

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array

Seconds = float | None


class SampleOptions(TypedDict, total=False):
    given: Any
    unique: bool
    uniform: bool | None
    timeout: Seconds
    memory: int
    progress: Progress | None


class Rules:
    """Made by `load` or `loads`. It never changes, and can be shared between threads.

    A *board* is text, a list of rows, a numpy array, a `Layout` or its JSON, or the `Path` of a
    file. `given` is a partly known board or some ships in the same forms, or a player's `View`.
    A `timeout` is in seconds, with 0 or None for none; where a result has no "unknown" of its own,
    running out raises `Undecided`. `progress` is called now and then with the share that is done.
    """

    def __init__(
        self, compiled: Compiled, marks: Marks | None = None, recipe: Recipe | None = None
    ) -> None:
        self._compiled = compiled
        self._recipe = recipe or Recipe.standalone(Source("<ruleset>", self.source))
        self._checker = Checker(compiled, marks)
        self._partial = PartialChecker(self._checker)
        self._plain_rows = self._checker.plain_rows

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._compiled, self._checker.marks, self._recipe)

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"

    @property
    def name(self) -> str:
        return self._compiled.ruleset.name

    @property
    def description(self) -> str:
        return self._compiled.ruleset.description

    @property
    def width(self) -> int:
        return self._compiled.topology.width

    @property
    def height(self) -> int:
        return self._compiled.topology.height

    @property
    def geometry(self) -> Geometry:
        return Geometry(self._compiled.labels)

    @property
    def claims(self) -> list[str]:
        """The names of the claims that `test` proves."""
        return [claim.name for claim in self._compiled.ruleset.claims]

    @property
    def params(self) -> dict[str, bool | int]:
        return dict(self._compiled.ruleset.params)

    @property
    def source(self) -> str:
        """A rule file with the same meaning and no `extends`."""
        return self._compiled.ruleset.text

    def to_json(self) -> dict[str, Any]:
        return summary(from_resolved_text(self.source).ruleset)

    def with_marks(
        self,
        *,
        water: str | None = None,
        hit: str | None = None,
        missed: str | None = None,
        ship: str | None = None,
    ) -> "Rules":
        """The same rules, reading boards with other marks. `ship` loses any other meaning."""
        marks = self._checker.marks.override(water=water, hit=hit, missed=missed, ship=ship)
        return Rules(self._compiled, marks, self._recipe)

    def check(
        self, board: Any, *, partial: bool = False, timeout: Seconds = limits.TIMEOUT
    ) -> Report:
        """Whether one board is valid, and why not. With `partial`, whether it can be completed."""
        rows: Any = board.strip().split("\n") if type(board) is str else board
        rows = rows.tolist() if getattr(rows, "ndim", 0) == 2 else rows
        if type(rows) in (list, tuple) and self._plain_rows.accepts(rows):
            return VALID
        judge = self._partial if flag("partial", partial) else self._checker
        return judge.check(one_board(judge.notation, board), Budget.of(timeout))

    def check_each(
        self,
        boards: Any,
        *,
        partial: bool = False,
        keep_going: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[Report]:
        """A report for each board of a text, a file, a stream or a list, as it is read.

        With `keep_going`, a board that runs out of time gets a report with a `reason`.
        """
        judge = self._partial if flag("partial", partial) else self._checker
        keep_going = flag("keep_going", keep_going)
        return reports(self._checker, judge, boards, Budget.of(timeout), keep_going)

    def check_many(
        self, boards: Any, *, timeout: Seconds = limits.TIMEOUT, progress: Progress | None = None
    ) -> "Array":
        """For an array of shape (boards, height, width), an array that says which are valid."""
        import numpy as np

        from fleetrules.check.batch import BatchChecker, as_batch

        if not isinstance(boards, np.ndarray):
            each = (
                []
                if isinstance(boards, Sequence) and not boards
                else self.check_each(boards, timeout=timeout)
            )
            return np.array([report.valid for report in each], bool)
        budget = Budget.of(timeout, progress=progress)
        return np.concatenate(
            [np.zeros(0, bool), *BatchChecker(self._checker).chunks(as_batch(boards), budget)]
        )

    def layout(self, board: Any, *, timeout: Seconds = limits.TIMEOUT) -> Layout:
        """The one layout that a valid board means."""
        if isinstance(board, Layout) and ships_of(board, self._compiled) is not None:
            return board
        found = one_board(self._checker.notation, board)
        return Layout(self._compiled, only_layout(self._checker, found, Budget.of(timeout)))

    def replies(
        self, board: Any, *moves: str, own: Any = None, timeout: Seconds = limits.TIMEOUT
    ) -> Iterator[Reply]:
        """The replies to these moves, made one after another at one board.

        `own` is the shooter's board, by default the same without damage. The replies before a
        refused or an ambiguous move come before its error.
        """
        return chain.from_iterable(self.replies_by_move(board, *moves, own=own, timeout=timeout))

    def replies_by_move(
        self, board: Any, *moves: str, own: Any = None, timeout: Seconds = limits.TIMEOUT
    ) -> Iterator[tuple[Reply, ...]]:
        """The same replies as `replies`, in a tuple for each move. A move may have none."""
        found = one_board(self._checker.notation, board)
        home = None if own is None else one_board(self._checker.notation, own)
        return shoot(self._checker, found, moves, Budget.of(timeout), home)

    def shoot(
        self, board: Any, *moves: str, own: Any = None, timeout: Seconds = limits.TIMEOUT
    ) -> list[Reply]:
        """The same replies as `replies`, in a list."""
        return list(self.replies(board, *moves, own=own, timeout=timeout))

    def judge(
        self, protocol: str, text: str | BinaryIO, *, timeout: Seconds = limits.TIMEOUT
    ) -> Iterator[str]:
        """The lines of output for the input of `codeforces` or `codingame`."""
        if protocol not in JUDGES:
            raise InputError(f"no judge named `{protocol}`; {choices(protocol, JUDGES)}")
        name = str(getattr(text, "name", ""))
        return JUDGES[protocol](self._compiled, text, name, Budget.of(timeout))

    def outcomes(self, *, timeout: Seconds = limits.TIMEOUT) -> Iterator[Outcome]:
        """Run the rule file's tests and prove its claims, one by one. Each has the time-out."""
        return run_tests(self._checker, Budget.of(timeout))

    def test(self, *, together: bool = False, timeout: Seconds = limits.TIMEOUT) -> list[Outcome]:
        """The outcomes in a list. With `together`, they share one time-out as they need it."""
        run = run_together if flag("together", together) else run_tests
        return list(run(self._checker, Budget.of(timeout)))

    def lint(self, *, timeout: Seconds = limits.TIMEOUT) -> list[Finding]:
        return list(lint(self._compiled, Budget.of(timeout)))

    def options(self, *, timeout: Seconds = limits.TIMEOUT) -> Options:
        """What a settings screen can offer: the params, and which house rules may be added."""
        return options(self._compiled.ruleset, self._recipe, Budget.of(timeout))

    def prove(self, expression: str, *, timeout: Seconds = limits.TIMEOUT) -> Proof:
        """Whether an expression holds for every valid layout."""
        term = condition(from_text(expression, "<claim>"), self._compiled.ruleset)
        return prove(self._checker, term, Budget.of(timeout))

    def read_given(self, source: Any) -> Read:
        """Read a `given` once, to see if it `has_own_fleet` or a `note`, and to use it again."""
        return read_given(source, self._checker)

    def spots(
        self, kind: str, *, given: Any = None, timeout: Seconds = limits.TIMEOUT
    ) -> list[Spot]:
        """Each placement of one more ship of this kind after which the fleet can be completed."""
        budget = Budget.of(timeout)
        checker, problem, taken, grid = narrowed_by(given, self._checker, budget)
        found = spots(checker, problem, taken, kind, budget)
        if grid and not found:
            grid.refuse_if_all_known()
        return found

    def enumerate(
        self, *, given: Any = None, allow_empty: bool = True, timeout: Seconds = None
    ) -> Iterator[Layout]:
        """Every valid layout once, in constant memory. The time-out runs from this call.

        With `allow_empty=False`, a stream that has none raises Impossible, which says why.
        """
        budget = Budget.of(timeout)
        checker, problem, *_ = narrowed_by(given, self._checker, budget)
        layouts = checker.witnesses(problem.wholes(chooser.every(problem, budget)))

        def first() -> Iterator[Layout]:
            if (layout := next(layouts, None)) is None:
                # The cause lies in the rules alone, and they may be a given puzzle's own.
                obstacle = problem_of(checker.compiled, budget).obstacle
                what = (
                    "no layout agrees with the given board"
                    if problem.is_given
                    else "it has no valid layout"
                )
                raise Impossible(f"impossible under {self.name}: {obstacle or what}")
            yield layout

        return layouts if flag("allow_empty", allow_empty) else chain(first(), layouts)

    def count(
        self,
        *,
        given: Any = None,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
        progress: Progress | None = None,
    ) -> Count:
        """How many layouts there are: exactly, or past the budgets an estimate that says so."""
        budget = Budget.of(timeout, memory, progress)
        return census.count(narrowed_by(given, self._checker, budget).problem, budget)

    def heatmap(
        self,
        *,
        given: Any = None,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
        progress: Progress | None = None,
    ) -> Heatmap:
        budget = Budget.of(timeout, memory, progress)
        return census.heatmap(narrowed_by(given, self._checker, budget).problem, budget)

    def _drawing(
        self,
        n: int,
        seed: int | None,
        given: Any = None,
        unique: bool = False,
        uniform: bool | None = None,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
        progress: Progress | None = None,
    ) -> Drawing:
        budget = Budget.of(timeout, memory, progress)
        checker, problem, *_ = narrowed_by(given, self._checker, budget)
        return Drawing(checker, problem, budget, n, seed, unique, uniform)

    def samples(
        self, n: int = 1, seed: int | None = None, **options: Unpack[SampleOptions]
    ) -> Samples[Layout]:
        """Random layouts as they come. With `unique=True` no layout comes twice.

        They are exactly uniform if the time-out allows, and otherwise come with a
        NotUniformWarning. `uniform=True` insists, and `uniform=False` takes the quick method.
        """
        drawing = self._drawing(n, seed, **options)
        return Samples(drawing.layouts(), drawing)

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
        return self._drawing(n, seed, **options).array(n, labels)

    def sample_arrays(
        self,
        n: int = 1,
        seed: int | None = None,
        *,
        labels: Labels | None = None,
        **options: Unpack[SampleOptions],
    ) -> "Samples[Array]":
        """The array of `sample_array` in parts as they come, for more than fits in memory."""
        drawing = self._drawing(n, seed, **options)
        return Samples(drawing.boards(labels), drawing)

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
    ) -> tuple[Layout, Layout, bool]:
        """Two random layouts for a game, and whether they are uniform.

        Where uniform ones would keep the players waiting, they come from the quick method.
        """
        seed = random.getrandbits(64) if seed is None else seed
        (first, second), uniform = fleets(self._checker, seed, Budget.of(timeout, memory))
        return first, second, uniform

    def sheet(self, boards: Iterable[Layout | NearMiss], n: int | None = None) -> Iterator[str]:
        """The lines of one SVG that shows these layouts or near misses.

        With `n`, it has room for the first n, and draws each as it comes.
        """
        if n is None:
            boards = list(boards)
            n = len(boards)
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
        """Boards that `check` rejects for this rule, each sort of fault in turn. Not uniform.

        With a `marking`, their grids are in its marks, and the faults show in those.
        """
        misses = NearMisses(self._checker, random.Random(seed), Budget.of(timeout), marking)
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
        """Try a validator on valid boards and near misses.

        A function gets rows of 0 and 1 and returns whether they are valid. A command, given as
        its arguments, speaks the Codeforces protocol; with `each` it gets one board a run and
        answers by its exit status. `time_limit` is for each run of a command.
        """
        if not callable(validator) and (isinstance(validator, str) or not validator):
            raise InputError("give a command as a list of its arguments")
        if not 0 < time_limit < 1e6:
            raise InputError("the time limit must be above 0 and under a million seconds")
        each = flag("each", each)
        tried = Function(validator) if callable(validator) else Command(validator, time_limit, each)
        return probe(self._checker, tried, seed, Budget.of(timeout, progress=progress))

    def suite(
        self,
        n: int = 100,
        seed: int | None = None,
        *,
        timeout: Seconds = limits.TIMEOUT,
        progress: Progress | None = None,
    ) -> Suite:
        """A shuffled mix of valid boards and every sort of near miss, for other validators."""
        return suite(self._checker, n, seed, Budget.of(timeout, progress=progress))

    def solve(
        self,
        puzzle: Any,
        *,
        count: bool = False,
        explain: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Solution:
        """Solve and grade one puzzle. `count` counts its solutions, and `explain` gives steps."""
        given = only(givens_of(self._checker, puzzle), "puzzle")
        count, explain = flag("count", count), flag("explain", explain)
        return solution(self._checker, given, count, explain, Budget.of(timeout))

    def solve_each(
        self,
        puzzles: Any,
        *,
        count: bool = False,
        explain: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Iterator[Solution]:
        """Solve each puzzle of a text or a file, as it is read. Out of time, it is `unknown`."""
        count, explain = flag("count", count), flag("explain", explain)
        return solutions(self._checker, puzzles, count, explain, Budget.of(timeout))

    def puzzle(
        self,
        seed: int | None = None,
        *,
        difficulty: str | None = None,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Puzzle:
        """A Solitaire puzzle with exactly one solution, and no hint to spare at its difficulty."""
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
        """Puzzles with different solutions, as they are made. Each has the whole time-out.

        With a `format` of `Puzzle.to_text`, rules that it cannot hold are refused at once.
        """
        from fleetrules.puzzles.coding import coder
        from fleetrules.puzzles.making import puzzles

        coder(format, self._compiled)
        return puzzles(self._checker, n, seed, difficulty, Budget.of(timeout, progress=progress))

    def booklet(self, puzzles: Iterable[Puzzle]) -> str:
        """HTML to print: the rules, these puzzles with their grades, and then their answers."""
        from fleetrules.puzzles.booklet import booklet

        return booklet(self._compiled, list(puzzles))
