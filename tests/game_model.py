"""A plain model of the course of turns, by docs/shots.md. It shares no code with the engine.

It decides whom a move is aimed at, who hears of it, who is out and who wins.
"""

from copy import copy
from typing import NamedTuple

from tests.board_model import name
from tests.shot_model import Duel, Move, Player, Refused, names
from tests.shot_outcomes import Dice, begin_turn, listed, make


class Made(NamedTuple):
    """A move that was made. `rolls` are its own, and those of the `on turn` lines that followed.

    For a resignation, `move` is None.
    """

    player: int
    move: Move | None
    outcomes: list
    rolls: list

    @property
    def replies(self):
        return [reply for outcome in self.outcomes for reply in outcome.replies]


class Volley(NamedTuple):
    moves: tuple
    answers: tuple
    player: int


class Received(NamedTuple):
    move: str | None
    struck: tuple
    told: tuple
    exposed: tuple
    player: int
    repaired: tuple


class Game:
    """A game between players who each have a variant and a fleet.

    `defeated` has the reason for each player who is, and `out` those of whom that is known.
    `pending` has the moves whose replies are held back, and `outcomes` all that has happened. Dice
    come up as in `rolls` where they can, and else by the seed.
    """

    def __init__(self, variants, shots, fleets, seed=0, rolls=()):
        self.variant, self.shots, self.seed = variants[0], shots, seed
        self.players = [Player(n, variants[n], shots, fleet) for n, fleet in enumerate(fleets)]
        self.moves = self.pending = self.outcomes = ()
        self.skipping, self.out, self.defeated = frozenset(), frozenset(), {}
        self.turn = self.winner = self.ending = None
        self.shots_left = self.round = 0
        self.dice = Dice(seed, rolls)
        self.start_turn(0)
        self.opening_rolls = self.dice.outcomes

    @property
    def latest_rolls(self):
        return self.dice.outcomes

    def copy(self):
        twin = copy(self)
        twin.players, twin.defeated = [p.copy() for p in self.players], dict(self.defeated)
        return twin

    # Who may fire at whom.

    def others(self, player):
        """In turn order from this one."""
        return self.players[player.number + 1 :] + self.players[: player.number]

    def opponents(self, player):
        """The players of the other teams, defeated or not."""
        team_of = self.shots.team_of
        return [o for o in self.others(player) if team_of(o.number) != team_of(player.number)]

    def rivals(self, player):
        return [other for other in self.opponents(player) if other.number not in self.out]

    def facing_the_next(self, player):
        return Duel(player, self.rivals(player)[0])

    def duels(self, player, word):
        """Those in which a plain shot, or the move of this name, may be played."""
        # A view of a game for two shows what was at hand even when the game is over.
        others = self.rivals(player) if len(self.players) > 2 else self.others(player)
        is_at_the_next = self.shots.is_private(word) or self.shots.target == "next"
        return [Duel(player, other) for other in others[: 1 if is_at_the_next else None]]

    def takes_a_target(self, word):
        return self.shots.target == "chosen" and not self.shots.is_private(word)

    def as_written(self, move, duel):
        is_named = self.takes_a_target(move.word) and len(self.players) > 2
        return move._replace(sea=duel.other.number if is_named else None)

    def moves_with(self, word, player=None, sea=None):
        """With a `sea`, it leaves out the shots and weapons that would not be played there."""
        duels = self.duels(player or self.players[self.turn], word)
        if sea is not None and not self.shots.is_private(word):
            duels = [duel for duel in duels if duel.other.number == sea]
        moves = [self.as_written(move, duel) for duel in duels for move in duel.moves_with(word)]
        return list(dict.fromkeys(moves))

    def legal_moves(self, sea=None):
        words = () if self.turn is None else (None, *self.shots.by_name)
        return [move for word in words for move in self.moves_with(word, sea=sea)]

    def under_fire(self, move):
        """The players at whom the move is aimed, as it is typed. None, if it cannot be so."""
        others = [duel.other for duel in self.duels(self.players[self.turn], move.word)]
        if not self.takes_a_target(move.word):
            return others if move.sea is None else []
        if move.sea is None:
            return others if len(others) == 1 else []
        return [other for other in others if other.number == move.sea]

    def allows(self, move):
        others = [] if self.turn is None else self.under_fire(move)
        return any(Duel(self.players[self.turn], other).allows(move) for other in others)

    def within_limits(self, player, count):
        bounds = [count]
        if self.shots.limit is not None:
            bounds.append(self.shots.limit - len(player.moves))
        if self.shots.repeat == "refuse":
            bounds.append(self.cells_to_shoot(player))
        can_move = any(self.moves_with(word, player) for word in (None, *self.shots.by_name))
        return min(bounds) if min(bounds) > 0 and can_move else 0

    def cells_to_shoot(self, player):
        untried = [Duel(player, other).untried for other in self.rivals(player)]
        if self.shots.target == "all":
            return len(frozenset().union(*untried))
        if self.shots.target == "next" and not self.facing_the_next(player).untried:
            return 0
        return sum(map(len, untried))

    # The course of the game.

    def fire(self, move, rolls=()):
        """What the shooter hears at once."""
        if self.turn is None or not (others := self.under_fire(move)):
            raise Refused
        player, dice = self.players[self.turn], Dice(f"{self.seed} {len(self.moves)}", rolls)
        duels = [Duel(player, other) for other in others]
        move = self.as_written(move, duels[0])
        outcomes = make(move, duels, dice)
        made, self.dice = Made(player.number, move, outcomes, dice.outcomes), dice
        self.moves, self.pending = (*self.moves, made), (*self.pending, made)
        if any("skip" in outcome.done for outcome in outcomes):
            self.skipping |= {player.number}
        left = self.shots_left - 1 + max(outcome.earned for outcome in outcomes)
        at_once, ends_the_turn = not self.shots.is_held_back, self.settle(outcomes)
        if at_once:
            self.put_out()
        self.shots_left = 0 if ends_the_turn and at_once else self.within_limits(player, left)
        heard = self.announce(player) if at_once or not self.shots_left else ()
        if not self.shots_left:
            self.end_turn(player)
        return heard

    def resign(self, number, rolls=()):
        if self.turn is None or number in self.out:
            raise Refused
        mover, self.dice = self.players[self.turn], Dice(f"{self.seed} {len(self.moves)}", rolls)
        self.moves += (Made(number, None, [], self.dice.outcomes),)
        self.defeated.pop(number, None)
        self.defeated[number], self.out = "resign", self.out | {number}
        teams = {self.shots.team_of(p.number) for p in self.players if p.number not in self.out}
        plays_on = len(teams) > 1 and mover.number != number
        self.shots_left = self.within_limits(mover, self.shots_left) if plays_on else 0
        if self.shots_left:
            return
        if self.pending:
            self.announce(mover)
        if len(teams) > 1:
            self.end_turn(mover)
        else:
            # A defeat that was not yet known does not count.
            mover.held, self.defeated = None, {n: self.defeated[n] for n in self.out}
            self.end(teams, "resign")

    def end_turn(self, player, passed=frozenset()):
        player.held = None
        self.put_out()
        self.start_turn((player.number + 1) % len(self.players), passed)

    def put_out(self):
        """Under `equal_turns`, a defeat is made known only by the end of the game."""
        if not self.shots.equal_turns:
            self.out = frozenset(self.defeated)

    def start_turn(self, number, passed=frozenset()):
        left = {player.number for player in self.players} - set(self.defeated)
        teams = set(map(self.shots.team_of, left))
        has_last_turn = self.shots.equal_turns and number == 1 and left == {0}
        if len(teams) < 2 and not has_last_turn:
            lost = [why for n, why in self.defeated.items() if self.shots.team_of(n) not in teams]
            self.end(teams, lost[-1] if teams else "both")
            return
        if passed >= left and not has_last_turn:
            best = max(self.scores[team] for team in teams)
            self.end({team for team in teams if self.scores[team] == best}, "score")
            return
        if number == 0:
            self.round += 1
            for player in self.players:
                player.round = self.round
        player = self.players[number]
        if number in self.skipping | self.out:
            self.skipping -= {number}
            self.end_turn(player, passed)
            return
        duel, variables = self.facing_the_next(player), dict(player.variables)
        outcome = begin_turn(duel, self.dice)
        if outcome.answers:
            player.began_with += (variables,)
            player.fired += (Volley((), tuple(outcome.answers), number),)
        if self.settle([outcome]):
            self.end_turn(player, passed)
        elif count := self.within_limits(player, duel.value(self.shots.per_turn)):
            self.turn, self.shots_left = number, count
        else:
            self.end_turn(player, passed | {number})

    def settle(self, outcomes):
        """Passes them on to the other players, and tells whether a defeat ends the turn."""
        player, done = outcomes[0].duel.player, set().union(*(each.done for each in outcomes))
        self.outcomes += tuple(outcomes)
        for other in self.others(player):
            self.pass_on(outcomes, other)
        reasons = []
        for outcome in outcomes:
            reasons += [(outcome.sea, outcome.defeat), (player.number, outcome.own_defeat)]
        if "win" in done:
            reasons += [(other.number, "win") for other in self.rivals(player)]
        if "lose" in done:
            reasons.append((player.number, "lose"))
        # In a last turn, a backfire has nothing left to defeat.
        was_defeated = player.number in self.defeated
        for loser, reason in reasons:
            if reason:
                self.defeated.setdefault(loser, reason)
        has_lost = "lose" in done or (player.number in self.defeated and not was_defeated)
        return has_lost or all(other.number in self.defeated for other in self.opponents(player))

    def end(self, best_teams, ending):
        self.turn, self.shots_left, self.ending = None, 0, ending
        self.winner = min(best_teams) if len(best_teams) == 1 else None
        self.out = frozenset(self.defeated)

    @property
    def scores(self):
        scores = [0] * (self.shots.teams or self.shots.players)
        for player in self.players:
            for other in self.opponents(player):
                score = Duel(player, other).value(self.shots.score)
                scores[self.shots.team_of(player.number)] += score
        return tuple(scores)

    # Who learns what.

    def pass_on(self, outcomes, listener):
        """What another player learns at once of a move, or of the start of a turn."""
        move = outcomes[0].move
        struck = [each.struck for each in outcomes if each.sea == listener.number]
        received = Received(
            move and (move.word if self.shots.is_private(move.word) else str(move)),
            tuple((name(cell), effect) for each in struck for cell, effect in each.items()),
            tuple(text for each in outcomes for text in each.told),
            listed({cell: seen for each in outcomes for cell, seen in each.exposed.items()}),
            outcomes[0].duel.player.number,
            names({cell for each in outcomes for cell in each.repaired}),
        )
        if move or received.told or received.exposed or received.repaired:
            listener.received += (received,)

    def announce(self, player):
        """Gives the pending replies to the shooter, and to all but the player under fire."""
        player.fired += (self.volley([(m.move, m.outcomes) for m in self.pending]),)
        aloud = [made for made in self.pending if not self.shots.is_private(made.move.word)]
        for other in self.others(player):
            elsewhere = [(m.move, [o for o in m.outcomes if o.sea != other.number]) for m in aloud]
            if moves := [each for each in elsewhere if each[1]]:
                other.overheard += (self.volley(moves),)
        self.pending = ()
        return tuple(answer.heard for answer in player.fired[-1].answers)

    def volley(self, moves):
        """For moves that each come with their outcomes."""
        answers = [answer for _, outcomes in moves for each in outcomes for answer in each.answers]
        if self.shots.announce == "totals":
            answers.sort(key=lambda a: (a.heard.sea, a.heard.cell or "", *a.heard[1:]))
        return Volley(tuple(str(move) for move, _ in moves), tuple(answers), self.turn)

    def observed(self, number):
        """What the player has been shown and told, by the names that a `View` has."""
        player, is_to_move = self.players[number], self.turn == number
        variables = player.known_variables.items()
        return {
            "player": number,
            "turn": self.turn,
            "round": self.round,
            "winner": self.winner,
            "out": tuple(sorted(self.out)),
            "shots_left": self.shots_left if is_to_move else 0,
            "fired": tuple(map(_as_heard, player.fired)),
            "overheard": tuple(map(_as_heard, player.overheard)),
            "pending": tuple(str(made.move) for made in self.pending if is_to_move),
            "received": player.received,
            "variables": {k: names(v) if isinstance(v, frozenset) else v for k, v in variables},
        }

    def knowledge(self, number):
        """All that the player knows: that, their own ships, and the cells shot in each sea."""
        shot = [player.sea.shot for player in self.players]
        return self.observed(number), self.players[number].sea.ships, shot

    def view(self, number):
        """The members of a `View` that are about no one sea."""
        player, shots = self.players[number], self.shots

        def at_hand(entries):
            usable = [e for e in entries if any(d.has(e) for d in self.duels(player, e.name))]
            return {entry.name: player.uses_left(entry) for entry in usable}

        ship_moves = {e.name: player.uses_left(e) for e in shots.ship_moves if not e.is_off}
        return self.observed(number) | {
            "rivals": tuple(sorted(other.number for other in self.rivals(player))),
            "incoming": tuple(seen.move for seen in player.received if seen.move),
            "weapons": at_hand(shots.weapons),
            "abilities": at_hand(shots.abilities),
            "ship_moves": {word: uses for word, uses in ship_moves.items() if uses != 0},
        }


def _as_heard(volley):
    return volley.moves, tuple(answer.heard for answer in volley.answers), volley.player
