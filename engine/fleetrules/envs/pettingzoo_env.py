"""The PettingZoo environment, in which the agents take turns."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from fleetrules.envs.episodes import Episodes, Observation, Ruleset
from fleetrules.envs.rendering import FRAMES_A_SECOND, RENDERERS, Image, checked_mode
from fleetrules.play.view import View

_AGENTS = ("player_0", "player_1")


class TwoPlayers(AECEnv):  # type: ignore[misc]
    """A PettingZoo environment for two agents, as `two_players` returns it.

    It also has the attributes of every AEC environment, such as `agents` and `rewards`.

    Attributes:
        render_mode: The mode of rendering that was chosen, or None.
        np_random: The generator from which the fleets and the dice come.
        metadata: The environment's name and its modes of rendering, for PettingZoo.
        possible_agents: The names of the agents, `player_0` and `player_1`.
        observation_spaces: The `observation_space` of each agent.
        action_spaces: The `action_space` of each agent.
        planes: The names of an observation's planes, in order.
    """

    def __init__(
        self,
        rules: Ruleset,
        planes: Iterable[str] | None,
        max_moves: int | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self.render_mode = checked_mode(render_mode)
        self._episodes = episodes = Episodes(rules, planes, max_moves)
        self.np_random = np.random.default_rng()
        self.metadata = {
            "name": "fleetrules_v0",
            "render_modes": list(RENDERERS),
            "render_fps": FRAMES_A_SECOND,
            "is_parallelizable": False,
        }
        self.possible_agents = list(_AGENTS)
        self.observation_spaces = {agent: episodes.observation_space() for agent in _AGENTS}
        self.action_spaces = {agent: spaces.Discrete(episodes.actions.count) for agent in _AGENTS}
        self.planes = episodes.plane_names

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Give the space of an agent's observations: a dict of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Give the space of an agent's actions, which are whole numbers."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. The fleets are random, unless `options` has the key `"fleets"`."""
        if seed is not None:
            self.np_random = np.random.default_rng(abs(int(seed)))
        self._episodes.begin(self.np_random, options, is_solo=False)
        self.agents, self.agent_selection = list(_AGENTS), _AGENTS[0]
        self._skip_agent_selection = None
        self._update_status()

    def step(self, action: SupportsIndex | None) -> None:
        """Make the move of the agent whose turn it is. An action that is not legal loses."""
        if self._episodes.is_over or self._episodes.is_cut_short:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("None is the action only of an agent whose game has ended")
        self._episodes.act(action)
        self._update_status()

    def _update_status(self) -> None:
        episodes = self._episodes
        if episodes.turn is not None:
            self.agent_selection = _AGENTS[episodes.turn]
        self.rewards = dict(zip(_AGENTS, episodes.results, strict=True))
        # Only the end of a game is rewarded, so the sums equal the last rewards.
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(_AGENTS, episodes.is_over)
        self.truncations = dict.fromkeys(_AGENTS, episodes.is_cut_short)
        self.infos = {agent: dict(episodes.info) for agent in _AGENTS}

    def observe(self, agent: str) -> Observation:
        """Give an agent's observation."""
        return self._episodes.observation(_AGENTS.index(agent))

    def view(self, agent: str) -> View:
        """Take a snapshot of all that an agent knows."""
        return self._episodes.game.view(_AGENTS.index(agent))

    def action_of(self, move: str) -> int:
        """Give the number of the action for a move, such as `B2`."""
        return self._episodes.actions.number(move)

    def move_of(self, action: SupportsIndex) -> str:
        """Give the move for the number of an action."""
        return self._episodes.actions.text(action)

    def render(self) -> str | Image | None:
        """Draw the sea of the player to move beside their chart of the other."""
        if self.render_mode is None:
            return None
        return RENDERERS[self.render_mode](self.view(self.agent_selection))

    def close(self) -> None:
        """Do nothing, since the environment holds no resource but memory."""
