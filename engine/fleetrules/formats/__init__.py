"""Reads board files and puzzle files in the many forms in which people save them.

Boards come in through `reading.py` as text, `values.py` as Python values and `arrays.py` as numpy
arrays, and each becomes a `Board`. Puzzles and partly known boards come in through
`puzzle_files.py`, and each becomes a `Given`. Nothing here decides whether a board is valid.
"""
