"""The rulebook's section on the board: its size, the names of its cells, its shape and regions."""

from collections.abc import Iterator, Sequence

from fleetrules.english import names
from fleetrules.english.fixed_places import by_its_cells
from fleetrules.english.phrases import capitalised, counted
from fleetrules.geometry.labels import Labels, letters, numbers
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook.book import Item, Picture, Section
from fleetrules.wording import listing

# A place whose cells take more letters than this to name is easier to read from a map.
_LONGEST_PLACE = 80
# So few cells are clearest if each is named.
_FEW_CELLS = 8
_JOINS = {
    "across": "The left side of the sea joins the right",
    "down": "The top of the sea joins the bottom",
    "both": "The left side of the sea joins the right, and the top joins the bottom",
}


def section(ruleset: Ruleset) -> Section:
    labels = ruleset.labels
    items = [_size(ruleset), _labels(labels), _calling(labels), *_shape(ruleset), *regions(ruleset)]
    return Section("The board", tuple(items))


def _has_a_map(ruleset: Ruleset) -> bool:
    """Whether land or an outline calls for a picture, which then shows all else as well."""
    return bool(ruleset.land or ruleset.topology.holes)


def _size(ruleset: Ruleset) -> Item:
    topology = ruleset.topology
    cells = "hexagonal" if topology.lattice.is_hex else "square"
    text = f"Each player has a sea of {topology.width}×{topology.height} {cells} cells"
    if topology.width != topology.height:
        text += f": {counted(topology.width, 'column')} and {counted(topology.height, 'row')}"
    if not topology.lattice.is_hex:
        return Item("size", f"{text}.", is_usual=True)
    text += ". Every second row lies half a cell to the right, so the columns zigzag."
    is_drawn_later = _has_a_map(ruleset) or topology.wrap != "none"
    return Item("size", text, pictures=() if is_drawn_later else (Picture.of_board(ruleset),))


def _labels(labels: Labels) -> Item:
    columns = _axis("column", labels.columns, "left")
    rows = _axis("row", labels.rows, "bottom" if labels.from_bottom else "top")
    return Item("labels", f"{capitalised(columns)}, and {rows}.", is_usual=True)


def _axis(noun: str, labels: Sequence[str], side: str) -> str:
    if len(labels) == 1:
        return f"the only {noun} is {labels[0]}"
    if labels == letters(len(labels)):
        told = f"lettered {labels[0]} to {labels[-1]}"
    elif labels in (numbers(len(labels)), numbers(len(labels), first=0)):
        told = f"numbered {labels[0]} to {labels[-1]}"
    else:
        told = f"labelled {' '.join(labels)}"
    return f"the {noun}s are {told} from the {side}"


def _calling(labels: Labels) -> Item:
    """How a cell is named, with an example whose row and column are hard to mix up."""
    topology = labels.topology
    cell = next((each for each in topology.cells if topology.position(each) >= (1, 2)), None)
    cell = topology.cells[-1] if cell is None else cell
    row, column = topology.position(cell)
    parts = [("column", labels.columns[column]), ("row", labels.rows_from_top[row])]
    (first, first_label), (second, second_label) = parts[::-1] if labels.row_first else parts
    text = (
        f"A cell is called by its {first} and then its {second}: {labels.name[cell]} is in "
        f"{first} {first_label} and {second} {second_label}."
    )
    # The labels on a grid are enough, unless one could be either a row's or a column's.
    return Item("call", text, is_usual=not set(labels.columns) & set(labels.rows))


def _shape(ruleset: Ruleset) -> Iterator[Item]:
    """The joins, the outline and the land, of a board that has any. The last of them has a map."""
    topology, board = ruleset.topology, (Picture.of_board(ruleset),)
    if topology.wrap != "none":
        text = f"{_JOINS[topology.wrap]}. Ships may lie across a join, and cells touch across it."
        pictures = () if _has_a_map(ruleset) else board
        yield Item("wrap", text, pictures=pictures, subject="the joined sides")
    if topology.holes:
        holes = _in_short(_on_the_frame(ruleset.labels), topology.holes)
        text = f"The sea lacks {holes}." if holes else "The sea has only the cells on the map."
        text += " No ship or shot goes where there is no cell, and the cells side by side with "
        text += "such a gap are on the edge."
        pictures = () if ruleset.land else board
        yield Item("outline", text, pictures=pictures, subject="the gaps in the sea's outline")
    if ruleset.land:
        land = _in_short(ruleset.labels, ruleset.land)
        text = f"Land covers {land or 'the cells that are marked on the map'}."
        text += " No ship lies on land, and a shot there misses."
        yield Item("land", text, pictures=board, subject="the land")


def _on_the_frame(labels: Labels) -> Labels:
    frame = labels.topology.frame
    return Labels(frame, labels.columns, labels.rows, labels.row_first, labels.from_bottom)


def _in_short(labels: Labels, place: int) -> str:
    """The cells of a place in words, or "" if that would take too many."""
    if place.bit_count() <= _FEW_CELLS:
        return listing(list(labels.names(place)))
    words = by_its_cells(labels, place).text
    return words if len(words) <= _LONGEST_PLACE else ""


def regions(ruleset: Ruleset, with_maps: bool = True) -> Iterator[Item]:
    """Each region that the ruleset uses, under the name that its sentences give it."""
    for name, place in ruleset.regions.items():
        if name in ruleset.unused:
            continue
        region, pictures = names.region(ruleset, name), tuple[Picture, ...]()
        words = by_its_cells(ruleset.labels, place).text if place else "empty"
        if with_maps and len(words) > _LONGEST_PLACE:
            words, pictures = "marked on this map", (Picture.of_board(ruleset, place, region.text),)
        if heading := ruleset.texts.get(name, ""):
            text = f"This region is {words}."
        else:
            text = f"{capitalised(region.text)} {'are' if region.is_plural else 'is'} {words}."
        yield Item(f"region {name}", text, heading, pictures=pictures, is_explanation=True)
