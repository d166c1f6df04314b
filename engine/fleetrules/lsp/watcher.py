"""Keeps a report on each open file up to date: its mistakes, lint findings and count of layouts.

The file that was edited is answered at once. Those that may extend it, and all searches, wait for a
pause in the typing. An answer is shown only for the very texts that it was worked out from.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from fleetrules import InputError
from fleetrules.editing.document import Document
from fleetrules.editing.project import Project
from fleetrules.editing.remarks import Remark, mistakes, of_finding
from fleetrules.lsp.searches import search

# Long enough to take up the edits that have arrived meanwhile, and too short to see.
_BURST_SECONDS = 0.005
_PAUSE_SECONDS = 0.3
_SEARCHES_AT_ONCE = 2
_COUNTS_KEPT = 64


@dataclass
class Report:
    """What is known of one file. `texts` are its own and its ancestors', which this is true of."""

    texts: list[str]
    remarks: list[Remark]
    count: str | None = None
    search: asyncio.Task[None] | None = None
    is_settled: asyncio.Event = field(default_factory=asyncio.Event)


def _analysed(project: Project, path: Path) -> tuple[Document | None, Report]:
    """The file, if it is ours and can be read, and its report before any search."""
    document: Document | None = None
    if project.is_foreign(path):
        return None, Report([], [])
    try:
        document = project.document(path)
        found = Report([source.text for source in document.sources], mistakes(document))
    except InputError as error:
        found = Report([], [Remark(0, 0, str(error))])
    if path in project.config_errors:
        found.remarks.append(Remark(0, 0, project.config_errors[path]))
    return document, found


class Watcher:
    """Makes the reports again after each change, and starts and stops their searches."""

    def __init__(self, show: Callable[[Path], None]) -> None:
        """`show` is called when there is news of a file."""
        self.reports: dict[Path, Report] = {}
        self._show = show
        self._round: asyncio.Task[None] | None = None
        self._room = asyncio.Semaphore(_SEARCHES_AT_ONCE)
        # By the resolved text, so that an edit to a comment counts nothing again.
        self._counts: LRUCache[str, str] = LRUCache(_COUNTS_KEPT)

    def changed(self, project: Project, edited: Path | None = None) -> None:
        for path in self.reports.keys() - project.texts.keys() | {edited}:
            self._forget(path)
        if self._round:
            self._round.cancel()
        self._round = asyncio.create_task(self._look_over(project, edited))

    def report(self, project: Project, path: Path) -> Report:
        """The file's report as of now. If that is new and the file loads, a search begins."""
        document, found = _analysed(project, path)
        old = self.reports.get(path)
        if old and (old.texts, [r for r in old.remarks if not r.code]) == (
            found.texts,
            found.remarks,
        ):
            return old
        self._forget(path)
        self.reports[path] = found
        if document and (ruleset := document.analysis.ruleset):
            found.count = self._counts.get(ruleset.text, "counting layouts…")
            found.search = asyncio.create_task(self._search(project, path, document, ruleset.text))
        else:
            found.is_settled.set()
        self._show(path)
        return found

    def _forget(self, path: Path | None) -> None:
        if path and (old := self.reports.pop(path, None)):
            old.count = None
            old.is_settled.set()
            if old.search:
                old.search.cancel()

    async def _look_over(self, project: Project, edited: Path | None) -> None:
        await asyncio.sleep(_BURST_SECONDS)
        if edited and edited in project.texts:
            self.report(project, edited)
            await asyncio.sleep(_PAUSE_SECONDS)
        for path in project.texts:
            self.report(project, path)
            await asyncio.sleep(_BURST_SECONDS)

    async def _search(self, project: Project, path: Path, document: Document, meaning: str) -> None:
        report = self.reports[path]
        await asyncio.sleep(_PAUSE_SECONDS)
        answers = search(path, project.texts, with_count=meaning not in self._counts)
        async with self._room, aclosing(answers):
            async for answer in answers:
                if isinstance(answer, str):
                    self._counts[meaning] = answer
                else:
                    report.remarks += [of_finding(document, finding) for finding in answer]
                    self._show(path)
        report.count = self._counts.get(meaning, "layouts: unknown; the search ended early")
        report.is_settled.set()
        self._show(path)
