"""How long a server takes over a request at move 2,000 of a match, against the same at move 20.

Both matches have the same fleets, and the same few misses again and again, so only their lengths
differ. Those moves are written straight to the data file. The client asks for only what is new.
"""

import contextlib
import http.client
import json
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

import fleetrules
from benchmarks.load import DATA_FILE, serving
from benchmarks.measure import across, duration
from benchmarks.rulesets import BUILT_INS
from fleetrules.web.matches.model import Change, Move
from fleetrules.web.matches.store import Store

EARLY, LATE = 20, 2_000
ROUNDS = 15
# The target is no more time at all. This leaves room for the noise of so few requests.
ALLOWED = 1.25
# How many different cells a player shoots at.
TARGETS = 5


class LongMatch:
    """A match that has had so many moves, with the seconds that each sort of request has taken."""

    def __init__(self, connection, store, source, bot, moves):
        self._connection, self._path, self.taken = connection, "/api/matches", defaultdict(list)
        made = self._ask("POST", "", "", source=source, **({"bot": bot, "seed": 1} if bot else {}))
        self._path += f"/{made['id']}"
        self._tokens = [made["token"]]
        if not bot:
            self._tokens.append(self._ask("POST", "/join", "", invite=made["invite"])["token"])
        rules = fleetrules.loads(source)
        for token, fleet in zip(self._tokens, rules.fleets(1)[:2], strict=False):
            self._ask("PUT", "/fleet", token, board=fleet.to_json())

        match = store.get(made["id"])
        fleets = [json.loads(player.fleet) for player in match.players]
        self._ships = [{c for ship in fleet["ships"] for c in ship["cells"]} for fleet in fleets]
        game, misses = fleetrules.Game(rules, *fleets), []
        while len(misses) < moves or game.turn != 0:
            misses.append(Move(game.turn, self._miss(game.turn, game.legal_moves, len(misses))))
            game.fire(misses[-1].text)
        store.keep([Change(match, match.changed(move_count=len(misses)), tuple(misses))])
        self._side = self._ask("GET", "", self._tokens[0])

    def _miss(self, player, legal, number):
        water = [move for move in legal if move not in self._ships[1 - player]][:TARGETS]
        return water[number % len(water)]

    def _ask(self, method, path, token, timed_as=None, **fields):
        headers = {"Content-Type": "application/json", "Match-Token": token}
        body, start = json.dumps(fields).encode() if fields else None, time.perf_counter()
        self._connection.request(method, self._path + path, body, headers)
        response = self._connection.getresponse()
        answer = response.read()
        if timed_as:
            self.taken[timed_as].append(time.perf_counter() - start)
        assert response.status == 200, answer
        return json.loads(answer)

    def play_a_move(self):
        player, after = self._side["view"]["turn"], self._side["moves"]
        token = self._tokens[player]
        side = self._ask("GET", f"?after={after}&only_new=true&wait=0", token)
        move = self._miss(player, side["view"]["legal_moves"], after)
        if side["bot"]:
            work = "A move and the reply of `hunt`"
        else:
            work = "A move"
            self._ask("GET", "/hint", token, "A hint")
            self._ask("GET", f"/preview?move={quote(move)}", token, "A preview")
        self._side = self._ask("POST", "/moves", token, work, move=move, after=after, only_new=True)
        if side["bot"] and self._side["moves"] == after + 1:
            self.taken[work].pop()  # The turn goes on, so the bot has not replied.


def endless(name):
    """The text of a ruleset under which cells may be shot again, and nobody is defeated."""
    usual = fleetrules.load(name).to_json()["shots"]["repeat"]
    shots = f"repeat: {'miss' if usual == 'refuse' else usual}, defeat: false, limit: 10000"
    if usual == "damage":
        # Hits add up there, and the bot would soon leave its rival no ship to shoot from.
        shots += ", sinks: false"
    return f"ruleset long extends {name} shots {{ {shots} }}"


def best_times(address, store, name, bot):
    """For each sort of request, its least seconds early in a match and late in one."""
    with contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        source = endless(name)
        both = [LongMatch(connection, store, source, bot, moves) for moves in (EARLY, LATE)]
        for _ in range(ROUNDS):
            for match in both:
                match.play_a_move()
    return {work: [min(each.taken[work]) for each in both] for work in both[0].taken}


def long_matches():
    found = defaultdict(dict)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder) as address,
        contextlib.closing(Store(Path(folder, DATA_FILE), most=0)) as store,
    ):
        for name in BUILT_INS:
            for bot in (None, "hunt"):
                for work, seconds in best_times(address, store, name, bot).items():
                    found[work][name] = seconds
    for work, by_name in found.items():
        early, late = map(statistics.median, zip(*by_name.values(), strict=True))
        yield across(
            f"{work} over HTTP, at move {LATE:,} of a match",
            {name: seconds[1] / seconds[0] for name, seconds in by_name.items()},
            "{:.2f}× the time".format,
            max,
            target=f"at most {ALLOWED}×",
            is_met=lambda ratio: ratio <= ALLOWED,
            peer=f"at move {EARLY}, {duration(early)}",
            ours=duration(late),
        )
