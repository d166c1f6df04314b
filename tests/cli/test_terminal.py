"""What people see and type: help, completion, prompts and pictures."""

import io
import os
import re
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.main import get_command

from fleetrules.cli import main, options
from tests.fixtures import RUSSIAN

WIDE = """\
ruleset 海戦
board { width: 3 height: 3 columns: ["甲", "乙", "丙"] rows: ["一", "二", "x"] }
fleet { destroyer: line 2 }
"""


def _commands(command, path=()):
    yield path
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, (*path, name))


@pytest.mark.parametrize("path", list(_commands(get_command(main.app_for([])))), ids=" ".join)
def test_help_gives_flags_no_type(cli, path):
    run = cli(*path, "--help")
    assert (run.status, "--help" in run.out, "bool" in run.out.lower()) == (0, True, False)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("he", ["heatmap"]),
        ("rules s", ["show"]),
        ("sample --un", ["--unique"]),
        ("sample --format s", ["svg"]),
        ("count -r russ", ["russian", "russian_big", "russian_touching"]),
        ("check boards/", []),
    ],
)
def test_completion(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_FLEETRULES_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"fleetrules {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    run = cli()
    assert (run.status, run.out.split()) == (0, offered)


@pytest.mark.skipif(not shutil.which("bash"), reason="there is no bash")
def test_bash_completes_with_the_script_that_is_shown():
    script = """
        eval "$(fleetrules --show-completion)"
        COMP_WORDS=(fleetrules pu) COMP_CWORD=1
        _fleetrules_completion fleetrules
        echo "${COMPREPLY[@]}"
    """
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    found = subprocess.check_output(["bash", "-c", script], env=os.environ | {"PATH": path})
    assert found == b"puzzle\n"


class _WindowsOs:
    name = "nt"

    def __getattr__(self, name):
        return getattr(os, name)


def test_on_windows_a_star_stays_a_mark(cli, monkeypatch):
    Path("board.txt").write_text("\n".join(RUSSIAN).replace("#", "*", 1))
    monkeypatch.setattr("typer.core.os", _WindowsOs())
    arguments = ["check", "-r", "russian", "--hit", "*", "board.txt"]
    monkeypatch.setattr(sys, "argv", ["fleetrules", *arguments])
    assert main.run() == 0


@pytest.mark.parametrize(("platform", "keys"), [("win32", "Ctrl-Z and Enter"), ("linux", "Ctrl-D")])
def test_the_prompt_names_the_keys_that_end_input(monkeypatch, platform, keys):
    terminal = SimpleNamespace(isatty=lambda: True, buffer=io.BytesIO())
    system = SimpleNamespace(platform=platform, stdin=terminal, stderr=io.StringIO())
    monkeypatch.setattr(options, "sys", system)
    options.source("-")
    assert system.stderr.getvalue() == f"Reading from the terminal; end with {keys}.\n"


def on_screen(text):
    """The lines, with two characters for each one that is two columns wide."""
    doubled = (c * 2 if unicodedata.east_asian_width(c) == "W" else c for c in text)
    return "".join(doubled).splitlines()


def ends(line):
    return [word.end() for word in re.finditer(r"[^\s\[\]]+", line)]


@pytest.fixture
def wide(cli):
    Path("海戦.rules").write_text(WIDE, encoding="utf-8")
    return ["-r", "海戦.rules"]


@pytest.mark.parametrize("command", ["check", "heatmap"])
def test_cells_stand_under_wide_labels(cli, wide, command):
    heading, *rows = on_screen(cli(command, *wide, stdin="#..\n...\n..#").out)[1:5]
    assert [ends(row) for row in rows] == [[ends(rows[0])[0], *ends(heading)]] * 3


def test_wide_marks_line_up(cli):
    board = "\n".join(RUSSIAN).replace("#", "船")[:-1] + "#"
    heading, *rows = on_screen(cli("check", stdin=board).out)[1:12]
    assert [ends(row)[1:] for row in rows] == [ends(heading)] * 10


def test_both_charts_of_a_game_line_up(cli, wide):
    titles, heading, *rows = on_screen(cli("play", *wide, stdin="quit").out)[2:7]
    assert [ends(row)[1:4] + ends(row)[5:] for row in rows] == [ends(heading)] * 3
    assert titles.index("Their") == ends(rows[0])[4] - 2


def test_tables_line_up_with_wide_names(cli, wide):
    Path("fleetrules.toml").write_text('paths = ["."]')
    Path("海戦.rules").write_text(WIDE.replace("海戦", '海戦 "At sea"'), encoding="utf-8")
    listed = on_screen(cli("rules", "list").out)
    assert len({re.match(r"\S+ +", line).end() for line in listed}) == 1
    names, wins = on_screen(cli("simulate", *wide, "-r", "classic", "-n", 1).out)[2:4]
    assert names.index("classic") == wins.rindex("   ") + 3


def test_help_groups_the_commands_by_job(cli):
    text = cli("--help").out
    puzzles = text[text.index("─ Puzzles") : text.index("─ Games")]
    assert re.findall(r"^│ (\w+)", puzzles, re.MULTILINE) == ["solve", "puzzle"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_making_puzzles_shows_a_progress_bar():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "fleetrules", "puzzle", "-r", "russian", "-n", "1000"]
    environment, shown = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}, b""
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment
    ) as run:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            try:
                while not re.search(rb"making puzzles.* [1-9]%", shown):
                    more = terminal.read(4096)
                    assert more
                    shown += more
            finally:
                run.kill()
