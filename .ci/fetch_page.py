"""Starts the installed server on loopback, and fetches its page, its schema and an answer."""

import json
import re
import signal
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

fetch = build_opener(ProxyHandler({})).open
command = [sys.executable, "-m", "fleetrules", "serve", "--port", "0", "--data", "matches.sqlite"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        page = fetch(address, timeout=60).read().decode()
        files = re.findall(r'(?:src|href)="([^":]+\.(?:js|css))"', page)
        assert files, "the page names no script or style sheet"
        for name in files:
            assert fetch(urljoin(address, name), timeout=60).read()
        assert b"game.js" in fetch(f"{address}/game.html", timeout=60).read()
        assert "/api/count" in json.load(fetch(f"{address}/openapi.json", timeout=60))["paths"]
        body, headers = b'{"ruleset": "classic"}', {"content-type": "application/json"}
        answer = json.load(fetch(Request(f"{address}/api/count", body, headers), timeout=60))
        assert answer["count"] == 30_093_975_536
        book = json.load(fetch(Request(f"{address}/api/describe", body, headers), timeout=60))
        assert "Each turn you fire one shot." in book["text"]
        made = json.load(fetch(Request(f"{address}/api/matches", body, headers), timeout=60))
        token = {"authorization": f"Bearer {made['token']}"}
        placing = Request(f"{address}/api/matches/{made['id']}/fleet", None, token, method="PUT")
        assert json.load(fetch(placing, timeout=60))["placed"] == [True, False]
        print(f"the installed page, its {len(files)} files and the API are served")
    finally:
        server.send_signal(signal.SIGINT)
