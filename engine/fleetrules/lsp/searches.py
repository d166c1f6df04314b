"""Lint and the count of layouts for one file, in a worker process that the next edit kills."""

import asyncio
import functools
import traceback
from collections.abc import AsyncGenerator, Mapping
from pathlib import Path

from fleetrules import Finding, FleetrulesError, Rules, limits
from fleetrules.compile.compiled import Compiled
from fleetrules.editing.project import Project
from fleetrules.processes import LOWEST_PRIORITY, Setup, Workers
from fleetrules.wording import plural

_LINT_SECONDS, _COUNT_SECONDS = 10, limits.TIMEOUT
# Two may run at once, beside an editor.
_MEMORY = limits.MEMORY // 2

# The path and the text of each open file.
_Texts = tuple[tuple[Path, str], ...]


async def search(
    path: Path, texts: Mapping[Path, str], with_count: bool
) -> AsyncGenerator[list[Finding] | str, None]:
    """Yields the list of findings, and then the count in words. Closing this stops the search.

    If the search fails, the cause goes to standard error and the answers end early.
    """
    workers, asked = Workers(1, Setup(niceness=LOWEST_PRIORITY)), (path, tuple(texts.items()))
    try:
        workers.start()
        yield await asyncio.wrap_future(workers.submit(_findings, *asked))
        if with_count:
            yield await asyncio.wrap_future(workers.submit(_count, *asked))
    except Exception:
        traceback.print_exc()
    finally:
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, workers.shutdown))


@functools.cache
def _loaded(path: Path, texts: _Texts) -> tuple[Rules, str]:
    """The file's rules, and its name in messages. A worker loads them once, for both its jobs."""
    document = Project(dict(texts)).document(path)
    if not document.analysis.ruleset:
        raise FleetrulesError(f"{path} no longer loads, since a file that it extends has changed")
    return Rules(Compiled(document.analysis.ruleset)), document.source.name


def _findings(path: Path, texts: _Texts) -> list[Finding]:
    rules, file = _loaded(path, texts)
    try:
        return rules.lint(timeout=_LINT_SECONDS)
    except FleetrulesError as error:
        return [Finding(code="unknown", rules=[], message=str(error), file=file, line=1)]


def _count(path: Path, texts: _Texts) -> str:
    """The count in words, for each fleet if the players' fleets differ."""
    rules, _ = _loaded(path, texts)
    if not rules.fleets_differ:
        return _count_of(rules, _COUNT_SECONDS)
    fleets = rules._compiled.each_fleet
    seconds = _COUNT_SECONDS / len(fleets)
    return "; ".join(f"{own.ruleset.whose}: {_count_of(Rules(own), seconds)}" for own in fleets)


def _count_of(rules: Rules, seconds: float) -> str:
    try:
        found = rules.count(timeout=seconds, memory=_MEMORY)
    except FleetrulesError as error:
        return f"layouts: unknown; {error}"
    if not found.exact:
        return f"layouts: {found}"
    return plural(found.count, "layout") if found.count else "0 layouts: impossible"
