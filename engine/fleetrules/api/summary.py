"""A ruleset as plain data for other programs, which is what `Rules.to_json` gives.

Expressions stay text, and read as they do in the ruleset's `source`.
"""

from textwrap import indent

from fleetrules.api import json_types
from fleetrules.geometry.public import Geometry
from fleetrules.language.inherited import default
from fleetrules.language.printer import Printer
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Ability, FlatFile, Ruleset, ShipMove, Tool, Weapon
from fleetrules.model.terms import Type


class _Expressions:
    """Prints the expressions of a ruleset. Lines after the first keep their indent in `source`."""

    def __init__(self, flat: FlatFile) -> None:
        self._printer = Printer(rewritten=flat.rewritten)
        self._rules = {n.name.word: n.value for n in flat.statements if isinstance(n, s.Rule)}
        entries = [e for n in flat.statements if isinstance(n, s.Block) for e in n.entries]
        self._settings = {n.name.word: n.value for n in entries if isinstance(n, s.Setting)}
        self._options = {
            (n.name.word, option.word): option
            for n in entries
            if isinstance(n, s.Weapon | s.Move | s.Ability)
            for option in ((n.shape, *n.options) if isinstance(n, s.Weapon) else n.options)
        }
        self.lines = [_indented(self._printer.line(n)) for n in entries if isinstance(n, s.On)]

    def rule(self, name: str) -> str:
        node = self._rules[name]
        if isinstance(node, s.Group):
            return self._expression(node)
        return self._printer.wrapped(node).lstrip()

    def setting(self, name: str) -> str:
        return self._expression(self._settings.get(name) or default(name))

    def option(self, tool: Tool, word: str) -> str | None:
        option = self._options.get((tool.name, word))
        return self._expression(option.values[0]) if option else None

    def _expression(self, node: s.Expr) -> str:
        """Without any brackets round the whole."""
        return _indented(self._printer.expression(s.ungrouped(node)))


def _indented(text: str) -> str:
    return indent(text, "    ").lstrip()


def _weapon(weapon: Weapon, ruleset: Ruleset, expressions: _Expressions) -> json_types.Weapon:
    return {
        "name": weapon.name,
        "text": ruleset.texts.get(weapon.name, ""),
        "cells": list(map(list, weapon.cells)),
        "uses": weapon.uses,
        "scan": weapon.scan,
        "covers": expressions.option(weapon, "covers"),
        "aim": expressions.option(weapon, "aim"),
        "if": expressions.option(weapon, "if"),
    }


def _move(move: ShipMove, ruleset: Ruleset, expressions: _Expressions) -> json_types.ShipMove:
    return {
        "name": move.name,
        "text": ruleset.texts.get(move.name, ""),
        "kinds": [ruleset.kinds[kind].name for kind in sorted(move.kinds)],
        "range": move.range,
        "uses": move.uses,
        "if": expressions.option(move, "if"),
    }


def _ability(ability: Ability, ruleset: Ruleset, expressions: _Expressions) -> json_types.Ability:
    return {
        "name": ability.name,
        "text": ruleset.texts.get(ability.name, ""),
        "uses": ability.uses,
        "aim": expressions.option(ability, "aim"),
        "if": expressions.option(ability, "if"),
    }


def summary(ruleset: Ruleset) -> json_types.Outline:
    labels, shots, marks = ruleset.labels, ruleset.shots, ruleset.marks
    geometry, expressions = Geometry(labels), _Expressions(ruleset.flat)
    return {
        "name": ruleset.name,
        "description": ruleset.description,
        "params": dict(ruleset.params),
        "texts": dict(ruleset.texts),
        "player": ruleset.player,
        "fleets_differ": ruleset.fleets_differ,
        "board": {
            "width": ruleset.topology.width,
            "height": ruleset.topology.height,
            "cell_shape": geometry.cell_shape,
            "wrap": geometry.wrap,
            "holes": geometry.holes,
            "columns": geometry.columns,
            "rows": geometry.rows,
            "call": "row_first" if labels.row_first else "column_first",
            "origin": "bottom_left" if labels.from_bottom else "top_left",
            "cells": geometry.cells,
            "land": list(labels.names(ruleset.land)),
            "water": marks.as_text("water"),
            "hit": marks.as_text("hit"),
            "missed": marks.as_text("missed"),
        },
        "regions": {name: list(labels.names(place)) for name, place in ruleset.regions.items()},
        "fleet": [
            {
                "kind": kind.name,
                "name": kind.title,
                "mark": kind.mark,
                "min": kind.fewest,
                "max": kind.most,
                "counts": [{"min": fewest, "max": most} for fewest, most in kind.counts],
                "shapes": [shape.rows() for shape in kind.shapes],
                "orientations": [shape.rows() for shape in kind.orientations],
                "with": dict(kind.numbers),
                "decoy": kind.is_decoy,
            }
            for kind in ruleset.kinds
        ],
        "adjacency": {
            "touch": ruleset.adjacency.touch,
            "gap": ruleset.adjacency.gap,
        },
        "rules": [
            {"name": rule.name, "text": rule.text, "expression": expressions.rule(rule.name)}
            for rule in ruleset.rules
        ],
        "shots": {
            "players": shots.players,
            "teams": shots.teams,
            "target": shots.target,
            "dice": bool(shots.actions("roll")),
            "per_turn": expressions.setting("per_turn"),
            "repeat": shots.repeat,
            "announce": shots.announce,
            "defeat": expressions.setting("defeat"),
            "limit": shots.limit,
            "score": expressions.setting("score"),
            "equal_turns": shots.equal_turns,
            "reach": expressions.setting("reach") if shots.reach else None,
            "sinks": expressions.setting("sinks") if shots.sinks else None,
            "variables": {
                var.name: list(labels.names(var.first)) if var.sort is Type.PLACE else var.first
                for var in shots.variables
            },
            "weapons": [_weapon(weapon, ruleset, expressions) for weapon in shots.weapons],
            "moves": [_move(move, ruleset, expressions) for move in shots.moves],
            "abilities": [_ability(ability, ruleset, expressions) for ability in shots.abilities],
            "on": expressions.lines,
        },
        "source": ruleset.text,
    }
