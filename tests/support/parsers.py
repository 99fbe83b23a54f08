"""Every reader of outside text or bytes, with good inputs to damage and the errors that it may raise.

tests/test_parsers.py damages them at random, and benchmarks/fuzz.py under the guidance of coverage.
"""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_network
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from zipfile import ZIP_STORED

import msgpack
from websockets.datastructures import Headers

from plyhall.bots.engines.gtp import GtpEngine
from plyhall.bots.engines.uci import UciEngine, UgiEngine
from plyhall.bots.explain.notation import read_bounds, read_tree
from plyhall.bots.explain.tree import BadTree
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.turn import Forfeit
from plyhall.bots.uci.server import UciServer
from plyhall.cli import options
from plyhall.cli.connect.target import read_public_url
from plyhall.cli.errors import WrongUsage
from plyhall.games import BadPosition, IllegalMove, UnknownGame, builtin_names, load_game
from plyhall.games.text import decode_text
from plyhall.protocol.address import socket_url
from plyhall.protocol.codec import BadFrame, decode_event, decode_request
from plyhall.protocol.mqtt import Broker
from plyhall.protocol.names import clean_name
from plyhall.records.imported import ReadMatch
from plyhall.records.openings import read_openings
from plyhall.records.reading import read_matches
from plyhall.records.roster.reading import read_roster
from plyhall.records.submissions.bundles import bundle_of, files_of
from plyhall.records.submissions.downloads import read_download_name
from plyhall.records.submissions.matching import find_members
from plyhall.records.submissions.zips import Allowance, CannotUnpack, unpack
from plyhall.records.writing import FORMATS, write_match
from plyhall.server.http.origins import OwnNames
from plyhall.server.limits import Limits
from plyhall.server.net.addresses import client_address
from plyhall.server.player_names import PLAYER_NAMES
from plyhall.storage.errors import StorageError
from plyhall.storage.location import read_location
from tests.support.zips import zipped


@dataclass(frozen=True)
class Parser:
    read: Callable[[bytes], object]
    refusal: type[Exception] | tuple
    samples: list[bytes]

    def attempt(self, data):
        """Raises whatever the parser should not."""
        with suppress(self.refusal):
            self.read(data)


def of_bytes(read, refusal, *samples):
    return Parser(read, refusal, [each if isinstance(each, bytes) else each.encode() for each in samples])


def of_text(read, refusal, *samples):
    return of_bytes(lambda data: read(data.decode(errors="replace")), refusal, *samples)


def of_argument(read, refusal, *samples):
    """As it comes from a command line or a header: with no NUL, and with any stray byte as half a surrogate pair."""
    return of_bytes(lambda data: read(data.replace(b"\0", b"").decode(errors="surrogateescape")), refusal, *samples)


def _matches(game):
    def read(data):
        found = list(read_matches(io.BytesIO(data), "file", game and load_game(game)))
        for record in (each.record for each in found if isinstance(each, ReadMatch)):
            for format in FORMATS:
                write_match(record, format).encode()
        return [each for each in found if isinstance(each, ReadMatch)]

    return read


def _position(game):
    def read(text):
        state = game.read_position(game.initial.position_in(text)).state
        for move in state.moves()[:5]:  # compiled code trusts whatever was let in
            state.format_move(move)
            state.play(move).moves()
        return state.to_text(), state.view()

    return read


def _engine(kind):
    """What it says from its greeting to its first move, and then it exits."""

    def read(text):
        lines = iter(text.split("\n"))

        class Scripted(kind):
            child = SimpleNamespace(lines=())  # nothing is ever waiting to be read

            def send(self, line):
                pass

            async def read(self):
                if (line := next(lines, None)) is None:
                    raise self.forfeit("it exited")
                return line

        async def converse(engine):
            await engine.greet()
            await engine.new_match()
            return await (engine._ask("genmove black") if kind is GtpEngine else engine._best_move())

        try:
            converse(Scripted(parse_bot("random"), None)).send(None)
        except StopIteration as done:
            return done.value

    return read


