import pytest

import fleetrules
from tests.fixtures import RUSSIAN, load, straight


@pytest.mark.parametrize("typed", ["a3", "A3", "A-3", "A 3", " a - 3 "])
def test_ways_to_type_a_cell(typed):
    assert load("russian").shoot(RUSSIAN, typed)[0].cell == "A3"


def test_a_latin_letter_for_its_cyrillic_twin():
    with pytest.raises(fleetrules.MoveError, match="Latin letter.*Cyrillic; did you mean `В1`"):
        load("morskoy_boy").shoot(RUSSIAN, "B1")


@pytest.mark.parametrize(
    ("name", "top_right"),
    [("russian", "J1"), ("classic", "A10"), ("italian", "L10"), ("weighted_salvo", "10,1")],
)
def test_names_of_cells(name, top_right):
    assert load(name).to_json()["board"]["cells"][0][-1] == top_right


def test_letters_go_on_after_z():
    assert straight(28, 1, [1]).to_json()["board"]["columns"][25:] == ["Z", "AA", "AB"]


def test_ship_marks_pass_over_reserved_ones():
    rules = fleetrules.loads(
        'ruleset x board { width: 60 height: 1 hit: "B" } fleet { a: line 1, count 60 }'
    )
    (layout,) = rules.enumerate()
    assert layout.grid[0].startswith("ACD")
    assert len(set(layout.grid[0])) == 60
    assert rules.layout(str(layout)) == layout
