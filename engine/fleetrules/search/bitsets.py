"""Sets of placements, kept as Python integers in which bit n stands for the placement n."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import compress, count

from fleetrules.budget import Budget

_DIGITS = bytes.maketrans(b"01", b"\0\1")


def bitset(indexes: Iterable[int]) -> int:
    found = list(indexes)
    data = bytearray(max(found, default=0) // 8 + 1)
    for index in found:
        data[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(data, "little")


def members(chosen: int) -> list[int]:
    """The indexes in a set, highest first. Unlike `bits`, it is quick on dense sets."""
    digits = bin(chosen)[2:].rstrip("0").encode().translate(_DIGITS)
    return list(compress(count(chosen.bit_length() - 1, -1), digits))


def sets_over(places: Iterable[tuple[int, list[int]]], budget: Budget) -> defaultdict[int, int]:
    """For each cell, the set of the indexes whose places have it."""
    over = defaultdict(list)
    for index, cells in budget.watching(places):
        for cell in cells:
            over[cell].append(index)
    return defaultdict(int, {cell: bitset(over[cell]) for cell in budget.watching(over)})
