from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from plyhall.server.net.frames import framed, short_message, size_sent


def from_client(message, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, message, fin).serialize(mask=True)


def test_frames_of_every_size_are_those_of_websockets():
    for size in [*range(300), 65_535, 65_536]:
        message = bytes(index % 251 for index in range(size))
        assert framed(message) == Frame(Opcode.BINARY, message).serialize(mask=False)
        assert size_sent(Frame(Opcode.BINARY, message)) == len(from_client(message))
        assert short_message(from_client(message)) == (message if 1 <= size <= 125 else None)


@given(st.binary(min_size=1, max_size=125))
def test_only_one_whole_binary_message_is_read_as_a_short_one(message):
    frame = from_client(message)
    assert short_message(frame) == message
    others = [frame[:-1], frame + b"\0", frame * 2, from_client(message, fin=False), from_client(message, Opcode.TEXT)]
    assert [short_message(each) for each in (*others, framed(message))] == [None] * 6
