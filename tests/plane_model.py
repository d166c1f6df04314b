"""What an environment shows, worked out slowly from the public members of a view."""

import numpy as np

import fleetrules
from tests.fixtures import swept

# The shipped rulesets that the environments refuse, and those that they take, for a sweep.
FOR_MORE = ["one_call", "three_players", "two_teams"]
FOR_TWO = swept([name for name in fleetrules.catalogue() if name not in FOR_MORE])

OWN_MARKS = {"own_hit": "X", "own_miss": "o"}
TARGET_MARKS = {"hit": "X", "miss": "o", "unclear": "?", "seen_ship": "#", "seen_water": "~"}


def plane(view, name):
    """Rows of numbers, for any plane but `sea`."""
    family, _, member = name.partition(":")

    def where(cells):
        return [[cell in cells for cell in row] for row in view.geometry.cells]

    def filled(number):
        return [[number] * len(row) for row in view.geometry.cells]

    def squashed(number):
        return filled(number / (1 + abs(number)))

    if name in OWN_MARKS:
        return np.array(view.own_chart()) == OWN_MARKS[name]
    if name in TARGET_MARKS:
        return np.array(view.target_chart()) == TARGET_MARKS[name]
    match family:
        case "own":
            return where({c for ship in view.own.ships if ship.kind == member for c in ship.cells})
        case "wounded":
            return where(view.wounded)
        case "possible":
            cells = {cell for row in view.geometry.cells for cell in row} - {*view.geometry.holes}
            return where({c for c in cells if member in {s.kind for s in view.ships_at(c)}})
        case "second":
            return filled(view.player)
        case "round" | "shots_left":
            return squashed(getattr(view, name))
        case "uses":
            uses = (view.weapons | view.ship_moves | view.abilities).get(member, 0)
            return filled(1) if uses is None else squashed(uses)
        case "var":
            value = view.variables[member]
            if isinstance(value, tuple):
                return where(value)
            return filled(value) if isinstance(value, bool) else squashed(value)
    raise AssertionError(name)
