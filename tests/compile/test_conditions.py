import pytest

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
