"""A let means what its expression would mean in its place."""

import pytest

import fleetrules
from tests.fixtures import RUSSIAN, house, straight
from tests.language.test_inheritance import write


def mistakes(text):
    with pytest.raises(fleetrules.RuleError) as caught:
        house(text)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("value", "rule"),
    [
        ("count(s for s in ships if s.vertical)", "@ == 1"),
        ("any(s.vertical for s in s2)", "all(@ == s.vertical for s in s3)"),
        (
            "union(first(s) for s in ships)",
            "any(overlaps(@ - a, row(a)) and a.vertical for a in s2)",
        ),
        ("s2 | s3", "all(overlaps(s, corners) for s in ships if s in @)"),
        ("s3", "@.vertical"),
        ("pairs(s2)", "all(touches(a, b) for a, b in @)"),
        ('["A1:B2", s3]', "all(overlaps(around(q), s2) for q in @)"),
        ("down if s3.vertical else right", "overlaps(ray(first(s3), @), s2)"),
        ('"B2"', "overlaps(row(@), s3) and @.top == 2"),
        ('"A1" if s3.vertical else "C3"', "overlaps(@, s2)"),
    ],
)
def test_a_let_of_each_type_counts_as_its_expression(value, rule):
    def count(more):
        return straight(4, 3, [3, 2, 2], "anywhere", more).count().count

    expected = count(f"rule r: {rule.replace('@', f'({value})')}")
    assert 0 < expected < count("")
    assert count(f"let y = x  let x = {value}  rule r: {rule.replace('@', 'y')}") == expected


@pytest.mark.parametrize("lengths", [[2], [2, 1]])
def test_a_let_may_choose_between_a_kind_of_one_ship_and_a_ship(lengths):
    more = 'let chosen = s2 if ship.sunk else ship  shots { on hit: say "{chosen.hits}" }'
    board = ["AA.", "..B" if 1 in lengths else "..."]
    replies = straight(3, 2, lengths, "anywhere", more).shoot(board, "A1", "B1")
    assert [reply.say for reply in replies] == ["1", "2"]


def test_a_let_does_not_see_the_loop_around_its_use():
    (found,) = mistakes("let big = s.size > 2  rule a: any(big for s in ships)")
    assert found.message == "no ship named `s`"


def test_numbers_serve_before_there_is_a_board():
    rules = fleetrules.loads(
        "ruleset a param size = 2 let n = max(m, 3) + size let m = 1 if true else 9"
        " board { width: n height: n - m } adjacency { gap: m }"
        " fleet { a: line n - 2, count m, with cost = n } shots { limit: n weapon w: line m }",
        params={"size": 4},
    )
    assert (rules.width, rules.height, rules.to_json()["shots"]["limit"]) == (7, 6, 7)
    assert rules.prove("a.size == 5 and a.cost == n").verdict == "holds"


def test_text_and_the_shot_in_on_lines():
    rules = house(
        'let who = "battleship" let name = ship.name let near = cells(around(cell))'
        ' let word = "Down" if ship.sunk else "Ouch"'
        ' shots { on hit if name == who: say "{word}, {name}, {near}" }'
    )
    assert rules.shoot(RUSSIAN, "A1")[0].say == "Ouch, battleship, 3"


@pytest.mark.parametrize(("ships", "own"), [("ships - boat", 0), ("boat", 4)])
def test_a_let_made_from_ships_holds_none_of_ones_own(ships, own):
    lets = f"let mine = own let a = {ships} let b = a"
    rules = house(lets + " shots { score: count(s for s in mine if s in b) }")
    assert fleetrules.Game(rules, RUSSIAN, RUSSIAN).scores[0] == own


