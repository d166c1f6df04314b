"""The quick search for one valid layout on a board's ship cells, under any ruleset.

A table lists, for each cell, the placements that end on it, less those that a rule on single ships
forbids. The last cell that is not yet covered must be the end of some ship, so only those few are
tried. One fits if its kind is not full, and the uncovered cells within its reach are just its own.
The other house rules are put to each complete cover.

The search remembers nothing, so it can run long in a dense blob. It then gives no verdict, and
leaves the board to `Cover`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from fleetrules.check.interchangeable_kinds import Pool
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import conjuncts, on_each_ship
from fleetrules.compile.placements import Placement, in_order
from fleetrules.language.costs import Costs
from fleetrules.language.evaluate import Closure, Scene, closure

# It gives up after about as long as `Cover` takes to start, or when rules refuse so many covers.
_DEAD_ENDS, _REFUSALS = 1_000, 8
# A first board fills the table at each ship. Past so many entries, `Cover` alone is quicker.
_ENTRIES_FOR_A_BOARD = 10_000
# A rule is run on each new entry only if it takes no more steps than this on a whole layout.
_CHEAP_RULE = 5_000
# The table's memory. An entry takes these bytes, and three masks of the board.
_TABLE_BYTES, _ENTRY_BYTES = 32 << 20, 700

# A placement's cells, its reach, what it adds to the counter, and the placement.
# It is a plain tuple because those unpack faster than named ones.
_Entry = tuple[int, int, int, Placement]


class _Counter(NamedTuple):
    """The ships of every pool in one integer. Each has a field whose top bit is in `tops`.

    From `start`, a top bit comes on with one ship too many. With `slack` added, all of them are on
    once every pool has enough.
    """

    steps: list[int]
    start: int
    slack: int
    tops: int

    @classmethod
    def of(cls, pools: Sequence[Pool]) -> "_Counter":
        steps, start, slack, tops, step = [], 0, 0, 0, 1
        for pool in pools:
            top = 1 << (pool.most + 1).bit_length()
            steps.append(step)
            start += (top - 1 - pool.most) * step
            slack += (pool.most + 1 - pool.fewest) * step
            tops += top * step
            step *= 2 * top
        return cls(steps, start, slack, tops)


class _Rules(NamedTuple):
    """None of them tells the kinds of a pool apart, so its first may stand for them all."""

    on_each_ship: list[Closure]
    on_layouts: list[Closure]

    @classmethod
    def of(cls, compiled: Compiled) -> "_Rules":
        topology, rules = compiled.topology, cls([], [])
        costs = Costs(topology, compiled.kinds)
        for term in (part for rule in compiled.ruleset.rules for part in conjuncts(rule.term)):
            single = on_each_ship(term, compiled.counts)
            is_cheap = costs.of(term).work <= _CHEAP_RULE
            if single and is_cheap and (holds := closure(single, topology))(Scene()):
                rules.on_each_ship.append(holds)
            else:
                rules.on_layouts.append(closure(term, topology))
        return rules


class Table:
    def __init__(self, compiled: Compiled, pools: Sequence[Pool]) -> None:
        self._compiled = compiled
        self._barred, (self._fewest, self._most) = compiled.barred, compiled.cell_range
        steps, self._start, self._slack, self._tops = _Counter.of(pools)
        stamps = [
            (pool, stamp, step)
            for pool, step in zip(pools, steps, strict=True)
            for stamp in compiled.stamps[pool.kinds[0]]
            if pool.most
        ]
        # The likeliest to be right come first: the largest, or if only one can fit, the commonest.
        stamps.sort(key=lambda found: -len(found[1].offsets))
        if compiled.keeps_apart:
            stamps.sort(key=lambda found: -found[0].most / len(compiled.stamps[found[0].kinds[0]]))
        self._stamps = stamps
        self._pays = len(stamps) * sum(pool.most for pool in pools) <= _ENTRIES_FOR_A_BOARD
        cell_bytes = len(stamps) * (_ENTRY_BYTES + 3 * len(compiled.topology.frame.cells) // 8)
        self._ending_at = lru_cache(_TABLE_BYTES // (cell_bytes + 1))(self._entries)

    @cached_property
    def _rules(self) -> _Rules:
        return _Rules.of(self._compiled)

    def _entries(self, length: int) -> list[_Entry]:
        """Those whose cells have this bit length."""
        entries = []
        for pool, stamp, step in self._stamps:
            anchor = length - stamp.cells.bit_length()
            if anchor >= 0 and stamp.anchors >> anchor & 1:
                ship = Placement(pool.kinds[0], stamp, anchor, self._compiled.spread)
                if all(holds(Scene((ship,))) for holds in self._rules.on_each_ship):
                    entries.append((ship.cells, ship.reach, step, ship))
        return entries

    def verdict(
        self, occupied: int, agrees: Callable[[Placement], bool] | None = None
    ) -> bool | None:
        """Whether a valid layout lies on just these cells, with ships that all agree; or None."""
        if occupied & self._barred or not self._fewest <= occupied.bit_count() <= self._most:
            return False
        if not self._pays:
            return None
        ending_at, tops = self._ending_at, self._tops
        dead_ends = refusals = 0
        left, counter = occupied, self._start
        options: Iterator[_Entry] = iter(ending_at(left.bit_length()))
        # For each ship placed, how things stood before it.
        path: list[tuple[Iterator[_Entry], int, int, Placement]] = []
        while True:
            for cells, reach, step, ship in options:
                if (
                    reach & left == cells
                    and not counter + step & tops
                    and (agrees is None or agrees(ship))
                ):
                    path.append((options, left, counter, ship))
                    left ^= cells
                    counter += step
                    options = iter(ending_at(left.bit_length()))
                    break
            else:
                if not left and counter + self._slack & tops == tops:
                    if not self._rules.on_layouts or self._allows([at[3] for at in path], occupied):
                        return True
                    refusals += 1
                if not path:
                    return False
                dead_ends += 1
                if dead_ends > _DEAD_ENDS or refusals > _REFUSALS:
                    return None
                options, left, counter, _ = path.pop()

    def _allows(self, ships: list[Placement], occupied: int) -> bool:
        scene = Scene(in_order(ships), occupied)
        return all(holds(scene) for holds in self._rules.on_layouts)
