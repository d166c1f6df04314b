"""Reads the `vary` argument of `simulate`, and loads the rules with each of its values."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from fleetrules import limits
from fleetrules.api.recipes import distributed, overrides_from, rules_from
from fleetrules.api.rules import Rules
from fleetrules.errors import InputError, RuleError
from fleetrules.language.overrides import FLEET, Overrides
from fleetrules.simulation.results import Value
from fleetrules.spans import Diagnostic
from fleetrules.wording import shorten

Vary = str | Mapping[str, Iterable[Any]]

_NUMBER = rf"[-+]?[0-9]{{1,{limits.DIGITS}}}"
_EXAMPLES = "such as extra=0..3, width=8,10 or equal_turns=true,false"


class VariedRules(NamedTuple):
    """A ruleset to simulate. `varied` has the name and the value that `vary` gave it, if any."""

    rules: Rules
    varied: tuple[str, Value] | None = None


def variants(rulesets: Sequence[Rules], vary: Vary | None) -> list[list[VariedRules]]:
    """For each ruleset, a list of its versions: one for each value of `vary`.

    As with `params`, a param or a kind goes only to the rulesets that have it. The list of any
    other has just that ruleset, unchanged.
    """
    if vary is None:
        return [[VariedRules(rules)] for rules in rulesets]
    name, values = _read(vary)
    bare = [rules._recipe._replace(overrides=Overrides()) for rules in rulesets]
    return [
        [_with_value(rules, name, value) for value in values]
        if recipe.overrides.keys
        else [VariedRules(rules)]
        for rules, recipe in zip(rulesets, distributed({name: values[0]}, bare), strict=True)
    ]


def _read(vary: Vary) -> tuple[str, list[Any]]:
    """The name that is to be varied, and its distinct values."""
    if isinstance(vary, str):
        if not (found := re.fullmatch(r"\s*(\w+)\s*=(.*)", vary)):
            raise InputError(f"`vary` takes NAME=VALUES, {_EXAMPLES}, not `{shorten(vary)}`")
        vary = {found[1]: found[2]}
    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError(f"`vary` takes one name with its values, {_EXAMPLES}")
    ((name, listed),) = vary.items()
    subject = f"values for `{shorten(str(name))}`"
    if isinstance(listed, str):
        listed = _values_in(listed, name)
    elif not isinstance(listed, Iterable):
        raise InputError(f"`vary` takes a list of {subject}")
    if not (values := list(islice(listed, limits.VARIED_VALUES + 1))):
        raise InputError(f"`vary` has no {subject}; give some, {_EXAMPLES}")
    if len(values) > limits.VARIED_VALUES:
        raise InputError(f"`vary` has more {subject} than the limit of {limits.VARIED_VALUES}")
    plain = (value.tolist() if hasattr(value, "tolist") else value for value in values)
    # Repeats are found by `repr`, since 1 equals True and a list cannot be a key.
    return name, list({repr(value): value for value in plain}.values())


def _values_in(text: str, name: str) -> Iterator[Any]:
    """Parses values with commas between: numbers, ranges, truths, words and lists in brackets."""
    if name == FLEET and "[" not in text:
        raise InputError("`vary` takes each fleet in brackets, as in fleet=[5,4,3],[4,3,2]")
    for item in map(str.strip, re.findall(r"(?:\[[^][]*\]|[^,])+", text)):
        if ends := re.fullmatch(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})", item):
            low, high = int(ends[1]), int(ends[2])
            if low > high:
                raise InputError(f"the range {item} is empty; did you mean {high}..{low}?")
            yield from range(low, high + 1)
        elif re.fullmatch(_NUMBER, item):
            yield int(item)
        elif item.lower() in ("true", "false"):
            yield item.lower() == "true"
        elif re.fullmatch(rf"\[\s*{_NUMBER}(\s*,\s*{_NUMBER})*\s*\]", item):
            yield list(map(int, re.findall(_NUMBER, item)))
        elif re.fullmatch(r"[^\W\d]\w*", word := item.strip("\"'")):
            yield word
        else:
            raise InputError(f"`vary` cannot read `{shorten(item)}`; give values {_EXAMPLES}")


def _with_value(rules: Rules, name: str, value: Any) -> VariedRules:
    """The rules loaded again with this value, which outranks any that they were loaded with."""
    overrides = rules._recipe.overrides
    (override,) = overrides_from({name: value})
    keys = (*(key for key in overrides.keys if key.key != name), override)
    try:
        varied = rules_from(rules._recipe._replace(overrides=overrides._replace(keys=keys)))
    except RuleError as error:
        if any(mistake.excerpt == override.span.text for mistake in error.diagnostics):
            raise
        culprit = Diagnostic.at(override.span, f"{rules.name} does not load with this value")
        raise RuleError(culprit, *error.diagnostics) from None
    if (marks := rules._marks) != rules._compiled.marks:
        varied = Rules(varied._compiled, marks, varied._recipe)
    return VariedRules(varied, (name, list(value) if isinstance(value, tuple) else value))
