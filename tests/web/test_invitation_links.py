import re

import pytest

from tests.web.person import button, expect, invitation_link, match_id


@pytest.fixture
def site(serve):
    server = serve("--no-house-bots")
    server.address = f"http://127.0.0.1:{server.port}"
    return server


async def test_an_invitations_secret_is_in_no_request_and_a_link_with_it_in_the_path_still_works(site, visit):
    maker = await visit()
    link = await invitation_link(maker, game="connect4")
    secret = re.search(r"\w{20}$", link)[0]
    friend, asked = await visit(), []
    friend.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    await friend.goto(link)
    await expect(button(friend, "Take a seat")).to_be_visible()
    assert asked
    assert not [each for each in asked if secret in each]

    await friend.goto(f"{site.address}/invitations/{secret}")
    await expect(friend).to_have_url(link)
    await button(friend, "Take a seat").click()
    assert await match_id(friend) == await match_id(maker)