def test_a_let_is_inherited_replaced_and_dropped(tmp_path):
    parent = "let n = 3 let spare = 1 board { width: n height: 1 } fleet { a: line 1 }"
    assert write(tmp_path, p=parent, c='extends "p.rules"').width == 3
    child = write(tmp_path, c='extends "p.rules" let n = 5 drop spare')
    assert (child.width, fleetrules.loads(child.source).width, child.lint()) == (5, 5, [])
    with pytest.raises(fleetrules.RuleError, match="no param named `n`"):
        write(tmp_path, c='extends "p.rules" drop n')
    with pytest.raises(fleetrules.RuleError, match="inherited let"):
        write(tmp_path, c='extends "p.rules" param n = 2')


def test_an_unused_let_is_listed():
    found = straight(2, 2, [2], "anywhere", 'let a = "Hello" let b = c let c = 1').lint()
    assert [finding.message for finding in found] == [
        "the let `a` is never used",
        "the let `b` is never used",
    ]


def test_a_question_may_use_a_let():
    rules = straight(3, 1, [2], more='let middle = "B1" let on = overlaps(ships, middle)')
    assert rules.prove("all(on for s in ships)").verdict == "holds"
    with pytest.raises(fleetrules.RuleError, match="`here` has no meaning in a rule"):
        house("let here = cell").prove("overlaps(ships, here)")


@pytest.mark.parametrize(
    ("text", "under", "says"),
    [
        ("let a = b + 1 let b = a rule r: a > 1", "b + 1", "a -> b -> a"),
        ("let a = b region b = a", "a", "made from itself"),
        ("let a = land board { land: a }", "land", "made from itself"),
        ("let a = cells(3)", "3", "expected a place"),
        ('let a = "K11"', '"K11"', "not on the board"),
        ('let a = "Hello" region b = a', '"Hello"', "not on the board"),
        ("let a = 1 rule r: a or false", "a or", "expected a condition"),
        ("let a = cell\nlet b = a\nrule r: ships in b #", "b #", "made from `cell`, on line 2"),
        ("let a = ship.size shots { on miss if a > 1: skip turn }", "a > 1", "no ship is hit"),
        ("let a = battleship.name rule r: a == a", "a", "made from `name`"),
        ("let a = cells(edge) board { width: a + 0 }", "a + 0", "made from `cells`"),
        ("let a = count(boat) fleet { x: line a }", "a }", "only numbers and params"),
        ("let a = ships region b = a | edge", "a | edge", "a fixed place"),
        ("let a = 1 rule r: a(2) > 1", "a(2)", "leave the brackets out"),
        ("let near = edge rule r: overlaps(ships, naer)", "naer", "`near`?"),
        ("let edge = 1", "edge", "reserved"),
    ],
)
def test_a_mistake_is_shown_where_it_can_be_mended(text, under, says):
    found = mistakes(text)[0]
    assert found.excerpt[found.column - 1 :].startswith(under)
    assert says in f"{found.message} {found.hint}"


def chain(first, step, length):
    lets = (f"let a{n + 1} = {step.replace('@', f'a{n}')}" for n in range(length))
    return "\n".join([f"let a0 = {first}", *lets, f"rule r: a{length} > 0"])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (chain("count(ships)", "@ + @", 60), "limit of 100,000 parts"),
        (chain("3", "@ * @", 60), "limit of 300 digits"),
        (chain("count(ships)", "@ + 1", 1500), "deeper than the limit of 50"),
        (chain("a1500", "@", 1500), "made from itself"),
    ],
    ids=["doubling", "squaring", "deep", "cycle"],
)
def test_a_chain_past_a_limit_gets_one_refusal(text, says):
    (found,) = mistakes(text)
    assert says in found.message


def test_constants_may_chain_as_far_as_they_like():
    assert house(chain("1", "@ + 1", 1500)).prove("a1500 == 1501").verdict == "holds"


def test_the_deepest_chain_works_in_every_engine():
    rules = straight(2, 2, [2], more=chain("count(ships)", "sum(@ for s in ships)", 48))
    assert rules.count().count == len(list(rules.enumerate())) == 4
    assert rules.prove("a48 == 1").verdict == "holds"
