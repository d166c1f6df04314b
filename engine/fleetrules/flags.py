"""Checks the arguments of the public interface that are flags, whole numbers, seeds or players."""

from numbers import Integral
from typing import Any

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.wording import numbers_listed, shorten

_LARGEST_SEED = 10**limits.SEED_DIGITS - 1


def flag(name: str, value: Any) -> bool:
    """The value as a bool. Text is refused, since Python takes even "no" and "false" for true."""
    if value is not None and (hasattr(value, "__len__") or value not in (True, False)):
        raise InputError(f"`{name}` must be True or False, not {shorten(repr(value))}")
    return bool(value)


def whole_number(name: str, value: Any) -> int:
    if not isinstance(value, Integral):
        raise InputError(f"`{name}` must be a whole number, not {shorten(repr(value))}")
    return int(value)


def refuse_long_seed(value: Any) -> None:
    if isinstance(value, int) and abs(value) > _LARGEST_SEED:
        raise InputError(f"the seed is past the limit of {limits.SEED_DIGITS:,} digits")


def whole_seed(name: str, value: Any) -> int:
    refuse_long_seed(value)
    return whole_number(name, value)


def dice_seed(value: Any) -> int | None:
    """The seed of a game's rolls, or None for rolls that nobody can foresee."""
    return None if value is None else whole_seed("seed", value)


def player_number(value: Any, players: int, ruleset: str) -> int:
    """The value as one of so many players. A bool is refused, though Python takes it for 0 or 1."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"a player is a whole number, such as 0, not {shorten(repr(value))}")
    if not 0 <= (number := int(value)) < players:
        named = f"player {number}" if abs(number) <= limits.LARGEST else "such player"
        known = numbers_listed(range(players))
        raise InputError(f"there is no {named} under {ruleset}; the players are {known}")
    return number
