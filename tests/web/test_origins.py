"""Pages of other sites."""

import pytest

from fleetrules import InputError
from fleetrules.web.origins import origin_of

ALLOW = "access-control-allow-origin"


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("http://localhost:3000/", "http://localhost:3000"),
        ("HTTPS://Games.Example.org:443/play?x", "https://games.example.org"),
        ("http://[::1]:81", "http://[::1]:81"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("*", "*"),
    ],
)
def test_an_address_as_people_paste_it(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize(
    "url", ["localhost:3000", "example.org", "null", "", "http://a:b", "https://*.example.org"]
)
def test_what_is_no_address(url):
    with pytest.raises(InputError, match="such as http://localhost:3000"):
        origin_of(url)


def test_only_the_allowed_origin_may_read(public_server, server):
    allowing = public_server

    def preflight(to, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "PUT"}
        headers["Access-Control-Request-Headers"] = "authorization,content-type,match-token"
        return to.client.options("/api/matches/1/fleet", headers=headers)

    allowed = preflight(allowing, "https://games.example")
    assert (allowed.status_code, allowed.headers[ALLOW]) == (200, "https://games.example")
    assert ALLOW not in preflight(allowing, "https://other.example").headers
    assert ALLOW not in preflight(server, "https://games.example").headers
    wrong = allowing.client.post(
        "/api/check", content="{", headers={"Origin": "https://games.example"}
    )
    assert (wrong.status_code, wrong.headers[ALLOW]) == (415, "https://games.example")
