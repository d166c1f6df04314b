"""The command `puzzle`, which makes Solitaire puzzles and prints them in the chosen format."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from fleetrules import InputError, Puzzle, Rules, Undecided, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, searching, write
from fleetrules.files import write_atomically
from fleetrules.wording import listing, plural

Format = Literal["text", "json", "svg", "html", "puzzlink", "boats"]
Difficulty = Literal["easy", "medium", "hard", "fiendish"]


def puzzle(
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    n: Annotated[int, Option("-n", metavar="N", min=1, help="How many.")] = 1,
    difficulty: Annotated[
        Difficulty | None,
        Option("--difficulty", case_sensitive=False, help="Solvable at this level and no lower."),
    ] = None,
    seed: o.Seed = None,
    form: Annotated[
        Format, Option("--format", help="How to print them; html is a booklet with answers.")
    ] = "text",
    solution: Annotated[
        Path | None,
        Option(
            "--solution", metavar="FILE", help="Write the solution here; as SVG if it ends in .svg."
        ),
    ] = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Make graded Solitaire puzzles, each with exactly one solution."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    form = "json" if as_json else form
    if form == "svg" and n > 1:
        raise InputError("an SVG holds one puzzle; use --format html for a booklet")
    code = form if form in ("puzzlink", "boats") else "text"
    made: list[Puzzle] = []
    try:
        with searching("making puzzles" if n > 1 else "making a puzzle") as progress:
            for one in rules.puzzles(
                n, seed, difficulty=difficulty, format=code, timeout=timeout, progress=progress
            ):
                made.append(one)
    except Undecided as error:
        if not made:
            raise
        _write(made, form, solution, rules)
        raise Undecided(f"made only {len(made):,} of {plural(n, 'puzzle')}: {error}") from None
    _write(made, form, solution, rules)


def _write(made: list[Puzzle], form: Format, solution: Path | None, rules: Rules) -> None:
    """The puzzles are printed even if their solutions cannot be saved."""
    try:
        if solution:
            layouts = [puzzle.solution for puzzle in made]
            is_svg = solution.suffix.lower() == ".svg"
            text = "\n".join(rules.sheet(layouts)) if is_svg else "\n\n".join(map(str, layouts))
            write_atomically(solution, text + "\n")
    finally:
        _print(made, form, rules)


def _print(made: list[Puzzle], form: Format, rules: Rules) -> None:
    if form == "json":
        for puzzle in made:
            emit(puzzle.to_json())
    elif form == "svg":
        write(made[0].to_svg())
    elif form == "html":
        write(rules.booklet(made))
    else:
        write(("\n\n" if form == "text" else "\n").join(p.to_text(form) for p in made))
    if form not in ("json", "svg"):
        remark((_summary(made, rules), "dim"))


def _summary(made: list[Puzzle], rules: Rules) -> str:
    grades = Counter(puzzle.difficulty or "not graded in time" for puzzle in made)
    if len(made) == 1:
        return f"a puzzle under {o.title(rules)}, with one solution: {next(iter(grades))}"
    spread = listing([f"{count:,} {grade}" for grade, count in grades.most_common()])
    return f"{len(made):,} puzzles under {o.title(rules)}, each with one solution: {spread}"
