"""The built-in bots. A bot is a function that takes a view and a `Random`, and returns a move.

They know only what the view tells, and remember nothing between moves. Read `aiming.py` first,
which has all three. `seas.py` chooses among the seas of several rivals. `tools.py` decides when a
weapon, an ability or a ship's move beats a plain shot, and `trials.py` tries such moves out, on
the games of `supposing.py`. `setbacks.py` finds what a repair or a mine costs a rival. `worth.py`
has the scale on which moves are compared.
"""

from collections.abc import Callable
from random import Random

from fleetrules.errors import InputError
from fleetrules.play.bots.aiming import hunt, odds, random_bot
from fleetrules.play.view import View
from fleetrules.wording import choices

Bot = Callable[[View, Random], str]

BOTS: dict[str, Bot] = {"random": random_bot, "hunt": hunt, "odds": odds}


def bot_named(bot: str | Bot) -> Bot:
    if not isinstance(bot, str):
        return bot
    if bot not in BOTS:
        raise InputError(f"no bot named `{bot}`; {choices(bot, BOTS)}")
    return BOTS[bot]
