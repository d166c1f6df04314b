"""Environments for reinforcement learning, under any ruleset for two players.

They need the extra `rl`.
"""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from fleetrules.config import DEFAULT
from fleetrules.play.bots import Bot

if TYPE_CHECKING:
    from fleetrules.envs.pettingzoo_env import TwoPlayers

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
    import gymnasium

    from fleetrules.envs.episodes import Ruleset
    from fleetrules.envs.gymnasium_env import OnePlayer

gymnasium.register(
    "fleetrules/OnePlayer-v0", "fleetrules.envs.gymnasium_env:OnePlayer", kwargs={"rules": DEFAULT}
)


def one_player(
    rules: Ruleset,
    bot: str | Bot | None = None,
    *,
    planes: Iterable[str] | None = None,
    max_moves: int | None = None,
    render_mode: str | None = None,
) -> OnePlayer:
    """A Gymnasium environment. The agent is player 0; without a bot, the other side never moves."""
    return OnePlayer(rules, bot, planes=planes, max_moves=max_moves, render_mode=render_mode)


def two_players(
    rules: Ruleset,
    *,
    planes: Iterable[str] | None = None,
    max_moves: int | None = None,
    render_mode: str | None = None,
) -> "TwoPlayers":
    """A PettingZoo environment. `player_0` moves first, and may have several turns in a row."""
    # PettingZoo is imported only here, so that `one_player` works where it cannot be installed.
    with _needing("pettingzoo", f"{_INSTALL}, under Python 3.14 or older"):
        from fleetrules.envs.pettingzoo_env import TwoPlayers

    return TwoPlayers(rules, planes, max_moves, render_mode)
