"""Works out what a player has seen of a game, and what that tells of the other fleet.

All of it is about one other sea at a time, however many players there are.

Read `notices.py` first, which cuts the log down to what reaches the player, and then `observer.py`,
which sums those notices up in *digests*. The largest digest is a *belief* about where the other
ships may be (`beliefs.py`). Most other files serve it: to learn from a reply, it runs the ruleset's
own `on` lines on supposed ships, and keeps those that would have got that reply
(`reply_matching.py` and `guesses.py`).
"""
