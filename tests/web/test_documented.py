"""Each `curl` in docs/http-api.md gets the answer that is shown below it."""

import json
import re
import shlex
from pathlib import Path

import pytest

from fleetrules.web.routes import ROUTES

PAGE = (Path(__file__).parents[2] / "docs/http-api.md").read_text(encoding="utf-8")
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


def test_nothing_is_passed_over():
    assert len(EXAMPLES) == PAGE.count("curl ") > 0
    assert [route.path for route in ROUTES if f"`POST /api/{route.path}`" not in PAGE] == []
