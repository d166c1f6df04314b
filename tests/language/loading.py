"""Loads a few statements as a child of `classic`."""

import pytest

import fleetrules


def loaded(text, **params):
    return fleetrules.loads(f"ruleset t extends classic\n{text}\n", params=params)


def ruleset_of(text, **params):
    return loaded(text, **params)._compiled.ruleset


def assert_one(text, at, cause):
    """The text has just one mistake, which underlines `at` and names the cause."""
    with pytest.raises(fleetrules.RuleError) as caught:
        loaded(text)
    (found,) = caught.value.diagnostics
    assert found.excerpt[found.column - 1 :][: found.length] == at
    assert cause in f"{found.message}; {found.hint}"
