"""Checks an argument of the public interface that must be True or False."""

from typing import Any

from fleetrules.errors import InputError
from fleetrules.wording import shorten


def flag(name: str, value: Any) -> bool:
    """The value as a bool. Text is refused, since Python takes even "no" and "false" for true."""
    if value is not None and (hasattr(value, "__len__") or value not in (True, False)):
        raise InputError(f"`{name}` must be True or False, not {shorten(repr(value))}")
    return bool(value)
