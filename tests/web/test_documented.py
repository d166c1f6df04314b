"""Each `curl` in the pages on the HTTP API gets the answer that is shown below it.

A page's commands run in order. `$ID` and `$TOKEN` are those of the match that it last started, and
`…` in an answer stands for any value.
"""

import argparse
import json
import re
import shlex
from pathlib import Path
from string import Template

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {name: (DOCS / name).read_text(encoding="utf-8") for name in ("http-api.md", "matches.md")}
EXAMPLE = re.compile(r"```sh\n(curl .*?)```\s*```json\n(.*?)```", re.DOTALL)

CURL = argparse.ArgumentParser()
CURL.add_argument("address")
CURL.add_argument("-X", dest="method", default="POST")
CURL.add_argument("-H", dest="headers", action="append")
CURL.add_argument("-d", dest="body", required=True)


def _cut_down(answer, shown):
    """The answer without the fields and values that the page leaves out."""
    if isinstance(shown, dict) and isinstance(answer, dict):
        return {key: _cut_down(answer[key], value) for key, value in shown.items()}
    if isinstance(shown, list) and isinstance(answer, list):
        return [_cut_down(*pair) for pair in zip(answer, shown, strict=True)]
    return shown if shown == "…" else answer


def _answer_to(command, server):
    curl = CURL.parse_args(shlex.split(command.replace("\\\n", ""))[1:])
    path = curl.address.removeprefix("localhost:8000")
    headers = dict(header.split(": ") for header in curl.headers)
    return server.client.request(curl.method, path, content=curl.body, headers=headers).json()


@pytest.mark.parametrize("name", PAGES)
def test_examples(server, name):
    examples = EXAMPLE.findall(PAGES[name])
    assert len(examples) == PAGES[name].count("curl ") > 0
    variables = {}
    for command, shown in examples:
        answer = _answer_to(Template(command).substitute(variables), server)
        assert _cut_down(answer, json.loads(shown)) == json.loads(shown), command
        if "token" in answer:
            variables = {"ID": answer["id"], "TOKEN": answer["token"]}


def test_every_route_is_listed(server):
    paths = server.get("/openapi.json").json()["paths"]
    routes = [f"`{method.upper()} {path}`" for path in paths for method in paths[path]]
    assert [route for route in routes if route not in "".join(PAGES.values())] == []
