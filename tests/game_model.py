"""A plain model of the course of turns, by docs/games.md. It shares no code with the engine."""

from tests.shot_model import Player, Refused, facing, names


class Game:
    """`defeated` has the reason for each player who is, and `outcomes` all that has happened."""

    def __init__(self, variant, shots, *fleets):
        self.variant, self.shots = variant, shots
        self.players = facing(*(Player(n, variant, shots, fleets[n]) for n in (0, 1)))
        self.moves, self.outcomes = [], []
        self.skipping, self.defeated = set(), {}
        self.turn = self.winner = self.ending = None
        self.shots_left = self.round = 0
        self.start_turn(0)

    @property
    def scores(self):
        return tuple(player.value(self.shots.score) for player in self.players)

    @property
    def legal_moves(self):
        return [] if self.turn is None else self.players[self.turn].legal_moves

    def within_limits(self, player, count):
        bounds = [count]
        if self.shots.limit is not None:
            bounds.append(self.shots.limit - len(player.moves))
        if self.shots.repeat == "refuse":
            bounds.append(len(self.variant.board - player.target.shot))
        return min(bounds) if min(bounds) > 0 and player.can_move else 0

    def start_turn(self, number, passed=frozenset()):
        has_last_turn = self.shots.equal_turns and number == 1 and set(self.defeated) == {1}
        if self.defeated and not has_last_turn:
            ending = "both" if len(self.defeated) == 2 else next(iter(self.defeated.values()))
            self.end([side not in self.defeated for side in (0, 1)], ending)
            return
        if passed == {0, 1}:
            self.end(self.scores, "score")
            return
        if number == 0:
            self.round = self.players[0].round = self.players[1].round = self.round + 1
        if number in self.skipping:
            self.skipping.remove(number)
            self.start_turn(1 - number, passed)
            return
        player = self.players[number]
        outcome = player.begin_turn()
        if outcome.answers:
            player.fired.append(((), outcome.answers))
        if self.settle(outcome):
            player.held = None
            self.start_turn(1 - number, passed)
        elif count := self.within_limits(player, player.value(self.shots.per_turn)):
            self.turn, self.shots_left = number, count
        else:
            player.held = None
            self.start_turn(1 - number, passed | {number})

    def settle(self, outcome):
        """Passes it on to the other player, and tells whether it defeats either."""
        player, reasons = outcome.player, outcome.defeats
        if player.number in self.defeated:  # In a last turn, a backfire has nothing left to defeat.
            reasons = reasons[0], "lose" if "lose" in outcome.done else None
        self.outcomes.append(outcome)
        if outcome.move or outcome.told or outcome.exposed:
            player.other.received.append(outcome.as_received)
        for loser, reason in zip((player.other, player), reasons, strict=True):
            if reason:
                self.defeated.setdefault(loser.number, reason)
        return any(reasons)

    def end(self, results, ending):
        self.turn, self.shots_left, self.ending = None, 0, ending
        self.winner = None if results[0] == results[1] else results.index(max(results))

    def fire(self, move):
        """What the shooter hears at once."""
        if self.turn is None:
            raise Refused
        player = self.players[self.turn]
        outcome = player.make(move)
        self.moves.append((player.number, str(move), outcome.replies))
        player.pending.append(outcome)
        if "skip" in outcome.done:
            self.skipping.add(player.number)
        at_once = self.shots.announce == "each"
        left = 0 if self.settle(outcome) and at_once else self.shots_left - 1 + outcome.earned
        self.shots_left = self.within_limits(player, left)
        heard = self.announce(player) if at_once or not self.shots_left else ()
        if not self.shots_left:
            player.held = None
            self.start_turn(1 - player.number)
        return heard

    def announce(self, player):
        answers = [answer for outcome in player.pending for answer in outcome.answers]
        if self.shots.announce == "totals":
            answers.sort(key=lambda answer: (answer.heard[0] or "", *answer.heard[1:]))
        player.fired.append((tuple(str(outcome.move) for outcome in player.pending), answers))
        player.pending = []
        return tuple(answer.heard for answer in answers)

    def view(self, number):
        """All that the player knows, but for their own sea, by the names that a `View` has."""
        player, shots = self.players[number], self.shots
        variables = player.known_variables.items()
        ship_moves = {
            entry.name: player.uses_left(entry) for entry in shots.ship_moves if not entry.is_off
        }
        return {
            "player": number,
            "turn": self.turn,
            "round": self.round,
            "winner": self.winner,
            "shots_left": self.shots_left if self.turn == number else 0,
            "fired": tuple((moves, tuple(a.heard for a in got)) for moves, got in player.fired),
            "pending": tuple(str(outcome.move) for outcome in player.pending),
            "incoming": tuple(move.as_received for move in player.other.moves),
            "received": tuple(player.received),
            "variables": {k: names(v) if isinstance(v, frozenset) else v for k, v in variables},
            "untried": list(names(self.variant.board - player.target.shot)),
            "reach": list(names(player.reach)),
            "weapons": {w.name: player.uses_left(w) for w in shots.weapons if player.has(w)},
            "ship_moves": {word: uses for word, uses in ship_moves.items() if uses != 0},
        }

    def knowledge(self, number):
        sea = self.players[number].sea
        return self.view(number), sea.ships, sea.shot
