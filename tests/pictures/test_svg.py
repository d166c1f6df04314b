"""Pictures are read back as shapes and words, and held to a geometry of their own."""

import math
import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

import fleetrules
from fleetrules.pictures.heat import heat_shares

WIDTH = 32
LAGOON = [".###.", "##.##", "#####", "####."]
FLEET = 'bend: shape ["##", "#."], named "Gun <deck>"  patrol: line 2  mine: line 1, mark "M"'


class Tile(NamedTuple):
    corners: list[complex]
    fill: str
    tooltip: str | None

    @property
    def centre(self):
        return sum(self.corners) / len(self.corners)


class Picture:
    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        self.size = complex(float(root.get("width")), float(root.get("height")))
        self.tiles, self.texts, self.dashes = [], [], []
        for child in root[2:]:
            self._read(child, 0, None)
        self.outlines = [tile for tile in self.tiles if tile.fill == "none" and is_wide(tile, 1)]
        self.hulls = [tile for tile in self.tiles if is_wide(tile, 0.88)]

    def _read(self, element, origin, tooltip):
        def points(attribute):
            numbers = list(map(float, re.findall(r"-?[\d.]+", element.get(attribute, ""))))
            return [origin + complex(*pair) for pair in zip(*[iter(numbers)] * 2, strict=True)]

        at = origin + complex(float(element.get("x", 0)), float(element.get("y", 0)))
        match element.tag.partition("}")[2]:
            case "g":
                inner = [origin, *points("transform")][-1]
                for child in element:
                    self._read(child, inner, element.findtext("{*}title", tooltip))
            case "polygon":
                self.tiles.append(Tile(points("points"), element.get("fill"), tooltip))
            case "rect":
                wide, high = float(element.get("width")), float(element.get("height")) * 1j
                corners = [at, at + wide, at + wide + high, at + high]
                self.tiles.append(Tile(corners, element.get("fill"), tooltip))
            case "text":
                self.texts.append((element.text, at - 0.35j * float(element.get("font-size"))))
            case "path" if element.get("stroke-dasharray"):
                ends = points("d")
                self.dashes += zip(ends[::2], ends[1::2], strict=True)

    def words_on(self, point):
        return [words for words, at in self.texts if abs(at - point) < 1]

    def line_of(self, wanted):
        """The words level with these, from the left."""
        (level,) = (at.imag for words, at in self.texts if words == wanted)
        found = sorted((at.real, words) for words, at in self.texts if abs(at.imag - level) < 1)
        return [words for _, words in found]


def is_wide(tile, cells):
    across = [corner.real for corner in tile.corners]
    return abs(max(across) - min(across) - cells * WIDTH) < 0.3


def middle(cells, row, column):
    if cells == "square":
        return WIDTH * complex(column + 1.5, row + 1.5)
    return WIDTH * complex(column + 1.5 + row % 2 / 2, 1 + (1 + 1.5 * row) / math.sqrt(3))


def positions(cells, tiles):
    """The row and column on which each tile lies."""
    board = [(r, c) for r in range(4) for c in range(5)]
    return [
        next((at for at in board if abs(tile.centre - middle(cells, *at)) < 0.2), None)
        for tile in tiles
    ]


def marked(rows):
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "."]


def lagoon(cells, fleet=FLEET, wrap="none"):
    outline = str(LAGOON).replace("'", '"')
    board = f"width: 5, height: 4, cells: {cells}, wrap: {wrap}, outline: map {outline}"
    return f"ruleset lagoon board {{ {board} }} fleet {{ {fleet} }}"


def layout_of(source):
    return next(iter(fleetrules.loads(source).sample(1, seed=1)))


lattices = pytest.mark.parametrize("cells", ["square", "hex"])


def test_hexagons_are_regular_and_share_whole_sides():
    outlines = Picture(layout_of(lagoon("hex")).to_svg()).outlines
    assert len(outlines) == len(marked(LAGOON))
    for tile in outlines:
        sides = [abs(tile.corners[n] - tile.corners[n - 1]) for n in range(len(tile.corners))]
        spokes = [abs(corner - tile.centre) for corner in tile.corners]
        assert sides + spokes == pytest.approx([WIDTH / math.sqrt(3)] * 12, abs=0.2)
    for a, b in combinations(outlines, 2):
        shared = sum(abs(p - q) < 0.2 for p in a.corners for q in b.corners)
        assert shared == (2 if abs(a.centre - b.centre) < WIDTH * 1.1 else 0)


@lattices
def test_a_layout_has_its_cells_and_its_ships_and_no_hole(cells):
    layout = layout_of(lagoon(cells))
    picture = Picture(layout.to_svg())
    assert positions(cells, picture.outlines) == marked(LAGOON)
    water = [tile for tile in picture.tiles if is_wide(tile, 1) and tile.fill != "none"]
    assert positions(cells, water) == marked(LAGOON)
    assert positions(cells, picture.hulls) == marked(layout.grid)
    titles = {"bend": "Gun <deck>", "patrol": "patrol", "mine": "mine"}
    title_at = {name: titles[ship.kind] for ship in layout.ships for name in ship.cells}
    for (r, c), hull in zip(marked(layout.grid), picture.hulls, strict=True):
        assert picture.words_on(hull.centre) == [layout.grid[r][c]]
        assert hull.tooltip == title_at[f"{'ABCDE'[c]}{r + 1}"]


