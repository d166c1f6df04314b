"""Pin the installed fleetrules as a release: `python -m tests.released.pin FOLDER`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

import fleetrules
from tests.fixtures import BUILT_INS, EXAMPLES, ROOT
from tests.released import surface
from tests.released.manual import Manual

COMMAND = [sys.executable, "-m", "fleetrules"]


def _openapi():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().split()[-1].decode().rstrip("/")
            return httpx.get(f"{url}/openapi.json", trust_env=False).json()
        finally:
            server.terminate()


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:

        def run(arguments):
            done = subprocess.run([*COMMAND, *arguments], cwd=scratch, stdout=subprocess.PIPE)
            return done.returncode, done.stdout

        manual = Manual(ROOT)
        facts = {
            "library": filter(manual.shows_call, surface.library()),
            "environments": filter(manual.shows_call, surface.environments()),
            "json": filter(manual.shows_field, surface.json_fields(Path(scratch), run)),
            # The manual sends its readers to `--help` and /openapi.json for all of these.
            "flags": surface.flags(),
            "routes": surface.routes(_openapi()),
        }
        (folder / "records").mkdir(parents=True, exist_ok=True)
        for name, lines in facts.items():
            (folder / f"{name}.txt").write_text("".join(f"{x}\n" for x in sorted(set(lines))))
    for ruleset in [*BUILT_INS, *EXAMPLES]:
        record = surface.finished_game(fleetrules.load(ruleset)).to_json()
        text = json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
        (folder / "records" / f"{Path(ruleset).stem}.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
