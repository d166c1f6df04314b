"""Lays out puzzles as HTML to print: the rules, the numbered puzzles, and then the answers."""

from collections.abc import Iterator, Sequence

from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError
from fleetrules.formats.given import MEANINGS
from fleetrules.model.ruleset import Ruleset
from fleetrules.pictures import handout, solitaire
from fleetrules.puzzles.puzzle import Puzzle
from fleetrules.rulebook.fleet import kinds_in_use, pictures_of
from fleetrules.rulebook.for_layouts import introduction

_TASK = (
    "Find where the fleet lies. Each number tells how many cells of its row or column have a ship. "
    "Every puzzle has exactly one solution."
)
_ZIGZAG = "A column of hexagons zigzags down from its label to its number."
# A larger fleet under each puzzle would crowd the page.
_CELLS_TO_TICK_OFF = 60


def booklet(compiled: Compiled, puzzles: Sequence[Puzzle]) -> str:
    ruleset = compiled.ruleset
    if not puzzles:
        raise InputError("a booklet needs at least one puzzle")
    if not all(isinstance(p, Puzzle) and _are_same(p._compiled.ruleset, ruleset) for p in puzzles):
        raise InputError(f"this booklet takes only puzzles that were made under {ruleset.title}")
    answers = ((f"Answer {n}", p.solution.to_svg()) for n, p in enumerate(puzzles, 1))
    return handout.document(
        f"Solitaire Battleships: {ruleset.full_name}",
        [*_introduction(ruleset, puzzles), _boards(compiled, puzzles)],
        "Answers",
        [handout.figures(compiled.topology, handout.TO_READ, answers)],
    )


def _are_same(a: Ruleset, b: Ruleset) -> bool:
    return (a.text, a.player) == (b.text, b.player)


def _introduction(ruleset: Ruleset, puzzles: Sequence[Puzzle]) -> Iterator[str]:
    topology = ruleset.topology
    yield handout.paragraph(f"{_TASK} {_ZIGZAG}" if topology.lattice.is_hex else _TASK)
    yield from introduction(ruleset)
    positions = list(map(topology.position, topology.cells))
    used = {puzzle.grid[row][column] for puzzle in puzzles for row, column in positions}
    yield handout.key((words, solitaire.hint(m)) for m, words in MEANINGS.items() if m in used)


def _boards(compiled: Compiled, puzzles: Sequence[Puzzle]) -> str:
    """The puzzles, each with the ships to tick off if the fleet is fixed and small."""
    ruleset, fleet = compiled.ruleset, ""
    drawn = [(kind, pictures_of(kind, ruleset)) for kind in kinds_in_use(ruleset)]
    is_fixed = all(kind.fewest == kind.most and len(shapes) == 1 for kind, shapes in drawn)
    if is_fixed and compiled.cell_range[1] <= _CELLS_TO_TICK_OFF:
        ships = (list(shapes[0].rows) for kind, shapes in drawn for _ in range(kind.most))
        fleet = handout.fleet_strip(ruleset.topology.lattice, ships)

    def figure(number: int, puzzle: Puzzle) -> tuple[str, str]:
        name = f"Puzzle {number}"
        board = solitaire.puzzle(ruleset.labels, ruleset.land, puzzle._given(), [], name)
        return f"{name}: {puzzle.difficulty or 'not graded'}", board + fleet

    figures = (figure(number, puzzle) for number, puzzle in enumerate(puzzles, 1))
    return handout.figures(ruleset.topology, handout.TO_WRITE_IN, figures)
