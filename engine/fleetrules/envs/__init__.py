"""Environments for reinforcement learning, under any ruleset. They need the extra `rl`."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fleetrules.envs.two import TwoPlayers

__all__ = ["one_player", "two_players"]


@contextlib.contextmanager
def _needing(package: str, advice: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(
            f"fleetrules.envs needs {package}; {advice}", name=package
        ) from None


_INSTALL = "install fleetrules with its extra `rl`"

with _needing("gymnasium", _INSTALL):
    from fleetrules.envs.episodes import Episodes, Ruleset
    from fleetrules.envs.one import one_player


def two_players(
    rules: Ruleset, *, max_moves: int | None = None, render_mode: str | None = None
) -> "TwoPlayers":
    """A PettingZoo environment. `player_0` moves first, and may have several turns in a row."""
    # PettingZoo is imported only here, so that `one_player` works where it cannot be installed.
    with _needing("pettingzoo", f"{_INSTALL}, under Python 3.14 or older"):
        from fleetrules.envs.two import TwoPlayers

    return TwoPlayers(Episodes(rules, max_moves, render_mode), render_mode)
