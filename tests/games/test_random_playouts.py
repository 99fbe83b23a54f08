from plyhall.games import add_game
from plyhall.games.fast.perft import random_playouts
from plyhall.games.user.adapter import vector_position_of
from tests.support.usergames import write_game


def test_random_playouts_take_each_move_equally_often_and_leave_the_position_as_it_was():
    position = vector_position_of(add_game(f"{write_game()},left=3").start())
    key = position.key()
    assert abs(random_playouts(position, 3000, 100) / 3000 - (1 + 1 / 2 + 1 / 3)) < 0.05
    assert random_playouts(position, 10, 1) == 10
    assert position.key() == key
