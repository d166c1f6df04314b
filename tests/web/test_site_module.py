"""fleetrules.js in Node, in the folder of a real site: with its own workers, and with a server."""

import gzip
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from fleetrules.web.routes import ROUTES
from fleetrules.web.worker import BUG
from tests.fixtures import ROOT
from tests.web.matches import OWN
from tests.web.node import in_node

SECRET = "0123456789abcdef" * 2
# One call of each route, and some wrong ones. It gives the answers by name, less their dates.
EVERY_ROUTE = """
    const [engine, found, ruleset] = [await start(options), {}, "small"];
    const call = async (name, request) => {
      const answer = await outcome(engine[name](request));
      (found[name] ??= []).push(answer);
      return answer;
    };
    for (const name of ["count", "heatmap", "lint", "test", "load", "describe"]) await call(name, { ruleset });
    for (const name of ["sample", "puzzle"]) await call(name, { ruleset, seed: 1 });
    for (const name of ["booklet", "suite", "simulate"]) await call(name, { ruleset, seed: 1, n: 2 });
    await call("options", { source: "ruleset tiny board { width: 2, height: 1 } fleet { boat: line 1 }" });
    await call("check", { ruleset, board });
    await call("check", { ruleset, bord: board });
    await call("check", { ruleset: "smal", board });
    await call("spots", { ruleset, kind: "boat" });
    await call("shoot", { ruleset, board, cells: ["A1", "D4"] });
    await call("shoot", { ruleset, board: board.map(() => "...."), cells: ["A1"] });
    const [{ grid, rows, columns }] = found.puzzle;
    await call("solve", { ruleset, puzzle: { grid, rows, columns } });
    await call("diff", { a: ruleset, b: ruleset });
    await call("prove", { ruleset, expression: "count(boat) == 1" });
    await call("load", { source: "ruleset a extends small rule b: crusier" });
    await call("format", { source: "ruleset   a extends small" });
    for (const name of ["complete", "hover"]) await call(name, { source: "ruleset a extends small", at: 20 });
    const { position } = await call("game", { ruleset, seed: 1 });
    for (const move of ["A1", "B1", "Z9"]) await call("move", { ruleset, position, move });
    await call("hint", { ruleset, position });
    for (const name of ["small+salvo", "child", "orphan", "secret"]) await call("ruleset", { name });
    await call("ruleset", "small");
    await call("rulesets");
    delete (await call("about")).local;

    const { id, token } = await call("create_match", { ruleset, bot: "hunt", seed: 1, secret });
    const seat = { id, token };
    await call("place_fleet", { ...seat, board });
    for (const move of ["A1", "B1"]) await call("make_move", { ...seat, move, after: 0 });
    for (const name of ["match_rules", "match_hint"]) await call(name, seat);
    await call("match_preview", { ...seat, move: "C3" });
    await call("match_rulebook", { ...seat, format: "markdown", changes: true });
    await call("read_match", { ...seat, after: 2, wait: 0.01, only_new: true });
    await call("read_match", { ...seat, since: -1 });
    for (const token of ["wrong", "\\ud800"]) await call("read_match", { id, token });
    await call("read_statuses", { seats: [seat] });
    await call("resign", seat);
    delete (await call("rematch", seat)).id;
    const made = await call("create_match", { ruleset, secret: `${secret}!` });
    await call("read_invitation", { id: made.id, invite: made.invite });
    for (const invite of [made.invite, "cut"]) await call("join_match", { id: made.id, invite, secret });
    await call("cancel_match", { id: made.id, token: made.token });
    return JSON.parse(JSON.stringify(found, (key, value) => (key === "expires" ? undefined : value)));
"""  # noqa: E501


def test_every_route_answers_as_the_server_does(built_site, server):
    ours, theirs = (
        in_node(built_site, EVERY_ROUTE, options=options, board=OWN.split(), secret=SECRET)
        for options in ({}, {"server": server.url})
    )
    assert set(ours) == {route.name for route in ROUTES}
    assert [name for name, (first, *_) in ours.items() if "error" in (first or {})] == []
    assert [(each.get("status"), each.get("error")) for each in ours["check"]] == [
        *((None, None), (422, "request"), (404, "not_found"))
    ]
    for name in ours:
        assert (name, ours[name]) == (name, theirs[name])


