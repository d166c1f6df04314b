"""Writes boards to standard output as one numpy array, for `sample --format npy`.

If the run stops early, the file is mended so that it still loads, with the boards so far.
"""

import io
import math
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from fleetrules import InputError
from fleetrules.wording import plural, shorten

# As `check` spells the numbers of an array, and few enough digits to fit in 32 bits.
_WHOLE_NUMBER = re.compile("0|-?[1-9][0-9]{0,8}")


class CellNumbers(NamedTuple):
    """The numbers that stand for ships and for water. `ship` is None where ships have labels."""

    ship: int | None = 1
    water: int = 0

    @classmethod
    def of(cls, ship: str | None, water: str | None, has_labels: bool) -> "CellNumbers":
        """The numbers that the options `--ship` and `--water` ask for."""
        for option, mark in (("--ship", ship), ("--water", water)):
            if mark is not None and not _WHOLE_NUMBER.fullmatch(mark):
                raise InputError(
                    f"an array holds numbers, so with npy {option} takes a whole number of at most "
                    f"nine digits, not `{shorten(mark)}`"
                )
        numbers = cls(None if has_labels and ship is None else int(ship or 1), int(water or 0))
        if numbers.ship == 0 and numbers.water >= 0:
            raise InputError(
                "0 is water in an array unless the water is negative; choose another --ship"
            )
        return numbers

    @property
    def dtype(self) -> Any:
        """The smallest type of integer that holds them, and any label."""
        import numpy as np

        types = [np.min_scalar_type(number) for number in self if number is not None]
        return np.result_type(np.uint8, *types)

    def put_into(self, boards: Any) -> Any:
        """An array from `sample_arrays`, with these numbers in place of its 0 and 1."""
        import numpy as np

        if self.water == 0 and self.ship in (1, None):
            return boards
        ships = boards.astype(self.dtype) if self.ship is None else self.ship
        return np.where(boards == 0, self.water, ships)


def write_npy(
    parts: Iterator[Any], count: int, usual_size: tuple[int, ...], numbers: CellNumbers
) -> None:
    """Write `count` boards in all. Each part is an array of some of them."""
    import numpy as np

    # The first is got at once, so that a search that fails leaves no header behind.
    first = list(islice(parts, 1))
    # A partly known board may have brought a size of its own.
    size = np.shape(first[0])[1:] if first else usual_size
    array = _Array(count, size, numbers.dtype)
    try:
        try:
            array.add(_header(count, size, numbers.dtype))
            for part in chain(first, parts):
                array.add(np.ascontiguousarray(part, numbers.dtype).tobytes())
        finally:
            array.close()
    except OSError as error:
        kept = f"; it holds the first {plural(array.boards, 'board')}" if array.is_mended else ""
        raise InputError(f"cannot write the array: {error.strerror or error}{kept}") from None


def _header(count: int, size: tuple[int, ...], dtype: Any) -> bytes:
    """The start of a .npy file. numpy pads it to the same length for any number of boards."""
    from numpy.lib.format import write_array_header_1_0

    header = io.BytesIO()
    fields = {"descr": dtype.str, "fortran_order": False, "shape": (count, *size)}
    write_array_header_1_0(header, fields)
    return header.getvalue()


class _Array:
    """An array being written. It goes past the buffer, which would hide how much was stored."""

    def __init__(self, count: int, size: tuple[int, ...], dtype: Any) -> None:
        sys.stdout.flush()
        self._stream: BinaryIO = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
        self._count, self._size, self._dtype = count, size, dtype
        self._header_bytes = len(_header(count, size, dtype))
        self._board_bytes = math.prod(size) * dtype.itemsize
        self._written = 0
        # Where it starts in a file, once the first write has shown that.
        self._start: int | None = None
        self.boards, self.is_mended = 0, False

    def add(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            taken = self._stream.write(rest) or 0
            rest = rest[taken:]
            self._written += taken
            # A device, such as /dev/null, stays at 0.
            if self._start is None and self._stream.seekable() and self._stream.tell():
                self._start = self._stream.tell() - taken

    def close(self) -> None:
        """If a file has too few boards, cut it after the last whole one and correct its header."""
        whole = self._header_bytes + self._count * self._board_bytes
        if self._start is None or self._written == whole:
            return
        stored = self._stream.tell() - self._start - self._header_bytes
        if stored < 0:
            self._stream.truncate(self._start)
        elif (boards := stored // self._board_bytes) < self._count:
            end = self._start + self._header_bytes + boards * self._board_bytes
            self._stream.seek(self._start)
            self.add(_header(boards, self._size, self._dtype))
            # A file opened with `>>` has taken the header at its end instead.
            self.is_mended = self._stream.tell() == self._start + self._header_bytes
            self.boards = boards
            self._stream.truncate(end)
            self._stream.seek(end)
