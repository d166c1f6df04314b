"""Words for what happens in `fleetrules play`, told from the side of the person who plays.

The functions here give lines of text and print nothing. Each works from the person's `View`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Any

from fleetrules import Game, Hint, Reply, Rules, View
from fleetrules.cli.output import Piece
from fleetrules.wording import percent, plural

Line = list[Piece]

STRUCK_NOTHING = "struck nothing"
# A list of cells is cut short after this many, so that it fits a line or two.
_LISTED = 30
# How many of the likeliest cells a hint names.
_HINTED = 5
# For each way that a game ends, what to say if the person has won and if the bot has.
_ENDINGS = {
    "defeat": ("Their fleet is defeated.", "Your fleet is defeated."),
    "win": ("You have met a rule that wins.", "The bot has met a rule that wins."),
    "lose": ("The bot has met a rule that loses.", "You have met a rule that loses."),
    "backfire": ("A backfire has defeated their fleet.", "A backfire has defeated your fleet."),
}


def _cells(names: Sequence[str]) -> str:
    rest = len(names) - _LISTED
    listed = " ".join(names[:_LISTED]) or "none"
    return f"{listed} and {rest:,} more" if rest > 0 else listed


def sightings(seen: Iterable[tuple[str, bool]]) -> list[str]:
    """Revealed cells in words, from pairs of a cell's name and whether a ship is there."""
    by_sort: dict[str, list[str]] = {"water": [], "ship": []}
    for cell, is_ship in seen:
        by_sort["ship" if is_ship else "water"].append(cell)
    return [f"{word} at {' '.join(cells)}" for word, cells in by_sort.items() if cells]


def _said(replies: Sequence[Any], move: str | None) -> str:
    """The replies in words. Revealed water is left out, since the chart shows it."""
    words = [f"{h.cell} {h.say}" if h.cell not in (None, move) else h.say for h in replies]
    ships = sightings(seen for heard in replies for seen in heard.revealed if seen.ship)
    return ", ".join(filter(None, [*words, *ships]))


def _headed(head: str, text: str) -> Line:
    return [(head, "bold"), f" - {text}" if text else ""]


def _told(received: Any) -> Iterator[Line]:
    """What the bot's move has told the person, or has given away of its own fleet."""
    yield from ([("The bot tells you: ", "bold"), text] for text in received.told)
    if exposed := sightings(received.exposed):
        yield [("The bot gives away: ", "bold"), "; ".join(exposed)]


def struck_nothing(rules: Rules, move: str, replies: Iterable[Reply]) -> bool:
    """Whether the move was with a weapon that strikes, and there was no cell for it to strike."""
    name, at, _ = move.rpartition("@")
    if not at or any(reply.event != "use" for reply in replies):
        return False
    return name.strip().casefold() in _weapons_that_strike(rules)


@lru_cache(maxsize=1)
def _weapons_that_strike(rules: Rules) -> set[str]:
    weapons = rules.to_json()["shots"]["weapons"]
    return {weapon["name"].casefold() for weapon in weapons if not weapon["scan"]}


def news(game: Game, before: View | None, after: View) -> Iterator[Line]:
    """What the game's last move has changed in the person's view, or how the game begins."""
    fired = after.fired[len(before.fired) if before else 0 :]
    received = after.received[len(before.received) if before else 0 :]
    remarks: list[str] = []
    if before:
        player, move, true_replies = game.moves[-1]
        # Both players see this at once, even where replies are held back.
        if struck_nothing(game.rules, move, true_replies):
            remarks.append(STRUCK_NOTHING)
        if player == after.player:
            replies = [heard for volley in fired if volley.moves for heard in volley.replies]
            is_alone = sum(len(volley.moves) for volley in fired) == 1
            is_one = is_alone and (len(replies) == 1 or "@" in move)
            said = _said(replies, move if is_one else None)
            parts = [said, *remarks] if is_alone else [*remarks, said]
            yield _headed(f"You: {move}", ", ".join(filter(None, parts)))
            yield from _backfire(before, after)
    for seen in (seen for seen in received if seen.move):
        effects = [event if cell == seen.move else f"{cell} {event}" for cell, event in seen.struck]
        yield _headed(f"The bot: {seen.move}", ", ".join(effects + remarks))
        yield from _told(seen)
    yield from _lost_turns(before, after)
    yield from (line for seen in received if not seen.move for line in _told(seen))
    yield from (_headed("Your turn", _said(v.replies, None)) for v in fired if not v.moves)


