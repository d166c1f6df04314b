"""The frontier DP: exact counts, and from them uniform samples and heat maps.

At each cell a state either skips the cell or places a ship whose first cell it is. A layer is
the sorted states with the number of ways to reach each.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fleetrules import limits
from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import ABSENT, Problem
from fleetrules.search.arrays import Array
from fleetrules.search.pair_states import BARRED
from fleetrules.search.states import Packing, Step
from fleetrules.search.sums import integers, summed

# 2**64 over the golden ratio, the usual multiplier of a hash.
_MIX = np.uint64(0x9E3779B97F4A7C15)
# The most for the layers that are kept: those of the Russian fleet fit, within 1 GiB in all.
_KEPT_BYTES = 440 << 20
# A layer may have more edges than is usual, and the budget must hold even so.
_MARGIN = 1.6
# On a board of so many cells the whole process keeps under 1 GiB, unless the budget has been
# raised. Kept layers count for more there, since the gaps between them are not given back.
_MODEST_CELLS, _MODEST_BYTES, _FRAGMENTED = 100, 930 << 20, 1.35
# A kept edge: its ways, its move and its way back. Ways past 64 bits are Python integers.
_EDGE_BYTES, _LARGE_EDGE_BYTES = 13, 53
# The average layer ahead against the latest one: while the window is filling for the first time,
# and after that. On the built-ins the first is 1 to 4, so it errs towards going on.
_FILLING_SHARE, _FULL_SHARE = 1.4, 0.7
# Layers shrink towards the end, but on average keep at least this share of their size.
LASTING_SHARE = 0.4
# On a torus a state also holds what its first lines block of the last ones. So the layers of those
# lines are the start of a long rise, and the average ahead is some times their size.
_TORUS_LINES, _TORUS_SHARE = 3, 3


class States(NamedTuple):
    keys: list[Array]
    counts: Array
    # For each state, the first of the edges that lead to it.
    entries: Array


class Layer(NamedTuple):
    """The edges of one cell, in the order of the states that they lead to."""

    ways: Array
    # 0 for a skip, else 1 more than the index into `placements`.
    moves: Array
    # The first edge of the layer before into this edge's source.
    back: Array
    # Packed bits: whether an edge is the first into its state.
    firsts: Array
    placements: Array


def _edges(states: States, step: Step, window: list[int]) -> tuple[list[Array], Array, Array]:
    """The key that each edge leads to, its source and its move."""
    keys = states.keys
    # Adding the window to itself shifts it, and leaves the counters where they are.
    moved = [key + (key & mask) for key, mask in zip(keys, window, strict=True)]
    for word in range(1, len(keys)):
        if window[word]:
            moved[word - 1] |= keys[word] >> 63
    blocked = keys[0].view(np.int64) < 0
    free = np.flatnonzero(~blocked)
    open_keys = [key[: len(free)] if len(keys) == 1 else key[free] for key in moved]
    picked = []
    for test in step.test.T:
        clash = open_keys[0] & test[0]
        for word in range(1, len(keys)):
            clash |= open_keys[word] & test[word]
        picked.append(np.flatnonzero(clash == 0))
    kind: Any = np.uint8 if len(picked) < 255 else np.uint32
    sizes = [len(found) for found in picked]
    move = np.repeat(np.arange(len(picked), dtype=kind), sizes)
    source = np.concatenate([free[:0], *picked])
    placed = [
        (key.take(source) | np.repeat(block, sizes)) + np.repeat(add, sizes)
        for key, block, add in zip(open_keys, step.block, step.add, strict=True)
    ]
    if len(keys) > 1:
        source = free[source]
    del free, picked, open_keys
    for counter, weights in step.tallies:
        before = counter.read(placed)
        after = before + weights[move]
        if counter.saturates:
            after = np.minimum(after, counter.top)
        placed[counter.word] += (after - before).view(np.uint64) << counter.shift
        if not counter.saturates:
            keep = np.flatnonzero(after <= counter.top)
            placed, source, move = [key[keep] for key in placed], source[keep], move[keep]

    skipped = np.flatnonzero(blocked) if step.required else np.arange(len(blocked))
    if step.required:
        moved = [key[skipped] for key in moved]
    keys = [np.concatenate(parts) for parts in zip(moved, placed, strict=True)]
    del moved, placed
    source = np.concatenate([skipped, source])
    move = np.concatenate([np.zeros(len(skipped), kind), move + kind(1)])
    del skipped
    if step.bars:
        counter, table = step.bars
        before = counter.read(keys)
        after = table.take(before * table.shape[1] + move)
        keys[counter.word] += (after - before).view(np.uint64) << counter.shift
        keep = np.flatnonzero(after != BARRED)
        keys, source, move = [key.take(keep) for key in keys], source.take(keep), move.take(keep)
    for counter in step.closing:
        assert counter.final
        value = counter.read(keys)
        keep = np.flatnonzero((value >= counter.final[0]) & (value <= counter.final[1]))
        keys, source, move = [key[keep] for key in keys], source[keep], move[keep]
        keys[counter.word] &= ~np.uint64(counter.mask << counter.shift)
    return keys, source, move


def _grouped(keys: list[Array]) -> Array:
    """An order that brings equal keys together, and keeps their own order.

    That order numbers the layouts, and numpy's default sort breaks ties as the processor suits.
    """
    if len(keys) == 1:
        # The edges come as a few sorted runs, which the stable sort merely merges.
        return keys[0].argsort(kind="stable")
    # Should two keys share a hash, a state may stay in two parts. No count changes.
    mixed = np.zeros(len(keys[0]), np.uint64)
    for key in keys:
        mixed ^= key
        mixed *= _MIX
        mixed ^= mixed >> 32
    mixed *= _MIX
    # With its position in the low bits no hash ties, and that beats a stable sort twice over.
    position = np.uint64((1 << len(mixed).bit_length()) - 1)
    mixed &= ~position
    mixed |= np.arange(len(mixed), dtype=np.uint64)
    mixed.sort()
    return (mixed & position).astype(np.intp)


class Frontier:
    """A sweep that can be advanced a cell at a time.

    With `keep`, it can be walked back afterwards. Layers are kept while they fit; earlier ones
    are then made again from checkpoints.
    """

    def __init__(self, packing: Packing, problem: Problem, budget: Budget, keep: bool) -> None:
        self._packing, self._problem, self._budget = packing, problem, budget
        self.keeps = keep
        self._is_torus = problem.compiled.topology.wrap == "both"
        self.length = packing.length
        self.position = 0
        # The edges of the latest layer, and of all of them.
        self.edges = self.edges_behind = 0
        self._states = States(self._packing.start(), np.ones(1, np.uint64), np.zeros(1, np.int32))
        self._checkpoints = [(0, self._states)]
        self._layers: list[Layer] = []
        self._kept_bytes = self._checkpoint_bytes = 0
        self._room = min(_KEPT_BYTES, budget.memory // 4)
        self._table_bytes = problem.compiled.footprint.whole
        cells = len(problem.compiled.topology.cells)
        self._is_modest = cells <= _MODEST_CELLS and budget.memory <= limits.MEMORY

    @property
    def done(self) -> bool:
        return self.position == self.length or not len(self._states.entries)

    @property
    def is_whole(self) -> bool:
        """Whether a walk back needs no layer made again."""
        return len(self._checkpoints) == 1

    @property
    def edges_ahead(self) -> float:
        """A guess at the work left. Layers grow until the window has filled once."""
        share = _FILLING_SHARE if self.position < self._packing.depth else _FULL_SHARE
        if self._is_torus:
            # Its window is the whole board, but the layers level off after a few lines.
            share = _TORUS_SHARE if self._is_rising else 1
        return self.edges * share * (self.length - self.position)

    @property
    def edges_again(self) -> float:
        """A guess at the edges that a walk back will have to make again."""
        edges = self.edges_behind + self.edges_ahead
        return edges if edges * _EDGE_BYTES > self._room else 0

    @property
    def fewest_edges_ahead(self) -> float:
        """A guess on the low side, so as not to give up a sweep that would finish."""
        share = _TORUS_SHARE if self._is_rising else LASTING_SHARE
        return self.edges * share * (self.length - self.position)

    @property
    def _is_rising(self) -> bool:
        return self._is_torus and self.position < _TORUS_LINES * self._packing.side

    def _check_memory(self, states: States, step: Step) -> None:
        """The bytes are measured ones, for the arrays that live while a layer is made."""
        counts = states.counts
        extra_count_words = 2 if counts.dtype == object else len(np.atleast_2d(counts)) - 1
        each_edge = 22 + 26 * len(states.keys) + 24 * extra_count_words
        # A state has about two edges, and a mark for each placement that it is tried with.
        layer = len(states.entries) * (2 * each_edge + len(step.placements))
        held = self._table_bytes + self._kept_bytes + self._checkpoint_bytes
        if held + layer * _MARGIN > self._budget.memory:
            raise Exhausted(f"the memory budget of {self._budget.memory >> 20:,} MiB ran out")
        if self._is_modest and layer + held * _FRAGMENTED > _MODEST_BYTES:
            raise Exhausted("it would take over 1 GiB, which needs a budget above the default")

    def _sweep(self, t: int, states: States) -> tuple[States, Layer | None]:
        self._budget.check()
        step = self._packing.step(t)
        self._check_memory(states, step)
        keys, source, move = _edges(states, step, self._packing.window)
        self.edges = len(source)
        # These arrays are most of a search's memory, so each goes as soon as it has been used.
        order = _grouped(keys)
        keys = [key.take(order) for key in keys]
        source, move = source.take(order), move.take(order) if self.keeps else move
        del order
        firsts = np.ones(len(source), bool)
        np.not_equal(keys[0][1:], keys[0][:-1], out=firsts[1:])
        for word in range(1, len(keys)):
            firsts[1:] |= keys[word][1:] != keys[word][:-1]
        entries = np.flatnonzero(firsts)
        keys = [key.take(entries) for key in keys]
        ways = states.counts.take(source, axis=-1)
        back = states.entries.take(source) if self.keeps else None
        del source
        after = States(keys, summed(ways, entries, limbs=not self.keeps), entries.astype(np.int32))
        if back is None:
            return after, None
        placements = np.array([ABSENT, *step.placements], np.int32)
        return after, Layer(ways, move, back, np.packbits(firsts), placements)

    def advance(self) -> None:
        room = self._room
        if not self.is_whole:
            # The checkpoints take memory too, and so does making the layers again.
            room //= 2
        if self._kept_bytes > room:
            states = self._states
            self._checkpoints.append((self.position, states))
            self._checkpoint_bytes += len(states.entries) * (8 * len(states.keys) + 12)
            self._layers, self._kept_bytes = [], 0
        self._states, layer = self._sweep(self.position, self._states)
        self.position += 1
        self.edges_behind += self.edges
        if layer:
            self._layers.append(layer)
            each = _LARGE_EDGE_BYTES if layer.ways.dtype == object else _EDGE_BYTES
            self._kept_bytes += len(layer.ways) * each
        self._budget.report(self.position / self.length)

    def _finals(self) -> Array:
        if self.position < self.length:
            return np.zeros(0, np.intp)
        return np.flatnonzero(self._packing.accepted(self._states.keys))

    @property
    def total(self) -> int:
        """The layouts that meet everything but the packing's residual tests."""
        return sum(integers(self._states.counts[..., self._finals()]).tolist())

    def _layers_back(self) -> Iterator[Layer]:
        """The layers from the last to the first."""
        if self.is_whole:
            yield from reversed(self._layers)
            return
        # The last stretch is at hand for the first walk only. Each layer is let go once used.
        layers, self._layers, self._kept_bytes = self._layers, [], 0
        end = self.length
        for start, states in reversed(self._checkpoints):
            if not layers:
                for t in range(start, end):
                    states, layer = self._sweep(t, states)
                    assert layer
                    layers.append(layer)
            while layers:
                yield layers.pop()
            end = start

    def unrank(self, ranks: Array) -> Array:
        """The layouts with these numbers below the total, as a batch."""
        finals = self._finals()
        counts = self._states.counts[finals].astype(ranks.dtype)
        ends = np.cumsum(counts)
        final = np.searchsorted(ends, ranks, "right")
        ranks = ranks - (ends - counts)[final]
        edge = self._states.entries[finals][final].astype(np.intp)
        slots = sum(most for _, most in self._problem.counts)
        batch = np.full(len(ranks) * slots, ABSENT, np.int32)
        fill = np.arange(len(ranks)) * slots
        for layer in self._layers_back():
            self._budget.check()
            # A rank is below its state's count, so it falls to one of the state's edges.
            ways = layer.ways.take(edge)
            ranks = ranks.astype(ways.dtype) if ways.dtype == object else ranks
            late = np.flatnonzero(ranks >= ways)
            rest, at = ranks.take(late) - ways.take(late), edge.take(late) + 1
            while len(late):
                ranks[late], edge[late] = rest, at
                ways = layer.ways.take(at)
                on = np.flatnonzero(rest >= ways)
                late, rest, at = late.take(on), rest.take(on) - ways.take(on), at.take(on) + 1
            if ranks.dtype != layer.ways.dtype:
                ranks = ranks.astype(layer.ways.dtype)
            moves = layer.moves.take(edge)
            placing = np.flatnonzero(moves.astype(bool))
            spots = fill.take(placing)
            batch[spots] = layer.placements.take(moves.take(placing))
            fill[placing] = spots + 1
            edge = layer.back.take(edge).astype(np.intp)
        return batch.reshape(len(ranks), slots)

    def uses(self) -> list[int]:
        """For each placement, the layouts that use it."""
        # No state on a way to the end has more ways on, or more layouts, than the total.
        dtype = np.uint64 if self.total < 1 << 64 else object
        uses = [0] * len(self._problem.ships)
        targets = self._states.entries[self._finals()]
        ways_on = np.ones(len(targets), dtype)
        for layer in self._layers_back() if len(targets) else ():
            self._budget.check()
            firsts = np.unpackbits(layer.firsts, count=len(layer.ways)).view(bool)
            by_edge = np.zeros(len(layer.ways), dtype)
            np.add.at(by_edge, targets, ways_on)
            onward = by_edge[firsts].take(np.cumsum(firsts) - 1)
            live = np.flatnonzero(onward)
            targets, ways_on, moves = (
                layer.back.take(live),
                onward.take(live),
                layer.moves.take(live),
            )
            through = np.zeros(len(layer.placements), dtype)
            np.add.at(through, moves, ways_on * layer.ways.take(live).astype(dtype))
            for index, count in zip(layer.placements[1:], through[1:].tolist(), strict=True):
                uses[index] = count
        return uses
