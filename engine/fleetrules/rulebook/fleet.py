"""The rulebook's section on the fleet: each kind of ship, with its count and its pictures."""

from collections.abc import Iterator, Sequence

from fleetrules.english import names
from fleetrules.english.phrases import capitalised, counted, in_words
from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.shapes import Shape
from fleetrules.model.ruleset import Kind, Ruleset
from fleetrules.rulebook.book import Item, Picture, Section
from fleetrules.rulebook.players import by_player
from fleetrules.rulebook.turning import ways_to_lie
from fleetrules.wording import listing, spaced

_DECOYS = "A decoy is placed and spaced like a ship, but counts as one only where a rule says so."


def section(ruleset: Ruleset) -> Section:
    kinds = (_kind(kind, ruleset) for kind in kinds_in_use(ruleset))
    return Section("The fleet", (_size(ruleset), *kinds, *remarks(ruleset)))


def kinds_in_use(ruleset: Ruleset) -> list[Kind]:
    """The kinds of which the fleet may have a ship."""
    return [kind for kind in ruleset.kinds if kind.most]


def key_of(kind: Kind) -> str:
    return f"kind {kind.name}"


def name_of(kind: Kind) -> str:
    """What the kind is called where it stands alone, as in a list."""
    return spaced(kind.title) if kind.title == kind.name else kind.title


def pictures_of(kind: Kind, ruleset: Ruleset) -> tuple[Picture, ...]:
    """A picture of each of the kind's shapes. Shapes that are turns of each other share one."""
    lattice = ruleset.topology.lattice
    return tuple(Picture.of_shape(shape, lattice) for shape in ways_to_lie(kind, lattice).drawings)


def _counts(kind: Kind, ruleset: Ruleset) -> Sequence[tuple[int, int]]:
    """The fewest and the most ships of the kind for each player, or for the chosen one alone."""
    return kind.counts if ruleset.player is None else [kind.counts[ruleset.player]]


def _size(ruleset: Ruleset) -> Item:
    """How many ships there are, without the decoys."""
    counts = [_counts(kind, ruleset) for kind in ruleset.kinds if not kind.is_decoy]
    sizes = [tuple(map(sum, zip(*fleet, strict=True))) for fleet in zip(*counts, strict=True)]
    # Rules may allow fewer fleets than the ranges do, so no total is given for those.
    groups = by_player(counted(most, "ship") if least == most else "" for least, most in sizes)
    if "" in groups:
        return Item("fleet", "Where a count is a range, you choose how many to place.")
    if len(groups) == 1:
        return Item("fleet", f"Your fleet has {next(iter(groups))}.", is_usual=True)
    clauses = [f"{who} {'have' if who.is_plural else 'has'} {size}" for size, who in groups.items()]
    return Item("fleet", f"{capitalised(listing(clauses))}.", is_usual=True)


def caption(kind: Kind, ruleset: Ruleset) -> str:
    """The kind's count and name, and what its picture cannot show: "2 × mine, a decoy, cost 3"."""
    groups = by_player(f"{a}" if a == b else f"{a}–{b}" for a, b in _counts(kind, ruleset))
    having = [(count, who) for count, who in groups.items() if count != "0"]
    (count, who), *others = having
    text = f"{count} × {names.told_apart(ruleset, kind, name_of(kind))}"
    if others:
        text = listing([f"{text} for {who}", *(f"{n} for {whom}" for n, whom in others)])
    elif len(groups) > 1:
        text += f" for {who} only"
    decoy = ["a decoy"] if kind.is_decoy else []
    numbers = [f"{spaced(name)} {value:,}" for name, value in kind.numbers.items()]
    return ", ".join([text, *decoy, *numbers])


def is_plain(kind: Kind) -> bool:
    """Whether a list of ships to tick off, with their pictures, tells all that its item does."""
    has_vital = any(shape.vital for shape in kind.shapes)
    return not (kind.is_decoy or kind.numbers or has_vital or kind.fewest < kind.most)


def _kind(kind: Kind, ruleset: Ruleset) -> Item:
    lattice = ruleset.topology.lattice
    shapes = _shapes(ways_to_lie(kind, lattice).drawings, lattice)
    return Item(
        key_of(kind),
        f"{caption(kind, ruleset)}: {shapes}.",
        pictures=pictures_of(kind, ruleset),
        subject=f"the {kind.noun}",
    )


def _shapes(drawings: Sequence[Shape], lattice: Lattice) -> str:
    sizes = sorted({len(shape.cells) for shape in drawings})
    cells = listing([*map(in_words, sizes[:-1]), counted(sizes[-1], "cell")], "or")
    if len(drawings) > 1:
        return f"{cells}, in {'either' if len(drawings) == 2 else 'any'} of these shapes"
    (shape,) = drawings
    if len(shape.cells) > 1:
        cells += " in a line" if lattice.is_line(shape, lattice.sides) else " in this shape"
    if not shape.vital:
        return cells
    if len(shape.cells) == 1:
        return "one vital cell"
    return f"{cells}, {in_words(len(shape.vital))} of them vital"


def remarks(ruleset: Ruleset) -> Iterator[Item]:
    """What must be known to read the captions of the kinds."""
    kinds = kinds_in_use(ruleset)
    if any(kind.is_decoy for kind in kinds):
        yield Item("decoys", _DECOYS, is_explanation=True)
    given = dict.fromkeys(name for kind in kinds for name in kind.numbers)
    if lacking := [name for name in given if any(name not in kind.numbers for kind in kinds)]:
        what = listing(list(map(spaced, lacking)), "or")
        text = f"Where the list gives no {what}, that number is 0."
        yield Item("numbers", text, is_explanation=True)
