"""A board and shots at it that two rulesets answer differently."""

import contextlib
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker, lettered
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible, MoveError, RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits, union
from fleetrules.play.course import fresh_sea
from fleetrules.play.notation import aimed
from fleetrules.play.replies import Sighting
from fleetrules.play.shoot import fire, long_turn
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.play.state import Made, State
from fleetrules.search.chooser import varied

_CANDIDATES, _BOARDS = 60, 4
# Each miss is tried on a fresh sea, so a large board has only so many, evenly spread.
_MISSES = 400

# Moves, each as its weapon, if any, and its cell.
_Script = list[tuple[str | None, int]]


class ReplyDifference(Result):
    """On this board the last of these shots gets two answers. Cells have A's names."""

    board: Layout
    shots: list[str]
    a: str
    b: str


def _common_boards(a: Checker, b: Checker, budget: Budget) -> Iterator[list[Sequence[Placement]]]:
    for first in (a, b):
        with contextlib.suppress(Impossible):
            found = varied(problem_of(first.compiled, budget), random.Random(0), budget)
            for choice in islice(found, _CANDIDATES):
                board = lettered(first.verified(choice))
                # The replies are only sure where each ruleset reads the board in one way.
                readings = [list(islice(side.readings(board, budget), 2)) for side in (a, b)]
                if all(len(reading) == 1 for reading in readings):
                    yield [reading[0] for reading in readings]


class _Shooter:
    """Fires at one board under one ruleset, and tells of it in A's names for the cells."""

    def __init__(self, compiled: Compiled, ships: Sequence[Placement], labels: Labels) -> None:
        self._rules, self._sea, self._labels = shot_rules_of(compiled), fresh_sea(ships), labels

    def answers(self, script: _Script) -> Iterator[str]:
        rules = self._rules
        try:
            state = long_turn(rules, self._sea, self._sea)
            for weapon, cell in script:
                aim = aimed(rules, weapon, cell) if weapon else rules.plain_shots[rules.names[cell]]
                try:
                    yield self._told(fire(rules, state, aim), bool(weapon), state)
                except MoveError:
                    yield "refused"
        except RuleError:
            yield "an error that ends the game"

    def _cells(self, seen: Iterable[Sighting]) -> str:
        return " ".join(self._labels.name[self._rules.plain_shots[s.cell].cell] for s in seen)

    def _told(self, made: Made, has_weapon: bool, state: State) -> str:
        effects = []
        for reply in made.replies:
            cell = self._labels.name[self._rules.plain_shots[reply.cell].cell]
            effects.append(f"{cell} " * (has_weapon or len(made.replies) > 1) + f'"{reply.say}"')
        effects += ["shoot again" + f" {made.earned}" * (made.earned > 1)] * (made.earned > 0)
        effects += ["skip turn"] * any(reply.skip for reply in made.replies)
        if revealed := self._cells(seen for reply in made.replies for seen in reply.revealed):
            effects.append(f"reveal {revealed}")
        effects += [f'tell "{text}"' for text in made.received.told]
        if exposed := self._cells(made.received.exposed):
            effects.append(f"expose {exposed}")
        me, other = state.players
        if me.sea.shot:
            effects.append(f"backfires so far at {self._labels.describe(me.sea.shot)}")
        effects += ["win"] * (other.defeated == "win") + ["lose"] * (me.defeated == "lose")
        return ", ".join(effects) or "no reply"


def _scripts(ships: Sequence[Placement], common: int, weapons: list[str]) -> list[_Script]:
    """The short ones first, since the first difference found is the one reported."""
    occupied = union(ship.cells for ship in ships)
    water = bits(common & ~occupied)
    water = water[:: 1 + len(water) // _MISSES]
    plain = [[cell] for cell in water] + [ship.positions for ship in ships]
    plain += [[cell, cell] for cell in (*bits(occupied)[:1], *water[:1])]
    plain += [bits(occupied), bits(common)]
    scripts: list[_Script] = [[(None, cell) for cell in cells] for cells in plain]
    for weapon in weapons:
        scripts += [[(weapon, cell)] for cell in (*water, *bits(occupied)[:_MISSES])]
        scripts.append([(weapon, cell) for cell in water])
    return scripts


def reply_difference(a: Checker, b: Checker, budget: Budget) -> ReplyDifference | None:
    """Tries a few boards, so finding none proves nothing. Raises Undecided at the time-out."""
    topology, labels = a.compiled.topology, a.compiled.labels
    if topology.frame.cells != b.compiled.topology.frame.cells:
        return None
    common, rules = topology.full & b.compiled.topology.full, shot_rules_of(a.compiled)
    weapons = [name for name in rules.weapons if name in shot_rules_of(b.compiled).weapons]
    for ours, theirs in islice(_common_boards(a, b, budget), _BOARDS):
        sides = _Shooter(a.compiled, ours, labels), _Shooter(b.compiled, theirs, labels)
        for script in _scripts(ours, common, weapons):
            said = zip(*(side.answers(script) for side in sides), strict=False)
            for count, (x, y) in enumerate(budget.watching(said), 1):
                if x != y:
                    shots = [
                        aimed(rules, weapon, cell).text if weapon else labels.name[cell]
                        for weapon, cell in script[:count]
                    ]
                    return ReplyDifference(board=Layout(a.compiled, ours), shots=shots, a=x, b=y)
            budget.check()
    return None
