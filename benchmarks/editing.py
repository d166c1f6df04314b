"""The language server, from an edit to its answer, through its pipes."""

import asyncio
import statistics
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from lsprotocol import types as t
from pygls.lsp.client import LanguageClient

import fleetrules
from benchmarks.measure import across, duration
from benchmarks.rulesets import SHIPPED

LINES, EDITS, SECONDS = 200, 9, 0.1
# What is typed at the file's end.
ENDINGS = {
    "that loads": "rule last: cells(ships) >= {}",
    "with a syntax error": "rule last: all(s.size >= {}",
}
_RULE = """
# One of many.
rule filler_{0} "Ships of {0} cells keep off the edge":
    none(overlaps(s, edge) and s.top > 1 for s in ships if s.size == {0} + 20)
"""


def _padded(rules, parent):
    """A child that has all of its parent's text again, and more rules up to the length."""
    header = fleetrules.format_rules(rules.source).split("\n", 1)[1].partition("\ntest ")[0]
    text, numbers = f"ruleset long\nextends {parent}\n{header}\n", count()
    while text.count("\n") < LINES:
        text += _RULE.format(next(numbers))
    return text


class _Editor:
    def __init__(self, uri):
        self._uri, self._versions, self._answers = uri, count(1), asyncio.Queue()
        self.client = LanguageClient("benchmark", "1")
        self.client.feature(t.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda news: self._answers.put_nowait(news)
        )

    async def diagnostics(self, text):
        known = t.VersionedTextDocumentIdentifier(next(self._versions), self._uri)
        change = t.TextDocumentContentChangeWholeDocument(text)
        start = time.perf_counter()
        self.client.text_document_did_change(t.DidChangeTextDocumentParams(known, [change]))
        while (news := await self._answers.get()).version != known.version:
            pass
        return time.perf_counter() - start, news.diagnostics

    async def completion(self, text):
        await self.diagnostics(text)
        end = t.Position(text.count("\n"), len(text.rpartition("\n")[2]))
        start = time.perf_counter()
        asked = t.CompletionParams(t.TextDocumentIdentifier(self._uri), end)
        assert await self.client.text_document_completion_async(asked)
        return time.perf_counter() - start


async def _measured(folder):
    editor = _Editor(uri := (folder / "long.rules").as_uri())
    client = editor.client
    await client.start_io(sys.executable, "-m", "fleetrules", "lsp")
    await client.initialize_async(t.InitializeParams(t.ClientCapabilities()))
    client.text_document_did_open(t.DidOpenTextDocumentParams(t.TextDocumentItem(uri, "", 0, "")))
    seconds = {name: {} for name in (*ENDINGS, "completion")}
    for name, wanted in SHIPPED.items():
        rules = fleetrules.load(wanted)
        (folder / "parent.rules").write_text(rules.source, encoding="utf-8")
        text = _padded(rules, '"parent.rules"')
        for state, ending in ENDINGS.items():
            edits = [await editor.diagnostics(text + ending.format(n)) for n in range(EDITS)]
            assert {len(found) for _, found in edits} == {int(state != "that loads")}, name
            seconds[state][name] = statistics.median(taken for taken, _ in edits)
        asked = [await editor.completion(text + "rule last: overlaps(") for _ in range(EDITS)]
        seconds["completion"][name] = statistics.median(asked)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return seconds


def editing():
    with tempfile.TemporaryDirectory() as folder:
        seconds = asyncio.run(_measured(Path(folder)))
    for state in ENDINGS:
        work = f"Diagnostics for a file of {LINES} lines {state}, and its parent"
        yield across(work, seconds[state], duration, max, duration(SECONDS), lambda s: s <= SECONDS)
    yield across("Completion at the end of that file", seconds["completion"], duration, max)
