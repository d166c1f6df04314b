"""Applies a file's statements on top of what it inherits, for `extends`, lists and settings.

A name or a setting replaces the old one, `drop` removes one, and `on` lines join the old lines.
"""

from collections import ChainMap
from collections.abc import Container, Iterable, Mapping, Sequence

from fleetrules.errors import RuleError
from fleetrules.language import inherited
from fleetrules.language.merged import Merged, subject_of
from fleetrules.language.scope import Scope
from fleetrules.language.symbols import SORTS
from fleetrules.model import syntax as s
from fleetrules.model.words import BLOCKS, EVENTS, SETTINGS
from fleetrules.spans import Source
from fleetrules.wording import choices, nearest

_INSTEAD_OF_DROPPING = {
    "board": "give its settings other values, as in `board { width: 8 }`",
    "fleet": "write a `drop` for each kind",
    "shots": "drop its lines by event, as in `drop on hit`, or give its settings other values",
}
_BLOCK_OF: dict[type[s.Node], str] = {
    s.Kind: "fleet",
    **dict.fromkeys((s.Var, s.Weapon, s.Move, s.Ability), "shots"),
}


class Overlay:
    """Applies statements to a `Merged`, which it changes in place, and reports any that fail.

    If `is_game` is false, `merged` is only a house rule of a list, over its own parents. A
    statement that does not fit is then left out in silence, since it may well fit the list's real
    game.
    """

    def __init__(self, merged: Merged, scope: Scope, is_game: bool = True) -> None:
        self._merged = merged
        self._scope = scope
        self._is_game = is_game

    def apply(self, statements: Iterable[s.Node], source: Source) -> None:
        """Lay one whole file over its parents. Its lines are tried before theirs."""
        merged = self._merged
        merged.named = {k: v for k, v in merged.named.items() if not isinstance(v, s.Claim)}
        merged.tests = []
        statements = sorted(statements, key=_precedence)
        own = {node.name.word: node for node in statements if isinstance(node, s.Named)}
        for node in statements:
            self.add(node, ChainMap(own, merged.named))
        self.forget_doubted([source])
        lines = [node for node in statements if isinstance(node, s.On)]
        also = [line for line in lines if line.is_also]
        self.add_lines([line for line in lines if not line.is_also], also)

    def add(self, node: s.Node, names: Mapping[str, s.Named]) -> None:
        """Apply any statement but an `on` line. `names` are those that its own file has."""
        uses_inherited = inherited.is_used(node, names)
        try:
            self._add(node, uses_inherited, names)
        except RuleError as error:
            if self._is_game:
                self._scope.report(*error.diagnostics)
                self._doubt(node)
        if (subject := subject_of(node)) and not uses_inherited:
            self._merged.clashes.pop(subject, None)

    def add_lines(self, plain: Sequence[s.On], also: Sequence[s.On]) -> None:
        """Add `on` lines: the plain ones before those that are there, and `also` lines after."""
        closed = {line.event.word for line in plain if line.is_last}
        kept = [on for on in self._merged.lines if on.is_also or on.event.word not in closed]
        self._merged.lines = [*plain, *kept, *also]
        for event in closed:
            self._merged.clashes.pop(("event", event), None)

    def drop_lines(self, event: str) -> bool:
        """Remove the lines for an event, and return whether there were any."""
        before = self._merged.lines
        self._merged.lines = [line for line in before if line.event.word != event]
        self._merged.clashes.pop(("event", event), None)
        return len(self._merged.lines) < len(before)

    def forget_doubted(self, sources: Container[Source]) -> None:
        """Leave out what the mistakes of these files may have been meant to replace or drop."""
        merged, doubts = self._merged, self._scope.doubts
        for name in doubts.names & merged.named.keys():
            if merged.named[name].span.source not in sources:
                del merged.named[name]
        for block in filter(doubts.may_change, SETTINGS):
            for name in merged.settings.keys() & SETTINGS[block]:
                if merged.settings[name].span.source not in sources:
                    del merged.settings[name]
        if doubts.may_change("shots"):
            merged.lines = []

    def _doubt(self, refused: s.Node) -> None:
        """Record what a refused statement may have been meant to change."""
        doubts = self._scope.doubts
        match refused:
            case s.Named(name=name):
                doubts.names.add(name.word)
                doubts.statements.update(filter(None, [_BLOCK_OF.get(type(refused))]))
            case s.Setting(name=name):
                doubts.statements.update(b for b in SETTINGS if name.word in SETTINGS[b])
            case s.Drop(is_event=True):
                doubts.statements.add("shots")
            case s.Drop(name=name):
                doubts.names.update(filter(None, [nearest(name.word, self._merged.named)]))

    def _add(self, node: s.Node, uses_inherited: bool, names: Mapping[str, s.Named]) -> None:
        merged, doubts = self._merged, self._scope.doubts
        match node:
            case s.Broken():
                doubts.names |= node.names
                doubts.statements |= node.statements
                if node.kind:
                    doubts.kinds[node.kind.word] = node.kind.span
            case s.Block():
                merged.blocks[node.word] = node.span
            case s.Test():
                merged.tests.append(node)
            case s.Drop(name=name, is_event=True):
                if not self.drop_lines(name.word) and not doubts.may_change("shots"):
                    if name.word not in merged.events:
                        raise unknown_event(name, merged)
                    raise RuleError.at(name.span, f"no `on {name.word}` line is inherited")
            case s.Drop(name=name):
                if name.word not in EVENTS:
                    self.drop_lines(name.word)  # Those of a weapon, a move or an ability.
                if dropped := merged.named.pop(name.word, None):
                    merged.mentions.append((name, dropped))
                elif not doubts.may_give(name.word):
                    raise RuleError.at(name.span, *self._why_not_dropped(name.word))
            case s.Kind() if uses_inherited:
                self._build_on_kind(node, names)
            case s.Named():
                self._declare(node)
            case s.Setting() if uses_inherited and subject_of(node) in merged.clashes:
                pass  # It has no value to build on, and whatever decides the clash replaces it.
            case s.Setting():
                if uses_inherited:
                    node = inherited.setting(node, merged.settings, merged.inherited)
                if node.name.word in SETTINGS["adjacency"]:
                    for either in SETTINGS["adjacency"]:
                        merged.settings.pop(either, None)
                merged.settings[node.name.word] = node

    def _build_on_kind(self, node: s.Kind, names: Mapping[str, s.Named]) -> None:
        """Declare a kind that has `inherited` as a shape or in its count."""
        merged = self._merged
        named = merged.named.get(node.name.word)
        old = named if isinstance(named, s.Kind) else None
        if not inherited.is_shape_of(node):
            self._declare(inherited.count(node, old, names, merged.inherited))
        elif old:
            counted = inherited.count(node, old, names, merged.inherited)
            self._declare(inherited.kind(counted, old, merged.inherited))
        else:
            merged.passed_over.append(node)

    def _declare(self, node: s.Named) -> None:
        merged, name = self._merged, node.name
        old = merged.named.get(name.word, node)
        is_unsettled = (
            name.word in self._scope.doubts.names or ("name", name.word) in merged.clashes
        )
        if type(old) is not type(node) and not is_unsettled:
            message = f"`{name.word}` is the name of an inherited {SORTS[type(old)]}"
            hint = f"choose another name, or add `drop {name.word}`"
            raise RuleError.at(name.span, message, hint)
        if old is not node:
            merged.mentions.append((old.name, node))
        merged.named[name.word] = node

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
        if not merged.file_states:
            return absent, "this ruleset extends no other"
        return absent, choices(word, merged.named)


def _precedence(node: s.Node) -> int:
    """The order in which a file's statements are applied, lowest first.

    Broken text is first, so that the doubts it raises are known. Drops are next wherever they
    stand, since they speak only of what is inherited.
    """
    if isinstance(node, s.Broken):
        return 0
    if isinstance(node, s.Drop):
        return 1 if node.is_event else 2
    return 3


def unknown_event(name: s.Name, merged: Merged) -> RuleError:
    hint = choices(name.word, merged.events)
    return RuleError.at(name.span, f"no event named `{name.word}`", hint)
