"""The parts of a rulebook that bear on layouts, for puzzles and for the suites of validators."""

from collections.abc import Iterator

from fleetrules.model.ruleset import Ruleset
from fleetrules.pictures import handout
from fleetrules.rulebook import board, fleet, placing
from fleetrules.rulebook.book import Item
from fleetrules.rulebook.playing import meanings

_LAND = "No ship lies on land, which is the colour of sand."


def fleet_lines(ruleset: Ruleset) -> list[tuple[str, list[list[str]]]]:
    """A caption for each kind, and the rows of its drawings."""
    return [
        (fleet.caption(kind, ruleset), [list(p.rows) for p in fleet.pictures_of(kind, ruleset)])
        for kind in fleet.kinds_in_use(ruleset)
    ]


def rules(ruleset: Ruleset) -> Iterator[Item]:
    """The rules on where ships may lie, and then the meanings of the names in them."""
    yield from placing.rules(ruleset)
    if ruleset.land:
        yield Item("land", _LAND)
    if ruleset.binding_rules:
        yield from fleet.remarks(ruleset)
        yield from board.regions(ruleset, with_maps=False)
        yield from meanings.words_in_rules(ruleset)


def introduction(ruleset: Ruleset) -> list[str]:
    """The fleet and the rules as HTML, for the top of a handout."""
    return [
        handout.fleet_key(ruleset.topology.lattice, fleet_lines(ruleset)),
        handout.bullets(item.lead_in + item.text for item in rules(ruleset)),
    ]
