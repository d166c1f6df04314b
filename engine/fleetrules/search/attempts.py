"""A line in the log for each attempt of an engine at a question."""

import contextlib
import logging
from collections.abc import Iterator

from fleetrules.budget import Exhausted

_log = logging.getLogger("fleetrules.search")


@contextlib.contextmanager
def attempt(question: str, engine: str) -> Iterator[None]:
    """If the engine gives up, the code after the block runs."""
    try:
        yield
    except Exhausted as error:
        _log.info("%s: %s gave up: %s", question, engine, error)
    else:
        _log.info("%s: %s answered", question, engine)
