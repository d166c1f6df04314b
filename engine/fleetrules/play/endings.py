"""Decides who is defeated by a move, and whether and how the game ends."""

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.play.actions import Overflow
from fleetrules.play.links import link
from fleetrules.play.log import Decision, Ruling
from fleetrules.play.scene import ShotScene
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import State


def defeat(state: State, player: int, how: str) -> None:
    """Mark a player as defeated. If they are already, the first cause stands."""
    if player not in state.defeated:
        state.defeated = {player: how, **state.defeated}


def log_ruling(state: State, what: Decision, player: int) -> Ruling:
    """Add a ruling about this player to the log."""
    seat = state.seats[player]
    ruling = Ruling(state.standing(player), None, None, (), (), 0, seat.variables)
    ruling.what, ruling.moves_made = what, seat.moves
    ruling.number, state.log = state.moves, link((state.log, ruling))
    return ruling


def put_out_the_defeated(state: State) -> None:
    """Make every defeat known. In a game of two that ends it, so it needs no ruling of its own."""
    for player in sorted(state.defeated) if state.has_onlookers else ():
        if not state.out >> player & 1:
            log_ruling(state, "out", player)
    state.put_out(state.defeated)


def apply_win_and_lose(state: State, scene: ShotScene) -> None:
    """Give effect to the actions `win` and `lose`."""
    if scene.wins:
        for rival in state.seats[scene.player].rivals:
            defeat(state, rival, "win")
    if scene.loses:
        defeat(state, scene.player, "lose")


def may_have_won(rules: ShotRules, turn: int | None, winner: int | None, player: int) -> bool:
    """Whether, in a game of two, the player's last volley may have defeated the other fleet."""
    if turn is None:
        return winner in (None, player)
    return rules.equal_turns and (player, turn) == (0, 1)


def ends_by_defeat(rules: ShotRules, state: State, next_player: int) -> bool:
    """Put the defeated players out, and end the game unless two teams are left.

    Returns whether it is over.
    """
    if rules.equal_turns and next_player == 1 and list(state.defeated) == [1]:
        log_ruling(state, "last_turn", 1)
        return False
    put_out_the_defeated(state)
    left = _teams_left(rules, state)
    if len(left) > 1:
        return False
    if left:
        team_of = rules.shots.team_of
        losers = (how for player, how in state.defeated.items() if team_of(player) not in left)
        _end(state, next(losers), left.pop())
    else:
        _end(state, "both", None)
    return True


def ends_by_resignation(rules: ShotRules, state: State, player: int) -> bool:
    """Put a player out who resigns, and end the game unless two teams are left.

    Returns whether it is over. A defeat that is not yet known plays no part, since that would tell
    of it. So in a game of two, whoever resigns has lost.
    """
    others = {other: how for other, how in state.defeated.items() if other != player}
    state.defeated = {player: "resign", **others}
    state.put_out([player])
    players = (each for each in range(len(state.seats)) if not state.out >> each & 1)
    winner, *more = set(map(rules.shots.team_of, players))
    if not more:
        _end(state, "resign", winner)
    return not more


def _teams_left(rules: ShotRules, state: State) -> set[int]:
    players = range(len(state.seats))
    return {rules.shots.team_of(player) for player in players if player not in state.defeated}


def scores(rules: ShotRules, state: State) -> tuple[int, ...]:
    """Each team's score: the sum for each of its players against each player of another team."""
    score, found = rules.value(rules.shots.score), [0] * rules.shots.teams
    for player, others in enumerate(rules.rivals):
        for other in others:
            found[rules.shots.team_of(player)] += score(state.scene(player, other))
    return tuple(found)


def end_by_score(rules: ShotRules, state: State) -> None:
    found, left = scores(rules, state), _teams_left(rules, state)
    best = max(found[team] for team in left)
    leader, *others = [team for team in left if found[team] == best]
    _end(state, "score", None if others else leader, found)


def end_in_error(state: State, overflow: Overflow) -> None:
    action = overflow.action
    message = (
        f"the variable `{action.variable}` has passed the limit of {limits.DIGITS} digits, "
        "which ends the game"
    )
    _end(state, "error", None)
    state.error = RuleError.at(action.span, message)


def _end(state: State, ending: str, winner: int | None, scores: tuple[int, ...] = ()) -> None:
    state.mover, state.pending, state.ending, state.winner = None, None, ending, winner
    ruling = log_ruling(state, "end", 0)
    ruling.ending, ruling.winner, ruling.scores = ending, winner, scores
