"""Plays games: the referee, what each player knows, the bots, and records.

Read `turns.py` first. It makes a move on a `State` (`state.py`) under the `ShotRules`
(`shot_rules.py`), and adds an entry to the log (`log.py`). `referee.py` wraps that for users, and
gives each player a `View` (`view.py`). `observing/` works out what a player knows, and `bots/`
chooses moves from that.

Here a cell is a number, and a *place* is a set of cells, kept as an integer with a bit for each. A
*tool* is a weapon, an ability or a ship's `move`, and a *slide* is one use of a `move`. A *sea* is
known by the number of its player. "A move" in docs/architecture.md follows one shot through these
files.
"""
