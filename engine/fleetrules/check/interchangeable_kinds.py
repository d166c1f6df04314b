"""Pools of kinds that no rule tells apart, such as a cruiser and a submarine of three cells each.

Searching a pool as one kind avoids finding each layout once for every way to name its ships. The
kinds are handed out afterwards.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement, in_order
from fleetrules.model import terms as t
from fleetrules.model import words


class Pool(NamedTuple):
    """Kinds that neither shape nor rule tells apart. They are searched as the first of them."""

    kinds: tuple[int, ...]
    fewest: int
    most: int


def pool_for_each_kind(compiled: Compiled) -> list[Pool]:
    """Pools that join no kinds, for boards that say which ship is which."""
    return [Pool((kind,), *counts) for kind, counts in enumerate(compiled.counts)]


def pools_of(compiled: Compiled, for_verdicts: bool = False) -> list[Pool]:
    """The ruleset's pools. Those `for_verdicts` may be larger, as no reason will name a ship."""
    parts = [part for rule in compiled.ruleset.rules for part in rule.term.walk()]
    sets = {part.kinds for part in parts if isinstance(part, t.Fleet | t.OfKind)}
    sets |= {frozenset([part.kind]) for part in parts if isinstance(part, t.Sole)}
    tables = {part.values for part in parts if isinstance(part, t.KindValue)}
    # A pair comes in the fleet's order, so a rule on pairs may tell any two kinds apart.
    users = (part for part in parts if not (for_verdicts and _ignores_order(part)))
    ordered = any(isinstance(child, t.Pairs) for part in users for child in part.children())
    shapes = [frozenset(kind.orientations) for kind in compiled.kinds]
    traits = [
        (shapes[k], kind.mark, [k in kinds for kinds in sets], [table[k] for table in tables])
        for k, kind in enumerate(compiled.kinds)
    ]
    groups: list[list[int]] = []
    for k in range(len(shapes)):
        rival = next((g for g in reversed(groups) if shapes[g[0]] & shapes[k]), None)
        if rival and not ordered and traits[rival[0]] == traits[k]:
            rival.append(k)
        else:
            groups.append([k])
    counts = compiled.counts
    return [
        Pool(tuple(g), sum(counts[k][0] for k in g), sum(counts[k][1] for k in g)) for g in groups
    ]


def _ignores_order(term: t.Term) -> bool:
    """Whether the term loops over pairs, and only asks if the two ships touch or cross.

    Under such a rule, larger pools refuse a board in two thirds of the time.
    """
    match term:
        case t.Fold(clauses=[t.Clause(slots=(_, _), conditions=()) as loop], body=body):
            match body.operand if isinstance(body, t.Not) else body:
                case t.Call(
                    function=words.TOUCHES | words.CROSSES,
                    args=[t.CellsOf(ships=t.Variable(slot=a)), t.CellsOf(ships=t.Variable(slot=b))],
                ):
                    return {a, b} == set(loop.slots)
    return False


def with_kinds(
    compiled: Compiled, pools: Sequence[Pool], ships: Sequence[Placement]
) -> tuple[Placement, ...]:
    """The layout in which each pool's kinds are handed out in the fleet's order, ship by ship.

    Each kind gets its fewest before any gets more. Ships too many are of the pool's last kind.
    """
    queues = {}
    for pool in pools:
        if len(pool.kinds) > 1:
            needed = [kind for kind in pool.kinds for _ in range(compiled.counts[kind][0])]
            allowed = [kind for kind in pool.kinds for _ in range(*compiled.counts[kind])]
            count = sum(ship.kind == pool.kinds[0] for ship in ships)
            queue = needed + allowed + [pool.kinds[-1]] * count
            queues[pool.kinds[0]] = iter(sorted(queue[:count]))
    return in_order(
        ship.as_kind(next(queues[ship.kind])) if ship.kind in queues else ship for ship in ships
    )
