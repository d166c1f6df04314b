"""Checking boards: one at a time, in arrays, and from the command line."""

import tempfile
from functools import partial
from pathlib import Path

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    Row,
    across,
    by_turns,
    faster,
    peak_mib,
    process_seconds,
    timed,
    times,
)
from benchmarks.peers import RUSSIAN
from benchmarks.rulesets import SHIPPED

_BOARDS = 1_000


def _strings(numbers):
    return [["".join(".#"[cell] for cell in row) for row in rows] for rows in numbers]


def _timer(is_valid, boards):
    """A function that gives the seconds for a board."""

    def seconds():
        taken, valid = timed(lambda: all(map(is_valid, boards)))
        assert valid
        return taken / len(boards)

    return seconds


def _dfs():
    return _timer(peers.dfs_check, fleetrules.load("russian").sample_array(_BOARDS, 1).tolist())


def check():
    dfs = _dfs()
    for form, written in (("0 and 1", list), ("strings", _strings)):
        ratios = {}
        for name, source in SHIPPED.items():
            rules = fleetrules.load(source)
            array = rules.sample_array(_BOARDS, 1, uniform=False)
            timer = _timer(lambda b, rules=rules: rules.check(b).valid, written(array.tolist()))
            ours, peer = by_turns(timer, dfs, 7)
            ratios[name] = peer / ours * array.sum() / _BOARDS / sum(RUSSIAN)
            if name in ("classic", "russian"):
                yield faster(f"Check a `{name}` board, rows of {form}", ours, "DFS", peer, 3)
        work = f"Check a board, rows of {form}, for as many ship cells"
        yield across(work, ratios, times, min, "1×", lambda ratio: ratio >= 1, "DFS")

    rules = fleetrules.load("russian")
    checker = rules._checker
    places = [sum(ship.cells for ship in layout._ships) for layout in rules.sample(_BOARDS, 1)]
    special, table = (_timer(way.verdict, places) for way in (checker.straight, checker.table))
    ours, peer = by_turns(special, table, 7)
    yield faster("The special case for straight fleets that never touch", ours, "table", peer, 1.5)


def arrays():
    dfs, ratios = _dfs(), {}
    for name, source in SHIPPED.items():
        rules = fleetrules.load(source)
        array = rules.sample_array(10_000, 1, uniform=False)
        # Where it is vectorised, more boards are needed to time it.
        if timed(partial(rules.check_many, array), 2)[0] < 0.03:
            array = array.repeat(20, axis=0)
        timer = _timer(lambda boards, rules=rules: rules.check_many(boards).all(), [array])
        ours, peer = by_turns(timer, dfs, 3)
        ratios[name] = peer * len(array) / ours
        if target := {"russian": 100, "french_paper": 30}.get(name):
            work = f"`check_many` under `{name}`, a board"
            yield faster(work, ours / len(array), "DFS", peer, target)
    yield across("`check_many`", ratios, times, min, peer="DFS")


def process():
    imports = partial(process_seconds, "-c", "import typer, lark, pydantic_settings")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boards.txt")

        def ratio(name, rounds):
            source = SHIPPED[name]
            path.write_text(str(fleetrules.load(source).sample(1, 1, uniform=False)[0]))
            command = partial(process_seconds, "-m", "fleetrules", "check", "-r", source, path)
            ours, peer = by_turns(command, imports, rounds)
            return ours / peer

        ratios = {name: ratio(name, 7) for name in SHIPPED}
        # The worst of many short timings is mostly the unluckiest, so it is timed again at length.
        at_length = set()
        while (worst := max(ratios, key=ratios.get)) not in at_length:
            ratios[worst] = ratio(worst, 30)
            at_length.add(worst)
        work = "`fleetrules check` of one board, whole process"
        peer = "importing Typer, Lark and pydantic-settings"
        yield across(work, ratios, "{:.2f}× the time".format, max, "1.5×", lambda r: r <= 1.5, peer)

        boards = _strings(fleetrules.load("russian").sample_array(5_000, 1).tolist())
        peaks = []
        for copies in (2, 20):
            path.write_text("".join("\n".join(rows) + "\n\n" for rows in boards) * copies)
            peaks.append(peak_mib("check", "-r", "russian", str(path)))
    few, many = peaks
    work, peer = "Memory, a file of 100,000 boards", f"10,000 boards: {few} MiB"
    yield Row(work, f"{many} MiB", peer, times(many / few), "no more", many <= few + 1)
