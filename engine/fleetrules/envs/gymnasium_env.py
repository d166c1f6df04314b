"""The Gymnasium environment, in which one agent plays alone or against a bot."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Env, spaces
from numpy.typing import NDArray

from fleetrules.envs.episodes import Episodes, Observation, Ruleset
from fleetrules.envs.rendering import FRAMES_A_SECOND, RENDERERS, checked_mode
from fleetrules.play.bots import Bot
from fleetrules.play.view import View
from fleetrules.simulation.entrants import entrant_of

_AGENT, _OTHER = 0, 1


class OnePlayer(Env[Observation, Any]):
    """A Gymnasium environment for one agent, as `one_player` and `gymnasium.make` return it.

    Attributes:
        metadata: The modes of rendering that it has, for Gymnasium.
        render_mode: The mode that was chosen, or None.
        observation_space: The space of an observation: a dict of `observation` and `action_mask`.
        action_space: The space of the actions, which are whole numbers.
        planes: The names of an observation's planes, in order.
    """

    # `gymnasium.make` reads this from the class, to offer `human` and the `_list` modes.
    metadata = {"render_modes": list(RENDERERS), "render_fps": FRAMES_A_SECOND}  # noqa: RUF012

    def __init__(
        self,
        rules: Ruleset,
        bot: str | Bot | None = None,
        *,
        planes: Iterable[str] | None = None,
        max_moves: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        self._bot = None if bot is None else entrant_of(bot).bot()
        self._episodes = episodes = Episodes(rules, planes, max_moves)
        self.observation_space = episodes.observation_space()
        self.action_space = spaces.Discrete(episodes.actions.count)
        self.planes = episodes.plane_names

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game, and return the first observation and the info.

        The fleets are random, unless `options={"fleets": [first, second]}` gives them.
        """
        super().reset(seed=seed)
        self._episodes.begin(self.np_random, options, is_solo=self._bot is None)
        return self._after_the_bot()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make the agent's move, and then the bot's. An action that is not legal loses the game.

        It returns the observation, the reward, whether the game has ended or is truncated, and the
        info.
        """
        episodes = self._episodes
        if episodes.turn == _AGENT:
            episodes.act(action)
        observation, info = self._after_the_bot()
        # Alone, every game would be won in the end, so each move has a price.
        reward = episodes.results[_AGENT] - (0 if self._bot else 1 / episodes.cells)
        return observation, reward, episodes.is_over, episodes.is_cut_short, info

    def _after_the_bot(self) -> tuple[Observation, dict[str, Any]]:
        episodes = self._episodes
        if self._bot and episodes.turn == _OTHER:
            episodes.let_move(self._bot, _OTHER)
        observation = episodes.observation(_AGENT)
        return observation, episodes.info | {"action_mask": observation["action_mask"].copy()}

    def action_masks(self) -> NDArray[np.bool_]:
        """Say which actions are legal now. The method has the name that sb3-contrib looks for."""
        return self._episodes.masks[_AGENT].of(self.view()).astype(bool)

    def view(self) -> View:
        """Take a snapshot of all that the agent knows."""
        return self._episodes.game.view(_AGENT)

    def action_of(self, move: str) -> int:
        """Give the number of the action for a move, such as `B2`."""
        return self._episodes.actions.number(move)

    def move_of(self, action: SupportsIndex) -> str:
        """Give the move for the number of an action."""
        return self._episodes.actions.text(action)

    def render(self) -> Any:
        """Draw the agent's own sea beside its chart of the other, in the `render_mode`."""
        return RENDERERS[self.render_mode](self.view()) if self.render_mode else None
