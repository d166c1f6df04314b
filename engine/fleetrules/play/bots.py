"""Bots. A bot is a function from a view and a source of chance to a move.

They use only what is public of a view, and remember nothing between moves.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from fleetrules.errors import InputError
from fleetrules.play.view import View
from fleetrules.wording import choices

Bot = Callable[[View, random.Random], str]

# How often `random` moves a ship, where it can.
_RESTLESS = 0.2
# How often it keeps to a scan that it has drawn, if that has no limit. They would crowd shots out.
_CURIOUS = 0.25
# To `hunt`, each known hit on a ship, up to the most, makes it so many times as likely.
_PER_HIT, _MOST_HITS = 8.0, 100
# To `hunt`, any cell at which a ship may lie has this chance of a hit.
_BLIND = 0.15
# From this chance on, a shot is no longer a search.
_LIKELY = 0.5
# Scanning a cell is worth this share of striking it.
_SCANNING = 0.5
# A ship moves to get in reach of cells that are so many times as good as those in reach now.
_WORTH_A_MOVE = 2.5
# Two sums that differ by no more than this factor count as equal.
_ROUNDING = 1.001


def random_bot(view: View, rng: random.Random) -> str:
    """Any cell that it has not shot; now and then a weapon, or a ship's move."""
    if view.ship_moves and rng.random() < _RESTLESS and (slides := _slides(view)):
        return rng.choice(slides)
    weapons = view.weapons
    if weapons and (name := rng.choice([None, *weapons])) and (moves := view.moves_with(name)):
        move = rng.choice(moves)
        if weapons[name] or not view.preview(move).scanned or rng.random() < _CURIOUS:
            return move
    untried = view.untried
    if untried and view.allows(cell := untried[int(rng.random() * len(untried))]):
        return cell
    reach, fresh = view.reach, set(untried)
    return rng.choice([cell for cell in reach if cell in fresh] or reach or view.legal_moves)


def hunt(view: View, rng: random.Random) -> str:
    """Every other cell until it hits, and then the neighbours; never where no ship can be."""
    if _has_nothing_to_aim_at(view):
        return random_bot(view, rng)
    if worth := _round_the_hits(view):
        return _best_move(view, rng, worth, _weapon_moves(view), is_searching=False)
    reach = view.reach
    rng.shuffle(reach)
    untried, colours = set(view.untried), view.geometry.colours
    # Among cells shot before, a colour that came first might never give way to the other.
    reach.sort(key=lambda cell: (0, colours[cell]) if cell in untried else (1, 0))
    open_cells = (cell for cell in reach if any(cell in s.targets for s in view.ships_at(cell)))
    if (first := next(open_cells, None)) is None:
        return random_bot(view, rng)
    # It learns too little from a scan to spend turn after turn on one without a limit.
    if not (moves := _weapon_moves(view, [name for name, uses in view.weapons.items() if uses])):
        return first
    worth = dict.fromkeys(open_cells, _BLIND) | {first: _BLIND * _ROUNDING}
    return _best_move(view, rng, worth, moves, is_searching=True)


def _has_nothing_to_aim_at(view: View) -> bool:
    """Whether a long turn has shot at every cell, and all of its replies are still to come."""
    pending, cells = view.pending, view.geometry.colours
    return len(pending) >= len(cells) and set(pending).issuperset(view.reach)


def _round_the_hits(view: View) -> dict[str, float]:
    wounded, sides = view.wounded, view.geometry.sides
    worth: dict[str, float] = defaultdict(float)
    for ship in dict.fromkeys(ship for cell in wounded for ship in view.ships_at(cell)):
        hits = [cell for cell in ship.cells if cell in wounded]
        near = {*hits, *(side for cell in hits for side in sides(cell))}
        for cell in [cell for cell in ship.targets if cell in near] or ship.targets:
            worth[cell] += _PER_HIT ** min(len(hits), _MOST_HITS)
    # A ship that is hit in every cell may need more hits, but more likely it is a longer one.
    return {cell: value for cell, value in worth.items() if cell not in wounded} or worth


def odds(view: View, rng: random.Random) -> str:
    """The likeliest cell over whole layouts that agree with the view: exact where they are few.

    Sunk ships count for nothing, and of a ship with vital cells only those count.
    """
    if _has_nothing_to_aim_at(view):
        return random_bot(view, rng)
    return by_chances(view, rng, view.chances(rng.getrandbits(64)))


def by_chances(view: View, rng: random.Random, worth: Mapping[str, float]) -> str:
    if worth:
        is_searching = max(worth.values()) < _LIKELY
        moves = _weapon_moves(view, view.weapons if is_searching else ())
        return _best_move(view, rng, worth, moves, is_searching)
    return hunt(view, rng)


def _weapon_moves(view: View, scans: Collection[str] = ()) -> list[str]:
    """With any weapon that strikes, and with those scans that are named."""
    found = []
    for name in view.weapons:
        moves = view.moves_with(name)
        if moves and (name in scans or not view.preview(moves[0]).scanned):
            found += moves
    return found


def _best_move(
    view: View,
    rng: random.Random,
    worth: Mapping[str, float],
    with_weapons: list[str],
    is_searching: bool,
) -> str:
    """The best plain shot, unless a weapon is worth more, or a ship's move brings more in reach."""
    reach = set(view.reach)
    values = {cell: value for cell, value in worth.items() if cell in reach}
    plain = max(values.values(), default=0)
    for move, value in _weapon_values(view, worth, with_weapons, is_searching).items():
        # Once a ship is found, a weapon that is as good as a shot may as well do its work.
        if value > plain * _ROUNDING if is_searching else value * _ROUNDING > plain:
            values[move] = value * _ROUNDING**2
    best = max(values.values(), default=0)
    if view.ship_moves and best * _WORTH_A_MOVE < max(worth.values()):
        for move in _slides(view):
            gain = max((worth.get(cell, 0) for cell in view.preview(move).reach), default=0)
            values[move] = gain / _WORTH_A_MOVE
        best = max(values.values(), default=0)
    if not best:
        return random_bot(view, rng)
    return rng.choice([move for move, value in values.items() if value == best])


def _weapon_values(
    view: View, worth: Mapping[str, float], moves: list[str], is_searching: bool
) -> dict[str, float]:
    values: dict[str, float] = {}
    scanned = _scanned(view) if is_searching and moves else None
    for move in moves:
        preview = view.preview(move)
        if preview.scanned and scanned is not None:
            fresh = (worth.get(cell, 0) for cell in preview.scanned if cell not in scanned)
            values[move] = min(sum(fresh), 1) * _SCANNING
        elif preview.struck:
            values[move] = sum(worth.get(cell, 0) for cell in preview.struck)
    return values


def _scanned(view: View) -> set[str] | None:
    """The cells scanned so far, or None if a scan was the last move: a shot should follow it up."""
    moves = [*(move for volley in view.fired for move in volley.moves), *view.pending]
    scans = {move: view.preview(move).scanned for move in set(moves) if view.allows(move)}
    if moves and scans.get(moves[-1]):
        return None
    return {cell for cells in scans.values() for cell in cells}


def _slides(view: View) -> list[str]:
    return [move for name in view.ship_moves for move in view.moves_with(name)]


BOTS: dict[str, Bot] = {"random": random_bot, "hunt": hunt, "odds": odds}


def bot_named(bot: str | Bot) -> Bot:
    if not isinstance(bot, str):
        return bot
    if bot not in BOTS:
        raise InputError(f"no bot named `{bot}`; {choices(bot, BOTS)}")
    return BOTS[bot]