def _uci_commands(text):
    server, said = UciServer(lambda line: said.append(line)), []
    for line in text.split("\n"):
        if "hash" not in line.lower():  # which takes as much memory as it is told to
            server.hear(line + " nodes 1" * ("go" in line.split()))
    server.hear("quit")
    server.run()
    return said


def _zip(data):
    with suppress(CannotUnpack):
        files = files_of(bundle := bundle_of({"handed in.zip": data}))
        assert bundle_of(files) == bundle or min(files).lower().endswith(".zip")
    with TemporaryDirectory() as folder:
        unpack(io.BytesIO(data), Path(folder), Allowance(mib=1, files=9))
        return [*Path(folder).iterdir()]


def _download(text):
    found = read_download_name(text[:255])
    return found and find_members([found.author], {"Student A": {"ID": text[:200], "Login": text[:200]}})


def _forwarded(text):
    headers = Headers([("X-Forwarded-For", line) for line in text.split("\n") if line.isascii() and line.isprintable()])
    return client_address("10.0.0.1", headers, [ip_network("10.0.0.0/8"), ip_network("fd00::/8")])


FEN = "r3k2r/pP1pqpb1/bn2pnp1/2pPN3/1p2P3/2N2Q1p/P1PBBPPP/R3K2R w KQkq c6 0 2"
OBF = "-" * 27 + "OX------XO" + "-" * 27 + " X"
PGN = """[Event "A \\"cup\\""]\n[Date "2020.02.29"]\n[UTCTime "10:00:00"]\n[White "a"]\n[Result "0-1"]
[TimeControl "60+1"]

1. f3 {[%clk 0:00:59.5] [%emt 0:00:01] [%eval -0.5,12]} e5 $1 (1... d5 2. e4) 2. g4?? {+M1/3 0.25s} ; oh\nQh4# 0-1\n"""
RECORD = _matches(None)(PGN.encode())[0].record
POSITIONS = {
    "tictactoe": ["b2 a1, c3"],
    "connect4": ["4453 2", "1. 4 4 2. 5"],
    "othello": ["f5d6 C3", OBF],
    "chess": [FEN, "8/8/3rk3/8/8/2K5/8/8 b - - bm Rd1; id 'x';", "1. e4 e5 2. Nf3 b8c6 3. Bc4 Bc5 4. O-O"],
    "dotsandboxes": ["a1-b1 b1-b2, a2-a1"],
}
MOVES = {"tictactoe": "b2", "connect4": "4", "othello": "D3", "chess": "Ng1-f3!", "dotsandboxes": "b1-a1"}
REQUESTS = [
    {"type": "hello", "protocol": 1, "name": "Ada", "games": ["chess"], "capacity": 2},
    {"type": "move", "id": 1, "match": "m", "ply": 0, "move": "4", "info": {"score": 0.5}},
    {"type": "challenge", "game": "chess", "time": {"base_ms": 1, "increment_ms": 0}, "opponents": [None]},
]
UCI = (
    "option name Hash type spin\nuciok\nreadyok\nreadyok\ninfo depth 3 score mate -2 hashfull 5 pv e2e4\nbestmove e2e4"
)

