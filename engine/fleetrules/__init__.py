"""A declarative rules engine for Battleship.

The public interface is listed in api/exports.py, and most programs start with `load`. Every
submodule but `envs` and `testing` is private. docs/architecture.md lists the packages in the order
that data takes through them: rule text, rule objects, compiled rules, answers.

PYTEST_DONT_REWRITE: pytest looks for this word, and without it warns any program that imports
fleetrules before it calls `pytest.main`.
"""

import importlib.util
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fleetrules.api.exports import *  # noqa: F403
else:
    # The exports are imported on first use, so that the command can set up its handling of Ctrl-C
    # before the slow imports.

    def __getattr__(name: str) -> object:
        if name == "testing":
            return importlib.import_module("fleetrules.testing")
        # Other submodules are skipped, since `from fleetrules import limits` asks here first, even
        # while the exports are still being imported.
        if name.isidentifier() and not importlib.util.find_spec(f"fleetrules.{name}"):
            exports = importlib.import_module("fleetrules.api.exports")
            globals().update({key: getattr(exports, key) for key in ("__all__", *exports.__all__)})
            if name in globals():
                return globals()[name]
        raise AttributeError(f"module 'fleetrules' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
