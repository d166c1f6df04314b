"""Real servers, each a process of its own on a free loopback port, and a browser.

A request to a shared server takes milliseconds. A page, a server of a test's own, or requests made
up by Schemathesis take seconds, so such a test is slow unless it is marked as a `main_path`.

The browser is Chromium. A `main_path`, or a test marked `both_browsers`, has a second run in
Firefox, which is always slow. There Playwright cannot tap, reports no download and no request's
body, and sends a double click as two single ones. A test that needs those runs only in Chromium.
"""

import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import pytest

from tests.fixtures import ROOT, optional
from tests.web.editor import write_source
from tests.web.proxy import serving

SMALL = """\
ruleset small "Two ships on a small board"

param margin = 1

board { width: 4, height: 4 }
fleet {
    cruiser: line 3
    boat: line 1
}
adjacency { touch: never }

rule apart "The ships keep their distance":
    all(distance(a, b) >= margin for a, b in pairs(ships))
"""
FILES = {
    "fleetrules.toml": 'paths = ["rules"]\n',
    "rules/small.rules": SMALL,
    "rules/child.rules": 'ruleset child\nextends "../private/parent.rules"\n',
    "rules/orphan.rules": 'ruleset orphan\nextends "../private/gone.rules"\n',
    "private/parent.rules": "ruleset parent\nextends small\nrule dry: false\n",
    "secret.rules": "ruleset secret\nextends small\n",
}
_WITH_CAPACITY = """\
from pathlib import Path

from fleetrules import Config, Shelf
from fleetrules.web.limits import Capacity
from fleetrules.web.matches.store import Store
from fleetrules.web.server import serve

shelf, store = Shelf(Config.read()), Store(Path("matches.sqlite"), 100)
serve(shelf, "127.0.0.1", 0, Capacity(**{!r}), lambda address: print(address, flush=True), store)
"""
# Playwright's own settings stop most of what Firefox fetches for itself, and these stop the rest.
_FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
}
# For each browser: the names of its program, and how Playwright starts it. Playwright drives a
# Firefox that it did not build over WebDriver BiDi, which is what the channel chooses.
_BROWSERS = {
    "chromium": (["chromium"], {"args": ["--disable-gpu", "--disable-quic"]}),
    "firefox": (
        ["firefox-esr", "firefox"],
        {"channel": "moz-firefox", "firefox_user_prefs": _FIREFOX_OFFLINE},
    ),
}


def pytest_configure(config):
    config.addinivalue_line("markers", "main_path: takes seconds, but `make test` runs it")
    config.addinivalue_line("markers", "both_browsers: runs in Firefox as well as in Chromium")


