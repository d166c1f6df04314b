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
    """Make a Gymnasium environment, in which the agent is player 0 of a game for two.

    docs/learning.md explains its actions, observations and rewards.

    - `rules` is a `Rules`, or a name, a path or a list as `load` takes them.
    - `bot` plays the other side. It is a function, a built-in's name, or `"module:function"`.
      Without one, the other side never moves.
    - `planes` chooses the planes of an observation. By default it has them all.
    - `max_moves` truncates a game after so many moves of both sides together. By default that is
      200 for each cell.
    - `render_mode` is `"ansi"` for text, or `"rgb_array"` for an image.
    """
    return OnePlayer(rules, bot, planes=planes, max_moves=max_moves, render_mode=render_mode)


def two_players(
    rules: Ruleset,
    *,
    planes: Iterable[str] | None = None,
    max_moves: int | None = None,
    render_mode: str | None = None,
) -> "TwoPlayers":
    """Make a PettingZoo AEC environment, in which two agents play each other.

    `player_0` moves first, and an agent may have several turns in a row. The arguments are as for
    `one_player`. PettingZoo needs Python 3.14 or older.
    """
    # PettingZoo is imported only here, so that `one_player` works where it cannot be installed.
    with _needing("pettingzoo", f"{_INSTALL}, under Python 3.14 or older"):
        from fleetrules.envs.pettingzoo_env import TwoPlayers

    return TwoPlayers(rules, planes, max_moves, render_mode)
