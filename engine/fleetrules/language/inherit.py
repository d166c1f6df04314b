"""Follows `extends` and merges the files, parents first, into one set of declarations."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from fleetrules import limits
from fleetrules.errors import InputError, RuleError
from fleetrules.language.recovery import read
from fleetrules.language.scope import Scope
from fleetrules.language.slips import NO_HEADER
from fleetrules.language.sources import Finder
from fleetrules.language.symbols import SORTS
from fleetrules.model import syntax as s
from fleetrules.model.words import BLOCKS, BUILT_IN_RULES, EVENTS, RESERVED, SETTINGS
from fleetrules.spans import Diagnostic, Source, Span
from fleetrules.wording import choices, nearest

N = TypeVar("N", bound=s.Named)
# Options that a colon turns into settings: whose they are, and how they are written.
_OPTIONS = {
    "uses": ("a weapon's", "uses 2"),
    "aim": ("a weapon's", "aim edge"),
    "range": ("a move's", "range 2"),
}
_INSTEAD_OF_DROPPING = {
    "board": "give its settings other values, as in `board { width: 8 }`",
    "fleet": "write a `drop` for each kind",
    "shots": "drop its lines by event, as in `drop on hit`, or give its settings other values",
}


class State(NamedTuple):
    """What stood after one file of the chain."""

    named: dict[str, s.Named]
    settings: dict[str, s.Setting]


@dataclass
class Merged:
    header: s.Header
    # The ruleset's own file, and then its ancestors.
    files: list[s.File]
    named: dict[str, s.Named] = field(default_factory=dict)
    settings: dict[str, s.Setting] = field(default_factory=dict)
    lines: list[s.On] = field(default_factory=list)
    tests: list[s.Test] = field(default_factory=list)
    blocks: dict[str, Span] = field(default_factory=dict)
    # The names that the last file gives and that its parents did not.
    added: list[str] = field(default_factory=list)
    # Parents first. A file's own labels and names are those that stood after it.
    history: dict[Source, State] = field(default_factory=dict)
    # The name in each `drop` with what it drops, and each replaced name with what replaces it.
    mentions: list[tuple[s.Name, s.Named]] = field(default_factory=list)

    def of(self, sort: type[N]) -> list[N]:
        return [node for node in self.named.values() if isinstance(node, sort)]

    @property
    def events(self) -> list[str]:
        """What may follow `on`."""
        return [*EVENTS, *(node.name.word for node in (*self.of(s.Weapon), *self.of(s.Move)))]


def merge(source: Source, finder: Finder, scope: Scope) -> Merged:
    files = _ancestry(source, finder, scope)
    merged = Merged(_header(files[0], scope), files)
    for file in reversed(files):
        inherited = set(merged.named)
        _Overlay(merged, scope).apply(file)
        merged.added = [name for name in merged.named if name not in inherited]
        merged.history[file.span.source] = State(dict(merged.named), dict(merged.settings))
    return merged


def _header(file: s.File, scope: Scope) -> s.Header:
    """The file's header. One that is missing is reported, and another stands in for it."""
    first = file.statements[0] if file.statements else None
    if isinstance(first, s.Header):
        return first
    span = first.span if first else Span(file.span.source, 0, 0)
    if not isinstance(first, s.Broken):
        scope.report(Diagnostic.at(span, NO_HEADER))
    scope.doubts.statements.add("ruleset")
    return s.Header(span=span, name=s.Name(span=span, word=""), text=None)


def _ancestry(source: Source, finder: Finder, scope: Scope) -> list[s.File]:
    files: list[s.File] = []
    found: Source | None = source
    while found:
        file, diagnostics = read(found)
        scope.report(*diagnostics)
        _header(file, scope)
        files.append(file)
        try:
            found = _parent(files, finder)
        except RuleError as error:
            scope.report(*error.diagnostics)
            scope.doubts.statements.add("extends")
            break
    return files


def _parent(files: list[s.File], finder: Finder) -> Source | None:
    """What the last of the files extends."""
    lines = [node for node in files[-1].statements if isinstance(node, s.Extends)]
    if not lines:
        return None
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
    return found


