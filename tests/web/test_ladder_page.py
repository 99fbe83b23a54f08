import pytest

from tests.support.large_ladder import store_ladder
from tests.web.person import expect


@pytest.fixture
def site(serve, database):
    """With a stopped ladder whose pairings fill two pages."""
    store_ladder(database, 70, fixed=2)
    server = serve("--no-house-bots")
    server.address = f"http://127.0.0.1:{server.port}"
    return server


async def test_the_cross_table_is_headed_by_names_and_has_every_page(visit):
    page = await visit("/ladders/big")
    await expect(page.locator(".cross thead th")).to_have_text(["bot68", "bot69"])
    await expect(page.locator(".cross td.ahead")).to_have_count(2 * 68 + 1)
