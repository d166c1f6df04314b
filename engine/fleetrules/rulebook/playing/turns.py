"""Tells the course of a turn: who plays, at whom, with how many shots, and where those may go."""

from collections.abc import Iterator

from fleetrules.english.groups import Group
from fleetrules.english.phrases import capitalised, counted, in_words, players_named
from fleetrules.english.simplifying import is_never
from fleetrules.language.players import filled
from fleetrules.model import terms as t
from fleetrules.model.line_order import tried
from fleetrules.model.terms import Const, Term
from fleetrules.model.words import CELL_EVENTS
from fleetrules.rulebook.book import Item
from fleetrules.rulebook.players import by_player
from fleetrules.rulebook.playing.actions import Openings, cases_of, told
from fleetrules.rulebook.playing.voice import SAME_NAMES, Voice

_TARGETS = {
    "chosen": (
        "For each shot you choose one rival, who is then the enemy, and name a cell of their sea."
    ),
    "next": "Your shots go to the next rival in the order of play, who is then the enemy.",
    "all": (
        "Each shot goes to the same cell of every rival's sea, and each of them in turn answers it "
        "as the enemy. A sea where it would not be allowed is passed over."
    ),
}
_AGAIN = "You may fire at a cell that has been shot already."
_REPEATS = {
    "refuse": "You may not fire at a cell that has been shot already.",
    "miss": f"{_AGAIN} That does no damage, and is answered as a miss.",
    "echo": (
        f"{_AGAIN} That does no damage, and is answered by what is there now: as a miss, a hit or "
        "a sinking."
    ),
    "damage": (
        f"{_AGAIN} That is answered like any other shot, and each shot at a ship counts as one "
        "more hit on it."
    ),
}
_HELD = "You make all the moves of your turn before any shot is answered."
_ANNOUNCEMENTS = {
    "each": "Each shot is answered at once.",
    "after": f"{_HELD} Then you hear the reply to each, in the order in which you fired.",
    "totals": f"{_HELD} Then you hear all the replies, but not which shot got which.",
}


def items(voice: Voice) -> Iterator[Item]:
    shots = voice.shots
    yield from _players(voice)
    turn = cases_of(voice, tried(shots, "turn"))
    if any(turn):
        openings = Openings("As your turn begins", "As your turn begins, if {},")
        yield Item("on turn", told(voice, turn, openings))
    yield Item("per_turn", _shots_a_turn(voice))
    reach = shots.reach and voice.simple(shots.reach)
    if reach and is_never(reach):
        yield Item("reach", "You cannot fire a plain shot.")
    elif reach and not (isinstance(reach, Const) and reach.value == voice.ruleset.topology.full):
        text = f"A shot may go only to a cell {voice.speaker.say(reach):at}."
        yield Item("reach", f"{text} {SAME_NAMES}" if reach.reads & t.Reads.OWN else text)
    else:
        yield Item("reach", "The whole of the enemy's sea is within reach.", is_usual=True)
    yield Item("repeat", _repeats(voice), is_usual=shots.repeat == "refuse")
    text = _ANNOUNCEMENTS[shots.announce]
    if shots.announce != "each":
        text += " Nobody wins before that, but a cell counts as shot as soon as you fire at it."
    of_cells = (line for line in voice.lines if line.event in CELL_EVENTS)
    if shots.announce != "each" and any(
        each.variable for line in of_cells for each in line.actions
    ):
        text += " What a reply changes of the things you keep track of shows only then."
    yield Item("announce", text, is_usual=shots.announce == "each")
    text = "A move that is not allowed costs nothing: you choose another."
    yield Item("refusals", text, is_usual=True)
    if shots.limit is not None:
        moves = counted(shots.limit, "move" if voice.tools else "shot")
        yield Item(
            "limit", f"Each player has {moves} in the whole game.", subject="a limit on moves"
        )


def _players(voice: Voice) -> Iterator[Item]:
    shots = voice.shots
    text = f"{capitalised(in_words(shots.players))} players take turns, and the first begins."
    yield Item("players", text, is_usual=voice.is_for_two)
    if shots.teams < shots.players:
        teams = (players_named(shots.members_of(n)) for n in range(shots.teams))
        text = f"There are {in_words(shots.teams)} teams: {' against '.join(teams)}."
        text += " Your rivals are the players of other teams who are not out."
        yield Item("teams", f"{text} You do not see your teammates' fleets.")
    elif not voice.is_for_two:
        yield Item("teams", "Your rivals are all the other players who are not out.", is_usual=True)
    if voice.is_for_two and shots.target == "chosen":
        text = "To fire a shot, you name a cell of your opponent's sea, where the enemy ships lie."
        yield Item("target", text, is_usual=True)
    else:
        yield Item("target", _TARGETS[shots.target])


def _shots_a_turn(voice: Voice) -> str:
    per_turn, topology = voice.shots.per_turn, voice.ruleset.topology
    groups = by_player(
        _shots(voice, voice.simple(filled(per_turn, player, topology)))
        for player in range(voice.shots.players)
    )
    if len(groups) == 1:
        text = f"Each turn you fire {next(iter(groups))}."
    else:
        text = " ".join(
            f"If you are {'one of ' if who.is_plural else ''}{who}, each turn you fire {words}."
            for words, who in groups.items()
        )
    if per_turn.reads & ~t.Reads.PLAYER:
        text += " That number is fixed as the turn begins."
    return text


def _shots(voice: Voice, number: Term) -> str:
    """A number of shots, as what "you fire"."""
    match number:
        case Const():
            return counted(max(number.value, 0), "shot")
        case t.If(test=test, then=Const() as then, otherwise=otherwise):
            when = voice.speaker.say(test).text
            return f"{_shots(voice, then)} if {when}, and otherwise {_shots(voice, otherwise)}"
        case t.Fold(_, "sum", Const(value=each), (loop,)) if each > 0:
            return f"{counted(each, 'shot')} for {Group(voice.speaker, loop).each()}"
        case t.Arithmetic(_, ("+",), (first, Const(value=more))) if more > 0 and not isinstance(
            first, t.If
        ):
            return f"{_shots(voice, first)}, and {in_words(more)} more"
    return f"as many shots as {voice.speaker.say(number).text}"


def _repeats(voice: Voice) -> str:
    repeat = voice.shots.repeat
    text = _REPEATS[repeat]
    if repeat == "damage" and voice.has_action("shoot again"):
        text += " Only a first hit on a cell of a ship can earn another shot."
    words = {action.word for line in voice.lines for action in line.actions}
    if repeat in ("miss", "echo") and words - {"say", "reveal", "skip turn"}:
        text += " You hear and see what it brings, and can lose a turn by it, but no more."
    return text
