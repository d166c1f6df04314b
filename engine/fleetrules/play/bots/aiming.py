"""The bots `random`, `hunt` and `odds`, which differ in how they choose a cell to shoot at."""

from collections.abc import Collection
from random import Random

from fleetrules.geometry.masks import bits, union
from fleetrules.play import legal, rivals
from fleetrules.play.bots.seas import SeaChooser, open_to_fire
from fleetrules.play.bots.tools import ToolChooser, tools_at_hand
from fleetrules.play.bots.worth import LIKELY, Worth, best_cell, best_in, is_searching
from fleetrules.play.log import Move
from fleetrules.play.notation import text_of
from fleetrules.play.observing.beliefs import Belief
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.view import View
from fleetrules.search.bitsets import members

# How often `random` moves a ship, and how often it uses an ability, where it can.
_SLIDE_CHANCE, _ABILITY_CHANCE = 0.2, 0.1
# How often it goes on to use an unlimited scan that it has drawn. Such scans would crowd shots out.
_FREE_SCAN_CHANCE = 0.25
# To `hunt`, each known hit on a placement makes it `_PER_HIT` times as likely. The cap on hits
# keeps that weight within the range of a float.
_PER_HIT, _MOST_HITS = 8.0, 100
# To `hunt`, any cell at which a ship may lie has this chance of a hit.
_SEARCH_WORTH = 0.15
# Among several seas, a cell that is not of the chessboard's first colour has this share of that.
_OFF_COLOUR = 0.75


def random_bot(view: View, rng: Random, uses_abilities: bool = True) -> str:
    """Shoots at any cell that it has not shot, and now and then uses a tool.

    The other bots fall back on it, without abilities, when they find no move that is of any use.
    """
    rules, standing = view._rules, view._standing
    if rules.has_onlookers:
        standing = _any_rival(view, rng)
    if rules.tools and (move := _random_tool(rules, standing, rng, uses_abilities)):
        return text_of(rules, move)
    reach = legal.reach(rules, standing)
    if not (place := reach & ~standing.shot or reach):
        return rng.choice(view.legal_moves or rivals.listed(rules, standing))
    if rules.names_targets:
        return text_of(rules, Move(_any_cell(place, rng), target=standing.rival))
    return rules.names[_any_cell(place, rng)]


def _any_rival(view: View, rng: Random) -> Standing:
    """The standing against a rival who can be fired at, and if possible at a cell not yet shot."""
    rules, standing = view._rules, view._standing
    if rules.shots.target != "next" and view._only is None:
        # The first one drawn mostly will do, which saves looking at the others.
        drawn = standing.against(rng.choice(standing.rivals))
        if legal.reach(rules, drawn) & ~drawn.shot:
            return drawn
    standings = open_to_fire(view) or rivals.facing(rules, standing)
    fresh = [each for each in standings if legal.reach(rules, each) & ~each.shot]
    return rng.choice(fresh or standings)


def _any_cell(place: int, rng: Random) -> int:
    """A cell of the place, at random. Drawing until one comes up is quicker than listing them."""
    digits = place.bit_length().bit_length()  # Enough binary digits for its highest cell.
    while not place >> (cell := rng.getrandbits(digits)) & 1:
        pass
    return cell


def _random_tool(
    rules: ShotRules, standing: Standing, rng: Random, uses_abilities: bool
) -> Move | None:
    others: Collection[str] = ()
    if uses_abilities and rules.abilities and rng.random() < _ABILITY_CHANCE:
        others = [rng.choice(list(rules.abilities))]
    elif rules.ships_move and rng.random() < _SLIDE_CHANCE:
        others = rules.moves
    if others:
        at_next = standing.against(standing.rivals[0])
        if moves := [move for name in others for move in legal.moves_with(rules, at_next, name)]:
            return rng.choice(moves)
    weapons = [each for each in rules.weapons.values() if legal.is_at_hand(rules, standing, each)]
    if weapon := rng.choice([None, *weapons]):
        aims = legal.aims(rules, standing, weapon)
        if aims and (weapon.uses or not weapon.scan or rng.random() < _FREE_SCAN_CHANCE):
            return rivals.addressed(rules, Move(_any_cell(aims, rng), weapon.name), standing)
    return None


