"""The routes behind the playground's editor and its Fairness view."""

import pytest

import fleetrules


@pytest.mark.parametrize("head", ["ruleset t\n", "\ufeffruleset t\r\n# 🚢\r\n"])
def test_completion_and_hover_count_every_code_point(server, head):
    source = f"{head}extends small\nrule r: overlaps(cru"
    found = server.answer("complete", source=source, at=len(source))
    assert source[found["start"] : found["end"]] == "cru"
    assert {"word": "cruiser", "type": "a ship"}.items() <= found["items"][0].items()
    found = server.answer("hover", source=source, at=source.index("laps"))
    assert source[found["start"] : found["end"]] == "overlaps"
    assert server.answer("hover", source="  ", at=1) is None
    assert server.post("hover", source=source, at=999).status_code == 422


def test_completion_tells_only_of_what_is_offered(server):
    items = server.answer("complete", source="ruleset t extends ", at=18)["items"]
    assert [item["word"] for item in items] == [
        r["name"] for r in server.get("/api/rulesets").json()
    ]
    source = 'ruleset t extends "secret.rules" rule r: count('
    assert "cruiser" not in server.post("complete", source=source, at=len(source)).text


def test_simulate(server, small):
    expected = fleetrules.simulate(fleetrules.loads(small), 30, 5, bots=["odds", "random"])
    found = server.answer("simulate", ruleset="small", n=30, seed=5, bots=["odds", "random"])
    assert found == expected.to_json()
    late = server.post("simulate", ruleset="classic", n=10_000, timeout=1)
    assert (late.status_code, late.json()["error"]) == (422, "undecided")


def test_the_manual(server):
    assert '<h3 id="places">' in (text := server.get("/manual/language.html").text)
    assert "words.toml" not in text and 'href="../grammar' not in text
    assert server.get("/manual/..%2FREADME.md").status_code == 404
