"""Follows `extends`, and merges the files that it leads to into one set of declarations.

This file finds and reads the parents. overlay.py lays one file over them, and combining.py merges a
list of several. The result is a `Merged`.
"""

import contextlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fleetrules import limits
from fleetrules.errors import InputError, RuleError
from fleetrules.language.combining import combine
from fleetrules.language.merged import Entry, FileState, Layer, Merged
from fleetrules.language.overlay import Overlay
from fleetrules.language.recovery import read
from fleetrules.language.scope import Scope, TooManyMistakes
from fleetrules.language.sources import Finder
from fleetrules.language.statements import header_of, statements_of
from fleetrules.model import syntax as s
from fleetrules.spans import Diagnostic, Source, Span
from fleetrules.wording import ended

# The entries after a file's `extends`, each merged alone, and with the span that names it.
_Parents = tuple[tuple[Merged, Span], ...]


def merge(
    sources: Sequence[Source], finder: Finder, scope: Scope, without: Collection[Path | None] = ()
) -> Merged:
    """Merge one file, or a list of them. House rules with a path in `without` are skipped."""
    merger = _Merger(finder, scope, without)
    if len(sources) == 1:
        return merger.alone(sources[0], is_game=True, with_tests=True)
    entries = [merger.alone(source, is_game=number == 0) for number, source in enumerate(sources)]
    if merger.may_use_cache(*sources) and (merged := _cached(_Merger.as_list, *entries)):
        return merged.copy()
    return merger.as_list(*entries)


@lru_cache(maxsize=64)
def _shipped_file(name: str, text: str, path: Path | None) -> tuple[s.File, list[Diagnostic]]:
    """Parse a shipped file, without its tests.

    It is cached, since most rulesets build on the same few files and parsing is a third of a load.
    """
    return read(Source(name, text, path, built_in=True), with_tests=False)


@lru_cache(maxsize=256)
def _cached(method: Callable[..., Merged], *arguments: object) -> Merged | None:
    """The result of a method of `_Merger` on shipped files, or None if it finds a mistake.

    This saves a fifth of a later load with five house rules (`benchmarks combining`). It is never
    stale. Every load reads the files again, and a changed text gives a new `Source` and so a new
    `Merged`, which the cache compares by identity. The result is shared, and must not be changed.
    """
    scope = Scope()
    with contextlib.suppress(TooManyMistakes):
        merged = method(_Merger(Finder(), scope, without=()), *arguments)
        if not scope.diagnostics:
            return merged
    return None


def _entry(merged: Merged) -> Entry:
    files = frozenset(layer.source.name for layer in merged.layers)
    return Entry(merged.header.name.word, merged.layers[-1].source, files)


def file_for(headers: Sequence[s.Header]) -> s.File:
    """A file that says nothing but the name of a list, which has no file of its own."""
    names = [header.name.word for header in headers]
    written = "+".join(names)
    span = Span(Source(written, written), 0, len(written))
    texts = [header.text.value for header in headers if header.text and header.text.value]
    description = " ".join([*map(ended, texts[:-1]), *texts[-1:]])
    header = s.Header(
        span=span,
        name=s.Name(span=span, word="_".join(names)),
        text=s.Text(span=span, value=description) if description else None,
    )
    return s.File(span=span, statements=(header,), comments=())


