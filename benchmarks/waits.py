"""Times each move of `odds` in one game, for aiming.py.

The last release runs this file too, as a program, so it uses nothing that the release lacks. Each
line of input has the arguments of `waits`. The answer is null if the rules cannot be loaded.
"""

import json
import random
import sys
import time
from functools import cache
from pathlib import Path

import fleetrules

load = cache(fleetrules.load)


def waits(source, boards, seed, most=1_000):
    """The seconds that `odds` takes over each move of a game against itself, with its view."""
    game = fleetrules.Game(load(source), *boards)
    bot, rng, found = fleetrules.bot("odds"), random.Random(seed), []
    while not game.over and len(found) < most:
        start = time.process_time()
        move = bot(game.view(game.turn), rng)
        found.append(time.process_time() - start)
        game.fire(move)
    return found


if __name__ == "__main__":
    assert Path(fleetrules.__file__).is_relative_to(sys.argv[1])
    for line in sys.stdin:
        try:
            answer = waits(*json.loads(line))
        except fleetrules.RuleError:
            answer = None
        print(json.dumps(answer), flush=True)
