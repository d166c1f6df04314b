"""A match as it is stored: the whole truth, from which each player's view is worked out.

A `Match` has the same size however long its game is. Its moves are kept beside it, and never change
once they are made, so whoever has the first of them needs only the rest.
"""

import json
import time
from datetime import UTC, datetime
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple, Protocol

from fleetrules.web import limits

State = Literal["placing", "playing", "over"]
# The outcomes of some rolls, in order. Each is a number or the name of a cell.
Rolls = tuple[int | str, ...]
# The ending of a match whose game never began.
CANCELLED = "cancelled"
_DAY = 24 * 60 * 60


class Player(NamedTuple):
    """One seat of a match, with the person or bot in it."""

    bot: str | None = None
    # The SHA-256 of the player's token, once they have joined, and of the invitation to this seat.
    key: str | None = None
    invite: str | None = None
    # A layout as JSON text.
    fleet: str | None = None
    # The name that a person has given.
    name: str | None = None
    # What every side knows of how the player has fared, so that a list of games needs no worker.
    is_out: bool = False
    has_resigned: bool = False
    has_won: bool = False


class Move(NamedTuple):
    """A move as it was sent, and the outcomes of all rolls from then until the next move."""

    player: int
    # None for a resignation.
    text: str | None
    rolls: Rolls = ()


class Match(NamedTuple):
    """All of a match but its moves."""

    id: str
    # A rule file with no `extends`, so that a match outlives edits to the offered ones.
    rules: str
    # For random fleets and the bots' choices: the number that its creator gave, or else a secret.
    seed: str
    players: tuple[Player, ...]
    # How often it has been changed. A change is kept only if it was made from the latest.
    revision: int = 0
    # In seconds since 1970, as `renewed` sets it.
    expires: float = 0
    move_count: int = 0
    # None before the game and after it.
    turn: int | None = None
    # Those before the first move.
    rolls: Rolls = ()
    # The name of the rules. It is None in a match from a file of version 1 or 2, whose `ending`,
    # `winner` and players' results may be missing too.
    ruleset: str | None = None
    # How often somebody who had placed a fleet has changed their name.
    renames: int = 0
    # As the game has them, or `CANCELLED`.
    ending: str | None = None
    winner: int | None = None
    # The id of the next match of the same people.
    rematch: str | None = None

    @property
    def given_seed(self) -> int | None:
        """The seed, if the creator gave one. Only then does it decide the rolls too."""
        return int(self.seed) if self.seed.removeprefix("-").isdecimal() else None

    @property
    def placed(self) -> list[bool]:
        return [player.fleet is not None for player in self.players]

    @property
    def state(self) -> State:
        if self.turn is not None:
            return "playing"
        return "over" if self.has_begun or self.is_cancelled else "placing"

    @property
    def has_begun(self) -> bool:
        return all(self.placed)

    @property
    def is_cancelled(self) -> bool:
        return self.ending == CANCELLED

    @property
    def people(self) -> list[int]:
        """The players who are no bots. The first is the host."""
        return [number for number, player in enumerate(self.players) if not player.bot]

    @property
    def names(self) -> list[str]:
        """What each player is called. A letter is added where a bot has several seats."""
        bots, names = [player.bot for player in self.players], []
        for number, player in enumerate(self.players):
            if player.bot:
                name = f"{player.bot.capitalize()} bot"
                letter = ascii_uppercase[bots[:number].count(player.bot)]
                names.append(f"{name} {letter}" if bots.count(player.bot) > 1 else name)
            else:
                names.append(player.name or f"Player {number}")
        return names

    @property
    def has_uniform_bots(self) -> bool | None:
        """Whether the bots' random fleets are exactly uniform; None if there is no bot."""
        fleets = [json.loads(each.fleet) for each in self.players if each.bot and each.fleet]
        return all(fleet.get("uniform", True) for fleet in fleets) if fleets else None

    @property
    def bots(self) -> dict[int, str]:
        """The name of the bot in each seat that has one."""
        return {number: player.bot for number, player in enumerate(self.players) if player.bot}

    @property
    def bot(self) -> str | None:
        """The name of the bot that has every seat but one, if there is such a bot."""
        names = list(self.bots.values())
        return names[0] if len(names) == len(self.players) - 1 and len(set(names)) == 1 else None

    @property
    def invited(self) -> list[int]:
        """The players whose invitations have not been used."""
        return [number for number in self.people if self.players[number].key is None]

    @property
    def step(self) -> int:
        """A count that grows with all that every side can see, but for the link to a rematch.

        Once the game has begun, it grows only with the moves.
        """
        guests = len(self.players) - 1 - len(self.invited)
        return guests + sum(self.placed) + self.renames + int(self.is_cancelled) + self.move_count

    def moves_at(self, step: int) -> int | None:
        """How many moves there were at that step; None if the game had not begun."""
        moves = self.move_count - (self.step - step)
        return moves if moves >= 0 else None

    @property
    def expiry_date(self) -> str:
        return datetime.fromtimestamp(self.expires, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def with_player(self, number: int, **fields: Any) -> "Match":
        players = list(self.players)
        players[number] = players[number]._replace(**fields)
        return self._replace(players=tuple(players))

    def again(self, match_id: str, seed: str) -> "Match":
        """A new match with the same rules, seats, tokens and names, and no fleet yet."""
        players = tuple(Player(each.bot, each.key, name=each.name) for each in self.players)
        return Match(match_id, self.rules, seed, players)

    def changed(self, **fields: Any) -> "Match":
        """The next revision, with these fields."""
        return self._replace(revision=self.revision + 1, **fields).renewed()

    def renewed(self) -> "Match":
        """The same match, to be kept from now on for as long as its state allows."""
        days = limits.FINISHED_MATCH_DAYS if self.state == "over" else limits.MATCH_DAYS
        return self._replace(expires=time.time() + days * _DAY)


class Change(NamedTuple):
    """Two revisions of a match, and the moves that lead from the one to the other."""

    old: Match
    new: Match
    moves: tuple[Move, ...] = ()


class MatchStore(Protocol):
    """Where matches are kept: a server's data file, or a browser. Each call may raise Refused."""

    async def get(self, match_id: str) -> Match | None:
        """The match, unless there is none or it has expired."""

    async def moves(self, match_id: str, start: int, stop: int) -> list[Move]:
        """A slice of a match's moves; none if it has been deleted."""

    async def book_of_changes(self, match_id: str) -> str | None:
        """How the match's rules differ from the usual game, as JSON, if that was kept."""

    async def add(
        self, match: Match, book_of_changes: str | None, link: Change | None = None
    ) -> bool:
        """Adds a match, together with the change that links an earlier one to it, if any.

        It does neither, and returns False, if the id is taken or another change has come first.
        """

    async def keep(self, change: Change) -> bool:
        """Returns once the change is stored, or with False if another has come first."""
