"""Builds the board, and works out the regions, lets, variables and land in a workable order.

These depend on one another: a let may give the board its width, and a region needs a board. So each
is worked out once, after those that it is made from, and as late as possible. Those that give the
board or a ship its size come before there is a board. Those that the outline is made from are
worked out on the frame, and then cut down to the outline. All others see the finished board.
"""

import graphlib
from dataclasses import replace
from functools import partial

from fleetrules.errors import RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.language import settings
from fleetrules.language.merged import Merged
from fleetrules.language.scope import FIRST_VALUE, FIXED, LET, SIZE, SIZE_SETTINGS, Context, Scope
from fleetrules.language.symbols import Sort, Symbol, symbol_of
from fleetrules.language.typecheck import check_let, constant, first_value
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Let, Var
from fleetrules.model.terms import Const, Reads, Type
from fleetrules.model.words import CHOICES
from fleetrules.spans import Diagnostic

_LAND = Symbol("land", Sort.VALUE)
# A longer cycle would bury the message.
_LINKS_SHOWN = 20


class Definitions:
    """The definitions of one ruleset, which it works out and puts into the scope.

    Call `define_sizes`, then build the fleet, and then call `define_board_and_rest`.
    """

    def __init__(self, merged: Merged, scope: Scope) -> None:
        self._merged = merged
        self._scope = scope
        nodes: list[s.Region | s.Let | s.Var] = [
            *merged.of(s.Region),
            *merged.of(s.Let),
            *merged.of(s.Var),
        ]
        self._written = {symbol_of(node): node.value for node in nodes}
        if land := merged.settings.get("land"):
            self._written[_LAND] = land.value
        else:
            scope.regions["land"] = 0
        self._needs = {
            symbol: [other for other in scope.names.within(value) if other in self._written]
            for symbol, value in self._written.items()
        }
        # Those yet to be worked out, each with its position in the order.
        self._waiting = {symbol: at for at, symbol in enumerate(self._in_order())}

    def _in_order(self) -> list[Symbol]:
        """The definitions, each after those that it needs. A cycle is reported and left out."""
        needs = dict(self._needs)
        while True:
            try:
                return [n for n in graphlib.TopologicalSorter(needs).static_order() if n in needs]
            except graphlib.CycleError as error:
                cycle = error.args[1][::-1]
            links = " -> ".join(symbol.name for symbol in cycle[:_LINKS_SHOWN])
            message = f"`{cycle[0].name}` is made from itself: {links}"
            self._scope.report(Diagnostic.at(self._written[cycle[0]].span, message))
            for symbol in cycle[1:]:
                del needs[symbol]

    def define_sizes(self) -> None:
        """Work out the lets that are needed before there is a board, such as one in `width`."""
        merged = self._merged
        names = (*SIZE_SETTINGS, "equal_turns")
        given = [merged.settings[name] for name in names if name in merged.settings]
        options = [o for weapon in merged.of(s.Weapon) for o in (weapon.shape, *weapon.options)]
        options += [option for ability in merged.of(s.Ability) for option in ability.options]
        sizes = [option for option in options if option.word in ("line", "uses")]
        worded = filter(_has_words, merged.all_settings)
        tests = [test for node in worded for test in s.tests_in(node.value)]
        for node in (*given, *tests, *merged.of(s.Kind), *sizes):
            for use in s.walk(node):
                if isinstance(use, s.Name):
                    # Such a let may read `player`, since each use is held to its own context.
                    self._define_for(use, replace(SIZE, may_read=Reads.PLAYER, use=use.span))

    def define_board_and_rest(self) -> None:
        """Build the board, and work out all other definitions. The fleet must be known by now."""
        scope, given = self._scope, self._merged.settings
        frame = scope.attempt(partial(settings.frame, given, scope))
        if frame and not scope.doubts.may_change("board"):
            scope.topology = frame
            self._make_labels()
        if outline := given.get("outline"):
            self._define_for(outline.value, LET)
            scope.attempt(partial(self._cut_to_outline, outline.value))
        for symbol in self._waiting:
            scope.attempt(partial(self._define, symbol, LET))

    def _make_labels(self) -> None:
        """Make the labels of the whole ruleset, and those that each of its files has alone."""
        scope, merged = self._scope, self._merged
        in_force = {source: state.settings for source, state in merged.file_states.items()}
        # Most files have the labels of another, and a large board's take a while to make.
        made: dict[object, Labels | None] = {}
        for source, given in [(None, merged.settings), *in_force.items()]:
            key = tuple(id(given.get(name)) for name in ("columns", "rows", "call", "origin"))
            if key not in made:
                made[key] = scope.attempt(partial(settings.labels, given, scope, not source))
            if (labels := made[key]) is None:
                scope.labels.clear()
                return
            scope.labels[source] = labels

    def _cut_to_outline(self, written: s.Expr) -> None:
        scope = self._scope
        outline = constant(written, Type.PLACE, scope, FIXED)
        if not scope.labels:
            return
        if not outline:
            hint = "the outline is the cells that exist"
            raise RuleError.at(written.span, "this outline has no cell", hint)
        scope.topology = scope.topology.with_outline(outline)
        self._make_labels()
        scope.regions = {name: place & outline for name, place in scope.regions.items()}
        scope.lets = {name: _within(let, outline) for name, let in scope.lets.items()}

    def _define_for(self, expression: s.Expr, context: Context) -> None:
        """Work out all that the expression depends on. Without a board, that is only lets."""
        due, found = {}, self._scope.names.within(expression)
        while found:
            symbol = found.pop()
            if symbol in self._waiting and (context.has_board or symbol.sort is Sort.LET):
                due[self._waiting.pop(symbol)] = symbol
                found += self._needs[symbol]
        for at in sorted(due):
            self._scope.attempt(partial(self._define, due[at], context))

    def _define(self, symbol: Symbol, context: Context) -> None:
        """Work out one definition. `context` applies only to a let, as the others are constants."""
        scope, value = self._scope, self._written[symbol]
        if symbol.sort is Sort.LET:
            scope.lets[symbol.name] = check_let(value, scope, context, symbol in scope.names.used)
        elif symbol.sort is Sort.VAR:
            first, span = (
                first_value(value, scope, FIRST_VALUE),
                self._merged.named[symbol.name].span,
            )
            scope.variables[symbol.name] = Var(
                span=span, name=symbol.name, sort=first.type, first=first.value
            )
        elif symbol == _LAND:
            land = settings.optional(self._merged.settings, "land", scope)
            scope.regions["land"] = constant(land, Type.PLACE, scope, FIXED) if land else 0
        else:
            scope.regions[symbol.name] = constant(value, Type.PLACE, scope, FIXED)


def _has_words(node: s.Setting) -> bool:
    """Whether the setting's value may be one of its own words, such as `hex` for `cells`."""
    words = CHOICES.get(node.name.word, ())
    return any(isinstance(each, s.Name) and each.word in words for each in s.choices(node.value))


def _within(let: Let, outline: int) -> Let:
    """A let that was worked out on the frame, with its places cut down."""
    match let.term:
        case Const(sort=Type.PLACE, value=place):
            return replace(let, term=replace(let.term, value=place & outline))
        case Const(sort=Type.PLACES, value=places):
            return replace(let, term=replace(let.term, value=tuple(p & outline for p in places)))
    return let
