"""Questions about a ruleset as a whole, which are answered by searching its layouts.

Read `prove.py` first. It shows the method that the others share: search for a layout that breaks a
claim, and if there is none, the claim holds. The other entry points are `diff.py`, `lint.py`,
`options.py`, and `selftest.py` for a rule file's own tests. The remaining files serve those.
"""
