"""Decides what reaches a player beyond the notices that tell of other fleets.

A belief needs only the replies and the others' moves, which notices.py gives. `View.log` also tells
of the player's own moves and ships, and of the referee's rulings. A `LogNotice` has all of that for
one entry of the log, so each can be put into words without those before it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from fleetrules.geometry.masks import bits, mask_of
from fleetrules.language.evaluate import cells_of
from fleetrules.model.terms import Reads
from fleetrules.play import moves, rivals
from fleetrules.play.log import Decision, Entry, Move, Ruling
from fleetrules.play.observing.notices import Notice, Viewpoint, unshared
from fleetrules.play.scene import ShotScene
from fleetrules.play.ships import ShipAtSea, ship_at
from fleetrules.play.shot_rules import ShotRules

# A ruling as a player knows it. A turn is a `missed_turn` if they cannot tell whether it was lost
# or passed.
KnownRuling = Literal[Decision, "missed_turn", "resign"]
# The rulings on turns. Those that lead straight to the end of the game are not told.
_ON_TURNS = ("lost_turn", "pass", "missed_turn", "last_turn")


class Damage(NamedTuple):
    """What one move did to one of the player's ships, which is known by the index of its kind."""

    kind: int
    place: int
    # Whether the ship was afloat before the move, and whether it is afterwards.
    was_afloat: bool
    is_afloat: bool


@dataclass(slots=True)
class LogNotice:
    """All that reaches the player of one entry of the log. `player` is whom the entry is about."""

    number: int
    round: int
    player: int
    notices: Sequence[Notice] = ()
    # The sea at which a shot or a weapon went, unless it was a call at several.
    target: int | None = None
    # The player's own move, the cells that it struck at one sea, and the kind of ship that it slid.
    move: Move | None = None
    struck: int = 0
    slid: int | None = None
    # The player's ships that were hit, by another's move or by a backfire of their own.
    damage: Sequence[Damage] = ()
    # What their own lines did in their sea: the cells struck, those of them that are sure to have
    # been water, and the cells repaired.
    backfired: int = 0
    backfired_water: int = 0
    repaired: int = 0
    ruling: KnownRuling | None = None
    # These are as in a `Ruling`.
    ending: str = ""
    winner: int | None = None
    scores: Sequence[int] = ()


def log_notices(viewpoint: Viewpoint, entries: Iterable[Entry | LogNotice]) -> list[LogNotice]:
    """The notices for these entries. They must hold all of the entries of each of their moves."""
    found: list[LogNotice] = []
    for entry in entries:
        if isinstance(entry, LogNotice):
            found.append(entry)  # It is from the log of a view that was pickled.
        elif notice := _notice_of(viewpoint, entry):
            found.append(notice)
    if found and (end := found[-1]).ending:
        # Whose turn it is shows which turns were missed, but only while the game goes on.
        return [n for n in found if n.number < end.number or n.ruling not in _ON_TURNS]
    return found


def _notice_of(viewpoint: Viewpoint, entry: Entry) -> LogNotice | None:
    rules, before = viewpoint.rules, entry.before
    notice = LogNotice(entry.number, before.round, before.player)
    is_own = before.player == viewpoint.player
    if isinstance(entry, Ruling):
        notice.ruling = _as_known(rules, entry, is_own)
        notice.ending, notice.winner, notice.scores = entry.ending, entry.winner, entry.scores
        return notice
    if entry.has_failed:
        return None
    notice.notices = viewpoint.notices([entry])
    if entry.resigned is not None:
        notice.ruling = "resign"
    if entry.move and not (rules.has_onlookers and rules.shots.target == "all"):
        notice.target = before.rival
    if is_own:
        _add_own_move(rules, notice, entry)
    else:
        for part in entry.parts:
            if part.before.rival == viewpoint.player:
                notice.damage = _damage_by_shots(part)
    is_noticed = notice.notices or notice.move or notice.ruling or notice.repaired
    return notice if is_noticed else None


def _as_known(rules: ShotRules, ruling: Ruling, is_own: bool) -> KnownRuling:
    """The ruling's `what`. Nobody is told why a turn is missed, but often only one cause fits."""
    if ruling.what not in ("lost_turn", "pass"):
        return ruling.what
    lines = rules.shots.running_lines
    if not any(action.word == "skip turn" for line in lines for action in line.actions):
        return "pass"
    return "lost_turn" if _surely_had_a_move(rules, ruling, is_own) else "missed_turn"


def _surely_had_a_move(rules: ShotRules, ruling: Ruling, is_own: bool) -> bool:
    standing, per_turn = ruling.before, rules.shots.per_turn
    if rules.limit is not None and ruling.moves_made >= rules.limit:
        return False
    if rules.refuses_repeats and standing.shot == rules.everywhere:
        return False
    if rules.per_turn and not rules.reach:
        return rules.per_turn > 0
    if not is_own or rules.cases.of_turn.has_lines or per_turn.reads & Reads.HIDDEN:
        return False
    return rules.value(per_turn)(ShotScene(standing)) > 0 and rivals.can_move(rules, standing)


def _damage_by_shots(part: Entry) -> list[Damage]:
    places, sunk = defaultdict[ShipAtSea, int](int), set()
    for cell, answer in zip(part.cells, part.answers, strict=True):
        if answer.effect in ("hit", "sunk") and (ship := ship_at(part.ships, 1 << cell)):
            places[ship] |= 1 << cell
            if answer.effect == "sunk":
                sunk.add(ship)
    return [Damage(s.kind, at, s in sunk or not s.sunk, not s.sunk) for s, at in places.items()]


def _add_own_move(rules: ShotRules, notice: LogNotice, entry: Entry) -> None:
    """Add the player's move, and how their sea differs from before.

    They see only that difference, and not each backfire and repair that has led to it.
    """
    before, move = entry.before, entry.move
    notice.move, earlier = move, before.own
    if notice.target is not None:
        notice.struck = mask_of(entry.cells)
    if move and move.steps:
        moves.aim(rules, scene := ShotScene(before), move)
        notice.slid = scene.ship and scene.ship.kind
        moves.slide(rules, scene, move)
        earlier = scene.own
    if not entry.own_sea:
        return
    ships, shot = entry.own_sea
    damage = []
    for old, new in zip(earlier, ships, strict=True):
        hits_before, hits = _hits(old), _hits(new)
        notice.repaired |= mask_of(hits_before - hits)
        if (place := mask_of(hits - hits_before)) or new.sunk != old.sunk:
            damage.append(Damage(new.kind, place, not old.sunk, not new.sunk))
        if notice.slid is None:  # Else it is not known whether it was hit before or after it slid.
            notice.backfired |= place
    notice.damage = damage
    notice.backfired |= shot & ~before.own_shot
    notice.backfired_water = notice.backfired & ~cells_of(before.own) & ~cells_of(ships)


def _hits(ship: ShipAtSea) -> Counter[int]:
    """How often each of the ship's cells has been hit."""
    hits, cells = Counter(bits(ship.damage)), bits(ship.cells)
    hits.update({cells[rank]: count for rank, count in ship.repeats.items()})
    return hits


def unshared_log_notice(notice: LogNotice) -> LogNotice:
    """An equal notice for a pickle. `unshared` says why."""
    notices = list(map(unshared, notice.notices))
    return replace(notice, notices=notices, move=notice.move and Move(*notice.move))
