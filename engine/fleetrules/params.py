"""Catching a misspelt name among params that are given to one or more rulesets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from fleetrules.errors import InputError
from fleetrules.wording import choices


class _HasParams(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def params(self) -> Mapping[str, int]: ...


def refuse_unknown(names: Iterable[str], loaded: Sequence[_HasParams], origin: str = "") -> None:
    """Each name must be that of a param of at least one of those loaded."""
    known = [name for each in loaded for name in each.params]
    for name in names:
        if name not in known:
            owners = " or ".join(each.name for each in loaded)
            raise InputError(f"{origin}no param named `{name}` in {owners}; {choices(name, known)}")
