"""Requests made up from the OpenAPI description get no 500, and answers fit the description."""

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from fleetrules.web.routes import ROUTES
from tests.web.matches import playing, seated

# The tests below send no query to a real match, and a preview needs one.
OPERATIONS = [(r.method, f"/api/{r.path}") for r in ROUTES if r.name != "match_preview"]


def _aimed(body):
    """Made-up names stop at the door. With a real one, the other fields reach the library."""
    if not isinstance(body, dict):
        return body
    if "seats" in body:
        return body
    if "a" in body:
        return body | {"a": "small", "b": "child", "params": {}}
    rest = {key: value for key, value in body.items() if key not in ("source", "params")}
    return rest | {"ruleset": "small", "timeout": 1}


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_made_up_requests(schemathesis, server, method, path):
    from schemathesis.specs.openapi.checks import (
        content_type_conformance,
        response_schema_conformance,
        status_code_conformance,
    )

    operation = schemathesis.openapi.from_dict(server.get("/openapi.json").json())[path][method]
    modes = schemathesis.GenerationMode if method != "GET" else ["positive"]
    cases = [operation.as_strategy(schemathesis.GenerationMode(mode)) for mode in modes]
    checks = [
        schemathesis.checks.not_a_server_error,
        status_code_conformance,
        content_type_conformance,
        response_schema_conformance,
    ]

    @seed(1)
    @settings(
        max_examples=settings().max_examples // 4,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(cases))
    def attempt(case):
        case.call_and_validate(base_url=server.url, checks=checks)
        if "{id}" in path:
            player = seated(server)[0] if method == "PUT" else playing(server)[0]
            case.path_parameters, case.query = {"id": player.id}, {}
            case.headers = {"Authorization": f"Bearer {player.token}"}
            case.call_and_validate(base_url=server.url, checks=checks)
        elif method == "POST":
            case.body = _aimed(case.body)
            case.call_and_validate(base_url=server.url, checks=checks)

    attempt()
