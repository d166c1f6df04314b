"""Lays the later entries of a list over its game, all at once, and finds those that clash.

The order of the entries hardly counts. For each subject, a file overrules those that it extends.
What is then left must agree, and what uses `inherited` is laid over that in the list's order.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fleetrules.language import inherited
from fleetrules.language.merged import Clash, Layer, Merged, Subject, subject_of
from fleetrules.language.overlay import Overlay
from fleetrules.language.printer import Printer
from fleetrules.language.scope import Scope
from fleetrules.model import syntax as s
from fleetrules.model.words import EVENTS
from fleetrules.spans import Diagnostic, Source


class _Said(NamedTuple):
    """A statement, with its file and the name of the entry that brought it."""

    node: s.Node
    layer: Layer
    entry: str


def combine(game: Merged, entries: Sequence[Merged], scope: Scope) -> None:
    """Change the game by what each entry says above the file at its root."""
    layers, names = _new_layers(game, entries)
    for entry in entries:
        game.history |= {k: v for k, v in entry.history.items() if k in names}
        game.parents |= entry.parents
    said = [_Said(node, each, names[each.source]) for each in layers for node in each.statements]
    said = [each for each in said if not isinstance(each.node, s.Test | s.Claim)]
    drops = [each for each in said if _dropped_event(each.node)]
    # A line is no longer there if a file above its own drops it.
    said = [each for each in said if not any(_drops(drop, each) for drop in drops)]
    by_subject: dict[Subject, list[_Said]] = defaultdict(list)
    overlay, clashes = Overlay(game, scope), {}
    for each in said:
        if subject := subject_of(each.node):
            by_subject[subject].append(each)
        elif isinstance(each.node, s.Broken | s.Block):
            overlay.add(each.node, {})
        elif event := _dropped_event(each.node):
            overlay.drop_lines(event)
    for subject, group in by_subject.items():
        own = [each for each in group if not _builds_on_others(each, game)]
        standing = [each for each in group if not any(_overrules(other, each) for other in own)]
        deciding = _last_of_each_file([each for each in standing if each in own])
        if rival := next((each for each in deciding if not _agree(each, deciding[0])), None):
            clashes[subject] = Clash(*((each.entry, each.node) for each in (deciding[0], rival)))
        if subject[0] == "name" and any(isinstance(each.node, s.Drop) for each in own):
            _drop(subject[1], group, game, overlay)
        for each in [*deciding[:1], *(each for each in standing if each not in own)]:
            if not isinstance(each.node, s.Drop):
                overlay.add(each.node, game.history[each.layer.source].named)
    overlay.forget_doubted(names)
    lines = [each for each in said if isinstance(each.node, s.On)]
    also = [each.node for each in lines if isinstance(each.node, s.On) and each.node.is_also]
    overlay.add_lines(_in_order_of_trying(layers, lines), also)
    game.layers += layers
    game.clashes |= clashes


def _new_layers(game: Merged, entries: Sequence[Merged]) -> tuple[list[Layer], dict[Source, str]]:
    """The files that the entries add, each once, and the name of the first entry that has it."""
    applied = {layer.source for layer in game.layers}
    found: dict[Source, Layer] = {}
    names: dict[Source, str] = {}
    for entry in entries:
        for layer in entry.layers[1:]:
            if layer.source not in applied:
                below = found.get(layer.source, layer).below | layer.below | applied
                found[layer.source] = layer._replace(below=below)
                names.setdefault(layer.source, entry.header.name.word)
    return list(found.values()), names


def _overrules(upper: _Said, lower: _Said) -> bool:
    return lower.layer.source in upper.layer.below and upper.layer.source not in lower.layer.below


def _builds_on_others(said: _Said, game: Merged) -> bool:
    return inherited.is_used(said.node, game.history[said.layer.source].named)


def _last_of_each_file(group: Sequence[_Said]) -> list[_Said]:
    """What each file comes to. It may drop a name and give it anew, or have a line to spare."""
    found: dict[Source, _Said] = {}
    for each in sorted(group, key=lambda each: isinstance(each.node, s.Drop)):
        found.setdefault(each.layer.source, each)
    return list(found.values())


def _agree(first: _Said, second: _Said) -> bool:
    return first is second or Printer().line(first.node) == Printer().line(second.node)


def _dropped_event(node: s.Node) -> str | None:
    """The event whose lines the statement drops. Those of a weapon or a move go with its name."""
    if isinstance(node, s.Drop) and (node.is_event or node.name.word not in EVENTS):
        return node.name.word
    return None


def _drops(drop: _Said, other: _Said) -> bool:
    is_line = isinstance(other.node, s.On) and other.node.event.word == _dropped_event(drop.node)
    return is_line and _overrules(drop, other)


def _drop(name: str, group: Sequence[_Said], game: Merged, overlay: Overlay) -> None:
    """The game need not have the name if the file that drops it has it from another, or anew."""
    drop = next(each for each in group if isinstance(each.node, s.Drop))
    is_given = any(not isinstance(each.node, s.Drop) for each in group)
    if name in game.named or not is_given:
        overlay.add(drop.node, {})


def _in_order_of_trying(layers: Sequence[Layer], lines: Sequence[_Said]) -> list[s.On]:
    """The plain lines: first those with `if`, then those with `inherited`, and then the others.

    Within each of the three, the later entry's come first. But no line passes one for the same
    event that its own entry tries before it, so that an entry means what it does alone.
    """
    ranked: list[tuple[int, s.On, _Said]] = []
    for layer in reversed(layers):
        for each in lines:
            line = each.node
            if each.layer is not layer or not isinstance(line, s.On) or line.is_also:
                continue
            before = [
                (rank, other, said)
                for rank, other, said in ranked
                if other.event.word == line.event.word
                and (said.layer is layer or _overrules(said, each))
            ]
            if not any(other.is_last and said.layer is not layer for _, other, said in before):
                own_rank = 0 if line.condition else 1 if line.inherits else 2
                ranked.append((max([own_rank, *(rank for rank, _, _ in before)]), line, each))
    found: list[s.On] = []
    closers: dict[str, Source] = {}
    for _, line, _ in sorted(ranked, key=lambda each: each[0]):
        # Another entry's last line for the event says the same, or else the two clash.
        if closers.get(line.event.word, line.span.source) is line.span.source:
            found.append(line)
            if line.is_last:
                closers[line.event.word] = line.span.source
    return found


def report_clashes(clashes: Mapping[Subject, Clash], scope: Scope) -> None:
    """Report each at both of its lines. What rests on a name in a clash is not blamed as well."""
    for (sort, word), clash in clashes.items():
        if sort == "name":
            scope.doubts.names.add(word)
        what = f"`on {word}`" if sort == "event" else f"`{word}`"
        for (entry, node), (rival, other) in (clash, reversed(clash)):
            message = f"`{entry}` clashes with `{rival}`: they say different things of {what}"
            hint = (
                f"the other line is {other.span}; leave one of them out, or decide {what} in a "
                "file that extends both"
            )
            scope.report(Diagnostic.at(node.span, message, hint))
