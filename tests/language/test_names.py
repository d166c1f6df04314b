import pytest

import fleetrules
from tests.fixtures import RUSSIAN, house


@pytest.mark.parametrize(
    ("ships", "own", "under_fire"),
    [
        ("ships", 0, 10),
        ("(ships)", 0, 10),
        ("ships | ships", 0, 10),
        ("ships & ships", 0, 10),
        ("ships - boat", 0, 6),
        ("boat", 4, 4),
        ("(boat | cruiser)", 6, 6),
    ],
)
def test_ships_are_those_under_fire_and_a_kind_is_anyones(ships, own, under_fire):
    counts = (f"count(s for s in {fleet} if s in {ships})" for fleet in ("own", "ships"))
    rules = house("shots {{ score: 100 * {} + {} }}".format(*counts))
    assert fleetrules.Game(rules, RUSSIAN, RUSSIAN).scores[0] == 100 * own + under_fire


@pytest.mark.parametrize(
    "text",
    [
        "region r = row(1) if all(cells(r) > 0 for r in rows) else row(2)",
        "region r = q  region q = row(1) if any(true for r in rows if cells(r) > 0) else row(2)",
    ],
)
def test_a_loop_variable_hides_a_region(text):
    assert house(text).to_json()["regions"]["r"][:2] == ["A1", "B1"]


def test_brackets_round_a_name_change_nothing():
    rules = house('shots { on hit if (ship.name) == ("battleship"): say "Big" }')
    assert rules.shoot(RUSSIAN, "A1")[0].say == "Big"
