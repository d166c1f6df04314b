"""Tells how a game ends, and who has won it."""

from collections.abc import Iterator
from dataclasses import replace

from fleetrules.english.groups import Group
from fleetrules.english.phrases import counted
from fleetrules.english.simplifying import is_never
from fleetrules.model import terms as t
from fleetrules.model.terms import Const, Term
from fleetrules.model.words import DEFAULTS
from fleetrules.rulebook.book import Item
from fleetrules.rulebook.playing.voice import Voice


def items(voice: Voice) -> Iterator[Item]:
    shots, defeat = voice.shots, voice.simple(voice.shots.defeat)
    yield Item("defeat", _defeat(voice, defeat))
    if not voice.is_for_two:
        last = "team with a player" if shots.teams < shots.players else "player"
        yield Item("last left", f"The last {last} who is not out wins.")
    if voice.has_action("backfire") or voice.has_action("lose"):
        text = "If one move defeats both of you" if voice.is_for_two else "If nobody is left"
        yield Item("both", f"{text}, the game is a draw.", is_explanation=True)
    if voice.has_action("backfire"):
        yield Item(
            "backfire",
            "Being struck in your own sea can defeat you, as the enemy's shots can.",
            is_explanation=True,
        )
    if shots.equal_turns:
        text = (
            "If the first player defeats the second, the second still gets a last turn. If they "
            "defeat the first player in it, the game is a draw."
        )
        yield Item("equal_turns", text, subject="a last turn for the second player")
    # A game is likely to come to the score only if the shots can run out, or no fleet may lose.
    is_default = shots.score.span.text == DEFAULTS["score"]
    is_usual = is_default and shots.limit is None and not (shots.reach or is_never(defeat))
    yield replace(_passing(voice), is_usual=is_usual, is_explanation=True)
    yield Item("score", _score(voice), is_usual=is_usual)


def _defeat(voice: Voice, defeat: Term) -> str:
    if is_never(defeat):
        return "Sinking ships does not end the game."
    when = (
        "after any move" if isinstance(defeat, Const) else f"when {voice.speaker.say(defeat).text}"
    )
    return f"You win {when}." if voice.is_for_two else f"A rival is defeated, and out, {when}."


def _score(voice: Voice) -> str:
    match voice.simple(voice.shots.score):
        case t.Fold(_, "sum", Const(value=points), (loop,)) if points > 0:
            score = f"{counted(points, 'point')} for {Group(voice.speaker, loop).each()}"
        case number:
            score = voice.speaker.say(number).text
    return f"You score {score}."


def _passing(voice: Voice) -> Item:
    text = "A player who has no move to make passes. If "
    if voice.is_for_two:
        text += "both pass in a row, the higher score wins, and equal scores are a draw."
        return Item("passing", text)
    is_in_teams = voice.shots.teams < voice.shots.players
    text += (
        f"all who are left pass in a row, the {'team' if is_in_teams else 'one'} among them with "
        "the highest score wins, and a tie is a draw. You score against each rival, out or not"
    )
    return Item("passing among more", f"{text}, for your team." if is_in_teams else f"{text}.")
