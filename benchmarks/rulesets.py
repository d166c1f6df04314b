"""The rulesets that rows run over: for each name, what `load` and `-r` take."""

import os
from pathlib import Path

import fleetrules

_HERE = Path(__file__).parent
BUILT_INS = sorted(path.stem for path in _HERE.parent.glob("rulesets/*.rules"))
SHIPPED = {name: name for name in fleetrules.catalogue()}
HARD = {path.stem: str(path) for path in sorted(_HERE.glob("hard/*.rules"))}


def public_data(pattern):
    if "FLEETRULES_CASES" not in os.environ:
        print(f"{pattern}: skipped, as FLEETRULES_CASES does not name the folder of public data")
        return []
    return sorted(Path(os.environ["FLEETRULES_CASES"]).glob(pattern))
