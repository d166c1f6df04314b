"""Help in an editor across the entries of a list, and on `inherited`."""

import pytest

import fleetrules
from fleetrules.editing.completion import completions
from fleetrules.editing.hover import hover
from fleetrules.editing.occurrences import definition, occurrences, renamed
from fleetrules.editing.project import Project
from fleetrules.editing.remarks import mistakes, of_finding
from fleetrules.editing.tokens import tokens
from tests.editing.documents import at_cursor, document

FILES = {
    "root": "ruleset root\nboard { width: 4 height: 2 }\nfleet { tug: line 2 }\n",
    "game": "ruleset game\nboard { width: 5 height: 2 }\nfleet { tug: line 3  yacht: line 1 }\n",
    "rafts": 'ruleset rafts "Rafts"\nextends "root.rules"\nparam n = 1\n'
    "fleet { raft: line 1, count n }\n",
    "low": 'ruleset low\nextends "root.rules"\nparam n = 1\nparam depth = 2\n'
    "rule deep: tug.top == depth or n > 1\n",
    "fixing": 'ruleset fixing\nextends "root.rules"\n'
    "fleet { yacht: inherited, count 2  ketch: inherited, count 0 }\n",
    "all": 'ruleset whole\nextends "game.rules", "rafts.rules", "low.rules", "fixing.rules"\n',
}
CONFIG = 'ruleset = ["game.rules", "rafts.rules", "low.rules", "fixing.rules"]'


class Folder:
    def __init__(self, path):
        self.path = path
        self.write(**FILES)

    def write(self, **texts):
        for name, text in texts.items():
            (self.path / f"{name}.rules").write_text(text)
        self.project = Project({}, [self.path])

    def document(self, name):
        return self.project.document(self.path / f"{name}.rules")

    def at(self, name, text):
        return self.document(name), self.document(name).text.index(text)

    def rename(self, name, old, new):
        return renamed(self.project, *self.at(name, old), new)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def offered(text):
    return {item.word for item in completions(*at_cursor(text, head="")).items}


@pytest.mark.parametrize("rest", ["", "\nboard { width: 8 }", ", sonar"])
def test_after_a_comma_only_house_rules_are_offered(rest):
    found = offered(f"ruleset t\nextends russian, mines, ‸{rest}")
    assert {"salvo", "rocks", "russian_touching"} < found
    assert not found & {"classic", "russian", "mines", "points", "board"}


def test_the_names_of_every_entry_are_offered():
    found = offered("ruleset t extends classic, mines, rocks\nrule a: count(‸")
    assert {"carrier", "mine", "rock"} < found and "boat" not in found


def test_each_entry_has_its_own_definition_and_hover(folder):
    for name in ("game", "rafts", "low"):
        assert definition(*folder.at("all", f'"{name}')).source.path.stem == name
        assert hover(*folder.at("all", f'"{name}')).notes[0].code.startswith(f"ruleset {name}")
    assert str(definition(*at_cursor("ruleset t extends classic, ‸mines", ""))) == "mines.rules:1"
    assert definition(*at_cursor("ruleset t extends classic, ‸unheard, mines", "")) is None


@pytest.mark.parametrize(
    ("text", "code", "words", "origin"),
    [
        ("adjacency { gap: ‸inherited + 1 }", "1", "inherited value", "russian.rules"),
        ("shots { score: 2 * ‸inherited }", "count(s for s in ships if s.sunk)", "default", None),
        ("fleet { boat: ‸inherited, fixed }", "boat: line 1, count 4", "kind", "russian.rules"),
        ("fleet { yacht: ‸inherited }", "", "passed over", None),
        ("shots { on hit: ‸inherited }", 'on hit: say "Hit", shoot again', "runs", "russian.rules"),
        (
            'shots { on miss: say "a"  on defeat: ‸inherited  on sunk if round > 2: say "b" }',
            'on sunk if round > 2: say "b"\non sunk: say "Sunk", shoot again, reveal around(ship)',
            "first of these",
            "t",
        ),
        ('shots { on turn: ‸inherited, say "Go" }', "", "No later line", None),
        ("param inherited = 3 board { width: ‸inherited }", "param inherited = 3", "param", "t"),
    ],
)
def test_what_inherited_stands_for(text, code, words, origin):
    first, found = hover(*at_cursor(text)).notes[0], definition(*at_cursor(text))
    assert (first.code, found and found.source.name) == (code, origin)
    assert words in first.text


def test_a_kind_that_inherits_is_shown_whole():
    found = hover(*at_cursor("fleet { ‸boat: inherited, fixed }"))
    assert found.notes[0].code == "boat: line 1, count 4, fixed"


