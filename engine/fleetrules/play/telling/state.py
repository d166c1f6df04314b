"""Makes `View.state`: short sentences on how things stand for one player."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fleetrules.model.terms import Type
from fleetrules.wording import plural

if TYPE_CHECKING:
    from fleetrules.play.view import View


def state_of(view: "View") -> list[str]:
    return [f"Round {view.round:,}.", *_course(view), *_variables(view)]


def _course(view: "View") -> Iterator[str]:
    rules = view._rules
    if view.turn is None:
        yield "The game is over."
    elif view.player in view.out:
        yield "You are out."
    else:
        if rules.equal_turns and view._own_notes.is_last_turn:
            yield "This is the last turn of the game."
        if rules.limit is not None:
            left = rules.limit - view._own_notes.moves_made
            yield f"You have {plural(left, 'move') if left else 'no moves'} left in the game."
        if view._pending:
            yield "The replies come when your turn ends."


def _variables(view: "View") -> Iterator[str]:
    for variable in view._rules.shots.variables:
        narrator, value = view._narrator(), view._standing.variables[variable.name]
        if variable.sort is Type.PLACE:
            shown = narrator.cells(value) if value else "nowhere"
        elif variable.sort is Type.TRUTH:
            shown = "yes" if value else "no"
        else:
            shown = f"{value:,}"
        yield f"{narrator.title(variable.name)}: {shown}."
