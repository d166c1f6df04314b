"""The course of a game. `apply` takes a state and a move to events, each naming who sees it.

The referee, `shoot`, a rule file's tests, `diff` and the bots' guesses all come through here, or
through the `Lines` that this runs.
"""

from collections.abc import Iterable, Sequence

from fleetrules import limits
from fleetrules.compile.placements import Placement
from fleetrules.errors import MoveError, RuleError
from fleetrules.play import legal
from fleetrules.play.actions import Overflow
from fleetrules.play.history import items
from fleetrules.play.moving import Effects, made, received
from fleetrules.play.replies import (
    NOTHING_STRUCK,
    Heard,
    Received,
    Reply,
    Volley,
    heard,
    quick_tuple,
)
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.sea import Sea, ShipAtSea
from fleetrules.play.shot_rules import Aim, ShotRules
from fleetrules.play.state import REFEREE, Answered, Attempt, Event, Made, Player, State, Suffered

# Its events but the answer, its effects, and its volley if it cannot have won and if it may have.
_KeptMiss = tuple[tuple[Event, ...], Effects, list[Volley]]


def fresh_sea(fleet: Iterable[Placement]) -> Sea:
    return Sea.of(map(ShipAtSea, fleet))


def start(
    rules: ShotRules, first: Sea, second: Sea, is_one_turn: bool = False, is_solo: bool = False
) -> tuple[State, list[Event]]:
    variables = {var.name: var.first for var in rules.shots.variables}
    players = Player(first, variables, variables, {}), Player(second, variables, variables, {})
    players[1].skips = players[1].is_idle = is_solo
    state = State(players, is_one_turn)
    events: list[Event] = []
    if is_one_turn:
        state.round = state.shots_left = 1
        _open_turn(rules, state, 0, events)
    else:
        _next_turn(rules, state, 0, events)
    return state, events


def apply(rules: ShotRules, state: State, aim: Aim, before: Standing | None = None) -> list[Event]:
    """Make a move for the player whose turn it is. If it is refused, nothing changes.

    If a variable overflows, the game is over and `state.error` says so. `before` is that player's
    standing, if the caller has it at hand.
    """
    if (turn := state.turn) is None:
        raise MoveError("the game is over")
    me, other, before = state.players[turn], state.players[1 - turn], before or state.standing(turn)
    if reason := legal.refusal(rules, before, aim):
        raise MoveError(reason)
    kept, key = rules.misses, None
    # `defeat` is tested after a player's first move, whatever that is.
    if kept is not None and me.moves and not aim.tool and aim.cell not in other.sea.at:
        key = turn, aim.cell, before.shot >> aim.cell & 1
        if key in kept:
            return _miss_again(rules, state, aim, before, kept[key])
    scene = ShotScene(before, other.sea)
    try:
        effects = made(rules, scene, aim, me.variables)
    except Overflow as overflow:
        _fail(state, overflow)
        return [Made(REFEREE, turn, aim.text, [], 0, me.variables, Received(None))]
    replies, struck, seen, earned, skips, _ = effects
    me.sea, other.sea, me.variables = scene.home, scene.target, scene.memory
    me.moves += 1
    me.skips |= skips
    if aim.tool and rules.tools[aim.tool].uses is not None:
        me.used = {**me.used, aim.tool: me.used.get(aim.tool, 0) + 1}
    is_decisive = _judge(rules, state, turn, scene, effects)

    state.pending = state.pending, aim.text
    state.held = state.held, (aim, before, struck, replies)
    at_once = rules.announce == "each"
    if at_once:
        me.shown = me.variables
    # A salvo is fired to its end, or its end would tell which shot was the last hit.
    _spend(rules, state, turn, earned, ends_turn=is_decisive and at_once)

    events: list[Event] = [
        quick_tuple(Made, (REFEREE, turn, aim.text, replies, earned, me.variables, seen)),
        quick_tuple(Suffered, (1 - turn, seen, scene.backfired, aim.steps > 0)),
    ]
    if kept is not None and key:
        answers = (_as_heard(rules, aim, replies, False, wins, True) for wins in (False, True))
        kept[key] = tuple(events), effects, [Volley((aim.text,), each) for each in answers]
    if state.shots_left:
        if at_once:
            events.append(_announce(rules, state, turn, may_win=False))
        return events
    # Whether a reply may have been a winning one shows only once the next turn has begun.
    me.shown = me.variables
    later: list[Event] = []
    _next_turn(rules, state, 1 - turn, later)
    may_win = may_have_won(rules, state.turn, state.winner, turn)
    events.append(_announce(rules, state, turn, may_win))
    return events + later


