"""A player's belief, read from their events. Each is read once, however many views show it."""

from fleetrules.play.history import History
from fleetrules.play.knowing.knowledge import Knowledge
from fleetrules.play.knowing.reading import Belief
from fleetrules.play.knowing.tracking import Tracks
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Answered, Suffered

# Besides the latest belief, one in so many is kept: for older views, and for copies of the game.
_KEPT_EVERY = 32


def belief_of(rules: ShotRules, seen: History, may_have_won: bool) -> Belief:
    """`may_have_won` is about the player's last volley. Who defeats a fleet never moves again."""
    unread: list[Answered | Suffered] = []
    winning: Answered | None = None
    memo: list[tuple[int, Belief]] = []
    count, belief = 0, None
    while seen:
        seen, event = seen
        if isinstance(event, Answered):
            if may_have_won and not winning:
                winning = event if event.volley.moves else None
            elif kept := event.memo[:1]:
                memo, ((count, belief),) = event.memo, kept
                break
        unread.append(event)
    belief = belief or (Tracks(rules) if rules.ships_move else Knowledge(rules))
    is_final = True
    for event in reversed(unread):
        belief = belief.after(event, event is winning)
        # If the game goes on, that volley will turn out to have been no winning one.
        is_final = is_final and event is not winning
        if is_final and isinstance(event, Answered):
            if count % _KEPT_EVERY:
                memo.clear()
            count, memo = count + 1, event.memo
            memo[:] = [(count, belief)]
    return belief
