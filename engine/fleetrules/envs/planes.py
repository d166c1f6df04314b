"""Turns a player's view into an observation: a stack of planes, each with a number per cell."""

from collections.abc import Callable, Iterable, Sequence, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrules.envs.layers import Layer
from fleetrules.envs.possible_planes import Coverage
from fleetrules.errors import InputError
from fleetrules.geometry.masks import union
from fleetrules.model.ruleset import ShipMove
from fleetrules.model.terms import Type
from fleetrules.play import legal
from fleetrules.play.observing.charts import TargetChart
from fleetrules.play.ships import Fleet
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.view import View
from fleetrules.wording import choices, shorten

# The parts before a colon. Each may be chosen under any rules, even if it then has no plane.
_FAMILIES = ("own", "possible", "uses", "var")
_OWN_MARKS = ("own_hit", "own_miss")
_COURSE = ("second", "round", "shots_left")


def _all_names(rules: ShotRules) -> tuple[str, ...]:
    kinds = [kind.name for kind in rules.compiled.kinds]
    return (
        "sea",
        *(f"own:{kind}" for kind in kinds),
        *_OWN_MARKS,
        *TargetChart._fields,
        "wounded",
        *(f"possible:{kind}" for kind in kinds),
        *_COURSE,
        *(f"uses:{name}" for name in rules.tools),
        *(f"var:{var.name}" for var in rules.shots.variables),
    )


def plane_names(rules: ShotRules, wanted: Iterable[str] | None) -> tuple[str, ...]:
    """The planes that these names and families stand for, in the order asked for, once each."""
    names = _all_names(rules)
    if wanted is None:
        return names
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        wanted = [wanted]
    elif isinstance(wanted, Set):
        # A set's own order differs from one process to the next.
        wanted = sorted(wanted, key=str)
    chosen = []
    for word in wanted:
        if not isinstance(word, str):
            raise InputError(f"`planes` takes a list of names, not of {shorten(repr(word))}")
        if word not in (*names, *_FAMILIES):
            hint = choices(word, [*_FAMILIES, *names])
            raise InputError(f"these rules have no plane named `{shorten(word)}`; {hint}")
        chosen += [name for name in names if word in (name, name.partition(":")[0])]
    if not chosen:
        raise InputError("`planes` chooses no plane under these rules, and must choose one or more")
    return tuple(dict.fromkeys(chosen))


def _squashed(number: int) -> float:
    """Between -1 and 1, in the same order, and most finely near 0."""
    return number / (1 + abs(number))


# The chosen planes of one group, each with its index among all planes of the group.
Group = list[tuple[int, Layer]]


class Planes:
    """The chosen planes for one player, kept from one observation to the next.

    Planes that come from the same part of a view form a group, and one method brings each group
    up to date. It is called only if a plane of its group was chosen. Any view may follow any
    other, of the same game or not: what was kept only saves time.

    `rules` are those of the other player's fleet, since the planes `possible` are about that.
    """

    def __init__(self, rules: ShotRules, names: Sequence[str]) -> None:
        self._rules, self._names, topology = rules, names, rules.topology
        self._stack = np.zeros((topology.height, topology.width, len(names)), np.float32)
        columns = self._stack.reshape(-1, len(names)).T
        layers = {name: Layer(topology, each) for name, each in zip(names, columns, strict=True)}
        if "sea" in layers:
            layers["sea"].mark(rules.compiled.open_water)

        kinds = [kind.name for kind in rules.compiled.kinds]
        self._updates: list[tuple[Callable[[View, Group], None], Group]] = []
        for update, members in (
            (self._own_ships, [f"own:{kind}" for kind in kinds]),
            (self._own_marks, _OWN_MARKS),
            (self._target_chart, TargetChart._fields),
            (self._wounded, ["wounded"]),
            (self._possible, [f"possible:{kind}" for kind in kinds]),
            (self._course, _COURSE),
            (self._uses, [f"uses:{name}" for name in rules.tools]),
            (self._variables, [f"var:{var.name}" for var in rules.shots.variables]),
        ):
            if group := [(at, layers[name]) for at, name in enumerate(members) if name in layers]:
                self._updates.append((update, group))
        self._tools = list(rules.tools.values())
        # What some of the groups were last made from.
        self._fleet: Fleet = ()
        self._own_sea: tuple[Fleet, int] = (), 0
        # It is made only if the player is ever observed.
        self._coverage: Coverage | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Planes, (self._rules, self._names)

    def of(self, view: View) -> NDArray[np.float32]:
        """A new array, of the shape (height, width, planes)."""
        for update, group in self._updates:
            update(view, group)
        return self._stack.copy()

    def _own_ships(self, view: View, group: Group) -> None:
        if (fleet := view._standing.own) is not self._fleet:
            self._fleet = fleet
            for kind, layer in group:
                layer.mark(union([ship.cells for ship in fleet if ship.kind == kind]))

    def _own_marks(self, view: View, group: Group) -> None:
        standing, misses, ships, damage = view._standing, view._own_misses, 0, 0
        if (own_sea := (standing.own, misses)) == self._own_sea:
            return
        self._own_sea = own_sea
        for ship in standing.own:
            ships |= ship.cells
            damage |= ship.damage
        places = damage, misses & ~ships
        for index, layer in group:
            layer.mark(places[index])

    def _target_chart(self, view: View, group: Group) -> None:
        chart = view._target_chart
        for index, layer in group:
            layer.mark(chart[index])

    def _wounded(self, view: View, group: Group) -> None:
        for _, layer in group:
            layer.mark(view._belief().wounded())

    def _possible(self, view: View, group: Group) -> None:
        if self._coverage is None:
            kinds, number = self._rules.compiled.kinds, self._names.index
            planes = {kind: number(f"possible:{kinds[kind].name}") for kind, _ in group}
            self._coverage = Coverage(self._rules, self._stack, planes)
        self._coverage.show(view._belief().afloat)

    def _course(self, view: View, group: Group) -> None:
        standing = view._standing
        numbers = standing.player, _squashed(standing.round), _squashed(standing.shots_left)
        for index, layer in group:
            layer.fill(numbers[index])

    def _uses(self, view: View, group: Group) -> None:
        # `View.weapons` and its like would add a twentieth to a step of `advanced_mission`.
        rules, standing = self._rules, view._standing
        for index, layer in group:
            tool = self._tools[index]
            if isinstance(tool, ShipMove):
                is_at_hand = not tool.is_off
            else:
                is_at_hand = legal.is_at_hand(rules, standing, tool)
            uses = legal.uses_left(tool, standing) if is_at_hand else 0
            layer.fill(1 if uses is None else _squashed(uses))

    def _variables(self, view: View, group: Group) -> None:
        for index, layer in group:
            variable = self._rules.shots.variables[index]
            value = view._standing.variables[variable.name]
            if variable.sort is Type.PLACE:
                layer.mark(value)
            else:
                layer.fill(value if isinstance(value, bool) else _squashed(value))
