"""The sweep: dynamic programming over the board's cells, which counts layouts exactly.

`layers.py` has the method, `states.py` its encoding, and `engine.py` answers questions with it.
"""
