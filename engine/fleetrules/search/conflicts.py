"""Sets of placements as integers, one bit each, and which placements go together."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits, union

_DIGITS = bytes.maketrans(b"01", b"\0\1")
_CACHED_BITS = 1 << 28


def bitset(indexes: Iterable[int]) -> int:
    found = list(indexes)
    data = bytearray(max(found, default=0) // 8 + 1)
    for index in found:
        data[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(data, "little")


def members(chosen: int) -> list[int]:
    """The indexes in a set, highest first. Unlike `bits`, it is quick on dense sets."""
    digits = bin(chosen)[2:].rstrip("0").encode().translate(_DIGITS)
    return list(compress(count(chosen.bit_length() - 1, -1), digits))


class Conflicts:
    def __init__(self, problem: Problem, budget: Budget = UNLIMITED) -> None:
        self._problem = problem
        # The pairs of placements put to a rule so far: the measure of the work done.
        self.pairs_tested = 0
        self.of_kind = [bitset(domain) for domain in problem.domains]
        self.everything = union(self.of_kind)
        over = defaultdict(list)
        for domain in problem.domains:
            for index in budget.watching(domain):
                for cell in problem.ships[index].positions:
                    over[cell].append(index)
        self.over = defaultdict(int, {cell: bitset(over[cell]) for cell in budget.watching(over)})
        self.compatible = lru_cache(_CACHED_BITS // (len(problem.ships) + 1))(self.allowed_beside)

    def covering(self, place: int) -> int:
        return union(map(self.over.__getitem__, bits(place)))

    def allowed_beside(self, index: int, among: int = -1) -> int:
        """The placements that overlap, adjacency and rules on pairs allow beside this one."""
        problem, ships = self._problem, self._problem.ships
        ship = ships[index]
        free = self.everything & among & ~self.covering(problem.reach(index))
        for pair in problem.pairs:
            if ship.kind in pair.kinds:
                others = members(free & union(self.of_kind[kind] for kind in pair.kinds))
                self.pairs_tested += len(others)
                free ^= bitset(
                    other
                    for other in others
                    if not pair.holds(
                        (ship, ships[other]) if index < other else (ships[other], ship)
                    )
                )
        return free
