"""An author's name hides a word of the language that is not reserved."""

import pytest

import fleetrules
from tests.language.test_inheritance import write

FLEET = "board { width: 3 height: 1 } fleet { a: line 1 }"


def count(more, options=""):
    rules = fleetrules.loads(
        f"ruleset a board {{ width: 3 height: 1 }} fleet {{ s1: line 1{options} }} {more}"
    )
    assert fleetrules.loads(rules.source).count().count == rules.count().count
    return rules.count().count


@pytest.mark.parametrize(
    ("text", "layouts"),
    [
        ('region nowhere = "A1" rule r: overlaps(ships, nowhere)', 1),
        ("let left = 2 rule r: s1.left >= left", 2),
        ("rule r: all(overlaps(everywhere, corners) for everywhere in ships)", 2),
        ('rule sides: overlaps(sides(s1), "A1")', 1),
        ('rule map: s1 in map ["##."]', 2),
        ("rule r: all(cells(row) == cells(row(1)) for row in rows)", 3),
    ],
)
def test_which_meaning_a_name_has(text, layouts):
    assert count(text) == layouts


def test_a_with_number_hides_only_the_word_after_a_dot():
    assert count('rule r: s1.left == 3 and s1 in ray("B1", left)', ", with left = 3") == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('fleet { ray: line 1 } region r = ray("A1", left)', "`ray` is a ship kind, which hides"),
        ("let first = first(ships)", "`first` is a let, which hides"),
        ('param map = 1 region r = map ["###"]', "`map` is a param, which hides"),
        ("rule r: all(s1 in union(s for s in s1) for union in rows)", "loop variable, which hides"),
        ('param left = 1 region r = ray("A1", left)', "the param hides the language's `left`"),
        ("rule nowhere: s1 != nowhere", "the rule hides"),
        ("fleet { b: line 1, with top = 1 } rule r: edge.top > 0", "`with` number hides"),
    ],
)
def test_a_hidden_word_is_explained(text, says):
    with pytest.raises(fleetrules.RuleError, match=says) as caught:
        count(text)
    assert len(caught.value.diagnostics) == 1


@pytest.mark.parametrize(
    ("use", "declaration", "word"),
    [
        ("rule r: a != nowhere and a != nowhere", "region nowhere = edge", "nowhere"),
        ("rule r: a in first(edge)", "rule first: true", "first"),
        ('region r = map ["#.."]', "fleet { map: line 1 }", "map"),
        ("rule r: a.left > 1", "fleet { b: line 1, with left = 1 }", "left"),
        ('shots { on hit: say "{up}" }', "let up = 1", "up"),
        ("rule abs: abs(1) > 0 rule r: abs(1) > 0", "drop abs param abs = 1", "abs"),
    ],
)
def test_a_child_cannot_take_a_word_that_an_ancestor_uses(tmp_path, use, declaration, word):
    files = {"p": f"{FLEET} {use}", "q": 'extends "p.rules"'}
    with pytest.raises(fleetrules.RuleError) as caught:
        write(tmp_path, **files, c=f'extends "q.rules"\n{declaration}')
    (found,) = caught.value.diagnostics
    assert (found.file[-7:], found.line) == ("c.rules", 2)
    assert found.column - 1 == declaration.rindex(word)
    assert "p.rules:1" in found.message


def test_the_word_is_free_once_nothing_inherited_uses_it(tmp_path):
    parent = f"{FLEET} rule r: a != nowhere claim k: a != nowhere"
    child = write(
        tmp_path, p=parent, c='extends "p.rules" region nowhere = "A1" rule r: a != nowhere'
    )
    assert child.count().count == 2


def test_an_inherited_name_hides_until_it_is_dropped(tmp_path):
    files = {"p": f'{FLEET} region everywhere = "A1"'}
    rule = "rule r: a in everywhere"
    assert write(tmp_path, **files, c=f'extends "p.rules" {rule}').count().count == 1
    assert write(tmp_path, c=f'extends "p.rules" drop everywhere {rule}').count().count == 3


@pytest.mark.parametrize(
    ("parent", "child", "says"),
    [
        ("region nowhere = edge rule r: a in nowhere", "drop nowhere", "named `nowhere`"),
        ("fleet { b: line 1, with top = 2 } rule r: a.top < 2", "drop b", "no `.top`"),
    ],
)
def test_a_dropped_name_does_not_become_the_word_in_its_parent(tmp_path, parent, child, says):
    with pytest.raises(fleetrules.RuleError, match=says):
        write(tmp_path, p=f"{FLEET} {parent}", c=f'extends "p.rules" {child}')
