"""Builds an HTML handout to print on A4 or Letter. It needs no other file, and has no script.

The paper size is not fixed: figures flow from page to page, and are never split. None is taller
than the room on Letter, which is the shorter of the two.
"""

from collections.abc import Iterable, Iterator, Sequence

from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.topology import Topology
from fleetrules.pictures import solitaire
from fleetrules.pictures.svg import escaped

_STYLE = """
@page { margin: 14mm; @bottom-center { content: counter(page); font: 9pt sans-serif } }
body { font: 10.5pt/1.35 sans-serif; color: #1c2b3a; background: #fff; margin: 0 auto;
  max-width: 182mm; overflow-wrap: anywhere; orphans: 1; widows: 1 }
h1 { font-size: 18pt; margin: 0 0 2mm }
h2 { font-size: 14pt; margin: 0 0 3mm; break-after: avoid }
p, ul { margin: 0 0 2.5mm }
ul { padding-left: 5mm }
.key { display: flex; flex-wrap: wrap; gap: 1mm 7mm; margin-bottom: 3mm }
.key span { display: inline-flex; flex-wrap: wrap; align-items: center; gap: 2mm;
  max-width: 100% }
svg { max-width: 100%; height: auto }
figure { display: inline-block; vertical-align: top; box-sizing: border-box; margin: 0;
  width: calc(99.9% / var(--across)); padding: 2mm 2mm 3mm 0; break-inside: avoid }
figure > svg { display: block; max-height: 205mm }
figcaption { font-weight: bold }
.fleet { display: flex; flex-wrap: wrap; align-items: center; gap: 2mm 6mm; margin-left: 12mm;
  zoom: .55 }
.apart { break-before: page }
table { border-collapse: collapse; width: 100%; font-size: 9.5pt }
th, td { border-bottom: 1px solid #a9b8c6; padding: 1mm 3mm 1mm 0; text-align: left;
  vertical-align: top }
th:not(:last-child), td:not(:last-child) { white-space: nowrap }
tr { break-inside: avoid }
@media screen { body { padding: 8mm } .apart { margin-top: 15mm } }
"""
# How many cells fit across a page: large enough to write in, or only to read.
TO_WRITE_IN, TO_READ = 28, 40
# The cell widths that a figure needs beside its board.
_LABELS_AND_TOTALS = 2
# Even tiny boards go at most this many to a row, which leaves each room for its caption.
_MOST_ACROSS = 4


def html_page(title: str, style: str, body: Iterable[str]) -> str:
    """A whole HTML file with this style sheet."""
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escaped(title)}</title>\n<style>{style}</style>\n</head>\n<body>",
            *body,
            "</body>\n</html>",
        ]
    )


def document(title: str, front: Iterable[str], back_title: str, back: Iterable[str]) -> str:
    """The whole handout. The back, with the answers, begins on a new page to be kept apart."""
    apart = [f'<section class="apart">\n<h2>{escaped(back_title)}</h2>', *back, "</section>"]
    return html_page(title, _STYLE, [f"<h1>{escaped(title)}</h1>", *front, *apart])


def paragraph(text: str) -> str:
    return f"<p>{escaped(text)}</p>"


def bullets(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escaped(line)}</li>' for line in lines)}</ul>"


def key(entries: Iterable[tuple[str, str]]) -> str:
    """A key, made from pairs of a caption and its picture."""
    spans = (f"<span>{picture}{escaped(caption)}</span>" for caption, picture in entries)
    return f'<div class="key">{"".join(spans)}</div>'


def fleet_key(lattice: Lattice, fleet: Iterable[tuple[str, list[list[str]]]]) -> str:
    """A key to the fleet, made from pairs of a caption and the drawings of its shapes."""
    return key(
        (caption, " or ".join(solitaire.ship(lattice, rows) for rows in drawings))
        for caption, drawings in fleet
    )


def fleet_strip(lattice: Lattice, drawings: Iterable[list[str]]) -> str:
    """A row of small ships, for a solver to tick off."""
    return f'<div class="fleet">{"".join(solitaire.ship(lattice, r) for r in drawings)}</div>'


def figures(topology: Topology, room: int, entries: Iterable[tuple[str, str]]) -> str:
    """Captioned pictures of boards, in rows. `room` is how many cells fit across the page."""
    across = min(max(room // (topology.width + _LABELS_AND_TOTALS), 1), _MOST_ACROSS)
    # A line break between two figures would take room on the line, so it goes inside them.
    drawn = (f"<figure><figcaption>{escaped(c)}</figcaption>\n{p}\n</figure>" for c, p in entries)
    return f'<div style="--across: {across}">{"".join(drawn)}</div>'


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escaped(cell)}</{tag}>' for cell in cells)}</tr>"

    yield f"<table>\n<thead>{row('th', headings)}</thead>\n<tbody>"
    yield from (row("td", cells) for cells in rows)
    yield "</tbody>\n</table>"
