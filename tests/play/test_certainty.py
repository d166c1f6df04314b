"""What a view states as certain, held to the true fleet."""

from itertools import permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from fleetrules import Game
from tests.board_model import name
from tests.fixtures import house, load, pad, straight
from tests.shot_games import for_every_table, played, seas_seen, seeds

SAILING = "repeat: damage move sail: own"


def sea(fleet, shots="", size=4):
    board = f"board {{ width: {size} height: {size} }}"
    return fleetrules.loads(
        f"ruleset sea {board} fleet {{ {fleet} }} shots {{ {SAILING} {shots} }}"
    )


def after(rules, board, *moves):
    game = Game(rules, board, board)
    for move in moves:
        game.fire(move)
    return game.view(0)


def marked(view, marks):
    rows = zip(view.geometry.cells, view.target_chart(), strict=True)
    return {cell for row in rows for cell, mark in zip(*row, strict=True) if mark in marks}


def assert_holds(view, theirs, has_usual_targets=True):
    """`theirs` is the other player's view, which has the true fleet as it lies now."""
    ships, wrecks = theirs.own.ships, set(theirs.own_wrecks)
    occupied = {cell for ship in ships for cell in ship.cells}
    assert occupied.issuperset([*view.wounded, *marked(view, "#")])
    assert occupied.isdisjoint(marked(view, "~"))
    chances = view.chances()
    assert all(0 < chance <= 1 for chance in chances.values())
    assert (occupied - wrecks).issuperset(cell for cell in chances if chances[cell] == 1)
    if has_usual_targets:
        rows = zip(theirs.geometry.cells, theirs.own_chart(), strict=True)
        unhurt = {cell for row in rows for cell, mark in zip(*row, strict=True) if mark == "#"}
        for ship in (ship for ship in ships if ship.cells[0] not in wrecks):
            assert (ship.kind, ship.cells) in [s[:2] for s in view.ships_at(ship.cells[0])]
            assert unhurt.intersection(ship.vital or ship.cells) <= {*chances, *view.pending}


def test_a_wounded_ship_that_may_have_sailed_is_not_known_to_be_anywhere():
    rules, board = sea("boat: line 3, count 1..3", size=3), [".#.", ".#.", ".#."]
    view = after(rules, board, "C2", "sail@B3>C3", "C3", "sail@C3>B3", "A2")
    assert set(view.wounded) <= {"B1", "B2", "B3"}


def test_a_wounded_ship_is_followed_where_the_rules_tell_its_way():
    rules = sea(
        "tug: line 2 raft: line 1",
        'on hit: say "Hit {ship.name}" on sail: tell "{ship.name} {direction}"',
    )
    board = ["AA..", "....", "....", "...B"]
    assert after(rules, board, "A1").wounded == ["A1"]
    assert after(rules, board, "A1", "sail@D4>C4").wounded == ["A1"]
    assert after(rules, board, "A1", "sail@A1>A2").wounded == ["A2"]


def test_a_ship_is_followed_among_thousands_of_placements():
    rules = sea("tug: line 2", 'on sail: tell "{direction}"', size=50)
    view = after(rules, pad("##", width=50, height=50), "A1", "sail@A1>A2")
    assert view.wounded == ["A2"]
    assert ("A2", "B2") in [ship.cells for ship in view.ships_at("A2")]


def test_hints_under_kaisen_are_certain_of_no_water():
    rules, rng = load("kaisen"), Random(102)
    game, bots = Game(rules, *rules.sample(2, seed=102)), ["odds", "random"]
    while not game.over:
        view = game.view(game.turn)
        assert_holds(view, game.view(1 - game.turn), has_usual_targets=False)
        game.fire(fleetrules.bot(bots[game.turn])(view, rng))


def test_the_chart_keeps_shots_and_forgets_sightings_when_a_ship_moves():
    rules, board = sea("boat: line 2", 'on hit: reveal "B1:C1"'), ["##..", *["...."] * 3]
    assert after(rules, board, "A1").target_chart()[0] == list("X#~.")
    assert after(rules, board, "A1", "sail@A1>B1").target_chart()[0] == list("X...")
    moves = "C1", "sail@A1>B1", "B1"
    assert after(rules, board, *moves).target_chart()[0] == list(".X#.")


MOVING = {
    "kaisen": lambda: load("kaisen"),
    "optional ships": lambda: sea("boat: line 3, count 1..3", size=3),
    "twins": lambda: sea("boat: line 2, count 2 raft: line 1", 'on sunk: say "Sunk"'),
    "totals": lambda: sea("boat: line 2, count 1..2", "per_turn: 2 announce: totals"),
    "a wake": lambda: sea(
        "tug: line 3 boat: line 2",
        'on sail: tell "{ship.hits}", expose cell, backfire cell, strike cell on hit: tell "Ha"',
    ),
}


