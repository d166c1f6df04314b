"""A player's knowledge drawn as grids, in the marks of `View.LEGEND` or of a partly known board."""

from collections.abc import Iterable, Sequence

from fleetrules.formats.given import SHIP, UNKNOWN, WATER
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.play.knowing.knowledge import Knowledge
from fleetrules.play.knowing.outright import Seen, answers, outright
from fleetrules.play.sea import Sea
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Answered, Suffered


def _current(rules: ShotRules, events: Iterable[Seen]) -> dict[int, bool]:
    """Whether a ship lies on each cell, as far as that was said since a ship last moved."""
    marks: dict[int, bool] = {}
    for event in events:
        marks.update(outright(rules, event))
        if isinstance(event, Suffered) and event.is_slide:
            marks.clear()
    return marks


def known(rules: ShotRules, events: Iterable[Seen]) -> list[str]:
    ships, water = _masks(_current(rules, events))
    rows = rules.topology.draw(UNKNOWN, [(water | rules.topology.holes, WATER), (ships, SHIP)])
    return list(map("".join, rows))


def _masks(marks: dict[int, bool]) -> tuple[int, int]:
    """The cells of ships, and those of water."""
    ships = mask_of(cell for cell, is_ship in marks.items() if is_ship)
    return ships, mask_of(marks) ^ ships


def target_chart(
    rules: ShotRules, events: Iterable[Seen], shot: int, knowledge: Knowledge
) -> list[list[str]]:
    """The chart of a fleet that lies still."""
    ships, water = _masks(_current(rules, events))
    ships |= knowledge.found
    missed = water & shot | knowledge.empty(knowledge.answered)
    marks = [(water, "~"), (rules.compiled.ruleset.land, "^"), (ships, "#"), (shot, "?")]
    return _chart(rules, [*marks, (missed, "o"), (ships & knowledge.answered, "X")])


def moving_target_chart(rules: ShotRules, events: Sequence[Seen], shot: int) -> list[list[str]]:
    """The chart of a fleet that moves: how the last shot at each cell fell, and what is there now.

    A ship or water that was only seen is forgotten as soon as a ship moves.
    """
    last: dict[int, bool | None] = {}
    for event in events:
        if isinstance(event, Answered):
            said = dict(outright(rules, event))
            last.update((cell, said.get(cell)) for cell, _ in answers(rules, event))
        elif event.backfired and not event.is_slide:
            said = dict(outright(rules, event))
            last.update((cell, said[cell]) for cell in bits(event.backfired))
    hit, missed = _masks({cell: is_hit for cell, is_hit in last.items() if is_hit is not None})
    ships, water = _masks(_current(rules, events))
    marks = [(rules.compiled.ruleset.land, "^"), (shot, "?"), (missed, "o"), (hit, "X")]
    seen_water = water & ~missed & ~rules.compiled.ruleset.land
    return _chart(rules, [*marks, (seen_water, "~"), (ships & ~hit, "#")])


def wrecks(rules: ShotRules, knowledge: Knowledge) -> dict[str, str | None]:
    found = {}
    for cell in bits(knowledge.found):
        ships = knowledge.over(cell)
        if ships and all(is_sunk for *_, is_sunk in ships):
            kind, *others = {rules.compiled.kinds[ship[0].kind].name for ship in ships}
            found[rules.names[cell]] = None if others else kind
    return found


def own_chart(rules: ShotRules, sea: Sea) -> list[list[str]]:
    damage = union(ship.damage for ship in sea.ships)
    land = rules.compiled.ruleset.land
    return _chart(rules, [(land, "^"), (sea.shot, "o"), (sea.occupied, "#"), (damage, "X")])


def _chart(rules: ShotRules, marks: list[tuple[int, str]]) -> list[list[str]]:
    return rules.topology.draw(".", [*marks, (rules.topology.holes, " ")])
