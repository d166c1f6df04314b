"""Makes the boards that `probe` and `suite` try a validator on: valid layouts and near misses."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.compile.circuit import FIRST_LEAF
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import Tally
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import union
from fleetrules.layouts import samples
from fleetrules.layouts.near_misses import Graded, Maker, MissWriter, NearMisses
from fleetrules.search.chooser import find
from fleetrules.wording import a_kind

# The fewest valid layouts that are drawn at random: enough for most cells and orientations to come
# up without a search for each.
RANDOM_LAYOUTS = 100


def edges(compiled: Compiled) -> dict[str, int]:
    """The cells of the board's outermost rows and columns, by their names."""
    topology = compiled.topology
    rows, columns = (list(filter(None, lines)) for lines in (topology.rows, topology.columns))
    sides = (rows[0], columns[0], rows[-1], columns[-1])
    return dict(zip(("top row", "left column", "bottom row", "right column"), sides, strict=True))


def features(compiled: Compiled, ships: Sequence[Placement]) -> frozenset[str]:
    """What a valid layout has that a validator may wrongly reject, in words."""
    topology, occupied = compiled.topology, union(ship.cells for ship in ships)
    found = {f"a ship in the {name}" for name, edge in edges(compiled).items() if edge & occupied}
    for ship in ships:
        way = "across" if ship.horizontal else "down" if ship.vertical else "in more than one line"
        found.add(f"{a_kind(compiled.kinds[ship.kind].noun)} that lies {way}")
    if any(topology.grow(a.cells) & b.cells for a, b in combinations(ships, 2)):
        found.add("ships that touch")
    return frozenset(found)


def valid_layouts(
    compiled: Compiled, count: int, rng: random.Random, budget: Budget
) -> list[tuple[Placement, ...]]:
    """Random layouts, and more until every cell and each kind in each orientation has come up."""
    checker, problem = compiled.derived(Checker), Problem.of(compiled, budget)
    layouts = [checker.verified(choice) for choice in samples.choices(checker, count, rng, budget)]
    goals: dict[object, list[int]] = defaultdict(list)
    for index in (index for domain in problem.domains for index in domain):
        for goal in goals_of(problem.ships[index]):
            goals[goal].append(index)
    used = {ship for layout in layouts for ship in layout}
    for indexes in goals.values():
        if used.isdisjoint(problem.layout(indexes)):
            literal = problem.circuit.any_of(index + FIRST_LEAF for index in indexes)
            choice = find(
                problem.adding([Tally(dict.fromkeys(indexes, 1), 1, None, literal)]), budget
            )
            if choice is not None:
                layouts.append(checker.verified(choice))
                used.update(layouts[-1])
    return list(dict.fromkeys(layouts))


def goals_of(ship: Placement) -> tuple[object, ...]:
    """What a ship adds to the coverage of a set of boards: its cells and its oriented shape."""
    return *ship.positions, (ship.kind, ship.stamp.cells)


def sorts_of_miss(
    compiled: Compiled, rng: random.Random, budget: Budget
) -> Iterator[tuple[Maker, Graded]]:
    """For each sort of near miss that these rules have, its maker and a first example."""
    misses = NearMisses(MissWriter(compiled.derived(Checker), may_lack_water=True), rng, budget)
    for rule in ("adjacency", "fleet", "board", *compiled.holds):
        for make in misses.makers(rule):
            if first := make(compiled.topology.full):
                yield make, first


def one_mark(grid: Sequence[str], ship: str = "*", water: str = "0") -> list[str]:
    """The rows with one mark for all ships; by default as Codeforces 100H writes them."""
    return ["".join(water if mark == "." else ship for mark in row) for row in grid]
