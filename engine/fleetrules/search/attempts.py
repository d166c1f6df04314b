"""One engine's try at one question, and its line in the log."""

import logging
import math
from types import TracebackType

from fleetrules.budget import Exhausted
from fleetrules.errors import Impossible
from fleetrules.search.engine import Engine, Question

_log = logging.getLogger("fleetrules.search")
_ALLOWED_FOR = {Question.LIST: " for the first layout", Question.VARY: " for a layout"}


def is_logged() -> bool:
    return _log.isEnabledFor(logging.INFO)


def skip(question: Question, engine: str, reason: str) -> None:
    _log.info("%s: %s was skipped: %s", question, engine, reason)


class Attempt:
    """Gives the engine its allowance. If it gives up within a `with`, the code after that runs."""

    def __init__(
        self, question: Question, engine: Engine, steps: float = math.inf, for_tests: float = 0
    ) -> None:
        assert question in engine.answers
        self._question, self.engine = question, engine
        self._steps, self._for_tests = steps, for_tests
        self._start = engine.spent
        engine.allow(steps, for_tests)

    def end(self, outcome: str) -> None:
        if is_logged():
            spent = f"{self.engine.spent - self._start:,.0f} steps ({self._allowance()})"
            _log.info("%s: %s took %s and %s", self._question, self.engine.name, spent, outcome)

    def _allowance(self) -> str:
        if self._steps == math.inf:
            return "no limit"
        allowed = f"allowed{_ALLOWED_FOR.get(self._question, '')}"
        if self._for_tests < math.inf:
            return f"{self._steps + self._for_tests:,.0f} {allowed}"
        more = ", and more to test rules" if self.engine.problem.tested else ""
        return f"{self._steps:,.0f} {allowed}{more}"

    def __enter__(self) -> Engine:
        return self.engine

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        self.end(outcome_of(error))
        return isinstance(error, Exhausted)


def outcome_of(error: BaseException | None) -> str:
    # A stream is closed once its reader has had enough.
    if error is None or isinstance(error, GeneratorExit | Impossible):
        return "answered"
    verb = "gave up" if isinstance(error, Exhausted) else "was stopped"
    return f"{verb}: {error}" if str(error) else verb
