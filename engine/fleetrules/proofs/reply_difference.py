"""Looks for a board, and shots at it, that two rulesets answer differently.

`diff` shows this as an example of what a difference in `shots` means in play. A fixed set of short
scripts is fired at a few boards that both rulesets accept, so finding nothing proves nothing.
"""

import contextlib
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.known_ships import lettered
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible, MoveError, RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits, union
from fleetrules.play.log import Entry, Move
from fleetrules.play.notation import text_of
from fleetrules.play.replies import answers_by_cell
from fleetrules.play.shoot import fire, long_turn
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.play.state import State
from fleetrules.search.chooser import varied

# Only an example is sought, so the effort is small: this many layouts of each ruleset are looked
# at, and the scripts are fired at the first few that both accept.
_CANDIDATES, _BOARDS = 60, 4
# Each miss takes a new game, so on a large board only about this many are tried, evenly spread.
_MISSES = 400

# Moves to make one after another in a new game.
_Script = list[Move]


class ReplyDifference(Result):
    """A board and shots at it, of which the last gets the reply `a` from A and `b` from B.

    Cells are named by A's labels.
    """

    board: Layout
    shots: list[str]
    a: str
    b: str


def _common_boards(a: Compiled, b: Compiled, budget: Budget) -> Iterator[list[Sequence[Placement]]]:
    """Boards that both rulesets accept, each as A's layout and B's."""
    checkers = a.derived(Checker), b.derived(Checker)
    for first in checkers:
        with contextlib.suppress(Impossible):
            found = varied(problem_of(first.compiled, budget), random.Random(0), budget)
            for choice in islice(found, _CANDIDATES):
                board = lettered(first.verified(choice))
                # The replies are only sure where each ruleset reads the board in one way.
                readings = [list(islice(side.readings(board, budget), 2)) for side in checkers]
                if all(len(reading) == 1 for reading in readings):
                    yield [reading[0] for reading in readings]


class _Shooter:
    """Fires scripts at one board under one ruleset, and describes what each move does."""

    def __init__(self, compiled: Compiled, ships: Sequence[Placement], labels: Labels) -> None:
        self._rules, self._sea, self._labels = shot_rules_of(compiled), (ships, 0), labels

    def answers(self, script: _Script) -> Iterator[str]:
        rules = self._rules
        try:
            state = long_turn(rules, self._sea, self._sea)
            for move in script:
                try:
                    yield self._told(move, fire(rules, state, move), state)
                except MoveError:
                    yield "refused"
        except RuleError:
            yield "an error that ends the game"

    def _cells(self, places: Iterable[int]) -> str:
        return " ".join(name for place in places for name in self._labels.names(place))

    def _told(self, move: Move, entry: Entry, state: State) -> str:
        """All that a move did, in words that can be compared between rulesets."""
        answers = answers_by_cell(entry)
        effects = []
        for cell, answer in answers:
            said = f'"{answer.say}"'
            is_plain = not move.tool and len(answers) == 1
            effects.append(said if is_plain else f"{self._labels.name[cell]} {said}")
        if entry.earned:
            effects.append("shoot again" if entry.earned == 1 else f"shoot again {entry.earned}")
        if any(answer.skip for _, answer in answers):
            effects.append("skip turn")
        if revealed := self._cells(answer.revealed for _, answer in answers):
            effects.append(f"reveal {revealed}")
        effects += [f'tell "{text}"' for text in entry.told]
        if entry.exposed:
            effects.append(f"expose {self._cells([entry.exposed])}")
        me = state.seats[0]
        if me.shot:
            effects.append(f"backfires so far at {self._labels.describe(me.shot)}")
        if state.defeated.get(me.rival) == "win":
            effects.append("win")
        if state.defeated.get(0) == "lose":
            effects.append("lose")
        return ", ".join(effects) or "no reply"


def _scripts(ships: Sequence[Placement], common: int, weapons: list[str]) -> list[_Script]:
    """The scripts to try: single misses, each ship, repeated shots, the whole board, weapons.

    `common` has the cells of both boards. Short scripts come first, since the first difference that
    is found is the one reported.
    """
    occupied = union(ship.cells for ship in ships)
    water = bits(common & ~occupied)
    water = water[:: 1 + len(water) // _MISSES]
    plain = [[cell] for cell in water] + [ship.positions for ship in ships]
    plain += [[cell, cell] for cell in (*bits(occupied)[:1], *water[:1])]
    plain += [bits(occupied), bits(common)]
    scripts: list[_Script] = [[Move(cell) for cell in cells] for cells in plain]
    for weapon in weapons:
        scripts += [[Move(cell, weapon)] for cell in (*water, *bits(occupied)[:_MISSES])]
        scripts.append([Move(cell, weapon) for cell in water])
    return scripts


def reply_difference(a: Compiled, b: Compiled, budget: Budget) -> ReplyDifference | None:
    """The first difference that is found, or None. Raises Undecided at the time-out."""
    topology, labels = a.topology, a.labels
    if topology.frame.cells != b.topology.frame.cells:
        return None
    common, rules = topology.full & b.topology.full, shot_rules_of(a)
    weapons = [name for name in rules.weapons if name in shot_rules_of(b).weapons]
    for ours, theirs in islice(_common_boards(a, b, budget), _BOARDS):
        sides = _Shooter(a, ours, labels), _Shooter(b, theirs, labels)
        for script in _scripts(ours, common, weapons):
            said = zip(*(side.answers(script) for side in sides), strict=False)
            for count, (x, y) in enumerate(budget.watching(said), 1):
                if x != y:
                    shots = [text_of(rules, move) for move in script[:count]]
                    return ReplyDifference(board=Layout(a, ours), shots=shots, a=x, b=y)
            budget.check()
    return None
