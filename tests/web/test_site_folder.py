"""`fleetrules site` up to where it needs a network: its folder, its failures, and its rulesets."""

import os
import shutil
import sys

import pytest

from fleetrules import Config, InputError, Shelf, files
from fleetrules.web.site.folder import write_site
from fleetrules.web.site.in_builder import sources
from tests.web.conftest import FILES

OLD = {"index.html": b"old", "runtime/engine-1.bin": b"1", "static/same.js": b"same"}
NEW = {"index.html": b"new", "runtime/engine-2.bin": b"2", "static/same.js": b"same"}


def content(folder):
    """Each file's content and each empty folder, but for the site's list of its files."""
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
        if path.name != "files.json" and (path.is_file() or not any(path.iterdir()))
    }


def test_a_new_build_replaces_its_own_files_and_keeps_the_users(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_site(tmp_path, OLD)
    (tmp_path / "static/game.js").write_bytes(b"mine too")
    write_site(tmp_path, NEW)
    assert content(tmp_path) == NEW | {"CNAME": b"mine", "static/game.js": b"mine too"}


@pytest.mark.parametrize("is_built", [False, True])
def test_a_file_of_the_users_is_never_overwritten(tmp_path, is_built):
    if is_built:
        write_site(tmp_path, OLD)
    (tmp_path / "index.html").write_bytes(b"edited")
    before = content(tmp_path)
    with pytest.raises(InputError, match="index.html .* would be lost"):
        write_site(tmp_path, NEW)
    assert content(tmp_path) == before


@pytest.mark.parametrize("stop", [InputError("the disk is full"), KeyboardInterrupt()])
@pytest.mark.parametrize("is_built", [False, True])
def test_a_write_that_stops_leaves_things_as_they_were(tmp_path, monkeypatch, stop, is_built):
    if is_built:
        write_site(tmp_path / "a/site", OLD)
    before, create = content(tmp_path), files.create

    def failing(path, data):
        if path.name == "same.js":
            raise stop
        create(path, data)

    with monkeypatch.context() as patch, pytest.raises(type(stop)):
        patch.setattr(files, "create", failing)
        write_site(tmp_path / "a/site", NEW)
    assert content(tmp_path) == before
    write_site(tmp_path / "a/site", NEW)
    assert content(tmp_path / "a/site") == NEW


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize(
    ("npm", "words"),
    [
        (None, "`npm` is not found"),
        (
            "printf '%s\\n' 'npm error no network' a b c d e >&2; exit 1",
            "with npm:\n  npm error no network",
        ),
        ('for o; do :; done; echo x > "${o#*=}/pyodide-${2#*@}.tgz"', "than the pinned one"),
    ],
)
def test_a_build_that_cannot_fetch_says_why_and_writes_nothing(
    cli, tmp_path, tmp_path_factory, monkeypatch, npm, words
):
    programs = tmp_path_factory.mktemp("programs")
    for name, script in {"node": "exit 1", "npm": npm}.items():
        if script:
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    run = cli("site", "out/site")
    assert (run.status, run.out) == (2, "")
    assert words in run.err
    assert os.listdir(tmp_path) == []


def test_a_folder_that_will_not_do_is_refused_before_any_download(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "index.html").write_text("mine")
    assert "index.html is not as `fleetrules site` wrote it" in cli("site", ".").err
    assert "index.html is not a folder" in cli("site", "index.html/a/b").err


def test_a_file_that_does_not_load_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    files.write_new(tmp_path, FILES)
    (warning,) = [line for line in cli("site", "out").err.splitlines() if "warning" in line]
    assert "`orphan` is on offer, but does not load" in warning


@pytest.mark.parametrize(
    "config",
    [
        "",
        'paths = ["rules"]',
        'ruleset = "classic+salvo"\n[settings]\nwidth = 9\ntouch = "never"\nfleet = [3, 2]',
        'paths = "rules"\nruleset = ["rules/../secret.rules", "extra_shot"]\n[params]\nmargin = 2',
    ],
)
def test_a_saved_shelf_offers_the_same_from_anywhere(tmp_path, config):
    home = tmp_path / "home"
    unused = {"fleetrules.toml": config, "private/diary.rules": "ruleset diary extends classic"}
    files.write_new(home, FILES | unused)
    shelf = Shelf(Config.read(home / "fleetrules.toml"))
    expected = shelf.names, shelf.default, sources(shelf)
    shelf.save(tmp_path / "saved")
    shutil.rmtree(home)
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    again = Shelf(Config.read(moved / "fleetrules.toml"))
    assert (again.names, again.default, sources(again)) == expected
    assert "diary" not in str(content(moved)) and tmp_path.name not in str(content(moved))


def test_a_saved_shelf_does_not_tell_where_its_files_were(tmp_path):
    written = {
        "alice/acme/fleetrules.toml": 'paths = ["mine", "../../office/common"]',
        "alice/acme/mine/a.rules": 'ruleset a extends "../bases/base.rules"',
        "alice/acme/bases/base.rules": "ruleset base extends b",
        "office/common/b.rules": "ruleset b extends classic",
    }
    files.write_new(tmp_path, written)
    shelf = Shelf(Config.read(tmp_path / "alice/acme/fleetrules.toml"))
    shelf.save(tmp_path / "saved")
    again = Shelf(Config.read(tmp_path / "saved/fleetrules.toml"))
    assert again.load("a").source == shelf.load("a").source
    saved = str(content(tmp_path / "saved"))
    assert [name for name in ("alice", "acme", "mine", "office", "common") if name in saved] == []


def test_a_saved_file_may_leave_its_folder_and_come_back(tmp_path):
    written = {
        "fleetrules.toml": 'paths = ["rules"]',
        "rules/a.rules": 'ruleset a extends "../rules/b.rules"',
        "rules/b.rules": "ruleset b extends classic",
    }
    files.write_new(tmp_path, written)
    Shelf(Config.read(tmp_path / "fleetrules.toml")).save(tmp_path / "saved")
    assert Shelf(Config.read(tmp_path / "saved/fleetrules.toml")).load("a").name == "a"
