"""Runs a game turn by turn: `start` begins it, and `play` or `resign` takes it one move further.

The referee, `shoot`, a rule file's tests, `diff` and the bots' trials all come through here, so a
move means the same to all of them.
"""

from collections.abc import Mapping, Sequence

from fleetrules.errors import MoveError
from fleetrules.language.evaluate import cells_of
from fleetrules.play import endings, legal, rivals
from fleetrules.play.actions import Overflow
from fleetrules.play.dice import Dice
from fleetrules.play.links import link
from fleetrules.play.log import Entry, LinkedList, Move, Resignation
from fleetrules.play.moves import entry_of, play_out, shown_after
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.ships import Fleet
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Seat, State


def seated(rules: ShotRules, fleets: Sequence[Fleet], dice: Dice | None = None) -> State:
    """A game that has not begun, with a fleet for each player. Its rolls come from `dice`."""
    variables = rules.first_variables
    seats = [
        Seat(others, others[0], ships, cells_of(ships), 0, variables, variables, {})
        for ships, others in zip(fleets, rules.rivals, strict=True)
    ]
    return State(seats, (dice or Dice()) if rules.has_dice else None, rules.has_onlookers)


def one_on_one(
    rules: ShotRules, player: int, own: Fleet, rival: int, hidden: Fleet, dice: Dice | None
) -> State:
    """A game of one turn that never ends, in which all but a player and one rival are out."""
    fleets: list[Fleet] = [()] * rules.shots.players
    fleets[player], fleets[rival] = own, hidden
    state = seated(rules, fleets, dice)
    if rules.has_onlookers:
        state.put_out(set(range(len(fleets))) - {player, rival})
    state.is_one_turn, state.round = True, 1
    return state


def start(rules: ShotRules, state: State, player: int = 0) -> None:
    """Begin the first turn of a state that `seated` or `one_on_one` has made."""
    if state.is_one_turn:
        _open_turn(rules, state, player)
        state.mover = None if state.error else state.standing(player, 1)
    else:
        _next_turn(rules, state, player)


def play(rules: ShotRules, state: State, move: Move) -> Entry:
    """Make a move for the player whose turn it is, and log it. If it is refused, nothing changes.

    If a variable overflows, the game is over and `state.error` says so. If the state's dice are
    given outcomes that do not fit, it raises WrongRolls, and the state is of no more use.
    """
    if (before := state.mover) is None:
        raise MoveError("the game is over")
    further: Sequence[Standing] = ()
    if rules.has_onlookers or move.target is not None:
        move, (before, *further) = rivals.under_fire(rules, before, move)
    elif reason := legal.refusal(rules, before, move):
        raise MoveError(reason)
    player = before.player
    me, rival = state.seats[player], state.seats[before.rival]
    state.moves += 1
    if state.dice:
        state.dice.begin_move()

    # This repeats `State.scene_for` for speed: the call would add a fiftieth to a plain move.
    scene = ShotScene(before, rival.ships, rival.occupied, rival.variables, state.dice)
    try:
        entry = play_out(rules, before, scene, move, me.variables)
        last = scene
        if further:
            entry, last = _play_further(rules, state, entry, scene, further)
    except Overflow as overflow:
        entry = Entry(before, move, None, (), (), 0, me.variables, has_failed=True)
        entry.number, state.log = state.moves, link((state.log, entry))
        endings.end_in_error(state, overflow)
        return entry
    entry.number, state.log = state.moves, link((state.log, entry))

    # The state takes over what the move did to the scene.
    rival.ships, rival.shot, me.variables = scene.ships, scene.shot, last.memory
    me.moves += 1
    if move.tool:
        me.used = {**me.used, move.tool: me.used.get(move.tool, 0) + 1}
    if move.steps or entry.changes:
        me.ships, me.occupied, me.shot = last.own, cells_of(last.own), last.own_shot
    # `defeat` was tested after each hit. Without one, it can newly hold only at the first move at a
    # sea, or if it reads more than the ships under fire. So most moves have no results to apply.
    retests = rules.defeat_reads_more or me.moves == 1 or not before.shot or further != ()
    is_decisive = False
    if retests or last.is_eventful:
        is_decisive = _apply_results(rules, state, last, entry, retests)

    # What the move has changed shows at once, unless replies are held back.
    if not rules.holds_replies:
        me.shown = me.variables
        if state.defeated and rules.has_onlookers and not state.is_one_turn:
            endings.put_out_the_defeated(state)
            entry.beaten = state.out
    elif move.tool in rules.abilities:
        outcomes = state.dice.latest if state.dice else ()
        me.shown = shown_after(rules, state.scene_for(before), move, outcomes)

    # The turn goes on if a shot is left, and a move to spend it on.
    if state.is_one_turn:
        shots = 1
    elif is_decisive and not rules.holds_replies:
        # A salvo is fired to its end, or its end would tell which shot was the last hit.
        shots = 0
    else:
        shots = before.shots_left - 1 + entry.earned
    if shots and _give_shots(rules, state, player, shots):
        if rules.holds_replies:
            entry.releases, state.pending = None, link((state.pending, move))
        return entry

    # The turn is over.
    if rules.holds_replies:
        entry.releases = _held_entries(state.log, state.pending)
        me.shown, state.pending = me.variables, None
    _next_turn(rules, state, (player + 1) % len(state.seats))
    # Whether a reply may have been a winning one shows only once the next turn has begun.
    if rules.has_onlookers:
        entry.beaten = state.out
    elif (state.mover is None or rules.equal_turns) and endings.may_have_won(
        rules, state.turn, state.winner, player
    ):
        entry.beaten = 1 << before.rival
    return entry


