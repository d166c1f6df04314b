"""A resolved ruleset as plain data, for other programs. Expressions stay text."""

from typing import Any

from fleetrules.geometry.public import Geometry
from fleetrules.model.ruleset import Ruleset, ShipMove, Weapon
from fleetrules.model.syntax import Node
from fleetrules.model.terms import Term, Type


def _written(node: Term | Node) -> str:
    return node.span.text


def _if_given(term: Term | None) -> str | None:
    return _written(term) if term else None


def _weapon(weapon: Weapon) -> dict[str, Any]:
    return {
        "name": weapon.name,
        "cells": list(map(list, weapon.cells)),
        "uses": weapon.uses,
        "scan": weapon.scan,
        "covers": _if_given(weapon.covers),
        "aim": _if_given(weapon.aim),
        "if": _if_given(weapon.condition),
    }


def _move(move: ShipMove, ruleset: Ruleset) -> dict[str, Any]:
    return {
        "name": move.name,
        "kinds": [ruleset.kinds[kind].name for kind in sorted(move.kinds)],
        "range": move.range,
        "uses": move.uses,
        "if": _if_given(move.condition),
    }


def summary(ruleset: Ruleset) -> dict[str, Any]:
    """`ruleset` must have no parent, so that its places are all written in its own labels."""
    labels, shots, marks = ruleset.labels, ruleset.shots, ruleset.marks
    geometry = Geometry(labels)
    return {
        "name": ruleset.name,
        "description": ruleset.description,
        "params": ruleset.params,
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
                "shapes": [shape.rows() for shape in kind.shapes],
                "orientations": [shape.rows() for shape in kind.orientations],
                "with": kind.numbers,
                "decoy": kind.is_decoy,
            }
            for kind in ruleset.kinds
        ],
        "adjacency": {
            "touch": ruleset.adjacency.touch,
            "gap": ruleset.adjacency.gap,
        },
        "rules": [
            {"name": rule.name, "text": rule.text, "expression": _written(rule.term)}
            for rule in ruleset.rules
        ],
        "shots": {
            "per_turn": _written(shots.per_turn),
            "repeat": shots.repeat,
            "announce": shots.announce,
            "defeat": _written(shots.defeat),
            "limit": shots.limit,
            "score": _written(shots.score),
            "equal_turns": shots.equal_turns,
            "reach": _if_given(shots.reach),
            "sinks": _if_given(shots.sinks),
            "variables": {
                var.name: list(labels.names(var.first)) if var.sort is Type.PLACE else var.first
                for var in shots.variables
            },
            "weapons": list(map(_weapon, shots.weapons)),
            "moves": [_move(move, ruleset) for move in shots.moves],
            "on": list(map(_written, shots.lines)),
        },
        "source": ruleset.text,
    }
