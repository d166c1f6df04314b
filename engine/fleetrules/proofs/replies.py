"""A board and shots at it that two rulesets answer differently."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker, lettered
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible, MoveError
from fleetrules.geometry.masks import bits, union
from fleetrules.play.sea import Sea, ShipAtSea, shot_rules_of
from fleetrules.search.chooser import varied

_CANDIDATES, _BOARDS = 60, 4
# Each miss is tried on a fresh sea, so a large board has only so many, evenly spread.
_MISSES = 400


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


def _answer(
    compiled: Compiled, ships: Sequence[Placement], cells: list[int], names: dict[int, str]
) -> list[str]:
    sea = Sea(shot_rules_of(compiled), ships)
    sea.scene.own = [ShipAtSea(ship) for ship in ships]
    answers = []
    for cell in cells:
        try:
            (reply,) = sea.fire(None, cell)
        except MoveError:
            answers.append("refused")
            continue
        seen = " ".join(names[compiled.labels.cell(sighting.cell)] for sighting in reply.revealed)
        effects = [f'"{reply.say}"', *["shoot again"] * reply.again, *["skip turn"] * reply.skip]
        answers.append(", ".join(effects + [f"reveal {seen}"] * bool(seen)))
    return answers


def reply_difference(a: Checker, b: Checker, budget: Budget) -> ReplyDifference | None:
    """Tries a few boards, so finding none proves nothing. Raises Undecided at the time-out."""
    topology, names = a.compiled.topology, a.compiled.labels.name
    if topology.frame.cells != b.compiled.topology.frame.cells:
        return None
    common = topology.full & b.compiled.topology.full
    for ours, theirs in islice(_common_boards(a, b, budget), _BOARDS):
        occupied = union(ship.cells for ship in ours)
        water = bits(common & ~occupied)
        water = water[:: 1 + len(water) // _MISSES]
        scripts = [[cell] for cell in water] + [ship.positions for ship in ours]
        scripts += [[cell, cell] for cell in (*bits(occupied)[:1], *water[:1])]
        for cells in (*scripts, bits(occupied), bits(common)):
            budget.check()
            said = (
                _answer(a.compiled, ours, cells, names),
                _answer(b.compiled, theirs, cells, names),
            )
            for count, (x, y) in enumerate(zip(*said, strict=True), 1):
                if x != y:
                    shots = [names[cell] for cell in cells[:count]]
                    return ReplyDifference(board=Layout(a.compiled, ours), shots=shots, a=x, b=y)
    return None
