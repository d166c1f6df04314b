"""Puts into words what is wrong with a fleet, once its ships are known or have been guessed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from fleetrules.check.interchangeable_kinds import Pool, pool_for_each_kind, pools_of
from fleetrules.check.repair_search import Reading
from fleetrules.check.report import Code, Violation, some_of
from fleetrules.check.slips import How, contacts, slips_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import lowest, union
from fleetrules.language.evaluate import Scene
from fleetrules.model.ruleset import Kind, Rule
from fleetrules.model.spacing import spacing_clause
from fleetrules.wording import a_kind, kinds_counted, listing, plural

# A rule's further violations are summed up in one line.
_SHOWN = 50
_RULES: dict[Code, str] = {
    "missing": "fleet",
    "extra": "fleet",
    "shape": "fleet",
    "overlap": "adjacency",
    "touch": "adjacency",
    "land": "board",
    "off_board": "board",
    "size": "board",
}
_CHANGES = {
    How.BENT: "out of shape",
    How.LONGER: "a cell too long",
    How.FAR_LONGER: "too long",
    How.SHORTER: "a cell too short",
}


def violation(
    compiled: Compiled, code: Code, message: str, cells: int = 0, at: str = ""
) -> Violation:
    """A violation that marks these cells, and points to its rule's line in the rule file.

    `at` names a kind or a house rule whose line it gives instead.
    """
    rule = _RULES.get(code, at)
    span, names = compiled.ruleset.spans[at or rule], compiled.labels.names(cells)
    file, line = span.source.name, span.line
    return Violation(rule=rule, code=code, message=message, cells=names, file=file, line=line)


def shapeless(compiled: Compiled, ships: Sequence[int], note: str = "") -> Violation:
    """The violation of ships, all of one size, that have no kind's shape."""
    size, sizes = ships[0].bit_count(), set[int]().union(*compiled.sizes)
    is_line = all(compiled.topology.is_line(s, compiled.topology.lattice.directions) for s in ships)
    long, short = ("long", "short") if is_line else ("large", "small")
    where, is_one = _places(compiled, ships, "and"), len(ships) == 1
    subject = f"the ship at {where}" if is_one else f"the ships at {where}"
    are, have = ("is", "has") if is_one else ("are", "have")
    if size > max(sizes):
        fault = f"{are} too {long}: no kind has more than {plural(max(sizes), 'cell')}"
    elif size < min(sizes):
        fault = f"{are} too {short}: no kind has fewer than {plural(min(sizes), 'cell')}"
    elif size not in sizes:
        fault = f"{have} {plural(size, 'cell')}, which no kind has"
    else:
        fault = f"{have} a shape that no kind may lie in"
    return violation(compiled, "shape", f"{subject} {fault}{note}", union(ships))


def _places(compiled: Compiled, places: Iterable[int], joiner: str) -> str:
    return some_of([compiled.labels.describe(p) for p in sorted(places, key=lowest)], joiner)


def broken_rules(compiled: Compiled, ships: Sequence[Placement], occupied: int) -> list[Rule]:
    """The house rules that these ships break."""
    scene = Scene(ships, occupied)
    return [rule for rule in compiled.ruleset.rules if not compiled.holds[rule.name](scene)]


def violations_of(compiled: Compiled, reading: Reading, by_pools: bool = False) -> list[Violation]:
    """The violations of one reading of a board.

    Ships are counted `by_pools` of like kinds where the board does not say which is of which.
    """
    sorts = _Wording(compiled, reading, by_pools).each_sort()
    return [found for sort in sorts for found in _first(sort)]


def names_broken(compiled: Compiled, reading: Reading) -> set[str]:
    """The rules that one reading of a board breaks. No house rule is put into words for this."""
    wording = _Wording(compiled, reading, by_pools=False)
    built_in = {found.rule for sort in wording.built_in_sorts() for found in sort}
    return built_in | {rule.name for rule in wording.broken_house_rules()}


def _first(violations: Iterable[Violation]) -> list[Violation]:
    """As many as are shown, and then one that says that there are more."""
    some = list(islice(violations, _SHOWN + 1))
    if len(some) > _SHOWN:
        some[-1] = some[-1].model_copy(update={"message": "there are more like these", "cells": ()})
    return some


class _Piece(NamedTuple):
    """A ship or a stray piece, with what messages call it."""

    name: str
    cells: int


