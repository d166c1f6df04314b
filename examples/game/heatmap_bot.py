"""A bot that shoots where most of the fleets that fit its view have a ship, and a short contest."""

import sys

import fleetrules

SECONDS_A_MOVE = 2


def heatmap_bot(rules):
    """A bot is a function from a view and a `random.Random` to a move."""

    def choose(view, rng):
        cells = set(view.reach) & set(view.untried)
        try:
            heat = rules.for_player(1 - view.player).heatmap(given=view, timeout=SECONDS_A_MOVE)
        except (fleetrules.InputError, fleetrules.Undecided):
            # Under these rules a view cannot be `given`, or the time has run out.
            return fleetrules.bot("hunt")(view, rng)
        rows = zip(heat.geometry.cells, heat.cells, strict=True)
        fleets = {cell: n for row in rows for cell, n in zip(*row, strict=True) if cell in cells}
        return max(fleets, key=fleets.get) if fleets else rng.choice(view.legal_moves)

    return choose


if __name__ == "__main__":
    rules, games = fleetrules.load(), int(sys.argv[1]) if sys.argv[1:] else 2
    if rules.players != 2:
        raise SystemExit(f"This contest is for two players, and {rules.name} has {rules.players}.")
    print(f"Playing {games} games against `random`, with up to {SECONDS_A_MOVE} s for a move.")
    result = fleetrules.simulate(rules, games, seed=1, bots=(heatmap_bot(rules), "random"))
    print(f"Under {rules.name}, it won {result.first_wins.value:.0%} of {games} games.")
