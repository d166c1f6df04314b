"""`fleetrules heatmap`: prints how many layouts have a ship on each cell."""

from typing import Annotated, Literal

from typer import Exit, Option

from fleetrules import Heatmap, limits
from fleetrules.cli import options as o
from fleetrules.cli.columns import flush_right
from fleetrules.cli.count import headline
from fleetrules.cli.output import Piece, Status, emit, say, searching, write
from fleetrules.cli.pictures import GridSpacing, tell_joins
from fleetrules.wording import percent

# Pale to dark blue, among the 256 colours that nearly every terminal has.
_SHADES = [f"color(16) on color({n})" for n in (231, 195, 153, 117, 75, 39)]
_SHADES += [f"color(231) on color({n})" for n in (33, 27, 20, 18)]
# Larger counts would make the grid too wide to read, so percentages are shown in their place.
_LARGEST_SHOWN = 999_999


Format = Literal["grid", "json", "svg"]


def heatmap(
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    given: o.Given = None,
    form: Annotated[Format, Option("--format", help="How to print it.")] = "grid",
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    memory: o.Memory = limits.MEMORY >> 20,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """For each cell, count the layouts that have a ship there."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    form = "json" if as_json else form
    unknown = {"count": None, "exact": False, "cells": None} if form == "json" else None
    with searching("counting", unknown) as progress:
        known, under = o.given(given, rules)
        found = rules.heatmap(given=known, timeout=timeout, memory=memory << 20, progress=progress)
    if form == "json":
        emit(found.to_json())
    elif form == "svg":
        write(found.to_svg())
    else:
        _draw(found, headline(found, under, given))
    raise Exit(Status.NO if found.exact and not found.count else Status.YES)


def _draw(found: Heatmap, title: str) -> None:
    geometry, shades = found.geometry, found.shades
    as_counts = found.exact and max(map(max, found.cells)) <= _LARGEST_SHOWN
    shown = [
        [str(n) if as_counts else percent(n, found.count, 1, found.exact) for n in row]
        for row in found.cells
    ]
    spacing = GridSpacing(geometry, (text for row in shown for text in row), gap=2, indent=0)
    holes = set(geometry.holes)

    def padded(text: str) -> str:
        return f" {flush_right(text, spacing.size)} "

    def cell(name: str, text: str, shade: float) -> Piece:
        if name in holes:
            return padded("")
        return padded(text), _SHADES[round(shade * (len(_SHADES) - 1))]

    meaning = "with a ship on each cell" if as_counts else "the percentage with a ship on each cell"
    say(f"{title}; {meaning}:")
    say((spacing.corner + "".join(map(padded, geometry.columns)), "dim"))
    for row, names in enumerate(geometry.cells):
        say(spacing.start(row), *map(cell, names, shown[row], shades[row]))
    tell_joins(geometry)
