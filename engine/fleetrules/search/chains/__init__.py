"""Markov chains over layouts, for boards that are too crowded or too large for an exact method.

`moves.py` has the chains, and `engine.py` gets samples and estimates from them.
"""