def test_the_new_words_are_coloured():
    text = """ruleset t extends classic, salvo  param held = true  param n = 1, range 0..2
    fleet { carrier: inherited, decoy }
    shots { announce: after if held else inherited  per_turn: count(own.decoys) + n }"""
    roles = {(token.span.text, token.role) for token in tokens(document(text))}
    assert roles > {("salvo", "ruleset"), ("after", "choice"), ("decoys", "value")}
    assert roles > {(word, "keyword") for word in ("inherited", "decoy", "range")}
    assert "unknown" not in {role for _, role in roles}


def test_a_shelf_helps_with_a_list():
    shelf, text = fleetrules.Shelf(), "ruleset t extends classic, mines, "
    found = {item.word for item in shelf.completions(text, len(text)).items}
    assert "sonar" in found and not found & {"russian", "mines"}
    assert shelf.hover(text + "sonar", len(text)).notes[0].code.startswith("ruleset sonar")


def test_touching_the_edge_has_a_quick_fix():
    source = document("ruleset t extends classic\nclaim a: touches(carrier, edge)")
    (finding,) = fleetrules.loads(source.text).lint()
    finding = finding.model_copy(update={"file": source.source.name})
    start, end, new = of_finding(source, finding).fix
    assert (source.text[start:end], new) == ("touches", "overlaps")


def shown_at(remarks, source):
    return [source.text[remark.start : remark.end] for remark in remarks]


def test_a_mistake_stands_at_the_entry_that_brings_it(folder):
    folder.write(low=FILES["low"] + "rule bad: count(tugg) > 0")
    assert shown_at(mistakes(folder.document("all")), folder.document("all")) == ['"low.rules"']
    folder.write(heir='ruleset heir extends "low.rules"', all=FILES["all"].replace("low", "heir"))
    assert shown_at(mistakes(folder.document("all")), folder.document("all")) == ['"heir.rules"']


def test_a_clash_a_misfit_and_a_finding_stand_at_their_entries(folder):
    clash = document("ruleset t extends classic, sonar, salvo, flagship")
    assert sorted(shown_at(mistakes(clash), clash)) == ["flagship", "salvo"]
    misfit = document("ruleset t extends russian, sonar, salvo")
    assert set(shown_at(mistakes(misfit), misfit)) == {"salvo"}
    folder.write(low=FILES["low"] + "claim c: true  param spare = 1")
    (finding,) = [
        f for f in fleetrules.load(folder.path / "all.rules").lint() if f.code == "unused"
    ]
    whole = folder.document("all")
    assert shown_at([of_finding(whole, finding)], whole) == ['"low.rules"']


@pytest.mark.parametrize("is_in_config", [False, True])
@pytest.mark.parametrize(
    ("file", "old", "files"),
    [
        ("game", "tug", "game low root"),
        ("game", "yacht", "fixing game"),
        ("rafts", "n =", "low low rafts rafts"),
    ],
)
def test_a_rename_reaches_the_other_entries(folder, is_in_config, file, old, files):
    entries = [folder.path / f"{name}.rules" for name in ("game", "rafts", "low", "fixing")]
    before = fleetrules.load(entries).count().count
    if is_in_config:
        (folder.path / "all.rules").unlink()
        (folder.path / "fleetrules.toml").write_text(CONFIG)
    places = folder.rename(file, old, "other")
    assert [place.path.stem for place in places] == files.split()
    for path, start, end in reversed(places):
        path.write_text(path.read_text()[:start] + "other" + path.read_text()[end:])
    assert fleetrules.load(entries).count().count == before


def test_without_a_list_the_entries_are_strangers(folder):
    (folder.path / "all.rules").unlink()
    assert [x.path.stem for x in occurrences(folder.project, *folder.at("game", "tug"))] == ["game"]


@pytest.mark.parametrize(
    ("file", "old", "new", "why"),
    [
        ("low", "depth", "raft", "would not load"),
        ("rafts", "raft:", "ketch", "means something else"),
        ("rafts", "raft:", "yacht", "means something else"),
    ],
)
def test_a_rename_that_would_change_the_list_is_refused(folder, file, old, new, why):
    with pytest.raises(fleetrules.InputError, match=why):
        folder.rename(file, old, new)
    (folder.path / "all.rules").unlink()
    folder.write()
    assert folder.rename(file, old, new)


def test_a_list_with_a_syntax_error_stops_a_rename(folder):
    folder.write(all=FILES["all"].rstrip() + ",")
    with pytest.raises(fleetrules.InputError, match="the list at all.rules:2"):
        folder.rename("game", "yacht", "sloop")


def test_a_shipped_house_rule_keeps_its_names(folder):
    folder.write(mined="ruleset mined extends classic, mines\nrule a: count(mine) > 0")
    with pytest.raises(fleetrules.InputError, match="built-in mines.rules"):
        folder.rename("mined", "mine)", "bomb")
    folder.write(own="ruleset own_game fleet { carrier: line 2 }")
    folder.write(both='ruleset both extends "own.rules", no_crossing')
    with pytest.raises(fleetrules.InputError, match="built-in"):
        folder.rename("own", "carrier", "flattop")
