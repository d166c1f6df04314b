"""Why a board is invalid: chooses how to read its ships, and adds a note where that would help.

A grid's ships come from the first of these that shows them: a list of ships beside the grid, the
grid's marks (marked_ships.py), or the smallest change that would mend it
(likeliest_reading.py). A note says so if only the marks, or a list's directions, spoil the board.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from fleetrules.budget import UNLIMITED
from fleetrules.check.cover import STEPS_FOR_AN_EXPLANATION, valid_layouts
from fleetrules.check.known_ships import KnownShip, violations_of_ships
from fleetrules.check.likeliest_reading import LikeliestReading
from fleetrules.check.marked_ships import violations_by_marks
from fleetrules.check.report import Violation
from fleetrules.check.ship_list import ShipList
from fleetrules.check.violations import violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import BoardError, Undecided
from fleetrules.formats.board import Board, Marked
from fleetrules.geometry.masks import union
from fleetrules.wording import a_kind, listing, shorten

# A note is not worth a longer list of marks.
_MARKS_NAMED = 8


def against_size(compiled: Compiled, board: Board, lenient: bool) -> list[Violation]:
    """The reason against a grid of the wrong size. Unless `lenient`, it may hint at row labels."""
    topology, width, height = compiled.topology, len(board.rows[0]), len(board.rows)
    message = f"the grid is {width}×{height}, but the board is {topology.width}×{topology.height}"
    if width == topology.width + 1 and not lenient:
        message += (
            f"; row labels are only known as such if all {topology.height} are there, in order"
        )
    return [violation(compiled, "size", message)]


def against_list(listed: ShipList, is_partial: bool) -> list[Violation]:
    """The reasons against a list of ships."""
    # That a few ships would fit if they were turned is no sign of anything.
    if is_partial or not listed.is_valid_if_turned():
        return listed.violations()
    ruleset, columns = listed.compiled.ruleset, listed.compiled.labels.columns
    why = (
        f"of its directions: under {ruleset.name}, `h` goes along the columns "
        f"{columns[0]} to {columns[-1]} and `v` along the rows; if the list is "
        "from a program that has them the other way round, swap `h` and `v`"
    )
    return _noted(listed.violations(), why)


def against_grid(compiled: Compiled, marked: Marked, board: Board) -> list[Violation]:
    """The reasons against a grid, which may be a layout of other rules, with its list of ships."""
    places = _listed_places(compiled, marked, board) if board.ships else []
    ships = [KnownShip.on(compiled, place) for place in places]
    return (ships and violations_of_ships(compiled, ships)) or against_marks(compiled, marked)


def _listed_places(compiled: Compiled, marked: Marked, board: Board) -> list[int]:
    """The cells of each ship that comes listed with a grid, as far as the two show them."""
    groups = [place for _, place in marked.groups]
    with contextlib.suppress(BoardError):
        places = ShipList(compiled, board).places
        cells = sum(place.bit_count() for place in places)
        share_out = union(places) == marked.occupied and cells == marked.occupied.bit_count()
        if share_out and all(p and any(not p & ~group for group in groups) for p in places):
            return places
    # The list may have other labels. With as many marks as ships, each mark is still one ship.
    return groups if len(groups) == len(board.ships or ()) and not marked.hit else []


def against_marks(compiled: Compiled, board: Marked) -> list[Violation]:
    """The reasons against the ships that a grid's marks show, or else against the likeliest."""
    found = by_marks = violations_by_marks(compiled, board)
    # Hits may hide where one ship ends and the next begins, and a search may then do better.
    if not by_marks or board.hit:
        likeliest = LikeliestReading(compiled, board).violations()
        found = min(by_marks or likeliest, likeliest, key=len)
    if board.kinds and (ships := _a_layout(compiled, replace(board, kinds=None))):
        return _against_marks_of_kinds(compiled, board, ships, found)
    is_marked = len(board.groups) > 1 or board.parts
    if not is_marked or (ships := _a_layout(compiled, board.plain())) is None:
        return found
    if board.parts:
        why = "of its Solitaire marks: `<` `>` `^` `v` are ends, `=` a middle, `o` a whole ship"
        return _noted(found, why)
    if found is not by_marks:
        mixed = [ship for ship in ships if sum(bool(ship.cells & p) for _, p in board.groups) > 1]
        # A slip in the ships takes up to two violations to tell.
        if 2 * len(mixed) < len(found):
            found = [
                violation(compiled, "shape", f"{compiled.describe(s)} has several marks", s.cells)
                for s in mixed
            ]
    elif not _may_have_a_hit_mark(compiled, board):
        return found
    marks = listing([f"`{shorten(mark)}`" for mark, _ in board.groups[:_MARKS_NAMED]])
    why = (
        f"the marks {marks} differ, and a ship has one mark: if one of them means a hit, name it "
        "with --hit"
    )
    return _noted(found, why)


def _may_have_a_hit_mark(compiled: Compiled, board: Marked) -> bool:
    """Whether the board would be valid if one of the marks that a note names meant a hit."""
    for mark, place in board.groups[:_MARKS_NAMED]:
        others = tuple(group for group in board.groups if group[0] != mark)
        if _a_layout(compiled, replace(board, groups=others, hit=board.hit | place)):
            return True
    return False


def _against_marks_of_kinds(
    compiled: Compiled, board: Marked, ships: Sequence[Placement], found: list[Violation]
) -> list[Violation]:
    """The reasons against a board that would be these ships, were it not for the marks of kinds."""
    kinds = board.kinds or {}
    meant = {m: f"`{m}` marks {a_kind(compiled.kinds[kind].noun)}" for m, kind in kinds.items()}
    if found[0].code != "shape":
        return _noted(found, listing(list(meant.values())))
    return [
        violation(compiled, "shape", f"{meant[mark]}, but is on {compiled.describe(s)}", s.cells)
        for mark, place in board.groups
        for s in ships
        if s.cells & place and kinds.get(mark, s.kind) != s.kind
    ] or found


def _a_layout(compiled: Compiled, board: Marked) -> tuple[Placement, ...] | None:
    """A valid layout of the board, if a short search finds one."""
    with contextlib.suppress(Undecided):
        return next(valid_layouts(compiled, board, UNLIMITED, STEPS_FOR_AN_EXPLANATION), None)
    return None


def _noted(found: list[Violation], why: str) -> list[Violation]:
    message = f"{found[0].message}; the board is invalid only because {why}"
    return [found[0].model_copy(update={"message": message}), *found[1:]]