class _Overlay:
    """Lays one file over what its parents said."""

    def __init__(self, merged: Merged, scope: Scope) -> None:
        self._merged = merged
        self._scope = scope
        self._seen: dict[tuple[str, str], Span] = {}
        self._lines: list[s.On] = []
        self._has_header = False

    def apply(self, file: s.File) -> None:
        merged = self._merged
        merged.named = {k: v for k, v in merged.named.items() if not isinstance(v, s.Claim)}
        merged.tests = []
        entries: list[tuple[s.Node, str]] = []
        for node in file.statements:
            if isinstance(node, s.Block):
                merged.blocks[node.word] = node.span
                entries += [(entry, node.word) for entry in node.entries]
            else:
                entries.append((node, ""))
        entries.sort(key=lambda entry: _precedence(entry[0]))
        for node, block in entries:
            try:
                self._add(node, block)
            except RuleError as error:
                self._scope.report(*error.diagnostics)
                self._doubt(node, block)
        self._forget_doubted(file.span.source)
        plain = [line for line in self._lines if not line.is_also]
        closed = {line.event.word for line in plain if line.condition is None}
        kept = [line for line in merged.lines if line.is_also or line.event.word not in closed]
        merged.lines = plain + kept + [line for line in self._lines if line.is_also]

    def _doubt(self, refused: s.Node, block: str) -> None:
        doubts = self._scope.doubts
        if block:
            doubts.statements.add(block)
        if isinstance(refused, s.Named):
            doubts.names.add(refused.name.word)
        elif isinstance(refused, s.Drop) and refused.is_event:
            doubts.statements.add("shots")
        elif isinstance(refused, s.Drop):
            doubts.names.update(filter(None, [nearest(refused.name.word, self._merged.named)]))

    def _forget_doubted(self, source: Source) -> None:
        """Leave out what the file's mistakes may have been meant to replace or drop."""
        merged, doubts = self._merged, self._scope.doubts
        for name in doubts.names & merged.named.keys():
            if merged.named[name].span.source is not source:
                del merged.named[name]
        for block in filter(doubts.may_change, SETTINGS):
            for name in merged.settings.keys() & SETTINGS[block]:
                if merged.settings[name].span.source is not source:
                    del merged.settings[name]
        if doubts.may_change("shots"):
            merged.lines = []

    def _once(self, space: str, word: str, name: s.Name) -> None:
        if (earlier := self._seen.setdefault((space, word), name.span)) != name.span:
            hint = f"`{earlier.text}` is on line {earlier.line} too"
            twice = f"`{word}` is given twice" if earlier.text == name.word else ""
            raise RuleError.at(name.span, twice or "give `touch` or `gap`, not both", hint)

    def _add(self, node: s.Node, block: str) -> None:
        merged, doubts = self._merged, self._scope.doubts
        match node:
            case s.Broken():
                doubts.names |= node.names
                doubts.statements |= node.statements
                if node.kind:
                    doubts.kinds[node.kind.word] = node.kind.span
            case s.Header() if self._has_header:
                raise RuleError.at(node.span, "a file holds only one `ruleset`")
            case s.Header():
                self._has_header = True
            case s.Test():
                merged.tests.append(node)
            case s.Drop(name=name, is_event=True):
                if not self._drop_lines(name.word) and not doubts.may_change("shots"):
                    if name.word not in merged.events:
                        raise unknown_event(name, merged)
                    raise RuleError.at(name.span, f"no `on {name.word}` line is inherited")
            case s.Drop(name=name):
                if dropped := merged.named.pop(name.word, None):
                    merged.mentions.append((name, dropped))
                    if name.word not in EVENTS:
                        self._drop_lines(name.word)
                elif not doubts.may_give(name.word):
                    raise RuleError.at(name.span, *self._why_not_dropped(name.word))
            case s.On():
                self._lines.append(node)
            case s.Named(name=name):
                if name.word in RESERVED or name.word in BUILT_IN_RULES:
                    message = f"`{name.word}` is a reserved word of the language"
                    raise RuleError.at(name.span, message, "choose another name")
                self._once("name", name.word, name)
                old = merged.named.get(name.word, node)
                if type(old) is not type(node) and name.word not in doubts.names:
                    message = f"`{name.word}` is the name of an inherited {SORTS[type(old)]}"
                    hint = f"choose another name, or add `drop {name.word}`"
                    raise RuleError.at(name.span, message, hint)
                if old is not node:
                    merged.mentions.append((old.name, node))
                merged.named[name.word] = node
            case s.Setting(name=name):
                if name.word not in SETTINGS[block]:
                    homes = [f"it belongs in `{b}`" for b in SETTINGS if name.word in SETTINGS[b]]
                    hint = homes[0] if homes else choices(name.word, SETTINGS[block])
                    if example := _OPTIONS.get(name.word):
                        hint = f"{example[0]} option has no colon, as in `{example[1]}`"
                    raise RuleError.at(name.span, f"`{block}` has no setting `{name.word}`", hint)
                self._once(block, "touch" if block == "adjacency" else name.word, name)
                if block == "adjacency":
                    merged.settings.pop("gap" if name.word == "touch" else "touch", None)
                merged.settings[name.word] = node

    def _drop_lines(self, event: str) -> bool:
        """Whether there were any."""
        before = self._merged.lines
        self._merged.lines = [line for line in before if line.event.word != event]
        return len(self._merged.lines) < len(before)

    def _why_not_dropped(self, word: str) -> tuple[str, str]:
        """The message and the hint for a `drop` of a word that names nothing inherited."""
        merged, absent = self._merged, f"nothing named `{word}` is inherited"
        if word in ("adjacency", *SETTINGS["adjacency"]):
            refused = f"`{word}` cannot be dropped: ships can never overlap"
            given = merged.settings.get("touch") or merged.settings.get("gap")
            if given is None or given.value.span.text in ("anywhere", "0"):
                return f"{refused}, and they may touch already", ""
            return refused, "to let them touch, write `adjacency { touch: anywhere }`"
        if word in BLOCKS:
            return f"the block `{word}` cannot be dropped as a whole", _INSTEAD_OF_DROPPING[word]
        if word in EVENTS:
            has_lines = any(line.event.word == word for line in merged.lines)
            return absent, f"write `drop on {word}`" if has_lines else ""
        for block, settings in SETTINGS.items():
            if word in settings:
                value = "none" if word in ("land", "wrap") else "…"
                hint = f"give it another value, as in `{block} {{ {word}: {value} }}`"
                return f"the setting `{word}` cannot be dropped", hint
        if not merged.history:
            return absent, "this ruleset extends no other"
        return absent, choices(word, merged.named)


def _precedence(node: s.Node) -> int:
    """Drops come early wherever they stand, since they speak only of what is inherited."""
    if isinstance(node, s.Drop):
        return 1 if node.is_event else 2
    return 0 if isinstance(node, s.Broken) else 3


def unknown_event(name: s.Name, merged: Merged) -> RuleError:
    hint = choices(name.word, merged.events)
    return RuleError.at(name.span, f"no event named `{name.word}`", hint)
