"""A grade is worked out when it is first needed, and nobody can tell but by the time."""

import copy
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter

from fleetrules import Solution
from fleetrules.puzzles import solving
from fleetrules.puzzles.reasoning.reasoner import Reasoner
from tests.fixtures import load

SIX = "https://puzz.link/p?battleship/6/6/312103402220g5s6h2o0m//c"


@pytest.fixture
def gradings(monkeypatch):
    calls, grade = [], Reasoner.grade
    monkeypatch.setattr(Reasoner, "grade", lambda *args: calls.append(args) or grade(*args))
    return calls


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


def test_a_puzzle_is_graded_only_when_that_is_read_and_only_once(gradings):
    for found in (load("classic").solve(SIX), *load("classic").solve_each(SIX)):
        gradings.clear()
        assert (len(found.solution.ships), found.unique, found.unknown) == (6, True, False)
        assert (found.note, found.line, found.solutions, gradings) == (None, 1, None, [])
        assert (found.difficulty, found.reason, found.difficulty) == ("easy", "", "easy")
        assert len(gradings) == 1


@pytest.mark.parametrize(
    "look",
    [
        Solution.to_json,
        Solution.model_dump,
        Solution.model_dump_json,
        lambda found: TypeAdapter(list[Solution]).dump_json([found]),
        repr,
        str,
        dict,
        hash,
        lambda found: found,
        lambda found: found.model_copy(update={"line": 2}),
        copy.deepcopy,
        lambda found: pickle.loads(pickle.dumps(found)),
    ],
)
def test_a_solution_looks_the_same_before_its_grade_is_read(look):
    unread, read = load("classic").solve(SIX), load("classic").solve(SIX)
    assert read.difficulty == "easy"
    assert look(unread) == look(Solution(**dict(read)))


def test_the_time_before_the_grade_is_read_does_not_count(clock):
    found = load("classic").solve(SIX, timeout=10)
    clock[0] += 100
    assert (found.difficulty, found.reason) == ("easy", "")


@pytest.mark.parametrize(("seconds", "difficulty"), [(3, "easy"), (5, None)])
def test_solving_and_grading_share_the_time_out(monkeypatch, clock, seconds, difficulty):
    def taking(seconds, work):
        def slowly(*args):
            clock[0] += seconds
            return work(*args)

        return slowly

    monkeypatch.setattr(solving, "contradiction", taking(6, solving.contradiction))
    monkeypatch.setattr(Reasoner, "grade", taking(seconds, Reasoner.grade))
    found = load("classic").solve(SIX, timeout=10)
    late = "the time-out of 10 s ran out before its grade was known"
    assert found.reason == ("" if difficulty else late)
    assert (found.difficulty, found.unique, found.unknown) == (difficulty, True, False)


def test_threads_wait_for_one_grade(monkeypatch):
    found, calls, together = load("classic").solve(SIX), [], threading.Barrier(4)
    monkeypatch.setattr(Reasoner, "grade", lambda *_: calls.append(time.sleep(0.05)) or "hard")

    def read(_):
        together.wait()
        return found.difficulty

    with ThreadPoolExecutor(4) as pool:
        assert (list(pool.map(read, range(4))), len(calls)) == (["hard"] * 4, 1)


def test_grading_that_is_interrupted_starts_again(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    found = load("classic").solve(SIX)
    with monkeypatch.context() as patch:
        patch.setattr(Reasoner, "grade", interrupted)
        with pytest.raises(KeyboardInterrupt):
            found.to_json()
    assert found.difficulty == "easy"
