"""The words for the usual forms of a rule, of a `shots` block and of a refusal."""

import pytest

import fleetrules
from fleetrules import english
from fleetrules.english.phrases import as_sentence, table
from fleetrules.model import terms, words
from tests.fixtures import house

RULES = [
    ("overlaps(first(ships), edge)", "The first cell of the ships is on the edge."),
    ("inside(first(ships), edge)", "The first cell of the ships lies wholly on the edge."),
    (
        "none(overlaps(s, edge) for s in ships if s.size >= 3)",
        "No ship of three cells or more lies on the edge.",
    ),
    ("none(overlaps(row(a), b) for a, b in pairs(ships))", "No two ships share a row."),
    ("cells(ships & row(1)) <= 3", "At most three ship cells lie in row A."),
    ("all(cells(ships & r) <= 3 for r in rows)", "Every row holds at most three ship cells."),
    (
        "all(count(s for s in ships if overlaps(s, c)) <= 1 for c in columns)",
        "Every column holds part of at most one ship.",
    ),
    ("carrier.horizontal", "The carrier is horizontal."),
    (
        "cells(ships & column(3)) + 1 > 2",
        "(The number of ship cells in column 3) plus 1 is more than 2.",
    ),
    ("none(touches(s, edge) for s in ships)", "No ship touches a cell on the edge."),
    (
        "cells(union(around(s) for s in ships)) < 50",
        "The number of all the cells that are round any ship is less than 50.",
    ),
    (
        "min(count(ships), 3) + 1 > 2",
        "(The lesser of the number of ships and 3) plus 1 is more than 2.",
    ),
    (
        "not carrier.horizontal and overlaps(cruiser, edge)",
        "The carrier is not horizontal and the cruiser lies on the edge.",
    ),
    ("overlaps(sides(carrier), submarine)", "The carrier lies side by side with the submarine."),
    ("carrier.bottom < destroyer.top", "The carrier lies wholly above the destroyer."),
    ("carrier.top == 3", "The carrier starts in row C."),
    ("carrier.right <= 5", "The carrier ends in or left of column 5."),
    ("ships.bottom < 9", "The position of the bottom row of the ships is less than 9."),
    (
        "all(any(touches(a, b) for b in ships if b != a) for a in ships)",
        "Every ship touches another ship.",
    ),
    (
        "all(any(distance(a, b) == 2 for b in ships) for a in ships)",
        "Every ship is exactly two steps from at least one ship.",
    ),
    (
        "all(s == carrier or distance(s, carrier) > 2 for s in ships)",
        "Every ship either is a carrier or is more than two steps from the carrier.",
    ),
    (
        "none(overlaps(s, q) for s in ships for q in [row(1), corners])",
        "No ship has a cell in one of the two places (row A; the corners).",
    ),
    (
        "carrier.horizontal or destroyer.vertical",
        "The carrier is horizontal or the destroyer is vertical.",
    ),
    (
        "carrier.horizontal == destroyer.vertical",
        "Both or neither of these hold: the carrier is horizontal; the destroyer is vertical.",
    ),
    ("count(s for s in ships if s.vertical) == 2", "Exactly two ships are vertical."),
    (
        "count(s for s in ships if s.vertical) > count(s for s in ships if s.horizontal)",
        "The number of vertical ships is more than the number of horizontal ships.",
    ),
    (
        "max(s.size for s in ships if s.horizontal) < 4",
        "The number of cells in the largest of the horizontal ships is less than 4.",
    ),
    (
        "not touches(carrier, ships - carrier)",
        "The carrier does not touch any battleship, cruiser, submarine or destroyer.",
    ),
    ("none(touches(a, b) for a, b in pairs(ships))", "No two ships touch."),
    (
        "none(a.size == b.size for a, b in pairs(ships) if touches(a, b))",
        "No two ships that touch have the same number of cells.",
    ),
    ("inside(ships, everywhere - edge)", "Every ship lies wholly off the edge."),
    ('inside(carrier, "B2:F6")', "The carrier lies wholly in the block from B2 to F6."),
    (
        "all(inside(s, reef) for s in cruiser | submarine)",
        "Every cruiser or submarine lies wholly in the reef.",
    ),
    ("not overlaps(ships, reef)", "No ship has a cell in the reef."),
    ('overlaps(ships, "E5")', "At least one ship lies on E5."),
    (
        "none(s.size == 2 and s.vertical for s in ships)",
        "No ship both has exactly two cells and is vertical.",
    ),
    (
        "all(s.horizontal for s in ships if overlaps(s, row(1) | row(10)))",
        "Every ship that has a cell in row A or J is horizontal.",
    ),
    (
        "all(s.horizontal or s.size < 4 for s in ships)",
        "Every ship either is horizontal or has fewer than four cells.",
    ),
    (
        "count(a for a, b in pairs(ships) if touches(a, b)) <= 2",
        "At most two pairs of ships touch.",
    ),
    ("cells(around(carrier) & ships) == 0", "No ship cells lie round the carrier."),
    (
        "distance(carrier, battleship) >= 4",
        "The carrier is at least four steps from the battleship.",
    ),
    ("cells(ships & edge) % 2 == 0", "The number of ship cells on the edge is even."),
    ("any(overlaps(s, corners) for s in ships)", "At least one ship lies in a corner."),
    (
        "not any(distance(a, b) < 3 for a in destroyer for b in cruiser | submarine)",
        "The destroyer is at least three steps from every cruiser or submarine.",
    ),
    (
        "all(cells(around(s) & edge) > 0 for s in ships)",
        "For every ship (call it X), the cells round X have at least one cell on the edge.",
    ),
    ("cells(row(ships)) >= 70", "The number of cells in the rows of the ships is at least 70."),
    (
        "carrier.horizontal if destroyer.vertical else true",
        "If the destroyer is vertical, then the carrier is horizontal.",
    ),
    ("all(overlaps(ships, r) for r in rows)", "Every row holds part of a ship."),
    (
        "none(s in cruiser for s in ships if s.top == 1)",
        "No ship that starts in row A is a cruiser.",
    ),
]


