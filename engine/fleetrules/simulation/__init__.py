"""Plays many seeded games between bots, and measures what they say of the rules or of the bots.

Read `plan.py` first, which numbers and seeds the games. `entrants.py` finds the bots, `dealing.py`
chooses the fleets, and `playing.py` plays games in any process. `running.py` hands out that work
and takes it back in order, and `tally.py` adds it up. `results.py` turns the tally into figures,
with the statistics of `estimates.py`.
"""
