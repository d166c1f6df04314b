"""Writes a rulebook as an HTML page to print. It needs no other file, and has no script."""

from collections.abc import Iterator

from fleetrules.pictures import handout
from fleetrules.pictures.svg import escaped
from fleetrules.rulebook.book import Item, Rulebook
from fleetrules.rulebook.formats.drawn_pictures import drawn, legend

_STYLE = """
@page { margin: 16mm; @bottom-center { content: counter(page); font: 9pt sans-serif } }
body { font: 11pt/1.4 Helvetica, Arial, sans-serif; color: #1c2b3a; background: #fff;
  margin: 0 auto; max-width: 165mm; overflow-wrap: anywhere }
h1 { font-size: 20pt; line-height: 1.2; margin: 0 0 1mm }
h2 { font-size: 13pt; margin: 6mm 0 2mm; padding-bottom: 1mm; border-bottom: 1px solid #a9b8c6 }
h3 { font-size: 11pt; margin: 3mm 0 0 }
h2, h3 { break-after: avoid }
p { margin: 0 0 1.5mm }
.description { font-style: italic; margin-bottom: 3mm }
.item { break-inside: avoid }
.pictures, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 1mm 3mm }
.pictures { margin: 0 0 2.5mm 4mm }
svg { max-width: 100%; max-height: 300mm; height: auto; zoom: .7 }
.shapes > svg { zoom: .5 }
.legend { font-size: 9.5pt; gap: 1.5mm }
.legend svg { zoom: .45 }
@media screen { body { padding: 8mm 5mm } }
"""


def written(book: Rulebook) -> str:
    body = [f"<h1>{escaped(book.headline)}</h1>"]
    if book.description:
        body.append(f'<p class="description">{escaped(book.description)}</p>')
    if book.note:
        body.append(handout.paragraph(book.note))
    for section in book.sections:
        body += ["<section>", f"<h2>{escaped(section.title)}</h2>"]
        body += (f'<div class="item">{"".join(_item(item))}</div>' for item in section.items)
        body.append("</section>")
    return handout.html_page(book.headline, _STYLE, body)


def _item(item: Item) -> Iterator[str]:
    if item.heading:
        yield f"<h3>{escaped(item.heading)}</h3>"
    if item.text:
        yield handout.paragraph(item.text)
    if item.pictures:
        sort = "boards" if item.pictures[0].is_board else "shapes"
        pictures = " or ".join(map(drawn, item.pictures))
        yield f'<div class="pictures {sort}">{pictures}{legend(item.pictures)}</div>'
