"""A beam search that gives weighted layouts, for the `odds` bot and as a last way to an estimate.

`needs.py` restates a problem as sums to be met, and `runs.py` has the search.
"""
