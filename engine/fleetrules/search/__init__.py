"""Finding, listing, counting and drawing the layouts of a `Problem`.

Each *engine* is one method of search, and `questions.py` says what engines can be asked. Callers do
not pick one: they call `chooser/`, which tries the engines in turn. Start reading there.

A kind's *domain* is the placements that its ships may take. A *tally* is a condition that gives
placements weights and bounds their sum over a layout, such as a puzzle's total for one row. A *rule
on pairs* is a condition that is tested on two ships at a time.
"""
