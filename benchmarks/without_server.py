"""The engine under Pyodide in Node: its start, its moves and counts, and the size of its download.

The peers are Pyodide as npm has it, and the same calls to `fleetrules serve` from the same script.
"""

import gzip
import json
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import serving
from benchmarks.long_matches import LATE, endless
from benchmarks.measure import Row, across, by_turns, duration, of_the_time, times
from benchmarks.rulesets import BUILT_INS, FLEETS, SHIPPED, distinct
from fleetrules.web.site import fetching

_MOVE_SECONDS = 0.01
_MOVES = {
    "people": "A move in a match of people",
    "bot": "A move in a match, with the replies of `hunt` bots",
    "position": "A move by `move`, with the reply of `hunt`",
}


def _in_node(work, module, **options):
    script = Path(__file__).with_name("in_node.mjs")
    return json.loads(subprocess.check_output(["node", script, work, module, json.dumps(options)]))


def _starts(module, pyodide):
    ratios, ours, bare = {}, [], []
    for name, fleet in FLEETS.items():
        board = fleet.load().sample(seed=1, uniform=False)[0].grid
        request = {"ruleset": fleet.source, "player": fleet.player, "board": board}
        first = partial(_in_node, "first_check", module, request=request)
        mine, theirs = by_turns(first, partial(_in_node, "bare", pyodide), 1)
        ratios[name] = mine / theirs
        ours.append(mine)
        bare.append(theirs)
    ours, bare = (duration(statistics.median(each)) for each in (ours, bare))
    work, peer = "From the import to the first `check`", f"bare Pyodide's start, {bare}"
    yield across(work, ratios, of_the_time, max, "2×", lambda r: r <= 2, peer, ours)


def _moves(module, server):
    ours, theirs = (_in_node("moves", module, rulesets=list(SHIPPED), **o) for o in ({}, server))
    for key, work in _MOVES.items():
        seconds = {name: ours[name][key] for name in ours if ours[name][key]}
        ratio = statistics.median(seconds[name] / theirs[name][key] for name in seconds)
        peer = f"a local server, of whose time it takes {times(ratio)} at the median"
        yield across(work, seconds, duration, max, "10 ms", lambda s: s < _MOVE_SECONDS, peer)


def _late_moves(module):
    sources = {name: endless(name) for name in BUILT_INS}
    found = _in_node("long_matches", module, sources=sources, moves=LATE)
    ratio = statistics.median(late / early for early, late in found.values())
    peer = f"the match's first moves, of whose time it takes {times(ratio)} at the median"
    seconds = {name: late for name, (_, late) in found.items()}
    work = f"{_MOVES['people']}, at move {LATE:,}"
    yield across(work, seconds, duration, max, "10 ms", lambda s: s < _MOVE_SECONDS, peer)


def _counts(module, server):
    names = [name for name, _ in distinct({n: FLEETS[n] for n in BUILT_INS if n in FLEETS})]
    ours, theirs = (_in_node("counts", module, rulesets=names, **o) for o in ({}, server))
    exact = [name for name in names if theirs[name][1]["exact"]]
    assert all(ours[name][1] == theirs[name][1] for name in exact)
    ratios = {name: ours[name][0] / theirs[name][0] for name in exact}
    yield across("An exact `count`", ratios, of_the_time, max, peer="a local server")


def _sizes(site):
    def megabytes(paths, packed=bytes):
        return f"{sum(len(packed(path.read_bytes())) for path in paths) / 1e6:.1f} MB"

    files = [path for path in site.rglob("*") if path.is_file()]
    numpy = list(site.glob("runtime/numpy-*"))
    # At most: each page needs only some of the files in static/.
    scripts = [*site.glob("*.*"), *site.glob("static/**/*.*"), *site.glob("runtime/*.js")]
    first = [*scripts, *(path for path in site.glob("runtime/*.bin") if path not in numpy)]
    sizes = {
        "The download until the first answer, from a plain file server": megabytes(first),
        "The same, from a host that compresses": megabytes(first, gzip.compress),
        "numpy, at the first search": megabytes(numpy),
        "The whole folder": megabytes(files),
    }
    for work, size in sizes.items():
        yield Row(work, size, "", "", "", True)


def without_server():
    with TemporaryDirectory() as folder:
        site, pyodide = Path(folder, "site"), Path(folder, "pyodide")
        command = [sys.executable, "-m", "fleetrules", "site", site]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        pyodide.mkdir()
        for name, content in fetching.pyodide(pyodide).items():
            (pyodide / name).write_bytes(content)
        yield from _starts(site / "fleetrules.js", pyodide / "pyodide.mjs")
        with serving(folder) as address:
            yield from _moves(site / "fleetrules.js", {"server": f"http://{address}"})
            yield from _late_moves(site / "fleetrules.js")
            yield from _counts(site / "fleetrules.js", {"server": f"http://{address}"})
        yield from _sizes(site)
