import pytest

import fleetrules
from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from tests.fixtures import house


@pytest.mark.parametrize(
    ("expression", "classes"),
    [
        ("none(overlaps(s, edge) for s in ships)", {"PerShip"}),
        ("not overlaps(ships, corners)", {"PerShip"}),
        ("max(s.size for s in ships if s.horizontal) < 4", {"PerShip"}),
        ("all(distance(a, b) > 2 for a, b in pairs(cruiser))", {"PerShip", "PerPair"}),
        ("not any(distance(a, b) < 3 for a in boat for b in cruiser)", {"PerShip", "PerPair"}),
        ("cells(ships & row(1)) <= 3", {"Tally"}),
        ("all(cells(ships & r) <= 3 for r in rows)", {"Tally"}),
        (
            "any(s.vertical for s in cruiser) and count(s for s in ships if s.vertical) == 6",
            {"Tally"},
        ),
        ("any(s.horizontal for s in cruiser) or not overlaps(ships, edge)", {"General"}),
        ("all(any(distance(a, b) == 2 for b in ships) for a in ships)", {"General"}),
        ("cells(ships) == 20", set()),
    ],
)
def test_a_rule_falls_in_the_cheapest_class(expression, classes):
    problem = Problem.of(house(f"rule r: {expression}")._compiled, Budget())
    assert {type(condition).__name__ for condition in problem.conditions} == classes


@pytest.mark.parametrize(
    ("expression", "classes"),
    [
        ('all(overlaps(ships, q) for q in ["A1:E5", "F1:J5", "A6:E10", "F6:J10"])', {"Tally"}),
        ("none(overlaps(row(a), b) for a, b in pairs(ships))", {"PerShip", "PerPair"}),
        ("none(crosses(a, b) for a, b in pairs(ships))", {"PerShip", "PerPair"}),
        ("overlaps(sides(carrier), submarine)", {"PerShip", "PerPair"}),
        ("carrier.bottom < destroyer.top", {"Tally"}),
        ("carrier.horizontal", {"PerShip"}),
        ("not carrier.horizontal and overlaps(cruiser, edge)", {"PerShip"}),
        ("ships.bottom < 9", {"PerShip"}),
        ("all(s == carrier or distance(s, carrier) > 2 for s in ships)", {"PerShip", "PerPair"}),
        ("none(overlaps(s, q) for s in ships for q in [row(1), corners])", {"PerShip"}),
        ("carrier.top + cruiser.top + destroyer.top < 9", {"Tally"}),
        ("carrier.horizontal or destroyer.vertical", {"Tally"}),
        # The sweep carries a formula of a few sums, and so counts exactly.
        ("carrier.horizontal == destroyer.vertical", {"General"}),
    ],
)
def test_a_kind_of_one_ship_and_the_words_for_places_fall_in_cheap_classes(expression, classes):
    problem = Problem.of(house(f"rule r: {expression}", "classic")._compiled, Budget())
    assert {type(condition).__name__ for condition in problem.conditions} == classes
    assert all(general.literal for general in problem.generals)


@pytest.mark.parametrize(
    ("expression", "layouts"),
    [
        # The tug lies across in 6 ways and down in 6, and the raft has 7 cells left each time.
        ("tug.horizontal", 6 * 7),
        # The tug across row 1 or row 2, or down from row 1, with 6, 3 and 3 cells below it.
        ("tug.bottom < raft.top", 2 * 6 + 2 * 3 + 3 * 3),
        # A tug along the edge has 3 cells at its sides, and one on the middle cell has 5.
        ("overlaps(sides(tug), raft)", 8 * 3 + 4 * 5),
        ("none(overlaps(row(a), b) for a, b in pairs(ships))", 6 * 6 + 6 * 3),
        # Across, one cell for 3 tugs; down, 4 cells in column 1 and 2 in column 2, for 2 tugs each.
        ("overlaps(ray(tug, right), raft)", 3 + 2 * 4 + 2 * 2),
    ],
)
def test_counts_worked_by_hand(expression, layouts):
    rules = fleetrules.loads(
        "ruleset pond board { width: 3 height: 3 } fleet { tug: line 2 raft: line 1 }\n"
        f"rule r: {expression}"
    )
    assert rules.count().count == layouts
