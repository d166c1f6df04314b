import pytest

from fleetrules.editing.completion import completions
from fleetrules.editing.tokens import tokens
from fleetrules.language.symbols import Sort
from fleetrules.model.words import SETTINGS
from tests.editing.documents import HEAD, at_cursor, document
from tests.fixtures import EXAMPLES, ROOT

KEYS = " ".join(SETTINGS["shots"])


def offered(text, head=HEAD):
    return [item.word for item in completions(*at_cursor(text, head)).items]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("‸", "adjacency board claim drop fleet let param region rule shots test"),
        ("drop ‸", "battleship cruiser destroyer boat on"),
        ("shots { weapon bomb: line 2\n on ‸", "miss hit sunk defeat turn bomb"),
        ("drop on ‸", "miss hit sunk"),
        ("shots { repeat: damage move m: ‸", "own"),
        ("shots { on turn: ‸", "expose inherited lose repair reveal roll say set tell win"),
        ("rule ‸", ""),
        ("rule a: all(true for ‸", ""),
        ("param p = ‸", "true false"),
        ("param p = 1, ‸", "range"),
        ("param p = 1, range ‸", ""),
        ("param on = true shots { announce: after if on else ‸ }", "each after totals inherited"),
        (
            "param on = true board { wrap: both if ‸ else none }",
            "on true false margin min max abs not",
        ),
        ("# rule a: ‸", ""),
        ('rule a "Some ‸', ""),
        ("rule a: cells(ships) > 1‸", ""),
        ("rule a: all(s.size > 1 ‸", "and for if in not or"),
        ("rule a: all(s.‸", "horizontal vertical size top bottom left right"),
        ("rule a: all(r.‸ > 1 for r in rows)", "top bottom left right"),
        ("rule a: boat.‸", "top bottom left right"),
        (
            "rule a: all(true for s in ‸",
            "battleship cruiser destroyer boat ships decoys rows columns pairs",
        ),
        (
            "rule a: all(s.size > ‸ for s in ships)",
            "s margin player cells distance min max abs count sum battleship",
        ),
        (
            "board { cells: hex } region r = ray(bay, ‸",
            "left right up_left up_right down_left down_right",
        ),
        ("board { width: ‸ }", "margin min max abs inherited"),
        ("board { wrap: ‸", "none across down both inherited"),
        ("adjacency {\n    to‸\n}", "touch gap"),
        ("adjacency { touch: never, ‸ }", "gap"),
        ("fleet {\n    ‸\n}", "battleship cruiser destroyer boat"),
        ("fleet { raft: ‸ }", "inherited line shape"),
        ("shots { var n = 0 on hit: set ‸", "n"),
        ("shots { var n = 0 var b = true var p = edge on turn: roll ‸", "n p"),
        ("shots { var n = 0 var p = edge on miss: reveal theirs.‸ }", "p"),
        ("shots { ability mend: ‸", "aim if uses"),
        (
            "shots { ability mend: uses 2, aim own, ‸ }",
            "ability also if move on var weapon " + KEYS,
        ),
        ("shots { ability mend\n on ‸", "miss hit sunk defeat turn mend"),
        ("shots { target: ‸", "chosen next all inherited"),
        ("shots { players: ‸ }", "margin min max abs inherited"),
        ('test "t" { rolls: [‸', ""),
        ("shots { on hit: shoot ‸", "again"),
        ("shots { per_turn: count(own.‸) }", "battleship cruiser destroyer boat decoys"),
        ("shots { on hit: reveal ship.‸ }", "damage vital"),
        ('test "t" {\n    ‸\n}', "board expect shoot player own rolls check"),
        ('rule r: true test "t" { board: ["#"] expect: breaks ‸', "r board fleet adjacency"),
    ],
)
def test_just_these(text, expected):
    assert offered(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("rule a: overlaps(ships, ‸", "bay edge cruiser around", "margin true cells up shot"),
        ("rule a: all(overlaps(‸, bay) for a, b in pairs(ships))", "a b", "margin"),
        ("rule a: all(true for s in ships) and ‸", "overlaps not", "s"),
        ("region lake = ‸", "bay edge", "ships cruiser lake"),
        ('shots { announce: after\n on hit: say "a", ‸ }', "tell", "say shoot strike win"),
        ('fleet { raft: shape ["#"], count 2, ‸', "fixed", "count diagonal"),
        ("shots { reach: ‸ }", "own shot", "ships cruiser cell"),
        ("shots { on miss if ‸: win }", "cell round", "ship"),
        ('shots { on hit: say "Hit {sh‸', "ship margin", "say"),
        ('shots { on hit: say "{{ship.‸"', "", "name"),
        ('shots { on hit: say "{ship.‸} it is" }', "name sunk", "ships"),
        ("fleet { raft: line 1, with cost = 2 } rule a: all(s.‸", "cost size", "sunk"),
        ("board { cells: hex } rule a: ‸", "overlaps", "crosses"),
        ("fleet { boat: inherited, ‸ }", "decoy diagonal count", "inherited"),
        ("fleet { boat: inherited, decoy, ‸ }", "fixed", "decoy"),
        ("fleet { boat: line 1 or ‸ }", "inherited", "decoy"),
        ("param big = true fleet { boat: line 1, count 2 if ‸", "big margin", "ships round"),
        ('shots { on hit: say "a", ‸ }', "tell", "inherited"),
        ("shots { also on hit: ‸ }", "tell", "inherited"),
        ("shots { weapon bomb: ‸ }", "line", "inherited"),
        ("shots { per_turn: 1 + ‸ }", "inherited", ""),
        ("shots { per_turn: count(‸) }", "decoys", "inherited"),
        ("shots { limit: 3 if margin > 1 else ‸ }", "none margin inherited", "round"),
        ("rule a: ‸", "decoys", "inherited"),
        ("param on = true board { width: ‸ }", "margin", "on"),
        ("shots { announce: after if margin > 1 else each\n on hit: ‸ }", "shoot", ""),
        ("fleet { boat: line 1, count ‸ }", "player margin inherited", "round"),
        ("fleet { boat: line 1, count 2 if ‸", "goes_first", "round"),
        ("fleet { boat: line ‸ }", "margin", "player inherited"),
        ("shots { var n = 0 on miss if ‸: win }", "theirs", ""),
        ("shots { var p = edge reach: ‸ }", "p", "theirs"),
        ("shots { on miss if ‸: win }", "round", "theirs"),
        ("shots { var n = 0 on turn: roll n in ‸", "margin round", "edge cell"),
        ("shots { var n = 0 on turn: roll n in 1..‸ }", "margin round", "edge cell"),
        ("shots { var p = edge on turn: roll p in ‸", "ships bay", "margin cell"),
        ("shots { ability a on a: reveal ‸ }", "own", "cell area"),
        ("shots { ability a: aim own on a: reveal ‸ }", "cell area", "ship"),
        ("shots { announce: after\n on hit: ‸ }", "roll set", "repair"),
        ("shots { announce: after weapon w: line 1\n on w: ‸ }", "repair", "roll set"),
        ("rule broken: ((\nrule a: overlaps(‸\nrule b: true", "bay", "margin"),
    ],
)
def test_by_type_and_by_where_it_stands(text, present, absent):
    found = set(offered(text))
    assert (set(present.split()) - found, set(absent.split()) & found) == (set(), set())


