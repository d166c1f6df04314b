"""Tells a player of a game in sentences: what has happened, and how things stand.

`entries.py` makes `View.log` from the player's notices, `state.py` makes `View.state`, and
`narrator.py` has the words that both use for players, cells, ships and tools. Nothing here reads
the referee's log, so no sentence can hold what the player may not know.
"""
