"""The build hook that makes the parser's tables, and puts the house rules into the wheel."""

import contextlib
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class TablesHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        sys.path.insert(0, str(root / "engine"))
        from fleetrules.language import tables

        grammar = (root / "grammar/fleetrules.lark").read_text(encoding="utf-8")
        self._scratch = TemporaryDirectory()
        if version == "editable":
            # A checkout that cannot be written to still works, with a slower start.
            with contextlib.suppress(OSError):
                tables.save(grammar, tables.FILE)
        else:
            made = Path(self._scratch.name, tables.FILE.name)
            tables.save(grammar, made)
            build_data["force_include"][str(made)] = f"fleetrules/language/{made.name}"
            # Of the examples, only the house rules belong in the package.
            for path in (root / "examples").glob("*.*"):
                build_data["force_include"][str(path)] = f"fleetrules/examples/{path.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
