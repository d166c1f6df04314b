"""What `simulate` adds to its games: the gain from more processes, and its memory."""

from benchmarks.measure import Row, by_turns, faster, usage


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
