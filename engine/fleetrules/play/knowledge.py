"""What a view says about the hidden fleet, as conditions on its placements."""

from dataclasses import replace

from fleetrules.compile.conditions import PerShip, Tally
from fleetrules.compile.given import cells_between
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits
from fleetrules.play.clues import clues_of
from fleetrules.play.sea import ShipAtSea
from fleetrules.play.view import View, Volley
from fleetrules.search.bitsets import bitset, members


class Knowledge:
    def __init__(self, view: View) -> None:
        self._clues = clues_of(view._shot_rules)
        self._shot_rules = view._shot_rules
        self.ships = self._clues.problem.ships
        self.conflicts = self._clues.conflicts
        # The placements still possible, the cells known to be ship, and the cells answered.
        self.possible = self.conflicts.everything
        self.found = 0
        self.shot = 0
        self._tallies: list[Tally] = []
        self._volleys = 0

    @classmethod
    def of(cls, view: View) -> "Knowledge":
        """Each volley of a game is read once, however many views show it."""
        known: Knowledge | None = view._notes.get("knowledge")
        if known is None or known._volleys > len(view.fired):
            known = view._notes["knowledge"] = cls(view)
        # Who defeats a fleet never moves again, so no other volley can have a reply to `defeat`.
        may_have_won = view.turn != view.player and view.winner != 1 - view.player
        for volley in view.fired[known._volleys :]:
            known._learn(volley, may_have_won and volley is view.fired[-1])
        known._volleys = len(view.fired)
        return known

    def problem(self) -> Problem:
        banned = PerShip(frozenset(members(self.conflicts.everything ^ self.possible)))
        return replace(self._clues.problem.adding([banned, *self._tallies]), required=self.found)

    def _water(self, cell: int) -> None:
        self.possible &= ~self.conflicts.over[cell]

    def _ship(self, cell: int) -> None:
        self.found |= 1 << cell
        self.possible &= ~self._clues.beside(cell)

    def _between(self, place: int, low: int, high: int) -> None:
        if high == 0 or low == place.bit_count():
            for cell in bits(place):
                self._ship(cell) if high else self._water(cell)
        else:
            self._tallies.append(cells_between(self._clues.problem, place, low, high))

    def _learn(self, volley: Volley, may_win: bool) -> None:
        shot_rules, clues = self._shot_rules, self._clues
        unplaced = []
        for heard in volley.replies:
            for name, is_ship in heard.revealed:
                (self._ship if is_ship else self._water)(shot_rules.parse(name)[1])
            if heard.cell is None:
                unplaced.append(heard.say)
                continue
            scan, cell = shot_rules.parse(heard.cell)
            if scan:
                self._between(shot_rules.footprint(scan, cell), int(heard.say), int(heard.say))
            elif not self.shot >> cell & 1:
                self.shot |= 1 << cell
                self._answered(cell, heard.say, may_win)
        if unplaced:
            fresh = shot_rules.struck(volley.moves) & ~self.shot
            self.shot |= fresh
            if fresh.bit_count() == len(unplaced):
                sure = sum(not clues.may_say("miss", say, None) for say in unplaced)
                most = sum(clues.may_be_hit(say, may_win) for say in unplaced)
                self._between(fresh, sure, most)

    def _answered(self, cell: int, say: str, may_win: bool) -> None:
        clues = self._clues
        if not clues.may_be_hit(say, may_win):
            self._water(cell)
            for condition in clues.about_miss(cell, say):
                if isinstance(condition, Tally):
                    self._tallies.append(condition)
                elif isinstance(condition, PerShip):
                    self.possible &= ~bitset(condition.banned)
            return
        if not clues.may_say("miss", say, cell):
            self._ship(cell)
        for index in bits(self.possible & self.conflicts.over[cell]):
            before, after = (
                ShipAtSea(self.ships[index], s) for s in (self.shot ^ 1 << cell, self.shot)
            )
            event = "sunk" if after.sunk and not before.sunk else "hit"
            if not (
                clues.may_say(event, say, cell, after)
                or (may_win and clues.may_say("defeat", say, cell, after))
            ):
                self.possible ^= 1 << index
        self._settle(cell)

    def _settle(self, cell: int) -> None:
        """Cells that all placements over a ship cell share are that ship's, and no other's."""
        owners = self.possible & self.conflicts.over[cell]
        if owners and self.found >> cell & 1:
            common = -1
            for index in bits(owners):
                common &= self.ships[index].cells
            self.possible &= owners | ~self.conflicts.covering(common)

    def is_afloat(self, index: int) -> bool:
        ship = self.ships[index]
        return not ship.vital & self.shot and ship.cells & self.shot != ship.cells
