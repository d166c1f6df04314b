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

    Get one from `load` or `loads`. It never changes, and can be pickled or shared between threads.
    Its methods have these arguments in common:

    - A *board* is text, a list of rows, a numpy array, a `Layout` or its JSON, an open file or a
      `pathlib.Path`. A `str` is always text, never a file's name.
    - `given` narrows a question to the layouts that agree with a partly known board or a list of
      ships, in the same forms, or with a player's `View`.
    - `timeout` is in seconds, with 0 or None for no limit. When it runs out, the method raises
      `Undecided`, unless its result has an "unknown" or an estimate of its own.
    - `memory` is the most that a search may use, in bytes.
    - `seed` makes a random result repeatable.
    - `progress` is called now and then with the share of the work that is done, from 0 to 1.
    - A switch such as `unique` takes True or False. Text such as `"no"` is an `InputError`.

    If `fleets_differ`, ask `for_player(n)` any question about boards, since it is refused here. A
    `View` as `given` needs no player, since it is about one player's sea.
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
        """The board's cells, with their names and their neighbours, for drawing it."""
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
        """The text of one rule file with the same meaning and no `extends`, for all players."""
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
        """Whether the counts of ships, or the rules on placing them, depend on the player.

        It stays true once `for_player` has chosen one.
        """
        return self._compiled.ruleset.fleets_differ

    @property
    def player(self) -> int | None:
        """The player that `for_player` has chosen, or None."""
        return self._player

    def for_player(self, n: int) -> "Rules":
        """Get the same rules and marks, for questions about the boards of player `n`.

        It can be asked of any rules, also of another player's. A number that is no player is an
        `InputError`.
        """
        player = player_number(n, self.players, self.name)
        if player not in self._by_player:
            self._by_player[player] = Rules(self._compiled, self._marks, self._recipe, player)
        return self._by_player[player]

    def to_json(self) -> dict[str, Any]:
        """Sum the ruleset up for other programs: its board, fleet, rules and shots."""
        from fleetrules.api.summary import summary

        return dict(summary(self._ruleset))

    def rulebook(self, changes: bool = False) -> "Rulebook":
        """Tell the whole game in plain English, in sections that you can lay out yourself.

        With `changes`, it has only what differs from the game that these rules extend.
        """
        from fleetrules.rulebook.changes import book_of_changes
        from fleetrules.rulebook.telling import rulebook

        if flag("changes", changes):
            return book_of_changes(self._ruleset, self._recipe)
        return rulebook(self._ruleset, self._recipe)

    def describe(self, format: str = "text", changes: bool = False) -> str:
        """Tell the whole game in plain English, as `"text"`, `"markdown"` or `"html"`.

        The format `"sheet"` is HTML with a page for each player, to print and play on. With
        `changes`, it tells only what differs from the game that these rules extend.
        docs/rulebook.md has examples.
        """
        from fleetrules.rulebook.formats import written

        return written(self.rulebook(changes), self._ruleset, format)

    def format_rulebook(self, book: dict[str, Any], format: str = "text") -> str:
        """Give the text of `describe`, from the stored result of `rulebook().to_json()`."""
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
        """Get the same rules, reading boards that are written with other marks.

        `water`, `hit` and `missed` are the marks of water, of a hit ship cell and of shot water.
        `ship` is a mark that means a ship, even if it usually means something else.
        """
        marks = self._marks.override(water=water, hit=hit, missed=missed, ship=ship)
        return Rules(self._compiled, marks, self._recipe, self._player)

    def check(
        self, board: Any, *, partial: bool = False, timeout: Seconds = limits.TIMEOUT
    ) -> Report:
        """Say whether one board is valid, and if it is not, why.

        >>> import fleetrules
        >>> report = fleetrules.load("russian").check("boat A1\\nboat B2", partial=True)
        >>> report.valid, report.violations[0].code
        (False, 'touch')

        With `partial`, the board has the ships placed so far, and is valid if the fleet can still
        be completed. A board that cannot be read raises `BoardError`.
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
        """Check each board of a text, a file, a stream or a list, as it is read.

        Each board has the whole time-out. With `keep_going`, one that runs out of time does not end
        the stream: its report has a `reason`, and reading its `valid` raises `Undecided`. `partial`
        is as for `check`.
        """
        judge = self._partial if flag("partial", partial) else self._checker
        keep_going = flag("keep_going", keep_going)
        return reports(self._checker, judge, boards, Budget.of(timeout), keep_going)

    def check_many(
        self, boards: Any, *, timeout: Seconds = limits.TIMEOUT, progress: Progress | None = None
    ) -> "Array":
        """Say which of many boards are valid, as an array of Booleans.

        It is quickest on a numpy array of shape (boards, height, width). That is vectorised where
        ships keep a gap, also under rules on single ships and on sums over ships. Boards that this
        leaves open go through `check`.
        """
        return verdicts(self._checker, boards, timeout, progress)

    def layout(self, board: Any, *, timeout: Seconds = limits.TIMEOUT) -> Layout:
        """Find the one `Layout` that a valid board means.

        It raises `InvalidBoard` if the board is invalid, and `BoardError` if it can mean several
        layouts.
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
        """Stream the replies of `shoot`, so that a move that raises loses none of those before."""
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
        """Stream the replies of `shoot`, in a tuple for each move.

        The tuple is empty if a weapon strikes nothing and says nothing.
        """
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
        """Make these moves at one board, one after another, and list the replies.

        There is a `Reply` for each cell struck, each scan, and each use of a weapon that says
        something. To play whole turns with all players, use a `Game`.

        The board is the chosen player's, or else player 1's, and their first rival shoots at it.
        `own` is the shooter's board, which by default is the same board without damage. `seed`
        makes the rolls of dice repeatable.

        An invalid board raises `InvalidBoard`, and a refused move `MoveError`. A move whose reply
        the board leaves open raises `AmbiguousShot`.
        """
        return list(self.replies(board, *moves, own=own, seed=seed, timeout=timeout))

    def judge(
        self, protocol: str, text: str | BinaryIO, *, timeout: Seconds = limits.TIMEOUT
    ) -> Iterator[str]:
        """Answer the input of a programming contest's problem, with a stream of lines of output.

        `protocol` is `"codeforces"` or `"codingame"`.
        """
        return judge_input(protocol, self._one_fleet, self._player, text, Budget.of(timeout))

    def outcomes(self, *, timeout: Seconds = limits.TIMEOUT) -> Iterator[Outcome]:
        """Stream the outcomes of `test`, each as soon as it is known."""
        return run_tests(self._compiled, Budget.of(timeout))

    def test(self, *, together: bool = False, timeout: Seconds = limits.TIMEOUT) -> list[Outcome]:
        """Run the rule file's tests and prove its claims.

        Each has the whole time-out, unless `together` shares one among them all. One that runs out
        of time has the verdict `"unknown"`.
        """
        run = run_together if flag("together", together) else run_tests
        return list(run(self._compiled, Budget.of(timeout)))

    def lint(self, *, timeout: Seconds = limits.TIMEOUT) -> list[Finding]:
        """Look for likely mistakes, such as rules that conflict or do nothing, and unused text.

        A question that the time-out leaves open is a finding with the code `"unknown"`.
        """
        return list(lint(self._compiled, Budget.of(timeout)))

    def options(self, *, timeout: Seconds = limits.TIMEOUT) -> Options:
        """List what a settings screen can offer: the params, and the house rules that fit."""
        return options(self._compiled.ruleset, self._recipe, Budget.of(timeout))

    def prove(self, expression: str, *, timeout: Seconds = limits.TIMEOUT) -> Proof:
        """Prove that an expression holds for every valid layout, or find a layout that breaks it.

        >>> import fleetrules
        >>> fleetrules.load("russian").prove("cells(ships & row(1)) <= 8").verdict
        'holds'

        If it reads `player` and none is chosen, it must hold for every player.
        """
        compiled, ruleset = self._one_fleet, self._ruleset
        term = condition(from_text(expression, "<claim>"), ruleset)
        each = for_each(term, self.players, ruleset.topology)
        for_all = each[0] if len(each) == 1 else Logic(term.span, "and", each)
        return prove(compiled, for_all, Budget.of(timeout))

    def read_given(self, source: Any) -> Read:
        """Read a `given` once, so that it can be passed to several methods."""
        return read_given(source, self._checker)

    def spots(
        self, kind: str, *, given: Any = None, timeout: Seconds = limits.TIMEOUT
    ) -> list[Spot]:
        """List the placements of one more ship of this kind that leave room for the rest.

        `given` has the ships that are placed so far.
        """
        budget = Budget.of(timeout)
        return every_spot(self._narrowed(given, budget), kind, budget)

    def enumerate(
        self, *, given: Any = None, allow_empty: bool = True, timeout: Seconds = None
    ) -> Iterator[Layout]:
        """Stream every valid layout once, in constant memory.

        It has no time-out unless it is given one, which then runs from this call. If there is no
        layout and `allow_empty` is false, it raises `Impossible`, which says why.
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
        """Count the valid layouts.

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
        """Count, for each cell, the valid layouts that have a ship there.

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
        """Stream the layouts of `sample` as they are drawn. It takes the same options."""
        sampler = self._sampler(n, seed, **options)
        return Samples(sampler.layouts(), sampler)

    def sample(
        self, n: int = 1, seed: int | None = None, **options: Unpack[SampleOptions]
    ) -> list[Layout]:
        """Draw `n` random valid layouts.

        The options are `given`, `unique`, `uniform`, `timeout`, `memory` and `progress`. With
        `unique`, no layout comes twice. It raises `Impossible` if there is no layout to give.

        Every layout is exactly as likely as any other, if the time-out allows. `uniform` says what
        happens where that would take too long:

        - With None, the default, you get other layouts and a `NotUniformWarning`.
        - With True, it raises `Undecided`.
        - With False, it goes straight to the quicker method, and gives no warning.
        """
        return list(self.samples(n, seed, **options))

    def sample_array(
        self,
        n: int = 1,
        seed: int | None = None,
        *,
        labels: Labels | None = None,
        **options: Unpack[SampleOptions],
    ) -> "Array":
        """Draw the layouts of `sample` into a numpy array of shape (n, height, width).

        Water is 0, and a ship's cells hold 1. With `labels="kind"` they hold the number of its kind
        in the fleet, and with `labels="ship"` its own number in `Layout.ships`. Both count from 1.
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
        """Stream the array of `sample_array` in parts, for more boards than fit in memory."""
        sampler = self._sampler(n, seed, **options)
        return Samples(sampler.boards(labels), sampler)

    def marking(
        self, *, ship: str | None = None, water: str | None = None, labels: Labels | None = None
    ) -> Marking:
        """Choose the marks in which to write boards for another program.

        `water` is the mark of every cell without a ship. All ships get the mark `ship`, or else the
        numbers of `labels`, as in `sample_array`, or else their usual letters.
        """
        return Marking(self._checker, ship, water, labels)

    def fleets(
        self,
        seed: int | None = None,
        *,
        timeout: Seconds = limits.TIMEOUT,
        memory: int = limits.MEMORY,
    ) -> tuple[Any, ...]:
        """Draw a random `Layout` for each player of a game, each independently of the others.

        The tuple has the layouts, and then whether all are exactly uniform. Where uniform ones
        would keep the players waiting, they come from a quicker method.
        """
        seed = random.getrandbits(64) if seed is None else seed
        layouts, uniform = fleet_for_each_player(self._compiled, seed, Budget.of(timeout, memory))
        return *layouts, uniform

    def sheet(self, boards: Iterable[Layout | NearMiss], n: int | None = None) -> Iterator[str]:
        """Draw layouts or near misses in one SVG picture, and stream its lines.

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
        """Stream `n` nearly valid boards that `check` rejects for breaking this rule.

        `rule` is `"fleet"`, `"adjacency"`, `"board"` or the name of a house rule. The boards show
        each sort of fault in turn, so they are not uniform. With `unique`, none comes twice. With a
        `marking`, their grids are in its marks, and the faults show in those.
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

        `validator` is a function that takes rows of 0 and 1 and returns whether they are valid, or
        a command as a list of its arguments. A command speaks the Codeforces protocol. With `each`,
        it gets one board a run instead, and answers by its exit status. `time_limit` is the seconds
        for each run of a command. docs/validators.md has examples.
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
        """Make `n` boards with verdicts, valid ones and near misses, to test other validators."""
        return suite(self._one_fleet, n, seed, Budget.of(timeout, progress=progress))

    def solve(
        self,
        puzzle: Any,
        *,
        count: bool = False,
        explain: bool = False,
        timeout: Seconds = limits.TIMEOUT,
    ) -> Solution:
        """Solve and grade one Solitaire puzzle, in any format of docs/puzzle-files.md.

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
        """Solve each puzzle of a text or a file as it is read, and stream the solutions.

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
        """Make a Solitaire puzzle with exactly one solution, and no hint to spare at its level.

        `difficulty` is `"easy"`, `"medium"`, `"hard"` or `"fiendish"`, or None for any grade.
        """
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
        """Stream `n` new puzzles with different solutions. Each has the whole time-out.

        `format` is the one in which you will write them with `Puzzle.to_text`. If it cannot hold
        these rules, that is an error at once, before any puzzle is made.
        """
        from fleetrules.puzzles.exporting import writer_for
        from fleetrules.puzzles.making import puzzles

        writer_for(format, self._one_fleet)
        return puzzles(self._one_fleet, n, seed, difficulty, Budget.of(timeout, progress=progress))

    def booklet(self, puzzles: Iterable[Puzzle]) -> str:
        """Make HTML to print: the rules, these puzzles with their grades, and their answers."""
        from fleetrules.puzzles.booklet import booklet

        return booklet(self._one_fleet, list(puzzles))


def diff(a: Rules, b: Rules, *, timeout: Seconds = limits.TIMEOUT) -> Difference:
    """Compare two rulesets by the boards that they accept, and by how they answer shots.

    For each of them, it finds a board that only that one accepts, or proves that there is none. It
    covers every player, unless `Rules.for_player` has chosen one.
    """
    return difference(a._compiled, b._compiled, Budget.of(timeout), (a.player, b.player))
