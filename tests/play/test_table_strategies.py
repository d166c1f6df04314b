"""The random tables must reach every word, and every situation that the words make possible."""

from collections import Counter
from itertools import pairwise

import pytest

from tests.shot_games import played_in_the_model
from tests.shot_lines import ACTIONS
from tests.shot_model import Duel
from tests.shot_tables import tables
from tests.test_strategies import OFTEN, drawn, rare


@pytest.fixture(scope="module")
def some_tables():
    return drawn(tables(), 900)


@pytest.mark.slow
def test_every_word_comes_up(some_tables):
    words = [
        *(f"players: {count}" for count in (2, 3, 4)),
        *(f"teams: {count}" for count in (2, 3, 4)),
        *(f"target: {word}" for word in ("chosen", "next", "all")),
        *(f"count [^,]*{word}" for word in ("goes_first", "player", "part")),
        *(f"rule r0: .*{word}" for word in ("goes_first", r"\bplayer")),
        *(rf"{entry}.*\bplayer\b" for entry in ("per_turn:", "  on ", "let ")),
        *(f"{entry}.*theirs" for entry in ("  on ", "covers ", "(per_turn|defeat|score):")),
        *(r"ability \w+\n", *(rf"ability \w+: {word} " for word in ("aim", "uses", "if"))),
        *(
            r"ability .*aim .*uses ",
            r"ability \w+: uses \d\n",
            r"roll \w+ in -?\d\.\.",
            "roll spot",
        ),
    ]
    assert rare(words, [match.text for match in some_tables]) == []
    assert sum(len(set(match.variants)) > 1 for match in some_tables) > len(some_tables) / 6


def of_actions(outcome):
    """In which lines each action ran. A repair counts only if it mended something."""
    shots, move = outcome.duel.shots, outcome.move
    entry = shots.by_name.get(move.word) if move else None
    for line in outcome.lines_run:
        where = type(entry).__name__ if entry and line.event == entry.name else line.event
        for word in {action.word for action in line.actions} & outcome.done:
            if word != "repair" or outcome.repaired:
                yield f"{word} on {where}{', held back' if shots.is_held_back else ''}"
        if "theirs." in line.text:
            yield f"theirs among {shots.players}"


def of_targets(before, game):
    """Some situations, each with whether it came up in the last move."""
    shots, made = game.shots, game.moves[-1]
    rivals = before.rivals(mover := before.players[made.player])
    put_out, goes_on = game.out - before.out, game.turn is not None
    is_at_several = made.move.word and len(made.outcomes) > 1
    own_lines = [line for line in made.outcomes[-1].lines_run if line.event == made.move.word]
    return {
        f"{shots.players} under {shots.target}": True,
        f"a backfire among {shots.players}": any(each.backfired for each in made.outcomes),
        f"a ship moved among {shots.players}": made.move.to,
        "a sea passed over": len(made.outcomes) < len(before.under_fire(made.move)),
        "a weapon that sets, at several seas": is_at_several
        and any(action.variable for line in own_lines for action in line.actions),
        "a player put out, and the game goes on": put_out and goes_on,
        "the mover goes on after a defeat": put_out and game.turn == made.player,
        "the mover put out, and the game goes on": made.player in put_out and goes_on,
        "a round without the first player": 0 in before.out and game.round > before.round,
        "a shot at a rival whose defeat is held back": shots.players > 2
        and any(each.sea in before.defeated for each in made.outcomes),
        "held replies from several seas": len({o.sea for m in game.pending for o in m.outcomes})
        > 1,
        "a rival with no cell left": shots.repeat == "refuse"
        and not all(Duel(mover, other).untried for other in rivals),
    }


