"""Draws a heat map, which shades each cell by the share of layouts that have a ship on it."""

from collections.abc import Sequence

from fleetrules.geometry.labels import Labels
from fleetrules.pictures import svg
from fleetrules.pictures.backdrop import SMALL, centre, far_corner, join_key, lines_and_labels, tile
from fleetrules.wording import percent

# The top of an estimate's scale is at least this many times its bottom. Where all cells are alike,
# as on a torus, the noise would otherwise be stretched into a pattern.
_ESTIMATE_RANGE = 2
# On a shade darker than this, white figures are easier to read than black ones.
_DARK = 0.55


def heat_shares(cells: Sequence[Sequence[int]], exact: bool) -> list[list[float]]:
    """How dark to shade each cell, from 0 to 1. A cell that no layout uses gets 0.

    The others are stretched over the range from 0.1 to 1, so that small differences show.
    """
    used = [count for row in cells for count in row if count] or [1]
    least = min(used) if exact else min(*used, max(used) // _ESTIMATE_RANGE)
    span = max(used) - least
    return [
        [0.1 + 0.9 * ((n - least) / span if span else 1) if n else 0 for n in row] for row in cells
    ]


def _colours(share: float) -> tuple[str, str]:
    """A background from pale to dark blue, and an ink that shows on it."""
    channels = (round(a + (b - a) * share) for a, b in ((240, 12), (246, 64), (252, 130)))
    return "#" + bytes(channels).hex(), "#ffffff" if share > _DARK else "#000000"


def heatmap(
    labels: Labels, cells: Sequence[Sequence[int]], count: int, caption: str, exact: bool
) -> str:
    """The SVG of a heat map. `cells` says how many of the `count` layouts use each cell."""
    topology, shares = labels.topology, heat_shares(cells, exact)
    parts = []
    for cell in topology.cells:
        (row, column), middle = topology.position(cell), centre(topology, cell)
        layouts, (fill, ink) = cells[row][column], _colours(shares[row][column])
        shade = tile(topology.lattice, middle, 1, f'fill="{fill}"')
        figure = svg.text(*middle, f"{percent(layouts, count or 1, exact=exact)}%", ink, 10)
        parts.append(svg.with_tooltip(f"{labels.name[cell]}: {layouts}", shade + figure))
    right, bottom = far_corner(topology)
    joins = join_key(topology, bottom + 0.9)
    wide = max(right + 1, joins.right, len(caption) * 0.2)
    parts += lines_and_labels(labels)
    parts.append(svg.text(wide / 2, bottom + 0.6, caption, size=SMALL) + joins.content)
    return "\n".join(svg.document(wide, joins.bottom + 0.3, caption, parts))
