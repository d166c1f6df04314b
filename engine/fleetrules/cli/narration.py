"""Words for what happens in `fleetrules play`, told from the side of the person who plays.

The functions here give lines of text and print nothing. Each works from the person's `View`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Any

from fleetrules import Game, Hint, Reply, Rules, View
from fleetrules.cli.output import Piece
from fleetrules.cli.seas import limited_reach
from fleetrules.cli.seating import Seating
from fleetrules.wording import percent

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
# The same for a game of more than two, where it is how the last loser went out.
_ENDINGS_OF_MORE = {
    "defeat": "Only one side is left.",
    "win": "One side has met a rule that wins.",
    "lose": "The last to go out has met a rule that loses.",
    "backfire": "A backfire has defeated the last to go out.",
    "both": "All sides are defeated.",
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


def _said(replies: Sequence[Any], known: Sequence[str] = ()) -> str:
    """The replies in words, each with its cell unless that is `known`.

    Revealed water is left out, since the chart shows it.
    """
    words = [f"{h.cell} {h.say}" if h.cell not in (None, *known) else h.say for h in replies]
    ships = sightings(seen for heard in replies for seen in heard.revealed if seen.ship)
    return ", ".join(filter(None, [*words, *ships]))


def _said_by_sea(
    seating: Seating, replies: Sequence[Any], known: Sequence[str], plain: int | None
) -> str:
    """The replies in words, each sea's under its player's name unless all are about `plain`."""
    seas = list(dict.fromkeys(heard.sea for heard in replies))
    if seating.is_for_two or seas == [plain]:
        return _said(replies, known)
    said = {sea: _said([h for h in replies if h.sea == sea], known) for sea in seas}
    return "; ".join(f"at {seating.name(sea)}: {text}" for sea, text in said.items() if text)


def _answers(seating: Seating, move: str, volleys: Sequence[Any], is_shot: bool = True) -> str:
    """The replies that came with this move, which under held replies are those of its turn."""
    replies = [heard for volley in volleys for heard in volley.replies]
    target, bare = seating.split(move)
    is_alone = [each for volley in volleys for each in volley.moves] == [move]
    is_one = is_alone and (len(replies) == len({heard.sea for heard in replies}) or "@" in move)
    known = (move, bare) if is_one else ()
    if is_alone and not is_shot and all(h.cell == move and not h.revealed for h in replies):
        return _said(replies, known)
    return _said_by_sea(seating, replies, known, target)


def _headed(head: str, text: str) -> Line:
    return [(head, "bold"), f" - {text}" if text else ""]


def _told(seating: Seating, received: Any) -> Iterator[Line]:
    """What another player's move has told the person, or has shown of that player's own sea."""
    who = seating.name(received.player).capitalize()
    yield from ([(f"{who} tells you: ", "bold"), text] for text in received.told)
    if exposed := sightings(received.exposed):
        yield [(f"{who} gives away: ", "bold"), "; ".join(exposed)]
    if received.repaired:
        yield [(f"{who} repairs: ", "bold"), _cells(received.repaired)]


def struck_nothing(rules: Rules, move: str, replies: Iterable[Reply]) -> bool:
    """Whether the move was with a weapon that strikes, and there was no cell for it to strike."""
    name, at, _ = move.rpartition("@")
    if not at or any(reply.event != "use" for reply in replies):
        return False
    return re.sub(r"^\s*[0-9]+\s*:", "", name).strip().casefold() in _weapons_that_strike(rules)


@lru_cache(maxsize=1)
def _weapons_that_strike(rules: Rules) -> set[str]:
    weapons = rules.to_json()["shots"]["weapons"]
    return {weapon["name"].casefold() for weapon in weapons if not weapon["scan"]}


@lru_cache(maxsize=1)
def _tools_at_nobody(rules: Rules) -> set[str]:
    shots = rules.to_json()["shots"]
    return {tool["name"] for tool in (*shots["abilities"], *shots["moves"])}


def news(game: Game, seating: Seating, before: View | None, after: View) -> Iterator[Line]:
    """What the game's last move has changed in the person's view, or how the game begins."""
    fired = after.fired[len(before.fired) if before else 0 :]
    received = after.received[len(before.received) if before else 0 :]
    remarks: list[str] = []
    if before:
        player, move, true_replies = game.moves_after(game.move_count - 1)[0]
        # All players see this at once, even where replies are held back.
        if struck_nothing(game.rules, move, true_replies):
            remarks.append(STRUCK_NOTHING)
        if player == after.player:
            volleys = [volley for volley in fired if volley.moves]
            is_shot = move.partition("@")[0] not in _tools_at_nobody(game.rules)
            said = _answers(seating, move, volleys, is_shot)
            is_alone = sum(len(volley.moves) for volley in fired) == 1
            parts = [said, *remarks] if is_alone else [*remarks, said]
            yield _headed(f"You: {move}", ", ".join(filter(None, parts)))
            yield from _backfire(before, after)
        for seen in (seen for seen in received if seen.move):
            overheard = after.overheard[len(before.overheard) :]
            yield _others_move(seating, seen, overheard, remarks)
            yield from _told(seating, seen)
        yield from exits(seating, before, after)
    yield from _lost_turns(seating, before, after)
    yield from (line for seen in received if not seen.move for line in _told(seating, seen))
    for volley in (volley for volley in fired if not volley.moves):
        shows_a_sea = any(heard.revealed for heard in volley.replies)
        said = _said_by_sea(seating, volley.replies, (), None) if shows_a_sea else ""
        yield _headed("Your turn", said or _said(volley.replies))
    if before:
        yield from _own_repairs(before, after, received)


def _others_move(seating: Seating, seen: Any, overheard: Sequence[Any], remarks: list[str]) -> Line:
    _, bare = seating.split(seen.move)
    effects = ", ".join(event if cell == bare else f"{cell} {event}" for cell, event in seen.struck)
    if effects and not seating.is_for_two:
        effects = f"at you: {effects}"
    elsewhere = _answers(seating, seen.move, overheard)
    text = ", ".join(filter(None, ["; ".join(filter(None, [effects, elsewhere])), *remarks]))
    return _headed(f"{seating.name(seen.player).capitalize()}: {seen.move}", text)


def exits(seating: Seating, before: View, after: View) -> Iterator[Line]:
    """A line for each player who has gone out between two views, in a game of more than two."""
    for player in () if seating.is_for_two else sorted({*after.out} - {*before.out}):
        yield [("You are out." if player == after.player else f"Player {player} is out.", "bold")]


def _own_marks(before: View, after: View) -> list[tuple[str, str, str]]:
    """Each cell of the person's sea with its marks in two views, or none if a ship has moved."""
    rows = zip(after.geometry.cells, before.own_chart(), after.own_chart(), strict=True)
    marks = [cell for row in rows for cell in zip(*row, strict=True)]
    return marks if before.own == after.own else []


