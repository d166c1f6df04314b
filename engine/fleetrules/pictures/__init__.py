"""Draws boards, heat maps and puzzles as SVG, and handouts to print as HTML.

Read `svg.py` first, which writes the elements, and then `backdrop.py`, which draws an empty board.
`sheets.py`, `heat.py` and `solitaire.py` each draw one sort of picture on that. `handout.py` puts
pictures on a page.
"""
