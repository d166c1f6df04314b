"""The sweep's method: dynamic programming over the cells, with one layer of states for each.

A *state* is all that the ships so far mean for the cells ahead (states.py). At each cell a state
either skips the cell, or places a ship whose first cell it is. Each such *move* is an *edge* to a
state of the next layer, and equal states are merged. So a layout is a path through the layers, and
counting the paths into each state counts the layouts. A walk back over the layers gives the layout
with any number, for a uniform sample, or the uses of each placement, for a heat map.
"""

import math
import mmap
import sys
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

import numpy as np

from fleetrules import limits
from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import ABSENT
from fleetrules.search.arrays import Array
from fleetrules.search.sweep.edges import States, edges_from, grouped
from fleetrules.search.sweep.large_counts import integers, summed
from fleetrules.search.sweep.states import Packing, Step

# The work on a layer takes so many times the bytes of its arrays, for the gaps between them.
_GAPS = 1.4
# A layer may have more edges than is usual, and the budget must hold even so.
_MARGIN = 1.6
# On a board of so many cells the sweep gives up short of 1 GiB, unless the budget has been raised.
_SMALL_BOARD, _SMALL_BOARD_BYTES = 100, 930 << 20
# A smaller array is not worth a call to the system for memory of its own.
_LARGE_ARRAY = 1 << 18
# Just under the largest block by which glibc adjusts its thresholds.
_LARGE_BLOCK = 31 << 20
# What a kept layer usually takes for each edge.
_EDGE_BYTES = 11
# The bytes of a Python integer that holds a count past 64 bits.
_LARGE_COUNT_BYTES = 40
# The average layer ahead against the latest one: while the window is filling for the first time,
# and after that. On the built-ins the first is 1 to 4, so it errs towards going on.
_FILLING_SHARE, _FULL_SHARE = 1.4, 0.7
# On a torus a state also holds what its first lines block of the last ones. So the layers of those
# lines are the start of a long rise, and the average ahead is several times their size.
_TORUS_LINES, _TORUS_SHARE = 3, 6


class Layer(NamedTuple):
    """The edges of one cell, in the order of the states that they lead to."""

    move_bits: int
    # The placement that each move makes. The first move is the skip.
    placements: Array
    # Each edge has the index of the state that it leaves, and in its lowest `move_bits` its move.
    edges: Array
    # The paths into each state that edges leave, and the first edge into each that they lead to.
    counts: Array
    entries: Array

    def sources(self, edges: Array) -> Array:
        return _sources(edges, self.move_bits)

    def moves(self, edges: Array) -> Array:
        return edges & (1 << self.move_bits) - 1

    def passed_back(self, onward: Array) -> tuple[Array, Array]:
        """The paths to the end from each state before this cell, and all paths with each move.

        `onward` has the paths to the end from each state after it.
        """
        by_edge = onward.repeat(np.diff(self.entries, append=len(self.edges)))
        live = np.flatnonzero(by_edge.astype(bool))
        by_edge, edges = by_edge.take(live), self.edges.take(live)
        del live
        sources, earlier = self.sources(edges), np.zeros(len(self.counts), onward.dtype)
        np.add.at(earlier, sources, by_edge)
        by_edge *= self.counts.take(sources).astype(onward.dtype, copy=False)
        through = np.zeros(len(self.placements), onward.dtype)
        np.add.at(through, self.moves(edges), by_edge)
        return earlier, through


def _sources(edges: Array, move_bits: int) -> Array:
    # An edge may be wider than an index, so it is shifted first and cast after.
    sources = np.empty(len(edges), np.intp)
    np.right_shift(edges, move_bits, out=sources, casting="unsafe")
    return sources


def _apart(array: Array) -> Array:
    """A large array, copied to memory of its own that goes back to the system when it is dropped.

    Left among the short-lived arrays, kept ones would pin gaps of nearly half their size.
    WebAssembly has only the one heap, and never gives memory back.
    """
    if array.nbytes < _LARGE_ARRAY or array.dtype == object or sys.platform == "emscripten":
        return array
    copy = np.frombuffer(mmap.mmap(-1, array.nbytes, access=mmap.ACCESS_COPY), array.dtype)
    copy[:] = array
    return copy


def _bytes(*arrays: Array) -> int:
    return sum(a.nbytes + (a.size * _LARGE_COUNT_BYTES if a.dtype == object else 0) for a in arrays)


