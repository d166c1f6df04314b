"""Loads the engines on import, so that the workers that are forked afterwards start warm."""

import importlib
import os

from fleetrules import loads

# A pool of threads in every worker would only fight over the cores and the address space.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

for _module in ("clingo", "constraint", "numpy", "fleetrules.web.matches.jobs"):
    importlib.import_module(_module)
# The library imports each of its engines when that is first needed.
_rules = loads("ruleset warm board { width: 2 height: 1 } fleet { boat: line 1 }")
_rules.to_json()
_rules.count()
_rules.sample()