def pytest_generate_tests(metafunc):
    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    if "browser" in metafunc.fixturenames and marks & {"main_path", "both_browsers"}:
        firefox = pytest.param("firefox", marks=pytest.mark.slow)
        metafunc.parametrize("browser", ["chromium", firefox], indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Runs first, so that `-m` sees the marks. It gets the tests of other folders too."""
    for item in items:
        fixtures = set(item.fixturenames) if item.path.parent == Path(__file__).parent else set()
        is_costly = fixtures & {"browser", "start", "schemathesis", "built_site"}
        if is_costly and not item.get_closest_marker("main_path"):
            item.add_marker("slow")


class Server(NamedTuple):
    process: subprocess.Popen
    url: str
    client: httpx.Client

    def get(self, path):
        return self.client.get(path)

    def post(self, route, **body):
        return self.client.post(f"/api/{route}", json=body)

    def answer(self, route, **body):
        response = self.post(route, **body)
        assert response.status_code == 200, response.text
        return response.json()


def _let_no_file_grow():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


@contextlib.contextmanager
def _running(folder, capacity=None, options=(), data="matches.sqlite", is_disk_full=False):
    arguments = ["-m", "fleetrules", "serve", "--port", "0", *options]
    arguments += ["--data", data] if data else []
    environment = {k: v for k, v in os.environ.items() if k != "FLEETRULES_RULESET"}
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen(
            [sys.executable, *(["-c", _WITH_CAPACITY.format(capacity)] if capacity else arguments)],
            cwd=folder,
            env=environment | {"XDG_DATA_HOME": str(folder / "data")},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
            preexec_fn=_let_no_file_grow if is_disk_full else None,
        ) as process,
    ):
        try:
            line = process.stdout.readline()
            assert "http://" in line, (folder / "server.log").read_text()
            url = line.split()[-1]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield Server(process, url, client)
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


def _furnished(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """The folder in which `server` runs."""
    return _furnished(tmp_path_factory.mktemp("server_home"))


@pytest.fixture(scope="session")
def server(home):
    with _running(home) as running:
        yield running
    assert "Traceback" not in (home / "server.log").read_text()


@pytest.fixture(scope="session")
def site():
    """The address of another site, which serves the example game."""
    with serving(partial(SimpleHTTPRequestHandler, directory=ROOT / "examples/game")) as files:
        yield f"http://127.0.0.1:{files.server_port}"


@pytest.fixture(scope="session")
def built_site(tmp_path_factory, home):
    """The folder of a site with the rulesets of `server`. Building it needs npm and a network."""
    if not shutil.which("npm"):
        _lacking("`npm` on PATH")
    folder = tmp_path_factory.mktemp("host") / "games" / "sea battle"
    environment = {k: v for k, v in os.environ.items() if k != "FLEETRULES_RULESET"}
    command = [sys.executable, "-m", "fleetrules", "site", folder]
    built = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return folder


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def hosted_site(built_site):
    """That site's address, under a sub-path of a plain file server. It ends in a slash."""
    with serving(partial(_QuietFiles, directory=built_site.parents[1])) as files:
        yield f"http://127.0.0.1:{files.server_port}/games/sea%20battle/"


@pytest.fixture(scope="session")
def public_server(tmp_path_factory, site):
    """A server that answers to games.example, and to the pages of that site and of `site`."""
    options = ["--allow-host", "games.example", "--allow-origin", "https://games.example/"]
    folder = _furnished(tmp_path_factory.mktemp("public_home"))
    with _running(folder, options=[*options, "--allow-origin", site]) as running:
        yield running


@pytest.fixture
def start(tmp_path):
    """Starts a server for one test, in `tmp_path`. Give options, or the fields of `Capacity`."""
    _furnished(tmp_path)
    with contextlib.ExitStack() as stack:

        def started(*options, data="matches.sqlite", is_disk_full=False, **capacity):
            return stack.enter_context(_running(tmp_path, capacity, options, data, is_disk_full))

        yield started


@pytest.fixture
def small():
    return SMALL


@pytest.fixture
def schemathesis():
    return optional("schemathesis")


def _lacking(what):
    reason = f"a test of the pages needs {what}"
    if os.environ.get("FLEETRULES_REQUIRE_ALL"):
        pytest.fail(f"{reason}, and FLEETRULES_REQUIRE_ALL is set", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def playwright():
    if not importlib.util.find_spec("playwright"):
        _lacking("Playwright, from `make dev`")
    return importlib.import_module("playwright.sync_api")


# Not for the whole session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def launch(playwright):
    """Gives the browser of a name, which is started when it is first asked for."""
    with playwright.sync_playwright() as driver, contextlib.ExitStack() as stack:

        @cache
        def launched(name):
            programs, options = _BROWSERS[name]
            path = next(filter(None, map(shutil.which, programs)), None)
            if not path:
                _lacking(f"`{programs[0]}` on PATH")
            started = getattr(driver, name).launch(executable_path=path, **options)
            return stack.enter_context(contextlib.closing(started))

        yield launched


@pytest.fixture
def browser(request, launch):
    return launch(getattr(request, "param", "chromium"))


@pytest.fixture
def expect(playwright):
    playwright.expect.set_options(timeout=30_000)
    return playwright.expect


@pytest.fixture
def touch():
    """A test that taps overrides this with a parameter."""
    return False


def _is_local(url):
    return urlsplit(url.removeprefix("blob:")).hostname == "127.0.0.1"


@pytest.fixture
def visitor(browser, touch):
    """Makes a browser context, as another person would have, and gives its first page.

    It takes the options of Playwright's `new_context`, such as `viewport` and `has_touch`.
    """
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.on("request", lambda sent: _is_local(sent.url) or faults.append(sent.url))

    def make(**options):
        usual = {"viewport": {"width": 1280, "height": 900}, "has_touch": touch}
        contexts.append(browser.new_context(**usual | options))
        contexts[-1].on("page", watch)
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visitor):
    return visitor()


@pytest.fixture
def edit(page, server, expect):
    """Puts text in the editor, waits until it has been checked, and opens a tab."""

    def put(source, tab="Layouts"):
        if page.url == "about:blank":
            page.goto(server.url)
        write_source(page, source)
        expect(page.locator("#problems")).to_have_attribute("aria-busy", "false")
        page.get_by_role("tab", name=tab).click()

    return put
