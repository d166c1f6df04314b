"""Strategies for matches of two to four players, with teams, unequal fleets, dice and abilities."""

from hypothesis import assume
from hypothesis import strategies as st

from tests.scopes import pick
from tests.shot_block import Shots
from tests.shot_fleets import unequal_fleets
from tests.shot_lines import EXTRAS, Plan
from tests.shot_strategies import SHIPS, Match, playable, shot_rules, with_setting
from tests.strategies import variants

STYLES = ["plain"] + ["still"] * 5 + ["moving"] * 2
PLAYERS = [2, 2, 3, 3, 4, 4]


def _table(draw, players, is_held_back):
    """The settings for who plays against whom. A default is written only now and then."""
    chosen = {
        "players": players if players > 2 else pick(draw, [None, None, 2]),
        "teams": pick(draw, [None, *range(2, players + 1)] if players > 2 else [None] * 5 + [2]),
        "target": pick(draw, [None, "chosen", "next", "all", "all"] + [None] * 5 * (players == 2)),
        "announce": pick(draw, ["after", "totals"]) if is_held_back else None,
    }
    shots = Shots()
    for word, value in chosen.items():
        if value is not None:
            shots = with_setting(shots, word, str(value), value)
    if is_held_back and pick(draw, [True, False]):
        shots = with_setting(shots, "per_turn", "3", ("3", lambda s, v: 3))
    return shots


@st.composite
def tables(draw, styles=STYLES, players=PLAYERS, extras=EXTRAS, is_reckless=False):
    """Matches that have some of the `extras`. The rules of a reckless one may be refused."""
    count, is_unequal = pick(draw, players), pick(draw, [False, False, True])
    variant = draw(variants(rules=(0,) if is_unequal else (0, 0, 1), shapes=SHIPS))
    unequal = unequal_fleets(draw, variant, count) if is_unequal else None
    if unequal and not all(map(playable, unequal.variants)):
        unequal = None
    layouts = [playable(each) for each in (unequal.variants if unequal else [variant] * count)]
    assume(all(layouts))
    fleets = tuple(pick(draw, each[::-1]) for each in layouts)
    variant = unequal.widest if unequal else variant
    words = frozenset(word for word in extras if is_reckless or pick(draw, [True, True, False]))
    table = _table(draw, count, is_reckless or pick(draw, [False] * 7 + [True]))
    plan = Plan(extras=words, is_reckless=is_reckless)
    return Match(
        variant, draw(shot_rules(variant, pick(draw, styles), plan, table)), fleets, unequal
    )
