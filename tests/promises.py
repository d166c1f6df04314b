"""What each shipped house rule promises, as a check of behaviour through the public interface.

A check takes a `Table`, and holds on `classic` and on `russian` with any other house rules. All but
those in `FOR_MORE_PLAYERS` are checks of a game for two.
"""

from functools import cached_property
from itertools import count

import pytest

import fleetrules

DECOYS = ("mine", "rock")
PROMISES = {}
FOR_MORE_PLAYERS = ("one_call", "three_players", "two_teams")
# What a die shows, unless a check says otherwise.
DIE = 3


class Table:
    """A ruleset and a fleet for each player. Player 0 is the one who tries things out."""

    def __init__(self, rules, fleets=None):
        self.rules = rules
        self._given = fleets
        self._grid = rules.geometry.cells

    @cached_property
    def fleets(self):
        if self._given:
            given = enumerate(self._given)
            return [self.rules.for_player(n).layout(fleet.to_json()) for n, fleet in given]
        players = range(self.rules.players)
        return [self.rules.for_player(n).sample(len(players), 1, uniform=False)[n] for n in players]

    def ships(self, player=1):
        """The cells of each ship that is no decoy, the longest first."""
        found = [ship.cells for ship in self.fleets[player].ships if ship.kind not in DECOYS]
        return sorted(found, key=len, reverse=True)

    def decoys(self, *kinds):
        return [ship.cells[0] for ship in self.fleets[1].ships if ship.kind in kinds]

    def occupied(self, player=1):
        return {cell for ship in self.fleets[player].ships for cell in ship.cells}

    def water(self, player=1):
        occupied = self.occupied(player)
        return [cell for row in self._grid for cell in row if cell not in occupied]

    def at(self, *positions):
        """The names of cells, given by row and column from 0, since the games' labels differ."""
        return [self._grid[row][column] for row, column in positions]

    def position(self, cell):
        return next((y, row.index(cell)) for y, row in enumerate(self._grid) if cell in row)

    def block(self, cell):
        """The cell and those around it."""
        y, x = self.position(cell)
        near = [(y + down, x + across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
        if self.rules.geometry.wrap == "both":
            near = [(row % 10, column % 10) for row, column in near]
        return set(self.at(*(each for each in near if min(each) >= 0 and max(each) < 10)))

    def allows(self, *ships, player=0):
        """Whether a fleet may have these ships, each a kind and its positions."""
        listed = [{"kind": kind, "cells": self.at(*positions)} for kind, *positions in ships]
        return self.rules.for_player(player).check({"ships": listed}, partial=True).valid

    def shoot(self, *moves):
        return self.rules.for_player(1).shoot(self.fleets[1], *moves, own=self.fleets[0])

    def game(self, *moves):
        """A game in which player 0 has made these moves, and player 1 has only missed."""
        games = (fleetrules.Game(self.rules, *self.fleets, seed=seed) for seed in count())
        game = next(filter(has_the_usual_die, games))
        for move in moves:
            self.miss_until(game, 0)
            fire(game, move)
        return game

    def miss_until(self, game, player):
        """The other player shoots at water until it is this one's turn."""
        while game.turn != player:
            untried = game.view(game.turn).untried
            fire(game, next(cell for cell in self.water(1 - game.turn) if cell in untried))
        return game


def has_the_usual_die(game):
    return all(outcome == DIE for outcome in game.latest_rolls if isinstance(outcome, int))


def fire(game, move):
    """Make a move with rolls that keep the turns' lengths from changing."""

    def tried(seed):
        trial = game.copy(seed=seed)
        trial.fire(move)
        return trial

    return game.fire(move, rolls=next(filter(has_the_usual_die, map(tried, count()))).latest_rolls)


def order_of_turns(table):
    """Who has had a turn when the second round begins, if all shoot at water."""
    game, order = table.game(), {}
    water = set.intersection(*(set(table.water(n)) for n in range(len(table.fleets))))
    while game.round == 1:
        order[game.turn] = None
        game.fire(next(move for move in game.legal_moves if move.split(":")[-1] in water))
    return list(order)


def promise(check):
    PROMISES[check.__name__] = check
    return check


def heard(reply):
    """All that the shooter can tell from a reply."""
    return reply.say, reply.again, reply.skip, reply.revealed


def refuses(table, *moves):
    """The last of the moves is refused, and none before it."""
    table.shoot(*moves[:-1])
    with pytest.raises(fleetrules.MoveError):
        table.shoot(*moves)


def can_be_won_by_sinking_the_ships_alone(table):
    game = table.game(*(cell for ship in table.ships() for cell in ship))
    while game.turn == 0:  # A salvo is fired to its end.
        fire(game, next(cell for cell in table.water() if cell in game.view(0).untried))
    assert (game.winner, game.scores) == (0, (len(table.ships()), 0))


def a_mine(table):
    """The cell of one of the two mines, which says what it is and earns no shot."""
    mines = table.decoys("mine")
    assert len(mines) == 2
    (reply,) = table.shoot(mines[0])
    assert (reply.say, reply.again) == ("Mine!", False)
    can_be_won_by_sinking_the_ships_alone(table)
    return mines[0]


def shots_of_player_1(table, *moves):
    return table.miss_until(table.game(*moves), 1).shots_left


@promise
def aliens(table):
    bar = [(4, column) for column in range(1, 6)]
    straight, tee = ("carrier", *bar), ("carrier", *bar[:3], (3, 2), (2, 2))
    assert [table.allows(tee, player=player) for player in (0, 1)] == [False, True]
    assert [table.allows(straight, player=player) for player in (0, 1)] == [True, False]


@promise
def arsenal(table):
    corner, centre, elsewhere = table.at((3, 3), (4, 4), (0, 0))
    assert {reply.cell for reply in table.shoot(f"bomb@{corner}")} == table.block(centre)
    (scan,) = table.shoot(f"radar@{corner}")
    assert scan.say == str(len(table.block(centre) & table.occupied()))
    for weapon in ("bomb", "radar"):
        refuses(table, f"{weapon}@{corner}", f"{weapon}@{elsewhere}")


@promise
def artillery(table):
    first, second, third, *_ = table.ships()
    replies = table.shoot(f"shell@{first[1]}")
    assert (sorted(reply.cell for reply in replies), replies[-1].event) == (sorted(first), "sunk")
    refuses(table, *(f"shell@{ship[0]}" for ship in (first, second, third)))


@promise
def bent_ships(table):
    assert table.allows(("battleship", (1, 1), (1, 2), (1, 3), (2, 1)))
    assert table.allows(("cruiser", (1, 1), (1, 2), (2, 1)))
    assert table.allows(("cruiser", (1, 1), (1, 2), (1, 3)))


@promise
def blast_mines(table):
    mine = a_mine(table)
    view = table.game(mine).view(1)
    every_cell = {cell for row in table.rules.geometry.cells for cell in row}
    assert every_cell - set(view.untried) == table.block(mine)


@promise
def dice(table):
    low, high = (fleetrules.Game(table.rules, *table.fleets, rolls=[die]) for die in (1, 6))
    assert high.shots_left - low.shots_left == 5
    assert high.view(0).fired[0].replies[0].say == "You rolled 6"


@promise
def extra_shot(table):
    ship, shots = table.ships()[0], table.game().shots_left
    for moves in (ship[:1], ship):
        game = table.game(*moves)
        assert (game.round, game.turn, game.shots_left) == (1, 0, shots)
    assert not table.shoot(table.water()[0])[0].again


@promise
def flagship(table):
    longest, second, *_ = table.ships()
    assert shots_of_player_1(table) == len(longest)
    assert shots_of_player_1(table, *longest) == len(second)


@promise
def handicap(table):
    assert table.game().shots_left == shots_of_player_1(table) + 1


@promise
def hint(table):
    *before, third = table.shoot(*table.water()[:3])
    first = min((cell for ship in table.ships() for cell in ship), key=table.position)
    assert third.say.endswith(f"(try {first})")
    assert third.to_json()["revealed_ships"] == [first]
    assert not any(reply.revealed for reply in before)


@promise
def islands(table):
    assert not table.allows(("destroyer", (5, 2), (6, 2)))
    assert not table.allows(("destroyer", (6, 8), (7, 8)))
    assert table.allows(("destroyer", (4, 2), (5, 2)))


@promise
def minelayer(table):
    mine = table.water(0)[-1]
    game = table.miss_until(table.game(f"lay@{mine}"), 1)
    assert "lay" in game.view(1).incoming
    fire(game, mine)
    volleys = table.miss_until(game, 0).view(1).fired
    (reply,) = (reply for volley in volleys for reply in volley.replies if reply.cell == mine)
    assert reply.say.startswith("Mine!")
    assert table.miss_until(game, 1).round == 3


@promise
def mines(table):
    game = table.miss_until(table.game(a_mine(table)), 1)
    assert table.miss_until(game, 0).round == 3


@promise
def no_crossing(table):
    cruiser = ("cruiser", (1, 1), (2, 2), (3, 3))
    assert table.allows(cruiser, ("destroyer", (1, 6), (2, 5)))
    assert table.allows(("battleship", (1, 1), (2, 2), (3, 3), (4, 4)))
    assert not table.allows(cruiser, ("destroyer", (1, 2), (2, 1)))


@promise
def no_touching(table):
    cruiser = ("cruiser", (1, 1), (1, 2), (1, 3))
    assert not table.allows(cruiser, ("destroyer", (2, 4), (2, 5)))
    assert table.allows(cruiser, ("destroyer", (2, 5), (2, 6)))


@promise
def one_call(table):
    game = table.game()
    shots, rivals = game.shots_left, game.view(0).rivals
    assert len(rivals) > 1
    others = set.intersection(*(set(table.water(rival)) for rival in rivals[:-1]))
    cell = next(cell for ship in table.ships(rivals[-1]) for cell in ship if cell in others)
    assert tuple(reply.sea for reply in game.fire(cell)) == rivals
    assert (game.turn, game.shots_left) == (0, shots)


@promise
def open_water(table):
    for side in (0, 9):
        assert not table.allows(("cruiser", (side, 4), (side, 5), (side, 6)))
        assert not table.allows(("cruiser", (2, side), (3, side), (4, side)))
    assert table.allows(("destroyer", (0, 4), (0, 5)))
    if sum(ship.kind == "cruiser" for ship in table.fleets[0].ships) == 2:
        upper, near, far = (("cruiser", (row, 1), (row, 2), (row, 3)) for row in (1, 3, 4))
        assert (table.allows(upper, near), table.allows(upper, far)) == (False, True)


@promise
def random_hint(table):
    moves, rules = table.water()[:3], table.rules.for_player(1)
    hints = set()
    for seed in range(8):
        *_, third = rules.shoot(table.fleets[1], *moves, own=table.fleets[0], seed=seed)
        assert len(third.revealed) == 1
        hints.add(third.revealed[0].cell)
        assert third.say.endswith(f"(try {third.revealed[0].cell})")
    assert len(hints) > 1
    assert hints <= {cell for ship in table.ships() for cell in ship}


@promise
def repairs(table):
    (first, second, *_), game = table.ships(0)[0], table.game()
    for _ in range(2):
        fire(table.miss_until(game, 1), first)
        fire(table.miss_until(game, 0), f"repair@{second}")
        (seen,) = [seen for seen in game.view(1).received if seen.move == "repair"][-1:]
        assert (seen.repaired, len(seen.told)) == ((first,), 1)
    fire(table.miss_until(game, 1), first)
    assert not table.miss_until(game, 0).view(0).allows(f"repair@{second}")


@promise
def rocks(table):
    rocks = table.decoys("rock")
    assert len(rocks) == 3
    (on_a_rock,), (on_a_ship,) = table.shoot(rocks[0]), table.shoot(table.ships()[0][0])
    assert (on_a_rock.event, heard(on_a_rock)) == ("hit", heard(on_a_ship))
    can_be_won_by_sinking_the_ships_alone(table)


@promise
def salvo(table):
    ships = table.ships()
    assert shots_of_player_1(table) == len(ships)
    assert shots_of_player_1(table, *ships[-1]) == len(ships) - 1
    assert table.game().fire(ships[0][0]) == ()


@promise
def silent(table):
    replies = table.shoot(*table.ships()[0], *table.ships()[-1])
    assert [reply.event for reply in replies].count("sunk") == 2
    assert all(heard(reply) == heard(replies[0]) for reply in replies)


@promise
def sliding(table):
    game = table.game()
    moves = game.view(0).moves_with("slide")
    assert moves
    for move in moves:
        start, end = move.removeprefix("slide@").split(">")
        (ship,) = (ship for ship in table.ships(0) if start in ship)
        rows, columns = zip(*map(table.position, (*ship, end)), strict=True)
        assert len(set(rows)) == 1 or len(set(columns)) == 1
    game.fire(moves[0])
    assert game.view(0).own.ships != table.fleets[0].ships


@promise
def sonar(table):
    for reply in table.shoot(*table.water()):
        near = table.block(reply.cell) & table.occupied()
        assert reply.say.startswith(f"Miss, {len(near)} near")


@promise
def spy_mines(table):
    game = table.miss_until(table.game(a_mine(table)), 1)
    exposed = {seen.cell for move in game.view(1).received for seen in move.exposed}
    assert min((cell for ship in table.ships(0) for cell in ship), key=table.position) in exposed


@promise
def three_players(table):
    assert (order_of_turns(table), table.game().view(0).rivals) == ([0, 1, 2], (1, 2))


@promise
def two_teams(table):
    assert (order_of_turns(table), table.game().view(0).rivals) == ([0, 1, 2, 3], (1, 3))


@promise
def weapon_shop(table):
    def coins(*moves):
        return table.game(*moves).view(0).variables.get("coins")

    longest, second, *_ = table.ships()
    (centre,) = table.at((4, 4))
    assert (coins(*longest), coins(*table.decoys(*DECOYS)[:1])) == (len(longest), 0)
    assert coins(*longest, f"radar@{centre}") == len(longest) - 2
    refuses(table, f"radar@{centre}")
    earning = (*longest, *second)
    struck = {reply.cell for reply in table.shoot(*earning, f"bomb@{centre}")}
    assert struck == {*earning, *table.block(centre)}


@promise
def wrapped(table):
    assert table.allows(("destroyer", (3, 9), (3, 0)))
    assert table.allows(("destroyer", (9, 5), (0, 5)))


@promise
def young_captain(table):
    first, second = (sorted(map(len, table.ships(player))) for player in (0, 1))
    assert first == sorted([*second, 2])
