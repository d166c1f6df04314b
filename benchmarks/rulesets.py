"""The rulesets that rows run over: for each name, what `load` and `-r` take."""

import os
from pathlib import Path

import fleetrules

_HERE = Path(__file__).parent
BUILT_INS = sorted(path.stem for path in _HERE.parent.glob("rulesets/*.rules"))
SHIPPED = {name: name for name in fleetrules.catalogue()}
HARD = {path.stem: str(path) for path in sorted(_HERE.glob("hard/*.rules"))}


def distinct(sources):
    """The names and sources, less those that accept the same boards as an earlier one."""
    kept = []
    for name, source in sources.items():
        rules = fleetrules.load(source)
        alike = (o for o in kept if (o.width, o.height) == (rules.width, rules.height))
        if all(fleetrules.diff(rules, other).relation != "equivalent" for other in alike):
            kept.append(rules)
            yield name, source


def public_data(pattern):
    if "FLEETRULES_CASES" not in os.environ:
        print(f"{pattern}: skipped, as FLEETRULES_CASES does not name the folder of public data")
        return []
    return sorted(Path(os.environ["FLEETRULES_CASES"]).glob(pattern))
