"""Runs a game turn by turn: `start` begins it, and `play` makes a move and passes the turn on.

The referee, `shoot`, a rule file's tests, `diff` and the bots' trials all come through here, so a
move means the same to all of them.
"""

from collections.abc import Mapping, Sequence

from fleetrules import limits
from fleetrules.errors import MoveError, RuleError
from fleetrules.language.evaluate import cells_of
from fleetrules.play import legal
from fleetrules.play.actions import Overflow
from fleetrules.play.log import Entry, Move, items
from fleetrules.play.moves import entry_of, play_out
from fleetrules.play.scene import ShotScene
from fleetrules.play.ships import Fleet
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Seat, State


def seated(rules: ShotRules, fleets: Sequence[Fleet]) -> State:
    """A game that has not begun, with a seat for each fleet."""
    variables, count = rules.first_variables, len(fleets)
    return State(
        [
            Seat((player + 1) % count, ships, cells_of(ships), 0, variables, variables, {})
            for player, ships in enumerate(fleets)
        ]
    )


def start(rules: ShotRules, state: State) -> None:
    """Begin the first turn of a state that `seated` has made."""
    if state.is_one_turn:
        state.round = 1
        _open_turn(rules, state, 0)
        state.mover = None if state.error else state.standing(0, 1)
    else:
        _next_turn(rules, state, 0)


def play(rules: ShotRules, state: State, move: Move) -> Entry:
    """Make a move for the player whose turn it is, and log it. If it is refused, nothing changes.

    If a variable overflows, the game is over and `state.error` says so.
    """
    if (before := state.mover) is None:
        raise MoveError("the game is over")
    if reason := legal.refusal(rules, before, move):
        raise MoveError(reason)
    player = before.player
    me = state.seats[player]
    rival = state.seats[me.rival]
    state.moves += 1

    scene = ShotScene(before, rival.ships, rival.occupied)
    try:
        entry = play_out(rules, before, scene, move, me.variables)
    except Overflow as overflow:
        entry = Entry(before, move, None, (), (), 0, me.variables, has_failed=True)
        _log(state, entry)
        _fail(state, overflow)
        return entry
    _log(state, entry)

    # The state takes over what the move did to the scene.
    rival.ships, rival.shot, me.variables = scene.ships, scene.shot, scene.memory
    me.moves += 1
    if move.tool:
        me.used = {**me.used, move.tool: me.used.get(move.tool, 0) + 1}
    if move.steps or entry.backfired:
        me.ships, me.occupied, me.shot = scene.own, cells_of(scene.own), scene.own_shot
    is_decisive = _apply_results(rules, state, scene, entry)

    # The turn goes on if a shot is left, and a move to spend it on.
    if not rules.holds_replies:
        me.shown = me.variables
    if state.is_one_turn:
        shots = 1
    elif is_decisive and not rules.holds_replies:
        # A salvo is fired to its end, or its end would tell which shot was the last hit.
        shots = 0
    else:
        shots = before.shots_left - 1 + entry.earned
    if shots and _give_shots(rules, state, player, shots):
        if rules.holds_replies:
            entry.releases, state.pending = None, (state.pending, move)
        return entry

    # The turn is over.
    if rules.holds_replies:
        entry.releases = items(state.log, len(items(state.pending)) + 1)[:-1]
        me.shown, state.pending = me.variables, None
    _next_turn(rules, state, (player + 1) % len(state.seats))
    # Whether a reply may have been a winning one shows only once the next turn has begun.
    entry.may_win = may_have_won(rules, state.turn, state.winner, player)
    return entry


def _log(state: State, entry: Entry) -> None:
    entry.number = state.moves
    state.log = state.log, entry


def may_have_won(rules: ShotRules, turn: int | None, winner: int | None, player: int) -> bool:
    """Whether, for all that the player can tell, their last volley defeated the other fleet."""
    if turn is None:
        return winner in (None, player)
    return rules.equal_turns and (player, turn) == (0, 1)


def _apply_results(rules: ShotRules, state: State, scene: ShotScene, entry: Entry) -> bool:
    """Mark who is defeated by the move, or loses a turn. Returns whether that ends the turn."""
    me = state.seats[scene.player]
    defeats = False
    for answer in entry.answers:
        if answer.event == "defeat":
            defeats = True
        if answer.skip:
            me.skips = True
    if entry.opening and entry.opening.skip:
        me.skips = True
    # `defeat` was tested after each hit. Without one, it can newly hold only at a player's first
    # move, or if it reads more than the ships under fire.
    if defeats or ((me.moves == 1 or rules.defeat_reads_more) and rules.cases.is_defeated(scene)):
        _defeat(state, me.rival, "defeat")
    sank_itself = (
        entry.backfired != 0
        and scene.player not in state.defeated
        and rules.cases.is_defeated(state.scene(me.rival))
    )
    if sank_itself:
        _defeat(state, scene.player, "backfire")
    if scene.wins or scene.loses:
        _apply_win_and_lose(state, scene)
    return scene.loses or sank_itself or me.rival in state.defeated


