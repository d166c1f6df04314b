"""Boards as one numpy array on standard output. A file that is cut short still loads."""

import io
import math
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from fleetrules import InputError
from fleetrules.wording import plural


def write_npy(parts: Iterator[Any], count: int, usual_size: tuple[int, ...]) -> None:
    """Each part is an array of boards, and they are to be `count` in all."""
    import numpy as np

    # The first is got at once, so that a search that fails leaves no header behind.
    first = list(islice(parts, 1))
    # A partly known board may have brought a size of its own.
    size = np.shape(first[0])[1:] if first else usual_size
    array = _Array(count, size)
    try:
        try:
            array.add(_header(count, size))
            for part in chain(first, parts):
                array.add(np.ascontiguousarray(part, np.uint8).tobytes())
        finally:
            array.close()
    except OSError as error:
        kept = f"; it holds the first {plural(array.boards, 'board')}" if array.is_mended else ""
        raise InputError(f"cannot write the array: {error.strerror or error}{kept}") from None


def _header(count: int, size: tuple[int, ...]) -> bytes:
    """numpy pads it to the same length for any number of boards."""
    from numpy.lib.format import write_array_header_1_0

    header = io.BytesIO()
    fields = {"descr": "|u1", "fortran_order": False, "shape": (count, *size)}
    write_array_header_1_0(header, fields)
    return header.getvalue()


class _Array:
    """An array being written. It goes past the buffer, which would hide how much was stored."""

    def __init__(self, count: int, size: tuple[int, ...]) -> None:
        sys.stdout.flush()
        self._stream: BinaryIO = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
        self._count, self._size = count, size
        self._header_bytes, self._board_bytes = len(_header(count, size)), math.prod(size)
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
            self.add(_header(boards, self._size))
            # A file opened with `>>` has taken the header at its end instead.
            self.is_mended = self._stream.tell() == self._start + self._header_bytes
            self.boards = boards
            self._stream.truncate(end)
            self._stream.seek(end)
