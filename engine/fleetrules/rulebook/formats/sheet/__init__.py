"""Writes sheets to play on with a pencil: HTML with exactly one printed page for each player.

A page has a blank grid for the player's own sea and for each rival's, the fleet to tick off under
each, and the rules in short. contents.py picks those, fitting.py works out how large they can be,
and this file writes them. A page says so if anything is left out.
"""

from collections.abc import Iterator

from fleetrules.model.ruleset import Ruleset
from fleetrules.pictures import backdrop, handout, svg
from fleetrules.pictures.svg import escaped
from fleetrules.rulebook.book import Item, Rulebook
from fleetrules.rulebook.formats.drawn_pictures import board_extent, drawn, legend
from fleetrules.rulebook.formats.sheet import fitting as f
from fleetrules.rulebook.formats.sheet.contents import Page, Sea, Tally, pages

# Labels are larger than in other pictures, since a grid may be printed small.
_LABEL_SIZE = 17
# The grids take what room the text leaves, so nothing is cut off whatever the reader's font.
# `contain` keeps a page in one piece, without which Chromium does not shrink them in print.
_STYLE = f"""
@page {{ margin: {f.MARGIN}mm }}
body {{ font-family: Helvetica, Arial, sans-serif; color: #1c2b3a; background: #fff; margin: 0;
  line-height: {f.LINE_HEIGHT}; overflow-wrap: anywhere }}
h1, h2, h3, p, ul {{ margin: 0; padding: 0 }}
.cells {{ position: absolute; width: 0; height: 0 }}
.page {{ width: {f.PAGE_WIDTH}mm; height: {f.PAGE_HEIGHT}mm; margin: 0 auto; display: flex;
  flex-direction: column; gap: {f.GAP}mm; contain: size }}
.page + .page {{ break-before: page }}
header > div {{ display: flex; justify-content: space-between; align-items: baseline;
  gap: {f.GAP}mm }}
h1 {{ font-size: {f.TITLE_SIZE}pt }}
.who {{ white-space: nowrap }}
.blank {{ display: inline-block; width: 35mm; border-bottom: 1px solid }}
.description {{ font-style: italic }}
.seas {{ display: grid; grid-auto-rows: minmax(0, 1fr); gap: {f.GAP}mm; min-height: 0 }}
.sea {{ display: flex; flex-direction: column; min-width: 0 }}
h2, h3 {{ font-size: 1em }}
.sea > svg {{ align-self: flex-start; width: auto; min-height: 0; max-width: 100%;
  margin-bottom: 1mm }}
.fleet {{ display: flex; flex-wrap: wrap; gap: {f.TALLY_GAP}mm {f.GAP}mm; list-style: none }}
.fleet li {{ display: flex; flex-wrap: wrap; align-items: center; gap: {f.TALLY_GAP}mm }}
.box {{ box-sizing: border-box; width: {f.BOX}mm; height: {f.BOX}mm; border: 1px solid }}
.box.spare {{ border-style: dashed }}
.rules {{ columns: 2; column-gap: {f.GAP * 2}mm; border-top: 1px solid #a9b8c6; padding-top: 2mm;
  orphans: 2; widows: 2 }}
.rules h3 {{ break-after: avoid; text-transform: uppercase; letter-spacing: .04em;
  font-size: .85em; line-height: {f.LINE_HEIGHT / 0.85:.2f} }}
.rules section {{ margin-bottom: {f.PARAGRAPH_GAP * 2}mm }}
.rules p {{ margin-bottom: {f.PARAGRAPH_GAP}mm }}
.rules ul {{ padding-left: 1.2em }}
.picture {{ display: flex; flex-wrap: wrap; align-items: center; gap: 2mm; break-inside: avoid;
  break-before: avoid; margin-bottom: {f.PARAGRAPH_GAP}mm }}
.legend {{ display: flex; align-items: center; gap: 1mm }}
.legend svg {{ width: 1.1em; height: 1.1em }}
.notes {{ flex: 1; border: 1px solid #a9b8c6; border-radius: 2mm; padding: 1.5mm 2.5mm }}
.warning {{ font-weight: bold }}
@media screen {{ .page {{ padding: {f.MARGIN}mm; border-bottom: 1px dashed #a9b8c6 }} }}
"""


def written(book: Rulebook, ruleset: Ruleset) -> str:
    topology = ruleset.topology
    # All grids refer to one drawing of the cells, which on a large board is most of the file.
    cells = "".join([*backdrop.ground(topology, ruleset.land), *backdrop.lines(topology)])
    shared = f'<svg class="cells" aria-hidden="true"><defs><g id="cells">{cells}</g></defs></svg>'
    parts = ['<use href="#cells"/>', *backdrop.axis_labels(ruleset.labels, _LABEL_SIZE)]
    grid = "".join(svg.document(*board_extent(topology), "", parts))
    style, body = _STYLE, [shared]
    for page in pages(book, ruleset):
        fit = f.fitted(page, board_extent(topology))
        style += _sizes(fit)
        body += _page(fit, grid)
    return handout.html_page(book.headline, style, body)


def _sizes(fit: f.Fit) -> str:
    page = f"#player-{fit.page.player}"
    return (
        f"{page} {{ font-size: {fit.font_size}pt }}\n"
        f"{page} .seas {{ grid-template-columns: repeat({fit.across}, minmax(0, 1fr)) }}\n"
        f"{page} .sea > svg {{ height: {fit.grid_height:.1f}mm }}\n"
    )


def _page(fit: f.Fit, grid: str) -> Iterator[str]:
    page = fit.page
    yield f'<article class="page" id="player-{page.player}">'
    yield from _header(page)
    yield '<div class="seas">'
    yield from (_sea(sea, grid) for sea in page.seas)
    yield '</div>\n<div class="rules">'
    for section in page.sections:
        title = f"<h3>{escaped(section.title)}</h3>"
        yield f"<section>{title}{''.join(map(_item, section.items))}</section>"
    yield "</div>"
    if fit.has_room_for_notes:
        yield '<div class="notes"><h2>Notes</h2></div>'
    if fit.warning:
        yield f'<p class="warning">{escaped(fit.warning)}</p>'
    yield "</article>"


def _header(page: Page) -> Iterator[str]:
    yield f"<header><div><h1>{escaped(page.headline)}</h1>"
    yield f'<p class="who">{escaped(page.who)}: <span class="blank"></span></p></div>'
    if page.description:
        yield f'<p class="description">{escaped(page.description)}</p>'
    if page.note:
        yield handout.paragraph(page.note)
    yield "</header>"


def _sea(sea: Sea, grid: str) -> str:
    fleet = f'<ul class="fleet">{"".join(map(_tally, sea.fleet))}</ul>'
    return f'<section class="sea"><h2>{escaped(sea.title)}</h2>{grid}{fleet}</section>'


def _tally(tally: Tally) -> str:
    pictures = " or ".join(drawn(each, f.ship_size(each)) for each in tally.pictures)
    boxes = '<span class="box"></span>' * tally.fewest
    boxes += '<span class="box spare"></span>' * (tally.most - tally.fewest)
    return f"<li>{boxes}{pictures}<span>{escaped(tally.name)}</span></li>"


def _item(item: Item) -> str:
    heading = f"<b>{escaped(item.lead_in)}</b>" if item.heading else ""
    html = f"<p>{heading}{escaped(item.text)}</p>"
    if item.pictures:
        pictures = " or ".join(drawn(each, f.picture_size(each)) for each in item.pictures)
        html += f'<div class="picture">{pictures}{legend(item.pictures)}</div>'
    return html
