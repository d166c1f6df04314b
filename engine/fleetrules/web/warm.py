"""Importing this does a worker's slow first steps. Workers are forked from a process that has."""

import importlib
import os

from fleetrules.api.loading import load

# A pool of threads in every worker would only fight over the cores and the address space.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

for _module in ("search.counting", "search.sampling", "search.clauses", "web.game"):
    importlib.import_module(f"fleetrules.{_module}")
load("classic").to_json()
