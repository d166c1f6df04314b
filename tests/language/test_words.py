"""Each word of placement, against values worked out by hand."""

import pytest

import fleetrules
from tests.fixtures import house

POND = """ruleset pond
board {{ width: 4 height: 3 {} }}
fleet {{ big: line 3, named "Big One" small: line 2 dot: line 1, count 2 }}
"""
ROWS = ["AAA.", "B..C", "B.D."]


def pond(text="", board=""):
    return fleetrules.loads(POND.format(board) + text)


def cells(place, board="", more=""):
    rules = pond(f"region it = {place} {more}", board)
    assert fleetrules.loads(rules.source).to_json()["regions"] == rules.to_json()["regions"]
    return " ".join(rules.to_json()["regions"]["it"])


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("everywhere - edge", "B2 C2"),
        ("nowhere", ""),
        ('map ["#...", "....", "..##"]', "A1 C3 D3"),
        ('row("B2")', "A2 B2 C2 D2"),
        ('column("B2:C2") & row(1)', "B1 C1"),
        ('sides("A1")', "B1 A2"),
        ('first("B2:D3")', "B2"),
        ("first(nowhere)", ""),
        ('ray("B1", down_right)', "B1 C2 D3"),
        ('ray("A2", right, column(3))', "A2 B2 C2"),
        ('union(first(q) for q in ["C1:D1", row(3)])', "C1 A3"),
        ("union(q for q in [])", ""),
        ('row(("B2:C3").bottom) & column("B2:C3".left)', "B3"),
        ("row(min(5, 2)) & column(max(abs(-3), 1))", "C2"),
        ('"A1" if left == left != right else "B1"', "A1"),
    ],
)
def test_fixed_places(place, expected):
    assert cells(place) == expected


RING = 'outline: map ["####", "#..#", "###."]'


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ('"B2"', ""),
        ('around("B2")', ""),
        ('"A2:D3"', "A2 D2 A3 B3 C3"),
        ('map ["....", "####", "...."]', "A2 D2"),
        ("row(2)", "A2 D2"),
        ("corners", "A1 D1 A3"),
        ('first("B2:D3")', "D2"),
    ],
)
def test_every_place_is_within_the_outline(place, expected):
    assert cells(place, RING) == expected


def test_a_row_of_holes_is_still_a_row():
    assert cells("row(2)", "outline: everywhere - row(2)") == ""


@pytest.mark.parametrize("word", ["region", "let"])
def test_what_the_outline_is_made_from_is_worked_out_on_the_frame(word):
    more = f'{word} shore = around(lake) {word} lake = "A1" {word} rim = edge'
    assert cells("shore", "outline: shore | row(3)", more) == "B1 A2 B2"
    assert cells("lake", "outline: shore | row(3)", more) == ""
    assert cells("rim", "outline: everywhere - column(1)", more) == "B1 C1 D1 B2 D2 B3 C3 D3"


def test_an_outline_may_be_made_from_the_land():
    board = pond("", 'land: "A1:B1" outline: everywhere - first(land)').to_json()["board"]
    assert (board["holes"], board["land"]) == (["A1"], ["B1"])


def test_a_parents_range_is_flattened_whole(tmp_path):
    (tmp_path / "p.rules").write_text(POND.format(RING) + 'let a = "A1:D2" region b = a - "B2"')
    rules = fleetrules.loads('ruleset c extends p board { columns: "WXYZ" }', paths=[tmp_path])
    assert 'let a = "W1:Z2"' in rules.source
    assert rules.to_json()["regions"]["b"] == ["W1", "X1", "Y1", "Z1", "W2", "Z2"]
    assert rules.prove('a == "W1:Z2"').verdict == "holds"


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("big.horizontal and small.vertical", True),
        ("big.size == 2", False),
        ("(big if count(dot) > 2 else small).size == 2", True),
        ("big.bottom < small.top", True),
        ("dot.left == 3 and dot.right == 4 and nowhere.top == 0", True),
        ("count(s for s in ships if s == big) == 1", True),
        ("all(s.size < 3 for s in ships if big != s)", True),
        ("any(dot == s for s in ships)", False),
        ("big == small", False),
        ("big in edge", True),
        ("overlaps(row(small), dot) and not overlaps(row(big), dot)", True),
        ("overlaps(sides(big), small)", True),
        ('all(overlaps(ships, q) for q in ["A1:B2", "D1"])', False),
        ("count([big, dot, edge]) == 3", True),
    ],
)
def test_conditions_on_a_layout(condition, holds):
    assert pond(f"rule it: {condition}").check(ROWS).valid == holds


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("ship.name", "Big One"),
        ("small.name", "small"),
        (r"ship.name == \"big\" and ship.name == \"Big One\"", "true"),
        (r"ship.name != \"small\"", "true"),
        (r"ship.name == (\"big\" if ship.hits == 1 else \"dot\")", "true"),
        ("big.hits", "1"),
        ("up_left if ship.sunk else down", "down"),
    ],
)
def test_values_in_replies(said, expected):
    assert pond(f'shots {{ on hit: say "{{{said}}}" }}').shoot(ROWS, "A1")[0].say == expected


