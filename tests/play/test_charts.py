import pytest

from fleetrules import Game
from tests.fixtures import straight

BOARD = ["AA..", "....", "..B."]


@pytest.mark.parametrize(
    ("shots", "moves", "chart"),
    [
        ("per_turn: 4", "D1 A1 B1 C3", "XX.o/..../..X."),
        ("per_turn: 4 equal_turns: true", "D1 A1 B1 C3", "XX.o/..../..X."),
        ("per_turn: 4 announce: after", "A1 B1 C3 D1", "XX.o/..../..X."),
        ("per_turn: 2 announce: totals defeat: any(s.sunk for s in s1)", "D1 C3", "...?/..../..?."),
        ("defeat: any(s.hits > 0 for s in ships)", "B1", ".X../..../...."),
    ],
)
def test_the_winning_hit_is_drawn_as_a_hit(shots, moves, chart):
    rules = straight(4, 3, [2, 1], more=f'shots {{ {shots} on defeat: say "You win" }}')
    game = Game(rules, BOARD, BOARD)
    for move in moves.split():
        game.fire(move)
    assert "/".join(map("".join, game.view(0).target_chart())) == chart
