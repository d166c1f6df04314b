"""What a player's events say outright: that a cell holds a ship, or water, at that moment."""

from collections.abc import Iterable, Iterator

from fleetrules.play.replies import Sighting
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Answered, Suffered

Seen = Answered | Suffered


def _sighted(rules: ShotRules, sightings: Iterable[Sighting]) -> Iterator[tuple[int, bool]]:
    return ((rules.plain_shots[name].cell, is_ship) for name, is_ship in sightings)


def answers(rules: ShotRules, event: Answered) -> Iterator[tuple[int, bool | None]]:
    """Each struck cell, and whether its reply says that a ship lies there."""
    verdicts = {reply.hit for reply in event.volley.replies if reply.cell is None}
    # Replies that come without their cells tell of each one only if they all agree.
    agreed = verdicts.pop() if len(verdicts) == 1 else None
    for _, before, struck, replies in event.attempts:
        hits = [agreed] * len(struck) if replies is None else [reply.hit for reply in replies]
        for cell, hit in zip(struck, hits[len(hits) - len(struck) :], strict=True):
            if rules.shots.repeat != "miss" or not before.shot >> cell & 1:
                yield cell, hit


def outright(rules: ShotRules, event: Seen) -> Iterator[tuple[int, bool]]:
    """Each cell that the event tells of, and whether a ship lies there."""
    if isinstance(event, Suffered):
        yield from _sighted(rules, event.received.exposed)
        return
    yield from ((cell, hit) for cell, hit in answers(rules, event) if hit is not None)
    for reply in event.volley.replies:
        yield from _sighted(rules, reply.revealed)