def test_a_kind_of_one_is_said_as_its_ship():
    (reply,) = pond('shots { on hit: say "{big}|{ship}" }').shoot(ROWS, "A1")
    assert len(set(reply.say.split("|"))) == 1


@pytest.mark.parametrize(
    "rule",
    [
        'all(overlaps(ships, q) for q in ["A1:E5", "F1:J5", "A6:E10", "F6:J10"])',
        "none(overlaps(row(a), b) for a, b in pairs(ships))",
        "overlaps(sides(carrier), submarine)",
        "carrier.bottom < destroyer.top",
        "none(crosses(a, b) for a, b in pairs(ships))",
    ],
)
def test_rules_as_a_family_would_say_them(rule):
    rows = ["AAAAA", "SSS", "......BBBB", "", "", "CCC", "........DD", "", "", ""]
    assert house(f"rule it: {rule}", "classic").check([row.ljust(10, ".") for row in rows]).valid


@pytest.mark.parametrize(
    ("board", "text", "under", "says"),
    [
        ("outline: nowhere", "", "nowhere", "no cell"),
        ("outline: none", "", "none", "`everywhere`"),
        ("outline: map", "", "map", "`map ["),
        ("", "rule a: all(s.vertical for s in [big, small])", "s.vertical", "kinds with `|`"),
        ("outline: ships", "", "ships", "no meaning in a fixed place"),
        ("outline: a", "let a = everywhere - big", "a }", "made from `big`, on line 4"),
        ('outline: ["####", "####", "#..#"]', "", "[", "needs `map`"),
        ('outline: map ["####"]', "", "map", "has 1 row"),
        ('outline: map ["####", "###", "####"]', "", '"###",', "4 wide and 3 high"),
        ('outline: map ["####", "#x##", "####"]', "", '"#x##"', "`x` has no meaning"),
        ('land: ["A1", "B2"]', "", "[", "join places with `|`"),
        ("cells: hex", 'region a = ray("A1", up)', "up", "no meaning on hexagons"),
        ("cells: hex", "rule a: crosses(big, small)", "crosses", "no meaning on hexagons"),
        ("cells: hex", 'region a = ray("A1", north)', "north", "`right`, `"),
        ("", 'region a = ray("A1", "left")', '"left"', "leave the quotes out"),
        ("", 'region a = ray("A1")', "ray", "takes 2 or 3 values"),
        ("", 'region a = column("B")', '"B"', "go by number"),
        ("", "region a = column(B)", "B", "go by number"),
        ("", "region a = row(B2)", "B2", "takes quotes"),
        ("", 'region a = row("B9")', '"B9"', "not on the board"),
        ("", "region a = row(4)", "row", "from 1 to 3"),
        ("", "region a = union(edge, land)", "union", "needs a loop"),
        ("", "region a = map(edge)", "map", "takes a drawing"),
        ("", "region a = everywere", "everywere", "`everywhere`?"),
        ("", "region a = side(edge)", "side", "`sides`?"),
        ("", "rule a: overlaps(row(smal), big)", "smal", "`small`?"),
        ("", "rule a: min(3) > 1", "min", "or a loop"),
        ("", "rule a: dot.horizontal", "dot", "`dot` has `count 2`"),
        ("", "rule a: all(s == dot for s in ships)", "s == dot", "`dot` has `count 2`"),
        ("", "rule a: bigg.horizontal", "bigg", "`big`?"),
        ("", "rule a: edge.size > 1", "edge", "`cells(…)`"),
        ("", "rule a: top(big) > 1", "top", "`s.top`"),
        ("", "rule a: left < right", "left", "a direction"),
        ("", "rule a: all(true for n in [1])", "1]", "expected a place"),
        ("", 'shots { on hit if ship.name == "Big one": say "" }', '"Big one"', "`Big One`?"),
    ],
)
def test_a_misused_word_gets_one_located_error(board, text, under, says):
    with pytest.raises(fleetrules.RuleError) as caught:
        pond(text, board)
    (found,) = caught.value.diagnostics
    assert found.excerpt[found.column - 1 :].startswith(under)
    assert says in f"{found.message} {found.hint}"


@pytest.mark.parametrize("same", ["s == tug", "tug == s", "not s != tug"])
def test_a_ship_of_own_is_never_the_one_under_fire(same):
    rules = fleetrules.loads(
        "ruleset made board { width: 4 height: 1 } fleet { tug: line 2 }"
        f'shots {{ on miss: say "{{count(s for s in own if {same})}}" }}'
    )
    assert fleetrules.Game(rules, "##..", "##..").fire("D1")[0].say == "0"
