"""`View`: all that one player knows of a game, which is what bots and front ends work from."""

from collections.abc import Mapping, Sequence
from copy import copy
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from fleetrules.check.layout import Layout
from fleetrules.errors import InputError, MoveError
from fleetrules.geometry.masks import bits, union
from fleetrules.geometry.public import Geometry
from fleetrules.model.ruleset import Ability, Weapon
from fleetrules.play import cells, legal, moves, rivals
from fleetrules.play.endings import may_have_won
from fleetrules.play.log import Move, entries_after, items, linked_list
from fleetrules.play.notation import cell_named, no_such_tool, parse, text_of
from fleetrules.play.observing import charts
from fleetrules.play.observing.beliefs import Belief
from fleetrules.play.observing.cell_notes import MovingShips, OwnNotes, SeaNotes
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.observing.history import History
from fleetrules.play.observing.knowledge import Knowledge
from fleetrules.play.observing.known_cells import KnownCells
from fleetrules.play.observing.log_notices import LogNotice, log_notices, unshared_log_notice
from fleetrules.play.observing.notices import Notice, unshared_standing
from fleetrules.play.observing.observer import D, Observer
from fleetrules.play.observing.targets import PossibleShip
from fleetrules.play.observing.tracking import Tracks
from fleetrules.play.replies import Received, Volley
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import State
from fleetrules.play.telling.entries import Log, LogBy, LogEntry
from fleetrules.play.telling.state import state_of
from fleetrules.wording import numbers_listed

if TYPE_CHECKING:
    from fleetrules.play.telling.narrator import Narrator

# A name for each player, or None for one who has none.
Names = Sequence[str | None]

# The members by which views are compared and printed.
_COMPARED = (
    *("player", "turn", "winner", "round", "shots_left", "own", "variables"),
    *("fired", "pending", "received", "weapons", "ship_moves"),
    *("abilities", "rivals", "out", "overheard"),
)


class Preview(NamedTuple):
    """What a move would do, as far as the player can tell before it is made.

    Attributes:
        struck: The cells that it would strike.
        scanned: The cells that it would scan.
        reach: For a ship's move, the cells at which a plain shot could go afterwards.
    """

    struck: tuple[str, ...] = ()
    scanned: tuple[str, ...] = ()
    # For a ship's move: where a plain shot could go afterwards.
    reach: tuple[str, ...] = ()


