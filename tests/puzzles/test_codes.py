"""puzz.link URLs, Boats game IDs and .dzn files."""

import json
import pickle
from dataclasses import replace
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules.formats import boats, puzzlink
from fleetrules.formats.given import Given, fleet_of
from fleetrules.formats.puzzle_files import read_givens
from fleetrules.geometry.lattices import SQUARE
from fleetrules.geometry.shapes import Shape
from tests.fixtures import ROOT, house, load, straight

URL = "https://puzz.link/p?battleship/6/6/312103402220g5s6h2o0m//c"
ID = "6x6f3,3,2,1:3,1,2,1,0,3,4,0,2,2,2,0,aCmSbBiW"
DZN = """\
height = 6;
width = 6;
maxship = 3;
ship = [3,2,1];
hint = [|
0, 7, 0, 0, 0, 0 |
0, 0, 0, 0, 0, 0 |
0, 0, 0, 2, 0, 0 |
6, 0, 0, 0, 0, 0 |
0, 0, 0, 0, 1, 0 |
0, 0, 0, 0, 0, 0 |];
rowsum = [4,0,2,2,2,0];
colsum = [3,1,2,1,0,3];
"""
PUZZLE = Given(
    ("?=????", "??????", "???o??", "v?????", "????.?", "??????"),
    (4, 0, 2, 2, 2, 0),
    (3, 1, 2, 1, 0, 3),
    fleet_of(map(SQUARE.line, [3, 2, 2, 1, 1, 1])),
)
SOLUTION = ["###..#", "......", "#..#..", "#....#", "..#..#", "......"]
RULES = load("classic")


def read(text):
    """Without what only a URL tells of a middle."""
    return [replace(g, line=1, turns={}) for g in read_givens(text, RULES._checker.notation)]


def plain(layout):
    return ["".join("." if mark == "." else "#" for mark in row) for row in layout.grid]


@pytest.mark.parametrize("text", [URL, ID, DZN])
def test_one_puzzle_in_each_format(cli, tmp_path, text):
    assert read(text) == [PUZZLE]
    (tmp_path / "puzzle").write_bytes(("\ufeff" + text + "\n").replace("\n", "\r\n").encode())
    run = cli("solve", "puzzle")
    assert run.out.startswith("# puzzle:1, under its own fleet: solved, unique, easy\n")
    assert cli("count", "--given", "puzzle", "--json").objects[0]["count"] == 1
    assert plain(RULES.sample(given=text)[0]) == plain(RULES.solve(text).solution) == SOLUTION
    assert cli("check", "puzzle").status == 2


@pytest.mark.parametrize(
    "text",
    [
        URL.replace("https://puzz.link/p", "http://pzv.jp/p.html"),
        URL.replace("battleship", "battleship_edit"),
        URL.removeprefix("https://"),
        URL.partition("?")[2],
        URL.replace("//c", "/6/11g/12o/11g/13s/21o/11g"),
        URL.replace("/6/6/3", "/6/6/-03"),
        URL.replace("/6/6/", "%2F6%2F6%2F"),
        URL + "/",
        URL + "&from=mail",
        f"<{URL}>",
        f"**{URL}**, or “{URL}”: seen it?",
        f'|1|<a href="{URL}">{URL}</a>|',
        f"1,{ID}\nSunday's",
        f"Today's puzzle is [here]({URL}).",
        f"Puzzles\n\n# {URL}x\n1. {URL}.\n",
        f"name,link,grade\nfirst,{URL},easy",
        ID.replace("6x6f3,3,2,1", "6f3"),
        ID.replace("f3,", "f3dhS,"),
        ID.replace("f3,", ","),
        ID + "g",
        f'first,"{ID}",easy',
        "https://example.org/puzzles/boats.html#" + quote(ID),
        "% from a paper\n/* two\nlines; */\n" + DZN.replace(";\n", "; % a note\n"),
        " ".join(DZN.split()).removesuffix(";"),
        ";\n".join(DZN.split(";\n")[::-1]).lstrip(";"),
        DZN.replace("[|", "array2d(1..6, 1..6, [").replace("|]", "])").replace("|", ","),
    ],
)
def test_as_people_pass_them_on(text):
    assert read(text) == [PUZZLE]