def fire(rules: ShotRules, state: State, move: Move) -> Entry:
    """The same as `play`, but it raises the error if the move ends the game in one."""
    entry = play(rules, state, move)
    if state.error:
        raise state.error
    return entry


def resign(rules: ShotRules, state: State, player: int) -> Entry:
    """Put a player out at their own wish, in or out of turn, and log it.

    The turn in progress goes on if it can. If not, any replies that it has held back are given now.
    Errors are as for `play`.
    """
    if (mover := state.mover) is None:
        raise MoveError("the game is over")
    if state.out >> player & 1:
        raise MoveError(f"player {player} is out already")
    state.moves += 1
    if state.dice:
        state.dice.begin_move()
    variables = state.seats[player].variables
    entry = Resignation(state.standing(player), None, None, (), (), 0, variables)
    entry.number, state.log = state.moves, link((state.log, entry))

    held = _held_entries(state.log, state.pending)
    is_over = endings.ends_by_resignation(rules, state, player)
    is_anothers_turn = not is_over and player != mover.player
    if is_anothers_turn and _give_shots(rules, state, mover.player, mover.shots_left):
        return entry

    # The turn is over.
    seat = state.seats[mover.player]
    entry.releases, seat.shown, state.pending = held, seat.variables, None
    if is_over:
        # The held moves may have defeated any fleet, although that no longer counts.
        entry.beaten = (1 << len(state.seats)) - 1
    else:
        _next_turn(rules, state, (mover.player + 1) % len(state.seats))
        entry.beaten = state.out
    return entry


def _held_entries(log: LinkedList, pending: LinkedList) -> list[Entry]:
    """The entries of the pending moves, oldest first. They are the last held ones in the log."""
    held = []
    while log and pending:
        log, entry = log
        if entry.releases is None:
            held.append(entry)
            pending = pending[0]
    held.reverse()
    return held


def _play_further(
    rules: ShotRules, state: State, first: Entry, scene: ShotScene, further: Sequence[Standing]
) -> tuple[Entry, ShotScene]:
    """Play a move at the seas after the first. Returns the entry for all, and the last scene."""
    assert first.move
    parts, scenes = [], [scene]
    for before in further:
        earlier, scene = scene, state.scene_for(before)
        parts.append(play_out(rules, before, scene, first.move, earlier.memory, earlier))
        scenes.append(scene)
    # Only now is it sure that no variable overflows.
    for before, played in zip(further, scenes[1:], strict=True):
        seat = state.seats[before.rival]
        seat.ships, seat.shot = played.ships, played.shot
    earned = max(part.earned for part in (first, *parts))
    whole = entry_of(
        first.before, first.move, first.opening, first.cells, first.answers, earned, scene
    )
    whole.ships, whole.further = first.ships, parts
    return whole, scene