def hunt(view: View, rng: Random) -> str:
    """Shoots at every other cell until it hits, and then at the neighbours of the hit.

    It never shoots where no ship can be. It learns too little from a scan to spend turn after turn
    on one without a limit.
    """
    rules = view._rules
    if rules.has_onlookers:
        move = SeaChooser(view, rng, _worth_to_hunt).best_move(scans_freely=False)
        return written(view, rng, move)
    reach, spent = legal.reach(rules, view._standing), view._spent
    if _has_nothing_to_aim_at(view, reach, spent):
        return written(view, rng, None)
    belief = view._belief()
    wounded = _seen_or_wounded(view) if rules.ships_move else belief.wounded()
    if wounded and (worth := _worth_near_hits(belief, wounded, spent)):
        return _best_move(view, rng, _as_likely(worth) if rules.tools else worth, reach)
    cell = _search_cell(belief, reach & ~spent, view._standing.shot, rng)
    if rules.tools and (tools := tools_at_hand(view)):
        worth = _worth_of_searching(view)
        chooser = ToolChooser(view, rng, worth, best_in(worth, reach), True, scans_freely=False)
        if move := chooser.best_of(tools)[0]:
            return text_of(rules, move)
    return written(view, rng, None) if cell is None else rules.names[cell]


def written(view: View, rng: Random, move: Move | None) -> str:
    """The move that a bot has found, as text. If it has found none, any move will do."""
    return text_of(view._rules, move) if move else random_bot(view, rng, uses_abilities=False)


def _seen_or_wounded(view: View) -> int:
    """The cells around which `hunt` shoots where ships move: `wounded` lacks those only seen."""
    belief = view._belief()
    return belief.wounded() | view._known_cells.ships & ~belief.damaged


def _as_likely(weights: Worth) -> Worth:
    """Weights as chances of a hit, by which tools are judged and seas compared."""
    scale = LIKELY / max(weights.values())
    return {cell: value * scale for cell, value in weights.items()}


def _worth_of_searching(view: View) -> Worth:
    """As for a plain shot, the cells that were shot before count only once no other is left."""
    belief, shot = view._belief(), view._standing.shot
    fresh = filter(belief.helped_by, members(view._rules.everywhere & ~shot))
    again = filter(belief.helped_by, members(shot & ~view._spent))
    return dict.fromkeys(fresh, _SEARCH_WORTH) or dict.fromkeys(again, _SEARCH_WORTH)


def _worth_to_hunt(view: View) -> Worth:
    """What `hunt` makes of one of several seas, with its way of searching put as worth."""
    belief, spent, colour = view._belief(), view._spent, view._rules.colours[0]
    wounded = _seen_or_wounded(view) if view._rules.ships_move else belief.wounded()
    if wounded and (worth := _worth_near_hits(belief, wounded, spent)):
        return _as_likely(worth)
    return {
        cell: value if colour >> cell & 1 else value * _OFF_COLOUR
        for cell, value in _worth_of_searching(view).items()
    }


def _has_nothing_to_aim_at(view: View, reach: int, spent: int) -> bool:
    """Whether no move can do more damage, as when a long turn has shot at every cell."""
    return not (view._rules.everywhere if view._rules.tools else reach) & ~spent


def _search_cell(belief: Belief, place: int, shot: int, rng: Random) -> int | None:
    """A cell at which a shot may help. It prefers unshot cells, one chessboard colour at a time."""
    for colour in belief.rules.colours:
        if (cell := _helpful_cell(belief, place & colour & ~shot, rng)) is not None:
            return cell
    return _helpful_cell(belief, place & shot, rng)


def _helpful_cell(belief: Belief, place: int, rng: Random) -> int | None:
    """Any cell of the place at which a shot may help. The first one drawn mostly does."""
    if place and belief.helped_by(cell := _any_cell(place, rng)):
        return cell
    cells = members(place) if place else []
    while cells:
        if belief.helped_by(cell := cells.pop(int(rng.random() * len(cells)))):
            return cell
    return None