class _Wording:
    """Writes the violations of one reading, with a method for each sort of them."""

    def __init__(self, compiled: Compiled, reading: Reading, by_pools: bool) -> None:
        self._compiled, self._reading, self._alike = compiled, reading, reading.look_alikes
        self._pools = compiled.derived(pools_of if by_pools else pool_for_each_kind)
        self._describe = compiled.labels.describe
        self._occupied = union(reading.strays) | union(ship.cells for ship in reading.ships)
        self._contacts = contacts(reading.ships)
        self._guessed = self._alike[0].cells if self._alike else 0
        slips = slips_of(compiled, reading) if by_pools else []
        if reading.is_certain and len(slips) > 1:
            # It is another fleet, whose ships were not meant as any of these.
            slips = []
        # For the cells of a piece, what it may have been meant as.
        self._meant = {
            slip.cells: f"the missing {listing(self._nouns(slip.pool), 'or')}, {_CHANGES[slip.how]}"
            for slip in slips
            if slip.pool and slip.how in _CHANGES
        }

    def each_sort(self) -> list[Iterator[Violation]]:
        """The violations of each sort, where every house rule is a sort of its own."""
        return [*self.built_in_sorts(), *map(self._house_rule, self.broken_house_rules())]

    def built_in_sorts(self) -> list[Iterator[Violation]]:
        return [self._off_the_water(), self._strays(), self._miscounts(), self._crowding()]

    def broken_house_rules(self) -> list[Rule]:
        return broken_rules(self._compiled, self._reading.ships, self._occupied)

    def _kinds(self, pool: Pool) -> list[Kind]:
        """The pool's kinds to name. Those with a count of 0 are left out, unless all are such."""
        kinds = [self._compiled.kinds[kind] for kind in pool.kinds]
        return [kind for kind in kinds if kind.most] or kinds

    def _nouns(self, pool: Pool) -> list[str]:
        return [kind.noun for kind in self._kinds(pool)]

    def _places(self, ships: Sequence[Placement], joiner: str) -> str:
        return _places(self._compiled, (ship.cells for ship in ships), joiner)

    def _stray_name(self, cells: int) -> str:
        noun = "ship" if self._reading.is_certain else "cell" if cells.bit_count() == 1 else "cells"
        return f"the {noun} at {self._describe(cells)}"

    def _guess(self, cells: int) -> str:
        return f"; this may be {self._meant[cells]}" if cells in self._meant else ""

    def _off_the_water(self) -> Iterator[Violation]:
        if cells := self._occupied & self._compiled.ruleset.land:
            message = f"a ship lies on land at {self._describe(cells)}"
            yield violation(self._compiled, "land", message, cells, "land")
        if cells := self._occupied & self._compiled.topology.holes:
            message = f"a ship lies outside the board's outline at {self._describe(cells)}"
            yield violation(self._compiled, "off_board", message, cells)

    def _strays(self) -> Iterator[Violation]:
        if self._reading.is_certain:
            by_size = defaultdict(list)
            for cells in self._reading.strays:
                by_size[cells.bit_count()].append(cells)
            for ships in by_size.values():
                yield shapeless(self._compiled, ships, self._guess(ships[0]))
            return
        for cells in self._reading.strays:
            verb = "is" if cells.bit_count() == 1 else "are"
            message = f"{self._stray_name(cells)} {verb} no ship's shape{self._guess(cells)}"
            yield violation(self._compiled, "shape", message, cells)

    def _miscounts(self) -> Iterator[Violation]:
        for pool in self._pools:
            ships = [ship for ship in self._reading.ships if ship.kind in pool.kinds]
            count = len(ships) + sum(kind in pool.kinds for kind in self._reading.unplaced)
            lead = f"{pool.fewest} to " if pool.fewest else "at most "
            wanted = f"{lead}{pool.most}" if pool.fewest < pool.most else str(pool.most)
            tally = f"found {count}, expected {wanted}"
            nouns, at = self._nouns(pool), self._kinds(pool)[-1].name
            if (short := pool.fewest - count) > 0:
                what = f"{kinds_counted(short, nouns)} {'is' if short == 1 else 'are'}"
                yield violation(self._compiled, "missing", f"{what} missing: {tally}", 0, at)
            elif (over := count - pool.most) > 0:
                where, cells = self._spare(ships, over)
                message = f"{kinds_counted(over, nouns)} too many: {tally}{where}"
                yield violation(self._compiled, "extra", message, cells, at)

    def _spare(self, ships: Sequence[Placement], over: int) -> tuple[str, int]:
        """Which of the ships may be too many: those without which least else is wrong."""
        suspects = list(ships)
        if over == 1 and ships:
            faults = [self._faults_without(ship) for ship in ships]
            least = min(faults)
            suspects = [ship for ship, n in zip(ships, faults, strict=True) if n == least]
        cells = union(ship.cells for ship in suspects)
        if cells & self._guessed or not suspects:
            where, cells = "", union(ship.cells for ship in self._alike)
        elif len(suspects) < len(ships):
            where = f"; it may be the one at {self._places(suspects, 'or')}"
        else:
            where = f", at {self._places(ships, 'and')}"
        meant = [self._meant[ship.cells] for ship in ships if ship.cells in self._meant]
        return where + (f"; one may be {meant[0]}" if meant else ""), cells

    def _faults_without(self, spare: Placement) -> int:
        others = [ship for ship in self._reading.ships if ship is not spare]
        broken = broken_rules(self._compiled, others, self._occupied & ~spare.cells)
        is_aground = bool(spare.cells & self._compiled.barred)
        return len(broken) - is_aground - sum(spare in pair for pair in self._contacts)

    def _crowding(self) -> Iterator[Violation]:
        compiled = self._compiled
        if self._alike:
            parts = [ship for ship in self._reading.ships if ship.cells & self._guessed]
            kinds = listing([a_kind(compiled.kinds[ship.kind].noun) for ship in parts])
            places = self._places(self._alike, "or")
            seeming = a_kind(compiled.kinds[self._alike[0].kind].noun)
            message = f"what looks like {seeming} at {places} is {kinds} that touch"
            yield self._too_near(message, union(ship.cells for ship in self._alike))
        if self._reading.is_certain:
            yield from self._groups_too_near()
            return
        for first, second in self._contacts:
            if not first.cells & self._guessed:
                yield self._contact(self._piece(first), self._piece(second))
        for stray in self._reading.strays[:_SHOWN] if compiled.keeps_apart else ():
            reach = compiled.spread(stray)
            for ship in self._reading.ships:
                if ship.cells & reach:
                    yield self._contact(self._piece(ship), _Piece(self._stray_name(stray), stray))

    def _piece(self, ship: Placement) -> _Piece:
        return _Piece(self._compiled.describe(ship), ship.cells)

    def _groups_too_near(self) -> Iterator[Violation]:
        """One violation for each group of ships in which each is too near another."""
        compiled, reading = self._compiled, self._reading
        pieces = [_Piece(self._stray_name(cells), cells) for cells in reading.strays]
        pieces += map(self._piece, reading.ships)
        pieces.sort(key=lambda piece: -piece.cells.bit_count())
        near = {p: compiled.spread(p.cells) & self._occupied & ~p.cells for p in pieces}
        waiting = [piece for piece in pieces if near[piece]]
        while waiting:
            group, cells = [waiting[0]], 0
            while (reached := union(near[piece] for piece in group)) != cells:
                cells, group = reached, [p for p in waiting if p is waiting[0] or p.cells & reached]
            waiting = [piece for piece in waiting if not piece.cells & cells]
            if len(group) == 2:
                yield self._contact(*group)
                continue
            gap = compiled.ruleset.adjacency.gap
            how = {0: "touch by a side", 1: "touch"}.get(gap, "lie too near each other")
            names = some_of([piece.name for piece in group], "and")
            yield self._too_near(f"{len(group)} ships {how}: {names}", cells)

    def _contact(self, first: _Piece, second: _Piece) -> Violation:
        compiled, gap = self._compiled, self._compiled.ruleset.adjacency.gap
        (a, ours), (b, theirs) = first, second
        if shared := ours & theirs:
            message = f"{a} overlaps {b}: they share {self._describe(shared)}"
            return violation(compiled, "overlap", message, shared)
        between = compiled.topology.distance(ours, theirs) - 1
        message = f"{a} touches {b}" + ("" if gap else " by a side")
        if between:
            message = f"{a} is {plural(between, 'cell')} from {b}"
        near = compiled.spread(ours) & theirs | compiled.spread(theirs) & ours
        return self._too_near(message, near)

    def _too_near(self, fault: str, cells: int) -> Violation:
        message = f"{fault}; the rule is that {spacing_clause(self._compiled.ruleset)}"
        return violation(self._compiled, "touch", message, cells)

    def _house_rule(self, rule: Rule) -> Iterator[Violation]:
        from fleetrules.check.house_reasons import HouseReasons

        scene = Scene(self._reading.ships, self._occupied)
        for message, cells in self._compiled.derived(HouseReasons).against(rule, scene):
            yield violation(self._compiled, "rule", message, cells, rule.name)
