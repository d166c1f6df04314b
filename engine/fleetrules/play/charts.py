"""A view drawn as the two grids that a player keeps, in the marks of `View.LEGEND`."""

from fleetrules.check.layout import ships_of
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.play.knowledge import Knowledge
from fleetrules.play.view import View


def target_chart(view: View) -> list[list[str]]:
    """The other fleet's waters, as far as the replies tell."""
    shot_rules, known = view._shot_rules, Knowledge.of(view)
    seen = (
        sighting for volley in view.fired for heard in volley.replies for sighting in heard.revealed
    )
    water = mask_of(shot_rules.parse(name)[1] for name, is_ship in seen if not is_ship)
    missed = mask_of(c for c in bits(known.shot) if not known.possible & known.conflicts.over[c])
    marks = [
        (water, "~"),
        (shot_rules.compiled.ruleset.land, "^"),
        (known.found, "#"),
        (view._shot, "?"),
    ]
    return _chart(view, [*marks, (missed, "o"), (known.found & known.shot, "X")])


def own_chart(view: View) -> list[list[str]]:
    shot_rules = view._shot_rules
    compiled = shot_rules.compiled
    ships = union(ship.cells for ship in ships_of(view.own, compiled) or ())
    shot = shot_rules.struck(view.incoming)
    marks = [(compiled.ruleset.land, "^"), (ships, "#"), (shot, "o"), (shot & ships, "X")]
    return _chart(view, marks)


def _chart(view: View, marks: list[tuple[int, str]]) -> list[list[str]]:
    topology = view._shot_rules.compiled.topology
    return topology.draw(".", [*marks, (topology.holes, " ")])
