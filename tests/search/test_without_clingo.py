"""Where clingo cannot be imported, other engines settle what they can and the rest is unknown."""

import sys

import pytest

from tests.fixtures import straight


@pytest.fixture
def without_clingo(monkeypatch):
    """Calls a function as on a platform that has no clingo."""

    def call(ask):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "clingo", None)
            patch.setitem(sys.modules, "fleetrules.search.solver", None)
            return ask()

    return call


def test_a_puzzle_is_made_and_solved(without_clingo):
    rules = straight(6, 6, [3, 2, 2, 1, 1])
    puzzle = without_clingo(lambda: rules.puzzle(1)).to_json()
    found = without_clingo(lambda: rules.solve(puzzle))
    assert found.unique
    assert found.solution.grid == rules.solve(puzzle).solution.grid
