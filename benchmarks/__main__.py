"""`python -m benchmarks [SUITE…]` prints the table of docs/performance.md."""

import sys

from benchmarks.suites import SUITES

names = sys.argv[1:] or list(SUITES)
if not set(names) <= set(SUITES):
    sys.exit(f"the suites are: {', '.join(SUITES)}")
print("| Work | fleetrules | Peer | Result | Target |\n|---|---|---|---|---|")
met = True
for name in names:
    for row in SUITES[name]():
        print(row, flush=True)
        met &= row.met
sys.exit(0 if met else 1)
