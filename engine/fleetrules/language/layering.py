"""Works out how each file of a ruleset changes those below it, for `lint` and `diff`.

That is the names that it adds, the inherited `on` lines that it hides, and the values of the
settings in which it uses `inherited`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fleetrules.language.inherited import WORD
from fleetrules.language.merged import Layer, Merged
from fleetrules.language.printer import Printer
from fleetrules.language.symbols import SORTS
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Addition, Hiding
from fleetrules.model.words import EVENTS
from fleetrules.spans import Source


def written_out(merged: Merged) -> dict[str, str]:
    """The text of each setting that uses `inherited`, with that word replaced by its meaning."""
    settings = (node for node in merged.settings.values() if WORD in node.span.text)
    return {node.name.word: Printer().expression(node.value) for node in settings}


def additions(merged: Merged) -> Iterator[Addition]:
    """The names that are new in the ruleset's own file, or in an entry of a list."""
    sources = {entry.source for entries in merged.lists for entry in entries}
    for layer in merged.layers[1:]:
        if layer.source not in sources and layer is not merged.layers[-1]:
            continue
        below = (node for lower in _below(layer, merged.layers) for node in lower.statements)
        known = {node.name.word for node in below if isinstance(node, s.Named)}
        nodes = [node for node in merged.named.values() if node.name.word not in known]
        # If the file has the kind when it is loaded alone, the name is no misspelling, even though
        # this game lacks the kind.
        alone = merged.file_states[layer.source].named
        nodes += [node for node in merged.passed_over if node.name.word not in alone]
        for node in nodes:
            if node.span.source is layer.source:
                yield Addition(
                    span=node.span,
                    name=node.name.word,
                    sort=SORTS[type(node)],
                    below=layer.below,
                    is_passed_over=merged.named.get(node.name.word) is not node,
                )


def _below(layer: Layer, layers: Sequence[Layer]) -> list[Layer]:
    return [lower for lower in layers if lower.source in layer.below]


class _Lines(NamedTuple):
    """What the files say of one event."""

    # By file, in the order of the layers.
    written: dict[Source, list[s.On]]
    # The files that drop the event's lines.
    dropping: list[Layer]


def hidings(merged: Merged) -> Iterator[Hiding]:
    """The `on` lines in force that have no `if`, and so keep inherited effects from running."""
    layers = {layer.source: layer for layer in merged.layers}
    events: dict[str, _Lines] = defaultdict(lambda: _Lines({}, []))
    for layer in merged.layers:
        for node in layer.statements:
            if isinstance(node, s.On):
                events[node.event.word].written.setdefault(layer.source, []).append(node)
            elif isinstance(node, s.Drop) and (node.is_event or node.name.word not in EVENTS):
                events[node.name.word].dropping.append(layer)
    last_lines = {line.event.word: line for line in reversed(merged.lines) if line.is_last}
    for event, line in last_lines.items():
        layer, lines = layers[line.span.source], events[event]
        if any(layer is dropping for dropping in lines.dropping):
            continue
        hidden = _inherited(layer, lines, layers)
        can_be_dropped = bool(hidden)
        own = lines.written[layer.source]
        if event == "sunk":
            # A sinking falls back on `on hit`. So does a defeat, but no effect outlasts the game.
            own = [*own, *(on for on in events["hit"].written.get(layer.source, ()) if on.is_also)]
            if not any(other.is_last for other in hidden):
                hidden += _inherited(layer, events["hit"], layers)
        if effects := tuple(_not_given_again(hidden, own)):
            yield Hiding(span=line.span, event=event, effects=effects, can_drop=can_be_dropped)


def _inherited(layer: Layer, lines: _Lines, layers: dict[Source, Layer]) -> list[s.On]:
    """The plain lines of the files below, as far as they would be tried without this file."""
    found: list[s.On] = []
    gone = {source for dropping in lines.dropping for source in dropping.below}
    for source in reversed(lines.written):
        if source in layer.below and source not in gone:
            for line in (line for line in lines.written[source] if not line.is_also):
                found.append(line)
                if line.is_last:
                    gone |= layers[source].below
                    break
    return found


def _not_given_again(hidden: Sequence[s.On], own: Sequence[s.On]) -> Iterator[s.Option]:
    """The actions of the hidden lines that the file's `own` lines do not repeat, but for `say`.

    An action is repeated by one of the same sort, with the same condition or with none.
    """
    given = {(_condition(line), _effect(action)) for line in own for action in line.actions}
    for line in hidden:
        for action in (each for each in line.actions if each.word not in ("say", WORD)):
            if not given & {("", _effect(action)), (_condition(line), _effect(action))}:
                yield action


def _condition(line: s.On) -> str:
    return Printer().expression(line.condition) if line.condition else ""


def _effect(action: s.Option) -> str:
    """What an action does, where `set` and `roll` do the same: they change their variable."""
    return f"set {action.values[0].span.text}" if action.word in ("set", "roll") else action.word
