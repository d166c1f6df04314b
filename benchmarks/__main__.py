"""`python -m benchmarks` prints the tables of docs/performance.md, and fails if a target is missed.

Name some suites to run only those, or give `--short` for the rows that the README quotes.
"""

import gc
import sys

from benchmarks.aiming import odds, strength, tables
from benchmarks.checking import arrays, boards, forms, process
from benchmarks.combining import combining
from benchmarks.editing import editing
from benchmarks.handouts import handouts
from benchmarks.layouts import chains, count, counts, dealing, million, samples
from benchmarks.learning import learning
from benchmarks.long_matches import long_matches
from benchmarks.memory import budgets, memory
from benchmarks.placing import placing
from benchmarks.playing import duels, games, moves
from benchmarks.rulebooks import rulebooks
from benchmarks.searching import hard_questions, search, solitaire
from benchmarks.simulating import simulating
from benchmarks.two_players import two_players
from benchmarks.without_server import without_server

# The suites of each table. A suite yields rows, and checks its answers.
TABLES = {
    "Checking boards": (boards, forms, arrays, process, placing),
    "Counting": (counts, count),
    "Sampling": (samples, dealing, million, chains),
    "Memory and budgets": (memory, budgets),
    "Listing and proving": (search, hard_questions),
    "Puzzles and suites": (solitaire, handouts),
    "Games and simulation": (moves, games, two_players, simulating),
    "Bots": (odds, strength, duels, tables),
    "Environments": (learning,),
    "Loading and editing": (combining, editing),
    "Rulebooks and logs": (rulebooks,),
    "Long matches": (long_matches,),
    "Without a server": (without_server,),
}
SHORT = (boards, counts, samples, dealing, moves)


def main(names):
    suites = {suite.__name__: suite for table in TABLES.values() for suite in table}
    if names != ["--short"] and not set(names) <= set(suites):
        return f"give --short, or some of the suites: {', '.join(suites)}"
    chosen = SHORT if names == ["--short"] else [suites[name] for name in names or suites]
    missed = 0
    for title, table in TABLES.items():
        if wanted := [suite for suite in table if suite in chosen]:
            print(f"\n## {title}\n\n| Work | Result | Against | Target |\n|---|---|---|---|")
        for suite in wanted:
            # Else the garbage collector would charge this suite for what earlier ones keep.
            gc.collect()
            gc.freeze()
            for row in suite():
                print(row, flush=True)
                missed += not row.met
    return f"targets missed: {missed}" if missed else 0


sys.exit(main(sys.argv[1:]))
