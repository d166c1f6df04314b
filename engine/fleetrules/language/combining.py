"""Merges a list such as `classic+salvo+mines`, and finds the entries that clash.

The first entry is the game. The others, its house rules, are laid over it all at once. Two of them
*clash* if they say different things of one setting, name or event.

extends.py has already merged each entry alone, and nothing here changes what its files say to each
other: a file overrules those that it extends, and an entry's lines keep their order. What is left
of the entries must then agree, and statements that use `inherited` are applied on top of that, in
the order of the list.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from fleetrules.language import inherited
from fleetrules.language.merged import Clash, Layer, Merged, Subject, subject_of
from fleetrules.language.overlay import Overlay
from fleetrules.language.printer import Printer
from fleetrules.language.scope import Scope
from fleetrules.model import syntax as s
from fleetrules.spans import Diagnostic, Source

T = TypeVar("T", bound=Hashable)


class _Statement(NamedTuple):
    """A statement of a house rule, with the file that it stands in."""

    node: s.Node
    layer: Layer


def combine(game: Merged, entries: Sequence[Merged], scope: Scope, is_game: bool = True) -> None:
    """Change `game` by what each entry adds to its own base game. `is_game` is as in `Overlay`."""
    layers, overlay = _new_layers(game, entries), Overlay(game, scope, is_game)
    for entry in entries:
        game.file_states |= {
            file: entry.file_states[file] for file in entry.file_states if file in layers
        }
        game.parents |= entry.parents
    statements = [
        _Statement(node, layer)
        for layer in layers.values()
        for node in layer.statements
        if not isinstance(node, s.On | s.Test | s.Claim)
    ]
    for node, _ in statements:
        if isinstance(node, s.Broken | s.Block):
            overlay.add(node, {})
    _drop(statements, game, overlay)
    rivals = _add_settings_and_names(statements, game, overlay)
    overlay.forget_doubted(layers)
    rivals |= _add_lines(entries, layers, overlay)
    game.layers += layers.values()
    game.clashes |= {subject: _clash(nodes, entries, layers) for subject, nodes in rivals.items()}


def _new_layers(game: Merged, entries: Sequence[Merged]) -> dict[Source, Layer]:
    """The files that the entries add, each once, and each after those that it extends."""
    applied = {layer.source for layer in game.layers}
    chains = [
        [each for each in entry.layers[1:] if each.source not in applied] for entry in entries
    ]
    found: dict[Source, Layer] = {}
    for layer in (layer for chain in chains for layer in chain):
        below = found.get(layer.source, layer).below | layer.below | applied
        found[layer.source] = layer._replace(below=below)
    files = [[layer.source for layer in chain] for chain in chains]
    return {file: found[file] for file in _interleaved(files, list(found).index)}


def _interleaved(sequences: Iterable[Sequence[T]], priority: Callable[[T], Any]) -> list[T]:
    """The items of all the sequences, each once, and those of each sequence in its order.

    Where that leaves a choice, or two sequences disagree, the lowest `priority` comes first.
    """
    waiting = [dict.fromkeys(sequence) for sequence in sequences]
    found: list[T] = []
    while waiting := [items for items in waiting if items]:
        heads = [next(iter(items)) for items in waiting]
        free = [h for h in heads if heads.count(h) == sum(h in items for items in waiting)]
        found.append(min(free or heads, key=priority))
        for items in waiting:
            items.pop(found[-1], None)
    return found


# Settings and names.


def _overrules(upper: _Statement, lower: _Statement) -> bool:
    return lower.layer.source in upper.layer.below and upper.layer.source not in lower.layer.below


def _drop(statements: Sequence[_Statement], game: Merged, overlay: Overlay) -> None:
    """Apply the `drop` statements. A name that only another entry gives may be dropped too."""
    # A name that is dropped once joins these, since several entries may drop it.
    may_be_absent = {
        each.node.name.word
        for each in statements
        if isinstance(each.node, s.Named) and not _inherits(each, game)
    }
    for node, layer in statements:
        if isinstance(node, s.Drop) and node.is_event:
            event = node.name.word
            overlay.drop_lines(event)
            if event not in {*game.events, *may_be_absent, *game.file_states[layer.source].named}:
                overlay.add(node, {})  # It is misspelt, which the overlay reports.
        elif isinstance(node, s.Drop):
            if node.name.word in game.named or node.name.word not in may_be_absent:
                overlay.add(node, {})
            may_be_absent.add(node.name.word)


def _grouped(
    statements: Sequence[_Statement], game: Merged
) -> tuple[dict[Subject | None, list[_Statement]], list[_Statement]]:
    """The statements that give or drop a subject outright, and those that use `inherited`.

    The subjects are in the order in which they are given, which for kinds is that of the fleet.
    """
    drops = [
        each for each in statements if isinstance(each.node, s.Drop) and not each.node.is_event
    ]
    outright: dict[Subject | None, list[_Statement]] = defaultdict(list)
    building: list[_Statement] = []
    for each in (each for each in statements if isinstance(each.node, s.Setting | s.Named)):
        subject = subject_of(each.node)
        if any(subject_of(drop.node) == subject and _overrules(drop, each) for drop in drops):
            continue
        if _inherits(each, game):
            building.append(each)
        else:
            outright[subject].append(each)
    for drop in drops:
        # A file that drops a name and gives it anew is held to the latter.
        group = outright[subject_of(drop.node)]
        if all(each.layer is not drop.layer for each in group):
            group.append(drop)
    return outright, building


def _add_settings_and_names(
    statements: Sequence[_Statement], game: Merged, overlay: Overlay
) -> dict[Subject, list[s.Node]]:
    """Add the settings and the names. Return the statements that disagree, by their subject."""
    outright, building = _grouped(statements, game)

    def stands(each: _Statement) -> bool:
        return not any(_overrules(other, each) for other in outright.get(subject_of(each.node), ()))

    rivals: dict[Subject, list[s.Node]] = {}
    for subject, group in outright.items():
        # If no statement stands, their files overrule each other in a circle.
        versions = _distinct([each.node for each in list(filter(stands, group)) or group])
        if not isinstance(versions[0], s.Drop):
            overlay.add(versions[0], game.file_states[versions[0].span.source].named)
        if subject and len(versions) > 1:
            rivals[subject] = versions
    for node, layer in filter(stands, building):
        # A setting in a clash has no value to build on, and whatever decides it replaces this too.
        if isinstance(node, s.Kind) or subject_of(node) not in rivals:
            overlay.add(node, game.file_states[layer.source].named)
    return rivals


def _inherits(statement: _Statement, game: Merged) -> bool:
    return inherited.is_used(statement.node, game.file_states[statement.layer.source].named)


def _distinct(nodes: Sequence[s.Node]) -> list[s.Node]:
    """The statements without repeats. Two are the same if `fmt` prints them alike.

    A declaration without a text is also a repeat of one that differs only in having a text.
    """
    if len(nodes) < 2:
        return list(nodes)
    found: dict[str, s.Node] = {}
    for node in nodes:
        found.setdefault(Printer().line(node), node)
    for node in nodes:
        if isinstance(node, s.Described) and node.text:
            found.pop(Printer().line(node.model_copy(update={"text": None})), None)
    return list(found.values())


# Lines.


def _add_lines(
    entries: Sequence[Merged], layers: Mapping[Source, Layer], overlay: Overlay
) -> dict[Subject, list[s.Node]]:
    """Add the `on` lines. Return those without `if` that disagree, by their event."""
    lines = _lines_left(entries, layers)
    also = [line for line in lines if line.is_also]
    place = {file: number for number, file in enumerate(layers)}

    def priority(line: s.On) -> tuple[bool, bool, int]:
        """Lines with `if`, then those with `inherited`, then the rest; the later file's first."""
        return line.condition is None, line.is_last, -place[line.span.source]

    plain: list[s.On] = []
    rivals: dict[Subject, list[s.Node]] = {}
    for event in dict.fromkeys(line.event.word for line in lines):
        wanted = {line.span for line in lines if line.event.word == event and not line.is_also}
        of_entries = [[line for line in entry.lines if line.span in wanted] for entry in entries]
        tried = _interleaved(of_entries, priority)
        # Each file's first line that always ends the event. Its lines after that never run.
        ends: dict[Source, s.On] = {}
        for line in (line for line in tried if line.is_last):
            ends.setdefault(line.span.source, line)
        versions = _distinct(list(ends.values()))
        if len(versions) > 1:
            rivals["event", event] = versions[::-1]
        # If several files end the event with the same line, it is kept only once.
        repeating = {file for file, line in ends.items() if line not in versions}
        end = next((at for at, line in enumerate(tried) if line.is_last), len(tried))
        plain += [*tried[:end], *(on for on in tried[end:] if on.span.source not in repeating)]
    overlay.add_lines(plain, also)
    return rivals


