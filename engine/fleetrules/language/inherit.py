"""Follows `extends` and merges the files, parents first, into one set of declarations."""

from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from fleetrules import limits
from fleetrules.errors import InputError, RuleError, Source, Span, choices, suggest
from fleetrules.language.builder import parse
from fleetrules.language.scope import Scope
from fleetrules.language.sources import Finder
from fleetrules.model import syntax as s
from fleetrules.model.words import BUILT_IN_RULES, EVENTS, RESERVED

N = TypeVar("N", bound=s.Named)
SETTINGS = {
    "board": (
        *("width", "height", "columns", "rows", "call", "origin"),
        *("land", "water", "hit", "missed"),
    ),
    "adjacency": ("touch", "gap"),
    "shots": ("per_turn", "repeat", "announce", "defeat", "limit", "score", "equal_turns"),
}
SORTS: dict[type[s.Named], str] = {
    s.Kind: "ship kind",
    s.Param: "param",
    s.Region: "region",
    s.Weapon: "weapon",
    s.Rule: "rule",
    s.Claim: "claim",
}


@dataclass
class Merged:
    header: s.Header
    named: dict[str, s.Named] = field(default_factory=dict)
    settings: dict[str, s.Setting] = field(default_factory=dict)
    lines: list[s.On] = field(default_factory=list)
    tests: list[s.Test] = field(default_factory=list)
    blocks: dict[str, Span] = field(default_factory=dict)
    # The settings as they stood after each file, for the labels in force there.
    history: dict[Source, dict[str, s.Setting]] = field(default_factory=dict)

    def of(self, sort: type[N]) -> list[N]:
        return [node for node in self.named.values() if isinstance(node, sort)]


def merge(source: Source, finder: Finder, scope: Scope) -> Merged:
    files = _ancestry(source, finder)
    merged = Merged(_header(files[0]))
    for file in reversed(files):
        _Overlay(merged, scope).apply(file)
        merged.history[file.span.source] = dict(merged.settings)
    return merged


def _header(file: s.File) -> s.Header:
    if not file.statements or not isinstance(file.statements[0], s.Header):
        span = file.statements[0].span if file.statements else Span(file.span.source, 0, 0)
        raise RuleError.at(span, "a rule file starts with `ruleset NAME`")
    return file.statements[0]


def _ancestry(source: Source, finder: Finder) -> list[s.File]:
    files = [parse(source)]
    while True:
        _header(files[-1])
        lines = [node for node in files[-1].statements if isinstance(node, s.Extends)]
        if not lines:
            return files
        if len(lines) > 1:
            raise RuleError.at(lines[1].span, "a ruleset can extend only one other")
        parent, asker = lines[0].parent, files[-1].span.source
        try:
            if isinstance(parent, s.Name):
                found = finder.named(parent.word, asker)
            else:
                found = finder.relative(parent.value, asker)
        except InputError as error:
            raise RuleError.at(parent.span, str(error)) from None
        chain = [file.span.source for file in files]
        if any(link.path == found.path for link in chain):
            names = " -> ".join(link.name for link in (*chain, found))
            raise RuleError.at(parent.span, f"`extends` goes round in a cycle: {names}")
        if len(files) > limits.EXTENDS:
            message = f"this chain of `extends` is longer than the limit of {limits.EXTENDS}"
            raise RuleError.at(parent.span, message)
        files.append(parse(found))


class _Overlay:
    """Lays one file over what its parents said."""

    def __init__(self, merged: Merged, scope: Scope) -> None:
        self._merged = merged
        self._scope = scope
        self._seen: dict[tuple[str, str], Span] = {}
        self._lines: list[s.On] = []

    def apply(self, file: s.File) -> None:
        merged = self._merged
        merged.named = {k: v for k, v in merged.named.items() if not isinstance(v, s.Claim)}
        merged.tests = []
        # Drops come first wherever they stand, since they speak only of what is inherited.
        for node in sorted(file.statements[1:], key=lambda node: not isinstance(node, s.Drop)):
            if isinstance(node, s.Block):
                merged.blocks[node.word] = node.span
                for entry in node.entries:
                    self._scope.attempt(partial(self._add, entry, node.word))
            else:
                self._scope.attempt(partial(self._add, node, ""))
        closed = {line.event.word for line in self._lines if line.condition is None}
        merged.lines = self._lines + [on for on in merged.lines if on.event.word not in closed]

    def _once(self, space: str, word: str, name: s.Name) -> None:
        if (earlier := self._seen.setdefault((space, word), name.span)) != name.span:
            hint = f"`{earlier.text}` is on line {earlier.line}"
            twice = f"`{word}` is given twice" if earlier.text == name.word else ""
            raise RuleError.at(name.span, twice or "give `touch` or `gap`, not both", hint)

    def _add(self, node: s.Node, block: str) -> None:
        merged = self._merged
        match node:
            case s.Header():
                raise RuleError.at(node.span, "a file holds only one `ruleset`")
            case s.Test():
                merged.tests.append(node)
            case s.Drop(name=name, is_event=True):
                kept = [line for line in merged.lines if line.event.word != _event(name)]
                if len(kept) == len(merged.lines):
                    raise RuleError.at(name.span, f"no `on {_event(name)}` line is inherited")
                merged.lines = kept
            case s.Drop(name=name):
                if not merged.named.pop(name.word, None):
                    hint = suggest(name.word, merged.named)
                    if name.word == "adjacency":
                        hint = "write `adjacency { touch: anywhere }`"
                    raise RuleError.at(name.span, f"nothing named `{name.word}` is inherited", hint)
            case s.On(event=event):
                _event(event)
                self._lines.append(node)
            case s.Named(name=name):
                if name.word in RESERVED or name.word in BUILT_IN_RULES:
                    message = f"`{name.word}` is a reserved word of the language"
                    raise RuleError.at(name.span, message, "choose another name")
                self._once("name", name.word, name)
                if type(old := merged.named.get(name.word, node)) is not type(node):
                    message = f"`{name.word}` is the name of an inherited {SORTS[type(old)]}"
                    hint = f"choose another name, or add `drop {name.word}`"
                    raise RuleError.at(name.span, message, hint)
                merged.named[name.word] = node
            case s.Setting(name=name):
                if name.word not in SETTINGS[block]:
                    homes = [f"it belongs in `{b}`" for b in SETTINGS if name.word in SETTINGS[b]]
                    hint = homes[0] if homes else choices(name.word, SETTINGS[block])
                    raise RuleError.at(name.span, f"`{block}` has no setting `{name.word}`", hint)
                self._once(block, "touch" if block == "adjacency" else name.word, name)
                if block == "adjacency":
                    merged.settings.pop("gap" if name.word == "touch" else "touch", None)
                merged.settings[name.word] = node


def _event(name: s.Name) -> str:
    if name.word not in EVENTS:
        raise RuleError.at(name.span, f"no event named `{name.word}`", choices(name.word, EVENTS))
    return name.word