def test_a_file_opens_with_its_header_and_may_extend_a_name():
    assert offered("‸", head="") == ["ruleset"]
    assert "extends" in offered("ruleset t\n‸", head="")
    assert {"classic", "russian"} < set(offered("ruleset t\nextends ru‸", head=""))


def test_what_follows_a_word_is_added_unless_it_is_there():
    def suffixes(text):
        found = completions(*at_cursor(text))
        return found.end - found.start, {item.word: item.suffix for item in found.items}

    assert suffixes("adjacency { g‸ }") == (1, {"touch": ": ", "gap": ": "})
    assert suffixes("adjacency { g‸: 1 }") == (1, {"touch": "", "gap": ""})
    assert suffixes("rule a: ov‸")[1]["overlaps"] == "("
    assert suffixes("rule a: ov‸(ships, bay)")[1]["overlaps"] == ""


@pytest.mark.parametrize(
    ("text", "word", "result"),
    [
        ("rule a: count(batt‸leship) > 0", "battleship", "rule a: count(battleship) > 0"),
        ("rule a: count(b‸attleship) > 0", "boat", "rule a: count(boat) > 0"),
        ("board { wi‸dth: 8 }", "width", "board { width: 8 }"),
        ("board { ‸width: 8 }", "height", "board { height: 8 }"),
        ("board { wi‸dht }", "width", "board { width:  }"),
        ("rule a: ov‸erlps(ships, bay)", "overlaps", "rule a: overlaps(ships, bay)"),
    ],
)
def test_an_item_replaces_the_whole_word(text, word, result):
    source, at = at_cursor(text)
    found = completions(source, at)
    (suffix,) = (item.suffix for item in found.items if item.word == word)
    assert source.text[: found.start] + word + suffix + source.text[found.end :] == HEAD + result


@pytest.mark.parametrize(
    "path", [*sorted((ROOT / "rulesets").glob("*.rules")), *EXAMPLES], ids=lambda path: path.name
)
def test_each_word_of_a_real_file_is_offered_where_it_stands(path):
    """In a finished file, with the cursor at the word's start."""
    whole = document(path.read_text(encoding="utf-8").partition("\ntest ")[0])
    asked = [
        span
        for span, role, symbol in tokens(whole)
        if role in ("keyword", "setting", "choice", *Sort) and not (symbol and symbol.span == span)
    ]
    assert asked
    for span in asked:
        found = [item.word for item in completions(whole, span.start).items]
        assert span.text in found, f"{span}:{span.column}"
