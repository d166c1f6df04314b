"""`Deriving`, the base of an object that caches what other packages work out from it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, TypeVar

T = TypeVar("T")


class Deriving:
    """An object that never changes, so that what is worked out from it can be kept with it."""

    def derived(self, make: Callable[[Self], T]) -> T:
        """What `make` gives for this object. It is made once, and kept as long as the object."""
        if make not in self._derived:
            # Threads that race here all get the one that is stored first.
            self._derived.setdefault(make, make(self))
        made: T = self._derived[make]
        return made

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}
