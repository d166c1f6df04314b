"""Starts the installed server on loopback, and fetches its page and the files that it names."""

import re
import signal
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

fetch = build_opener(ProxyHandler({})).open
command = [sys.executable, "-m", "fleetrules", "serve", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        page = fetch(address, timeout=60).read().decode()
        files = re.findall(r'(?:src|href)="([^":]+\.(?:js|css))"', page)
        assert files, "the page names no script or style sheet"
        for name in files:
            assert fetch(urljoin(address, name), timeout=60).read()
        print(f"the installed page and its {len(files)} files are served")
    finally:
        server.send_signal(signal.SIGINT)