def _backfire(before: View, after: View) -> Iterator[Line]:
    """The damage that the person's own move has done to their fleet, if any."""
    if before.own == after.own:
        rows = zip(after.geometry.cells, before.own_chart(), after.own_chart(), strict=True)
        marks = (cell for row in rows for cell in zip(*row, strict=True))
        struck = [f"{name} {View.LEGEND[new]}" for name, old, new in marks if old != new]
        if struck:
            yield _headed("It backfires on your fleet", ", ".join(struck))


def _lost_turns(before: View | None, after: View) -> Iterator[Line]:
    """A line for each turn that was skipped between two views."""
    # Player p's turn in round r has the number 2r + p, so the first turn of a game is 2.
    last = 2 * before.round + (before.turn or 0) if before else 1
    for turn in range(last + 1, 0 if after.turn is None else 2 * after.round + after.turn):
        yield ["You lose a turn." if turn % 2 == after.player else "The bot loses a turn."]


def limited_reach(view: View) -> list[str] | None:
    """The cells at which a plain shot may go, or None if the rules do not limit them."""
    reach = view.reach
    return None if reach == view.untried or len(reach) == len(view.geometry.colours) else reach


def resources(view: View) -> Iterator[Line]:
    """The person's variables and movable ships, and any limits on where they may aim."""
    if variables := view.variables:
        values = (
            f"{name} = {_cells(value) if isinstance(value, tuple) else str(value).lower()}"
            for name, value in variables.items()
        )
        yield [f"Round {view.round}: {', '.join(values)}"]
    if view.ship_moves:
        yield [f"Your ships: {', '.join(f'{s.kind} on {s.cells[0]}' for s in view.own.ships)}"]
    if (reach := limited_reach(view)) is not None:
        yield [f"A shot may go to: {_cells(reach)}"]
    for name in view.weapons:
        aims = [move.removeprefix(f"{name}@") for move in view.moves_with(name)]
        if not set(aims).issuperset(view.untried):
            yield [f"{name} may be aimed at: {_cells(aims)}"]


def advice(hint: Hint) -> Iterator[Line]:
    yield ["Try ", (str(hint.move), "bold"), "."]
    if best := nlargest(_HINTED, hint.chances, key=hint.chances.__getitem__):
        chances = ", ".join(f"{cell} {percent(hint.chances[cell])}%" for cell in best)
        yield [f"The likeliest cells, as an estimate: {chances}"]


def prompt(view: View) -> str:
    """The prompt for a move, with the shots, weapons and moves that are left.

    A weapon without `uses` gets no number, since a variable may still limit it.
    """
    tools = (view.weapons | view.ship_moves).items()
    left = [name if uses is None else f"{name} ({uses})" for name, uses in tools]
    return f"Your move ({'; '.join([plural(view.shots_left, 'shot'), *left])}): "


def ending(game: Game, person: int) -> Iterator[Line]:
    if game.ending == "error":
        yield ["The game has ended in an error."]
        return
    if game.ending == "score":
        mine, theirs = game.scores[person], game.scores[1 - person]
        yield [f"Neither side has a move left. Your score is {mine}, and the bot's is {theirs}."]
    elif game.ending in _ENDINGS:
        if_won, if_lost = _ENDINGS[game.ending]
        yield [if_won if game.winner == person else if_lost]
    else:
        yield ["Both sides are defeated."]
    results = {None: "It is a draw.", person: "You win!"}
    yield [(results.get(game.winner, "The bot wins."), "bold")]
