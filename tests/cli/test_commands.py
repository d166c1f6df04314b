import io
import json
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import fleetrules
from tests.fixtures import BUILT_INS, EXAMPLES, ROOT, RUSSIAN, load, pad, straight

GRID = "\n".join(RUSSIAN) + "\n"
TOUCHING = ROOT / "examples/boards/touching.txt"
COMMAND = [sys.executable, "-m", "fleetrules"]


@pytest.fixture
def tiny(cli):
    Path("tiny.rules").write_text(straight(3, 3, [3, 1, 1]).source)
    return ["-r", "tiny.rules"]


def test_check_goes_on_after_a_bad_file(cli):
    assert cli("check", "-r", "russian", stdin=GRID) == (0, "<stdin>:1: valid under russian\n", "")
    assert cli("check", "-r", "russian", TOUCHING, "-", stdin=GRID).status == 1
    run = cli("check", "--json", "-r", "russian", "absent.txt", TOUCHING)
    assert (run.status, run.err) == (
        2,
        "error: cannot read absent.txt: No such file or directory\n",
    )
    (violation,) = run.objects[0]["violations"]
    assert (violation["rule"], violation["cells"]) == ("adjacency", ["E8", "F9"])


@pytest.mark.parametrize("name", ["russian", "italian", "morskoy_boy", "weighted_salvo"])
def test_the_picture_of_a_board_reads_back(cli, name):
    miss = cli("sample", "-r", name, "--breaking", "fleet", "--seed", 1).out
    first = cli("check", "-r", name, stdin=miss)
    again = cli("check", "-r", name, stdin=first.out)
    assert "[" in first.out
    assert (again.status, again.out.splitlines()[1:]) == (1, first.out.splitlines()[1:])


def test_check_of_one_board_loads_no_heavy_library():
    code = (
        "import sys; from fleetrules.cli.main import run;"
        "run(['check', '-r', 'russian_touching', sys.argv[1]]);"
        "print({'numpy', 'clingo', 'constraint', 'fastapi', 'uvicorn',"
        "'multiprocessing', 'fleetrules.puzzles.reasoning', 'fleetrules.formats.puzzlink'}"
        "& set(sys.modules))"
    )
    output = subprocess.run(
        [sys.executable, "-c", code, TOUCHING], capture_output=True, text=True
    ).stdout
    assert output.endswith("valid under russian_touching\nset()\n")


def test_shoot(cli):
    run = cli("shoot", "-", "a", "1", "B10", "B10", "-r", "russian", "--json", stdin=GRID)
    assert [(o["cell"], o["event"], o["say"]) for o in run.objects] == [
        ("A1", "hit", "Hit"),
        ("B10", "sunk", "Sunk"),
    ]
    assert run.objects[1]["revealed"] == ["A9", "B9", "C9", "A10", "C10"]
    assert (run.status, run.err) == (2, "error: B10 has been shot already\n")
    assert cli("shoot", TOUCHING, "A1", "-r", "russian").status == 1
    doubtful = "\n".join(pad("####.###.#", "", "###.##.##.", "", "#####"))
    run = cli("shoot", "-", "A5", "-r", "russian_touching", "--json", stdin=doubtful)
    assert (run.status, {reply["say"] for reply in run.objects[0]["possible"]}) == (
        3,
        {"Hit", "Sunk"},
    )


def test_judges_take_their_words_from_the_ruleset(cli):
    board = GRID.replace("#", "+").replace("++++", "___+")
    assert cli("judge", "codingame", stdin="D1\n" + board)[:2] == (0, "INVALID\n")
    assert cli("judge", "codingame", "-r", "morskoy_boy", stdin="D1\n" + board).out == "Убил\n"
    stars = GRID.replace("#", "*").replace(".", "0")
    assert cli("judge", "codeforces", stdin="2\n" + stars + ("*" * 10 + "\n") * 10)[:2] == (
        0,
        "YES\nNO\n",
    )
    for broken in ("2\n" + stars, stars, "1\n" + GRID, "0\n" + stars, ""):
        assert cli("judge", "codeforces", stdin=broken).status == 2


def test_published_answers(cli, cases):
    for judge in ("codeforces", "codingame"):
        for path in sorted((cases / judge).glob("*.in")):
            assert (
                cli("judge", judge, stdin=path.read_bytes()).out.split()
                == path.with_suffix(".out").read_text().split()
            )
    for case in map(json.loads, (cases / "codewars.jsonl").read_text().splitlines()):
        assert cli("check", "-r", case["ruleset"], stdin=json.dumps(case["board"])).status == (
            not case["valid"]
        )
    assert cli("check", "-r", "russian", *(cases / "forms").iterdir()).status == 0


