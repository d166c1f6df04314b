"""Words for a place that the board alone settles, such as "the edge" or "rows 1 to 3".

No cell is ever left out, so two places that differ have different words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from fleetrules.english import names
from fleetrules.english.phrases import Phrase, joined
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits, lowest, union
from fleetrules.model.ruleset import Ruleset
from fleetrules.wording import listing


def fixed_place(ruleset: Ruleset, place: int) -> Phrase:
    """The place by its name if it has one, and else by its cells."""
    for name, region in ruleset.regions.items():
        if region == place and name in ruleset.spans and name not in ("land", *ruleset.unused):
            return names.region(ruleset, name)
    topology, full = ruleset.topology, ruleset.topology.full
    known = {
        full & ~ruleset.land: Phrase("the water", at="on the water"),
        full & ~topology.edge: Phrase("the cells off the edge", True, at="off the edge"),
        ruleset.land: Phrase("the land", at="on land"),
        topology.edge: Phrase("the edge", at="on the edge"),
        topology.corners: Phrase("the corners", True, at="in a corner"),
        full: Phrase("the whole board", at="on the board"),
        0: Phrase("no cells", True, at="nowhere"),
    }
    return known.get(place) or by_its_cells(ruleset.labels, place)


def by_its_cells(labels: Labels, place: int) -> Phrase:
    """The whole rows and columns of a place that has some cells, and then the rest of it."""
    topology = labels.topology
    parts, covered = [], 0
    axes = (
        ("row", topology.rows, labels.rows_from_top),
        ("column", topology.columns, labels.columns),
    )
    for noun, lines, its_labels in axes:
        whole = [
            number
            for number, line in enumerate(lines)
            if line.bit_count() > 1 and line & place == line and line & ~covered
        ]
        if whole:
            parts.append(_lines(noun, whole, its_labels))
            covered |= union(lines[number] for number in whole)
    parts += _blocks(labels, place & ~covered)
    at = listing([part.at or part.text for part in parts], "or")
    # A list of nothing but cells and lines is clear without brackets.
    return replace(
        joined(parts), is_compound=False, at=f"{'at' if place.bit_count() == 1 else 'in'} {at}"
    )


def _lines(noun: str, numbers: Sequence[int], labels: Sequence[str]) -> Phrase:
    """Such as "row 1" or "columns A to C and J"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    words: list[str] = []
    for run in runs:
        its = [labels[number] for number in run]
        words += [f"{its[0]} to {its[-1]}"] if len(run) > 2 else its
    is_plural = len(numbers) > 1
    either = f"{noun} {listing(words, 'or')}" if len(words) == len(numbers) else ""
    return Phrase(f"{noun}{'s' if is_plural else ''} {listing(words)}", is_plural, at=either)


def _blocks(labels: Labels, place: int) -> Iterator[Phrase]:
    """The place as rectangles and single cells, in reading order."""
    topology = labels.topology
    while place:
        top, left = bottom, right = topology.position(first := lowest(place))
        while right + 1 < topology.width and place >> first + right + 1 - left & 1:
            right += 1
        while bottom + 1 < topology.height:
            below = topology.place([(bottom + 1, column) for column in range(left, right + 1)])
            if below & place != below:
                break
            bottom += 1
        block = topology.rectangle(top, left, bottom, right)
        place &= ~block
        cells = [labels.name[cell] for cell in bits(block)]
        if len(cells) <= 2:
            yield from map(Phrase, cells)
        elif top == bottom or left == right:
            yield Phrase(f"{cells[0]} to {cells[-1]}", is_plural=True)
        else:
            yield Phrase(f"the block from {cells[0]} to {cells[-1]}")
