import pytest

import fleetrules
from fleetrules.editing.occurrences import definition, occurrences, renamed
from fleetrules.editing.project import Project

FILES = {
    "base.rules": """\
ruleset base
board { width: 4 height: 1 }
param margin = 1
fleet { raft: line 1, with cost = 2 }
rule cheap: all(s.cost < 3 + margin for s in raft) and all(s.size > 0 for s in ships)
shots {
    weapon bomb: line 2
    on hit if ship.name == "raft": say "raft {count(own.raft)}"
    on sunk if ship.name == ("raft" if round > 1 else "none"): win
}
test "t" { board: ["#..."] shoot "bomb@C1": "Miss, Miss" }
""",
    "deep/child.rules": 'ruleset child\nextends "../base.rules"\n'
    "fleet { raft: line 2, with cost = 1 }\nparam wide = 2\ndrop bomb\n",
    "sibling.rules": 'ruleset sibling\nextends "base.rules"\nrule r: count(raft) == 1 # raft\n',
    "stranger.rules": "ruleset stranger\nextends russian\nfleet { raft: line 1 boat: line 1 }\n",
}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return Project({}, [tmp_path])


@pytest.fixture
def at(project, tmp_path):
    return lambda name, text: (project.document(tmp_path / name), FILES[name].index(text))


def lines(project, places):
    texts = [(place, project.document(place.path).text) for place in places]
    return [f"{p.path.stem}:{text.count(chr(10), 0, p.start) + 1}" for p, text in texts]


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("sibling.rules", "raft", "base:4 base:5 base:8 base:8 base:9 child:3 sibling:3"),
        ("deep/child.rules", "raft", "base:4 base:5 base:8 base:8 base:9 child:3 sibling:3"),
        ("stranger.rules", "raft", "stranger:3"),
        ("base.rules", "bomb", "base:7 base:11 child:5"),
        ("base.rules", "cost <", "base:4 base:5 child:3"),
        ("base.rules", "s.cost", "base:5 base:5"),
        ("base.rules", "ships", ""),
    ],
)
def test_occurrences(project, at, file, text, expected):
    assert lines(project, occurrences(project, *at(file, text))) == expected.split()


TABLE = """\
ruleset table extends classic
shots {
    var die = 1
    ability mend
    ability lay: aim own
    on mend: roll die in 1..theirs.die
    on miss if lay or mend: say "{theirs.die}"
}
test "t" { board: ["#"] shoot "mend": "mend" shoot "lay@A1": "" shoot "1:lay@A2": "" }
"""


@pytest.mark.parametrize(("old", "count"), [("die", 4), ("mend", 4), ("lay", 4)])
def test_a_rename_reaches_rolls_abilities_and_their_variables(tmp_path, old, count):
    (tmp_path / "table.rules").write_text(TABLE)
    project = Project({}, [tmp_path])
    places = renamed(project, project.document(tmp_path / "table.rules"), TABLE.index(old), "new")
    assert [TABLE[start:end] for _, start, end in places] == [old] * count


def test_definitions(at):
    assert str(definition(*at("sibling.rules", "raft"))).endswith("base.rules:4")
    assert str(definition(*at("deep/child.rules", "raft"))).endswith("base.rules:4")
    assert str(definition(*at("stranger.rules", "russian"))) == "russian.rules:1"
    assert definition(*at("base.rules", "ships")) is None


@pytest.mark.parametrize(("old", "new"), [("raft", "dinghy"), ("bomb", "b"), ("margin", "first")])
def test_a_rename_keeps_every_file_as_it_was(project, at, tmp_path, old, new):
    def facts():
        loaded = [fleetrules.load(tmp_path / name) for name in FILES]
        return [(r.count().count, [o.verdict for o in r.test()]) for r in loaded[:3]]

    before = facts()
    for path, start, end in reversed(renamed(project, *at("base.rules", old), new)):
        text = path.read_text()
        path.write_text(text[:start] + new + text[end:])
    assert facts() == before
    assert new in (tmp_path / "base.rules").read_text()
    assert (tmp_path / "stranger.rules").read_text() == FILES["stranger.rules"]


@pytest.mark.parametrize(
    ("file", "text", "new", "why"),
    [
        ("base.rules", "raft", "two words", "is no name"),
        ("base.rules", "raft", "ships", "reserved"),
        ("base.rules", "raft", "margin", "given twice"),
        ("base.rules", "margin", "wide", "means something else"),
        ("base.rules", "margin", "s", "would not load"),
        ("base.rules", "bomb", "r", "sibling.rules:3 would not load"),
        ("base.rules", "ships", "boats", "only a name that a rule file declares"),
        ("stranger.rules", "boat", "skiff", "the built-in russian.rules"),
    ],
)
def test_a_rename_that_would_change_a_meaning_is_refused(project, at, file, text, new, why):
    with pytest.raises(fleetrules.InputError, match=why):
        renamed(project, *at(file, text), new)


@pytest.mark.parametrize(
    "text",
    [
        'extends "base.rules" shots { on hit: say "{cells(raft)}" set }',
        'extends "base.rules" shots { on hit if ship.name == "raft": set }',
        'extends "base.rules" extends "base.rules" rule r: count(raft) > 0',
    ],
)
def test_a_mistake_that_hides_a_use_stops_a_rename(project, at, tmp_path, text):
    (tmp_path / "broken.rules").write_text(f"ruleset broken {text}")
    with pytest.raises(fleetrules.InputError, match="broken.rules:1 may use `raft`"):
        renamed(project, *at("base.rules", "raft"), "skiff")
