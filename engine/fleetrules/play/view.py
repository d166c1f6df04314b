"""`View`: all that one player knows of a game, which is what bots and front ends work from."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from fleetrules.check.layout import Layout
from fleetrules.errors import MoveError
from fleetrules.geometry.masks import union
from fleetrules.geometry.public import Geometry
from fleetrules.play import legal, moves
from fleetrules.play.log import Move, entries_after, items, linked_list
from fleetrules.play.notation import parse, text_of
from fleetrules.play.observing import charts
from fleetrules.play.observing.beliefs import Belief
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.observing.knowledge import Knowledge
from fleetrules.play.observing.known_cells import KnownCells
from fleetrules.play.observing.notices import Notice, unshared, unshared_standing
from fleetrules.play.observing.observer import History, Observer
from fleetrules.play.observing.targets import PossibleShip
from fleetrules.play.observing.tracking import Tracks
from fleetrules.play.replies import Received, Volley
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import State
from fleetrules.play.turns import may_have_won
from fleetrules.wording import choices

# The members by which views are compared and printed.
_COMPARED = (
    *("player", "turn", "winner", "round", "shots_left", "own", "variables"),
    *("fired", "pending", "received", "weapons", "ship_moves"),
)


class Preview(NamedTuple):
    """What a move would do, as far as the player can tell before it is made."""

    struck: tuple[str, ...] = ()
    scanned: tuple[str, ...] = ()
    # For a ship's move: where a plain shot could go afterwards.
    reach: tuple[str, ...] = ()


class View:
    """A snapshot of what one player knows. It does not change as the game goes on.

    Nothing in it depends on the hidden fleet, except through what the rules tell the player. It is
    cheap to make: whatever follows from the log is worked out by an `Observer` when it is asked
    for.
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

    def __init__(self, observer: Observer, standing: Standing, state: State) -> None:
        self._rules, self._observer, self._standing = observer.rules, observer, standing
        self._turn = state.mover.player if state.mover else None
        self._winner, self._has_failed = state.winner, state.error is not None
        # The log holds the whole truth, so only the observer reads it.
        self._log = state.log
        self._pending = state.pending if state.mover is standing else None
        self._kept_belief: Belief | None = None

    @property
    def player(self) -> int:
        return self._standing.player

    @property
    def turn(self) -> int | None:
        return self._turn

    @property
    def winner(self) -> int | None:
        return self._winner

    @property
    def round(self) -> int:
        return self._standing.round

    @property
    def shots_left(self) -> int:
        """The shots left in this turn, or 0 if it is not this player's turn."""
        return self._standing.shots_left

    @property
    def geometry(self) -> Geometry:
        return self._rules.geometry

    @property
    def own(self) -> Layout:
        """The player's fleet, where it lies now."""
        return Layout(self._rules.compiled, [ship.placement for ship in self._standing.own])

    @property
    def own_wrecks(self) -> list[str]:
        """The cells of the player's ships that are sunk."""
        return self._rules.named(union(s.cells for s in self._standing.own if s.sunk))

    @property
    def variables(self) -> dict[str, Any]:
        """The player's variables, by name. A place is given as a tuple of its cells' names."""
        return self._rules.shown(self._standing.variables)

    # What has happened.

    @property
    def fired(self) -> tuple[Volley, ...]:
        """The player's own moves with their replies, oldest first."""
        return tuple(items(self._observer.digest(History, self._log).fired))

    @property
    def pending(self) -> tuple[str, ...]:
        """This turn's moves whose replies are held back."""
        return tuple([text_of(self._rules, move) for move in items(self._pending)])

    @property
    def received(self) -> tuple[Received, ...]:
        """The other player's moves as this one saw them, oldest first."""
        return tuple(items(self._observer.digest(History, self._log).received))

    @property
    def incoming(self) -> tuple[str, ...]:
        """The other player's moves. A ship's move is just its name."""
        return tuple([seen.move for seen in self.received if seen.move])

    # What may be done.

    @property
    def untried(self) -> list[str]:
        """The cells that have not been shot, in reading order."""
        return self._rules.named(self._rules.everywhere & ~self._standing.shot)

    @property
    def reach(self) -> list[str]:
        """The cells at which a plain shot is allowed."""
        return self._rules.named(legal.reach(self._rules, self._standing))

    @property
    def weapons(self) -> dict[str, int | None]:
        """The weapons that can be used now, each with its uses left, or None for no limit."""
        rules, standing = self._rules, self._standing
        return {
            name: legal.uses_left(weapon, standing)
            for name, weapon in rules.weapons.items()
            if legal.is_at_hand(rules, standing, weapon)
        }

    @property
    def ship_moves(self) -> dict[str, int | None]:
        """Each `move` that is switched on and not used up, with its uses left or None."""
        tools = (tool for tool in self._rules.moves.values() if not tool.is_off)
        left = {tool.name: legal.uses_left(tool, self._standing) for tool in tools}
        return {name: uses for name, uses in left.items() if uses != 0}

    @property
    def legal_moves(self) -> list[str]:
        return legal.listed(self._rules, self._standing) if self._standing.shots_left else []

    def moves_with(self, name: str) -> list[str]:
        """The moves that are allowed with one weapon or `move`."""
        rules = self._rules
        if name not in rules.tools:
            raise MoveError(f"no weapon or move named `{name}`; {choices(name, rules.tools)}")
        return [text_of(rules, move) for move in legal.moves_with(rules, self._standing, name)]

    def allows(self, move: str) -> bool:
        """Whether the move is among `legal_moves`, without listing them."""
        rules, standing = self._rules, self._standing
        try:
            parsed = parse(rules, move)
        except MoveError:
            return False
        return standing.shots_left > 0 and not legal.refusal(rules, standing, parsed)

    def preview(self, move: str) -> Preview:
        """What a move would strike or scan. Raises MoveError if the move is not allowed.

        An area that depends on the hidden fleet is worked out as if that fleet had no ships.
        """
        rules, standing = self._rules, self._standing
        parsed, names = parse(rules, move), rules.compiled.labels.names
        if reason := legal.refusal(rules, standing, parsed):
            raise MoveError(reason)
        if parsed.steps:
            return Preview(reach=tuple(rules.named(moves.reach_after(rules, standing, parsed))))
        moves.aim(rules, scene := ShotScene(standing), parsed)
        if parsed.tool and rules.weapons[parsed.tool].scan:
            return Preview(scanned=names(scene.area))
        skips_shot = parsed.tool and not rules.cases.repeats_hurt
        return Preview(struck=names(scene.area & ~scene.shot if skips_shot else scene.area))

    # What follows about the other fleet.

    @property
    def known(self) -> list[str]:
        """Rows of `?`, `.` and `#`: what the replies say outright, as `given` reads it."""
        return charts.known(self._known_cells)

    @property
    def wounded(self) -> list[str]:
        """The cells that are known to hold a ship which may still have to be sunk."""
        return self._rules.named(self._belief().wounded())

    @property
    def wrecks(self) -> dict[str, str | None]:
        """The cells that are known to hold a sunk ship, each with its kind if that is known too."""
        return {} if self._rules.ships_move else charts.wrecks(self._knowledge())

    def ships_at(self, cell: str) -> list[PossibleShip]:
        """The ships still to be sunk that may lie on the cell, each taken by itself."""
        belief = self._belief()
        return belief.targets.described(belief.may_lie(parse(self._rules, cell).cell), self._spent)

    def chances(self, seed: int = 0) -> dict[str, float]:
        """For the cells worth a shot, about how likely it is to help sink a ship.

        It is a quick estimate, over whole layouts where the board allows. A cell has 1, or is
        left out, only where that is certain.
        """
        names = self._rules.names
        return {names[cell]: p for cell, p in chances_of(self._belief(), self._spent, seed).items()}

    # As a whole.

    def own_chart(self) -> list[list[str]]:
        """Rows of marks: this player's fleet, and the shots at it."""
        return charts.own_chart(self._rules, self._standing)

    def target_chart(self) -> list[list[str]]:
        """Rows of marks: the other fleet's waters, as far as the replies tell."""
        return self._target_chart.drawn(self._rules)

    def to_json(self, after: int | None = None) -> dict[str, Any]:
        """The view as JSON. With `after`, it leaves out the history of that many first moves."""
        if after is None:
            history = self._observer.digest(History, self._log)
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
            "own": self.own.to_json(),
            "variables": self._rules.as_json(self._standing.variables),
            "fired": [volley.to_json() for volley in items(history.fired)],
            "pending": list(self.pending),
            "received": [seen.to_json() for seen in received],
            "weapons": self.weapons,
            "ship_moves": self.ship_moves,
            "incoming": [seen.move for seen in received if seen.move],
            "untried": self.untried,
            "reach": self.reach,
            "legal_moves": self.legal_moves,
            "known": self.known,
        }

    def _compared(self) -> list[Any]:
        standing = self._standing
        damage = [(ship.damage, ship.hits, ship.sunk) for ship in standing.own]
        named = [getattr(self, name) for name in _COMPARED]
        return [*named, standing.shot, standing.own_shot, damage]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._compared() == other._compared()

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in _COMPARED)})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle has the player's notices in place of the log, which would leak the truth."""
        status = self._turn, self._winner, self._has_failed
        standing, notices = unshared_standing(self._standing), list(map(unshared, self._notices))
        return _restored, (self._rules, standing, status, notices, items(self._pending))

    # Private members for the bots, the environments and the searches, in which cells are numbers.

    @property
    def _notices(self) -> list[Notice]:
        return self._observer.viewpoint.notices(items(self._log))

    @property
    def _known_cells(self) -> KnownCells:
        return self._observer.digest(KnownCells, self._log)

    @property
    def _may_have_won(self) -> bool:
        return may_have_won(self._rules, self._turn, self._winner, self._standing.player)

    def _belief(self) -> Belief:
        if self._kept_belief is None:
            sort = Tracks if self._rules.ships_move else Knowledge
            self._kept_belief = self._observer.digest(sort, self._log, self._may_have_won)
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
            if not move.tool:
                spent |= 1 << move.cell
        return spent


def _restored(
    rules: ShotRules,
    standing: Standing,
    status: tuple[int | None, int | None, bool],
    notices: list[Notice],
    pending: list[Move],
) -> View:
    view = View(Observer(rules, standing.player), standing, State([], log=linked_list(notices)))
    view._turn, view._winner, view._has_failed = status
    view._pending = linked_list(pending)
    return view
