"""Mistakes and lint findings, each at a stretch of the file that is open, with its cure."""

import re
from typing import NamedTuple

from fleetrules.editing.document import Document
from fleetrules.proofs.findings import Finding
from fleetrules.spans import Diagnostic
from fleetrules.wording import suggested


class Fix(NamedTuple):
    start: int
    end: int
    text: str


class Origin(NamedTuple):
    file: str
    line: int


class Remark(NamedTuple):
    """`code` is that of a lint finding. One about an ancestor stands at `extends`."""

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


def _inherited(document: Document, message: str, code: str | None, origin: Origin) -> Remark:
    span = document.extends.parent.span if document.extends else None
    start, end = (span.start, span.end) if span else (0, 0)
    name = re.split(r"[/\\]", origin.file)[-1]
    return Remark(start, end, f"in {name}:{origin.line}: {message}", code, origin=origin)


def _mistake(document: Document, found: Diagnostic) -> Remark:
    message = "; ".join(filter(None, [found.message, found.hint]))
    if found.file != document.source.name:
        return _inherited(document, message, None, Origin(found.file, found.line))
    start = _line_start(document.text, found.line) + found.column - 1
    end = min(start + found.length, len(document.text))
    meant, word = suggested(message), re.fullmatch(r'"?([^":]+)"?', document.text[start:end])
    fix = Fix(start + word.start(1), start + word.end(1), meant) if meant and word else None
    return Remark(start, end, message, fix=fix)


def of_finding(document: Document, found: Finding) -> Remark:
    """A finding has only a line. It stands at the name that it is about, if that is plain."""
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
