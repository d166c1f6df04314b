"""Opening games on the players' page."""

import json

from tests.web.matches import Player
from tests.web.pages import stored


def sit(page, *players):
    """Gives the browser these seats of one match, and opens it."""
    server = players[0].server
    page.goto(f"{server.url}/manual/matches.html")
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


def set_up(page, *seats, name=None):
    """Fills in a new game's players. A seat is "friend", a bot, or the name of someone here."""
    page.get_by_role("button", name=f"{len(seats) + 1} players").click()
    if name:
        page.fill("#name", name)
    for player, seat in enumerate(seats, 1):
        is_here = seat[0].isupper()
        choice = "here" if is_here else seat if seat == "friend" else f"bot:{seat}"
        page.select_option(f"#seat-{player}", choice)
        if is_here:
            page.fill(f"#name-{player}", seat)


def start_game(page, server, *seats, name=None, game="small"):
    """Starts a game on the page, as `set_up` fills it in."""
    page.goto(f"{server.url}/game.html#new")
    page.select_option("#game", game)
    set_up(page, *seats, name=name)
    page.click("#start")
    page.wait_for_url("**#game=*")


def invitation(server, **rules):
    """Starts a match with Ann as its host. Returns her, and the link for the first guest."""
    made = server.answer("matches", name="Ann", **rules or {"ruleset": "small"})
    invite = made.get("invite") or made["invites"][0]
    link = f"{server.url}/game.html#invite={made['id']}.{invite}"
    return Player(server, made["id"], made["token"]), link


def place(page, *cells, touch=False):
    """Drops the ships on these cells in turn, or takes a random fleet, and is then ready."""
    targets = [f'#canvas [data-cell="{name}"]' for name in cells] or ["#random"]
    for target in [*targets, '#ready[aria-disabled="false"]']:
        page.tap(target) if touch else page.click(target)


def confirm(page):
    """Resigns or cancels."""
    page.click("#leave")
    page.click("#yes")


def seats(page):
    """The seats that the browser holds, as "id.player"."""
    start = "fleetrules.seats."
    return sorted(key.removeprefix(start) for key in stored(page) if key.startswith(start))


def players_of(page, server):
    """A Player for each seat that the browser holds."""
    held = [json.loads(stored(page)[f"fleetrules.seats.{seat}"]) for seat in seats(page)]
    return [Player(server, seat["id"], seat["token"]) for seat in held]


def set_hidden(page, is_hidden):
    """Makes the page believe that its tab is hidden, or in sight again."""
    page.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        is_hidden,
    )
