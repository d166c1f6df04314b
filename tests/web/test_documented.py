"""Each `curl` in the pages on the HTTP API gets the answer that is shown below it."""

import json
import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGE = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("http-api.md", "matches.md"))
EXAMPLES = re.findall(r"```sh\n(curl .*?)```\s*```json\n(.*?)```", PAGE, re.DOTALL)


def _cut_down(answer, shown):
    """The answer without the fields that the page leaves out."""
    if isinstance(shown, dict) and isinstance(answer, dict):
        return {key: _cut_down(answer[key], value) for key, value in shown.items()}
    if isinstance(shown, list) and isinstance(answer, list):
        return [_cut_down(*pair) for pair in zip(answer, shown, strict=True)]
    return answer


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[c.split()[1] for c, _ in EXAMPLES])
def test_example(server, command, shown):
    _, address, _, header, _, body = shlex.split(command)
    path, headers = address.removeprefix("localhost:8000"), dict([header.split(": ")])
    answer = server.client.post(path, content=body, headers=headers).json()
    assert _cut_down(answer, json.loads(shown)) == json.loads(shown)


def test_nothing_is_passed_over(server):
    assert len(EXAMPLES) == PAGE.count("curl ") > 0
    paths = server.get("/openapi.json").json()["paths"]
    routes = [f"`{method.upper()} {path}`" for path in paths for method in paths[path]]
    assert [route for route in routes if route not in PAGE] == []
