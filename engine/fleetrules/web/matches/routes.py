"""The routes under /api/matches. Each passes its call on to service.py.

A change goes on if its client leaves, so a request that is sent again finds it made.
"""

from fleetrules import Hint
from fleetrules.web.answers import Answer, Outline, Rulebook
from fleetrules.web.calls import Call, Route, Services
from fleetrules.web.matches import bodies as b
from fleetrules.web.matches import jobs


async def _statuses(services: Services, call: Call) -> b.Statuses:
    return b.Statuses(matches=[await services.matches.status(seat) for seat in call.asked.seats])


async def _side(services: Services, call: Call) -> Answer:
    # Only the wait ends if the client leaves. To stop a worker would lose the games it keeps.
    waited = await call.unless_left(services.matches.wait(call.key, call.token, call.asked))
    return await services.matches.side(*waited)


ROUTES = [
    Route(
        "create_match",
        "POST matches",
        "Start a match",
        lambda s, call: s.matches.create(call.asked),
        b.NewMatch,
        b.Seat,
    ),
    Route(
        "read_statuses",
        "POST matches/status",
        "How each of your matches stands",
        _statuses,
        b.HeldSeats,
        b.Statuses,
    ),
    Route(
        "read_invitation",
        "POST matches/{id}/invitation",
        "The rules and the players of a match, before joining it",
        lambda s, call: s.matches.invitation(call.key, call.asked),
        b.Joining,
        b.Invitation,
    ),
    Route(
        "join_match",
        "POST matches/{id}/join",
        "Trade an invitation for a token",
        lambda s, call: s.matches.join(call.key, call.asked),
        b.Joining,
        b.Seat,
    ),
    Route(
        "place_fleet",
        "PUT matches/{id}/fleet",
        "Place your fleet",
        lambda s, call: s.matches.place(call.key, call.token, call.asked or b.Fleet()),
        b.Fleet,
        b.Side,
        needs_token=True,
        needs_body=False,
    ),
    Route(
        "make_move",
        "POST matches/{id}/moves",
        "Make a move",
        lambda s, call: s.matches.move(call.key, call.token, call.asked),
        b.NextMove,
        b.Side,
        needs_token=True,
    ),
    Route(
        "resign",
        "POST matches/{id}/resign",
        "Give up",
        lambda s, call: s.matches.resign(call.key, call.token),
        None,
        b.Side,
        needs_token=True,
    ),
    Route(
        "cancel_match",
        "POST matches/{id}/cancel",
        "Call off a match that has not begun",
        lambda s, call: s.matches.cancel(call.key, call.token),
        None,
        b.Side,
        needs_token=True,
    ),
    Route(
        "rematch",
        "POST matches/{id}/rematch",
        "Play again with the same people",
        lambda s, call: s.matches.rematch(call.key, call.token),
        None,
        b.Rematch,
        needs_token=True,
    ),
    Route(
        "read_match",
        "GET matches/{id}",
        "Your side of a match, now or once it changes",
        _side,
        b.Reading,
        b.Side,
        needs_token=True,
    ),
    Route(
        "match_rules",
        "GET matches/{id}/rules",
        "The rules of a match",
        lambda s, call: s.matches.outline(call.key, call.token),
        None,
        Outline,
        needs_token=True,
    ),
    Route(
        "match_rulebook",
        "GET matches/{id}/rulebook",
        "The rules of a match in plain English",
        lambda s, call: s.matches.rulebook(call.key, call.token, call.asked),
        b.RulebookChoice,
        Rulebook,
        needs_token=True,
    ),
    Route(
        "match_hint",
        "GET matches/{id}/hint",
        "A good move, from your view alone",
        lambda s, call: s.matches.advice(jobs.hint, call.key, call.token),
        None,
        Hint,
        needs_token=True,
    ),
    Route(
        "match_preview",
        "GET matches/{id}/preview",
        "The cells that a move would take",
        lambda s, call: s.matches.advice(jobs.preview, call.key, call.token, call.asked.move),
        b.Aim,
        b.Preview,
        needs_token=True,
    ),
]
