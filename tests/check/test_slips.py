"""After one slip on a valid board, the reason names that slip and marks its cells.

The model here shares nothing with the engine. It finds every single slip that gives the same
cells, and the reason must be true of one of them.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.fixtures import BUILT_INS, NO_TOUCHING, RUSSIAN, house, load, pad, straight

SIDE = 7
BOARD = set(product(range(SIDE), repeat=2))
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
NEAR = {
    "anywhere": [(0, 0)],
    "corners": [(0, 0), *SIDES],
    "never": list(product((-1, 0, 1), repeat=2)),
}
FLEETS = [(4, 3, 2, 2, 1, 1), (4, 3, 2), (3, 3, 2, 1)]


@cache
def lines(length):
    ships = {
        frozenset((r + n * down, c + n * across) for n in range(length))
        for r, c in BOARD
        for down, across in SIDES[:2]
    }
    return sorted((ship for ship in ships if ship <= BOARD), key=sorted)


@cache
def elbows(length):
    ships = {
        line | {(r + down, c + across)}
        for line in lines(length - 1)
        for r, c in (min(line), max(line))
        for down, across in SIDES
    }
    bent = (s for s in ships if s <= BOARD and len(s) == length and s not in lines(length))
    return sorted(bent, key=sorted)


def reach(cells, touch):
    return {(r + down, c + across) for r, c in cells for down, across in NEAR[touch]}


def rests(cells, lengths, touch):
    """What is left of the cells after each way to lay these ships on them, by the rules."""
    ways = {(frozenset(cells), frozenset(cells))}
    for length in lengths:
        ships = [(ship, reach(ship, touch)) for ship in lines(length) if ship <= cells]
        ways = {(left - s, free - near) for left, free in ways for s, near in ships if s <= free}
    return {left for left, _ in ways}


def single_slips(cells, fleet, touch):
    """Each as its name and its cells."""
    for rest in rests(cells, fleet, touch):
        if len(rest) in fleet and rest in lines(len(rest)):
            yield "added", rest
    for length in set(fleet):
        others = list(fleet)
        others.remove(length)
        for rest in rests(cells, others, touch):
            if not rest:
                yield "removed", rest
            elif rest in lines(length):
                yield "moved", rest
            elif len(rest) > length and rest in lines(len(rest)):
                yield "longer", rest
            elif len(rest) == length and is_joined(rest):
                yield "bent", rest


def is_joined(cells):
    joined = {min(cells)}
    for _ in cells:
        joined = reach(joined, "never") & cells
    return joined == cells


@st.composite
def slipped(draw, fleet, touch, slip):
    ships = []
    for length in fleet:
        barred = reach(set().union(*ships), touch)
        assume(room := [ship for ship in lines(length) if not ship & barred])
        ships.append(draw(st.sampled_from(room)))
    ship = draw(st.sampled_from(ships))
    others = set().union(*(other for other in ships if other != ship or slip == "added"))
    options = {
        "removed": [frozenset()],
        "added": lines(len(ship)),
        "moved": [new for new in lines(len(ship)) if reach(new, touch) & others],
        "longer": [new for new in lines(len(ship) + 1) if ship < new],
        "bent": [new for new in elbows(len(ship)) if len(new & ship) > 1] if len(ship) > 2 else [],
    }[slip]
    assume(options := [new for new in options if not new & others])
    return others | draw(st.sampled_from(options))


def names(slip, cells, violations):
    codes = Counter(violation.code for violation in violations)
    del codes["touch"]
    marked = {(int(n[1:]) - 1, ord(n[0]) - ord("A")) for v in violations for n in v.cells}
    words = " ".join(violation.message for violation in violations)
    return {
        "removed": len(violations) == 1 == codes["missing"],
        "moved": not codes and bool(marked & cells),
        "added": codes == {"extra": 1} and cells <= marked,
        "longer": codes.total() == 2 and "too long" in words and cells <= marked,
        "bent": codes == {"shape": 1, "missing": 1} and "out of shape" in words and cells <= marked,
    }[slip]


@pytest.mark.parametrize(
    ("touch", "slip"),
    [
        (touch, slip)
        for touch in NEAR
        for slip in ("moved", "added", "removed", "bent", "longer")
        if (touch, slip) != ("anywhere", "moved")
    ],
)
@given(st.sampled_from(FLEETS), st.data())
def test_the_reason_names_the_slip(touch, slip, fleet, data):
    cells = data.draw(slipped(fleet, touch, slip))
    rows = ["".join(".#"[(r, c) in cells] for c in range(SIDE)) for r in range(SIDE)]
    report = straight(SIDE, SIDE, fleet, touch).check(rows)
    assume(not report.valid)
    possible = list(single_slips(cells, fleet, touch))
    assert slip in dict(possible)
    assert any(names(*each, report.violations) for each in possible), (rows, report)
    # Only a ship that is one too many may be any of its kind, wherever that lies.
    near = reach(set().union(*(cells for _, cells in possible)), "never")
    for violation in report.violations:
        for name in violation.cells if violation.code != "extra" else ():
            cell = int(name[1:]) - 1, ord(name[0]) - ord("A")
            assert cell in near or "looks like" in violation.message, (rows, report)


def changed(*cells):
    """The example board with these cells turned from water to ship, or back."""
    flipped = {(int(name[1:]) - 1, ord(name[0]) - ord("A")) for name in cells}
    return [
        "".join(".#"[(mark == "#") != ((r, c) in flipped)] for c, mark in enumerate(row))
        for r, row in enumerate(RUSSIAN)
    ]


def told(rows, rules=None):
    found = (rules or load("russian")).check(rows).violations
    return [(v.code, v.message, " ".join(v.cells)) for v in found]


def test_a_boat_added_at_a_corner():
    assert told(changed("G8")) == [
        ("extra", "one boat too many: found 5, expected 4; it may be the one at G8 or F9", "G8 F9"),
        ("touch", f"the boat at G8 touches the boat at F9; {NO_TOUCHING}", "G8 F9"),
    ]


def test_a_boat_moved_between_two_ships():
    assert told(changed("B10", "D7")) == [
        ("touch", f"the destroyer at D6:E6 touches the boat at D7; {NO_TOUCHING}", "D6 E6 D7"),
        ("touch", f"the boat at D7 touches the boat at D8; {NO_TOUCHING}", "D7 D8"),
    ]


def test_no_lone_shape_is_singled_out_where_another_would_do():
    assert told(changed("B10", "F6")) == [
        (
            "touch",
            "what looks like a cruiser at A3:C3, F3:H3 or D6:F6 is a destroyer and a boat "
            f"that touch; {NO_TOUCHING}",
            "A3 B3 C3 F3 G3 H3 D6 E6 F6",
        )
    ]


@pytest.mark.parametrize("pair", list(combinations(["G8", "E1", "A4", "J10", "B10"], 2)))
def test_two_slips_leave_the_other_ships_unmarked(pair):
    marked = {cell for code, _, cells in told(changed(*pair)) for cell in cells.split()}
    assert marked
    assert marked.isdisjoint(["I5", "J5", "I7", "J7", "D6", "E6", "F3", "G3", "H3"])


def test_a_ship_laid_across_another():
    rows = pad("#####", "", ".#....####", "###", ".#", "", "##")
    assert [(code, cells) for code, _, cells in told(rows, load("classic"))] == [("overlap", "D2")]


def test_a_spare_ship_of_either_kind_of_its_shape():
    assert told(pad("#####.####", "", "###.###.##", "", "###"), load("classic"))[0][:2] == (
        "extra",
        "one cruiser or submarine too many: found 3, expected 2, at C1:C3, C5:C7 and E1:E3",
    )


def test_the_spare_ship_is_the_one_that_breaks_a_house_rule():
    rules = house('rule r: not overlaps(ships, "J1")')
    assert [(code, cells) for code, _, cells in told(changed("J1"), rules)] == [
        ("extra", "J1"),
        ("rule", "J1"),
    ]


def test_one_changed_mark_is_laid_at_its_own_ship():
    (found,) = told(["#X##......", *RUSSIAN[1:]])
    assert (found[0], found[2]) == ("shape", "A1 B1 C1 D1")


def test_codes_of_the_board():
    assert [code for code, *_ in told(RUSSIAN, house('board { land: "A1" }'))] == ["land"]
    assert [code for code, *_ in told(RUSSIAN[1:])] == ["size"]


@pytest.mark.parametrize("name", BUILT_INS)
def test_slips_of_lettered_ships_under_every_built_in(name):
    """Where each ship has a letter, no other slip gives the same board."""
    rules = load(name)
    first, second = rules.sample(2, seed=3, uniform=False)

    def codes(rows):
        return [v.code for v in rules.check(rows).violations if v.code not in ("rule", "touch")]

    for letter in sorted(set("".join(first.grid)) - {"."}):
        without = [row.replace(letter, ".") for row in first.grid]
        assert codes(without) == ["missing"]
        # The other sample's ship of this letter lies somewhere else.
        for rows, expected in ((first.grid, ["extra"]), (without, [])):
            pairs = [list(zip(a, b, strict=True)) for a, b in zip(rows, second.grid, strict=True)]
            if all(a == "." for row in pairs for a, b in row if b == letter):
                slipped = ["".join("z" if b == letter else a for a, b in row) for row in pairs]
                assert codes(slipped) == expected, slipped
