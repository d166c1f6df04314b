"""Environments for reinforcement learning, under any ruleset. They need the extra `rl`."""

try:
    from fleetrules.envs.one import one_player
    from fleetrules.envs.two import two_players
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    message = f"fleetrules.envs needs {error.name}; install fleetrules with its extra `rl`"
    raise ModuleNotFoundError(message, name=error.name) from None

__all__ = ["one_player", "two_players"]
