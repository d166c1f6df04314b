"""The manual's examples, run page by page in a folder with a copy of examples/.

A `python` block is a doctest. A `console` block is shell commands with their output, where `…`
stands for anything. A block with a file name after its language is saved under that name, and
a `rules` block without one must load.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fleetrules
from fleetrules import limits
from fleetrules.model.words import BOUNDS, EVENTS, HIDEABLE, RESERVED, SETTINGS
from tests.fixtures import BUILT_INS, EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def output_of(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    run = subprocess.run(command, shell=True, env=os.environ | {"PATH": path}, **pipes)
    return "".join(line.rstrip() + "\n" for line in run.stdout.splitlines())


def with_speed(path):
    """Each command of an example starts a process, so a page with several is slow."""
    is_slow = path.name != "README.md" and path.read_text(encoding="utf-8").count("\n$ ") > 3
    return pytest.param(path, id=path.name, marks=pytest.mark.slow if is_slow else ())


@pytest.mark.parametrize("path", list(map(with_speed, PAGES)))
def test_examples(path, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, name, text in BLOCK.findall(path.read_text(encoding="utf-8")):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif language == "rules":
            assert fleetrules.loads(text).name
        elif language == "python":
            test = doctest.DocTestParser().get_doctest(text, names, path.name, None, 0)
            result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                test, clear_globs=False
            )
            assert (result.failed, result.attempted > 0) == (0, True)
            names = test.globs
        elif language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                pattern = ".*".join(map(re.escape, re.split(r"…\n?", expected)))
                output = output_of(command)
                assert re.fullmatch(pattern, output, re.DOTALL), f"{command}\n{output}"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links(path):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_manual_is_complete():
    def missing(words, text):
        return [word for word in words if not re.search(rf"\b{re.escape(word)}\b", text)]

    settings = [name for block in SETTINGS.values() for name in block]
    reference = page("language.md") + page("shots.md")
    assert missing([*RESERVED, *HIDEABLE, *BOUNDS, *EVENTS, *settings], reference) == []
    assert missing([*BUILT_INS, *(path.name for path in EXAMPLES)], page("catalogue.md")) == []
    assert missing(fleetrules.__all__, page("library.md")) == []
    assert missing([path.name for path in PAGES[1:]], PAGES[0].read_text(encoding="utf-8")) == []
    work = (limits.WORK, limits.TOTAL_WORK, limits.MOVE_WORK)
    stated = (*work, limits.PLACEMENTS, limits.BOARD_CHARACTERS)
    assert missing([f"{limit:,}" for limit in stated], page("limits.md")) == []
