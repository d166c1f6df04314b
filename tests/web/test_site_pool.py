"""runtime/pool.js in Node, with a worker that runs no Python and does whatever a request says."""

import gzip
import json
import shutil

import pytest

from fleetrules.files import write_new
from fleetrules.web.pages import public_files
from tests.web.node import in_node

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="these need Node")

WORKER = """
import { parentPort as port, threadId } from "node:worker_threads";

const answer = (reason) => ({ status: 200, body: { reason } });
port.on("message", ({ type, number, message }) => {
  if (type === "start") port.postMessage({ type: "ready" });
  if (type !== "ask") return;
  const { busy = 0, seconds = 60, crash, wait = 0, secret } = message.route.method === "GET" ? {} : JSON.parse(message.text);
  const job = { number, seconds, late: answer("late"), lost: answer("lost") };
  port.postMessage({ type: "running", job });
  if (crash) throw new RangeError("too deep");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, busy);
  port.postMessage({ type: "running", job: null });
  const text = JSON.stringify({ worker: threadId, secret });
  setTimeout(() => port.postMessage({ type: "answer", number, status: 200, text }), wait);
});
"""  # noqa: E501
FOR_EVER = 10**9


@pytest.fixture
def folder(tmp_path):
    wanted = ("fleetrules.js", "runtime/")
    files = {name: made() for name, made in public_files().items() if name.startswith(wanted)}
    part = gzip.compress(b"nothing")
    parts = {name: {"file": f"{name}.bin", "size": len(part)} for name in ("python", "engine")}
    files |= {f"runtime/{name}.bin": part for name in parts}
    files["runtime/manifest.json"] = json.dumps({"parts": parts, "info": {}})
    write_new(tmp_path, files | {"runtime/worker.js": WORKER, "package.json": '{"type":"module"}'})
    return tmp_path


def test_a_quick_call_passes_searches_that_never_end(folder):
    script = """
        const [engine, stop] = [await start(), new AbortController()];
        const searches = [1, 2, 3].map(() => outcome(engine.count({ busy }, stop)));
        const quick = await engine.check({});
        stop.abort();
        return ["worker" in quick, await Promise.all(searches)];
    """
    assert in_node(folder, script, busy=FOR_EVER) == [True, ["AbortError"] * 3]


def test_a_search_does_not_hold_up_a_match(folder):
    script = """
        const [engine, stop] = [await start(), new AbortController()];
        const side = engine.make_move({ id: "a", token: "b", wait: 100 });
        const search = outcome(engine.count({ busy, seconds: 20 }, stop));
        await side;
        stop.abort();
        return search;
    """
    assert in_node(folder, script, busy=FOR_EVER) == "AbortError"


def test_a_match_that_waits_for_news_does_not_hold_up_a_search(folder):
    script = """
        const engine = await start();
        const side = outcome(engine.make_move({ id: "a", token: "b", wait: 20000 }));
        await engine.count({});
        engine.close();
        return (await side).error;
    """
    assert in_node(folder, script) == "closed"


@pytest.mark.slow
def test_a_search_that_is_called_off_loses_its_worker_only_if_it_goes_on(folder):
    script = """
        const engine = await start();
        const first = await engine.count({});
        await outcome(engine.count({ busy: 100 }, { signal: AbortSignal.timeout(10) }));
        const kept = await engine.count({});
        const stop = new AbortController();
        for (const _ of [1, 2]) outcome(engine.count({ busy }, stop));
        await pause(1000);
        stop.abort();
        return [first.worker === kept.worker, "worker" in (await engine.count({}))];
    """
    assert in_node(folder, script, busy=FOR_EVER) == [True, True]


@pytest.mark.parametrize(
    ("job", "reason"), [({"busy": FOR_EVER, "seconds": 0.1}, "late"), ({"crash": True}, "lost")]
)
def test_only_the_job_at_fault_ends_with_its_worker(folder, job, reason):
    script = """
        const engine = await start();
        const { worker } = await engine.check({});
        const waiting = engine.make_move({ id: "a", token: "b", wait: 500 });
        return [await engine.check(job), (await waiting).worker !== worker];
    """
    assert in_node(folder, script, job=job) == [{"reason": reason}, True]


def test_a_worker_s_last_messages_are_read_before_its_error(folder):
    """Node has one queue for each. The caller is kept busy until both have something in them."""
    script = """
        const engine = await start();
        await pause(50);
        const crashing = engine.check({ crash: true });
        for (let turn = 0; turn < 10; turn++) await null;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
        return await outcome(crashing);
    """
    assert in_node(folder, script) == {"reason": "lost"}


def test_joining_has_a_secret_so_that_it_can_be_sent_again(folder):
    script = """
        const engine = await start();
        const bodies = [{}, { secret: null }, { secret: "mine" }];
        const answers = bodies.map((body) => engine.join_match({ id: "a", ...body }));
        return (await Promise.all(answers)).map(({ secret }) => secret);
    """
    first, second, own = in_node(folder, script)
    assert first != second and min(len(first), len(second)) >= 32 and own == "mine"


def test_closing_ends_every_call(folder):
    script = """
        const engine = await start();
        const running = outcome(engine.count({ busy }));
        engine.close();
        return [(await running).error, (await outcome(engine.about())).error];
    """
    assert in_node(folder, script, busy=FOR_EVER) == ["closed", "closed"]


@pytest.mark.parametrize(
    ("name", "content", "error", "words"),
    [
        ("engine.bin", None, "offline", "runtime/engine.bin cannot be fetched"),
        ("engine.bin", "<html>", "offline", "runtime/engine.bin cannot be fetched"),
        ("manifest.json", None, "offline", "runtime/manifest.json cannot be fetched"),
        ("worker.js", "throw new Error('no such instruction')", "unsupported", "instruction"),
    ],
)
def test_a_start_that_fails_says_why(folder, name, content, error, words):
    (folder / "runtime" / name).unlink()
    if content:
        (folder / "runtime" / name).write_text(content)
    refusal = in_node(folder, "return outcome(start())")
    assert (refusal["status"], refusal["error"]) == (0, error) and words in refusal["message"]


def test_a_start_can_be_called_off(folder):
    script = """
        const stop = new AbortController();
        return outcome(start({ signal: stop.signal, onProgress: () => stop.abort() }));
    """
    assert in_node(folder, script) == "AbortError"


def test_options_that_would_be_ignored_are_refused(folder):
    script = """
        const engine = await start();
        const calls = [
          ...["http://127.0.0.1/", { url: "a" }, { server: "localhost:8000" }].map(start),
          ...[{ n: 3 }, AbortSignal.abort()].map((options) => engine.sample({}, options)),
          engine.read_match({ id: "a" }),
        ];
        return (await Promise.all(calls.map(outcome))).map(({ message }) => message);
    """
    words = ["{ server,", "{ server,", "http://", "{ signal }", "{ signal }", "field `token`"]
    for word, message in zip(words, in_node(folder, script), strict=True):
        assert word in message


@pytest.mark.slow
def test_the_last_worker_is_spared_if_no_other_can_start(folder):
    script = """
        const engine = await start();
        const { worker } = await engine.check({});
        (await import("node:fs")).unlinkSync(path);
        await outcome(engine.count({ busy: 2500 }, { signal: AbortSignal.timeout(100) }));
        return (await engine.check({})).worker === worker;
    """
    assert in_node(folder, script, path=str(folder / "runtime/worker.js")) is True
