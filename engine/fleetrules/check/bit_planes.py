"""Bit-sliced arrays, which let one AND test 64 boards.

A *plane* is an array of 64-bit words with one bit for each board, such as whether it has a ship on
some cell.
"""

import numpy as np

from fleetrules.formats.arrays import Array


def sliced(flags: Array) -> Array:
    """From bytes of 0 and 1 in the shape (boards, cells), a plane for each cell."""
    count, cells = flags.shape
    rows = -(-count // 64) * 8
    if count != 8 * rows:
        flags = np.concatenate([flags, np.zeros((8 * rows - count, cells), np.uint8)])
    # Board number `bit * rows + row` becomes that bit of that row's bytes.
    lanes = np.ascontiguousarray(flags).reshape(8, -1).view(np.uint64)
    packed = lanes[0].copy()
    for bit in range(1, 8):
        packed |= lanes[bit] << bit
    by_cell = np.ascontiguousarray(packed.view(np.uint8).reshape(rows, -1).T)
    return by_cell.view(np.uint64).reshape(cells, -1)


def unsliced(plane: Array, count: int) -> Array:
    """The plane as a byte of 0 or 1 for each of its `count` boards."""
    return np.unpackbits(plane.view(np.uint8)[None], axis=0, bitorder="little").ravel()[:count]


def popcounts(planes: Array, count: int) -> Array:
    """For each board, how many of the planes have its bit, by a tree of adders."""
    total, weight = np.zeros(count, np.int32), 1
    while len(planes):
        carries = [planes[:0]]
        while len(planes) > 2:
            third = len(planes) // 3
            a, b, c = planes[:third], planes[third : 2 * third], planes[2 * third : 3 * third]
            either = a ^ b
            carries.append(a & b | either & c)
            planes = np.concatenate([either ^ c, planes[3 * third :]])
        if len(planes) == 2:
            carries.append(planes[:1] & planes[1:])
            planes = planes[:1] ^ planes[1:]
        total += unsliced(planes[0], count) * np.int32(weight)
        planes, weight = np.concatenate(carries), weight * 2
    return total