def test_codes_and_grids_in_one_file():
    rules = straight(6, 6, [3, 2, 2, 1, 1, 1])
    grid, other = str(PUZZLE), str(rules.puzzle(1))

    def own_fleets(*parts):
        return [bool(found.fleet) for found in rules.solve_each("\n".join(parts))]

    assert own_fleets(URL, ID, "", URL) == [True, True, True]
    assert own_fleets(URL, other, ID) == [True, False, True]
    assert own_fleets(f"{URL},{ID}") == [True, True]
    assert (own_fleets(URL, grid), own_fleets(grid, f"From {URL}")) == ([True], [False])
    assert own_fleets(URL, grid.replace("o", "?")) == [True, False]
    for title in ("https://example.org/12", URL[:-9], URL.replace("battleship", "x"), "12:30,5,6,"):
        assert own_fleets(f"See {title}", grid, f"See {title}") == [False]


def test_given_says_which_rules_held(cli):
    for command in ("count", "heatmap", "sample", "enumerate"):
        run = cli(command, "-r", "russian", "--given", "-", stdin=URL)
        assert "1 layout under the puzzle's own fleet" in run.out + run.err
    run = cli("count", "--given", "-", stdin=load("russian").puzzle(1).to_text())
    assert "this puzzle is for the ruleset russian, not classic" in run.err


def test_a_row_that_is_run_together_may_lack_its_total():
    rules = straight(4, 2, [2])
    assert plain(rules.solve("???? ?\n???? 0\n1 1 ? ?").solution) == ["##..", "...."]


def test_puzzles_before_a_damaged_one_are_solved(cli):
    run = cli("solve", stdin=f"{URL}\n{ID}\nhttps://example.org/12\n{URL}\n")
    assert (run.status, run.out.count("solved")) == (2, 2)
    assert "<stdin>:3: `https://example.org/12` is no link that holds a puzzle" in run.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (URL.replace("battleship", "nurikabe"), "a puzzle of `nurikabe`"),
        (URL.replace("/6/6", "/v:/6/6"), "a variant"),
        (URL.removesuffix("//c"), "cut short"),
        (URL.replace("g5s", "5s"), "fewer values than a board of 6×6"),
        (URL.replace("0m/", "0m0/"), "more values"),
        (URL.replace("g5s", "gbs"), "the value 11 in a cell"),
        (URL.replace("g5s", "g+s"), r"`\+` has no meaning"),
        (URL.replace("//c", "//q"), "`//q`, is none"),
        (URL.replace("//c", "//z"), "has no ships"),
        (URL.replace("//c", "/3/11g/21o"), "promises 3 ships, but has 2"),
        (URL.replace("//c", "/1/22i"), "`22i` in this link's fleet is no ship's shape"),
        (URL.replace("//c", "/1/110"), "no ship's shape"),
        (URL.replace("//c", "/201" + "/11g" * 201), "past the limit of 200 ships"),
        (URL.replace("/6/6", "/6/101"), "past the limit of 100×100"),
        (URL.replace("/6/6", "/0/6"), "has no cells"),
        (ID.replace(":3,", ":"), "has 11 totals, but a board of 6×6 takes 12"),
        (ID + "z", "more cells"),
        (f"{URL}\nTuesday {ID[:13]}", "line 2: this Boats ID has 1 total,"),
        (ID.replace("S", "\nS"), "line 2: this may be the rest of the Boats ID above"),
        (ID.replace("C", "X"), "`X` is no hint of Boats"),
        (ID.replace("f3", "f2"), "longer than its longest, 2"),
        (ID.replace("f3,3,2,1", "f99"), "past the limit of 200 ships"),
        ("6x6f3dn,3,2,1#123456789", "a random seed"),
        (DZN.replace("maxship = 3;\n", ""), "does not give `maxship`"),
        (DZN.replace("colsum", "colsums"), "line 13: unknown name `colsums`; did you mean"),
        (DZN.replace("[3,2,1]", "[3,2]"), "line 4: `ship` has 2 numbers, but should have 3"),
        (DZN.replace("[3,2,1]", "[3,2,999999999]"), "past the limit of 200 ships"),
        (DZN.replace("[3,2,1];", "[3,2,1]"), "`;` is missing after the value of `ship`"),
        (DZN.replace("0, 7", "0, 8"), "hints are 0 to 7"),
        (DZN.replace("0, 7", "-1, 7"), "`hint` has `-1`"),
        (DZN.replace("0 |\n0, 0, 0, 2", "0, 0 |\n0, 0, 2"), "should have 6 rows of 6"),
        (DZN + DZN, "given twice"),
        (DZN + "%\n" * 600_000, "past the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_damage_is_named(text, message):
    with pytest.raises(fleetrules.BoardError, match=message):
        RULES.solve(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "https://example.org/penpa-edit/#m=solve&p=7VRNb9swDL3nVww660BJ",
        "pzprv3\nbattleship\n6\n6\nc\n. 3 1 2 1 0 3\n4 . 5 . . . .\n",
        "begin\npuzzle battleships\nsize 6\nclabels\n3 1 2 1 0 3\nrlabels\n4 0 2 2 2 0\nend\n",
        "problem(113,[2,4,3,3,2,4,1,1,0,0],[0,5,0,2,2,3,1,3,2,2],[c@[7,10],w@[1,6]]).",
        "letting n be 6\nletting rowsum be [4,0,2,2,2,0]\n",
        "402220\n312103\n321\n0M0000\n000000\n000S00\nv00000\n0000.0\n000000\n",
        "3,1,2,1,0,3,4,0,2,2,2,0;a5m6b2i0g",
        '<?xml version="1.0"?>\n<puzzle type="battleships" width="6"/>\n',
        '{"width": 6, "row_clues": [4, 0, 2, 2, 2, 0], "hints": [[0, 1, "middle"]]}',
        "n = 6;\nfleet = [3,2,2,1,1,1];\n",
    ],
)
def test_any_other_format_is_refused_with_those_that_are_read(cli, text):
    for command in (["solve"], ["count", "--given", "-"]):
        run = cli(*command, stdin=text)
        assert (run.status, run.out) == (2, "")
        assert all(word in run.err for word in ("JSON", "puzz.link", "Boats", ".dzn")), run.err


