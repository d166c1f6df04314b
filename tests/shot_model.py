"""A plain model of shots and games, by docs/language.md and docs/games.md.

It shares no code with the engine. Damage is never stored: it follows from the cells shot. An
expression is its text and a function, as in tests/expressions.py. A move is a weapon, or None,
and a cell.
"""

from dataclasses import dataclass
from typing import NamedTuple

from tests.board_model import name
from tests.oracle import cells_of

TRIED_AS = {"defeat": "sunk", "sunk": "hit"}


class Weapon(NamedTuple):
    name: str
    text: str
    drawing: list
    uses: int | None
    scan: bool


class Line(NamedTuple):
    """`say` is a list of expressions, or None for the last resort."""

    text: str
    event: str
    condition: tuple
    say: list | None
    again: bool
    skip: bool
    reveal: list


@dataclass(frozen=True)
class Shots:
    """The defaults are those of the manual. `written` has the settings that are not left out."""

    written: tuple[str, ...] = ()
    per_turn: tuple = ("1", lambda s, v: 1)
    repeat: str = "refuse"
    announce: str = "each"
    defeat: tuple = ("all(s.sunk for s in ships)", lambda s, v: all(x.sunk for x in s))
    limit: int | None = None
    score: tuple = ("count(s for s in ships if s.sunk)", lambda s, v: sum(x.sunk for x in s))
    equal_turns: bool = False
    weapons: tuple[Weapon, ...] = ()
    lines: tuple[Line, ...] = ()

    @property
    def text(self):
        parts = [*self.written, *(part.text for part in (*self.weapons, *self.lines))]
        return "\n".join(["shots {", *(f"    {part}" for part in parts), "}"])


class SeenShip(NamedTuple):
    """A ship as expressions see it. `side` keeps it apart from its twin in the other fleet."""

    side: str
    kind: int
    cells: frozenset
    hits: int
    sunk: bool


class Reply(NamedTuple):
    cell: str
    event: str
    say: str
    revealed: tuple = ()
    again: bool = False
    skip: bool = False


class Refused(Exception):
    pass


def move_name(weapon, cell):
    return f"{weapon.name}@{name(cell)}" if weapon else name(cell)


def spoken(value):
    return {True: "true", False: "false"}[value] if isinstance(value, bool) else str(value)


class Sea:
    """A fleet under fire. `own` is the sea of whoever shoots at it."""

    def __init__(self, variant, shots, fleet, shot=()):
        self.variant, self.shots, self.fleet = variant, shots, fleet
        self.shot = set(shot)
        self.moves = []
        self.own = None

    def seen(self, side):
        return [
            SeenShip(
                side,
                ship.kind,
                ship.cells,
                hits=len(ship.cells & self.shot),
                sunk=ship.cells <= self.shot or bool(ship.vital & self.shot),
            )
            for ship in self.fleet
        ]

    def ship_at(self, cell):
        return next((ship for ship in self.seen("ships") if cell in ship.cells), None)

    def value(self, expression, **names):
        return expression[1](self.seen("ships"), {"own": self.own.seen("own"), **names})

    def uses_left(self, weapon):
        used = sum(fired == weapon for fired, _ in self.moves)
        return None if weapon.uses is None else weapon.uses - used

    def covered(self, weapon, cell):
        return self.variant.grid.struck(weapon.drawing if weapon else ["#"], cell)

    def allows(self, weapon, cell):
        if cell not in self.variant.board or (weapon and self.uses_left(weapon) == 0):
            return False
        if self.shots.repeat != "refuse" or (weapon and weapon.scan):
            return True
        return bool(self.covered(weapon, cell) - self.shot)

    def fire(self, weapon, cell):
        if not self.allows(weapon, cell):
            raise Refused
        self.moves.append((weapon, cell))
        covered = self.covered(weapon, cell)
        if weapon is None:
            return [self.strike(cell)]
        if weapon.scan:
            return [Reply(name(cell), "scan", str(len(covered & cells_of(self.fleet))))]
        return [self.strike(struck) for struck in sorted(covered - self.shot)]

    def strike(self, cell):
        is_repeat, before = cell in self.shot, self.ship_at(cell)
        self.shot.add(cell)
        ship = self.ship_at(cell)
        if ship is None or (is_repeat and self.shots.repeat == "miss"):
            event = "miss"
        elif self.value(self.shots.defeat):
            event = "defeat"
        elif ship.sunk and (is_repeat or not before.sunk):
            event = "sunk"
        else:
            event = "hit"

        def value(expression):
            return self.value(expression, cell=frozenset([cell]), ship=ship)

        last_resort = "Miss" if event == "miss" else "Hit"
        line = next((line for line in self.lines_for(event) if value(line.condition)), None)
        if line is None:
            return Reply(name(cell), event, last_resort)
        say = "".join(spoken(value(part)) for part in line.say) if line.say else last_resort
        shown = sorted(frozenset().union(*map(value, line.reveal)))
        revealed = tuple((name(spot), spot in cells_of(self.fleet)) for spot in shown)
        return Reply(name(cell), event, say, revealed, line.again and not is_repeat, line.skip)

    def lines_for(self, event):
        lines = [line for line in self.shots.lines if line.event == event]
        return lines + (self.lines_for(TRIED_AS[event]) if event in TRIED_AS else [])


