"""Checks a `param` statement, and any value that is given for it from outside the file."""

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language.overrides import Override, as_text, is_number
from fleetrules.language.scope import Scope
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Param
from fleetrules.spans import Span
from fleetrules.wording import shorten

# A message quotes about a line of a param's description, so that a long one cannot bury it.
_DESCRIPTION_QUOTED = 100


def param(node: s.Param, given: Override | None, scope: Scope) -> Param:
    """Make the `Param`. A wrong outside value is reported, and the default is kept in its place."""
    default = _literal(node.value)
    if default is None:
        raise RuleError.at(
            node.value.span, "a param is a whole number, such as 3, or true or false"
        )
    low, high = _ends(node.range, default) if node.range else (None, None)
    found = Param(
        span=node.span,
        name=node.name.word,
        text=node.text.value if node.text else "",
        value=default,
        default=default,
        low=low,
        high=high,
    )
    _refuse_unsuited(found, default, node.value.span, "")
    if given is None:
        return found
    try:
        _refuse_unsuited(found, given.value, given.span, f"the param is on {node.span}")
    except RuleError as error:
        scope.report(*error.diagnostics)
        return found
    return found.model_copy(update={"value": given.value})


def _literal(node: s.Expr) -> bool | int | None:
    match node:
        case s.Number(value=number):
            return number
        case s.Unary(operator="-", operand=s.Number(value=number)):
            return -number
        case s.Name(word="true" | "false" as word):
            return word == "true"
    return None


def _ends(written: s.Range, default: bool | int) -> tuple[int, int]:
    if type(default) is bool:
        raise RuleError.at(written.span, "a param that is true or false has no range")
    low, high = map(_literal, (written.low, written.high))
    if type(low) is not int or type(high) is not int:
        raise RuleError.at(written.span, "a param's range is two whole numbers, such as `0..5`")
    if low > high:
        raise RuleError.at(written.span, "this range is empty", f"write `{high}..{low}`")
    return low, high


def _refuse_unsuited(param: Param, value: object, span: Span, hint: str) -> None:
    if type(param.default) is bool:
        suits, wanted = type(value) is bool, "true or false"
    elif param.low is None or param.high is None:
        suits, wanted = is_number(value), "a whole number"
        if type(value) is int:
            wanted += f" within the limit of {limits.DIGITS} digits"
    else:
        suits = type(value) is int and param.low <= value <= param.high
        wanted = f"a whole number from {param.low} to {param.high}"
    if not suits:
        name = f"`{param.name}`"
        if param.text:
            name += f" ({shorten(param.text, _DESCRIPTION_QUOTED)})"
        raise RuleError.at(span, f"the param {name} must be {wanted}, not {as_text(value)}", hint)
