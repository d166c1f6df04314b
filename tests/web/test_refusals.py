"""Bad input gets a 4xx that says what is wrong, and nothing leads to a file."""

import pytest

from fleetrules.web import limits

JSON = {"content-type": "application/json"}
BOARD = "###.\n....\n....\n...#"


def test_mistakes_in_rule_text_are_located(server):
    source = "ruleset a\nextends russian\nrule r: count(crusier) == 2\n"
    response = server.post("count", source=source)
    assert (response.status_code, response.json()["error"]) == (422, "rules")
    [found] = response.json()["diagnostics"]
    assert (found["file"], found["line"], found["column"]) == ("<source>", 3, 15)
    assert found["hint"] == "did you mean `cruiser`?"


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("count", {}, "either `ruleset`"),
        ("count", {"ruleset": "small", "source": ""}, "either `ruleset`"),
        ("count", {"ruleset": "small", "timeout": 61}, "timeout:"),
        ("count", {"ruleset": "small", "params": {"margn": 1}}, "did you mean `margin`"),
        ("count", {"ruleset": "small", "params": {"margin": 10**18}}, "params.margin:"),
        ("count", {"ruleset": "small", "params": {"margin": True}}, "`margin` must be a whole"),
        ("count", {"ruleset": "small", "params": {"margin": 1.5}}, "params.margin:"),
        ("count", {"ruleset": "small", "params": {"touch": "nevr"}}, "`never`"),
        ("count", {"ruleset": "small", "params": {"touch": "x" * 201}}, "params.touch:"),
        ("count", {"ruleset": "small", "params": {"fleet": [1] * 201}}, "params.fleet:"),
        ("count", {"ruleset": "small", "params": {"fleet": [True]}}, "params.fleet:"),
        ("count", {"ruleset": "small", "params": {"fleet": []}}, "the lengths of the ships"),
        ("count", {"ruleset": "small", "params": {"width": 10**9}}, "100"),
        ("count", {"ruleset": []}, "ruleset: give a name"),
        ("count", {"ruleset": ["small", 1]}, "ruleset: give a name"),
        ("count", {"ruleset": ["small", *["sonar"] * 32]}, "1 to 32"),
        ("count", {"ruleset": "small" + "+sonar" * 32}, "limit of 32"),
        ("count", {"ruleset": "small+"}, "on each side"),
        ("count", {"ruleset": "small+russian"}, "can only come first"),
        ("count", {"ruleset": "small", "given": 7}, ""),
        ("count", {"ruleset": "small", "rules": "small"}, "rules:"),
        ("check", {"ruleset": "small"}, "board:"),
        ("check", {"ruleset": "small", "board": None}, "expected a list of rows"),
        ("check", {"ruleset": "small", "board": "###.\n.."}, "ragged"),
        ("check", {"ruleset": "small", "board": [[10**400]]}, "a cell must be"),
        ("check", {"ruleset": "small", "board": f"{BOARD}\n\n{BOARD}"}, "expected one board"),
        ("shoot", {"ruleset": "small", "board": BOARD, "cells": ["Z9"]}, "not on the board"),
        ("sample", {"ruleset": "small", "n": limits.SAMPLES + 1}, "n:"),
        ("sample", {"ruleset": "small", "exact": True, "any": True}, "neither `any`"),
        ("sample", {"ruleset": "small", "breaking": "aprt"}, "did you mean `apart`"),
        ("prove", {"ruleset": "small", "expression": "(" * 5000}, "<claim>:1"),
        ("diff", {"a": "small", "b": {}}, "b: give either"),
        ("load", {"source": "#" * 1_000_001}, "limit of 1 MB"),
        ("load", {"source": "ruleset a param p = " + "9" * 5000}, "18 digits"),
        ("format", {"source": "ruleset \x00"}, "<source>:1:9"),
    ],
)
def test_wrong_fields(server, route, body, words):
    response = server.post(route, **body)
    assert response.status_code == 422, response.text
    assert words in response.json()["message"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        pytest.param(b"", 422, id="empty"),
        pytest.param(b"[]", 422, id="a list"),
        pytest.param(b"{", 400, id="cut short"),
        pytest.param(b'{"ruleset": "\xff"}', 400, id="not UTF-8"),
        pytest.param(b'{"source": "\\ud800"}', 400, id="lone surrogate"),
        pytest.param(b'{"\\udc00": 1}', 400, id="lone surrogate in a key"),
        pytest.param(b'{"timeout": NaN}', 400, id="NaN"),
        pytest.param(b'{"ruleset": "small", "board": "#", "timeout": 1e999}', 422, id="infinity"),
        pytest.param(b'{"ruleset": "small", "board": [[1e999]]}', 422, id="infinite cell"),
        pytest.param(b'{"timeout": %s}' % (b"9" * 10_000), 400, id="huge number"),
        pytest.param(b"[" * 100_000, 400, id="too deep"),
        pytest.param(
            b'{"ruleset": "small", "board": %s}' % (b"[" * 195 + b"]" * 195), 422, id="deep"
        ),
        pytest.param(b" " * (limits.BODY_BYTES + 1), 413, id="too long"),
    ],
)
def test_wrong_bodies(server, content, status):
    response = server.client.post("/api/check", content=content, headers=JSON)
    assert (response.status_code, bool(response.json()["message"])) == (status, True)


def test_only_json_is_taken(server):
    plain = {"content-type": "text/plain"}
    response = server.client.post("/api/count", content=b'{"ruleset": "small"}', headers=plain)
    assert response.status_code == 415


def test_a_request_cannot_name_a_file(server, home):
    (home / "board.txt").write_text(BOARD)
    for name in ("secret", "secret.rules", "./secret.rules", str(home / "secret.rules")):
        assert server.post("load", ruleset=name).status_code == 404
        assert server.post("diff", a="small", b=name).status_code == 404
        for listed in (f"small+{name}", ["small", name], [name, "sonar"]):
            assert server.post("load", ruleset=listed).status_code == 404
            assert server.post("diff", a="small", b=listed).status_code == 404
        assert server.get(f"/api/rulesets/small+{name}").status_code == 404
        assert server.get(f"/api/rulesets/{name}").status_code == 404
        refused = server.post("load", source=f'ruleset a extends "{name}"')
        assert "only one of the offered names" in refused.json()["message"]
    assert server.post("load", source="ruleset a extends secret").status_code == 422
    assert not server.post("check", ruleset="small", board="board.txt").json().get("valid")
    assert server.get("/static/..%2Fapp.py").status_code == 404


def test_messages_keep_the_server_s_folders_to_themselves(server, home):
    [violation] = server.answer("check", ruleset="child", board=BOARD)["violations"]
    assert violation["file"] == "parent.rules"
    broken = server.post("load", ruleset="orphan")
    [found] = broken.json()["diagnostics"]
    assert found["file"] == "orphan.rules"
    assert found["message"] == "the server cannot read gone.rules as a rule file"
    others = [
        server.get("/api/rulesets"),
        server.post("options", ruleset="small"),
        server.post("load", ruleset="small+orphan"),
        server.post("lint", ruleset="small+child"),
    ]
    for answer in (broken, *others):
        assert home.name not in answer.text


def test_the_page_may_load_nothing_from_elsewhere(server):
    assert "default-src 'none'" in server.get("/").headers["content-security-policy"]
    assert [server.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]
