import pytest

from plyhall.games import BadPosition, builtin_names, load_game
from plyhall.games.digests import digest_of, digests_along
from tests.support.playouts import playout

CHESS = load_game("chess")
PINNED = {
    "chess": ("e4 a6 e5 d5", "5fc8ca18f1d850d7828d6b12e642c7d1"),
    "connect4": ("4453", "1d10aa8fa21f5750bff433482e3312e5"),
    "dotsandboxes": ("a1-b1 a1-a2 a2-b2 b1-b2", "46728983fbdcac2d090b9e0b281152b3"),
    "othello": ("f5d6", "3239651a35e6f45fee762223419ae471"),
    "tictactoe": ("b2 a1", "b31ca6e0557ca2ca77a8e592db3c9a13"),
}


def after(game, text):
    game = load_game(game)
    return digest_of(game, game.read_position(text).state)


@pytest.mark.parametrize("game", builtin_names())
def test_a_stored_digest_never_changes(game):
    moves, digest = PINNED[game]
    assert after(game, moves).hex() == digest


@pytest.mark.parametrize("name", builtin_names())
def test_the_digests_along_a_match_are_those_of_its_states(name):
    game = load_game(name)
    states = playout(game.initial, 3)
    assert digests_along(game, None, states[-1].history()) == [digest_of(game, state) for state in states]


@pytest.mark.parametrize(
    ("game", "one", "other", "same"),
    [
        ("chess", "e4 e6 d4", "d4 e6 e4", True),
        ("chess", "", "Nf3 Nf6 Ng1 Ng8", True),
        ("chess", "e4 a6 e5 d5", "e4 d5 e5 a6", False),  # en passant
        ("chess", "Nf3 Nf6", "Nf3 Nf6 Rg1 Rg8 Rh1 Rh8", False),  # castling
        ("chess", "e4 e5", "e3 e5 e4", False),  # the turn
        ("othello", "d3c3c4", "c4c3d3", True),
        ("connect4", "123", "321", True),
        ("connect4", "12", "21", False),
        ("tictactoe", "a1 b2 c3", "c3 b2 a1", True),
        ("dotsandboxes", "a1-b1 b1-c1", "b1-c1 a1-b1", True),
    ],
)
def test_only_transpositions_share_a_digest(game, one, other, same):
    assert (after(game, one) == after(game, other)) == same


def test_each_castling_right_counts():
    rights = ("-", "K", "Q", "k", "q")
    assert len({after("chess", f"r3k2r/8/8/8/8/8/8/R3K2R w {right} -") for right in rights}) == len(rights)


def test_play_goes_on_past_a_draw_that_nobody_claimed():
    digests = digests_along(CHESS, None, ["g1f3", "g8f6", "f3g1", "f6g8"] * 30)
    assert (len(digests), len(set(digests))) == (121, 4)


@pytest.mark.parametrize("move", ["e2e4", "e5", "E7E5", ""])
def test_a_move_that_is_not_legal_as_the_wire_spells_it_is_refused(move):
    with pytest.raises(BadPosition, match="move 2"):
        digests_along(CHESS, None, ["e2e4", move])