PARSERS = {
    "request": of_bytes(decode_request, BadFrame, *map(msgpack.packb, REQUESTS)),
    "event": of_bytes(
        decode_event, ValueError, msgpack.packb({"type": "draw_offered", "match": "m", "ply": 1, "seat": 0})
    ),
    "text": of_bytes(decode_text, (), "é\r\n".encode("utf-16"), "é\r".encode("cp1252")),
    "pgn": of_bytes(
        _matches(None),
        (),
        PGN,
        PGN.encode("utf-16"),
        f'[FEN "{FEN}"]\n\n2. bxa8=Q+ *',
        "1. e4 e5 2. d4 1-0",
        '[Event "a"]\n[Result 0-0]\n1. ♘f3 {[%eval 25,18]} d5 {a} 0-0',
        '[White "Иванова"]\n1. e4 {a} -- {b} 2. d4 *'.encode("cp1251"),
    ),
    "othello pgn": of_bytes(_matches("othello"), (), '[Black "a"]\n[Result "34-30"]\n1. F5 D6\n', "f5d6c3 34-30\n"),
    "json lines": of_bytes(_matches(None), (), write_match(RECORD, "jsonl")),
    "move lines": of_bytes(_matches("connect4"), (), 'moves\n4455667 1-0\n# a note\n"4,4",\n'),
    "chess openings": of_bytes(
        lambda data: read_openings(load_game("chess"), data, 9), BadPosition, f"fen\n{FEN}\ne4 e5", "1. e4 {a} e5 *"
    ),
    "othello openings": of_bytes(
        lambda data: read_openings(load_game("othello"), data, 9), BadPosition, f"{OBF}\nf5d6"
    ),
    **{
        f"{name} position": of_argument(_position(load_game(name)), BadPosition, *POSITIONS.get(name, [""]))
        for name in builtin_names()
    },
    **{
        f"{name} move": of_argument(load_game(name).initial.parse_move, IllegalMove, move)
        for name, move in MOVES.items()
    },
    "game": of_argument(load_game, UnknownGame, "dotsandboxes,rows=3,columns=4,players=3", "Chess"),
    "bot": of_argument(
        parse_bot, BadBot, "search,depth=4,nodes=1000,hash=8,name=x", "uci:sh -c 'a b',dir=.,option.A B=1"
    ),
    "move time": of_argument(lambda text: options.read_time(text, None), WrongUsage, "100ms", "1.5s"),
    "clock": of_argument(lambda text: options.read_time(None, text), WrongUsage, "5m+3s"),
    "name": of_argument(clean_name, ValueError, "Åda King-1"),
    "roster": of_bytes(
        lambda data: read_roster(data, PLAYER_NAMES),
        ValueError,
        'sep=;\nFirst name;Surname;Email\nAda;"King, Jr.";a@b.c\n',
        "1. Ada\n2. Bob",
    ),
    "zip": of_bytes(
        _zip, CannotUnpack, zipped({"a\\bot.py": "x = 1", "é/": ""}), zipped({"a": "b"}, method=ZIP_STORED)
    ),
    "download": of_argument(_download, (), "astudent_LATE_1_555_a-1.py", "Student A_1_assignsubmission_file_"),
    "tree": of_argument(read_tree, BadTree, "[[3,12,8],[2,-4.5,6e1]]", "[[(1,2,6),(4,2,3)],[(6,1,2)]]"),
    "tree with chance": of_argument(
        read_tree, BadTree, "[{0.9: [2,3], 1e-1: {4,-5}},{1/4: 1, 75%: [2]}]", "{3: (1,2), 1: [(0.5,4)]}"
    ),
    "bounds": of_argument(read_bounds, BadTree, "-1.5,1e2"),
    "uci engine": of_text(_engine(UciEngine), Forfeit, UCI),
    "ugi engine": of_text(_engine(UgiEngine), Forfeit, UCI.replace("uci", "ugi")),
    "gtp engine": of_text(_engine(GtpEngine), Forfeit, "= time_left\ntime_settings\n\n=\n\n=\n\n= D3\n\n"),
    "uci commands": of_text(
        _uci_commands,
        (),
        f"position fen {FEN} moves e1g1\ngo wtime 9 binc 1 movestogo 2 searchmoves e8g8",
        "position startpos moves e2e4\ngo mate 1 depth 2",
    ),
    "limits": of_argument(lambda text: Limits.parse([text]), ValueError, "hello_s=10, frame-bytes=2_048"),
    "server address": of_argument(socket_url, ValueError, "https://[::1]:8765/a/ws", "example.org:80"),
    "public address": of_argument(read_public_url, WrongUsage, "https://example.org:8443/"),
    "broker address": of_argument(lambda text: Broker.parse(text, "a", "b"), ValueError, "mqtt://example.org:1883"),
    "database": of_argument(read_location, StorageError, "postgresql://a:b%40@[::1]:5432/c?port=1", "sqlite:///~/a.db"),
    "forwarded for": of_argument(_forwarded, (), "192.0.2.1:80, [2001:db8::1%a]:1\n::ffff:10.0.0.2"),
    "origin": of_argument(
        lambda text: OwnNames("127.0.0.1", None).is_own_page(*text.partition(" ")[::2]),
        (),
        "http://localhost:1 localhost:1",
    ),
}