def _worth_near_hits(belief: Belief, wounded: int, spent: int) -> Worth:
    """The cells that may help to sink a wounded ship, each with a weight.

    A ship counts for its cells next to the hits, or for all of them if none of those is a target.
    """
    # The placements over at least one wounded cell, those over at least two, and so on.
    by_hits: list[int] = []
    for cell in bits(wounded):
        gaining = belief.placements.over[cell]
        for count, ships in enumerate(by_hits):
            by_hits[count], gaining = ships | gaining, ships & gaining
        if gaining and len(by_hits) < _MOST_HITS:
            by_hits.append(gaining)
    worth: dict[int, float] = {}
    ships, near = by_hits[0] & belief.afloat, wounded | belief.rules.topology.sides(wounded)
    if others := _weigh(belief, near & ~spent, ships, by_hits, worth) & belief.targets.needed:
        cells = union(belief.placements.ships[index].cells for index in bits(others))
        _weigh(belief, cells & ~spent, others, by_hits, worth)
    if damaged := belief.damaged & ~spent:
        # A ship that is hit in every cell may need more hits, but more likely it is a longer one.
        return {cell: value for cell, value in worth.items() if not damaged >> cell & 1} or worth
    return worth


def _weigh(
    belief: Belief, place: int, ships: int, by_hits: list[int], worth: dict[int, float]
) -> int:
    """Add these placements' weights to `worth` at their targets in the place.

    Returns the placements that have no target there.
    """
    unserved = ships
    for cell in bits(place):
        if helped := belief.helped_by(cell) & ships:
            unserved ^= unserved & helped
            value, weight = worth.get(cell, 0), 1.0
            for level in by_hits:
                if not (helped := helped & level):
                    break
                value += weight * helped.bit_count()
                weight *= _PER_HIT
            worth[cell] = value
    return unserved


def odds(view: View, rng: Random) -> str:
    """Shoots at the cell that is likeliest to help, over whole layouts that agree with the view.

    The chances are exact where the layouts are few. Sunk ships count for nothing, and of a ship
    with vital cells only those cells count.
    """
    rules = view._rules
    if rules.has_onlookers:
        return written(view, rng, seas_by_chances(view, rng, rng.getrandbits(64)).best_move())
    reach, spent = legal.reach(rules, view._standing), view._spent
    if _has_nothing_to_aim_at(view, reach, spent):
        return written(view, rng, None)
    belief = view._belief()
    if not rules.tools:
        # No cell has a better chance than one that is certain, which saves weighing the rest.
        beside_hits = bits(rules.topology.sides(belief.wounded()) & reach & ~spent)
        if certain := list(filter(belief.must_help, beside_hits)):
            return rules.names[rng.choice(certain)]
    return by_chances(view, rng, chances_of(belief, spent, rng.getrandbits(64)))


def by_chances(view: View, rng: Random, chances: Worth) -> str:
    """The move of `odds`, once the chances are known."""
    if not chances:
        return hunt(view, rng)
    return _best_move(view, rng, chances, legal.reach(view._rules, view._standing))


def seas_by_chances(view: View, rng: Random, seed: int) -> SeaChooser:
    """The choice of `odds` among several seas. One seed serves all, so that like seas tie."""

    def weigh(sea: View) -> Worth:
        return chances_of(sea._belief(), sea._spent, seed) or _worth_to_hunt(sea)

    return SeaChooser(view, rng, weigh)


def _best_move(view: View, rng: Random, worth: Worth, reach: int) -> str:
    """The best plain shot, unless a tool is worth more."""
    rules = view._rules
    if rules.tools and (tools := tools_at_hand(view)):
        chooser = ToolChooser(view, rng, worth, best_in(worth, reach), is_searching(worth))
        if move := chooser.best_of(tools)[0]:
            return text_of(rules, move)
    if rules.reach:
        worth = {cell: value for cell, value in worth.items() if reach >> cell & 1}
    return rules.names[best_cell(worth, rng)] if worth else written(view, rng, None)
