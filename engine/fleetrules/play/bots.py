"""Bots. A bot is a function from a view and a source of chance to a move."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping

from fleetrules.errors import InputError
from fleetrules.geometry.masks import bits
from fleetrules.play.knowledge import Knowledge
from fleetrules.play.view import View
from fleetrules.search.bitsets import members
from fleetrules.wording import choices

Bot = Callable[[View, random.Random], str]


def _untried(view: View, rng: random.Random) -> int:
    """Any cell not yet shot; or, where all are and repeats are allowed, any cell."""
    topology = view._shot_rules.compiled.topology
    cells, shot = topology.cells, view._shot
    while True:
        cell = cells[int(rng.random() * len(cells))]
        if not shot >> cell & 1 or shot == topology.full:
            return cell


def _aimed(view: View, worth: Mapping[int, float], cell: int, searching: bool) -> str:
    """The shot at the cell, unless a weapon strikes more worth or a scan is due."""
    shot_rules = view._shot_rules
    best, move = worth.get(cell, 0), shot_rules.names[cell]
    for name, uses in view.weapons.items():
        weapon = shot_rules.weapons[name]
        # A bot that scanned without limit would never shoot.
        if weapon.scan and not (searching and uses is not None and len(view.fired) < 10):
            continue
        for corner in shot_rules.compiled.topology.cells:
            struck = bits(shot_rules.footprint(weapon, corner) & ~view._shot)
            total = sum(worth.get(c, 0) for c in struck) / (2 if weapon.scan else 1)
            if total > best * 1.001:
                best, move = total, shot_rules.move_name(weapon, corner)
    return move


def random_bot(view: View, rng: random.Random) -> str:
    """Any cell that it has not shot, now and then with a weapon."""
    shot_rules, cell = view._shot_rules, _untried(view, rng)
    if view.weapons and (name := rng.choice([None, *view.weapons])):
        weapon = shot_rules.weapons[name]
        # Scans without limit would crowd the shots out.
        idle = weapon.scan and weapon.uses is None and rng.random() * len(view.weapons) > 1
        if not idle and not shot_rules.wasted(weapon, cell, view._shot):
            return shot_rules.move_name(weapon, cell)
    return shot_rules.names[cell]


def hunt(view: View, rng: random.Random) -> str:
    """Every other cell until it hits, and then the neighbours; never where no ship can be."""
    known, topology = Knowledge.of(view), view._shot_rules.compiled.topology
    over, untried = known.conflicts.over, topology.full & ~view._shot
    worth: dict[int, float] = defaultdict(float)
    for index in members(known.possible & known.conflicts.covering(known.found)):
        if known.is_afloat(index):
            cells = known.ships[index].cells
            hits = cells & known.found
            for cell in bits((topology.grow(hits) & cells & untried) or cells & untried):
                worth[cell] += 8.0 ** min(hits.bit_count(), 100)
    if worth:
        most = max(worth.values())
        return _aimed(view, worth, rng.choice([c for c in worth if worth[c] == most]), False)
    if "order" not in view._notes:
        shuffled = rng.sample(topology.cells, len(topology.cells))
        view._notes["order"] = sorted(shuffled, key=topology.colour)
    open_cells = (c for c in view._notes["order"] if untried >> c & 1 and known.possible & over[c])
    first = next(open_cells, None)
    if first is None:
        return view._shot_rules.names[_untried(view, rng)]
    return _aimed(view, dict.fromkeys([first, *open_cells], 1) if view.weapons else {}, first, True)


def odds(view: View, rng: random.Random) -> str:
    """The likeliest cell over whole layouts that agree with the view: exact where they are few.

    Sunk ships count for nothing, and of a ship with vital cells only those count.
    """
    from fleetrules.search.chooser.weighing import likely_shares

    known = Knowledge.of(view)
    for shares in likely_shares(known.problem(), known.conflicts, rng.getrandbits(64)):
        worth: dict[int, float] = defaultdict(float)
        for index, share in enumerate(shares):
            if share and known.is_afloat(index):
                ship = known.ships[index]
                for cell in bits(ship.vital) if ship.vital else ship.positions:
                    worth[cell] += share
        for cell in bits(view._shot):
            worth.pop(cell, None)
        if worth:
            cell = max(worth, key=worth.__getitem__)
            return _aimed(view, worth, cell, worth[cell] < 0.5)
    return hunt(view, rng)


BOTS: dict[str, Bot] = {"random": random_bot, "hunt": hunt, "odds": odds}


def bot_named(bot: str | Bot) -> Bot:
    if not isinstance(bot, str):
        return bot
    if bot not in BOTS:
        raise InputError(f"no bot named `{bot}`; {choices(bot, BOTS)}")
    return BOTS[bot]
