"""The quick verdict on a board's ship cells, from a table of placements that all boards share.

The last cell that is not yet covered must be the end of some ship. So the table lists the
placements that end on each cell, less those that a rule on single ships forbids, and the search
tries only those. One fits if its kind is not full, and the uncovered cells within its reach are
just its own. The other house rules are put to each complete cover.

Nothing is prepared for the one board, so the search can run long in a dense blob. It then gives no
verdict, and leaves the board to cover.py.
"""

from collections.abc import Callable, Sequence

from fleetrules.budget import Exhausted
from fleetrules.check.cover import FEW_COVERS
from fleetrules.check.interchangeable_kinds import pools_of
from fleetrules.check.straight import DEAD_ENDS
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import conjuncts, on_each_ship
from fleetrules.compile.placements import Placement, in_order
from fleetrules.geometry.masks import union
from fleetrules.geometry.stamps import Stamp
from fleetrules.language.costs import Costs
from fleetrules.language.evaluate import Closure, Scene, closure

# A first board fills the table at each ship. Past so many entries, `Cover` alone is quicker.
_ENTRIES_FOR_A_BOARD = 10_000
# A rule is run on each new entry only if it takes no more steps than this on a whole layout.
_CHEAP_RULE = 5_000
# The table's memory. An entry takes these bytes, and five masks of the board.
_TABLE_BYTES, _ENTRY_BYTES = 32 << 20, 700

# A placement's cells and its reach, both shifted as in a state; what it adds to a state; and the
# placement. It is a plain tuple because those unpack faster than named ones.
_Entry = tuple[int, int, int, Placement]
_Ships = list[Placement]
_Agrees = Callable[[Placement], bool] | None