def test_a_slip_in_a_grid_needs_no_list_of_formats():
    with pytest.raises(fleetrules.BoardError, match=r"the board has 10$"):
        RULES.solve("?" * 10 + " 3\n")


@pytest.mark.parametrize("sides", ["height = 2; width = 3;", "width = 2; height = 3;"])
def test_a_dzn_that_is_not_square(sides):
    text = sides + "maxship = 2; ship = [0,1]; hint = [|0,3,0|0,0,0|]; rowsum=[2,0]; colsum=[0,1,1]"
    assert plain(RULES.solve(text).solution) == [".##", "..."]


@pytest.mark.parametrize(
    ("cell", "solutions"),
    [
        ("7", [["...", ".##", ".#."]]),
        ("8", [["...", "##.", ".#."]]),
        ("9", [[".#.", ".##", "..."]]),
        ("a", [[".#.", "##.", "..."]]),
        ("5", []),
    ],
)
def test_corners_of_shaped_ships(cell, solutions):
    found = RULES.enumerate(given=f"battleship/3/3/lj{cell}j/1/22s")
    assert list(map(plain, found)) == solutions


def test_a_fleet_of_lines_and_shapes_names_its_kinds_and_survives_a_pickle():
    layout = RULES.solve("battleship/5/4/oz/4/22s/31s/11g/11g").solution
    assert [ship.kind for ship in layout.ships] == ["ship3", "piece2", "ship1", "ship1"]
    assert pickle.loads(pickle.dumps(layout)) == layout


def test_the_presets_of_shapes():
    for key, count, size in (("t", 5, 4), ("p", 12, 5)):
        (found,) = read(f"battleship/12/12///{key}")
        assert [len(shape.cells) for shape in set(found.fleet)] == [size] * count


@st.composite
def pieces(draw):
    cells = [(0, 0)]
    for _ in range(draw(st.integers(0, 12))):
        (r, c), (down, across) = draw(st.sampled_from(cells)), draw(st.sampled_from(_SIDES))
        cells.append((r + down, c + across))
    return Shape.of(set(cells))


_SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
_TURNS = [frozenset(), *(frozenset([a, b]) for a in ("up", "down") for b in ("left", "right"))]


@st.composite
def givens(draw, ships, turns=None):
    width, height = draw(st.integers(2, 30)), draw(st.integers(2, 30))
    cells = st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))
    marks = draw(st.dictionaries(cells, st.sampled_from(".#o<>^v="), max_size=12))
    totals = st.none() | st.integers(0, 100)
    return Given(
        tuple("".join(marks.get((r, c), "?") for c in range(width)) for r in range(height)),
        tuple(draw(totals) for _ in range(height)),
        tuple(draw(totals) for _ in range(width)),
        fleet_of(draw(st.lists(ships, min_size=1, max_size=20))),
        turns={cell: draw(turns) for cell in marks if turns is not None and marks[cell] == "="},
    )


