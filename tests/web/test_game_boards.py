"""What the players' page shows of a game: the cells, the legend, the news and the log."""

import re

import pytest

from tests.web.pages import is_in_sight, scrolls_sideways
from tests.web.seas import FIXED, PHONE, at, marked, shoot, shoot_anywhere, take
from tests.web.tables import open_game, sit
from tests.web.test_page_boards import ATOLL

KAISEN = """ruleset t board { width: 5 height: 5 }
fleet { warship: line 1, mark "W" skiff: line 1, mark "K" }
shots {
    repeat: damage
    sinks: ship.hits >= 3 or ship in skiff
    move sail: own, range 4
    on sail: tell "The {ship.name} sails {direction} {steps}"
    on miss if any(touches(cell, s) for s in ships if not s.sunk): say "Splash"
    on hit if ship.sunk: say "Wreck"
    on hit: say "Hit {ship.name}"
    on sunk: say "Sunk {ship.name}"
}"""
KAISEN_FLEET = "W....\n.....\n.....\n.....\n....K"


@pytest.fixture
def rounds(page, server, expect):
    """Opens a game between two people. What it returns makes their moves in turn, by the API."""

    def begin(source, fleets=()):
        players = open_game(page, server, source, fleets)

        def play(*moves):
            for move in moves:
                players[players[0].read()["view"]["turn"]].move(move)
            for entry in players[0].read()["view"]["log"]:
                expect(page.locator("#log")).to_contain_text(entry["text"])

        expect(page.locator("#game-status")).to_contain_text("Your turn")
        return play

    return begin


def signs(page, sea, *cells):
    return [at(page, sea, name).text_content() for name in cells]


def legend(page):
    return page.locator("#legend > span").all_text_contents()


@pytest.mark.main_path
def test_different_replies_look_different(page, rounds, expect):
    lines = """on miss if overlaps(cell, row(3)): say "Miss, {cell.left} near"
    on miss if overlaps(cell, "A4"): say "Splash" on miss if overlaps(cell, "B4"): say "Spray"
    on miss if overlaps(cell, "D4"): say "Miss (try F6)" """
    play = rounds(FIXED + f"shots {{ per_turn: 9 {lines} }}")
    cells = ["B3", "C3", "A4", "B4", "C4", "D4", "B1"]
    play(*cells)
    assert signs(page, 1, *cells) == ["2", "3", "S", "Sp", "●", "F6", "✕"]
    assert {"3miss: “Miss, 3 near”", "Spmiss: “Spray”", "●miss"} <= set(legend(page))
    at(page, 1, "A4").hover()
    expect(page.locator("#cell-told")).to_contain_text("A4: miss, “Splash”")


@pytest.mark.parametrize("touch", [True])
def test_a_scans_answers_look_different_and_a_tap_tells_them(page, rounds, expect, touch):
    lines = 'on sonar if overlaps(area, ships): say "Yes" on sonar: say "No"'
    play = rounds(FIXED + f'shots {{ per_turn: 9 weapon sonar: shape ["##"], scan {lines} }}')
    play("sonar@C1", "sonar@C3", "D3")
    page.reload()
    play()
    assert signs(page, 1, "C1", "D1", "C3", "D3") == ["Y", "Y", "N", "●"]
    assert "Yin a scan that said “Yes”" in legend(page)
    at(page, 1, "D3").tap()
    expect(page.locator("#cell-told")).to_contain_text(re.compile("miss.*scan.*“No”"))


def test_ships_that_take_several_hits_and_sail(page, rounds, expect):
    play = rounds(KAISEN, [KAISEN_FLEET] * 2)
    play("E5", "A1", "E5", "A1")
    assert marked(page, 1, "sunk") == ["E5"]
    assert signs(page, 0, "A1") == ["W✕2"]
    play("A1", "sail@A1>C1", "sail@A1>A3")
    for sea in (0, 1):
        assert "A1" not in marked(page, sea, "miss") + marked(page, sea, "ship")
    assert signs(page, 0, "A3") == ["W✕2"]
    expect(page.locator("#log")).not_to_contain_text("@")


