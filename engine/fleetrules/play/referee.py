"""The course of a game: turns, extra and lost turns, salvos, limits and the result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import InputError, MoveError
from fleetrules.play.sea import Reply, Sea, ShotRules, quick_tuple, shot_rules_of
from fleetrules.play.view import Heard, View, Volley


class Move(NamedTuple):
    """A move with its true replies. This is the referee's knowledge, not a player's."""

    player: int
    move: str
    replies: Sequence[Reply]


class _Player:
    def __init__(
        self, shot_rules: ShotRules, own: Sequence[Placement], theirs: Sequence[Placement]
    ) -> None:
        self.layout = Layout(shot_rules.compiled, own)
        self.sea = Sea(shot_rules, theirs)
        self.moves: tuple[str, ...] = ()
        self.fired: tuple[Volley, ...] = ()
        self.weapons = {w.name: w.uses for w in shot_rules.shots.weapons if w.uses != 0}
        self.skips = False
        self.has_won = False
        self.notes: dict[str, Any] = {}


class Referee:
    """Players are 0, who moves first, and 1."""

    def __init__(
        self, compiled: Compiled, first: Sequence[Placement], second: Sequence[Placement]
    ) -> None:
        self._shot_rules = shot_rules = shot_rules_of(compiled)
        self._players = a, b = (
            _Player(shot_rules, first, second),
            _Player(shot_rules, second, first),
        )
        a.sea.scene.own, b.sea.scene.own = b.sea.ships, a.sea.ships
        shots = shot_rules.shots
        self._at_once, self._limit = shots.announce == "each", shots.limit
        self._in_totals = shots.announce == "totals"
        self._moves: list[tuple[int, str, list[Reply]]] = []
        # This turn's moves that are not yet answered, and the replies held back.
        self._pending: tuple[str, ...] = ()
        self._held: list[Heard] = []
        self._turn: int | None = None
        self._winner: int | None = None
        self._shots_left = 0
        self._begin(0)

    @property
    def turn(self) -> int | None:
        """Who is to move; None once the game is over."""
        return self._turn

    @property
    def over(self) -> bool:
        return self._turn is None

    @property
    def winner(self) -> int | None:
        """None while the game goes on, and for a draw."""
        return self._winner

    @property
    def shots_left(self) -> int:
        """In this turn."""
        return self._shots_left

    @property
    def scores(self) -> tuple[int, int]:
        first, second = (self._shot_rules.score(player.sea.scene) for player in self._players)
        return first, second

    @property
    def moves(self) -> list[Move]:
        return list(map(Move._make, self._moves))

    @property
    def legal_moves(self) -> list[str]:
        return [] if self._turn is None else self.view(self._turn).legal_moves

    def view(self, player: int) -> View:
        if player not in (0, 1):
            raise InputError(f"the players are 0 and 1, not {player!r}")
        me, mine = self._players[player], player == self._turn
        return View(
            player,
            self._turn,
            self._winner,
            self._shots_left if mine else 0,
            me.layout,
            me.fired,
            self._pending if mine else (),
            self._players[1 - player].moves,
            me.weapons.copy(),
            me.sea.shot,
            self._shot_rules,
            me.notes,
        )

    def fire(self, move: str) -> tuple[Heard, ...]:
        """Make a move, `B2` or `bomb@B2`, for the player whose turn it is.

        Returns what that player hears now, which is nothing while replies are held back.
        A refused move raises MoveError and changes nothing.
        """
        turn = self._turn
        if turn is None:
            raise MoveError("the game is over")
        player, shot_rules = self._players[turn], self._shot_rules
        weapon, cell = shot_rules.parse(move)
        sea = player.sea
        replies = sea.fire(weapon, cell)
        move = shot_rules.move_name(weapon, cell) if weapon else replies[0].cell
        if weapon and weapon.uses is not None:
            player.weapons[weapon.name] = left = weapon.uses - sea.used[weapon.name]
            if not left:
                del player.weapons[weapon.name]
        self._moves.append((turn, move, replies))
        player.moves += (move,)
        shots, earned, held = self._shots_left - 1, False, self._held
        for struck, event, say, revealed, again, skip in replies:
            held.append(quick_tuple(Heard, (move if event == "scan" else struck, say, revealed)))
            earned |= again
            if skip:
                player.skips = True
            if event == "defeat":
                player.has_won = True
        if player.has_won or sea.is_defeated():
            player.has_won = True
            # A salvo is fired to its end, or its end would tell which shot was the last hit.
            shots, earned = (0, False) if self._at_once else (shots, earned)
        self._shots_left = shots = self._allowed(player, shots + earned) if shots or earned else 0
        self._pending += (move,)
        heard = self._announce(player) if self._at_once or not shots else ()
        if not shots:
            self._begin(1 - turn)
        return heard

    def _allowed(self, player: _Player, shots: int) -> int:
        if self._limit is not None and shots > self._limit - len(player.moves):
            shots = self._limit - len(player.moves)
        if self._shot_rules.refuses:
            shots = min(
                shots, (self._shot_rules.compiled.topology.full ^ player.sea.shot).bit_count()
            )
        return shots if shots > 0 else 0

    def _announce(self, player: _Player) -> tuple[Heard, ...]:
        heard = self._held
        if self._in_totals:
            heard = sorted(
                (h if "@" in (h.cell or "") else h._replace(cell=None) for h in heard),
                key=lambda h: (h.cell or "", h.say, h.revealed),
            )
        replies = tuple(heard)
        player.fired += (quick_tuple(Volley, (self._pending, replies)),)
        self._held, self._pending = [], ()
        return replies

    def _begin(self, turn: int) -> None:
        """Start the next turn in which somebody has a shot, or end the game."""
        first, second = self._players
        passed = [False, False]
        while not (passed[0] and passed[1]):
            if second.has_won or (
                first.has_won and not (turn and self._shot_rules.shots.equal_turns)
            ):
                self._end(first.has_won, second.has_won)
                return
            player = self._players[turn]
            if player.skips:
                player.skips = False
            elif shots := self._allowed(player, self._shot_rules.per_turn(player.sea.scene)):
                self._turn, self._shots_left = turn, shots
                return
            else:
                passed[turn] = True
            turn = 1 - turn
        self._end(*self.scores)

    def _end(self, first: int, second: int) -> None:
        self._turn = None
        self._winner = None if first == second else int(second > first)
