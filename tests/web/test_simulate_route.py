"""`POST /api/simulate` has the library's options, but imports nothing and touches no file."""

import pytest

import fleetrules

BOARDS = ["AAA.\n....\nB...\n....", "B...\n....\n....\n.AAA"]


@pytest.mark.parametrize(
    "options",
    [
        {"swap": True, "bots": ["hunt", "random"]},
        {"solo": True, "bots": ["random"]},
        {"fleets": "\n\n".join(BOARDS)},
        {"fleets": [board.split() for board in BOARDS]},
        {"vary": "margin=1..2"},
        {"vary": {"equal_turns": [True, False]}},
    ],
    ids=list,
)
def test_the_answer_is_the_library_s(server, small, options):
    found = fleetrules.simulate(fleetrules.loads(small), 6, 1, **options)
    expected = [run.to_json() for run in found] if "vary" in options else found.to_json()
    for choice in ({"ruleset": "small"}, {"source": small}):
        assert server.answer("simulate", **choice, n=6, seed=1, **options) == expected


def test_a_larger_table_takes_a_bot_for_each_seat(server, small):
    options, params = {"bots": ["hunt", "random", "hunt"], "swap": True}, {"players": 3}
    expected = fleetrules.simulate(fleetrules.loads(small, params=params), 6, 1, **options)
    found = server.answer("simulate", source=small, params=params, n=6, seed=1, **options)
    assert (found, len(found["teams"])) == (expected.to_json(), 3)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"bots": ["random:choice"]}, "request"),
        ({"bots": ["hunt"] * 3}, "request"),
        ({"games": "games.jsonl"}, "request"),
        ({"fleets": "rules/small.rules"}, "board"),
        ({"fleets": "AAAB\n....\n....\n...."}, "board"),
        ({"fleets": 7}, "board"),
        ({"swap": True, "solo": True}, "request"),
        ({"vary": "margin=0..1000000"}, "request"),
        ({"vary": "width=4,true"}, "rules"),
        ({"vary": "width=4,1", "params": {"height": 2}}, "impossible"),
        ({"vary": "margin=1,2", "n": 10_000, "timeout": 0.2}, "undecided"),
    ],
    ids=str,
)
def test_refusals(server, options, error):
    answer = server.post("simulate", **{"ruleset": "small", "n": 2} | options)
    assert (answer.status_code, answer.json()["error"]) == (422, error)


def test_text_is_never_the_name_of_a_file(server, tmp_path):
    (path := tmp_path / "boards.txt").write_text(BOARDS[0])
    answer = server.post("simulate", ruleset="small", n=2, fleets=str(path))
    assert (answer.status_code, answer.json()["error"]) == (422, "board")
