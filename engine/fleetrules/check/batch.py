"""Many boards at once, in numpy.

The boards are bit-sliced: a plane has an array for each cell, with one bit for each board. Where
ships keep a gap and are in one piece, a ship on a flat board of squares is its shape with water all
round it, so a few ANDs find it in every board. The rest go through the plain checker.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.errors import BoardError
from fleetrules.formats.board import Board
from fleetrules.formats.values import boards_in
from fleetrules.geometry.masks import bits
from fleetrules.geometry.shapes import Offset, Shape

Array = NDArray[Any]
_CELLS_AT_ONCE = 3_200_000
_WIDEST_GAP = 3


def load_array(source: Path | bytes, name: str) -> Array:
    try:
        if isinstance(source, Path):
            return np.asarray(np.load(source, mmap_mode="r"))
        return np.asarray(np.load(io.BytesIO(source)))
    except (ValueError, EOFError, OSError, MemoryError, SyntaxError, OverflowError) as error:
        raise BoardError(f"{name}: this .npy file cannot be read: {error}") from None


def as_batch(boards: Any) -> Array:
    array = boards[None] if boards.ndim == 2 else boards
    if array.ndim != 3 or not all(array.shape[1:]) or array.dtype.kind not in "biufUO":
        raise BoardError(
            "expected an array of shape (boards, height, width), of numbers, booleans or strings; "
            f"this one has shape {boards.shape} and type {boards.dtype}"
        )
    return np.asarray(array)


def board_at(array: Array, index: int, file: str = "") -> Board:
    return next(boards_in({"grid": array[index]}, array.shape[2], file, index + 1))


def _sliced(flags: Array) -> Array:
    """(boards, height, width) of 0 and 1, to (height, width, words) with a bit for each board."""
    count, height, width = flags.shape
    rows = -(-count // 64) * 8
    if count != 8 * rows:
        flags = np.concatenate([flags, np.zeros((8 * rows - count, height, width), np.uint8)])
    # Board number `bit * rows + row` becomes that bit of that row's bytes.
    lanes = np.ascontiguousarray(flags).reshape(8, -1).view(np.uint64)
    packed = lanes[0].copy()
    for bit in range(1, 8):
        packed |= lanes[bit] << bit
    by_cell = np.ascontiguousarray(packed.view(np.uint8).reshape(rows, -1).T)
    return by_cell.view(np.uint64).reshape(height, width, -1)


def _unsliced(plane: Array, count: int) -> Array:
    return np.unpackbits(plane.view(np.uint8)[None], axis=0, bitorder="little").ravel()[:count]


def _popcounts(planes: Array, count: int) -> Array:
    """For each board, how many of the planes have its bit, by a tree of adders."""
    total, weight = np.zeros(count, np.int16), 1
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
        total += _unsliced(planes[0], count) * np.int16(weight)
        planes, weight = np.concatenate(carries), weight * 2
    return total


def _ring(shape: Shape, gap: int) -> set[Offset]:
    steps = range(-gap, gap + 1)
    return {(r + i, c + j) for r, c in shape.cells for i in steps for j in steps} - set(shape.cells)


class BatchChecker:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._compiled = compiled = checker.compiled
        self._groups = self._shape_groups()
        self._barred = [compiled.topology.position(cell) for cell in bits(compiled.barred)]

    def _shape_groups(self) -> dict[frozenset[Shape], tuple[int, int]] | None:
        """The counts for each set of shapes, if shapes alone tell the ships of a board."""
        compiled, topology = self._compiled, self._compiled.topology
        if not topology.is_flat_square or not 1 <= compiled.ruleset.adjacency.gap <= _WIDEST_GAP:
            return None
        for stamp in (stamp for stamps in compiled.stamps for stamp in stamps):
            if len(list(topology.components(stamp.cells, diagonally=True))) > 1:
                return None
        groups: dict[frozenset[Shape], tuple[int, int]] = {}
        for kind in compiled.kinds:
            shapes = frozenset(Shape(shape.cells) for shape in kind.orientations)
            fewest, most = groups.get(shapes, (0, 0))
            groups[shapes] = fewest + kind.fewest, most + kind.most
        return groups if sum(map(len, groups)) == len(frozenset().union(*groups)) else None

    def chunks(self, array: Array, budget: Budget, file: str = "") -> Iterator[Array]:
        """Whether each board is valid, for one stretch of the array after another."""
        size = max(64, _CELLS_AT_ONCE // (array.shape[1] * array.shape[2]) // 64 * 64)
        for start in range(0, len(array), size):
            valid, unsure = self._settle(array[start : start + size])
            for index in np.flatnonzero(unsure).tolist():
                board = board_at(array, start + index, file)
                valid[index] = self._checker.check(board, budget.renewed(), lenient=True).valid
            budget.report(min(1, (start + size) / len(array)))
            yield valid

    def _settle(self, boards: Array) -> tuple[Array, Array]:
        """Which boards are valid, and for which that is still to be found out."""
        compiled, count = self._compiled, len(boards)
        nothing = np.zeros(count, bool)
        marks = self._checker.marks
        digits = {*marks.water, *marks.hit, *marks.missed, *marks.kind_of} & set("123456789")
        if boards.dtype.kind in "UO" or digits or (boards.dtype.kind == "f" and (boards % 1).any()):
            return nothing, ~nothing
        if boards.shape[1:] != (compiled.topology.height, compiled.topology.width):
            board_at(boards, 0)  # Refuses a grid past the limit.
            return nothing, nothing
        plain = boards.dtype.itemsize == 1 and boards.view(np.uint8).max() <= 1
        flags = (boards if plain else boards != 0).view(np.uint8)
        if self._groups is None:
            cells = flags.reshape(count, -1).sum(axis=1, dtype=np.int32)
            return nothing, (cells >= compiled.cell_range[0]) & (cells <= compiled.cell_range[1])
        valid = self._holds_fleet(flags)
        if not plain and (boards != flags).any():
            valid &= _one_mark_each(boards)
        return (nothing, valid) if compiled.holds else (valid, nothing)

    def _holds_fleet(self, flags: Array) -> Array:
        assert self._groups is not None
        count, height, width = flags.shape
        gap = self._compiled.ruleset.adjacency.gap
        ships = _sliced(flags)
        water = ~np.pad(ships, ((gap, gap), (gap, gap), (0, 0)))
        stray = ships.copy()
        valid = np.ones(count, bool)
        for shapes, (fewest, most) in self._groups.items():
            found = [ships[0, :0]]
            for shape in shapes:
                rows, columns = height - shape.height + 1, width - shape.width + 1
                if rows > 0 and columns > 0:
                    windows = [np.s_[r : r + rows, c : c + columns] for r, c in shape.cells]
                    match = ships[windows[0]].copy()
                    for window in windows[1:]:
                        match &= ships[window]
                    for r, c in _ring(shape, gap):
                        match &= water[r + gap : r + gap + rows, c + gap : c + gap + columns]
                    for window in windows:
                        stray[window] ^= match
                    found.append(match.reshape(rows * columns, -1))
            number = _popcounts(np.concatenate(found), count)
            valid &= (number >= fewest) & (number <= most)
        for position in self._barred:
            stray[position] |= ships[position]
        valid &= _unsliced(np.bitwise_or.reduce(stray, axis=(0, 1)), count) == 0
        return valid


def _one_mark_each(boards: Array) -> Array:
    """Where ships never touch, ship cells that meet must have the same mark."""
    same = np.ones(len(boards), bool)
    ahead, behind, whole = slice(1, None), slice(-1), slice(None)
    steps: list[tuple[slice, ...]] = [(whole, whole, ahead, behind), (ahead, behind, whole, whole)]
    steps += [(ahead, behind, ahead, behind), (ahead, behind, behind, ahead)]
    for r1, r2, c1, c2 in steps:
        first, second = boards[:, r1, c1], boards[:, r2, c2]
        same &= ~((first != second) & (first != 0) & (second != 0)).any(axis=(1, 2))
    return same