def test_a_mine_its_blast_and_lost_turns_are_told(page, rounds, expect):
    mine = 'on sunk if ship in mine: say "Mine!", backfire "F6" | "B2", skip turn'
    play = rounds(FIXED + f"shots {{ {mine} }}")
    assert signs(page, 0, "A1", "B1", "F6", "A6") == ["◆", "", "R", "M"]
    play("A6")
    assert (marked(page, 0, "sunk"), marked(page, 0, "miss")) == (["F6"], ["B2"])
    expect(page.locator("#news")).to_contain_text(re.compile("Mine!.*F6.*s[ua]nk|sink", re.DOTALL))
    play("A6")
    lost = page.locator("#news .notable", has_text=re.compile("loses? .*turn"))
    expect(lost).to_have_count(2)


def test_a_pass_and_what_is_told(page, rounds, expect):
    lines = 'reach: everywhere if goes_first or round == 1 else nowhere also on miss: tell "Rats"'
    play = rounds(FIXED + f"shots {{ {lines} }}")
    play("C3", "C3")
    expect(page.locator("#news .them")).to_contain_text(["Rats"])
    play("D3")
    expect(page.locator("#news .notable")).to_contain_text("no move")


def test_the_end_shows_both_fleets_with_their_damage(page, rounds, expect):
    fleet = 'fleet { plane: shape ["H##"], fixed, count 2 }'
    source = f"ruleset t board {{ width: 3 height: 3 }} {fleet} shots {{ limit: 2 }}"
    play = rounds(source, ["###\n...\n###"] * 2)
    play("A1", "A2", "B3")
    assert marked(page, 1, "ghost") == []
    play("B2")
    expect(page.locator("#game-status")).to_contain_text(re.compile("You win!.*score", re.I))
    assert marked(page, 1, "sunk") == ["A1", "B1", "C1"]
    assert (marked(page, 1, "hit"), marked(page, 1, "ghost")) == (["B3"], ["A3", "C3"])


def test_hits_are_one_hull_only_if_they_are_known_to_be(page, rounds):
    source = """ruleset t board { width: 4 height: 4 }
    fleet { cruiser: line 3, mark "C" destroyer: line 2, mark "D" } adjacency { touch: anywhere }
    shots { per_turn: 9 on hit: say "Hit {ship.name}" }"""
    play = rounds(source, ["CCC.\n.D..\n.D..\n...."] * 2)
    play("A1", "B1", "B2")
    assert (marked(page, 1, "right"), marked(page, 1, "left")) == (["A1"], ["B1"])
    assert marked(page, 1, "down") == []
    assert signs(page, 1, "B1", "B2") == ["C✕", "D✕"]


def test_the_last_turn_is_told_to_both(page, visitor, server, expect):
    first, second = open_game(page, server, FIXED + "shots { per_turn: 3 equal_turns: true }")
    other = visitor()
    for move in ("A1", "A6", "F6"):
        first.move(move)
    expect(page.locator("#game-status")).to_contain_text("has the last turn")
    sit(other, second)
    expect(other.locator("#game-status")).to_contain_text("Your turn, the last")


@pytest.mark.parametrize(
    ("shots", "moves", "told"),
    [
        ("per_turn: 1", ["C3", "C3"], [[], []]),
        ("also on hit: shoot again", ["B1"], [[], []]),
        ("per_turn: 2", ["B1"], [["2 shots left"], ["1 shot left"]]),
        ("per_turn: round", ["C3", "C3"], [[], ["2 shots left"]]),
    ],
)
def test_shots_are_counted_only_in_a_turn_of_several(page, rounds, shots, moves, told):
    play = rounds(FIXED + f"shots {{ {shots} }}")
    before = page.inner_text("#game-status")
    play(*moves)
    after = page.inner_text("#game-status")
    assert "Your turn" in after
    assert [re.findall(r"\d shots? left", status) for status in (before, after)] == told


def test_news_is_not_said_beside_the_log(page, rounds, expect):
    rounds(FIXED)("C3")
    assert is_in_sight(page.locator("#log .you"))
    expect(page.locator("#news")).to_be_hidden()
    page.set_viewport_size({"width": 800, "height": 600})
    assert is_in_sight(page.locator("#news"))