def _backfire(before: View, after: View) -> Iterator[Line]:
    """The damage that the person's own move has done to their fleet, if any."""
    marks = _own_marks(before, after)
    struck = [f"{name} {View.LEGEND[new]}" for name, old, new in marks if new not in (old, "#")]
    if struck:
        yield _headed("It backfires on your fleet", ", ".join(struck))


def _own_repairs(before: View, after: View, received: Sequence[Any]) -> Iterator[Line]:
    """The cells of the person's ships that were damaged, or just struck, and are whole again."""
    hit = {cell for seen in received for cell, event in seen.struck if event == "hit"}
    marks = _own_marks(before, after)
    if whole := [name for name, old, new in marks if new == "#" and (old == "X" or name in hit)]:
        yield [("You repair: ", "bold"), _cells(whole)]


def _lost_turns(seating: Seating, before: View | None, after: View) -> Iterator[Line]:
    """A line for each turn that was skipped between two views."""
    # Among n players, player p's turn in round r has the number nr + p, and the first one has n.
    players = seating.players
    last = players * before.round + (before.turn or 0) if before else players - 1
    for turn in range(last + 1, 0 if after.turn is None else players * after.round + after.turn):
        if (player := turn % players) not in after.out:
            verb = "lose" if player == after.player else "loses"
            yield [f"{seating.name(player).capitalize()} {verb} a turn."]


def resources(seating: Seating, view: View) -> Iterator[Line]:
    """The person's variables and movable ships, and any limits on where they may aim."""
    if variables := view.variables:
        values = (
            f"{name} = {_cells(value) if isinstance(value, tuple) else str(value).lower()}"
            for name, value in variables.items()
        )
        yield [f"Round {view.round}: {', '.join(values)}"]
    if view.ship_moves:
        yield [f"Your ships: {', '.join(f'{s.kind} on {s.cells[0]}' for s in view.own.ships)}"]
    for player in seating.targets(view):
        sea, at = view.against(player), "" if seating.is_for_two else f" at player {player}"
        if (reach := limited_reach(sea)) is not None:
            yield [f"A shot{at} may go to: {_cells(reach)}"]
        for name in sea.weapons:
            aims = [
                seating.split(move)[1].removeprefix(f"{name}@") for move in sea.moves_with(name)
            ]
            if not set(aims).issuperset(sea.untried):
                yield [f"{name}{at} may be aimed at: {_cells(aims)}"]
    for name in view.abilities:
        aims = [move.removeprefix(f"{name}@") for move in view.moves_with(name) if move != name]
        if 0 < len(aims) <= _LISTED:
            yield [f"{name} may be aimed at your own: {_cells(aims)}"]


def advice(seating: Seating, hint: Hint, move: str) -> Iterator[Line]:
    """A hint in words. `move` is its move as the person has to type it."""
    yield ["Try ", (move, "bold"), "."]
    if best := nlargest(_HINTED, hint.chances, key=hint.chances.__getitem__):
        chances = ", ".join(f"{cell} {percent(hint.chances[cell])}%" for cell in best)
        whose = "" if seating.is_for_two else f" of player {hint.sea}"
        yield [f"The likeliest cells{whose}, as an estimate: {chances}"]


def ending(game: Game, seating: Seating) -> Iterator[Line]:
    person = seating.person
    if game.ending == "error":
        yield ["The game has ended in an error."]
        return
    if not seating.is_for_two:
        scores = (f"{n} for {seating.team_name(team)}" for team, n in enumerate(game.scores))
        by_score = f"Nobody has a move left. The scores are {', '.join(scores)}."
        yield [_ENDINGS_OF_MORE.get(str(game.ending), by_score)]
    elif game.ending == "score":
        mine, theirs = game.scores[person], game.scores[1 - person]
        yield [f"Neither side has a move left. Your score is {mine}, and the bot's is {theirs}."]
    elif game.ending in _ENDINGS:
        if_won, if_lost = _ENDINGS[game.ending]
        yield [if_won if game.winner == person else if_lost]
    else:
        yield ["Both sides are defeated."]
    if game.winner is None:
        result = "It is a draw."
    elif (winner := seating.team_name(game.winner)) == "you":
        result = "You win!"
    else:
        result = f"{winner.capitalize()} wins{'!' if seating.is_mate(game.winner) else '.'}"
    yield [(result, "bold")]
