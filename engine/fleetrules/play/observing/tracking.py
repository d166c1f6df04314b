"""`Tracks`: the belief about a fleet whose ships move, which estimates where they are now.

Each ship has a *track*: its possible places and damage, with weights that add up to 1. Tracks are
taken to be independent. When one of the ships must have done something, such as being hit or
sliding, each track becomes a mix of having done it and not, by its odds against the others.

This estimate is good enough to aim by. What a view states as certain comes from bounds.py.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits, mask_of
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model.terms import Reads
from fleetrules.play import legal
from fleetrules.play.observing.beliefs import Belief, Shares
from fleetrules.play.observing.bounds import Bounds, Movement, SeenSlide
from fleetrules.play.observing.facts import Fact
from fleetrules.play.observing.guesses import ALL_DOUBTS
from fleetrules.play.observing.notices import Notice, OthersMove
from fleetrules.play.observing.placements import Placements
from fleetrules.play.observing.reply_matching import ReplyMatcher
from fleetrules.play.scene import NOBODY
from fleetrules.play.ships import Ship, ShipAtSea
from fleetrules.play.shot_rules import ShotRules, shot_rules_of

Track = Mapping[Ship, float]

# Past this many entries, a track keeps only the likeliest, though never fewer than it began with.
_WIDEST = 600
# The factor on a weight that a fact speaks against. It is not 0, because the fact may depend on
# several ships together.
_DOUBT = 1e-4
# The odds that stand in for infinity, for a ship that must be the one that was hit or slid.
_CERTAIN = 1e12
# From this chance on, a ship that is certain to lie on a cell is taken to be damaged and afloat.
_SURE = 0.99
# The sizes of the caches of `_ShipEvidence`: ships for each fact, and facts.
_KEPT_SHIPS, _KEPT_FACTS = 1024, 256


def _scaled(track: Track, total: float = 1.0) -> dict[Ship, float]:
    """The track with weights that add up to the total. Those that come to nothing are left out."""
    whole = sum(track.values())
    return {ship: part for ship, w in track.items() if whole and (part := w / whole * total) > 0}


class _ShipEvidence:
    """Finds what one ship alone would give away, through a fact or through its owner's `reach`.

    All games under one ruleset share it.
    """

    def __init__(self, compiled: Compiled) -> None:
        self._rules = shot_rules_of(compiled)
        self.of_fact = lru_cache(_KEPT_FACTS)(self._of_fact)
        self.reach = lru_cache(_KEPT_SHIPS)(self._reach)

    def _of_fact(self, fact: Fact) -> tuple[Callable[[Ship], bool], bool]:
        """A test of whether a ship shows in the fact's term, and whether any ship has shown.

        A ship shows if by itself it gives the term another value than an empty sea does.
        """
        value = closure(fact.subject(), self._rules.topology)
        unshown = value(Scene())

        def shows(ship: Ship) -> bool:
            return bool(value(Scene([ShipAtSea(*ship)])) != unshown)

        return lru_cache(_KEPT_SHIPS)(shows), fact.value != unshown

    def _reach(self, ship: Ship | None) -> int:
        """Where a player could shoot who had just this ship, or none."""
        standing = replace(NOBODY, own=(ShipAtSea(*ship),)) if ship else NOBODY
        return legal.reach(self._rules, standing)


def _first_tracks(compiled: Compiled) -> tuple[Track, ...]:
    problem = compiled.derived(Placements).problem
    tracks: list[Track] = []
    for domain, (_, most) in zip(problem.domains, problem.counts, strict=True):
        tracks += [_scaled({(problem.ships[i], 0, 0, False): 1 for i in domain})] * most
    return tuple(tracks)


class Tracks(Belief):
    """The belief about a fleet that moves, with a track for each ship.

    Ships that nothing has told apart share one track object, so it is worked on only once.
    """

    def __init__(self, rules: ShotRules) -> None:
        super().__init__(rules)
        self._movement = rules.compiled.derived(Movement)
        self._evidence = rules.compiled.derived(_ShipEvidence)
        self._tracks = self._first = rules.compiled.derived(_first_tracks)
        self._bounds = Bounds(self._movement, self.placements.everything)

    def read(self, notice: Notice, may_win: bool) -> None:
        super().read(notice, may_win)
        self._bounds = self._bounds.after(notice, may_win)
        self.afloat, self.damaged = self._bounds.afloat, self._bounds.damaged

    def _set(self, tracks: Sequence[Track]) -> None:
        """Store the tracks, trimmed and scaled. One that has become empty starts afresh."""
        done: dict[int, Track] = {}
        for track, first in zip(tracks, self._first, strict=True):
            if id(track) not in done:
                kept, widest = track, max(_WIDEST, len(first))
                if len(track) > widest:
                    kept = {s: track[s] for s in heapq.nlargest(widest, track, track.__getitem__)}
                done[id(track)] = _scaled(kept) or first
        self._tracks = tuple(done[id(track)] for track in tracks)

    def _one_of(self, split: Callable[[Track], tuple[Track, Track]], may_be_none: bool) -> None:
        """Take in that one ship has done something, or with `may_be_none` that at most one has.

        `split` gives a track as it would be if its ship did that, and as it would be if not.
        """
        parts = {id(track): split(track) for track in {id(t): t for t in self._tracks}.values()}
        odds: dict[int, float] = defaultdict(float)
        for track in self._tracks:
            did, did_not = (sum(part.values()) for part in parts[id(track)])
            odds[id(track)] += did / max(did_not, 1 / _CERTAIN)
        total = sum(odds.values()) + may_be_none
        tracks = []
        for track in self._tracks:
            did_it, rest = parts[id(track)]
            if share := odds.pop(id(track), 0):
                rest = _scaled(rest, 1 - share / total)
                for ship, weight in _scaled(did_it, share / total).items():
                    rest[ship] = rest.get(ship, 0) + weight
            tracks.append(rest)
        self._set(tracks)

    def _weigh(self, shows: Callable[[Ship], bool], is_shown: bool) -> None:
        """Take in that `shows` holds for some ship, or if not `is_shown`, for none."""
        showing = set(filter(shows, set[Ship]().union(*self._tracks)))
        absent = [1 - sum(w for ship, w in t.items() if ship in showing) for t in self._tracks]
        weighed: dict[int, Track] = {}
        for at, track in enumerate(self._tracks):
            by_others = max(_DOUBT, 1 - math.prod(absent[:at] + absent[at + 1 :]))
            yes, no = (1, by_others) if is_shown else (_DOUBT, 1)
            weighed[id(track)] = {s: w * (yes if s in showing else no) for s, w in track.items()}
        self._set([weighed[id(track)] for track in self._tracks])

    def _over(self, cell: int) -> list[Ship]:
        place = 1 << cell
        return list({s: 0 for track in self._tracks for s in track if s[0].cells & place})

    def settle(self, cell: int, is_ship: bool) -> None:
        self._keep(cell, {ship: ship for ship in self._over(cell)} if is_ship else {}, not is_ship)

    def strike(self, cell: int, matcher: ReplyMatcher | None, may_be_water: bool) -> None:
        fitting, place = {}, 1 << cell
        for ship in self._over(cell):
            before = ShipAtSea(*ship)
            after = before.hit(place, self.rules.cases.sinks)
            is_repeat, sinks = before.damage & place != 0, after.sunk and not before.sunk
            if not matcher or matcher.fits_ship(after, is_repeat, sinks):
                fitting[ship] = after.state
        self._keep(cell, fitting, may_be_water)

    def mend(self, cell: int) -> None:
        place = 1 << cell
        afloat = (ShipAtSea(*ship) for ship in self._over(cell) if not ship[3])
        self._keep(cell, {ship.state: ship.repaired(place).state for ship in afloat}, False)

    def _keep(self, cell: int, ships: Mapping[Ship, Ship], may_be_water: bool) -> None:
        """Take in that only these ships can be on the cell. Each maps to its state afterwards."""

        place = 1 << cell

        def split(track: Track) -> tuple[Track, Track]:
            there: dict[Ship, float] = defaultdict(float)
            for ship, after in ships.items():
                there[after] += track.get(ship, 0)
            return there, {s: w for s, w in track.items() if not s[0].cells & place}

        self._one_of(split, may_be_water)

    def note(self, fact: Fact) -> None:
        self._weigh(*self._evidence.of_fact(fact))

    def between(self, place: int, low: int, high: int) -> None:
        if low or not high:
            self._weigh(lambda ship: ship[0].cells & place != 0, low > 0)

    def read_owners_move(self, notice: OthersMove) -> None:
        if notice.move and not notice.move.tool:
            self._reached(notice.move.cell)
        super().read_owners_move(notice)
        if notice.slide:
            self._one_of(partial(self._slid, SeenSlide.of(notice)), False)

    def _slid(self, seen: SeenSlide, track: Track) -> tuple[Track, Track]:
        moved: dict[Ship, float] = defaultdict(float)
        for ship, weight in track.items():
            for after in self._movement.after_slide(ship, seen, ALL_DOUBTS):
                moved[after] += weight
        return moved, track

    def _reached(self, cell: int) -> None:
        """Take in the rival's shot, which is evidence if `reach` depends on their ships alone."""
        term, reach = self.rules.shots.reach, self._evidence.reach
        if term and term.reads & ~Reads.DAMAGE == Reads.OWN and not reach(None) >> cell & 1:
            self._weigh(lambda ship: reach(ship) >> cell & 1 == 1, True)

    def may_lie(self, cell: int) -> list[Ship]:
        """The tracked ships on the cell, and then those of the bounds, in case one was lost."""
        bounded = super().may_lie(cell)
        possible = {ship[0] for ship in bounded}
        return [*(ship for ship in self._over(cell) if ship[0] in possible), *bounded]

    def layouts(self, seed: int, count: int) -> Sequence[Sequence[Placement]]:
        bounds = self._bounds
        return self.placements.weigher.layouts(bounds.possible, bounds.found, (), seed, count)

    def wounded(self) -> int:
        kinds, held = self.targets.kinds, defaultdict[int, float](float)
        for track in self._tracks:
            for (placement, damage, _, sunk), weight in track.items():
                if damage and not sunk and placement.kind in kinds:
                    for cell in bits(damage):
                        held[cell] += weight
        likely = mask_of(cell for cell, chance in held.items() if chance >= _SURE)
        likely &= ~self._bounds.wrecked
        return likely & self._bounds.occupied() if likely & ~self._bounds.found else likely

    def shares(self, spent: int, seed: int) -> Iterator[Shares]:
        yield Shares(self.targets.worth(self._entries(), spent), is_exact=False)

    def _entries(self) -> Iterator[tuple[Ship, float]]:
        return (entry for track in self._tracks for entry in track.items())