@pytest.mark.parametrize(("condition", "expected"), RULES)
def test_a_rule_is_a_plain_sentence(condition, expected):
    ruleset = house(f'region reef = "C3:D5" rule r: {condition}', "classic")._compiled.ruleset
    assert as_sentence(english.clause(ruleset.rules[0].term, ruleset)) == expected


def told(text, parent="classic"):
    """All that the rulebook says of a house rule, as one text."""
    items = house(text, parent).rulebook().items
    return " ".join(f"{item.heading}: {item.text}" for item in items)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "per_turn: count(s for s in own if not s.sunk)",
            "Each turn you fire one shot for each of your ships afloat.",
        ),
        (
            'weapon bomb: shape ["###", "###", "###"], uses 1, if not own.battleship.sunk',
            "Once a game, while your battleship is afloat, you may drop a bomb in place of a shot. "
            "It strikes 3×3 cells.",
        ),
        (
            'on sunk: say "Sunk", shoot again, reveal around(ship)',
            'If a ship sinks you hear "Sunk", see the cells round it, and shoot again.',
        ),
        (
            "per_turn: 3 if goes_first else 1",
            "If you are the first player, each turn you fire three shots. "
            "If you are the second player, each turn you fire one shot.",
        ),
        (
            "reach: union(around(s) for s in own if not s.sunk)",
            "A shot may go only to a cell round any of your ships afloat.",
        ),
        (
            'on miss if touches(cell, ships): say "Near"',
            'If a shot misses and that cell touches an enemy ship, you hear "Near". '
            'For any other miss you hear "Miss".',
        ),
        (
            "var coins = 0 also on sunk: set coins = coins + 2",
            'If a ship sinks you hear "Sunk [ship\'s name]" and add two to your coins.',
        ),
        (
            "on miss if round == 2 or goes_first: skip turn",
            "If a shot misses and (it is round 2 or you are the first player), you",
        ),
        ("on sunk if cell in edge: reveal around(ship)", "see the cells round the ship."),
        ('on sunk: say "Sunk", reveal cell, reveal around(ship)', "the cells round the ship."),
        ('on hit: say "Hit", reveal around(ship)', "see the cells round the ship."),
        ("on hit: reveal cell | ship | around(cell)", "the ship and the cells round that cell"),
        ("on miss: reveal first(ships)", "see the first cell of the enemy ships."),
        ("on miss: shoot again 0", 'If a shot misses you hear "Miss".'),
        ("per_turn: 3 if round == 1 else 2", "three shots if it is round 1, and otherwise two"),
        ("per_turn: (3 if round == 1 else 2) + 1", "and otherwise 2) plus 1."),
        ("score: sum(s.hits * 2 for s in ships) - 3", "on X times 2)) minus 3."),
        ("defeat: inside(ships, shot)", "ship lies wholly in the cells already shot."),
        ("defeat: all(touches(a, b) for a, b in pairs(own))", "any two of your ships touch"),
        ("reach: nowhere", "You cannot fire a plain shot."),
        (
            "weapon bomb: line 2, if any(not s.sunk for s in own.decoys)",
            "Bomb: These rules never let you use it.",
        ),
        ("repeat: miss sinks: ship.hits > 1", "A later shot at a new cell of its wreck is a hit"),
        ("defeat: carrier.sunk", "You win when the enemy carrier is sunk."),
        (
            "weapon cross: covers row(cell) | column(cell), scan, uses 2",
            "It does no damage, but scans the row of the cell you aim at and the column of",
        ),
    ],
)
def test_a_rule_of_play_is_plain_sentences(line, expected):
    assert expected in told(f"shots {{ {line} }}")


def test_what_a_param_switches_off_is_left_out_and_its_value_shows():
    text = "param armed = {} param n = 4 shots {{ weapon bomb: line 2, uses n, if armed }}"
    assert "Four times a game, you may drop a bomb" in told(text.format("true"))
    assert "bomb" not in told(text.format("false"))


def test_a_let_with_a_text_is_named_by_it_and_explained():
    text = told('let near "The home waters" = around(own) shots { reach: near }')
    assert "A shot may go only to a cell in the home waters." in text
    assert "The home waters: This means the cells round your ships." in text


