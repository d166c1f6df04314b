"""Finding, listing, counting and drawing the layouts of a `Problem`.

Each *engine* is one method of search, and `questions.py` says what engines can be asked. Callers do
not pick one: they call `chooser/`, which tries the engines in turn. Start reading there.
"""