def test_rules(cli):
    assert [o["name"] for o in cli("rules", "list", "--json").objects] == sorted(
        [*BUILT_INS, *(path.stem for path in EXAMPLES)]
    )
    assert {"classic", "hexagonal"} < set(BUILT_INS)
    shown = cli("rules", "show", "openspiel", "--set", "width=12").out
    assert fleetrules.loads(shown).width == 12
    assert cli("rules", "show", "planes", "--json").objects[0]["fleet"][0]["max"] == 3
    assert "did you mean `russian`" in cli("rules", "show", "rusian").err


def test_a_starter_works_and_overwrites_nothing(cli):
    assert cli("rules", "new", "my-game").status == 0
    for command in (["test"], ["lint"], ["fmt", "--check"]):
        assert cli(*command, "my-game.rules").status == 0
    Path("my-game.rules").write_text("mine")
    assert cli("rules", "new", "my-game").status == 2
    assert Path("my-game.rules").read_text() == "mine"


def test_fmt_keeps_links_modes_and_broken_files(cli):
    real, link, broken = Path("real.rules"), Path("link.rules"), Path("broken.rules")
    real.write_text("ruleset a   extends russian")
    real.chmod(0o640)
    link.symlink_to(real)
    broken.write_text("ruleset  a {")
    assert cli("fmt", "--check", link).status == 1
    assert cli("fmt", broken, link).status == 2
    assert (real.read_text(), broken.read_text()) == (
        "ruleset a\nextends russian\n",
        "ruleset  a {",
    )
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert cli("fmt", stdin="ruleset   b").out == "ruleset b\n"


def test_exit_statuses_and_json(cli, tiny):
    Path("none.rules").write_text(straight(4, 4, [5]).source)
    none = ["-r", "none.rules"]
    for arguments, status, fields in [
        (["count", *tiny], 0, {"count": 4, "exact": True}),
        (["count", *none], 1, {"count": 0, "exact": True}),
        (["count", "--timeout", "1e-9"], 3, {"count": None, "exact": False}),
        (["heatmap", *tiny], 0, {"cells": [[4, 1, 4], [1, 0, 1], [4, 1, 4]]}),
        (
            ["prove", "inside(corners, ships)", *tiny],
            0,
            {"verdict": "holds", "counterexample": None},
        ),
        (["prove", "true", *none], 1, {"verdict": "fails", "counterexample": None}),
        (["prove", 'overlaps(ships, "A1")', "--timeout", "1e-9"], 3, {"verdict": "unknown"}),
        (["diff", "classic", "salvo"], 0, {"relation": "equivalent", "only_a": None}),
        (["diff", "russian", "italian"], 1, {"relation": "stricter", "only_a": None}),
        (["lint", "none.rules"], 1, {"code": "impossible", "rules": ["fleet"]}),
        (["test", "russian"], 0, {"verdict": "passed"}),
        (["simulate", "-n", 3, *tiny], 0, {"games": 3}),
    ]:
        run = cli(*arguments, "--json")
        assert (run.status, {name: run.objects[0][name] for name in fields}) == (status, fields)
        assert cli(*arguments).status == status
    for command in ("sample", "enumerate", "puzzle"):
        assert cli(command, *none)[:2] == (1, "")
    for wrong in (
        ["prove", "1 +"],
        ["count", "--set", "x"],
        ["count", "--timeout", "-1"],
        ["sample", "-n", "-1"],
    ):
        assert cli(*wrong)[:2] == (2, "")


def test_printed_layouts_read_back(cli, tiny):
    for arguments in (
        ["enumerate"],
        ["enumerate", "--json"],
        ["sample", "-n", 4],
        ["sample", "-n", 4, "--any"],
    ):
        assert cli("check", *tiny, stdin=cli(*arguments, *tiny).out).out.count(": valid") == 4
    assert (
        len(
            cli(
                "enumerate", "-n", 2, "--given", "-", "--json", *tiny, stdin="<??\n???\n???"
            ).objects
        )
        == 1
    )
    assert cli("sample", "--any", "--json", *tiny).objects[0]["uniform"] is False


def test_a_sample_that_stops_early_still_says_that_it_is_not_uniform(cli, tiny):
    assert "so far are not uniform" in cli("sample", "-n", 9, "--unique", "--any", *tiny).err
    assert "so far" not in cli("sample", "--any", "--given", "-", *tiny, stdin="...\n" * 3).err


def test_npy_files(cli, tiny):
    data = subprocess.run(
        [*COMMAND, "sample", "-n", "70", "--seed", "1", "--format", "npy"], capture_output=True
    ).stdout
    boards = np.load(io.BytesIO(data))
    assert (boards == load("classic").sample_array(70, seed=1)).all()
    boards[3] = 0
    np.save("boards.npy", boards)
    for run in (
        cli("check", "boards.npy", "--json"),
        cli("check", "--json", stdin=Path("boards.npy").read_bytes()),
    ):
        assert [o["line"] for o in run.objects if not o["valid"]] == [4]
    Path("cut.npy").write_bytes(data[:300])
    assert cli("check", "cut.npy").status == 2


