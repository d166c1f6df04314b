"""Who sits where in a match: its id, the players' tokens, the invitations and the names.

Only the SHA-256 of a token or an invitation is stored. Whatever a client may ask for twice is made
from a secret of that client's, so that the second answer is the same as the first.
"""

import base64
import hashlib
import hmac
import secrets

from fleetrules.web import limits
from fleetrules.web.answers import Answer, Refused, refusal
from fleetrules.web.matches.bodies import Cause, Joining, NewMatch, Seat, SeatRefusal
from fleetrules.web.matches.model import Match
from fleetrules.web.matches.names import are_alike

TOKEN_HEADER = "Match-Token"
_ID_BYTES, _SECRET_BYTES = 12, 32
# That of 32 bytes in Base64.
_INVITATION_CHARACTERS = 43
_EXPIRY = (
    f"{limits.MATCH_DAYS} days after its last change, or {limits.FINISHED_MATCH_DAYS} once it is "
    "over"
)
_WHY_NOT_INVITED: dict[Cause, str] = {
    "used": "this invitation has been used; if that was you, open the game in the browser in which "
    "you joined, and if not, ask for an invitation to a new game",
    "cancelled": "this game was cancelled before it began; ask for an invitation to a new one",
    "cut": "this invitation is incomplete, so its link may have been cut short; "
    "copy the whole link, or ask for it again",
    "unknown": f"no game here takes this invitation; it may have expired, as one does {_EXPIRY}, "
    "so ask for a new invitation",
}


def new_id() -> str:
    return secrets.token_hex(_ID_BYTES)


def new_secret() -> str:
    return secrets.token_urlsafe(_SECRET_BYTES)


class HostsKeys:
    """The id of a new match, with its host's token and its invitations.

    The same request with the same `secret` gives the same ones. None of them tells another.
    """

    def __init__(self, asked: NewMatch) -> None:
        self._secret = (asked.secret or new_secret()).encode()
        self.id = self._digest(asked.model_dump_json(exclude={"timeout"}))[:_ID_BYTES].hex()

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self._secret, text.encode(), "sha256")

    def _for_seat(self, player: int) -> str:
        digest = self._digest(f"seat {player} of {self.id}")
        return base64.urlsafe_b64encode(digest).decode().rstrip("=")

    def fitted(self, match: Match) -> Match:
        """The match with the keys that this token and these invitations fit."""
        host, *guests = match.people
        match = match.with_player(host, key=_hashed(self._for_seat(host)))
        for guest in guests:
            match = match.with_player(guest, invite=_hashed(self._for_seat(guest)))
        return match

    def seat(self, match: Match) -> Seat:
        """The answer for the host."""
        token, *invites = map(self._for_seat, match.people)
        is_for_two = len(match.players) == 2
        return Seat(
            id=match.id,
            player=match.people[0],
            token=token,
            expires=match.expiry_date,
            invite=invites[0] if is_for_two and invites else None,
            invites=None if is_for_two else invites,
            uniform=match.has_uniform_bots,
        )


def _hashed(secret: str) -> str:
    """The key that is stored for a secret. With 256 random bits, that needs no salt."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _holder(secret: str, keys: list[str | None]) -> int | None:
    """The player whose key fits the secret, if any does."""
    hashed = _hashed(secret)
    for player, key in enumerate(keys):
        if key is not None and hmac.compare_digest(hashed, key):
            return player
    return None


def player_with(match: Match, token: str) -> int | None:
    return _holder(token, [each.key for each in match.players])


def not_found() -> Refused:
    """A wrong token, a wrong id and a match that has expired get the same answer."""
    message = (
        f"no match has this id and this token, which over HTTP goes in `{TOKEN_HEADER}` or "
        f"`Authorization: Bearer`; the match may have expired, as one does {_EXPIRY}"
    )
    return Refused(refusal(404, "not_found", message))


def guests_token(asked: Joining) -> str:
    """A guest's token. The same invitation and secret give the same, and neither does alone."""
    if asked.secret is None:
        return new_secret()
    return hmac.new(asked.invite.encode(), asked.secret.encode(), "sha256").hexdigest()


def invited(match: Match | None, invite: str, token: str) -> tuple[Match, int]:
    """The seat that a guest has taken with this token, or else that of their invitation.

    Only a whole invitation to this match is told that it has been used or cancelled.
    """
    cause: Cause = "cut" if len(invite) < _INVITATION_CHARACTERS else "unknown"
    if match:
        if (player := player_with(match, token)) is not None:
            return match, player
        if (player := _holder(invite, [each.invite for each in match.players])) is not None:
            if match.is_cancelled:
                cause = "cancelled"
            elif player not in match.invited:
                cause = "used"
            else:
                return match, player
    refused = SeatRefusal(error="not_found", message=_WHY_NOT_INVITED[cause], cause=cause)
    raise Refused(Answer.of(refused, 404))


def joined(match: Match, player: int, token: str) -> Match:
    return match.with_player(player, key=_hashed(token))


def named(match: Match, player: int, name: str | None) -> Match:
    """The match with this name for a player, if one is given. No other seat may have it."""
    if name is None:
        return match
    for number, other in enumerate(match.names):
        if number != player and are_alike(name, other):
            message = f"another player is called {other}; choose a different name"
            refused = SeatRefusal(error="conflict", message=message, cause="name")
            raise Refused(Answer.of(refused, 409))
    return match.with_player(player, name=name)