def test_a_let_that_is_said_is_not_taken_for_its_text_and_is_about_the_enemy_in_play():
    text = told('let n "Size" = cells(ships) rule r: n > 3 shots { on miss: say "{n}" }')
    assert 'you hear the value of "Size".' in text
    assert "the number of ship cells. Once the game has begun" in text
    assert "the number of enemy ship cells." in text


def test_one_players_rulebook_does_not_take_the_enemys_fleet_for_their_own():
    fleet = "destroyer: line 2, count player + 1 mine: line 1, decoy, count player"
    text = f"fleet {{ {fleet} }} shots {{ defeat: all(s.sunk for s in destroyer) }}"
    book = {item.key: item.text for item in house(text, "classic").for_player(0).rulebook().items}
    assert book["defeat"] == "You win when every enemy destroyer is sunk."
    assert "decoys hit" in book


def test_gaps_make_an_edge_and_a_weapon_crosses_a_join():
    assert "are on the edge" in told('board { outline: everywhere - "E5" }')
    assert "across a join, and may" in told("board { wrap: both } shots { weapon w: line 2 }")


def test_a_sheet_tells_the_score_where_no_fleet_can_lose():
    assert "You score" in house("shots { defeat: false }", "classic").describe("sheet")


def test_a_name_with_braces_stays_text():
    kind = 'fleet { raft: line 1, count 2, named "{0} raft" }'
    assert "{0} raft" in told(
        f"{kind} rule r: none(s in raft for s in ships if s.top == 1 or s.vertical)"
    )


def test_kinds_with_one_title_or_a_letter_for_a_name_are_told_apart():
    kinds = 'red: line 1, named "Raft" blue: line 1, named "Raft" a: line 1'
    text = told(f"fleet {{ {kinds} }} rule r: touches(red, a)")
    assert '1 × Raft "blue"' in text
    assert 'The Raft "red" touches the "a" ship.' in text


def test_no_cell_of_a_drawn_place_is_left_out():
    rows = [".#.#.#.#.#", "#.#.#.#.#."] * 5
    drawing = ", ".join(f'"{row}"' for row in rows)
    ruleset = house(f"rule r: overlaps(carrier, map [{drawing}])", "classic")._compiled.ruleset
    sentence = as_sentence(english.clause(ruleset.rules[0].term, ruleset))
    assert sentence.count(",") == 48
    assert sentence.endswith("J7 or J9.")


def test_every_word_of_the_language_has_a_phrase():
    functions = [*words.BOUNDS.values(), *(f for each in words.FUNCTIONS.values() for f in each)]
    assert table("functions").keys() == {
        english.key_of(function)
        for function in functions
        if function.result is not terms.Type.TRUTH
    }
    said_otherwise = {"occupied", "own", "goes_first"}
    assert table("values").keys() == terms.SCENE_VALUES.keys() - said_otherwise
    assert table("directions").keys() == set(words.DIRECTIONS)
    assert table("operators").keys() == words.ARITHMETIC.keys()


BOARD = ["#####.....", "", "####......", "", "###.......", "", "###.......", "", "##........", ""]


@pytest.mark.parametrize(
    ("shots", "move", "rule", "refusal"),
    [
        (
            "weapon bomb: line 2, if own.battleship.sunk",
            "bomb@A1",
            "your battleship is sunk",
            "the bomb can be used only while {}",
        ),
        (
            "var coins = 0 ability hide_away: if coins >= 2",
            "hide_away",
            "you have at least two coins",
            '"hide away" can be used only while {}',
        ),
        (
            "weapon torpedo: line 2, aim column(1)",
            "torpedo@B2",
            "a cell in column 1",
            "the torpedo cannot be aimed at B2; it may go only to {}",
        ),
        (
            "reach: own.destroyer",
            "A1",
            "a cell on your destroyer",
            "A1 is out of reach; a shot may go only to {} (now I1:I2)",
        ),
        (
            'repeat: damage move sail "Set sail": own, if ship.size < 3',
            "sail@A1>A2",
            "the ship has fewer than three cells",
            '"Set sail" can be used only if {}',
        ),
    ],
)
def test_a_refusal_has_the_rulebooks_words(shots, move, rule, refusal):
    board = [row.ljust(10, ".") for row in BOARD]
    game = fleetrules.Game(house(f"shots {{ {shots} }}", "classic"), board, board)
    with pytest.raises(fleetrules.MoveError) as refused:
        game.fire(move)
    assert str(refused.value) == refusal.format(rule)
    assert rule in told(f"shots {{ {shots} }}")


@pytest.mark.parametrize(
    ("move", "refusal"),
    [("bomb@A1", "the bomb is switched off in this game"), ("A1", "a shot may go nowhere")],
)
def test_a_refusal_of_what_is_never_allowed(move, refusal):
    shots = "reach: nowhere weapon bomb: line 2, if armed ability wait"
    rules = house(f"param armed = false shots {{ {shots} }}", "classic")
    board = [row.ljust(10, ".") for row in BOARD]
    with pytest.raises(fleetrules.MoveError, match=refusal):
        fleetrules.Game(rules, board, board).fire(move)
