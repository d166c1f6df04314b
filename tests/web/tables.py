"""Opening games on the players' page."""

from tests.web.matches import Player


def sit(page, *players):
    """Gives the browser these seats of one match, and opens it."""
    server = players[0].server
    page.goto(f"{server.url}/manual/matches.md")
    for each in players:
        seat = {"id": each.id, "player": each.read()["player"], "token": each.token, "begun": 0}
        page.evaluate(
            """(seat) => {
                localStorage[`fleetrules.seats.${seat.id}.${seat.player}`] = JSON.stringify(seat);
            }""",
            seat,
        )
    page.goto(f"{server.url}/game.html#game={players[0].id}")


def begin(server, rules, fleets=(), bots=None, **more):
    """Starts a match, and returns a Player for each person in it.

    `rules` is an offered name or a rule file's text. `bots` is one bot for all other seats, or a
    list as the API takes it. `fleets` are the people's boards in order; the rest are random.
    """
    chosen = {"source" if " " in rules else "ruleset": rules}
    others = {"bot" if isinstance(bots, str) else "bots": bots}
    made = server.answer("matches", **chosen, **others, **more)
    invites = made.get("invites", [made["invite"]] if "invite" in made else [])
    guests = [server.answer(f"matches/{made['id']}/join", invite=invite) for invite in invites]
    players = [Player(server, made["id"], seat["token"]) for seat in (made, *guests)]
    for number, player in enumerate(players):
        player.place(fleets[number] if number < len(fleets) else None)
    return players


def open_game(page, server, rules, fleets=(), bots=None, **more):
    """As `begin`, and the page then shows the first person's side."""
    players = begin(server, rules, fleets, bots, **more)
    sit(page, players[0])
    return players