def test_a_sample_that_stops_early_leaves_a_readable_file(cli, tiny):
    arguments = ["sample", "-n", "5", "--unique", *tiny, "--format"]
    with open("boards.npy", "wb") as file:
        assert subprocess.run([*COMMAND, *arguments, "npy"], stdout=file).returncode == 1
    assert np.load("boards.npy").shape == (4, 3, 3)
    assert len(ElementTree.fromstring(cli(*arguments, "svg").out).findall("{*}g")) == 4


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_no_verdict():
    with open("/dev/full", "w") as full:
        run = subprocess.run([*COMMAND, "check", TOUCHING], stdout=full, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (2, b"error: [Errno 28] No space left on device\n")


def test_a_ruleset_given_by_flag_is_not_passed_over(cli):
    assert cli("lint", "classic", "-r", "salvo").out.count("nothing to report") == 2


def test_a_wrong_choice_is_refused_in_plain_words(cli):
    run = cli("sample", "--format", "png")
    assert (run.status, "'--format': 'png' is not one of" in run.err) == (2, True)


def test_users_text_stays_text(cli):
    Path("odd.rules").write_text(
        'ruleset odd board { width: 2 height: 1 columns: ["<b>", "&"] } fleet { a: line 1 }'
        ' rule r "[red]\x1b[2J": not overlaps(ships, column(1))'
    )
    assert "[red]\\x1b[2J" in cli("check", "-r", "odd.rules", stdin="#.").out
    for command in ("sample", "heatmap", "puzzle"):
        svg = ElementTree.fromstring(cli(command, "-r", "odd.rules", "--format", "svg").out)
        assert "<b>" in svg.itertext()


def test_pictures_show_faults_and_every_shape(cli):
    miss = cli("sample", "-r", "russian", "--breaking", "fleet", "--format", "svg").out
    assert "a ship is bent" in ElementTree.fromstring(miss).itertext()
    sheet = cli(
        "puzzle", "-r", ROOT / "examples/bent_ships.rules", "--seed", 1, "--format", "svg"
    ).out
    assert (sheet.count("or like this"), "Ships never touch" in sheet) == (3, True)


def test_a_puzzle_keeps_its_solution_apart(cli):
    puzzle = cli("puzzle", "-r", "russian", "--seed", 1, "--solution", "solution.txt").out
    run = cli("solve", "-r", "russian", "--count", stdin=puzzle)
    title, _, solution = run.out.partition("\n")
    grade = puzzle.splitlines()[1].removeprefix("# difficulty: ")
    assert title == f"# <stdin>:3, under russian: 1 solution, unique, {grade}"
    assert solution == Path("solution.txt").read_text()


def test_probe_saves_the_failing_input(cli, tiny):
    yes = "import sys; print('YES\\n' * int(sys.stdin.readline()))"
    assert (
        cli("probe", *tiny, "--save", "failing.txt", "--", sys.executable, "-S", "-c", yes).status
        == 1
    )
    assert cli("judge", "codeforces", *tiny, "failing.txt").out == "NO\n"
    assert cli("probe", *tiny, "--", "no such program; echo").status == 2


def test_play_save_resume_and_replay(cli, tiny):
    run = cli("play", *tiny, "--seed", 1, "--save", "game.json", stdin="Z9\nhelp\nb2\nB2\nquit\n")
    assert "`Z9` is not on the board" in run.err
    assert "B2 has been shot already" in run.err
    assert cli("play", *tiny, "--save", "game.json").status == 2
    moves = "\n".join(f"{c}{r}" for c in "ABC" for r in (1, 2, 3))
    assert cli("play", "--resume", "game.json", stdin=moves).out.endswith(
        ("You win!\n", "The bot wins.\n")
    )
    assert cli("replay", "game.json", "--json").objects[0]["over"] is True
    Path("game.json").write_text(
        Path("game.json").read_text().replace('"say": "Miss"', '"say": "Hit"')
    )
    assert cli("replay", "game.json")[:2] == (
        1,
        "move 1 (B2) has a wrong reply: for `say` the record has 'Hit', the rules give 'Miss'\n",
    )
    assert cli("replay", "tiny.rules").status == 2


@pytest.mark.slow
def test_jobs_change_no_figure(cli):
    arguments = ["simulate", "-r", "classic", "-r", "salvo", "-n", "25", "--seed", "1"]
    assert (
        subprocess.run([*COMMAND, *arguments, "--jobs", "2"], capture_output=True, text=True).stdout
        == cli(*arguments).out
    )


@pytest.mark.parametrize("ending", ["interrupt", "closed pipe"])
def test_a_search_ends_quietly(ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "enumerate", "--timeout", "0"], **pipes) as process:
        process.stdout.readline()
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
            _, said = process.communicate(timeout=30)
            assert (said, process.returncode) == (b"unknown: interrupted\n", 3)
        else:
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)
