"""The board and the names that stand for expressions, each worked out after those that it uses.

The outline, and whatever it is made from, is worked out on the frame and then cut down to the
outline. All else is worked out on the board that results.
"""

import graphlib
from functools import partial

from fleetrules.errors import RuleError
from fleetrules.language import settings
from fleetrules.language.inherit import Merged
from fleetrules.language.scope import FIXED, Scope
from fleetrules.language.typecheck import constant
from fleetrules.model import syntax as s
from fleetrules.model.terms import Type
from fleetrules.spans import Diagnostic

# A longer cycle would bury the message.
_LINKS_SHOWN = 20


class Definitions:
    def __init__(self, merged: Merged, scope: Scope) -> None:
        self._merged = merged
        self._scope = scope
        self._written = {node.name.word: node.value for node in merged.of(s.Region)}
        if land := settings.given(merged.settings, "land"):
            self._written["land"] = land
        else:
            scope.regions["land"] = 0
        self._needs = {name: self._named_in(value) for name, value in self._written.items()}
        self._waiting = self._in_order()

    def _named_in(self, expression: s.Expr) -> list[str]:
        return [name for name in s.free_names(expression) if name in self._written]

    def _in_order(self) -> list[str]:
        """Each after those that it needs. A cycle is reported and left out."""
        needs = dict(self._needs)
        while True:
            try:
                return [n for n in graphlib.TopologicalSorter(needs).static_order() if n in needs]
            except graphlib.CycleError as error:
                cycle = error.args[1][::-1]
            message = f"`{cycle[0]}` is made from itself: {' -> '.join(cycle[:_LINKS_SHOWN])}"
            self._scope.report(Diagnostic.at(self._written[cycle[0]].span, message))
            for name in cycle[1:]:
                del needs[name]

    def board_and_places(self) -> None:
        """The fleet must be known by now."""
        scope, given = self._scope, self._merged.settings
        frame = scope.attempt(partial(settings.frame, given, scope))
        if frame and not scope.doubts.may_change("board"):
            scope.topology = frame
            self._label()
        if outline := given.get("outline"):
            self._define(self._behind(outline.value))
            scope.attempt(partial(self._cut, outline.value))
        self._define(set(self._waiting))

    def _label(self) -> None:
        scope, merged = self._scope, self._merged
        for source, state in [*merged.history.items(), (None, merged.settings)]:
            labels = scope.attempt(partial(settings.labels, state, scope.topology, not source))
            if labels is None:
                scope.labels.clear()
                return
            scope.labels[source] = labels

    def _behind(self, expression: s.Expr) -> set[str]:
        """All that it is made from, however indirectly."""
        found = set(self._named_in(expression))
        for name in reversed(self._waiting):
            if name in found:
                found.update(self._needs[name])
        return found

    def _cut(self, written: s.Expr) -> None:
        scope = self._scope
        outline = constant(written, Type.PLACE, scope, FIXED)
        if not scope.labels:
            return
        if not outline:
            hint = "the outline is the cells that exist"
            raise RuleError.at(written.span, "this outline has no cell", hint)
        scope.topology = scope.topology.with_outline(outline)
        self._label()
        scope.regions = {name: place & outline for name, place in scope.regions.items()}

    def _define(self, names: set[str]) -> None:
        for name in filter(names.__contains__, self._waiting):
            self._scope.attempt(partial(self._region, name))
        self._waiting = [name for name in self._waiting if name not in names]

    def _region(self, name: str) -> None:
        scope = self._scope
        place = constant(self._written[name], Type.PLACE, scope, FIXED)
        scope.regions[name] = place & scope.topology.full
