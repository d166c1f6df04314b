"""What runs inside a worker: a job, with its result or error made into an answer."""

import importlib
import traceback
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from fleetrules import (
    BoardError,
    FleetrulesError,
    Impossible,
    InvalidBoard,
    MoveError,
    RuleError,
    Shelf,
    Undecided,
)
from fleetrules.web.answers import Answer, Unsent, refusal
from fleetrules.web.offer import NotOffered, Offer

WARM_UP = "fleetrules.web.warm_up"
BUG = "this is a bug in fleetrules; the log has more"

Work = Callable[[Offer, Any], Any]


class Asked(Protocol):
    """What a job is to work on. It has a time-out, and whatever else its work needs."""

    @property
    def seconds(self) -> float: ...


class Job(NamedTuple):
    """A function for a worker to call, and the request to call it with."""

    work: Work
    asked: Asked


class Unanswered(NamedTuple):
    """A limit on time or memory ended the job. Each route has its own way to say so."""

    reason: str

    @classmethod
    def late(cls, job: Job) -> "Unanswered":
        return cls(f"the time-out of {job.asked.seconds:g} s ran out")

    def answer(self, unknown: dict[str, Any] | None) -> Answer:
        """The route's `unknown` with the reason, or a 422 if it has none."""
        if unknown is None:
            return refusal(422, "undecided", self.reason)
        return Answer.of(unknown | {"reason": self.reason})


Outcome = Answer | Unsent | Unanswered


class Lane(Enum):
    """A sort of job. Each sort waits apart, so that a quick job is never held up by the others."""

    QUICK = auto()
    MATCHES = auto()
    HEAVY = auto()


class JobRunner(Protocol):
    """Whatever runs jobs: the server's pool of processes, or one worker in a browser."""

    async def answer(
        self, job: Job, lane: Lane, unknown: dict[str, Any] | None = None
    ) -> Answer | Unsent:
        """Runs a job. If a limit ends it, the answer is that of `Unanswered.answer`."""


# The rulesets of this worker process, which `prepare` sets.
_offer: Offer


def prepare(shelf: Shelf, search_memory: int) -> None:
    """Makes this process ready for `run`."""
    global _offer
    importlib.import_module(WARM_UP)
    _offer = Offer(shelf, search_memory)


def run(job: Job) -> Outcome:
    return outcome_of(job, _offer)


def outcome_of(job: Job, offer: Offer) -> Outcome:
    try:
        result = job.work(offer, job.asked)
        return result if isinstance(result, Unsent) else Answer.of(result)
    except Undecided as error:
        return Unanswered(str(error))
    except FleetrulesError as error:
        return _refused(error)
    except MemoryError:
        raise
    except Exception:
        traceback.print_exc()
        return refusal(500, "internal", BUG)


def _refused(error: FleetrulesError) -> Answer:
    message = str(error)
    match error:
        case RuleError():
            return refusal(422, "rules", message, diagnostics=list(error.diagnostics))
        case InvalidBoard():
            return refusal(422, "board", message, violations=error.violations)
        case BoardError():
            return refusal(422, "board", message)
        case MoveError():
            return refusal(422, "move", message)
        case Impossible():
            return refusal(422, "impossible", message)
        case NotOffered():
            return refusal(404, "not_found", message)
    return refusal(422, "request", message)
