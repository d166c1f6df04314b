"""The PettingZoo environment, in which the agents take turns."""

from typing import Any, SupportsIndex

from gymnasium import spaces
from pettingzoo import AECEnv

from fleetrules.envs.episodes import RENDER_MODES, Episodes, Observation, drawn
from fleetrules.play.view import View

_AGENTS = ("player_0", "player_1")


class TwoPlayers(AECEnv):  # type: ignore[misc]
    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        super().__init__()
        self._episodes, self.render_mode = episodes, render_mode
        self.metadata = {
            "name": "fleetrules_v0",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = list(_AGENTS)
        self.observation_spaces = {agent: episodes.observation_space() for agent in _AGENTS}
        self.action_spaces = {agent: spaces.Discrete(episodes.actions.count) for agent in _AGENTS}
        self.planes = episodes.planes.names

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.begin(seed, options, is_solo=False)
        self.agents, self.agent_selection = list(_AGENTS), _AGENTS[0]
        self._skip_agent_selection = None
        self._take_stock()

    def step(self, action: SupportsIndex | None) -> None:
        if self._episodes.turn is None:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("None is the action only of an agent whose game has ended")
        self._episodes.act(action)
        self._take_stock()

    def _take_stock(self) -> None:
        episodes = self._episodes
        if episodes.turn is not None:
            self.agent_selection = _AGENTS[episodes.turn]
        self.rewards = {agent: episodes.result(player) for player, agent in enumerate(_AGENTS)}
        # Only a game's end gives any.
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(_AGENTS, episodes.is_over)
        self.truncations = dict.fromkeys(_AGENTS, episodes.is_cut_short)
        self.infos = {agent: episodes.info() for agent in _AGENTS}

    def observe(self, agent: str) -> Observation:
        return self._episodes.observation(_AGENTS.index(agent))

    def view(self, agent: str) -> View:
        return self._episodes.game.view(_AGENTS.index(agent))

    def action_of(self, move: str) -> int:
        return self._episodes.actions.number(move)

    def move_of(self, action: SupportsIndex) -> str:
        return self._episodes.actions.move(action)

    def render(self) -> str | None:
        return drawn(self.view(self.agent_selection)) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing but memory."""