def _apply_results(
    rules: ShotRules, state: State, scene: ShotScene, entry: Entry, retests: bool
) -> bool:
    """Mark who is defeated by the move, or loses a turn. Returns whether that ends the turn.

    With `retests`, `defeat` is tested once more even if no hit has met it.
    """
    player = scene.player
    me, sank_itself = state.seats[player], False
    for part in entry.parts if entry.further else (entry,):
        rival, defeats = part.before.rival, False
        for answer in (part.opening, *part.answers) if part.opening else part.answers:
            if answer.skip:
                me.skips = True
            if answer.event == "defeat":
                defeats = True
        if retests and not defeats:
            at_its_sea = state.scene(player, rival) if entry.further else scene
            defeats = rules.cases.is_defeated(at_its_sea)
        if defeats:
            endings.defeat(state, rival, "defeat")
        if entry.backfired and player not in state.defeated:
            sank_itself = rules.cases.is_defeated(state.scene(rival, player))
            if sank_itself:
                endings.defeat(state, player, "backfire")
    if scene.wins or scene.loses:
        endings.apply_win_and_lose(state, scene)
    if not state.defeated:
        return False
    return scene.loses or sank_itself or state.defeated.keys() >= set(me.rivals)


def _give_shots(rules: ShotRules, state: State, player: int, shots: int) -> bool:
    """Make it the player's move, and return whether they have any move to make.

    They get `shots` shots, or fewer if the `limit` or the cells left to shoot allow no more.
    """
    me = state.seats[player]
    if not state.is_one_turn:
        if rules.limit is not None and rules.limit - me.moves < shots:
            shots = rules.limit - me.moves
        if rules.refuses_repeats:
            if not rules.has_onlookers:
                possible = rules.cell_count - state.seats[me.rival].shot.bit_count()
            else:
                possible = rivals.shots_possible(rules, map(state.seats.__getitem__, me.rivals))
            if possible < shots:
                shots = possible
    state.mover = standing = state.standing(player, shots)
    return shots > 0 and (not rules.reach or state.is_one_turn or rivals.can_move(rules, standing))


def _next_turn(rules: ShotRules, state: State, player: int) -> None:
    """Start the next turn in which somebody has a move, or end the game."""
    passed = 0  # A bit for each player who has passed since the last move.
    while not (state.defeated and endings.ends_by_defeat(rules, state, player)):
        if passed and (passed | state.out).bit_count() == len(state.seats):
            endings.end_by_score(rules, state)
            return
        if player == 0:
            state.round += 1
        seat = state.seats[player]
        if seat.is_idle:
            passed |= 1 << player
        elif seat.skips:
            seat.skips = False
            endings.log_ruling(state, "lost_turn", player)
        elif rules.cases.of_turn.has_lines and _open_turn(rules, state, player):
            if state.error:
                return
        elif _give_shots(rules, state, player, rules.per_turn or _per_turn(rules, state, player)):
            return
        else:
            passed |= 1 << player
            endings.log_ruling(state, "pass", player)
        player = (player + 1) % len(state.seats)


def _per_turn(rules: ShotRules, state: State, player: int) -> int:
    shots: int = rules.value(rules.shots.per_turn)(state.scene(player))
    return shots


def look_ahead(rules: ShotRules, state: State, player: int) -> tuple[int, Mapping[int, str]]:
    """The shots of the player's next turn, and who is defeated as it starts.

    It supposes that nothing else happens until then, and leaves the state as it is.
    """
    if rules.cases.of_turn.has_lines:
        state = state.copy()
        state.round += 1
        _open_turn(rules, state, player)
    return rules.per_turn or _per_turn(rules, state, player), state.defeated


def _open_turn(rules: ShotRules, state: State, player: int) -> bool:
    """Run `on turn`. Returns whether that has ended the turn."""
    me, before, scene = state.seats[player], state.standing(player), state.scene(player)
    try:
        answer = rules.cases.of_turn.answer(scene)
    except Overflow as overflow:
        endings.end_in_error(state, overflow)
        return True
    me.variables = me.shown = scene.memory
    me.ships, me.shot = scene.own, scene.own_shot
    entry = entry_of(before, None, answer, (), (), 0, scene)
    entry.number, state.log = state.moves, link((state.log, entry))
    endings.apply_win_and_lose(state, scene)
    return scene.wins or scene.loses
