"""Turns mistakes and lint findings into *remarks*: what an editor underlines in the open file."""

import re
from itertools import chain
from typing import NamedTuple

from fleetrules.editing.document import Document, header_of
from fleetrules.model import syntax as s
from fleetrules.proofs.findings import Finding
from fleetrules.spans import Diagnostic, Span
from fleetrules.wording import suggested


class Fix(NamedTuple):
    """A quick fix, which replaces the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


class Origin(NamedTuple):
    """Where the cause of a remark is, if that is in another file."""

    file: str
    line: int


class Remark(NamedTuple):
    """A message about the characters from `start` to `end` of the open file.

    `code` is that of a lint finding, and None for a mistake. A remark about another file stands at
    the entry of `extends` that brings that file in.
    """

    start: int
    end: int
    message: str
    code: str | None = None
    fix: Fix | None = None
    origin: Origin | None = None


def mistakes(document: Document) -> list[Remark]:
    return [_mistake(document, diagnostic) for diagnostic in document.analysis.diagnostics]


def _line_start(text: str, line: int) -> int:
    return len(text) - len(text.split("\n", line - 1)[-1])


def _entry_for(document: Document, file: str, message: str) -> Span | None:
    """The entry of `extends` at which to show a message about another file.

    It is the entry that the message blames, or else the file's own, or the first that extends it.
    """
    written = [parent.span for parent in document.extends.parents] if document.extends else []
    entries = {span: document.parents[span] for span in written if span in document.parents}
    blamed = (
        span
        for span, header in zip(entries, map(header_of, entries.values()), strict=True)
        if header and message.startswith(f"`{header.name.word}` does not fit")
    )
    own = (span for span, entry in entries.items() if entry.span.source.name == file)
    descendants = (span for span, entry in entries.items() if file in _ancestors(document, entry))
    return next(chain(blamed, own, descendants, written), None)


def _ancestors(document: Document, file: s.File) -> set[str]:
    """The names of the files that this one extends, directly or not."""
    found, waiting = set(), [file]
    while waiting:
        lines = (node for node in waiting.pop().statements if isinstance(node, s.Extends))
        for entry in (entry for line in lines for entry in line.parents):
            parent = document.parents.get(entry.span)
            if parent and parent.span.source.name not in found:
                found.add(parent.span.source.name)
                waiting.append(parent)
    return found


def _inherited(document: Document, message: str, code: str | None, origin: Origin) -> Remark:
    span = _entry_for(document, origin.file, message)
    start, end = (span.start, span.end) if span else (0, 0)
    name = re.split(r"[/\\]", origin.file)[-1]
    return Remark(start, end, f"in {name}:{origin.line}: {message}", code, origin=origin)


def _mistake(document: Document, found: Diagnostic) -> Remark:
    message = "; ".join(filter(None, [found.message, found.hint]))
    if found.file != document.source.name:
        return _inherited(document, message, None, Origin(found.file, found.line))
    start = _line_start(document.text, found.line) + found.column - 1
    end = min(start + found.length, len(document.text))
    if not (meant := suggested(message)):
        return Remark(start, end, message)
    # The stretch may hold more than the word at fault, such as quotes. The message names that.
    words = list(re.compile(r'[^"\\:]+').finditer(document.text, start, end))
    named = [word for word in words if len(words) == 1 or f"`{word[0]}`" in found.message]
    return Remark(start, end, message, fix=Fix(*named[0].span(), meant) if named else None)


def of_finding(document: Document, found: Finding) -> Remark:
    """The remark for a lint finding, at the name that it is about or else on its whole line."""
    if found.file != document.source.name:
        return _inherited(document, found.message, found.code, Origin(found.file, found.line))
    start = _line_start(document.text, found.line)
    line = document.text[start:].partition("\n")[0]
    names = [m for m in re.finditer(r'#.*|"[^"]*"|\w+', line) if m[0] in found.rules]
    if len(names) != 1:
        indent = len(line) - len(line.lstrip())
        return Remark(start + indent, start + len(line.rstrip()), found.message, found.code)
    start, end = start + names[0].start(), start + names[0].end()
    meant = suggested(found.message)
    return Remark(start, end, found.message, found.code, Fix(start, end, meant) if meant else None)
