"""The server behind a reverse proxy, which has a sub-path and a password."""

import httpx
import pytest

from tests.web.matches import ok, playing, refused
from tests.web.proxy import PASSWORD, USER, in_front_of


@pytest.fixture
def proxy(server):
    with in_front_of(server) as address:
        yield address


@pytest.fixture
def client(proxy):
    with httpx.Client(base_url=proxy, auth=(USER, PASSWORD), trust_env=False) as made:
        yield made


def test_a_token_passes_beside_a_password(server, client):
    first, _ = playing(server)
    path = f"api/matches/{first.id}"
    assert ok(client.get(path, headers={"Match-Token": first.token})) == first.read()
    assert refused(client.get(path)) == (404, "not_found")


def test_a_proxy_s_own_bearer_token_is_passed_over(server):
    first, _ = playing(server)
    headers = {"Authorization": "Bearer for-the-proxy", "Match-Token": first.token}
    assert ok(server.client.get(f"/api/matches/{first.id}", headers=headers)) == first.read()


def test_the_schema_offers_either_header(server):
    schema = server.get("/openapi.json").json()
    assert schema["components"]["securitySchemes"]["MatchToken"]["name"] == "Match-Token"
    security = schema["paths"]["/api/matches/{id}/moves"]["post"]["security"]
    assert security == [{"MatchToken": []}, {"HTTPBearer": []}]


@pytest.mark.parametrize(
    "path", ["api/rulesets/", "api/matches/1/", "static/main.js/", "manual/language.html/"]
)
def test_no_redirect_leads_out_of_the_sub_path(client, path):
    answer = client.get(path)
    assert (refused(answer), answer.headers.get("location")) == ((404, "not_found"), None)
    assert "slash" in answer.json()["message"]
