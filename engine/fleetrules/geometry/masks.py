"""Helpers for bit masks: integers that stand for sets, such as a place with a bit for each cell."""

from collections.abc import Iterable


def bits(mask: int) -> list[int]:
    """The positions of the set bits, lowest first: a place's cells in reading order."""
    found = []
    while mask:
        top = mask.bit_length() - 1
        found.append(top)
        mask ^= 1 << top
    found.reverse()
    return found


def lowest(mask: int) -> int:
    """The position of the lowest set bit, or -1 if there is none."""
    return (mask & -mask).bit_length() - 1


def mask_of(positions: Iterable[int]) -> int:
    mask = 0
    for position in positions:
        mask |= 1 << position
    return mask


def union(masks: Iterable[int]) -> int:
    result = 0
    for mask in masks:
        result |= mask
    return result
