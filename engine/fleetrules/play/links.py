"""Makes the pairs of the linked lists in which a game keeps its past."""

import sys
from collections.abc import Callable
from typing import Any

# The lists that are being dropped, which the outermost call of `FlatPair.__del__` works through.
_dropped: list[Any] = []


class FlatPair(list[Any]):
    """A pair of an earlier list and an item, which lets go of that list in a loop.

    Under WebAssembly, Python frees nested tuples by recursion, and does not see how deep that goes.
    A game of a few thousand moves would then overflow the browser's stack when it is dropped.
    """

    __slots__ = ()

    def __del__(self) -> None:
        is_outermost = not _dropped
        _dropped.append(self[0])
        self[0] = None
        if is_outermost:
            freed = 0
            while freed < len(_dropped):
                _dropped[freed] = None
                freed += 1
            _dropped.clear()


# Takes the earlier list and the new item as a tuple. Other platforms keep that, which is quicker.
link: Callable[[tuple[Any, Any]], Any] = FlatPair if sys.platform == "emscripten" else tuple
