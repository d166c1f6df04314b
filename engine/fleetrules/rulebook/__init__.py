"""Tells a ruleset in plain English, for players who never read its file.

Read book.py first. It has the `Rulebook`, which is the same whatever the format.

- telling.py makes one, from the sections of board.py, fleet.py, placing.py and playing/.
- changes.py keeps only what differs from the game that the rules extend.
- for_layouts.py picks what puzzles and the suites of validators print.
- formats/ writes one out as text, Markdown, a page to print, or sheets to play on.

The package is imported only when it is used, so that `check` starts quickly.
"""
