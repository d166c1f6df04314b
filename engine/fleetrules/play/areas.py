"""Finds the cells at which a weapon can be aimed so that its area covers part of a given place."""

from collections import defaultdict
from functools import cache

from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits, mask_of
from fleetrules.model.ruleset import Weapon
from fleetrules.play.scene import NOBODY, ShotScene
from fleetrules.play.shot_rules import ShotRules, has_fixed_area, shot_rules_of

# With more offsets than this, the table would take long to make and save little.
_MOST_OFFSETS = 128


class _Offsets:
    """A cache of where each weapon's cells lie, relative to the cell that it is aimed at."""

    def __init__(self, compiled: Compiled) -> None:
        self._rules = shot_rules_of(compiled)
        self.of = cache(self._of)

    def _of(self, name: str) -> dict[int, int] | None:
        """For each offset of a covered cell from the aim, the aims at which the weapon has it.

        It is None if the area depends on more than the aim, or has too many offsets.
        """
        rules = self._rules
        if not has_fixed_area(rules.weapons[name]):
            return None
        aims: dict[int, int] = defaultdict(int)
        for aim in rules.topology.cells:
            for cell in bits(rules.areas[name](ShotScene(NOBODY), aim)):
                aims[cell - aim] |= 1 << aim
            if len(aims) > _MOST_OFFSETS:
                return None
        return aims


def reaching(rules: ShotRules, scene: ShotScene, weapon: Weapon, aims: int, place: int) -> int:
    """Those of the aims at which the weapon covers a cell of the place."""
    offsets = rules.compiled.derived(_Offsets).of(weapon.name) if aims.bit_count() > 1 else None
    if offsets is None:
        area = rules.areas[weapon.name]
        return mask_of([aim for aim in bits(aims) if area(scene, aim) & place])
    # Testing all aims at once doubles the speed of an environment whose agent keeps its weapons.
    found = 0
    for offset, having in offsets.items():
        found |= having & (place >> offset if offset >= 0 else place << -offset)
    return found & aims