@pytest.mark.parametrize("rules", MOVING.values(), ids=MOVING)
@pytest.mark.parametrize("games", [3, pytest.param(60, marks=pytest.mark.slow)])
def test_where_ships_move_often(rules, games):
    rules, rng = rules(), Random(1)
    fleets = iter(rules.sample(2 * games, seed=1))
    for pair in zip(fleets, fleets, strict=True):
        game = Game(rules, *pair)
        while not game.over and len(game.moves) < 30:
            view = game.view(game.turn)
            slides = view.moves_with("sail") if rng.random() < 0.4 else []
            game.fire(rng.choice(slides or view.reach or view.legal_moves))
            if game.turn is not None:
                assert_holds(game.view(game.turn), game.view(1 - game.turn))


@for_every_table
@settings(max_examples=max(1, settings().max_examples // 2))
@given(st.data(), seeds, st.booleans())
def test_under_any_shot_rules(drawn, data, seed, resigning):
    match = data.draw(drawn(["moving", "moving", "still", "still", "plain"]))
    # Under a `defeat` of its own, a ruleset may need only some of the kinds sunk.
    needs_all_ships = not any(line.startswith("defeat") for line in match.shots.written)
    sinks_as_usual = not any(line.startswith("sinks") for line in match.shots.written)
    has_usual_targets = needs_all_ships and sinks_as_usual and not match.variant.decoys
    for game, model in played(match, seed, resigning=resigning):
        for view, (_, other) in seas_seen(game, model):
            # Pending shots may have done damage that the player has not heard of.
            if not any(each.sea == other.number for m in model.pending for each in m.outcomes):
                assert_holds(view, game.view(other.number), has_usual_targets)
            if needs_all_ships:
                ships = match.variant.without_decoys(other.sea.ships)
                for ship in (ship for ship in ships if not ship.sunk):
                    cells = tuple(map(name, sorted(ship.cells)))
                    assert cells in [possible.cells for possible in view.ships_at(cells[0])]


BLUFFS = {
    "the shooter's fleet": "touches(cell, own)",
    "the shooter's variable": "odd",
    "a variable of the player under fire": "theirs.odd",
    "a roll": "die == 2",
}


@pytest.mark.parametrize("target", ["chosen", "all"])
@pytest.mark.parametrize("bluff", BLUFFS.values(), ids=BLUFFS)
def test_a_reply_that_may_be_a_bluff_rules_out_no_true_ship(bluff, target):
    shots = f"""players: 3 target: {target} var odd = false var die = 1
        on turn: set odd = not odd, roll die in 1..2
        on miss if {bluff}: say "Hit"
        on hit if {bluff}: say "Miss" """
    rules, rng = straight(4, 3, [3, 2], more=f"shots {{ {shots} }}"), Random(1)
    game = Game(rules, *rules.sample(3, seed=1), seed=1)
    while not game.over:
        game.fire(rng.choice(game.legal_moves))
        for player, other in permutations(range(3), 2):
            assert_holds(game.view(player).against(other), game.view(other))


def test_a_sample_of_layouts_rules_nothing_in_or_out():
    rarely = 'overlaps(carrier, "J10") and overlaps(cruiser, "A10") and overlaps(destroyer, "J1")'
    rules = house(f'rule r: overlaps(ships, "A1") or ({rarely})', "classic")
    view = after(rules, pad("AA", "BBBB", "CCC", "DDD", "EEEEE"))
    chances = view.chances()
    assert list(chances) == view.untried
    assert max(chances.values()) < 1


def test_every_cell_of_a_large_board_has_a_chance():
    rules = straight(30, 30, [1])
    view = Game(rules, *rules.sample(2, seed=1)).view(0)
    assert list(view.chances()) == view.untried


def test_what_is_certain_is_given_as_certain():
    board = pad("AA", "", "BBBB", "CCC", "DDD", "EEEEE")
    assert after(load("classic"), board, "A1", "J1", "B1").chances()["A2"] == 1
    small = after(straight(4, 1, [3]), ["###."]).chances()
    assert small == {"A1": 0.5, "B1": 1, "C1": 1, "D1": 0.5}


def test_a_ship_that_a_backfire_may_have_left_afloat_is_wounded():
    """The order of a backfire's hits is not followed, so the ship may or may not have sunk."""
    shots = 'sinks: ship.hits > 3 on miss if not goes_first: backfire "A1:B1"'
    rules = straight(5, 1, [3], more=f"shots {{ {shots} }}")
    assert after(rules, ["###.."], "E1", "E1", "C1").wounded == ["A1", "B1", "C1"]


def test_a_ship_that_a_backfire_has_sunk_in_any_order_is_a_wreck():
    shots = 'sinks: ship.hits >= 2 on miss if not goes_first: backfire "A1:B1"'
    view = after(straight(7, 1, [2, 1], more=f"shots {{ {shots} }}"), ["##.#..."], "G1", "G1")
    assert (view.wounded, list(view.wrecks)) == ([], ["A1", "B1"])
