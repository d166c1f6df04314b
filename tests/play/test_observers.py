"""Views read the log only when asked, and only what is new, and stay snapshots all the same."""

import io
import pickle
import random

import pytest

import fleetrules
from fleetrules import Game
from fleetrules.play.log import Entry
from fleetrules.play.observing.notices import Viewpoint
from fleetrules.play.ships import ShipAtSea
from tests.fixtures import house, load

UNLIKE = {
    "russian": load("russian"),
    "kaisen": load("kaisen"),
    "a last turn": house("shots { equal_turns: true }", "german"),
    "totals": house("shots { per_turn: 3 announce: totals weapon r: line 3, scan }", "classic"),
    "turns": house('shots { on turn: say "Round {round}", tell "Mine" }', "classic"),
}
unlike_rules = pytest.mark.parametrize("rules", UNLIKE.values(), ids=UNLIKE)


def played(rules, most=60):
    """Yields the game at its start and after each move."""
    game, rng = Game(rules, *rules.sample(2, 1, uniform=False)), random.Random(1)
    moves = game.copy()
    yield game
    while not moves.over and moves.move_count < most:
        move = fleetrules.bot("hunt")(moves.view(moves.turn), rng)
        moves.fire(move)
        game.fire(move)
        yield game


def everything(view):
    return view.to_json(), view.target_chart(), view.wounded, view.wrecks, view.ships_at("B2")


@pytest.fixture
def entries_read(monkeypatch):
    read, notices = [], Viewpoint.notices

    def counting(self, entries, *more):
        read.extend(entries)
        return notices(self, entries, *more)

    monkeypatch.setattr(Viewpoint, "notices", counting)
    return read


@unlike_rules
def test_a_view_says_the_same_whenever_it_is_asked(rules):
    at_once = [everything(game.view(0)) for game in played(rules)]
    kept = list(enumerate([game.view(0) for game in played(rules)]))
    random.Random(1).shuffle(kept)
    for number, view in kept:
        assert everything(view) == at_once[number]


@unlike_rules
def test_copies_go_their_own_ways(rules):
    *_, game = played(rules, 9)
    before, rng = everything(game.view(0)), random.Random(2)
    twins = game.copy(), game.copy()
    for _ in range(6):
        for twin in twins:
            twin.fire(rng.choice(twin.legal_moves))
            assert everything(twin.view(0)) == everything(Game.from_json(twin.to_json()).view(0))
    assert everything(game.view(0)) == before


@unlike_rules
def test_a_pickled_view_holds_neither_the_log_nor_the_other_fleet(rules):
    *_, game = played(rules, 20)
    view, held = game.view(0), []

    class Watching(pickle.Pickler):
        def persistent_id(self, part):
            held.append(part)

    Watching(io.BytesIO()).dump(view)
    ships = {part.placement for part in held if isinstance(part, ShipAtSea)}
    own = {ship.placement for ship in view._standing.own}
    assert own <= ships
    assert not (ships - own) & set(game._fleets[1]) - set(game._fleets[0])
    assert not any(isinstance(part, Entry) for part in held)
    assert everything(pickle.loads(pickle.dumps(view))) == everything(view)


@unlike_rules
def test_what_is_new_adds_up_to_the_whole(rules):
    lists = "fired", "received", "incoming", "log"
    for player in (0, 1):
        games = played(rules)
        known = next(games).view(player).to_json()
        for game in games:
            new = game.view(player).to_json(after=game.move_count - 1)
            known = new | {name: known[name] + new[name] for name in lists}
            assert known == game.view(player).to_json()
            assert game.moves_after(game.move_count - 1) == game.moves[-1:]


def test_nothing_is_read_unless_a_view_is_asked(entries_read):
    rules, rng = load("classic"), random.Random(1)
    game = Game(rules, *rules.sample(2, 1))
    while not game.over:
        game.fire(rng.choice(game.view(game.turn).legal_moves))
    assert not entries_read


def test_a_late_move_reads_only_what_is_new(entries_read):
    rules = house("shots { repeat: miss defeat: false }", "classic")
    game = Game(rules, *rules.sample(2, 1))
    views = [game.view(0)]
    for number in range(200):
        entries_read.clear()
        game = game.copy()
        game.fire(f"B{number % 10 + 1}")
        views.append(game.view(0))
        for view in (views[-1], views[-2]):
            assert len(view.fired) >= number // 2
            assert len(view.wounded) <= view.known[1].count("#")
        assert len(entries_read) == 3  # For the story, the belief and the marks.


def test_a_view_that_may_have_won_reads_only_what_is_new(entries_read):
    """Under `equal_turns`, the first player cannot tell after any of their moves."""
    rules = house("shots { repeat: miss equal_turns: true }", "classic")
    game = Game(rules, *rules.sample(2, 1))
    for _ in range(50):
        entries_read.clear()
        game.fire("A1")
        assert game.view(0).wounded in ([], ["A1"])
        game.fire("A1")
    assert len(entries_read) < 6
