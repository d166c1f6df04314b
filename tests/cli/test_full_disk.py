"""A full disk leaves no broken file behind, and loses no more than it must."""

import contextlib
import io
import sys
from pathlib import Path

import numpy as np
import pytest

import fleetrules
from fleetrules.cli.main import run
from tests.fixtures import straight

resource = pytest.importorskip("resource")

POND = 'ruleset pond board { width: 4 height: 1 } fleet { boat: line 2 } rule r: "A1" in ships'


@contextlib.contextmanager
def room_for(size):
    """No file of this process can grow past so many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def pond(cli, monkeypatch):
    """The options that choose a tiny ruleset, whose boat always lies on A1 and B1."""
    # Python would take a file of bytecode that is cut short for a whole one.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("pond.rules").write_text(POND)
    return ["-r", "pond.rules"]


def files():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("room", [0, 20])
@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("rules new mine", "mine.rules"),
        ("fmt pond.rules", "pond.rules"),
        ("suite -r pond.rules -n 3 --out new/suite", "new/suite"),
        ("puzzle -r pond.rules --solution key.svg", "key.svg"),
    ],
)
def test_nothing_is_left_and_a_second_try_works(cli, pond, command, named, room):
    before = files()
    with room_for(room):
        failed = cli(*command.split())
    assert (failed.status, named in failed.err, files()) == (2, True, before)
    assert cli(*command.split()).status == 0


def test_a_puzzle_is_printed_though_its_solution_cannot_be_saved(cli, pond):
    command = ["puzzle", *pond, "--seed", 1, "--solution", "key.txt"]
    with room_for(0):
        failed = cli(*command)
    assert failed.out == cli(*command).out != ""


def test_a_failed_save_keeps_the_older_record(pond):
    game = fleetrules.Game(fleetrules.loads(POND), "##..", "##..")
    game.save("game.json")
    before = files()
    game.fire("A1")
    with room_for(100), pytest.raises(fleetrules.InputError, match=r"game\.json"):
        game.save("game.json")
    assert files() == before


@pytest.mark.parametrize(("room", "boards"), [(128, 0), (128 + 12 * 7 + 5, 7), (10_000, 822)])
def test_an_array_keeps_the_boards_that_fitted(pond, monkeypatch, capsys, room, boards):
    rules = straight(4, 3, [2])
    Path("small.rules").write_text(rules.source)
    with io.TextIOWrapper(Path("boards.npy").open("wb")) as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        with room_for(room):
            status = run(["sample", "-rsmall.rules", "-n1000", "--seed=1", "--format=npy"])
    assert (status, f"first {boards} boards" in capsys.readouterr().err) == (2, True)
    assert np.array_equal(np.load("boards.npy"), rules.sample_array(1000, seed=1)[:boards])
    assert Path("boards.npy").stat().st_size == 128 + 12 * boards


@pytest.fixture
def play(cli, pond, monkeypatch):
    """Plays with `--save`. Among what is typed, `full` fills the disk and `free` makes room."""

    def played(*typed, starts_full=False):
        lines = iter(typed)
        with contextlib.ExitStack() as disk:

            def answer(_):
                for line in lines:
                    if line == "full":
                        disk.enter_context(room_for(0))
                    elif line == "free":
                        disk.close()
                    else:
                        return line
                raise EOFError

            monkeypatch.setattr("builtins.input", answer)
            if starts_full:
                disk.enter_context(room_for(0))
            return cli("play", *pond, "--seed", 1, "--save", "game.json")

    return played


@pytest.mark.parametrize("starts_full", [False, True])
def test_a_game_goes_on_and_is_saved_elsewhere(play, starts_full):
    typed = "full", "D1", "save a.json", "free", "save b.json", "quit"
    done = play(*typed, starts_full=starts_full)
    assert (done.status, done.err.count("cannot write game.json")) == (0, 1)
    assert "--resume b.json" in done.out
    assert len(fleetrules.Game.load("b.json").moves) == 2
    assert set(files()) - {"game.json"} == {"pond.rules", "b.json"}


def test_saving_goes_on_once_there_is_room(play):
    assert play("full", "D1", "free", "quit").status == 0
    assert len(fleetrules.Game.load("game.json").moves) == 2


def test_a_finished_game_can_still_be_saved(play):
    done = play("full", "A1", "B1", "free", "save b.json")
    assert (done.status, "You win!" in done.out) == (0, True)
    assert fleetrules.Game.load("b.json").over


def test_leaving_without_a_save_is_a_failure(play):
    done = play("full", "D1", "quit", "quit")
    assert (done.status, "--resume" in done.out) == (2, False)
    assert not fleetrules.Game.load("game.json").moves


def test_a_folder_that_is_not_there_is_refused_before_the_game(cli, pond):
    refused = cli("play", *pond, "--place", "--save", "nowhere/game.json")
    assert (refused.status, refused.out, "no folder nowhere" in refused.err) == (2, "", True)