class PlacementTable:
    """The placements of one ruleset by their last cell, filled in as boards need them.

    A state of the search is one integer, so that one addition places a ship. Its high bits are the
    uncovered cells. Its low bits count the ships, with a field for each pool of kinds, whose top
    bit is in `_tops`. Counting from `_start`, a top bit comes on with one ship too many. With
    `_slack` added, all of them are on once every pool has enough.
    """

    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._barred, (self._fewest, self._most) = compiled.barred, compiled.cell_range
        self._on_each_ship, self._on_layouts = _sorted_rules(compiled)
        self._start = self._slack = self._tops = 0
        unit, stamps = 1, []
        for pool in pools_of(compiled, for_verdicts=True):
            stamps += [(pool, stamp, unit) for stamp in compiled.stamps[pool.kinds[0]] if pool.most]
            top = 1 << (pool.most + 1).bit_length()
            self._start += (top - 1 - pool.most) * unit
            self._slack += (pool.most + 1 - pool.fewest) * unit
            self._tops += top * unit
            unit *= 2 * top
        # The likeliest to be right come first: the largest, or if only one can fit, the commonest.
        stamps.sort(key=lambda found: -len(found[1].offsets))
        if compiled.keeps_apart:
            stamps.sort(key=lambda found: -found[0].most / len(compiled.stamps[found[0].kinds[0]]))
        self._stamps = stamps
        self._pays = len(stamps) * sum(most for _, most in compiled.counts) <= _ENTRIES_FOR_A_BOARD
        self._distances = _distances([stamp for _, stamp, _ in stamps]) if self._pays else []
        # Only where ships of several sizes may touch can a ship be cut up in many ways.
        self._may_be_cut = not compiled.keeps_apart and len(set[int]().union(*compiled.sizes)) > 1
        self._singles = sum(pool.most for pool, stamp, _ in stamps if len(stamp.offsets) == 1)
        # The table's key is a state's last cell, with those cells near it that show which way a
        # ship may run. `_windows` has the mask for each bit length. The gap keeps the counts out.
        self._shift = shift = self._tops.bit_length() + max(self._distances, default=0)
        window = union(1 << shift - distance for distance in (0, *self._distances))
        cells = compiled.topology.stride * compiled.topology.height
        self._windows = [0] * (shift + 1) + [window << cell for cell in range(cells)]
        self._table: dict[int, list[_Entry]] = {}
        self._most_keys = _TABLE_BYTES // (1 + len(stamps) * (_ENTRY_BYTES + 5 * cells // 8))

    def _entries(self, key: int) -> list[_Entry]:
        """The ships that end on the key's last cell, and that its other cells do not rule out."""
        entries, shift, window = [], self._shift, self._windows[key.bit_length()]
        for pool, stamp, unit in self._stamps:
            anchor = key.bit_length() - shift - stamp.cells.bit_length()
            if anchor < 0 or not stamp.anchors >> anchor & 1:
                continue
            cells = stamp.cells << anchor + shift
            if cells & key == cells & window:
                ship = Placement(pool.kinds[0], stamp, anchor, self._compiled.spread)
                if all(holds(Scene((ship,))) for holds in self._on_each_ship):
                    entries.append((cells, ship.reach << shift, unit - cells, ship))
        if len(self._table) > self._most_keys:
            self._table.clear()
        return self._table.setdefault(key, entries)

    def verdict(self, occupied: int, agrees: _Agrees = None) -> bool | None:
        """Whether a valid layout lies on just these cells, with ships that each pass `agrees`.

        None means that the search gave up.
        """
        if occupied & self._barred or not self._fewest <= occupied.bit_count() <= self._most:
            return False
        if not self._pays:
            return None
        # A cell that stands alone must be a ship of one cell. Where ships may be cut, testing that
        # first halves the time for a board with a moved cell.
        if self._may_be_cut and not agrees:
            near = 0
            for distance in self._distances:
                near |= occupied >> distance | occupied << distance
            if (occupied & ~near).bit_count() > self._singles:
                return False
        try:
            return self._search(occupied << self._shift | self._start, agrees, [], set(), [])
        except Exhausted:
            return None

    def _search(
        self, state: int, agrees: _Agrees, ships: _Ships, dead: set[int], broke: list[Scene]
    ) -> bool:
        """Whether the state, which these ships led to, can be completed.

        `dead` has the states that have no cover, and `broke` the covers that broke a rule.
        """
        tops = self._tops
        if state <= tops:
            return state + self._slack & tops == tops and (
                not self._on_layouts or self._meets_rules(ships, broke)
            )
        key, broke_before = state & self._windows[state.bit_length()], len(broke)
        try:
            entries = self._table[key]
        except KeyError:
            entries = self._entries(key)
        for cells, reach, change, ship in entries:
            if (
                reach & state == cells
                and not (after := state + change) & tops
                and not (dead and after in dead)
                and (agrees is None or agrees(ship))
            ):
                ships.append(ship)
                if self._search(after, agrees, ships, dead, broke):
                    return True
                ships.pop()
        # After other ships, the rules may yet allow a cover of this state that they refused.
        if len(broke) == broke_before:
            dead.add(state)
            if len(dead) > DEAD_ENDS:
                raise Exhausted("the quick search met too many dead ends")
        return False

    def _meets_rules(self, ships: _Ships, broke: list[Scene]) -> bool:
        scene = Scene(in_order(ships))
        for holds in self._on_layouts:
            if not holds(scene):
                broke.append(scene)
                if len(broke) > FEW_COVERS:
                    raise Exhausted("the rules refused too many covers")
                return False
        return True


def _distances(stamps: Sequence[Stamp]) -> list[int]:
    """A few distances between cell numbers, such that each cell of a ship is at one from another.

    For straight ships on squares they are the step to the right and the step down.
    """
    found: list[int] = []
    for cells in sorted(({*stamp.offsets} for stamp in stamps if len(stamp.offsets) > 1), key=len):
        for cell in cells:
            if not any(cell + apart in cells or cell - apart in cells for apart in found):
                found.append(min(abs(cell - other) for other in cells - {cell}))
    return found


def _sorted_rules(compiled: Compiled) -> tuple[list[Closure], list[Closure]]:
    """The parts of the house rules that each ship must meet alone, and all the other parts."""
    topology, on_each, rest = compiled.topology, [], []
    costs = Costs(topology, compiled.kinds)
    for term in (part for rule in compiled.ruleset.rules for part in conjuncts(rule.term)):
        single = on_each_ship(term, compiled.counts)
        is_cheap = costs.of(term).work <= _CHEAP_RULE
        if single and is_cheap and (holds := closure(single, topology))(Scene()):
            on_each.append(holds)
        else:
            rest.append(closure(term, topology))
    return on_each, rest
