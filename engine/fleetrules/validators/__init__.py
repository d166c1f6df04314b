"""Tests for board validators that other people have written.

Read `boards.py` first, which makes the valid boards and near misses that a validator is tried on.
`probe.py` runs a validator on them, through `programs.py`. `suite.py` writes them to files as a
test suite, in the order that `picking.py` chooses. `judges.py` works the other way round: it makes
fleetrules itself answer in the formats of two programming contests.
"""
