from enum import StrEnum
from typing import Annotated

from typer import Exit, Option

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.columns import flush_right, widest
from fleetrules.cli.count import headline
from fleetrules.cli.output import Status, emit, say, searching
from fleetrules.layouts.census import Heatmap
from fleetrules.pictures.heat import heat_shares

# Pale to dark blue, among the 256 colours that nearly every terminal has.
_SHADES = [f"color(16) on color({n})" for n in (231, 195, 153, 117, 75, 39)]
_SHADES += [f"color(231) on color({n})" for n in (33, 27, 20, 18)]


class Format(StrEnum):
    grid = "grid"
    json = "json"
    svg = "svg"


def heatmap(
    ruleset: o.Ruleset = None,
    given: o.Given = None,
    form: Annotated[Format, Option("--format", help="How to print it.")] = Format.grid,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    memory: o.Memory = limits.MEMORY >> 20,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """For each cell, count the layouts that have a ship there."""
    rules = o.chosen(ruleset, settings, config)
    form = Format.json if as_json else form
    unknown = {"count": None, "exact": False, "cells": None} if form is Format.json else None
    with searching("counting", unknown) as progress:
        found = rules.heatmap(
            given=o.given(given), timeout=timeout, memory=memory << 20, progress=progress
        )
    if form is Format.json:
        emit(found.to_json())
    elif form is Format.svg:
        say(found.to_svg())
    else:
        _draw(found, headline(found, rules.name, given))
    raise Exit(Status.NO if found.exact and not found.count else Status.YES)


def _draw(found: Heatmap, title: str) -> None:
    labels, hottest = found._labels, max(map(max, found.cells))
    shares = heat_shares(found.cells)
    as_counts = found.exact and hottest < 10**6
    shown = [
        [str(n) if as_counts else f"{100 * n / found.count:.1f}" for n in row]
        for row in found.cells
    ]
    size = widest(text for row in (*shown, labels.columns) for text in row)
    margin = widest(labels.rows)
    meaning = "with a ship on each cell" if as_counts else "the percentage with a ship on each cell"
    say(f"{title}; {meaning}:")
    heading = "".join(f" {flush_right(label, size)} " for label in labels.columns)
    say((" " * (margin + 1) + heading, "dim"))
    for label, texts, row in zip(labels.rows_from_top, shown, shares, strict=True):
        styles = (_SHADES[round(share * (len(_SHADES) - 1))] for share in row)
        cells = zip((f" {flush_right(text, size)} " for text in texts), styles, strict=True)
        say((f"{flush_right(label, margin)} ", "dim"), *cells)
