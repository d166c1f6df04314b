"""A match as it is kept. Its JSON is part of the data file's format."""

import time
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fleetrules.web import limits

State = Literal["placing", "playing", "over"]
_DAY = 24 * 60 * 60


class Match(BaseModel):
    """Only the truth: every view is worked out by playing the moves again."""

    model_config = ConfigDict(frozen=True)

    id: str
    # How often it has been changed. A change is kept only if it was made from the latest.
    revision: int = 0
    # A rule file with no `extends`, so that a match outlives edits to the offered ones.
    rules: str
    # If there is one, it is player 1.
    bot: str | None = None
    seed: str
    # The SHA-256 of each player's token, and of the invitation until that is used.
    keys: tuple[str, str | None]
    invite: str | None = None
    fleets: tuple[dict[str, Any] | None, dict[str, Any] | None] = (None, None)
    # Each with its player, and as it was sent.
    moves: tuple[tuple[int, str], ...] = ()
    # None before the game and after it.
    turn: int | None = None
    # In seconds since 1970, as `renewed` sets it. The data file has a column for it.
    expires: float = Field(default=0, exclude=True)

    @property
    def state(self) -> State:
        return "placing" if None in self.fleets else "over" if self.turn is None else "playing"

    @property
    def is_joined(self) -> bool:
        return self.invite is None

    @property
    def step(self) -> int:
        """It grows with all that both sides can see, and with nothing else."""
        return self.is_joined + sum(fleet is not None for fleet in self.fleets) + len(self.moves)

    @property
    def expiry_date(self) -> str:
        return datetime.fromtimestamp(self.expires, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def changed(self, **fields: Any) -> "Match":
        return self.model_copy(update=fields | {"revision": self.revision + 1}).renewed()

    def renewed(self) -> "Match":
        """The same match, to be kept from now on for as long as its state allows."""
        days = limits.FINISHED_MATCH_DAYS if self.state == "over" else limits.MATCH_DAYS
        return self.model_copy(update={"expires": time.time() + days * _DAY})