def _miss_again(
    rules: ShotRules, state: State, aim: Aim, before: Standing, kept: _KeptMiss
) -> list[Event]:
    """See misses.py."""
    (shown, effects, volleys), turn = kept, before.player
    me, other = state.players[turn], state.players[1 - turn]
    other.sea = other.sea.struck(aim.cell, rules.lines.sinks)
    me.moves += 1
    me.skips |= effects.skips
    _spend(rules, state, turn, effects.earned, other.defeated is not None)
    later: list[Event] = []
    may_win = False
    if not state.shots_left:
        _next_turn(rules, state, 1 - turn, later)
        may_win = may_have_won(rules, state.turn, state.winner, turn)
    volley = volleys[may_win]
    attempt = quick_tuple(Attempt, (aim, before, effects.struck, volley.replies))
    return [*shown, quick_tuple(Answered, (turn, volley, (attempt,), [])), *later]


def _spend(rules: ShotRules, state: State, turn: int, earned: int, ends_turn: bool) -> None:
    if not state.is_one_turn:
        left = 0 if ends_turn else state.shots_left - 1 + earned
        state.shots_left = left and _allowed(rules, state, turn, left)


def may_have_won(rules: ShotRules, turn: int | None, winner: int | None, player: int) -> bool:
    """Whether, for all that the player can tell, their last volley defeated the other fleet."""
    if turn is None:
        return winner != 1 - player
    return rules.equal_turns and (player, turn) == (0, 1)


def _judge(rules: ShotRules, state: State, turn: int, scene: ShotScene, effects: Effects) -> bool:
    """Mark whom the move has defeated. Gives whether that ends the turn."""
    me, other = state.players[turn], state.players[1 - turn]
    may_have_changed = not rules.defeat_needs_a_hit or me.moves == 1
    if effects.defeats or (may_have_changed and rules.lines.is_defeated(scene)):
        other.defeated = other.defeated or "defeat"
    sank_itself = False
    if scene.backfired and not me.defeated and rules.lines.is_defeated(state.scene(1 - turn)):
        me.defeated, sank_itself = "backfire", True
    return _verdicts(me, other, scene) or sank_itself


def _verdicts(me: Player, other: Player, scene: ShotScene) -> bool:
    if scene.wins:
        other.defeated = other.defeated or "win"
    if scene.loses:
        me.defeated = me.defeated or "lose"
    return scene.loses or other.defeated is not None


def _allowed(rules: ShotRules, state: State, turn: int, shots: int) -> int:
    """So many shots, as far as the limit and the board leave any."""
    if rules.limit is not None and (left := rules.limit - state.players[turn].moves) < shots:
        shots = left
    if rules.refuses:
        shots = min(shots, (rules.topology.full ^ state.players[1 - turn].sea.shot).bit_count())
    if shots <= 0 or (rules.reach and not legal.can_move(rules, state.standing(turn))):
        return 0
    return shots