def of_repairs(before, game):
    shots, made = game.shots, game.moves[-1]
    latest = game.outcomes[len(before.outcomes) :]
    mended = [(each.duel.player.number, cell) for each in latest for cell in each.repaired]
    earlier = {(o.duel.player.number, cell) for o in before.outcomes for cell in o.repaired}
    wounds = [(p.number, cell) for p in before.players for s in p.sea.ships for cell in s.wounds]
    return {
        f"mended under {shots.repeat}": mended,
        "mended where ships move": mended and shots.ships_move,
        "mended and backfired at once": any(each.repaired and each.backfired for each in latest),
        "several hits on a cell mended": any(wounds.count(each) > 1 for each in mended),
        "a shot at a mended cell": earlier & {(o.sea, c) for o in made.outcomes for c in o.struck},
    }


def of_abilities_and_dice(before, game):
    made = game.moves[-1]
    is_ability = any(ability.name == made.move.word for ability in game.shots.abilities)
    seen_before, mover = before.players[made.player].held, game.players[made.player]
    return {
        "an ability with a cell": is_ability and made.move.cell,
        "an ability without a cell": is_ability and not made.move.cell,
        "a set that shows before the replies": game.pending and mover.held != seen_before,
        "an ability after a set that is held back": is_ability
        and game.pending
        and mover.held != mover.variables,
        "a rolled number": any(isinstance(outcome, int) for outcome in made.rolls),
        "a rolled cell": any(isinstance(outcome, str) for outcome in made.rolls),
        "several rolls": len(made.rolls) > 1,
        "nothing to roll among": not made.rolls and "roll" in made.outcomes[0].done,
    }


def of_the_whole(game):
    shots, result = game.shots, "a draw" if game.winner is None else "a win"
    table = "teams" if shots.teams in range(shots.players) else "each"
    return {
        f"{table}: {result} by {game.ending}": shots.players > 2,
        "scores with a player out": game.ending == "score" and game.out,
        "a winner who is out": any(shots.team_of(player) == game.winner for player in game.out),
        "an opening roll": game.opening_rolls,
        f"overheard under {shots.announce}": any(player.overheard for player in game.players),
    }


def states(match, seed):
    return [game.copy() for game in played_in_the_model(match, seed)]


def happenings(match, seed):
    games = states(match, seed)
    sorts = [of_the_whole(games[-1])]
    for step in pairwise(games):
        sorts += [of_targets(*step), of_repairs(*step), of_abilities_and_dice(*step)]
    found = {sort for each in sorts for sort, came_up in each.items() if came_up}
    return found.union(*map(of_actions, games[-1].outcomes))


@pytest.mark.slow
def test_everything_happens_in_played_games(some_tables):
    seen = Counter(sort for n, match in enumerate(some_tables) for sort in happenings(match, n))
    events = ("miss", "hit", "turn", "Ability", "Weapon", "ShipMove")
    wanted = [f"{word} on {event}" for word in ("roll", "repair") for event in events]
    wanted += [f"{word} on Ability" for word in set(ACTIONS)]
    for word in ("set", "roll", "repair", "tell", "say"):
        wanted += [f"{word} on {event}, held back" for event in ("Ability", "turn")]
    wanted += ["roll on hit, held back"]
    for count in (2, 3, 4):
        wanted += [f"{count} under {target}" for target in ("chosen", "next", "all")]
        wanted += [f"{what} among {count}" for what in ("theirs", "a backfire", "a ship moved")]
    for table in ("teams", "each"):
        wanted += [f"{table}: a win by {why}" for why in ("defeat", "win", "lose", "score")]
    wanted += ["teams: a draw by score", "each: a draw by score", "each: a draw by both"]
    wanted += [f"mended under {word}" for word in ("refuse", "miss", "echo", "damage")]
    wanted += [f"overheard under {word}" for word in ("each", "after", "totals")]
    # Any move gives the names of the other situations.
    step = next(step for match in some_tables for step in pairwise(states(match, 0)))
    wanted += [*of_targets(*step), *of_repairs(*step), *of_abilities_and_dice(*step)]
    wanted += ["scores with a player out", "a winner who is out", "an opening roll"]
    assert {sort: seen[sort] for sort in wanted if seen[sort] < OFTEN} == {}
