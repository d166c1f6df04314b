import copy
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules import Game, MoveError
from tests.fixtures import ROOT, load, optional, pad, straight

BOARD = ["AA..", "....", "..B."]


def small(shots=""):
    return straight(4, 3, [2, 1], more=f"shots {{ {shots} }}")


def played(shots, *moves):
    """The game after these moves, and who made each."""
    game = Game(small(shots), BOARD, BOARD)
    for move in moves:
        game.fire(move)
    return game, [move.player for move in game.moves]


def test_hitting_one_cell_again_sinks_nothing():
    rules = straight(
        5, 3, [3], more='shots { repeat: echo on hit: say "{ship.hits} {ship.sunk}", shoot again }'
    )
    replies = rules.shoot([".....", ".###.", "....."], "C2", "C2", "C2")
    assert [(r.event, r.say, r.again) for r in replies] == [("hit", "1 false", True)] + [
        ("hit", "1 false", False)
    ] * 2


@pytest.mark.parametrize("move", ["A1", "Z9", "bomb@A1", "", 7])
def test_a_refused_move_changes_nothing(move):
    game, _ = played("per_turn: 2 limit: 5", "A1")
    before = game.to_json(), game.view(0), game.view(1)
    with pytest.raises(MoveError):
        game.fire(move)
    assert (game.to_json(), game.view(0), game.view(1)) == before
    assert (game.turn, game.shots_left, len(game.moves)) == (0, 1, 1)


@pytest.mark.parametrize(
    ("shots", "moves", "players", "result"),
    [
        ("", "A1 A1 B1 B1 C3", "01010", (None, 0)),
        ("on hit: shoot again", "A1 B1 D1 A1 B1 C3", "000111", (None, 1)),
        ("on miss: skip turn", "D1 A1 B1 A1", "0110", (1, None)),
        ("equal_turns: true", "A1 A1 B1 B1 C3 C3", "010101", (None, None)),
        ("equal_turns: true", "A1 A1 B1 B1 C3 D3", "010101", (None, 0)),
        ("limit: 1", "A1 C3", "01", (None, 1)),
        ("limit: 1 on hit: shoot again", "A1 B1", "01", (None, None)),
        ("limit: 1 score: sum(s.hits for s in ships)", "A1 D1", "01", (None, 0)),
        ("per_turn: count(s for s in own if not s.sunk)", "C3 D3 A1 A1", "0010", (0, None)),
        ("per_turn: 2 if all(s.hits == 0 for s in own) else 0", "A1 D1 B1 C3", "0000", (None, 0)),
        ("per_turn: 0", "", "", (None, None)),
        ("defeat: any(s.sunk for s in ships)", "C3", "0", (None, 0)),
        ("per_turn: 4 announce: after", "A1 B1 C3 D1", "0000", (None, 0)),
        ("repeat: miss on hit: shoot again", "A1 A1 D1", "001", (0, None)),
        ("weapon w: line 2 on hit: shoot again", "w@A1 D1 D1", "001", (0, None)),
        ("weapon w: line 2 defeat: sum(s.hits for s in ships) == 1", "w@A1", "0", (None, 0)),
        ("defeat: any(s.sunk for s in own)", "D1 C3 D2", "010", (None, 0)),
        (
            'weapon w: shape ["####", "####", "###."] per_turn: 3 defeat: false',
            "w@A1 D3 A1",
            "001",
            (1, None),
        ),
    ],
)
def test_the_course_of_a_game(shots, moves, players, result):
    game, order = played(shots, *moves.split())
    assert (order, (game.turn, game.winner)) == (list(map(int, players)), result)


def test_a_game_without_defeat_ends_when_all_is_shot():
    game, _ = played("defeat: false")
    while not game.over:
        game.fire(game.legal_moves[0])
    assert (len(game.moves), game.winner, game.scores, game.legal_moves) == (24, None, (2, 2), [])


def test_replies_held_back():
    game, _ = played("per_turn: 2 announce: after")
    assert game.fire("D1") == ()
    assert (game.view(0).fired, game.view(0).pending) == ((), ("D1",))
    assert [(heard.cell, heard.say) for heard in game.fire("A1")] == [("D1", "Miss"), ("A1", "Hit")]
    game, _ = played("per_turn: 2 announce: totals", "D1")
    assert [(heard.cell, heard.say) for heard in game.fire("A1")] == [(None, "Hit"), (None, "Miss")]


def test_weapons():
    arms = 'weapon bomb: shape ["##", "##"], uses 2 weapon radar: line 3, uses 1, scan'
    arms += " on hit: shoot again"
    game, _ = played(f"{arms} per_turn: 3", "A2")
    assert [heard.say for heard in game.fire("radar@A1")] == ["2"]
    assert [heard.cell for heard in game.fire("bomb@A1")] == ["A1", "B1", "B2"]
    assert (game.turn, game.shots_left, game.view(0).weapons) == (0, 1, {"bomb": 1})
    assert "bomb@A1" not in game.legal_moves
    with pytest.raises(MoveError, match="used up"):
        game.fire("radar@A1")
    assert [heard.cell for heard in game.fire("bomb@D3")] == ["D3"]


def test_what_is_revealed_is_not_shot():
    game, _ = played("on sunk: reveal row(1), shoot again")
    (heard,) = game.fire("C3")
    assert heard.revealed == (("A1", True), ("B1", True), ("C1", False), ("D1", False))
    assert "A1" in game.legal_moves


def test_a_wreck_sinks_once():
    rules = load("planes")
    (layout,) = rules.sample(seed=1)
    head, body = (
        layout.ships[0].vital[0],
        next(c for c in layout.ships[0].cells if c not in layout.ships[0].vital),
    )
    assert [reply.event for reply in rules.shoot(layout, head, body)] == ["sunk", "hit"]