class _Merger:
    """Merges the files of one load. Each file is merged once, however many others extend it."""

    def __init__(self, finder: Finder, scope: Scope, without: Collection[Path | None]) -> None:
        self._finder, self._scope, self._without = finder, scope, without
        self._done: dict[Path, Merged] = {}
        self._found: dict[tuple[str, bool], Source] = {}
        # The files that are waiting for their parents, the ruleset's own first.
        self._chain: list[Source] = []

    def may_use_cache(self, *sources: Source) -> bool:
        """Whether all are shipped, and no earlier mistake or skipped entry bears on their merge."""
        is_plain = not self._scope.diagnostics and not self._without
        return is_plain and all(source.built_in for source in sources)

    def alone(self, source: Source, is_game: bool, with_tests: bool = False) -> Merged:
        """Merge a file with its ancestors, as if it were loaded by itself. The result is shared.

        `is_game` is false within a house rule of a list. A list's game is merged before its house
        rules, so a file that they share counts as the game's.
        """
        if source.path in self._done:
            return self._done[source.path]
        if source.built_in and not with_tests:
            file, diagnostics = _shipped_file(source.name, source.text, source.path)
        else:
            file, diagnostics = read(source, with_tests)
        self._scope.report(*diagnostics)
        header_of(file, self._scope)  # A missing header is reported before the parents' mistakes.
        self._chain.append(source)
        parents = tuple(self._parents(file, is_game))
        self._chain.pop()
        merged = None
        if self.may_use_cache(source) and not with_tests:
            merged = _cached(_Merger.shipped_over_parents, file.span.source, parents, is_game)
        merged = merged or self.over_parents(file, parents, is_game)
        if source.path:
            self._done[source.path] = merged
        return merged

    def shipped_over_parents(self, source: Source, parents: _Parents, is_game: bool) -> Merged:
        """The same as `over_parents`, from a source, which is a far quicker key than a file."""
        file, _ = _shipped_file(source.name, source.text, source.path)
        return self.over_parents(file, parents, is_game)

    def over_parents(self, file: s.File, parents: _Parents, is_game: bool) -> Merged:
        below = self.listed(parents, is_game) if parents else Merged(header_of(file, self._scope))
        below.parents |= {span: parent.layers[-1].file for parent, span in parents}
        return self.laid_over(below, file, is_game)

    def as_list(self, *entries: Merged) -> Merged:
        """Merge a list that no file holds, such as `classic+salvo`."""
        merged = self.listed([(entry, entry.header.span) for entry in entries], is_game=True)
        return self.laid_over(merged, file_for([entry.header for entry in entries]), is_game=True)

    def listed(self, entries: Sequence[tuple[Merged, Span]], is_game: bool) -> Merged:
        """Lay the later entries over a copy of the first. Each comes with where it is named."""
        (game, _), *later = entries
        merged, rules = game.copy(), []
        for entry, span in later:
            name, is_broken = entry.header.name.word, "extends" in self._scope.doubts.statements
            if len(entry.layers) == 1 and not is_broken:
                message = f"`{name}` is a whole game, so it can only come first"
                hint = f"it extends nothing; choose it or `{game.header.name.word}` as the game"
                if entry.layers[0].source == game.layers[0].source:
                    hint = "leave it out here, since the list has it already"
                self._scope.report(Diagnostic.at(span, message, hint))
            elif entry.layers[-1].source.path not in self._without:
                rules.append(entry)
        if rules:
            combine(merged, rules, self._scope, is_game)
            merged.lists.append(list(map(_entry, (game, *rules))))
        return merged

    def laid_over(self, merged: Merged, file: s.File, is_game: bool) -> Merged:
        """Lay the file's own statements over `merged`, which this changes."""
        source, statements = file.span.source, statements_of(file, self._scope)
        Overlay(merged, self._scope, is_game).apply(statements, source)
        merged.file_states[source] = FileState(dict(merged.named), dict(merged.settings))
        below = frozenset(layer.source for layer in merged.layers)
        merged.layers.append(Layer(file, statements, below))
        return replace(merged, header=header_of(file, self._scope))

    def _parents(self, file: s.File, is_game: bool) -> list[tuple[Merged, Span]]:
        """The entries of the file's `extends`, each merged alone. Missing ones are reported."""
        lines = [node for node in file.statements if isinstance(node, s.Extends)]
        if len(lines) > 1:
            hint = "name them all in the first, with commas between them"
            self._give_up(RuleError.at(lines[1].span, "a ruleset has only one `extends`", hint))
            return []
        found = []
        for number, parent in enumerate(lines[0].parents if lines else ()):
            try:
                source = self._find(parent, number)
                found.append((self.alone(source, is_game and number == 0), parent.span))
            except RuleError as error:
                self._give_up(error)
                if number in (0, limits.ENTRIES):
                    break
        return found

    def _give_up(self, error: RuleError) -> None:
        self._scope.report(*error.diagnostics)
        self._scope.doubts.statements.add("extends")

    def _find(self, parent: s.Name | s.Text, number: int) -> Source:
        if number >= limits.ENTRIES:
            raise RuleError.at(
                parent.span, f"this list is past the limit of {limits.ENTRIES} entries"
            )
        try:
            if isinstance(parent, s.Name):
                found = self._named(parent.word, self._chain[-1])
            else:
                found = self._finder.relative(parent.value, self._chain[-1])
        except InputError as error:
            raise RuleError.at(parent.span, str(error)) from None
        if any(link.path == found.path for link in self._chain):
            names = " -> ".join(link.name for link in (*self._chain, found))
            raise RuleError.at(parent.span, f"`extends` goes round in a cycle: {names}")
        if len(self._chain) > limits.EXTENDS:
            message = f"this chain of `extends` is longer than the limit of {limits.EXTENDS}"
            raise RuleError.at(parent.span, message)
        return found

    def _named(self, name: str, asker: Source) -> Source:
        """Find a parent by name. House rules mostly extend one file, so the result is kept."""
        if asker.path is None or asker.path.stem == name:
            return self._finder.named(name, asker)
        if (key := (name, asker.built_in)) not in self._found:
            self._found[key] = self._finder.named(name, asker)
        return self._found[key]
