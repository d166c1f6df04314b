"""A resolved ruleset as plain data, for other programs. Expressions stay text."""

from typing import Any

from fleetrules.geometry.public import Geometry
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.syntax import Node
from fleetrules.model.terms import Term


def _written(node: Term | Node) -> str:
    return node.span.text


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
            "water": marks.water,
            "hit": marks.hit,
            "missed": marks.missed,
        },
        "regions": {name: list(labels.names(place)) for name, place in ruleset.regions.items()},
        "fleet": [
            {
                "kind": kind.name,
                "name": kind.title,
                "mark": kind.mark,
                "min": kind.fewest,
                "max": kind.most,
                "orientations": [shape.rows() for shape in kind.orientations],
                "with": kind.numbers,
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
            "weapons": [
                {"name": w.name, "cells": list(map(list, w.cells)), "uses": w.uses, "scan": w.scan}
                for w in shots.weapons
            ],
            "on": list(map(_written, shots.lines)),
        },
        "source": ruleset.text,
    }
