"""Runs the installed command's main uses, in the current folder. Each must answer as it should."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

BOARDS = Path(__file__).parents[1] / "examples/boards"
FILE, START = {"uri": "untitled:a"}, {"line": 0, "character": 0}
OPENED = {"languageId": "fleetrules", "version": 1, "text": "ruleset a"}
# The arguments, the exit status and a part of the output.
CALLS = [
    ("--help", 0, "heatmap"),
    ("sample --help", 0, "--seed"),
    ("--version", 0, "fleetrules 0."),
    ("diff", 2, "Missing argument"),
    ("count --no-such-option", 2, "--no-such-option"),
    ("rules list", 0, "russian"),
    ("rules new small", 0, "wrote small.rules"),
    ("rules show small.rules --json", 0, '"width": 6'),
    ("rules describe salvo --format sheet", 0, "one shot for each of your ships afloat"),
    ("fmt --check small.rules", 0, ""),
    ("test small.rules", 0, "2 passed"),
    ("lint small.rules", 0, "nothing to report"),
    ("check -r russian {boards}/valid.txt", 0, ": valid"),
    ("check -r russian --json {boards}/touching.txt", 1, '"adjacency"'),
    ("check -r russian --partial {boards}/valid.txt", 0, "valid so far"),
    ("spots -r russian boat", 0, "100 spots"),
    ("shoot -r russian {boards}/valid.txt A1", 0, "A1: "),
    ("count -r russian", 0, "1855545978831780"),
    ("heatmap -r small.rules --format svg", 0, "</svg>"),
    ("enumerate -r small.rules -n 2", 0, "2 layouts"),
    ("sample -r small.rules -n 3 --seed 1", 0, "3 layouts"),
    ("sample -r small.rules --breaking free_corners", 0, "1 board breaking"),
    ("prove -r russian 'cells(ships & row(1)) <= 7'", 1, "fails"),
    ("diff russian russian_touching", 1, "stricter"),
    ("puzzle -r small.rules --seed 1", 0, "one solution"),
    ("solve --count puzzle.jsonl", 0, "2 solutions"),
    ("play -r small.rules --second --save game.json", 0, "The bot fires at "),
    ("replay game.json", 0, "all correct"),
    ("simulate -r small.rules -n 20 --jobs 2", 0, "first player wins"),
]

Path("puzzle.jsonl").write_text('{"grid": ["???", "???"], "rows": [2, 0], "fleet": [2]}')
for call, status, part in CALLS:
    arguments = [word.format(boards=BOARDS) for word in shlex.split(call)]
    run = subprocess.run(
        [sys.executable, "-m", "fleetrules", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if run.returncode != status or part not in run.stdout:
        sys.exit(f"`fleetrules {call}` gave status {run.returncode} and this:\n{run.stdout}")

messages = [
    {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
    {"method": "textDocument/didOpen", "params": {"textDocument": FILE | OPENED}},
    {"id": 2, "method": "textDocument/hover", "params": {"textDocument": FILE, "position": START}},
]
bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
framed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
answers = subprocess.check_output([sys.executable, "-m", "fleetrules", "lsp"], input=framed)
if b"Opens the file" not in answers:
    sys.exit(f"the language server gave no hover, but this:\n{answers.decode()}")
print(f"{len(CALLS)} calls of the installed command answer as they should")
