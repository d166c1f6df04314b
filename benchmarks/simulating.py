"""What `simulate` adds to its games: the gain from more processes, larger tables, and memory."""

import io
import json
import time

import fleetrules
from benchmarks.measure import Row, by_turns, faster, usage


def seconds_a_move(rules, games):
    """The processor time of a simulation between `random` bots, for each move that they make."""
    lines, started = io.StringIO(), time.process_time()
    fleetrules.simulate(rules, games, 1, bots="random", games=lines)
    seconds = time.process_time() - started
    return seconds / sum(sum(json.loads(line)["shots"]) for line in lines.getvalue().splitlines())


def large_table():
    two, six = (fleetrules.load("classic", params={"players": players}) for players in (2, 6))
    ours, peer = by_turns(lambda: seconds_a_move(six, 20), lambda: seconds_a_move(two, 200), 3)
    return faster("A move of `random` in `simulate`, among six", ours, "among two", peer, 0.25)


def simulating():
    command = ["simulate", "--seed", "1", "-n", "10000"]
    two, one = by_turns(
        lambda: usage(*command, "--jobs", "2").seconds,
        lambda: usage(*command, "--jobs", "1").seconds,
        3,
    )
    yield faster("`simulate -n 10000 --jobs 2`, by the clock", two, "`--jobs 1`", one, 1.4)

    # Games on a tiny board are over at once. The smaller number fills two blocks of fleets.
    tiny = ["--set", "width=3", "--set", "height=3", "--set", "fleet=2", "--bot", "random"]
    few, many = (usage("simulate", *tiny, "-n", n).mib for n in ("100000", "1000000"))
    yield Row(
        "Peak memory of `simulate -n 1000000` on a tiny board",
        f"{many} MiB",
        f"a tenth of the games, {few} MiB",
        "",
        "1.2× at most",
        many <= 1.2 * few,
    )
    yield large_table()