class View:
    """A snapshot of what one player knows of a game. It does not change as the game goes on.

    Get one from `Game.view`. Nothing in it depends on a hidden fleet, except through what the rules
    tell the player. It is cheap to make, since whatever follows from the replies is worked out when
    it is asked for. To hand it to a program that you do not trust, send its JSON or its pickle,
    which hold only what the player knows. docs/views.md shows how to use it.

    Some members are about one other player's sea: `known`, `wounded`, `wrecks`, `ships_at`,
    `chances`, `target_chart`, `target_cells`, `untried` and `reach`. With more than two players,
    they work only on the view that `against` gives.

    Attributes:
        LEGEND: The meaning of each mark of the two charts. Any other cell is `.`, and a hole is a
            space.
    """

    # The marks of the two charts. Any other cell is `.`, and a hole is a space.
    LEGEND: ClassVar[Mapping[str, str]] = MappingProxyType(
        {
            "#": "ship",
            "X": "hit",
            "o": "miss",
            "?": "shot, result unknown",
            "~": "seen water",
            "^": "land",
        }
    )

    # Whether it came from `against`.
    _has_chosen = False

    def __init__(self, observer: Observer, standing: Standing, state: State) -> None:
        self._rules, self._observer, self._standing = observer.rules, observer, standing
        self._turn = state.mover.player if state.mover else None
        self._winner, self._ending, self._out = state.winner, state.ending, state.out
        # The log holds the whole truth, so only the observer reads it.
        self._log = state.log
        self._pending = state.pending if state.mover is standing else None
        self._kept_belief: Belief | None = None

    @property
    def player(self) -> int:
        """The player whose view this is."""
        return self._standing.player

    @property
    def turn(self) -> int | None:
        """The player who is to move, or None once the game is over."""
        return self._turn

    @property
    def winner(self) -> int | None:
        """The team that has won, which without teams is the player, or else None."""
        return self._winner

    @property
    def round(self) -> int:
        """The number of the round, from 1."""
        return self._standing.round

    @property
    def shots_left(self) -> int:
        """The shots left in this turn, or 0 if it is not this player's turn."""
        return self._standing.shots_left

    @property
    def rivals(self) -> tuple[int, ...]:
        """The players of other teams who are not out."""
        return tuple(sorted(self._standing.rivals))

    @property
    def out(self) -> tuple[int, ...]:
        """The players who are known to be defeated."""
        return tuple(bits(self._out))

    @property
    def targets(self) -> tuple[int, ...]:
        """The rivals at whose seas the player's next shot or weapon may go."""
        standing = self._standing
        return standing.rivals[:1] if self._rules.shots.target == "next" else self.rivals

    @property
    def teams(self) -> tuple[int, ...]:
        """The team of each player."""
        return tuple(map(self._rules.shots.team_of, range(self._rules.shots.players)))

    def against(self, player: int) -> "View":
        """Get the same view, facing one other player's sea. Its moves are at no other sea.

        That player may also be a teammate, or out.
        """
        others = [each for each in range(self._rules.shots.players) if each != self.player]
        if isinstance(player, bool) or player not in others:
            which = "the other player is" if len(others) == 1 else "the other players are"
            raise InputError(f"{which} {numbers_listed(others)}, not {player!r}")
        if not self._rules.has_onlookers:
            return self
        view = copy(self)
        view._rules, view._standing = self._rules.of(player), self._standing.against(int(player))
        view._has_chosen, view._kept_belief = True, None
        return view

    def __copy__(self) -> "View":
        twin = object.__new__(View)
        twin.__dict__ = self.__dict__.copy()
        return twin

    @property
    def geometry(self) -> Geometry:
        """The board's cells and labels, for drawing it."""
        return self._rules.geometry

    @property
    def own(self) -> Layout:
        """The player's fleet, where it lies now."""
        compiled = self._rules.of(self.player).compiled
        return Layout(compiled, [ship.placement for ship in self._standing.own])

    @property
    def own_wrecks(self) -> list[str]:
        """The cells of the player's ships that are sunk."""
        return self._rules.named(union(s.cells for s in self._standing.own if s.sunk))

    @property
    def variables(self) -> dict[str, Any]:
        """The player's variables, by name. A place is given as a tuple of its cells' names."""
        return self._rules.shown(self._standing.variables)

    @property
    def state(self) -> list[str]:
        """Short sentences on how things stand, such as the round and the player's variables."""
        return state_of(self)

    # What has happened.

    @property
    def log(self) -> tuple[LogEntry, ...]:
        """The game so far as the player knows it, oldest first. It grows only at its end.

        Turns that are missed between the last move and the end are left out.
        """
        return self.log_with(None)

    def log_with(self, names: Names | None, after: int | None = None) -> tuple[LogEntry, ...]:
        """Give the `log` with the players' names, or only its latest part.

        `names` has a name or None for each player. The view's own player is always "you", and one
        without a name is "your opponent", or "player 2" in a game of more than two. `after` leaves
        out what came with that many first moves, and takes no time for those.
        """
        narrator, observer = self._narrator(names), self._observer
        if after is None:
            log = observer.log_digest(LogBy(narrator), self._log)
        else:
            log = Log(narrator).after(
                log_notices(observer.viewpoint, entries_after(self._log, after))
            )
        return tuple(items(log.entries))

    @property
    def fired(self) -> tuple[Volley, ...]:
        """The player's own moves with their replies, oldest first."""
        return self._volleys(self._history, are_own=True)

    @property
    def overheard(self) -> tuple[Volley, ...]:
        """With more than two players, the shots that others fired at other seas, with replies."""
        return self._volleys(self._history, are_own=False)

    def _volleys(self, history: History, are_own: bool) -> tuple[Volley, ...]:
        return tuple([v for v in items(history.volleys) if (v.player == self.player) is are_own])

    @property
    def pending(self) -> tuple[str, ...]:
        """This turn's moves whose replies are held back."""
        return tuple([text_of(self._rules, move) for move in items(self._pending)])

    @property
    def received(self) -> tuple[Received, ...]:
        """The other players' moves as this one saw them, oldest first."""
        return tuple(items(self._history.received))

    @property
    def incoming(self) -> tuple[str, ...]:
        """The other players' moves. A ship's move or an ability is just its name."""
        return tuple([seen.move for seen in self.received if seen.move])

    # What may be done.

    @property
    def untried(self) -> list[str]:
        """The cells that have not been shot, in reading order."""
        return self._rules.named(self._rules.everywhere & ~self._facing.shot)

    @property
    def reach(self) -> list[str]:
        """The cells at which a plain shot is allowed. It is empty if that sea is no target."""
        rules, standing = self._rules, self._facing
        is_open = any(each.rival == standing.rival for each in rivals.facing(rules, standing))
        return rules.named(legal.reach(rules, standing)) if is_open else []

    @property
    def weapons(self) -> dict[str, int | None]:
        """The weapons that can be used now, each with its uses left, or None for no limit."""
        return self._at_hand(self._rules.weapons)

    @property
    def abilities(self) -> dict[str, int | None]:
        """The abilities that can be used now, each with its uses left, or None for no limit."""
        return self._at_hand(self._rules.abilities)

    def _at_hand(self, tools: Mapping[str, Weapon | Ability]) -> dict[str, int | None]:
        rules, standing = self._rules, self._standing
        return {
            name: legal.uses_left(tool, standing)
            for name, tool in tools.items()
            for each in rivals.facing(rules, standing, name, self._only)
            if legal.is_at_hand(rules, each, tool)
        }

    @property
    def ship_moves(self) -> dict[str, int | None]:
        """Each `move` that is switched on and not used up, with its uses left, or None."""
        left = self.uses_left
        return {name: left[name] for name in self._rules.moves if left.get(name, 0) != 0}

    @property
    def uses_left(self) -> dict[str, int | None]:
        """The uses left of each weapon, `move` and ability that is switched on, at hand or not."""
        tools = (tool for tool in self._rules.tools.values() if not tool.is_off)
        return {tool.name: legal.uses_left(tool, self._standing) for tool in tools}

    @property
    def legal_moves(self) -> list[str]:
        """All moves that the player may make now. Out of turn, there are none."""
        standing = self._standing
        return rivals.listed(self._rules, standing, self._only) if standing.shots_left else []

    def moves_with(self, name: str) -> list[str]:
        """List the moves that are allowed with one weapon, `move` or ability."""
        if name not in self._rules.tools:
            raise MoveError(no_such_tool(self._rules, name))
        return rivals.moves_with(self._rules, self._standing, name, self._only)

    def allows(self, move: str) -> bool:
        """Say whether the referee would accept the move from this player now."""
        try:
            rivals.under_fire(self._rules, self._standing, parse(self._rules, move))
        except MoveError:
            return False
        return self._standing.shots_left > 0

    def preview(self, move: str) -> Preview:
        """Show what a move would strike or scan, at any sea, without making it.

        An area that depends on the hidden fleet is worked out as if that fleet had no ships. A move
        that is not allowed raises `MoveError`.
        """
        rules, names = self._rules, self._rules.compiled.labels.names
        parsed, standings = rivals.under_fire(rules, self._standing, parse(rules, move))
        if parsed.steps:
            reach = moves.reach_after(rules, standings[0], parsed)
            return Preview(reach=tuple(rules.named(reach)))
        if parsed.tool in rules.abilities:
            return Preview()
        is_scan = parsed.tool is not None and rules.weapons[parsed.tool].scan
        skips_shot, place = parsed.tool and not is_scan and not rules.cases.repeats_hurt, 0
        for standing in standings:
            moves.aim(rules, scene := ShotScene(standing), parsed)
            place |= scene.area & ~scene.shot if skips_shot else scene.area
        return Preview(scanned=names(place)) if is_scan else Preview(struck=names(place))

    # What follows about the other fleet.

    @property
    def known(self) -> list[str]:
        """What the replies say outright, in rows of `?`, `.` and `#` that can serve as `given`.

        It starts afresh when the other player moves a ship.
        """
        return charts.known(self._known_cells)

    @property
    def wounded(self) -> list[str]:
        """The cells that are known to hold a ship which may still have to be sunk.

        Where ships move, a cell stays only while no move can have left it empty.
        """
        return self._rules.named(self._belief().wounded())

    @property
    def wrecks(self) -> dict[str, str | None]:
        """The cells that are known to hold a sunk ship, each with its kind, or None if unknown.

        It is empty where ships move.
        """
        if self._rules.of(self._sea).ships_move:
            return {}
        return charts.wrecks(self._knowledge())

    def ships_at(self, cell: str) -> list[PossibleShip]:
        """List the ships still to be sunk that may lie on the cell, each taken by itself.

        Decoys are left out unless `defeat` or `score` names them.
        """
        belief = self._belief()
        ships = belief.may_lie(cell_named(self._rules, cell))
        return belief.targets.described(ships, self._spent)

    def chances(self, seed: int = 0) -> dict[str, float]:
        """Estimate, for each cell that is worth a shot, how likely that is to help sink a ship.

        The estimate is quick, and is over whole layouts where the board allows. A cell has 1, or is
        left out, only where that is certain. Any other lies between 0.000001 and 0.999.
        """
        names = self._rules.names
        return {names[cell]: p for cell, p in chances_of(self._belief(), self._spent, seed).items()}

    # As a whole.

    def own_chart(self) -> list[list[str]]:
        """Draw the player's own sea and the shots at it, as rows of the marks in `LEGEND`."""
        return charts.own_chart(self._rules, self._standing, self._own_misses)

    def target_chart(self) -> list[list[str]]:
        """Draw the other sea as far as the replies tell, as rows of the marks in `LEGEND`."""
        return self._target_chart.drawn(self._rules)

    @property
    def own_cells(self) -> dict[str, cells.KnownCell]:
        """What each cell of the player's own sea holds, for those of which anything is known."""
        notes = self._own_notes if self._rules.ships_move else None
        return cells.own_cells(self._narrator(), self._standing, notes)

    @property
    def target_cells(self) -> dict[str, cells.KnownCell]:
        """What each cell of the other sea holds, for those of which anything is certain.

        It may miss what only a search of whole fleets would show.
        """
        if self._rules.ships_move:
            digest = self._observer.digest(MovingShips, self._log, self._sea, self._may_have_won)
            ships = cells.moving_ships(digest, self._has_met_defeat)
        elif self._known_cells.answered | self._known_cells.ships:
            ships = cells.still_ships(self._knowledge(), self._has_met_defeat)
        else:
            ships = []  # On a large board, the belief takes long to make.
        return cells.target_cells(self._digest(SeaNotes), self._target_chart, ships)

    def to_json(self, after: int | None = None, names: Names | None = None) -> dict[str, Any]:
        """Give the view as JSON, without `own_cells` and `target_cells`.

        `names` is as for `log_with`. `after` leaves what came with that many first moves out of
        `fired`, `overheard`, `received`, `incoming` and `log`.
        """
        if after is None:
            history = self._history
        else:
            notices = self._observer.viewpoint.notices(entries_after(self._log, after))
            history = History(self._rules).after(notices)
        received = items(history.received)
        return {
            "player": self.player,
            "turn": self.turn,
            "winner": self.winner,
            "round": self.round,
            "shots_left": self.shots_left,
            "rivals": list(self.rivals),
            "out": list(self.out),
            "targets": list(self.targets),
            "teams": list(self.teams),
            "own": self.own.to_json(),
            "variables": self._rules.as_json(self._standing.variables),
            "fired": [volley.to_json() for volley in self._volleys(history, are_own=True)],
            "overheard": [volley.to_json() for volley in self._volleys(history, are_own=False)],
            "pending": list(self.pending),
            "received": [seen.to_json() for seen in received],
            "weapons": self.weapons,
            "ship_moves": self.ship_moves,
            "abilities": self.abilities,
            "uses_left": self.uses_left,
            "log": [entry.to_json() for entry in self.log_with(names, after)],
            "state": self.state,
            "incoming": [seen.move for seen in received if seen.move],
            "legal_moves": self.legal_moves,
            **self._seas_as_json(),
        }

    def _seas_as_json(self) -> dict[str, Any]:
        names = "untried", "reach", "known"
        if self._has_chosen or not self._rules.has_onlookers:
            return {name: getattr(self, name) for name in names}
        others = (each for each in range(self._rules.shots.players) if each != self.player)
        against = {str(each): self.against(each)._seas_as_json() for each in others}
        return dict.fromkeys(names) | {"against": against}

    def _compared(self) -> list[Any]:
        standing = self._standing
        damage = [(ship.damage, ship.hits, ship.sunk, ship.repeats) for ship in standing.own]
        named = [getattr(self, name) for name in _COMPARED]
        # Tuples compare by their fields alone, and these are attributes beside them.
        seas = [(v.player, [r.sea for r in v.replies]) for v in items(self._history.volleys)]
        movers = [(seen.player, seen.repaired) for seen in self.received]
        shot = standing.shot, standing.own_shot, standing.seas
        return [*named, self._only, shot, damage, seas, movers]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._compared() == other._compared()

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in _COMPARED)})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle has the player's notices in place of the log, which would leak the truth."""
        status = self._turn, self._winner, self._ending, self._out, self._has_chosen
        standing, viewpoint = unshared_standing(self._standing), self._observer.viewpoint
        notices = list(map(unshared_log_notice, log_notices(viewpoint, items(self._log))))
        pending = [Move(*move) for move in items(self._pending)]
        return _restored, (self._rules, standing, status, notices, pending)

    # Private members for the bots, the environments and the searches, in which cells are numbers.

    @property
    def _notices(self) -> list[Notice]:
        return self._observer.viewpoint.notices(items(self._log))

    @property
    def _has_failed(self) -> bool:
        return self._ending == "error"

    @property
    def _own_notes(self) -> OwnNotes:
        return self._observer.log_digest(OwnNotes, self._log)

    @property
    def _own_misses(self) -> int:
        """The cells shot in the player's sea. Where ships move, only those whose shot missed."""
        shot = self._standing.own_shot
        return shot & self._own_notes.missed if self._rules.ships_move else shot

    @property
    def _resigned(self) -> frozenset[int]:
        return self._own_notes.resigned

    def _narrator(self, names: Names | None = None) -> "Narrator":
        # It loads the package `english`, which would slow the start of every command.
        from fleetrules.play.telling.narrator import Narrator

        return Narrator.of(self._observer.rules, self.player, names)

    @property
    def _only(self) -> int | None:
        """The one sea at which this view's moves may go, if `against` has chosen one."""
        return self._standing.rival if self._has_chosen else None

    @property
    def _facing(self) -> Standing:
        """The standing, for the members that are about one sea."""
        standing = self._standing
        if self._rules.has_onlookers and not self._has_chosen:
            raise InputError(
                f"this game has {len(standing.seas)} players, so say whose sea is meant, as in "
                f"`view.against({standing.rival})`"
            )
        return standing

    @property
    def _sea(self) -> int:
        return self._facing.rival

    @property
    def _history(self) -> History:
        return self._observer.digest(History, self._log)

    def _digest(self, sort: type[D]) -> D:
        """The digest of what is known of the sea that the view faces."""
        return self._observer.digest(sort, self._log, self._facing.rival)

    @property
    def _known_cells(self) -> KnownCells:
        return self._digest(KnownCells)

    @property
    def _may_have_won(self) -> bool:
        """Whether the last volley at the sea may have defeated its fleet."""
        if self._ending == "resign":
            return True  # A defeat that had not yet counted is not in `out`, nor in the result.
        if self._rules.has_onlookers:
            return self._out >> self._sea & 1 == 1
        return may_have_won(self._rules, self._turn, self._winner, self._standing.player)

    @property
    def _has_met_defeat(self) -> bool:
        """Whether the owner of the sea is known to be out by the setting `defeat`."""
        if not self._out >> self._sea & 1 or self._sea in self._resigned:
            return False
        is_told = not self._rules.has_onlookers and self._ending in ("defeat", "backfire")
        return is_told or not self._rules.shots.actions("win", "lose")

    def _belief(self) -> Belief:
        if self._kept_belief is None:
            sort, standing = Tracks if self._rules.ships_move else Knowledge, self._standing
            # A bot asks at every move. While it has one, its only rival is not defeated.
            is_plain = standing.shots_left and not self._rules.has_onlookers
            has_won = False if is_plain else self._may_have_won
            self._kept_belief = self._observer.digest(sort, self._log, standing.rival, has_won)
        return self._kept_belief

    def _knowledge(self) -> Knowledge:
        """The belief about ships that lie still."""
        belief = self._belief()
        assert isinstance(belief, Knowledge)
        return belief

    @property
    def _target_chart(self) -> charts.TargetChart:
        if self._rules.ships_move:
            return charts.moving_target_chart(self._known_cells, self._standing.shot)
        return charts.target_chart(self._known_cells, self._standing.shot, self._knowledge)

    @property
    def _spent(self) -> int:
        """The cells at which a shot would now do no damage, or whose reply is yet to come."""
        if not self._rules.cases.repeats_hurt:
            return self._standing.shot
        spent, earlier = 0, self._pending
        # A turn may have thousands of shots, so this stops once it has met every cell.
        while earlier and spent != self._rules.everywhere:
            earlier, move = earlier
            if not move.tool and move.target in (None, self._standing.rival):
                spent |= 1 << move.cell
        return spent


def _restored(
    rules: ShotRules,
    standing: Standing,
    status: tuple[int | None, int | None, str | None, int, bool],
    notices: list[LogNotice],
    pending: list[Move],
) -> View:
    view = View(Observer(rules, standing.player), standing, State([], log=linked_list(notices)))
    view._turn, view._winner, view._ending, view._out, view._has_chosen = status
    view._pending = linked_list(pending)
    return view