def test_held_replies_show_their_shots(page, rounds, expect):
    play = rounds(FIXED + "shots { per_turn: 3 announce: after }")
    play("B1", "C3")
    assert marked(page, 1, "pending") == ["B1", "C3"]
    expect(page.locator("#shots-left")).to_contain_text("1 shot left")
    play("D3")
    assert (marked(page, 1, "pending"), marked(page, 1, "hit")) == ([], ["B1"])
    assert marked(page, 1, "latest") == ["B1", "C3", "D3"]


def test_a_roll_the_shots_left_and_variables(page, rounds, expect):
    dice = 'var die = 1 per_turn: die on turn: roll die in 4..4, say "You rolled {die}"'
    play = rounds(FIXED + f"shots {{ {dice} limit: 9 var gold = 1 on hit: set gold = gold + 5 }}")
    play("B1")
    expect(page.locator("#game-status")).to_contain_text(re.compile("3 shots left.*rolled 4"))
    expect(page.locator("#facts")).to_contain_text(re.compile("gold.* 6", re.IGNORECASE))
    expect(page.locator("#facts")).to_contain_text("8")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_latest_shots_stand_out(page, rounds, motion):
    page.emulate_media(reduced_motion=motion)
    play = rounds(FIXED)
    page.evaluate("""() => {
        window.moved = [];
        Element.prototype.animate = function () { moved.push(this.dataset.cell); };
    }""")
    play("C3", "D3", "C4", "D4")
    assert (marked(page, 1, "latest"), marked(page, 0, "latest")) == (["C4"], ["D4"])
    moved = [] if motion == "reduce" else ["C3", "C4", "D3", "D4"]
    assert sorted(page.evaluate("moved")) == moved


def test_a_weapon_that_strikes_nothing_says_so(page, rounds, expect):
    play = rounds(FIXED + 'shots { weapon dud: covers cell & "A1" repeat: miss }')
    play("dud@B1")
    expect(page.locator("#news .you")).to_contain_text("nothing")


def test_rule_text_stays_text(page, rounds, expect):
    markup = "<img src=x onerror=alert(1)>"
    play = rounds(FIXED + f'shots {{ on miss: say "{markup}", tell "{markup}" }}')
    play("C3", "C3")
    for part in ("#log", "#news", "#legend"):
        expect(page.locator(part)).to_contain_text(markup)
    expect(page.locator(".table img")).to_have_count(0)


def test_a_large_board_on_a_phone(visitor, server, expect):
    page = visitor(**PHONE)
    bomb = 'weapon bomb: shape ["###", "###", "###"]'
    source = f"ruleset t extends small board {{ width: 30 height: 30 }} shots {{ {bomb} }}"
    open_game(page, server, source, bots="random")
    take(page, "Bomb")
    assert at(page, 1, "A1").bounding_box()["width"] >= 24
    shoot(page, expect, "Y25", touch=True)
    for part in ("#game-status", "#news .you"):
        assert is_in_sight(page.locator(part)), part
    for role, label in [("columnheader", "Y"), ("rowheader", "25")]:
        assert is_in_sight(page.locator("#sea-1").get_by_role(role, name=label, exact=True))
    assert at(page, 0, "A1").bounding_box()["width"] < 10
    page.tap("#zoom")
    assert is_in_sight(at(page, 1, "A1")) and is_in_sight(at(page, 1, "AD30"))
    assert not scrolls_sideways(page)


def test_a_game_on_hexagons(page, server, expect):
    open_game(page, server, ATOLL, bots="hunt", seed=1)
    status = page.locator("#game-status")
    expect(page.locator("#sea-1 .hex .cell")).to_have_count(17)
    expect(page.locator("#sea-0 .hex .ship")).to_have_count(4)
    expect(page.locator('#sea-1 [title*="("]')).to_have_count(0)
    while "Your turn" in status.inner_text():
        shoot_anywhere(page, expect)
    expect(status).to_contain_text("win")
    expect(page.locator('#sea-1 .ship[title$="(Weapons <b>platform</b>)"]')).to_have_count(3)
    expect(page.locator('#sea-1 .ship[title$="(mine)"]')).to_have_count(1)
