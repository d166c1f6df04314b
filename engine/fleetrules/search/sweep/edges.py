"""One cell of the sweep: the moves that each state can make there, and where they lead.

layers.py explains the method, and states.py how a state is packed.
"""

from typing import Any, NamedTuple

import numpy as np

from fleetrules.search.arrays import Array
from fleetrules.search.sweep.pair_states import BARRED
from fleetrules.search.sweep.states import Step

# 2**64 over the golden ratio, the usual multiplier of a hash.
_MIX = np.uint64(0x9E3779B97F4A7C15)


class States(NamedTuple):
    """The states between two cells, with the number of paths into each."""

    # An array for each word of a state.
    keys: list[Array]
    counts: Array

    @property
    def size(self) -> int:
        return len(self.keys[0])


def edges_from(states: States, step: Step, window: list[int]) -> tuple[list[Array], Array, Array]:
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
    if step.outlook:
        counter, table = step.outlook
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


def grouped(keys: list[Array]) -> Array:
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
