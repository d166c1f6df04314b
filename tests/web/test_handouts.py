"""Booklets and suites: their routes, and how their pages print."""

import re

import pytest

import fleetrules
from tests.fixtures import ROOT, load, straight

URL = "https://puzz.link/p?battleship/6/6/312103402220g5s6h2o0m//c"
NASTY = "<script>alert(1)</script> & <b>"
# The room on Letter, the shorter paper, and on A4, the narrower: in CSS pixels, less the margins.
ROOM = {"width": int((210 - 28) * 96 / 25.4), "height": int((279.4 - 28) * 96 / 25.4)}


def test_routes_answer_as_the_library_does(server):
    rules, asked = load("russian"), {"ruleset": "russian", "seed": 1, "difficulty": "medium"}
    made = list(rules.puzzles(2, 1, difficulty="medium"))
    assert server.answer("puzzle", **asked) == made[0].to_json()
    assert server.answer("puzzle", **asked, format="boats")["text"] == made[0].to_text("boats")
    assert server.answer("puzzle", **asked, format="svg")["text"] == made[0].to_svg()
    booklet = {"puzzles": [puzzle.to_json() for puzzle in made], "html": rules.booklet(made)}
    assert server.answer("booklet", **asked, n=2) == booklet
    solved = server.answer("solve", ruleset="classic", puzzle=URL, explain=True)
    assert solved == rules.solve(URL, explain=True).to_json()
    suite = rules.suite(12, 1)
    answer = server.answer("suite", ruleset="russian", n=12, seed=1)
    assert answer == suite.to_json() | {"texts": suite.files()}


@pytest.mark.slow
def test_routes_refuse(server):
    refused = server.post("puzzle", ruleset="classic", format="puzzlink")
    assert (refused.status_code, "touch: anywhere" in refused.json()["message"]) == (422, True)
    for route, body in (("puzzle", {"ruleset": "kaisen"}), ("booklet", {"ruleset": "russian"})):
        more = {"n": 100} if route == "booklet" else {}
        late = server.post(route, **body, **more, difficulty="fiendish", timeout=1)
        assert (late.status_code, late.json()["error"]) == (422, "undecided")


def pages_of(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.fixture
def printed(browser):
    page = browser.new_page(viewport=ROOM)
    page.emulate_media(media="print")

    def show(html):
        page.set_content(html)
        return page

    yield show
    page.close()


def test_a_booklet_of_twelve(printed):
    rules = load("russian")
    page = printed(rules.booklet(rules.puzzles(12, 1, difficulty="easy")))
    captions = [f"Puzzle {n}: easy" for n in range(1, 13)] + [f"Answer {n}" for n in range(1, 13)]
    assert page.locator("figcaption").all_text_contents() == captions
    assert page.locator(".apart figcaption").all_text_contents() == captions[12:]
    assert "2 × cruiser" in page.inner_text("body")
    assert "Ships never touch, even at corners." in page.inner_text("body")
    # The fonts are the machine's, so a row may slip onto the next page.
    assert {pages_of(page, paper) for paper in ("A4", "Letter")} <= {5, 6}


def test_the_answers_and_the_key_have_pages_of_their_own(printed):
    rules = straight(5, 5, [2, 1])
    for html in (rules.booklet([rules.puzzle(1)]), rules.suite(2, 1).files()["sheet.html"]):
        assert [pages_of(printed(html), paper) for paper in ("A4", "Letter")] == [2, 2]


@pytest.mark.parametrize(
    "rules",
    [
        load("brazilian"),
        load("hexagonal"),
        load(ROOT / "examples/torus.rules"),
        straight(4, 60, [3, 2]),
        straight(60, 4, [3, 2]),
    ],
    ids=["large", "hexagons", "joins", "tall", "wide"],
)
def test_each_figure_fits_on_a_page(printed, rules):
    page = printed(rules.booklet(rules.puzzles(3, 1, difficulty="easy")))
    assert page.evaluate("document.documentElement.scrollWidth") <= ROOM["width"]
    heights = [figure.bounding_box()["height"] for figure in page.locator("figure").all()]
    assert (len(heights), max(heights) < ROOM["height"]) == (6, True)


def test_the_sheet_gives_nothing_away_before_its_key(printed):
    suite = load("russian").suite(14, 1)
    page = printed(suite.files()["sheet.html"])
    labels = {*"ABCDEFGHIJ", *map(str, range(1, 11)), " "}
    for figure, case in zip(page.locator("figure").all(), suite.cases, strict=True):
        assert set(figure.locator("text").all_text_contents()) == labels
        assert figure.locator("rect[rx]").count() == "".join(case.grid).count("#")
        assert "valid" not in figure.inner_html()
    verdicts = page.locator(".apart td:nth-child(2)").all_text_contents()
    assert verdicts == ["valid" if case.valid else "invalid" for case in suite.cases]


def test_users_text_stays_text(printed):
    rules = fleetrules.loads(
        f"""ruleset nasty board {{ width: 4 height: 4 }} region bay = "A1:B2"
        fleet {{ a: line 2, named "{NASTY}", with cost = 3  b: shape ["##", "#."], fixed }}
        rule dry "{NASTY}": not overlaps(ships, bay)"""
    )
    for html in (rules.booklet([rules.puzzle(1)]), rules.suite(12, 1).files()["sheet.html"]):
        page = printed(html)
        assert page.locator("script, b").count() == 0
        assert f"1 × {NASTY}, cost 3" in page.inner_text("body")
        assert page.locator("li").all_text_contents() == [
            "The b lies only as drawn. Other ships lie across or down.",
            "Ships may touch.",
            f"{NASTY}. No ship has a cell in the bay.",
            "Where the list gives no cost, that number is 0.",
            "The bay is the block from A1 to B2.",
        ]


def test_a_booklet_takes_only_its_own_puzzles(cli):
    with pytest.raises(fleetrules.InputError, match="made under russian"):
        load("russian").booklet([straight(4, 4, [2]).puzzle(1)])
    assert cli("puzzle", "-n", 2, "--format", "svg").status == 2
    assert cli("puzzle", "-n", 2, "--format", "html").out.count("<figure>") == 4
