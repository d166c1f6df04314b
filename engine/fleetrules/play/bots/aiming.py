"""The bots `random`, `hunt` and `odds`, which differ in how they choose a cell to shoot at."""

from random import Random

from fleetrules.geometry.masks import bits, union
from fleetrules.play import legal
from fleetrules.play.bots.tools import ToolChooser, tools_at_hand
from fleetrules.play.bots.worth import LIKELY, Worth
from fleetrules.play.log import Move
from fleetrules.play.notation import text_of
from fleetrules.play.observing.beliefs import Belief
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.view import View
from fleetrules.search.bitsets import members

# How often `random` moves a ship, where it can.
_SLIDE_CHANCE = 0.2
# How often it goes on to use an unlimited scan that it has drawn. Such scans would crowd shots out.
_FREE_SCAN_CHANCE = 0.25
# To `hunt`, each known hit on a placement makes it `_PER_HIT` times as likely. The cap on hits
# keeps that weight within the range of a float.
_PER_HIT, _MOST_HITS = 8.0, 100
# To `hunt`, any cell at which a ship may lie has this chance of a hit.
_SEARCH_WORTH = 0.15


def random_bot(view: View, rng: Random) -> str:
    """Shoots at any cell that it has not shot, and now and then uses a weapon or moves a ship."""
    rules, standing = view._rules, view._standing
    if standing.seas:
        return rng.choice(view.legal_moves)
    if rules.tools and (move := _random_tool(view, rng)):
        return text_of(rules, move)
    reach = legal.reach(rules, standing)
    if place := reach & ~standing.shot or reach:
        return rules.names[_any_cell(place, rng)]
    return rng.choice(view.legal_moves)


def _any_cell(place: int, rng: Random) -> int:
    """A cell of the place, at random. Drawing until one comes up is quicker than listing them."""
    digits = place.bit_length().bit_length()  # Enough binary digits for its highest cell.
    while not place >> (cell := rng.getrandbits(digits)) & 1:
        pass
    return cell


def _random_tool(view: View, rng: Random) -> Move | None:
    rules, standing = view._rules, view._standing
    if rules.ships_move and rng.random() < _SLIDE_CHANCE:
        slides = [move for name in rules.moves for move in legal.moves_with(rules, standing, name)]
        if slides:
            return rng.choice(slides)
    weapons = view.weapons
    if name := rng.choice([None, *weapons]):
        aims = legal.aims(rules, standing, rules.weapons[name])
        if aims and (
            weapons[name] or not rules.weapons[name].scan or rng.random() < _FREE_SCAN_CHANCE
        ):
            return Move(_any_cell(aims, rng), name)
    return None


def hunt(view: View, rng: Random) -> str:
    """Shoots at every other cell until it hits, and then at the neighbours of the hit.

    It never shoots where no ship can be.
    """
    rules, spent = view._rules, view._spent
    reach = legal.reach(rules, view._standing)
    if _has_nothing_to_aim_at(view, reach, spent):
        return random_bot(view, rng)
    belief = view._belief()
    wounded = belief.wounded()
    if rules.ships_move:  # There a ship that was only seen does not count as wounded.
        wounded |= view._known_cells.ships & ~belief.damaged
    if wounded and (worth := _worth_near_hits(belief, wounded, spent)):
        if rules.tools:  # They are judged by the hits that they are likely to make.
            scale = LIKELY / max(worth.values())
            worth = {cell: value * scale for cell, value in worth.items()}
        return _best_move(view, rng, worth, reach)
    cell = _search_cell(belief, reach & ~spent, view._standing.shot, rng)
    if rules.tools and tools_at_hand(view):
        # As for a plain shot, the cells that were shot before count only once no other is left.
        fresh = filter(belief.helped_by, members(rules.everywhere & ~view._standing.shot))
        again = filter(belief.helped_by, members(view._standing.shot & ~spent))
        worth = dict.fromkeys(fresh, _SEARCH_WORTH) or dict.fromkeys(again, _SEARCH_WORTH)
        # It learns too little from a scan to spend turn after turn on one without a limit.
        if move := ToolChooser(view, rng, worth, reach, scans_freely=False).best_tool():
            return text_of(rules, move)
    return random_bot(view, rng) if cell is None else rules.names[cell]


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
    rules, spent = view._rules, view._spent
    reach = legal.reach(rules, view._standing)
    if _has_nothing_to_aim_at(view, reach, spent):
        return random_bot(view, rng)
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


def _best_move(view: View, rng: Random, worth: Worth, reach: int) -> str:
    """The best plain shot, unless a weapon or a ship's move is worth more."""
    rules = view._rules
    is_armed = rules.tools and tools_at_hand(view)
    if is_armed and (move := ToolChooser(view, rng, worth, reach).best_tool()):
        return text_of(rules, move)
    if rules.reach:
        worth = {cell: value for cell, value in worth.items() if reach >> cell & 1}
    if not worth:
        return random_bot(view, rng)
    best = max(worth.values())
    cells = [cell for cell, value in worth.items() if value == best]
    return rules.names[cells[int(rng.random() * len(cells))]]
