"""Under Pyodide, with 32-bit integers and no clingo, the engine answers as it does in CPython.

One script asks the same questions of a site's own workers and of a server.
"""

from functools import partial

import pytest

from fleetrules import limits
from tests.fixtures import BUILT_INS, EXAMPLES
from tests.web.node import in_node

CATALOGUE = {name: {"ruleset": name} for name in BUILT_INS} | {
    path.stem: {"source": path.read_text("utf-8")} for path in EXAMPLES
}
_SMALL = "ruleset a extends classic board { width: 6, height: 6 }\n"
_IN_ROW = "cells(ships & row({}))".format
# Rulesets with numbers that do not fit in 32 bits, and with the deepest expression that may be.
AWKWARD = {
    "heavy conditions": _SMALL
    + f"rule a: (2000000000 if {_IN_ROW(1)} > 2 else 0) + (2000000001 if {_IN_ROW(2)} > 2 else 0)"
    + f" + (2000000003 if {_IN_ROW(3)} > 2 else 0) > 4000000001",
    "heavy ships": _SMALL + f"rule a: 3000000001 * {_IN_ROW(1)} + {_IN_ROW(2)} > 6000000004",
    "over 64 bits": "ruleset a board { width: 6, height: 40 } fleet { boat: line 1, count 20 }",
    "deep": _SMALL + "rule a: " + "abs(" * 45 + _IN_ROW(1) + ")" * 45 + " > 1",
}
# Each ruleset's answers by their topic. Most house rules leave their game's layouts as they are, so
# a count is not asked for again where the same rules have given the same sample.
QUESTIONS = """
    const [engine, found, counts] = [await start(options), {}, new Map()];
    for (const [name, rules] of Object.entries(rulesets)) {
      const answers = (found[name] = { samples: [], verdicts: [], replies: [], counts: [], moves: [] });
      const outline = await engine.load(rules);
      const players = outline.fleets_differ ? [...Array(outline.shots.players).keys()] : [null];
      const fleets = [];
      for (const player of players) {
        const ask = (route, request) => outcome(engine[route]({ ...rules, player, ...request }));
        const sample = await ask("sample", { n: 2, seed: 1 });
        const [{ grid, ships }, other] = sample;
        fleets.push({ ships });
        answers.samples.push(sample);
        const shifted = grid.map((row) => row.slice(1) + row[0]);
        const spliced = [...grid.slice(0, 2), ...other.grid.slice(2)];
        for (const board of [grid, { ships }, { ships: ships.slice(1) }, shifted, spliced, grid.toReversed()])
          answers.verdicts.push(await ask("check", { board }));
        const cells = [...new Set([ships[0], ...other.ships.slice(0, 2)].flatMap((ship) => ship.cells))];
        answers.replies.push(await ask("shoot", { board: { ships }, own: { ships }, cells, seed: 1 }));
        const key = JSON.stringify([sample.map((layout) => layout.grid), outline.rules]);
        if (!counts.has(key) && !uncounted.includes(name)) counts.set(key, await ask("count", { timeout }));
        answers.counts.push(counts.get(key));
      }
      answers.rulebooks = [await engine.describe(rules), await engine.describe({ ...rules, changes: true })];

      const { id, token } = await engine.create_match({ ...rules, bot: "odds", seed: 1 });
      let match = await engine.place_fleet({ id, token, board: fleets[0] });
      for (let made = 0; made < 5 && match.state === "playing"; made++) {
        const hint = await engine.match_hint({ id, token });
        match = await engine.make_move({ id, token, move: hint.move, after: match.moves });
        answers.moves.push(hint.move);
      }
      answers.view = match.view;
    }
    return found;
"""  # noqa: E501
TOPICS = ["samples", "verdicts", "replies", "rulebooks", "moves", "view"]


@pytest.fixture(scope="module")
def answers(built_site, server):
    """Those of Pyodide, and those of CPython."""
    rulesets = CATALOGUE | {name: {"source": text} for name, text in AWKWARD.items()}
    ask = partial(in_node, built_site, QUESTIONS, rulesets=rulesets)
    theirs = ask(options={"server": server.url}, uncounted=[], timeout=limits.TIMEOUT)
    # An estimate takes long, and the time-out may cut it short.
    estimated = [name for name, each in theirs.items() if not each["counts"][0]["exact"]]
    assert len(estimated) < len(rulesets) / 5
    return ask(options={}, uncounted=estimated, timeout=0), theirs


@pytest.mark.parametrize("name", [*CATALOGUE, *AWKWARD])
def test_the_answers_are_the_same(answers, name):
    ours, theirs = (each[name] for each in answers)
    assert {verdict["valid"] for verdict in ours["verdicts"]} == {True, False}
    assert ours["moves"]
    for topic in TOPICS:
        assert (topic, ours[topic]) == (topic, theirs[topic])
    for our_count, their_count in zip(ours["counts"], theirs["counts"], strict=True):
        if their_count["exact"]:
            assert (our_count["exact"], our_count["digits"]) == (True, their_count["digits"])