class Layers:
    """A sweep in progress, which can be advanced a cell at a time.

    Given `room`, it can be walked back afterwards. That is the bytes for its kept layers, its
    checkpoints and the work on one layer together. When the room is full, the latest states become
    a *checkpoint* and the layers are dropped, to be made again on the way back. Each checkpoint
    takes room, so the stretches between them get shorter.
    """

    def __init__(self, packing: Packing, budget: Budget, room: int) -> None:
        self.packing, self._budget = packing, budget
        self._problem = problem = packing.problem
        self.keeps = room > 0
        # Freeing one large block, never touched, makes glibc keep freed memory for the next layer
        # and not hand it back each time. A count of `russian` then takes a third less time.
        np.empty(_LARGE_BLOCK, np.uint8)
        self.length, self.position = packing.length, 0
        # The edges of the latest layer, and of all of them.
        self.edges = self.edges_behind = 0
        self._states = States(packing.start(), np.ones(1, np.uint64))
        self._checkpoints = [(0, self._states)]
        self._kept: list[Layer] = []
        self._kept_bytes = self._checkpoint_bytes = self._working = 0
        self._room = min(room, budget.memory // 2)
        self._table_bytes = problem.compiled.footprint.whole
        cells = len(problem.compiled.topology.cells)
        self._stays_small = cells <= _SMALL_BOARD and budget.memory <= limits.MEMORY

    @property
    def done(self) -> bool:
        return self.position == self.length or not self._states.size

    @property
    def is_whole(self) -> bool:
        """Whether a walk back needs no layer made again."""
        return len(self._checkpoints) == 1

    @property
    def edges_ahead(self) -> float:
        """A guess at the work left. Layers grow until the window has filled once."""
        if self._problem.compiled.topology.wrap == "both":
            # Its window is the whole board, but the layers level off after a few lines.
            share = _TORUS_SHARE if self.position < _TORUS_LINES * self.packing.side else 1.0
        else:
            share = _FILLING_SHARE if self.position < self.packing.depth else _FULL_SHARE
        return self.edges * share * (self.length - self.position)

    @property
    def edges_again(self) -> float:
        """A guess at the edges that a walk back will have to make again."""
        edges = self.edges_behind + self.edges_ahead
        return edges if edges * _EDGE_BYTES > self._room else 0

    def _working_bytes(self, states: States, step: Step) -> int:
        """The measured size of the arrays that live while a layer is made."""
        counts = states.counts
        extra_count_words = 2 if counts.dtype == object else len(np.atleast_2d(counts)) - 1
        each_edge = 22 + 26 * len(states.keys) + 24 * extra_count_words
        # A state has about two edges, and a mark for each placement that it is tried with.
        return states.size * (2 * each_edge + len(step.placements))

    def advance(self) -> None:
        states, step = self._states, self.packing.step(self.position)
        # The process holds on to the memory that the largest layer took to make.
        self._working = max(self._working, self._working_bytes(states, step))
        left = self._room - self._working * _GAPS - self._checkpoint_bytes
        checkpoint = _bytes(*states.keys, states.counts)
        # Where the room is too small, a stretch and the checkpoints to come take least together
        # if they are of one size.
        ahead = self.edges_ahead * _EDGE_BYTES
        if self._kept_bytes > max(left, math.sqrt(ahead * checkpoint)):
            self._kept, self._kept_bytes = [], 0
            copy = States(list(map(_apart, states.keys)), _apart(states.counts))
            self._checkpoints.append((self.position, copy))
            self._checkpoint_bytes += checkpoint
        held = self._table_bytes + self._kept_bytes + self._checkpoint_bytes
        if held + self._working * _MARGIN > self._budget.memory:
            self._give_up(f"the memory budget of {self._budget.memory >> 20:,} MiB ran out")
        if self._stays_small and held + self._working > _SMALL_BOARD_BYTES:
            self._give_up("it would take over 1 GiB, which needs a budget above the default")
        self._states, layer = self._next(states, step)
        self.position += 1
        self.edges_behind += self.edges
        if layer:
            self._kept.append(layer)
            self._kept_bytes += _bytes(layer.edges, layer.counts, layer.entries)
        self._budget.report(self.position / self.length)

    def _give_up(self, reason: str) -> NoReturn:
        """The layers are freed for other engines, but still counted, so it will never go on."""
        self._kept, self._checkpoints = [], []
        raise Exhausted(reason)

    def _next(self, states: States, step: Step) -> tuple[States, Layer | None]:
        """The states after one more cell, and its layer if layers are kept."""
        self._budget.check()
        keys, source, move = edges_from(states, step, self.packing.window)
        self.edges = len(source)
        # These arrays are most of a search's memory, so each is small and goes once it is used.
        move_bits = len(step.placements).bit_length() if self.keeps else 0
        edges: Array = source.astype(np.uint64 if states.size << move_bits >> 32 else np.uint32)
        if self.keeps:
            edges <<= move_bits
            edges |= move
        del source, move
        order = grouped(keys)
        keys, edges = [key.take(order) for key in keys], edges.take(order)
        del order
        firsts = np.ones(len(edges), bool)
        np.not_equal(keys[0][1:], keys[0][:-1], out=firsts[1:])
        for word in range(1, len(keys)):
            firsts[1:] |= keys[word][1:] != keys[word][:-1]
        entries = np.flatnonzero(firsts)
        keys = [key.take(entries) for key in keys]
        ways = states.counts.take(_sources(edges, move_bits), axis=-1)
        after = States(keys, summed(ways, entries, limbs=not self.keeps))
        if not self.keeps:
            return after, None
        kept = map(_apart, (edges, states.counts, entries.astype(np.int32)))
        return after, Layer(move_bits, np.array([ABSENT, *step.placements], np.int32), *kept)

    def _finals(self) -> Array:
        """The indexes of the last states in which a layout may end."""
        if self.position < self.length:
            return np.zeros(0, np.intp)
        return np.flatnonzero(self.packing.accepted(self._states.keys))

    @property
    def total(self) -> int:
        """The layouts that meet everything but the packing's residual tests."""
        return sum(integers(self._states.counts[..., self._finals()]).tolist())

    def _walk_back(self, checkpoints: list[tuple[int, States]]) -> Iterator[Layer]:
        """The layers from the last to the first. It empties the list of checkpoints as it goes."""
        if len(checkpoints) == 1:
            yield from reversed(self._kept)
            return
        # The last stretch is at hand for the first walk only. Each layer is let go once used.
        layers, self._kept, end = self._kept, [], self.length
        while checkpoints:
            start, states = checkpoints.pop()
            for position in range(start + len(layers), end):
                states, layer = self._next(states, self.packing.step(position))
                assert layer
                layers.append(layer)
            del states
            while layers:
                yield layers.pop()
            end = start

    def unrank(self, ranks: Array) -> Array:
        """The layouts with these numbers, which are below the total, as a batch."""
        finals = self._finals()
        counts = self._states.counts[finals].astype(ranks.dtype)
        ends = np.cumsum(counts)
        final = np.searchsorted(ends, ranks, "right")
        ranks, state = ranks - (ends - counts)[final], finals[final]
        slots = sum(most for _, most in self._problem.counts)
        batch = np.full(len(ranks) * slots, ABSENT, np.int32)
        fill = np.arange(len(ranks)) * slots
        for layer in self._walk_back(list(self._checkpoints)):
            self._budget.check()
            # A rank is below its state's count, so it falls to one of the edges into that state.
            # Each edge that it passes over takes that edge's paths off it.
            first = layer.entries.take(state)
            edges = layer.edges.take(first)
            state = layer.sources(edges)
            ways = layer.counts.take(state)
            ranks = ranks.astype(ways.dtype) if ways.dtype == object else ranks
            late = np.flatnonzero(ranks >= ways)
            rest, at = ranks.take(late) - ways.take(late), first.take(late).astype(np.intp)
            while len(late):
                at += 1
                ranks[late], edges[late] = rest, (tried := layer.edges.take(at))
                state[late] = sources = layer.sources(tried)
                ways = layer.counts.take(sources)
                on = np.flatnonzero(rest >= ways)
                late, rest, at = late.take(on), rest.take(on) - ways.take(on), at.take(on)
            ranks = ranks.astype(layer.counts.dtype, copy=False)
            moves = layer.moves(edges)
            placing = np.flatnonzero(moves.astype(bool))
            slot = fill.take(placing)
            batch[slot] = layer.placements.take(moves.take(placing))
            fill[placing] = slot + 1
        return batch.reshape(len(ranks), slots)

    def uses(self) -> list[int]:
        """For each placement, the layouts that use it. No walk back can follow this one."""
        # No state on a path to the end has more paths from it, or more layouts, than the total.
        dtype = np.uint64 if self.total < 1 << 64 else object
        uses = [0] * len(self._problem.ships)
        # For each state, the paths from it to the end.
        onward = np.zeros(self._states.size, dtype)
        onward[self._finals()] = 1
        for layer in self._walk_back(self._checkpoints) if onward.any() else ():
            self._budget.check()
            onward, through = layer.passed_back(onward)
            for index, count in zip(layer.placements[1:], through[1:].tolist(), strict=True):
                uses[index] = count
        return uses
