"""The versions of a game record, and what is said of a file that is none."""

import json
from pathlib import Path

import pytest

from fleetrules import Game, InputError, WrongRecord
from tests.fixtures import ROOT
from tests.play.test_referee import played

ECHO = 'repeat: echo per_turn: 4 announce: after on sunk: say "Sunk" on defeat: say "Won"'


@pytest.mark.parametrize("shots", ["", "var x = 0"])
def test_a_record_is_written_in_the_newest_version(shots):
    record = played(shots, "D1")[0].to_json()
    assert (record["version"], record["ending"], record["moves"][0]["told"]) == (3, None, [])


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_opens_and_is_saved_again_with_all_that_it_had(version):
    path = ROOT / f"tests/play/record_v{version}.json"
    stored, game = json.loads(path.read_text()), Game.load(path)
    saved = game.to_json()
    assert (stored["version"], saved["version"]) == (version, 3)
    for old, new in zip(stored["moves"], saved["moves"], strict=True):
        with_seas = [reply | {"sea": 1 - old["player"]} for reply in old["replies"]]
        assert (old | {"replies": with_seas}).items() <= new.items()
    assert Game.from_json(saved).view(0) == game.view(0)


def test_an_echo_after_the_winning_hit_is_no_second_defeat():
    game, _ = played(ECHO, "A1", "B1", "C3", "C3")
    replies = [made.replies[0] for made in game.moves]
    assert [(reply.event, reply.say) for reply in replies[2:]] == [
        ("defeat", "Won"),
        ("sunk", "Sunk"),
    ]
    assert game.winner == 0


def test_a_stored_echo_with_the_reply_to_a_defeat_still_opens():
    record = played(ECHO, "A1", "B1", "C3", "C3")[0].to_json()
    record["moves"][3]["replies"][0].update(event="defeat", say="Won")
    assert Game.from_json(record).winner == 0
    record = played(ECHO, "C3", "C3")[0].to_json()
    record["moves"][1]["replies"][0].update(event="defeat", say="Won")
    with pytest.raises(WrongRecord, match="move 2"):
        Game.from_json(record)


@pytest.mark.parametrize(
    "text",
    [
        '[{"who": "player1", "at": "C4", "outcome": "miss"}]',
        '{"moves": ["C4"], "version": 7}',
        '{"format": "pgn"}',
        "1. C4 miss",
        "",
    ],
)
def test_another_programs_log_is_named_with_what_is_read(cli, text):
    Path("log.json").write_text(text)
    runs = [cli("replay", "log.json"), cli("play", "--resume", "log.json")]
    for run, file in [*((run, "log.json") for run in runs), (cli("replay", stdin=text), "<stdin>")]:
        assert run.status == 2
        for part in (f"{file} is no game record", "play --save", "fleetrules-game"):
            assert part in run.err


@pytest.mark.parametrize(
    "change",
    [{"version": 4}, {"moves": 3}, {"layouts": [1, 2]}, {"layouts": [{}, {}]}, {"rules": "?"}],
)
def test_a_damaged_record_is_named(tmp_path, change):
    (tmp_path / "game.json").write_text(json.dumps(played("")[0].to_json() | change))
    with pytest.raises(InputError, match=r"game\.json"):
        Game.load(tmp_path / "game.json")
