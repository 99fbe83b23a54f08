"""A command with no server gets the answers that a server gives."""

import msgpack

from plyhall.protocol import requests
from plyhall.protocol.codec import encode_in_parts
from plyhall.server.archive.offline import open_offline
from tests.support.wire import play, start_match


async def test_a_database_answers_as_its_server_does(join, database):
    bot, rival = await join("Deep", bot=True), await join("Rival", bot=True)
    match = await start_match(bot, rival)
    await bot.ask("move", match=match, ply=0, move="4", info={"depth": 3})
    await rival.ask("resign", match=match)
    await play(await start_match(bot, rival), [bot, rival], "12")
    queries = [
        requests.Explore(game="connect4"),
        requests.Record(match=match),
        requests.Matches(player="deep"),
        requests.Export(match=match, format="pgn"),
        requests.Stats(name="deep"),
        requests.Leaderboard(game="connect4"),
    ]
    with open_offline(database, on_slow_count=lambda: None) as archive:
        answers = [msgpack.unpackb(encode_in_parts(await archive.answer(query), lambda: None)) for query in queries]
    assert (answers[0]["wins"], len(answers[2]["records"]), answers[4]["reports"][0]["all"]["depth"]) == ([1, 0], 2, 3)
    for query, answer in zip(queries, answers, strict=True):
        served = await bot.ask(query.type, **query.model_dump(exclude={"type", "id"}))
        assert answer | {"re": served["re"]} == served
