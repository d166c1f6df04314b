"""Makes `View.state`: short sentences on how things stand for one player."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fleetrules.model.terms import Type
from fleetrules.play.observing.cell_notes import OwnNotes
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.wording import plural

if TYPE_CHECKING:
    from fleetrules.play.telling.speaker import Speaker


def state_of(
    speaker: "Speaker", standing: Standing, notes: OwnNotes, is_waiting: bool
) -> list[str]:
    """The sentences. `is_waiting` says that replies to the player's moves are held back."""
    return [*_course(speaker.rules, standing, notes, is_waiting), *_variables(speaker, standing)]


def _course(
    rules: ShotRules, standing: Standing, notes: OwnNotes, is_waiting: bool
) -> Iterator[str]:
    yield f"Round {standing.round:,}."
    if notes.is_over:
        yield "The game is over."
    elif standing.player in notes.out:
        yield "You are out."
    else:
        if notes.is_last_turn:
            yield "This is the last turn of the game."
        if rules.limit is not None:
            left = rules.limit - notes.moves_made
            yield f"You have {plural(left, 'move') if left else 'no moves'} left in the game."
        if is_waiting:
            yield "The replies come when your turn ends."


def _variables(speaker: "Speaker", standing: Standing) -> Iterator[str]:
    for variable in speaker.rules.shots.variables:
        value = standing.variables[variable.name]
        if variable.sort is Type.PLACE:
            shown = speaker.cells(value) if value else "nowhere"
        elif variable.sort is Type.TRUTH:
            shown = "yes" if value else "no"
        else:
            shown = f"{value:,}"
        yield f"{speaker.title(variable.name)}: {shown}."
