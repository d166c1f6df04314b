"""Checks a `test` block of a rule file, and makes a `Test` of it. proofs/selftest.py runs it."""

from functools import partial

from fleetrules.errors import RuleError
from fleetrules.language import settings
from fleetrules.language.scope import CHECK, OUTCOME, SIZE, AlreadyReported, Scope
from fleetrules.language.symbols import Sort
from fleetrules.language.typecheck import any_constant, check, constant
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Test
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.wording import choices, plural

# The steps that set a test up, and expect nothing.
_GIVEN = ("board", "own", "player", "rolls")


def test_of(node: s.Test, scope: Scope) -> Test:
    single = settings.once_each(o for o in node.steps if o.word in (*_GIVEN, "valid"))
    if "board" not in single:
        raise RuleError.at(node.text.span, "this test has no `board: […]`")
    if all(step.word in _GIVEN for step in node.steps):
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
        player=_player(single["player"].values[0], scope) if "player" in single else None,
        rolls=_rolls(single["rolls"].values[0], scope) if "rolls" in single else (),
    )


def _player(written: s.Expr, scope: Scope) -> int:
    player = constant(written, Type.NUMBER, scope, SIZE)
    if not 0 <= player < (players := scope.sure_players()):
        message = f"there is no player {player} in a game of {players}"
        raise RuleError.at(written.span, message, f"players run from 0 to {players - 1}")
    return player


def _rolls(written: s.Expr, scope: Scope) -> tuple[int | str, ...]:
    if not isinstance(written, s.List):
        message = "`rolls` takes a list of numbers and cells"
        raise RuleError.at(written.span, message, 'write `[3, "B2"]`')
    return tuple(_outcome(item, scope) for item in written.items)


def _outcome(written: s.Expr, scope: Scope) -> int | str:
    """One outcome of a roll: a number, or the name of a cell in the ruleset's labels."""
    outcome = any_constant(written, scope, OUTCOME)
    if outcome.type is Type.NUMBER:
        return int(outcome.value)
    if not scope.labels:
        raise AlreadyReported
    what = outcome.type.value
    if outcome.type is Type.PLACE:
        if outcome.value.bit_count() == 1:
            return scope.labels[None].names(outcome.value)[0]
        what = plural(outcome.value.bit_count(), "cell")
    raise RuleError.at(written.span, f"a roll gives a number or one cell, but this is {what}")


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