def _apply_win_and_lose(state: State, scene: ShotScene) -> None:
    """Give effect to the actions `win` and `lose`."""
    if scene.wins:
        _defeat(state, state.seats[scene.player].rival, "win")
    if scene.loses:
        _defeat(state, scene.player, "lose")


def _defeat(state: State, player: int, how: str) -> None:
    """Mark a player as defeated. If they are already, the first cause stands."""
    state.defeated = {player: how, **state.defeated}


def _give_shots(rules: ShotRules, state: State, player: int, shots: int) -> bool:
    """Make it the player's move, and return whether they have any move to make.

    They get `shots` shots, or fewer if the `limit` or the cells left to shoot allow no more.
    """
    me = state.seats[player]
    if not state.is_one_turn:
        if rules.limit is not None and rules.limit - me.moves < shots:
            shots = rules.limit - me.moves
        if rules.refuses_repeats:
            untried = rules.cell_count - state.seats[me.rival].shot.bit_count()
            if untried < shots:
                shots = untried
    state.mover = standing = state.standing(player, shots)
    return shots > 0 and (not rules.reach or state.is_one_turn or legal.can_move(rules, standing))


def _next_turn(rules: ShotRules, state: State, player: int) -> None:
    """Start the next turn in which somebody has a move, or end the game."""
    passed = 0  # A bit for each player who has passed since the last move.
    while not (state.defeated and _ends_by_defeat(rules, state, player)):
        if passed and passed.bit_count() == len(state.seats):
            _end_by_score(rules, state)
            return
        if player == 0:
            state.round += 1
        seat = state.seats[player]
        if seat.is_idle:
            passed |= 1 << player
        elif seat.skips:
            seat.skips = False
        elif rules.cases.of_turn.has_lines and _open_turn(rules, state, player):
            if state.error:
                return
        elif _give_shots(rules, state, player, _per_turn(rules, state, player)):
            return
        else:
            passed |= 1 << player
        player = (player + 1) % len(state.seats)


def _per_turn(rules: ShotRules, state: State, player: int) -> int:
    shots: int = rules.per_turn or rules.value(rules.shots.per_turn)(state.scene(player))
    return shots


def look_ahead(rules: ShotRules, state: State, player: int) -> tuple[int, Mapping[int, str]]:
    """The shots of the player's next turn, and who is defeated as it starts.

    It supposes that nothing else happens until then, and leaves the state as it is.
    """
    if rules.cases.of_turn.has_lines:
        state = state.copy()
        state.round += 1
        _open_turn(rules, state, player)
    return _per_turn(rules, state, player), state.defeated


def _open_turn(rules: ShotRules, state: State, player: int) -> bool:
    """Run `on turn`. Returns whether that has ended the turn."""
    me, before, scene = state.seats[player], state.standing(player), state.scene(player)
    try:
        answer = rules.cases.of_turn.answer(scene)
    except Overflow as overflow:
        _fail(state, overflow)
        return True
    me.variables = me.shown = scene.memory
    _log(state, entry_of(before, None, answer, (), (), 0, scene))
    _apply_win_and_lose(state, scene)
    return scene.loses or me.rival in state.defeated


def _ends_by_defeat(rules: ShotRules, state: State, next_player: int) -> bool:
    """End the game if one player is left at most. Returns whether it is over."""
    left = [player for player in range(len(state.seats)) if player not in state.defeated]
    has_last_turn = rules.equal_turns and left == [0] and next_player == 1
    if len(left) > 1 or has_last_turn:
        return False
    if left:
        _end(state, state.defeated[state.seats[left[0]].rival], left[0])
    else:
        _end(state, "both", None)
    return True


def scores(rules: ShotRules, state: State) -> tuple[int, ...]:
    score = rules.value(rules.shots.score)
    return tuple([score(state.scene(player)) for player in range(len(state.seats))])


def _end_by_score(rules: ShotRules, state: State) -> None:
    found = scores(rules, state)
    best = max(found)
    _end(state, "score", found.index(best) if found.count(best) == 1 else None)


def _end(state: State, ending: str, winner: int | None) -> None:
    state.mover, state.pending, state.ending, state.winner = None, None, ending, winner


def _fail(state: State, overflow: Overflow) -> None:
    action = overflow.action
    message = (
        f"the variable `{action.variable}` has passed the limit of {limits.DIGITS} digits, "
        "which ends the game"
    )
    _end(state, "error", None)
    state.error = RuleError.at(action.span, message)