def test_numpy_is_fetched_at_the_first_search_and_again_if_that_fails(built_site, tmp_path):
    site = Path(shutil.copytree(built_site, tmp_path / "site"))
    (numpy,) = site.glob("runtime/numpy-*")
    script = """
        const { renameSync } = await import("node:fs");
        const stages = [];
        renameSync(numpy, `${numpy}.away`);
        const engine = await start({ onProgress: (p) => stages.at(-1) === p.stage || stages.push(p.stage) });
        const verdicts = [board, board.map(() => "#..#")].map((board) => engine.check({ ruleset, board }));
        const found = [(await Promise.all(verdicts)).map(({ valid }) => valid), [...stages]];
        found.push((await outcome(engine.count({ ruleset: "classic" }))).error);
        renameSync(`${numpy}.away`, numpy);
        return [...found, (await engine.count({ ruleset: "classic" })).count];
    """  # noqa: E501
    found = in_node(site, script, numpy=str(numpy), board=OWN.split(), ruleset="small")
    assert found == [[True, False], ["download", "start", "ready"], "offline", 30_093_975_536]


def test_a_match_outlives_the_worker_of_a_search_that_is_called_off(built_site):
    script = """
        const engine = await start();
        const { id, token } = await engine.create_match({ ruleset: "small", bot: "hunt" });
        await engine.place_fleet({ id, token });
        const news = engine.read_match({ id, token, after: 0 });
        const long = { ruleset: "russian", n: 10000, bots: ["odds", "odds"], timeout: 60 };
        const stopped = await outcome(engine.simulate(long, { signal: AbortSignal.timeout(200) }));
        await engine.make_move({ id, token, move: "A1", after: 0 });
        return [stopped, (await news).moves];
    """
    assert in_node(built_site, script) == ["TimeoutError", 2]


def test_a_bug_in_the_engine_is_logged_and_spares_the_worker(built_site):
    script = """
        const [{ inWorkers }, { ROUTES }] = [await import(`${runtime}/pool.js`), await import(`${runtime}/routes.js`)];
        const [pool, logged] = [await inWorkers({}), []];
        process.stderr.write = (text) => logged.push(String(text));
        // The module itself never sends a body that is no text.
        const broken = { name: "load", route: ROUTES.load, key: "", token: "", text: 7 };
        const { status, body } = await pool.send(broken, new AbortController().signal);
        for (let tries = 0; tries < 100 && !logged.join().includes("AttributeError"); tries++) await pause(50);
        return [status, body.message, logged.join()];
    """  # noqa: E501
    status, message, log = in_node(built_site, script, runtime=(built_site / "runtime").as_uri())
    assert (status, message) == (500, BUG) and "AttributeError" in log


def test_a_server_that_is_away(built_site):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        server = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        script = "return outcome((await start({ server })).about())"
        refusal = in_node(built_site, script, server=server)
    assert (refusal["status"], refusal["error"]) == (0, "offline") and server in refusal["message"]


def test_the_folder_has_each_licence_and_nothing_private(built_site, home):
    pinned = (ROOT / "engine/fleetrules/web/site/wheels.txt").read_text(encoding="utf-8")
    libraries = [name.replace("-", "_") for name in re.findall(r"^(\S+)==", pinned, re.MULTILINE)]
    for name in "pyodide", "python", "emscripten", *libraries:
        assert "copyright" in (built_site / f"licences/{name}.txt").read_text("utf-8").lower()
    for path in filter(Path.is_file, built_site.rglob("*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".bin" else path.read_bytes()
        for private in home, ROOT / "engine", "ruleset secret\n":
            assert str(private).encode() not in content, path


def test_a_ruleset_that_would_differ_on_the_site_is_refused(built_site, tmp_path):
    (tmp_path / "base.rules").write_text("ruleset base extends classic")
    (tmp_path / "mine.rules").write_text(f'ruleset mine extends "{tmp_path.as_posix()}/base.rules"')
    (tmp_path / "fleetrules.toml").write_text('ruleset = "mine.rules"')
    command = [sys.executable, "-m", "fleetrules", "site", "out"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 2 and "`mine` would not be the same" in run.stderr
    assert not (tmp_path / "out").exists()


_EXAMPLE = re.compile(r"^```js\n(.*?)^```\n\n```text\n(.*?)^```", re.MULTILINE | re.DOTALL)


def test_the_manuals_examples(built_site, tmp_path):
    """The `js` blocks that a `text` block follows are one program, and those are its output."""
    examples = _EXAMPLE.findall((ROOT / "docs/javascript.md").read_text(encoding="utf-8"))
    (tmp_path / "public").symlink_to(built_site)
    (tmp_path / "try.mjs").write_text("".join(code for code, _ in examples), encoding="utf-8")
    printed = subprocess.check_output(["node", "try.mjs"], cwd=tmp_path, text=True, timeout=120)
    assert printed and printed == "".join(output for _, output in examples)
