"""The English for random expressions: it exists, shows no code, and tells different rules apart."""

import re
from dataclasses import replace
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules import english
from fleetrules.english.simplifying import OUTSIDE, WITHIN, opposite, simplified
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.rulebook import playing
from tests.shot_strategies import matches
from tests.strategies import conditions, variants

CODE = re.compile(r"[`_|&<>=*%{}]|\w\(|\.[a-z]")
# Enough layouts for most changes to a rule to show in one of them.
LAYOUTS = 25


@st.composite
def rules_with_layouts(draw):
    """A ruleset, a condition that is not one of its rules, and some of its layouts as scenes."""
    variant = draw(variants(rules=(0,)))
    text, _ = draw(conditions(variant))
    rules = fleetrules.loads(variant.text_with(f"claim c: {text}"))
    layouts = islice(rules.enumerate(), 0, None, 1 + len(variant.layouts) // LAYOUTS)
    scenes = [Scene(layout._ships) for layout in layouts]
    ruleset = rules._compiled.ruleset
    return ruleset, ruleset.claims[0].term, scenes


def values(term, ruleset, scenes):
    holds = closure(term, ruleset.topology)
    return [bool(holds(scene)) for scene in scenes]


def without_ranges(term):
    if not (isinstance(term, t.Compare) and term.operator in (WITHIN, OUTSIDE)):
        return term
    ends = zip((">=", "<="), term.right.value, strict=True)
    parts = [
        t.Compare(term.span, sign, term.left, replace(term.right, value=n)) for sign, n in ends
    ]
    within = t.Logic(term.span, "and", tuple(parts))
    return within if term.operator == WITHIN else t.Not(term.span, within)


@given(rules_with_layouts())
def test_simplifying_keeps_the_meaning(case):
    ruleset, term, scenes = case
    simple, expected = simplified(term, ruleset), values(term, ruleset, scenes)
    assert values(simple.transform(without_ranges), ruleset, scenes) == expected
    denied = values(opposite(simple).transform(without_ranges), ruleset, scenes)
    assert denied == [not value for value in expected]


def changed(part, ruleset):
    """Each term that differs from this one in one thing, at its top."""
    if part.type is t.Type.TRUTH:
        yield t.Not(part.span, part)
    if part.type is t.Type.PLACE:
        yield t.Call(part.span, words.AROUND, (part,))
    yield from (
        child for child in part.children() if child.type is part.type and child.free <= part.free
    )
    match part:
        case t.Const(sort=t.Type.NUMBER) if part.value != -1:
            yield replace(part, value=part.value + 1)
        case t.Const(sort=t.Type.PLACE):
            yield replace(part, value=part.value ^ 1 << ruleset.topology.cells[0])
        case t.Fleet() | t.OfKind():
            yield replace(part, kinds=part.kinds ^ {0})
        case t.Compare():
            signs = words.COMPARISONS if part.left.type is t.Type.NUMBER else ("==", "!=")
            yield from (replace(part, operator=sign) for sign in signs)
            yield replace(part, left=part.right, right=part.left)
        case t.Logic():
            yield replace(part, word="or" if part.word == "and" else "and")
        case t.SetOperation() | t.Arithmetic() if part.operators[0] not in ("//", "%"):
            for sign in "|&-" if isinstance(part, t.SetOperation) else "+-*":
                yield replace(part, operators=(sign,) * len(part.operators))
            yield replace(part, operands=part.operands[::-1])
        case t.If():
            yield replace(part, then=part.otherwise, otherwise=part.then)
        case t.Call():
            known = [*words.BOUNDS.values(), *(f for fs in words.FUNCTIONS.values() for f in fs)]
            for function in known:
                fits = (function.parameters, function.result) == (
                    part.function.parameters,
                    part.type,
                )
                if fits and not function.needs_squares:
                    yield replace(part, function=function)
            if len(set(part.function.parameters)) == 1:
                yield replace(part, args=part.args[::-1])
        case t.Fold():
            others = {"all": ["any"], "any": ["all"], "union": []}.get(
                part.word, ["sum", "min", "max"]
            )
            yield from (replace(part, word=word) for word in others)
            yield replace(part, clauses=tuple(replace(c, conditions=()) for c in part.clauses))


def with_part(term, old, new):
    return new if term is old else term.with_children(lambda child: with_part(child, old, new))


@given(rules_with_layouts())
def test_conditions_with_the_same_words_mean_the_same(case):
    ruleset, term, scenes = case
    relatives = [
        with_part(term, part, new) for part in term.walk() for new in changed(part, ruleset)
    ]
    by_words = {}
    for each in [term, *relatives[:150]]:
        sentence = english.clause(each, ruleset)
        assert not CODE.search(sentence), sentence
        if (other := by_words.setdefault(sentence, each)) is not each:
            assert values(each, ruleset, scenes) == values(other, ruleset, scenes), sentence


@given(matches())
def test_all_rules_of_play_have_words_and_no_code(match):
    ruleset = fleetrules.loads(match.text)._compiled.ruleset
    items = [item for section in playing.sections(ruleset) for item in section.items]
    assert len({item.key for item in items}) == len(items)
    for item in items:
        assert not CODE.search(re.sub(r'"[^"]*"', "", item.text)), item.text
