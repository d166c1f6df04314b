"""Whatever stands round boards, they are read as they are or the file is refused."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from fleetrules.formats.misreading import refuse_misread
from fleetrules.formats.reading import read_boards
from tests.fixtures import straight
from tests.formats import saving

SIZES = st.sampled_from([(10, 10), (10, 10), (6, 6), (8, 5), (4, 3)])
many = settings(max_examples=4 * settings.default.max_examples)


@cache
def notation(size):
    return straight(*size, [2, 1])._checker.notation


def read(text, size):
    """The grids, or None for a refusal."""
    wet = notation(size).marks.wet
    try:
        boards = list(read_boards(text, notation(size)))
        for board in boards:
            if len(board.rows[0]) != size[0]:
                refuse_misread(board, notation(size).labels.topology, notation(size).marks)
    except fleetrules.BoardError as error:
        assert str(error).startswith("line ")
        return None
    return [["".join(".#"[cell not in wet] for cell in row) for row in b.rows] for b in boards]


@many
@given(SIZES, st.data())
def test_decoration_changes_no_board(size, data):
    style = data.draw(saving.styles(*size))
    boards = data.draw(st.lists(saving.grids(*size), min_size=1, max_size=2))
    boards *= data.draw(st.sampled_from([1, 1, 5]))
    above = data.draw(saving.decoration(size[0], saving.TITLES))
    below = data.draw(saving.decoration(size[0], saving.FOOTERS))
    lines = [line for board in boards for line in above + style.grid(board)] + below
    text = data.draw(saving.saved(lines))
    if (found := read(text, size)) not in (boards, None):
        # A full line of `#` or of the water's mark is a row, as much as it is a divider.
        assert {"#" * size[0], style.water * size[0]} & set(above + below) - {""}, text
        assert sum(map(len, found)) > size[1] * len(boards), text


@many
@given(SIZES, st.data())
def test_titles_and_blank_lines_are_never_refused(size, data):
    style = data.draw(saving.styles(*size))
    boards = data.draw(st.lists(saving.grids(*size), min_size=1, max_size=3))
    title = data.draw(st.sampled_from(["", "Player 1", "# a comment", "=" * 30, "2024-01-05"]))
    text = data.draw(saving.saved([line for b in boards for line in [title, *style.grid(b), ""]]))
    assert read(text, size) == boards, text


@many
@given(SIZES, st.data())
def test_no_added_row_is_lost(size, data):
    style = data.draw(saving.styles(*size, labelled=False))._replace(edge="", ship="S")
    lines = style.grid(data.draw(saving.grids(*size)))
    cells = st.sampled_from(["#" * size[0], "." * size[0]]) | st.text(
        "#.", min_size=size[0], max_size=size[0]
    )
    # A row of nothing but another mark, or of words, could be a row as well.
    # Among empty cells, one word alone is a title.
    words = ["ship"] * bool(style.between and style.water)
    marks = st.sampled_from([style.ship, "1", "X", "#", "A", *words])
    added = data.draw(st.lists(st.tuples(marks, cells), min_size=1, max_size=size[1] + 1))
    for mark, row in added:
        at = data.draw(st.sampled_from([0, len(lines)]) | st.integers(0, len(lines)))
        apart = data.draw(st.sampled_from([[], [], [""], ["# a comment"]]))
        lines[at:at] = [*apart, style._replace(ship=mark).row(row), *apart]
    text = data.draw(saving.saved(lines))
    if (found := read(text, size)) is not None:
        assert sum(map(len, found)) == size[1] + len(added), text
