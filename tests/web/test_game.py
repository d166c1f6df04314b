import random

import pytest

import fleetrules
from tests.web.matches import against_a_bot, refused

OWN = "###.\n....\n....\n...#"


def _untried(table):
    marks = enumerate(table["target"], 1)
    return next(f"{'ABCD'[c]}{r}" for r, row in marks for c, m in enumerate(row) if m in ".~#")


@pytest.mark.parametrize("bot", ["random", "hunt", "odds"])
def test_a_whole_game_agrees_with_the_referee(server, small, bot):
    table = server.answer("game", source=small, bot=bot, seed=3, board=OWN)
    assert ["".join(row) for row in table["own"]] == OWN.split()
    while not table["result"]:
        assert table["bot_fleet"] is None
        asked = {"source": small, "position": table["position"], "move": _untried(table)}
        table = server.answer("move", **asked)
    assert server.answer("move", **asked) == table

    game = fleetrules.Game(fleetrules.loads(small), OWN, table["bot_fleet"])
    for turn in table["log"]:
        assert game.turn == ["you", "bot"].index(turn["by"])
        [move], [reply] = turn["moves"], turn["replies"]
        assert game.fire(move)[0].say == reply["say"]
    assert table["result"] == ["won", "lost"][game.winner]
    late = server.post("move", source=small, position=table["position"], move="A1")
    assert (late.status_code, late.json()["message"]) == (422, "the game is over")


def test_held_replies_stay_secret(server, small):
    source = small + "shots { per_turn: 2, announce: totals }"
    table = server.answer("game", source=source, seed=1)
    table = server.answer("move", source=source, position=table["position"], move="A1")
    assert (table["pending"], table["log"], table["target"][0][0]) == (["A1"], [], "?")
    table = server.answer("move", source=source, position=table["position"], move="C3")
    assert [(turn["by"], len(turn["moves"])) for turn in table["log"]] == [("you", 2), ("bot", 2)]
    assert [reply["cell"] for reply in table["log"][0]["replies"]] == [None, None]


def test_wrong_moves_and_fleets(server):
    position = server.answer("game", ruleset="small", seed=1)["position"]
    for changed, move in [
        ({}, "Z9"),
        ({}, "bomb@A1"),
        ({"moves": ["A1", "A1"]}, "A1"),
        ({"fleets": [{}, {"ships": []}]}, "A1"),
    ]:
        response = server.post("move", ruleset="small", position=position | changed, move=move)
        assert response.status_code == 422, response.text
    refused = server.post("game", ruleset="small", board="####\n....\n....\n....")
    assert refused.json()["violations"]


def test_a_game_in_which_ships_move(server):
    rules, rng = fleetrules.load("kaisen"), random.Random(1)
    table = server.answer("game", ruleset="kaisen", bot="random", seed=1)
    fleets = table["position"]["fleets"]
    game = fleetrules.Game(rules, *fleets)
    while not table["result"]:
        move = fleetrules.bot("odds")(game.view(0), rng)
        table = server.answer("move", ruleset="kaisen", position=table["position"], move=move)
        for made in table["position"]["moves"][len(game.moves) :]:
            game.fire(made)
        assert table["own"] == game.view(0).own_chart()
    assert table["position"]["fleets"] == fleets
    theirs = [move for turn in table["log"] if turn["by"] == "bot" for move in turn["moves"]]
    assert "sail" in theirs
    assert not any(">" in move for move in theirs)


def test_a_hint_is_the_librarys_for_the_persons_view(server, small):
    table = server.answer("game", source=small, seed=1)
    assert table["uniform"] is True
    position = server.answer("move", source=small, position=table["position"], move="B2")[
        "position"
    ]
    game = fleetrules.Game(fleetrules.loads(small), *position["fleets"])
    for move in position["moves"]:
        game.fire(move)
    hint = server.answer("hint", source=small, position=position)
    assert hint == fleetrules.hint(game.view(0)).to_json()
    assert hint["chances"][hint["move"]] == max(hint["chances"].values())


def test_a_bot_s_endless_turn_is_refused(server, small):
    shots = "repeat: miss announce: after per_turn: 1 if goes_first else 999999999999"
    source = f"{small}shots {{ {shots} }}"
    position = server.answer("game", source=source, bot="random")["position"]
    player = against_a_bot(server, source=source)
    player.place()
    in_a_game = server.post("move", source=source, position=position, move="A1")
    for answer in (in_a_game, player.post("A1", 0)):
        assert refused(answer) == (422, "impossible")
        assert "endless" in answer.json()["message"]


@pytest.mark.parametrize(("added", "cause"), [("three_players", "3 players"), ("dice", "dice")])
def test_rules_that_need_a_match_are_refused(server, added, cause):
    position, name = server.answer("game", ruleset="classic")["position"], f"classic+{added}"
    for answer in (
        server.post("game", ruleset=name),
        server.post("move", ruleset=name, position=position, move="A1"),
        server.post("hint", ruleset=name, position=position),
    ):
        assert refused(answer) == (422, "request")
        assert f"has {cause}," in answer.json()["message"]
        assert "/api/matches" in answer.json()["message"]


def test_each_side_has_its_own_fleet(server, small):
    source = small + "fleet { skiff: line 1, count 0 if goes_first else 1 }"
    table = server.answer("game", source=source, board=OWN)
    assert [len(fleet["ships"]) for fleet in table["position"]["fleets"]] == [2, 3]
    assert server.answer("move", source=source, position=table["position"], move="A1")["log"]


@pytest.mark.parametrize(("aim", "move"), [("", "pray"), (": aim everywhere", "pray@B2")])
def test_the_log_has_only_the_name_of_the_bots_ability(server, small, aim, move):
    source = small + f'shots {{ ability pray{aim}  on pray: say "Amen" }}'
    table = server.answer("game", source=source, seed=1)
    assert table["abilities"] == {"pray": None}
    position = table["position"] | {"moves": [move, move]}
    mine, its, *_ = server.answer("move", source=source, position=position, move="A1")["log"]
    assert mine == {"by": "you", "moves": [move], "replies": [{"cell": move, "say": "Amen"}]}
    assert its == {"by": "bot", "moves": ["pray"], "replies": []}


def test_a_game_carries_the_log_the_state_and_the_cells_of_the_persons_view(server):
    table = server.answer("game", ruleset="russian", seed=1)
    table = server.answer("move", ruleset="russian", position=table["position"], move="A1")
    game = fleetrules.Game(fleetrules.load("russian"), *table["position"]["fleets"])
    for move in table["position"]["moves"]:
        game.fire(move)
    view = game.view(0)
    assert (table["entries"], table["state"]) == (view.to_json()["log"], view.state)
    for sea in ("own_cells", "target_cells"):
        assert table[sea] == {name: cell.to_json() for name, cell in getattr(view, sea).items()}
