"""`Merged`: the statements of a ruleset's files, once each is laid over those that it extends.

It is still syntax. extends.py makes it, and every later pass reads it.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar

from fleetrules.model import syntax as s
from fleetrules.model.words import EVENTS
from fleetrules.spans import Source, Span

N = TypeVar("N", bound=s.Named)
# What two statements may both speak of: a "setting", a "name" or an "event", with its word.
Subject = tuple[str, str]


class FileState(NamedTuple):
    """The names and settings that a file has when it is loaded alone.

    Its places are read with the labels in these settings, whatever a child changes.
    """

    named: dict[str, s.Named]
    settings: dict[str, s.Setting]


class Layer(NamedTuple):
    """One file of a ruleset."""

    file: s.File
    # Its statements and the entries of its blocks, without those that have a mistake.
    statements: tuple[s.Node, ...]
    # The files that it is laid over, and so may overrule.
    below: frozenset[Source]

    @property
    def source(self) -> Source:
        return self.file.span.source

    @property
    def name(self) -> str:
        headers = (node.name.word for node in self.statements if isinstance(node, s.Header))
        return next(headers, self.source.name)


class Entry(NamedTuple):
    """One item of a list of rulesets."""

    name: str
    source: Source
    # The names of its file and of its ancestors', as messages give them.
    files: frozenset[str]


# Statements that all say different things of one subject, each with the name of its entry.
Clash = tuple[tuple[str, s.Node], ...]


@dataclass(eq=False)
class Merged:
    """The declarations, settings and `on` lines in force in a ruleset, and its files."""

    header: s.Header
    # Parents first, so the first is a whole game and the last is the ruleset's own file.
    layers: list[Layer] = field(default_factory=list)
    named: dict[str, s.Named] = field(default_factory=dict)
    settings: dict[str, s.Setting] = field(default_factory=dict)
    lines: list[s.On] = field(default_factory=list)
    tests: list[s.Test] = field(default_factory=list)
    # Where each block, such as `fleet`, is last written.
    blocks: dict[str, Span] = field(default_factory=dict)
    file_states: dict[Source, FileState] = field(default_factory=dict)
    # The name in each `drop` with what it drops, and each replaced name with what replaces it.
    mentions: list[tuple[s.Name, s.Named]] = field(default_factory=list)
    # Where each file after `extends` is named, and that file.
    parents: dict[Span, s.File] = field(default_factory=dict)
    # Each list of several entries that the game is made of, the innermost first.
    lists: list[list[Entry]] = field(default_factory=list)
    # The clashes that no later file or setting has decided so far.
    clashes: dict[Subject, Clash] = field(default_factory=dict)
    # What each `inherited` in a setting or a kind stands for.
    inherited: dict[Span, s.Node] = field(default_factory=dict)
    # The lines of `fleet` that are left out, since they inherit from a kind that is not there.
    passed_over: list[s.Kind] = field(default_factory=list)

    def copy(self) -> Self:
        parts: dict[str, Any] = {
            k: v.copy() for k, v in vars(self).items() if isinstance(v, list | dict)
        }
        return replace(self, **parts)

    @property
    def files(self) -> list[s.File]:
        """The ruleset's own file, and then its ancestors."""
        return [layer.file for layer in reversed(self.layers)]

    @property
    def all_settings(self) -> list[s.Setting]:
        """The settings in force, and those that each file has when alone. Each comes once."""
        groups = (self.settings, *(state.settings for state in self.file_states.values()))
        return list({id(node): node for group in groups for node in group.values()}.values())

    def of(self, sort: type[N]) -> list[N]:
        """The declarations of one class, such as all ship kinds."""
        return [node for node in self.named.values() if isinstance(node, sort)]

    @property
    def events(self) -> list[str]:
        """What may follow `on`."""
        return [*EVENTS, *(node.name.word for node in self.of(s.Tool))]


def subject_of(node: s.Node) -> Subject | None:
    """The setting or the name that the statement gives or drops."""
    match node:
        case s.Setting(name=name):
            return "setting", "touch" if name.word == "gap" else name.word
        case s.Named(name=name) | s.Drop(name=name, is_event=False):
            return "name", name.word
    return None
