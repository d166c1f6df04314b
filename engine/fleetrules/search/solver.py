"""clingo as an engine: it solves what `clauses` encodes, and learns from each conflict."""

import math
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

import clingo

from fleetrules.budget import Exhausted
from fleetrules.compile.problem import Choice
from fleetrules.search.attempts import is_logged
from fleetrules.search.clauses import Encoder
from fleetrules.search.engine import Engine, Question

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array
    from fleetrules.search.orders import Order

# Steps for a conflict, to fetch a model and test it, and to encode a placement.
_CONFLICT, _MODEL, _ENCODING = 25, 100, 30
# Seconds between two looks at the time-out while clingo works.
_POLL = 0.05
_OPTIONS = ("--models=0", "--warn=none", "--configuration=trendy", "--sat-prepro=0", "--eq=0")


class Solver(Engine):
    """clingo counts conflicts by itself, so the allowance bounds them apart from the models."""

    name = "clauses"
    answers = frozenset(Question) - {Question.ESTIMATE, Question.MIX}

    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        return self._models([], by_cells)

    def vary(self, rng: random.Random) -> Choice | None:
        shuffled = [f"--seed={rng.getrandbits(31)}", "--sign-def=rnd", "--rand-freq=0.05"]
        return next(self._models(shuffled), None)

    def draw(self, order: "Order") -> Iterator["Array"]:
        # In an order of our own: the solver's may change with its release.
        layouts = sorted(map(sorted, self.layouts()))
        yield from order.draws_from(self.tables.batch(layouts), self.problem)

    def _models(self, options: list[str], by_cells: bool = False) -> Iterator[Choice]:
        problem, budget = self.problem, self.budget
        if self.left < math.inf:
            options = [*options, f"--solve-limit={round(self.left / _CONFLICT)}"]
        control = clingo.Control([*_OPTIONS, *options])
        with control.backend() as backend:
            encoder = Encoder(problem, backend, budget)
            tests = self.uncarried = encoder.encode()
            # A model that a test turns down would hide the others on its cells.
            projected = by_cells and not tests and encoder.project()
        if projected:
            control.configuration.solve.project = "project"  # type: ignore[union-attr]
        try:
            # Leaving the block cancels the search; `interrupt()` would cancel the next one instead.
            with control.solve(yield_=True, async_=True) as handle:
                while model := self._next_model(handle):
                    self.spend_on_tests(_MODEL)
                    choice = [int(symbol.name[1:]) for symbol in model.symbols(atoms=True)]
                    if not tests or all(test(problem.layout(choice)) for test in tests):
                        yield choice
                if not handle.get().exhausted:
                    raise Exhausted("its steps ran out")
        finally:
            # Reading the statistics takes a millisecond, and no choice rests on them.
            if is_logged():
                conflicts = control.statistics["solving"]["solvers"]["conflicts"]
                self.spent += conflicts * _CONFLICT + len(problem.ships) * _ENCODING

    def _next_model(self, handle: clingo.SolveHandle) -> clingo.Model | None:
        self.budget.check()
        handle.resume()
        while not handle.wait(_POLL):
            self.budget.check()
        return handle.model()
