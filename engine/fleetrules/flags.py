"""Checks the arguments of the public interface that must be True or False, or a player."""

from numbers import Integral
from typing import Any

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.wording import numbers_listed, shorten


def flag(name: str, value: Any) -> bool:
    """The value as a bool. Text is refused, since Python takes even "no" and "false" for true."""
    if value is not None and (hasattr(value, "__len__") or value not in (True, False)):
        raise InputError(f"`{name}` must be True or False, not {shorten(repr(value))}")
    return bool(value)


def player_number(value: Any, players: int, ruleset: str) -> int:
    """The value as one of so many players. A bool is refused, though Python takes it for 0 or 1."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"a player is a whole number, such as 0, not {shorten(repr(value))}")
    if not 0 <= (number := int(value)) < players:
        named = f"player {number}" if abs(number) <= limits.LARGEST else "such player"
        known = numbers_listed(range(players))
        raise InputError(f"there is no {named} under {ruleset}; the players are {known}")
    return number