def _announce(rules: ShotRules, state: State, turn: int, may_win: bool) -> Answered:
    held, moves = items(state.held), tuple(items(state.pending))
    state.held = state.pending = None
    hides, attempts = rules.announce == "totals", []
    said: list[Heard] = []
    for aim, before, struck, replies in held:
        is_alone = len(held) == len(struck) == 1
        answers = _as_heard(rules, aim, replies, hides, may_win, is_alone)
        attempts.append(quick_tuple(Attempt, (aim, before, struck, None if hides else answers)))
        said += answers
    if hides:
        said.sort(key=lambda reply: (reply.cell or "", reply.say, reply.revealed))
    volley = quick_tuple(Volley, (moves, tuple(said)))
    return quick_tuple(Answered, (turn, volley, tuple(attempts), []))


def _as_heard(
    rules: ShotRules, aim: Aim, replies: Sequence[Reply], hides: bool, may_win: bool, is_alone: bool
) -> tuple[Heard, ...]:
    answers = []
    for cell, event, say, revealed, _, _ in replies:
        if event in ("scan", "use"):
            answers.append(heard(aim.text, say, revealed, NOTHING_STRUCK))
        else:
            meaning = rules.meanings.of(say, may_win, is_alone)
            answers.append(heard(None if hides else cell, say, revealed, meaning))
    return tuple(answers)


def _next_turn(rules: ShotRules, state: State, turn: int, events: list[Event]) -> None:
    """Start the next turn in which somebody has a move, or end the game."""
    first, second = players = state.players
    passed = 0  # A bit for each player.
    while True:
        if first.defeated or (second.defeated and not (turn == 1 and rules.equal_turns)):
            ending = (
                "both" if first.defeated and second.defeated else first.defeated or second.defeated
            )
            return _end(state, ending, bool(second.defeated), bool(first.defeated))
        if passed == 0b11:
            return _end(state, "score", *scores(rules, state))
        state.turn = turn
        state.round += turn == 0
        player = players[turn]
        if player.skips:
            player.skips = player.is_idle
            passed |= player.is_idle << turn
        elif rules.lines.has_turn_lines and _open_turn(rules, state, turn, events):
            if state.error:
                return None
        elif shots := _allowed(rules, state, turn, rules.per_turn or _per_turn(rules, state, turn)):
            state.shots_left = shots
            return None
        else:
            passed |= 1 << turn
        turn = 1 - turn


def _per_turn(rules: ShotRules, state: State, turn: int) -> int:
    shots: int = rules.value(rules.shots.per_turn)(state.scene(turn))
    return shots


def _open_turn(rules: ShotRules, state: State, turn: int, events: list[Event]) -> bool:
    """Run `on turn`. Gives whether that has ended the turn."""
    me, before, scene = state.players[turn], state.standing(turn), state.scene(turn)
    try:
        rules.lines.begin_turn(scene)
    except Overflow as overflow:
        _fail(state, overflow)
        return True
    me.variables = me.shown = scene.memory
    if scene.said or scene.revealed:
        revealed = rules.sightings(scene.revealed, scene.occupied)
        replies = (heard(None, "".join(scene.said), revealed, NOTHING_STRUCK),)
        attempt = Attempt(None, before, (), replies)
        events.append(Answered(turn, Volley((), replies), (attempt,), []))
    if scene.told or scene.exposed:
        events.append(
            Suffered(1 - turn, received(rules, scene, None, (), me.sea.occupied), 0, False)
        )
    return _verdicts(me, state.players[1 - turn], scene)


def scores(rules: ShotRules, state: State) -> tuple[int, int]:
    score = rules.value(rules.shots.score)
    return score(state.scene(0)), score(state.scene(1))


def _end(state: State, ending: str | None, first: int, second: int) -> None:
    state.turn, state.shots_left, state.ending = None, 0, ending
    state.winner = None if first == second else int(second > first)


def _fail(state: State, overflow: Overflow) -> None:
    action = overflow.action
    message = (
        f"the variable `{action.variable}` has passed the limit of {limits.DIGITS} digits, "
        "which ends the game"
    )
    _end(state, "error", 0, 0)
    state.error = RuleError.at(action.span, message)
