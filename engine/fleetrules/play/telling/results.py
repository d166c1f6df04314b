"""Words for the end of a game: why it is over, and who has won."""

from typing import TYPE_CHECKING

from fleetrules.play.observing.log_notices import LogNotice
from fleetrules.wording import listing

if TYPE_CHECKING:
    from fleetrules.play.telling.narrator import Narrator

# With more than two players, an ending is how the last of the losers went out.
_ENDINGS_OF_MORE = {
    "defeat": "Only one side is left.",
    "resign": "After a resignation, only one side is left.",
    "win": "One side has met a rule that wins.",
    "lose": "After a loss by a rule, only one side is left.",
    "backfire": "After a backfire, only one side is left.",
}


def result(narrator: "Narrator", end: LogNotice) -> str:
    if end.ending == "error":
        return "A variable has passed its limit, so the game ends with no winner."
    return f"{_reason(narrator, end)} {_outcome(narrator, end.winner)}"


def _reason(narrator: "Narrator", end: LogNotice) -> str:
    if end.ending == "score":
        scores = [f"{score:,} for {narrator.team(team)}" for team, score in enumerate(end.scores)]
        return f"Nobody has a move left. The scores are {listing(scores)}."
    if end.winner is None:
        return f"{'All' if narrator.rules.has_onlookers else 'Both'} sides are defeated."
    if narrator.rules.has_onlookers:
        return _ENDINGS_OF_MORE[end.ending]
    loser = 1 - end.winner
    return {
        "defeat": f"{narrator.whose(loser, starts=True)} fleet is defeated.",
        "resign": f"{narrator.does(loser, 'have')} resigned.",
        "win": f"{narrator.does(end.winner, 'have')} met a rule that wins.",
        "lose": f"{narrator.does(loser, 'have')} met a rule that loses.",
        "backfire": f"A backfire has defeated {narrator.whose(loser)} fleet.",
    }[end.ending]


def _outcome(narrator: "Narrator", winner: int | None) -> str:
    if winner is None:
        return "It is a draw."
    members, team = narrator.rules.shots.members_of(winner), narrator.team(winner, starts=True)
    if narrator.listener in members:
        return f"{team} win!" if len(members) == 1 else f"{team} wins!"
    return f"{team} wins." if len(members) == 1 else f"{team} win."
