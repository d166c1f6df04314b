"""The manual: its examples run, its links lead somewhere, and it leaves nothing out.

The examples are run page by page, in a folder with a copy of examples/.
A `python` block is a doctest. A `console` block is shell commands with their output, where `…`
stands for anything. A block with a file name after its language is saved under that name, and
a `rules` block without one must load.
"""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

import fleetrules
from fleetrules import limits
from fleetrules.model.words import BOUNDS, EVENTS, HIDEABLE, RESERVED, SETTINGS
from tests.fixtures import BUILT_INS, EXAMPLES, ROOT
from tests.library_reference import INTERNAL, Reference, exported, public_members
from tests.released import surface

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INDEX = ROOT / "docs/index.md"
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


@cache
def parsed(path):
    """The page's tokens, whose headings have the anchors that the served manual gives them."""
    markdown = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=4)
    return markdown.parse(path.read_text(encoding="utf-8"))


def links_of(path):
    tokens = (token for block in parsed(path) for token in block.children or ())
    links = (token.attrGet("href") or token.attrGet("src") for token in tokens)
    return [unquote(link) for link in links if link and "://" not in link]


def is_broken(link, source):
    """Whether the link, followed from that page, leads to no file or to no heading."""
    name, _, anchor = link.partition("#")
    target = source.parent / name if name else source
    if not anchor or not target.exists():
        return not target.exists()
    return anchor not in [token.attrGet("id") for token in parsed(target.resolve())]


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_links(path):
    assert [link for link in links_of(path) if is_broken(link, path)] == []


def test_links_from_the_web_pages():
    web = ROOT / "engine/fleetrules/web"
    template = (web / "manual.template").read_text(encoding="utf-8")
    links = re.findall(r'href="([\w-]+)\.html(#[\w-]+)?"', template)
    assert ("index", "") in links
    for path in (web / "public").rglob("*"):
        if path.suffix in (".html", ".js"):
            text = path.read_text(encoding="utf-8")
            links += re.findall(r"manual/([\w-]+)\.html(#[\w-]+)?", text)
    assert [link for link in links if is_broken("{}.md{}".format(*link), INDEX)] == []


def test_the_index_lists_every_page():
    listed = re.findall(r"^\| \[[^]]*\]\(([\w-]+\.md)\)", page("index.md"), re.MULTILINE)
    assert sorted([*listed, INDEX.name]) == [path.name for path in PAGES[1:]]


def test_the_library_reference_is_up_to_date():
    """It is compared under each Python that runs the tests, so it is the same under all."""
    assert page("library-reference.md") == Reference().text, "run `make docs`"


def test_the_library_reference_describes_all_that_is_public():
    reference = Reference()
    assert reference.undescribed == []
    headings = re.findall(r"^### (?:fleetrules\.)?(.*)", reference.text, re.MULTILINE)
    assert exported().keys() - set(headings) == set()
    # The reference is made from the source, so it is held against the imported classes here.
    for name in fleetrules.__all__:
        if inspect.isclass(cls := getattr(fleetrules, name)):
            bases = [base.__name__ for base in cls.__mro__ if base.__name__ in reference.classes]
            shown = {member for base in bases for member in public_members(reference.classes[base])}
            assert set(surface._members(cls)) - shown <= set(INTERNAL.get(name, "").split()), name


def test_the_library_reference_keeps_the_members_that_releases_showed():
    classes = Reference().classes
    for path in ROOT.glob("tests/released/*/library.txt"):
        promised = re.findall(r"^(\w+) has (\w+)$", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert promised
        assert [
            (name, member)
            for name, member in promised
            if name not in classes or member in INTERNAL.get(name, "").split()
        ] == []


def test_the_manual_is_complete():
    def missing(words, text):
        return [word for word in words if not re.search(rf"\b{re.escape(word)}\b", text)]

    settings = [name for block in SETTINGS.values() for name in block]
    reference = page("language.md") + page("shots.md")
    assert missing([*RESERVED, *HIDEABLE, *BOUNDS, *EVENTS, *settings], reference) == []
    assert missing([*BUILT_INS, *(path.name for path in EXAMPLES)], page("catalogue.md")) == []
    work = (limits.WORK, limits.TOTAL_WORK, limits.MOVE_WORK)
    stated = (*work, limits.PLACEMENTS, limits.BOARD_CHARACTERS)
    assert missing([f"{limit:,}" for limit in stated], page("limits.md")) == []
