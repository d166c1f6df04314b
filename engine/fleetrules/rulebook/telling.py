"""Makes the whole `Rulebook` of a ruleset, from its sections."""

from fleetrules.model.rulebook import fleet_lines, rule_lines
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook import playing
from fleetrules.rulebook.book import Item, Picture, Rulebook, Section


def rulebook(ruleset: Ruleset) -> Rulebook:
    topology = ruleset.topology
    size = f"The board has {topology.width} columns and {topology.height} rows."
    fleet = (
        Item(
            f"kind {caption}",
            caption,
            pictures=tuple(Picture(tuple(rows), topology.lattice.name) for rows in drawings),
        )
        for caption, drawings in fleet_lines(ruleset)
    )
    sections = (
        Section("The board", (Item("size", size, pictures=(Picture.of_board(ruleset),)),)),
        Section("The fleet", tuple(fleet)),
        Section("Where ships may lie", tuple(Item(line, line) for line in rule_lines(ruleset))),
        *playing.sections(ruleset),
    )
    return Rulebook(ruleset.name, ruleset.description, None, sections, title_of(ruleset))


def title_of(ruleset: Ruleset) -> str:
    """The ruleset's name as a player reads it, such as "classic + extra shot"."""
    own = ruleset.files[-1]
    # A list has no file, so one is made up that holds only its names.
    names = own.text.split("+") if own.text == own.name else [ruleset.name]
    return " + ".join(name.replace("_", " ") for name in names)
