"""An index of a ruleset's placements, which the beliefs of all of its games share.

A set of placements is an integer with a bit for each, so that one AND rules out many of them.
"""

from collections import defaultdict
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import PerShip, Tally, classify
from fleetrules.compile.problem import problem_of
from fleetrules.geometry.masks import bits, lowest, mask_of, union
from fleetrules.play.cases import Answer, Case
from fleetrules.play.observing.facts import Fact
from fleetrules.play.observing.reply_inference import kinds_to_sink
from fleetrules.play.ships import ShipAtSea
from fleetrules.search.bitsets import bitset, members
from fleetrules.search.conflicts import Conflicts

if TYPE_CHECKING:
    from fleetrules.search.chooser.weighing import Weigher

# How many facts have their conditions cached. Games under one ruleset meet the same ones often.
_KEPT_FACTS = 4096


class Placements:
    """The placements that the rules allow a ship by itself, and cached sets of them.

    Bit `i` of a set stands for `ships[i]`.
    """

    def __init__(self, compiled: Compiled) -> None:
        self.problem = problem = problem_of(compiled, Budget())
        self.conflicts = conflicts = Conflicts(problem)
        self.ships, self.everything = problem.ships, conflicts.everything
        # `over[cell]` and `covering(place)` are the sets that have a ship there.
        self.over, self.covering = conflicts.over, conflicts.covering
        # Each kind, with the set of its placements.
        self.kinds = list(zip(compiled.kinds, conflicts.of_kind, strict=True))
        self.beside = cache(self._beside)
        self.vital_at = cache(self._vital_at)
        self.mates = cache(self._mates)
        self.answers = cache(self._answers)
        self._alike_in = cache(self._grouped_by)
        self.conditions = lru_cache(_KEPT_FACTS)(self._conditions)

    @cached_property
    def weigher(self) -> "Weigher":
        # It needs numpy, which is loaded only when it is used.
        from fleetrules.search.chooser.weighing import Weigher

        return Weigher(self.problem, self.conflicts)

    @cached_property
    def sunk_at_defeat(self) -> int:
        """The placements whose ships are sure to be sunk if `defeat` holds."""
        kinds = kinds_to_sink(self.problem.compiled.ruleset) or ()
        return union(self.kinds[kind][1] for kind in kinds)

    def _beside(self, cell: int) -> int:
        """The placements that keep other ships off the cell without covering it."""
        return self.covering(self.problem.compiled.spread(1 << cell)) & ~self.over[cell]

    def _vital_at(self, cell: int) -> int:
        """The placements that have a vital part on the cell."""
        return bitset(i for i in members(self.over[cell]) if self.ships[i].vital >> cell & 1)

    def _mates(self, cell: int) -> list[tuple[int, int]]:
        """Each other cell that a ship on this one may cover, with the placements over it."""
        cells = union(self.ships[index].cells for index in members(self.over[cell]))
        return [(1 << mate, self.over[mate]) for mate in bits(cells) if mate != cell]

    def kind_of(self, ships: int) -> int | None:
        """The index of the kind that all placements of a set have, if there is such a kind."""
        kind = self.ships[lowest(ships)].kind if ships else None
        return None if kind is None or ships & ~self.kinds[kind][1] else kind

    def common(self, ships: int) -> int:
        """The cells that all placements of a set share, or none if it is empty."""
        first = self.ships[lowest(ships)].cells if ships else 0
        return mask_of(cell for cell in bits(first) if not ships & ~self.over[cell])

    def is_one_cell(self, ships: int) -> bool:
        """Whether a set has placements, and each of them has just one cell."""
        return bool(ships) and all(self.ships[index].size == 1 for index in bits(ships))

    def alike(self, ships: int, traits: tuple[str, ...] | None) -> list[int]:
        """Splits a set of placements into groups with equal traits, or with None into singles."""
        if traits is None:
            return [1 << index for index in bits(ships)]
        return [part for group in self._alike_in(traits) if (part := group & ships)]

    def _answers(self, case: Case, is_sunk: bool) -> dict[str | None, list[tuple[int, Answer]]]:
        """For each text, the sets of placements on which a hit of a fixed case gets that text."""
        found = defaultdict(list)
        for group in self.alike(self.everything, case.traits):
            answer = case.fixed_answer(ShipAtSea(self.ships[lowest(group)], sunk=is_sunk))
            found[answer.say].append((group, answer))
        return dict(found)

    def _grouped_by(self, traits: tuple[str, ...]) -> list[int]:
        groups: dict[Any, list[int]] = defaultdict(list)
        for index in members(self.everything):
            # A placement has no `sunk`: a belief tells ships apart by that itself.
            groups[tuple([getattr(self.ships[index], name, None) for name in traits])].append(index)
        return list(map(bitset, groups.values()))

    def _conditions(self, fact: Fact) -> tuple[int, tuple[Tally, ...]]:
        """The part of a fact that is quick to use: the placements that it bans, and its tallies."""
        found = classify(fact.as_rule(), self.problem.grounder, Budget())
        banned = union(bitset(c.banned) for c in found if isinstance(c, PerShip))
        return banned, tuple(c for c in found if isinstance(c, Tally))
