"""Checks a `test` block of a rule file, and makes a `Test` of it. proofs/selftest.py runs it."""

from functools import partial

from fleetrules.errors import RuleError
from fleetrules.language import settings
from fleetrules.language.scope import CHECK, AlreadyReported, Scope
from fleetrules.language.symbols import Sort
from fleetrules.language.typecheck import check
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Test
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.wording import choices


def test_of(node: s.Test, scope: Scope) -> Test:
    single = settings.once_each(o for o in node.steps if o.word in ("board", "own", "valid"))
    if "board" not in single:
        raise RuleError.at(node.text.span, "this test has no `board: […]`")
    if all(step.word in ("board", "own") for step in node.steps):
        raise RuleError.at(node.text.span, "this test expects nothing", "add `expect: valid`")
    breaks = [step.values[0].span for step in node.steps if step.word == "breaks"]
    played = [step for step in node.steps if step.word in ("shoot", "check")]
    for name in breaks:
        if scope.doubts.may_give(name.text):
            raise AlreadyReported
        if name not in scope.names.references:
            rules = [*BUILT_IN_RULES, *scope.names.of_sort(Sort.RULE)]
            raise RuleError.at(name, f"no rule named `{name.text}`", choices(name.text, rules))
        if "valid" in single or played:
            other = "be valid" if "valid" in single else "be shot at"
            raise RuleError.at(name, f"a board that breaks a rule cannot also {other}")
    steps = [scope.attempt(partial(_step, step, scope)) for step in played]
    return Test(
        span=node.span,
        text=node.text.value,
        rows=_rows(single["board"]),
        valid=not breaks,
        breaks=tuple(name.text for name in breaks),
        own=_rows(single["own"]) if "own" in single else None,
        steps=tuple(filter(None, steps)),
    )


def _rows(step: s.Option) -> tuple[str, ...]:
    (rows,) = step.values
    if not isinstance(rows, s.Texts):
        raise RuleError.at(rows.span, f"`{step.word}` takes a board", 'write `["##..", "...."]`')
    return tuple(row.value for row in rows.items)


def _step(step: s.Option, scope: Scope) -> tuple[str, str] | Term:
    match step.values:
        case (s.Text(value=move), s.Text(value=reply)):
            return move, reply
    return check(step.values[0], Type.TRUTH, scope, CHECK)