@lattices
def test_a_heat_map_has_a_figure_on_each_cell_and_none_in_a_hole(cells):
    heat = fleetrules.loads(lagoon(cells, "patrol: line 2")).heatmap()
    picture = Picture(heat.to_svg())
    shades = [tile for tile in picture.tiles if tile.fill != "none"]
    assert positions(cells, shades) == marked(LAGOON)
    for (r, c), shade in zip(marked(LAGOON), shades, strict=True):
        assert shade.tooltip == f"{'ABCDE'[c]}{r + 1}: {heat.cells[r][c]}"
        assert picture.words_on(shade.centre) == [f"{heat.cells[r][c] / heat.count:.0%}"]
    assert picture.words_on(middle(cells, 1, 2)) == []


@lattices
@pytest.mark.parametrize("wrap", ["none", "across", "down", "both"])
def test_joined_sides_are_dashed_and_explained(cells, wrap):
    source = lagoon(cells, "patrol: line 2", wrap)
    for svg in (layout_of(source).to_svg(), fleetrules.loads(source).heatmap().to_svg()):
        picture, sides = Picture(svg), []
        corners = [corner for tile in picture.outlines for corner in tile.corners]
        for start, end in picture.dashes:
            if abs(end - start) > WIDTH:
                # The board lies on one hand of the line, and of no other.
                (hand,) = {((corner - start) / (end - start)).imag > 0 for corner in corners}
                sides.append(("across" if start.real == end.real else "down", hand))
        joined = {"none": [], "both": ["across", "down"]}.get(wrap, [wrap])
        assert sorted(sides) == [(way, hand) for way in joined for hand in (False, True)]
        keys = {"across": "The left side joins the right", "down": "The top joins the bottom"}
        assert [words for words, _ in picture.texts if "joins" in words] == [*map(keys.get, joined)]


def test_the_noise_in_an_estimate_is_not_stretched_into_a_pattern():
    assert heat_shares([[990, 1000, 0]], exact=True) == [[0.1, 1, 0]]
    assert heat_shares([[990, 1000, 0]], exact=False) == [pytest.approx([1, 1, 0], abs=0.02)]
    assert heat_shares([[300, 1000, 0]], exact=False) == [[0.1, 1, 0]]


def test_a_legend_pairs_marks_with_titles():
    fleet = 'patrol: line 2, count 3, named "Patrol & rescue boat"  mine: line 1, count 2, mark "M"'
    layout = layout_of(lagoon("hex", fleet))
    picture, letters = Picture(layout.to_svg()), sorted(set("".join(layout.grid)) - set(".M"))
    assert picture.line_of("Patrol & rescue boat")[:-1] == [letters[0], "–", letters[2]]
    assert picture.line_of("mine") == ["M", "mine"]
    plain = Picture(layout_of(lagoon("hex", "patrol: line 2")).to_svg())
    assert "patrol" not in [words for words, _ in plain.texts]


@lattices
def test_the_boards_of_a_sheet_keep_to_their_own_room(cli, cells):
    Path("lagoon.rules").write_text(lagoon(cells, FLEET.replace("2", "2, count 0..2"), "both"))
    sheet = cli("sample", "-r", "lagoon.rules", "-n", 6, "--seed", 1, "--format", "svg").out
    root = ElementTree.fromstring(sheet)
    room = complex(Picture(sheet).size.real / 3, Picture(sheet).size.imag / 2)
    boards = root[2:]
    assert len(boards) == 6
    for number, board in enumerate(boards):
        root[2:] = [board]
        alone = Picture(ElementTree.tostring(root))
        points = [at for _, at in alone.texts] + [p for tile in alone.tiles for p in tile.corners]
        assert {(p.imag // room.imag, p.real // room.real) for p in points} == {divmod(number, 3)}


@lattices
def test_a_ship_on_a_hole_is_drawn_and_ringed(cli, cells):
    Path("lagoon.rules").write_text(lagoon(cells))
    rules = fleetrules.load("lagoon.rules")
    arguments = ("sample", "-r", "lagoon.rules", "--breaking", "board", "--format", "svg")
    for seed in range(20):
        (miss,) = rules.near_misses("board", 1, seed)
        if astray := set(marked(miss.grid)) - set(marked(LAGOON)):
            break
    picture = Picture(cli(*arguments, "--seed", seed).out)
    assert positions(cells, picture.hulls) == marked(miss.grid)
    assert positions(cells, picture.outlines) == marked(LAGOON)
    assert all(hull.tooltip for hull in picture.hulls)
    rings = [tile for tile in picture.tiles if is_wide(tile, 0.72)]
    assert astray and astray <= set(positions(cells, rings))


@lattices
def test_a_puzzle_has_totals_in_line_and_a_fleet_of_its_own_cells(cells):
    puzzle = fleetrules.loads(lagoon(cells) + " adjacency { touch: never }").puzzle(1)
    picture = Picture(puzzle.to_svg())
    assert positions(cells, picture.outlines) == marked(LAGOON)
    numbers = [(int(words), at) for words, at in picture.texts if words.isdigit()]
    right, bottom = middle(cells, 1, 4).real + WIDTH / 2, middle(cells, 3, 0).imag + WIDTH / 2
    beside = [(n, round(at.imag)) for n, at in numbers if at.real > right]
    below = [(n, round(at.real)) for n, at in numbers if at.imag > bottom]
    assert beside == [(n, round(middle(cells, r, 0).imag)) for r, n in enumerate(puzzle.rows)]
    assert below == [(n, round(middle(cells, 3, c).real)) for c, n in enumerate(puzzle.columns)]

    parts = [tile for tile in picture.tiles if is_wide(tile, 0.44)]
    assert [len(part.corners) for part in parts] == [6 if cells == "hex" else 4] * 6
    bend = sorted(abs(a.centre - b.centre) / (WIDTH / 2) for a, b in combinations(parts[:3], 2))
    assert bend == pytest.approx([1, 1, 1 if cells == "hex" else math.sqrt(2)], abs=0.02)
    assert "1 × Gun <deck>" in [words for words, _ in picture.texts]
