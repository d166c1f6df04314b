"""The `Host` header. Only the header varies: every request goes to the test's own server."""

import pytest

from fleetrules import InputError
from fleetrules.web.hosts import Hosts

LOCAL = ["localhost", "LOCALHOST.:80", "127.0.0.1:8000", "127.0.0.2", "[::1]:8000"]
ADDRESSES = ["192.0.2.7:8000", "[2001:db8::7]"]
NAMED = ["games.example", "Games.Example:443"]
OTHERS = ["other.example", "localhost.example", "127.0.0.1.example", "localhost@other.example", ""]
ALL = LOCAL + ADDRESSES + NAMED + OTHERS


@pytest.mark.parametrize(
    ("asked", "bound", "allowed", "admitted"),
    [
        ("127.0.0.1", "127.0.0.1", [], LOCAL),
        ("::1", "::1", [], LOCAL),
        ("games.example", "127.0.1.1", [], LOCAL + NAMED),
        ("localhost", "127.0.0.1", ["GAMES.example:8000"], LOCAL + NAMED),
        ("localhost", "127.0.0.1", ["192.0.2.7", "2001:DB8:0::7"], LOCAL + ADDRESSES),
        ("localhost", "127.0.0.1", ["*"], ALL),
        ("0.0.0.0", "0.0.0.0", [], ALL),
        ("192.0.2.7", "192.0.2.7", [], ALL),
        ("0.0.0.0", "0.0.0.0", ["games.example"], LOCAL + ADDRESSES + NAMED),
    ],
)
def test_who_is_admitted(asked, bound, allowed, admitted):
    assert list(filter(Hosts.of(asked, bound, allowed).admit, ALL)) == admitted


def test_a_name_is_compared_as_browsers_send_it():
    assert Hosts.of("localhost", "127.0.0.1", ["bücher.example"]).admit("xn--bcher-kva.example")


@pytest.mark.parametrize("name", ["http://games.example", "*.example", ""])
def test_what_is_no_name_is_refused(name):
    with pytest.raises(InputError, match="--allow-host takes a name"):
        Hosts.of("localhost", "127.0.0.1", [name])


@pytest.mark.parametrize("path", ["/", "/openapi.json", "/api/rulesets"])
def test_another_host_is_refused(server, path):
    refused = server.client.get(path, headers={"host": "games.example"})
    assert (refused.status_code, refused.json()["error"]) == (403, "request")
    assert "--allow-host" in refused.json()["message"]


def test_the_option_lets_a_host_in(public_server):
    client = public_server.client
    answers = [
        client.post("/api/load", json={"ruleset": "small"}, headers={"host": host})
        for host in ("games.example:8000", "other.example")
    ]
    assert [answer.status_code for answer in answers] == [200, 403]