class Game:
    """`targets[player]` is the sea that the player shoots at."""

    def __init__(self, variant, shots, first, second):
        self.variant, self.shots = variant, shots
        self.targets = a, b = Sea(variant, shots, second), Sea(variant, shots, first)
        a.own, b.own = b, a
        self.moves, self.pending, self.fired = [], [], ([], [])
        self.skipping, self.victors = set(), set()
        self.turn = self.winner = None
        self.shots_left = 0
        self.start_turn(0)

    @property
    def scores(self):
        return tuple(target.value(self.shots.score) for target in self.targets)

    @property
    def legal_moves(self):
        if self.turn is None:
            return []
        weapons, cells = (None, *self.shots.weapons), sorted(self.variant.board)
        return [(w, c) for w in weapons for c in cells if self.targets[self.turn].allows(w, c)]

    def within_limits(self, player, count):
        target, bounds = self.targets[player], [count]
        if self.shots.limit is not None:
            bounds.append(self.shots.limit - len(target.moves))
        if self.shots.repeat == "refuse":
            bounds.append(len(self.variant.board - target.shot))
        return max(0, min(bounds))

    def start_turn(self, player, passed=frozenset()):
        has_last_turn = self.shots.equal_turns and player == 1 and self.victors == {0}
        if self.victors and not has_last_turn:
            self.end([side in self.victors for side in (0, 1)])
        elif passed == {0, 1}:
            self.end(self.scores)
        elif player in self.skipping:
            self.skipping.remove(player)
            self.start_turn(1 - player, passed)
        elif count := self.within_limits(player, self.targets[player].value(self.shots.per_turn)):
            self.turn, self.shots_left = player, count
        else:
            self.start_turn(1 - player, passed | {player})

    def end(self, results):
        self.turn, self.shots_left = None, 0
        self.winner = None if results[0] == results[1] else results.index(max(results))

    def fire(self, weapon, cell):
        """What the shooter hears at once."""
        if self.turn is None:
            raise Refused
        player, target = self.turn, self.targets[self.turn]
        replies = target.fire(weapon, cell)
        self.moves.append((player, move_name(weapon, cell), replies))
        self.pending.append((move_name(weapon, cell), replies))
        if any(reply.skip for reply in replies):
            self.skipping.add(player)
        if any(reply.event == "defeat" for reply in replies) or target.value(self.shots.defeat):
            self.victors.add(player)
        left = self.shots_left - 1 + any(reply.again for reply in replies)
        at_once = self.shots.announce == "each"
        if player in self.victors and at_once:
            left = 0
        self.shots_left = self.within_limits(player, left)
        heard = self.announce(player) if at_once or not self.shots_left else ()
        if not self.shots_left:
            self.start_turn(1 - player)
        return heard

    def announce(self, player):
        hides = self.shots.announce == "totals"
        heard = [
            (move if event == "scan" else None if hides else cell, say, revealed)
            for move, replies in self.pending
            for cell, event, say, revealed, _, _ in replies
        ]
        if hides:
            heard.sort(key=lambda reply: (reply[0] or "", *reply[1:]))
        self.fired[player].append((tuple(move for move, _ in self.pending), tuple(heard)))
        self.pending = []
        return tuple(heard)