def test_a_reply_that_depends_on_the_reading():
    rules, block = load("russian_touching"), pad("####.###.#", "", "###.##.##.", "", "#####")
    assert [reply.say for reply in rules.shoot(block, "J10", "J1")] == ["Miss", "Sunk"]
    with pytest.raises(fleetrules.AmbiguousShot) as caught:
        rules.shoot(block, "A5")
    assert {replies[0].say for replies in caught.value.possible} == {"Hit", "Sunk"}
    with pytest.raises(fleetrules.BoardError, match="more than one layout"):
        Game(rules, block, block)


SECRETIVE = [
    "",
    'on sunk: say "Sunk {ship.size}", reveal around(ship)',
    "per_turn: 3 announce: totals",
    'per_turn: 2 announce: after on miss: say "Hit"',
    "weapon radar: line 2, scan repeat: echo limit: 9",
]


@given(st.sampled_from(SECRETIVE), st.randoms(use_true_random=True))
def test_fleets_that_give_the_same_replies_give_equal_views(shots, rng):
    rules = small(shots)
    games = [Game(rules, BOARD, hidden) for hidden in rules.enumerate()]
    histories = [[] for _ in games]
    compared = 0
    while len(games) > 1:
        move = rng.choice(games[0].legal_moves)
        for game, history in zip(games, histories, strict=True):
            history.append(game.fire(move))
        # The end of the game is announced too.
        alike = [
            n for n, game in enumerate(games) if histories[n] == histories[0] and not game.over
        ]
        if 0 not in alike:
            break
        games, histories = [games[n] for n in alike], [histories[n] for n in alike]
        for game in games[1:]:
            assert game.view(0) == games[0].view(0)
            assert repr(game.view(0)) == repr(games[0].view(0))
            compared += 1
    assert compared or len(histories[0]) == 1


def test_a_record_opens_without_its_rule_file(tmp_path):
    rules = load(ROOT / "examples/arsenal.rules")
    game = Game(rules, *rules.sample(2, seed=1))
    for move in ("bomb@B2", "radar@C3", "J10"):
        game.fire(move)
    game.save(tmp_path / "game.json")
    again = Game.load(tmp_path / "game.json")
    assert (again.to_json(), again.view(1)) == (game.to_json(), game.view(1))
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]


def test_a_copy_goes_its_own_way():
    game, _ = played("", "A1")
    twin = copy.deepcopy(game)
    twin.fire("B1")
    assert (len(game.moves), len(twin.moves)) == (1, 2)


def test_a_record_of_version_1_still_opens():
    game = Game.load(ROOT / "tests/play/record_v1.json")
    assert (len(game.moves), game.winner) == (5, 0)


@pytest.mark.parametrize(
    ("change", "move", "message"),
    [
        (lambda r: r["moves"][2].update(move="A1"), 3, "illegal: A1 has been shot already"),
        (lambda r: r["moves"][1].update(player=0), 2, "illegal: it is player 1's turn"),
        (lambda r: r["moves"][3]["replies"][0].update(say="Miss"), 4, "wrong reply"),
        (lambda r: r["moves"][3]["replies"].clear(), 4, "wrong number of replies"),
        (lambda r: r["moves"].append(r["moves"][1]), 6, "the game is over"),
        (lambda r: r.update(winner=1), None, "result is wrong: player 0 wins"),
        (lambda r: r["layouts"][0].update(grid=None, ships=[]), None, "breaks its rules"),
    ],
)
def test_an_untrue_record(change, move, message):
    record = played("", "A1", "A1", "B1", "B1", "C3")[0].to_json()
    change(record)
    with pytest.raises(fleetrules.WrongRecord, match=message) as caught:
        Game.from_json(json.dumps(record))
    assert caught.value.move == move


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "has version 4"),
        ({"moves": 3}, "no game record: moves"),
        ({"rules": 'ruleset x extends "x.rules"'}, "not a path"),
    ],
)
def test_an_unreadable_record(change, message):
    with pytest.raises(fleetrules.InputError, match=message):
        Game.from_json(played("")[0].to_json() | change)


@pytest.mark.slow
def test_a_thousand_games_agree_with_open_spiel():
    reference = optional("pyspiel").load_game("battleship")
    rules, rng = load("openspiel"), random.Random(1)
    index = {
        cell: n
        for n, cell in enumerate(c for row in rules.to_json()["board"]["cells"] for c in row)
    }
    layouts, winners, early = iter(rules.sample(2_000, seed=1)), set(), 0
    for fleets in zip(layouts, layouts, strict=True):
        game, state = Game(rules, *fleets), reference.new_initial_state()
        for pair in zip(fleets[0].ships, fleets[1].ships, strict=True):
            for first, second, *_ in (map(index.get, ship.cells) for ship in pair):
                state.apply_action((100 if second == first + 1 else 200) + first)
        # Some games aim well enough to end before the shots run out.
        aim = rng.choice([0, 0.5, 0.95])
        while not game.over:
            player = game.turn
            assert state.current_player() == player
            cell = rng.choice(
                rng.choice(fleets[1 - player].ships).cells if rng.random() < aim else list(index)
            )
            (heard,) = game.fire(cell)
            state.apply_action(index[cell])
            assert state.information_state_string(player)[-1] == heard.say[0]
        assert state.is_terminal()
        gain = state.returns()[0]
        assert game.winner == (None if gain == 0 else int(gain < 0))
        winners.add(game.winner)
        early += len(game.moves) < 100
    assert winners == {0, 1, None}
    assert early > 10