@given(givens(pieces() | st.integers(1, 35).map(SQUARE.line), st.sampled_from(_TURNS)))
def test_a_url_reads_back(puzzle):
    assert list(read_givens(puzzlink.write(puzzle), RULES._checker.notation)) == [puzzle]


@given(givens(st.integers(1, 9).map(SQUARE.line)))
def test_an_id_reads_back(puzzle):
    assert read(boats.write(puzzle)) == [puzzle]


@given(st.sampled_from([URL, ID, DZN]), st.data())
def test_a_changed_code_is_read_or_refused(text, data):
    at, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 3))
    text = text[:at] + data.draw(st.text("019azZ-/,:.|;²", max_size=3)) + text[at + length :]
    try:
        assert read(text)
    except fleetrules.BoardError as error:
        assert str(error).startswith("line ")


def test_codes_are_written_as_their_programs_write_them():
    assert (puzzlink.write(PUZZLE), boats.write(PUZZLE)) == (URL, ID)


def test_published_puzzles_go_through_both_codes(cases):
    for line in (cases / "solitaire/csplib.jsonl").read_text().splitlines():
        (puzzle,) = read(line)
        assert read(puzzlink.write(puzzle)) == read(boats.write(puzzle)) == [puzzle]
    hard = json.loads((cases / "hard/puzzle.jsonl").read_text())
    assert read("battleship/9/9/h6j35h43h44gzzzzg//e") == read(json.dumps(hard))


HOOKS = 'ruleset hooks fleet { hook: shape ["#.", "#.", "##"], count 3 } adjacency { touch: never }'


@pytest.mark.parametrize(
    ("rules", "form"),
    [
        (load("russian"), "puzzlink"),
        (load("russian"), "boats"),
        (load("codingame"), "boats"),
        (straight(9, 5, [4, 2, 2]), "puzzlink"),
        (straight(9, 5, [4, 2, 2]), "boats"),
        (load("portuguese"), "puzzlink"),
        (fleetrules.loads(HOOKS), "puzzlink"),
        (load(ROOT / "examples/islands.rules"), "boats"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_made_puzzle_keeps_its_solution_and_grade(rules, form):
    for puzzle in rules.puzzles(3, 1):
        found = RULES.solve(puzzle.to_text(form))
        assert (plain(found.solution), found.unique) == (plain(puzzle.solution), True)
        assert found.difficulty == puzzle.difficulty


@pytest.mark.parametrize(
    ("rules", "form", "cause"),
    [
        (load("classic"), "puzzlink", "`touch: anywhere`"),
        (load("russian_big"), "boats", "`touch: corners`"),
        (load("hexagonal"), "puzzlink", "hexagons"),
        (load(ROOT / "examples/torus.rules"), "boats", "joined sides"),
        (load("french_paper"), "boats", "the house rule"),
        (load("portuguese"), "boats", "not straight"),
        (load("brazilian"), "puzzlink", "not joined by their sides"),
        (load(ROOT / "examples/bent_ships.rules"), "puzzlink", "not one shape"),
        (house("fleet { boat: line 1, count 3..4 }"), "boats", "count of the boat is not fixed"),
        (house("fleet { cruiser: line 3, fixed }"), "puzzlink", "may be turned"),
        (straight(12, 12, [10]), "boats", "more than 9 cells"),
        (straight(5, 1, [2]), "boats", "from 2 to 99"),
        (straight(40, 2, [36]), "puzzlink", "more than 35 cells"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_rules_that_a_code_cannot_hold_are_refused_at_once(rules, form, cause):
    with pytest.raises(fleetrules.InputError, match=f"cannot hold the rules of .*{cause}"):
        rules.puzzles(format=form)


def test_the_command_writes_a_code_a_line(cli):
    for form, start in (
        ("puzzlink", "https://puzz.link/p?battleship/10/10/"),
        ("boats", "10x10f4"),
    ):
        run = cli("puzzle", "-r", "russian", "-n", 2, "--difficulty", "easy", "--format", form)
        assert [line.startswith(start) for line in run.out.splitlines()] == [True, True]
        solved = cli("solve", "--json", stdin=run.out).objects
        assert [found["difficulty"] for found in solved] == ["easy", "easy"]
    assert cli("puzzle", "--format", "boats")[:2] == (2, "")