def _lines_left(entries: Sequence[Merged], layers: Mapping[Source, Layer]) -> list[s.On]:
    """The lines of the new files, but for those that an entry drops or hides when it is alone."""
    lines = [n for layer in layers.values() for n in layer.statements if isinstance(n, s.On)]
    for entry in entries:
        kept = {line.span for line in entry.lines}
        lines = [on for on in lines if on.span in kept or on.span.source not in entry.file_states]
    return lines


# Clashes.


def _clash(
    nodes: Sequence[s.Node], entries: Sequence[Merged], layers: Mapping[Source, Layer]
) -> Clash:
    """Pair each statement with the name of its entry, or of its file if an entry has several."""
    files = [node.span.source for node in nodes]
    names = [next(e.header.name.word for e in entries if file in e.file_states) for file in files]
    if len(set(names)) < len(names):
        names = [layers[file].name for file in files]
    return tuple(zip(names, nodes, strict=True))


def report_clashes(clashes: Mapping[Subject, Clash], scope: Scope) -> None:
    """Report each clash at each of its statements, and suppress errors that follow from it."""
    for (sort, word), clash in clashes.items():
        if sort == "name":
            scope.doubts.names.add(word)
        what = f"`on {word}`" if sort == "event" else f"`{word}`"
        for number, (entry, node) in enumerate(clash):
            rival, other = clash[1] if number == 0 else clash[0]
            message = f"`{entry}` clashes with `{rival}`: they say different things of {what}"
            hint = (
                f"the other line is {other.span}; leave one of them out, or decide {what} in a "
                "file that extends both"
            )
            scope.report(Diagnostic.at(node.span, message, hint))
