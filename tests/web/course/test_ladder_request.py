"""A ladder that the page makes must be one that the command could change."""

import zlib

from plyhall.protocol.names import name_key

NAMES = ["week-1", "Week 1", "STRAẞE Straße", "ΟΔΟΣ οδός", "Işık İ", "ｗｅｅｋ ﬁ", "第一周", "Ꮳꮃꭹ"]  # noqa: RUF001


async def test_the_seed_and_the_options_are_those_of_the_command(site):
    page = await site.empty_page()
    requests = await page.evaluate(
        """async (names) => {
            const { ladderRequest } = await import("/static/course/ladder_request.js");
            return names.map((name) => ladderRequest({ name, opponents: [], require: "evaluate", depth: 4 }));
        }""",
        NAMES,
    )
    assert [each["seed"] for each in requests] == [zlib.crc32(name_key(name).encode()) for name in NAMES]
    assert requests[0]["submissions"]["options"] == "depth=4,memory=1024,require=evaluate"
    assert requests[0]["conditions"] == {"memory": "unset", "require": "evaluate"}
