"""A player's knowledge drawn as grids, in the marks of `View.LEGEND` or of a partly known board."""

from collections.abc import Iterable, Iterator

from fleetrules.formats.given import SHIP, UNKNOWN, WATER
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.play.knowing.knowledge import Knowledge
from fleetrules.play.knowing.reading import Belief
from fleetrules.play.replies import Sighting
from fleetrules.play.sea import Sea
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Answered, Suffered

Seen = Answered | Suffered


def _sighted(rules: ShotRules, sightings: Iterable[Sighting]) -> Iterator[tuple[int, bool]]:
    return ((rules.plain_shots[name].cell, is_ship) for name, is_ship in sightings)


def _answers(rules: ShotRules, event: Answered) -> Iterator[tuple[int, bool | None]]:
    """Each struck cell, and whether its reply says that a ship lies there."""
    verdicts = {reply.hit for reply in event.volley.replies if reply.cell is None}
    # Replies that come without their cells tell of each one only if they all agree.
    agreed = verdicts.pop() if len(verdicts) == 1 else None
    for _, before, struck, replies in event.attempts:
        hits = [agreed] * len(struck) if replies is None else [reply.hit for reply in replies]
        for cell, hit in zip(struck, hits[len(hits) - len(struck) :], strict=True):
            if rules.shots.repeat != "miss" or not before.shot >> cell & 1:
                yield cell, hit


def _outright(rules: ShotRules, event: Seen) -> Iterator[tuple[int, bool]]:
    if isinstance(event, Suffered):
        yield from _sighted(rules, event.received.exposed)
        return
    yield from ((cell, hit) for cell, hit in _answers(rules, event) if hit is not None)
    for reply in event.volley.replies:
        yield from _sighted(rules, reply.revealed)


def known(rules: ShotRules, events: Iterable[Seen]) -> list[str]:
    marks: dict[int, bool] = {}
    for event in events:
        marks.update(_outright(rules, event))
        if isinstance(event, Suffered) and event.is_slide:
            marks.clear()
    ships, water = _masks(marks)
    rows = rules.topology.draw(UNKNOWN, [(water | rules.topology.holes, WATER), (ships, SHIP)])
    return list(map("".join, rows))


def _masks(marks: dict[int, bool]) -> tuple[int, int]:
    """The cells of ships, and those of water."""
    ships = mask_of(cell for cell, is_ship in marks.items() if is_ship)
    return ships, mask_of(marks) ^ ships


def target_chart(
    rules: ShotRules, events: Iterable[Seen], shot: int, belief: Belief | None
) -> list[list[str]]:
    """Where ships move, each cell shows the last that was heard of it."""
    ships, water = _masks(dict(fact for event in events for fact in _outright(rules, event)))
    missed = water & shot
    if isinstance(belief, Knowledge):
        ships, missed = ships | belief.found, missed | belief.empty(belief.answered)
    marks = [(water, "~"), (rules.compiled.ruleset.land, "^"), (ships, "#"), (shot, "?")]
    hit = ships & (belief.answered if isinstance(belief, Knowledge) else shot)
    return _chart(rules, [*marks, (missed, "o"), (hit, "X")])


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
