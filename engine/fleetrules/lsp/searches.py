"""Lint and the count of layouts, in a process of their own, which the next edit kills.

It reads the file's path and the open texts as JSON, and prints a line of JSON for each answer.
"""

import asyncio
import contextlib
import importlib
import json
import os
import sys
import threading
from collections.abc import AsyncGenerator, Mapping
from pathlib import Path
from typing import Any

from fleetrules import Finding, FleetrulesError, Rules, limits
from fleetrules.compile.compiled import Compiled
from fleetrules.editing.project import Project
from fleetrules.wording import plural

_LINT_SECONDS, _COUNT_SECONDS = 10, limits.TIMEOUT
# Two may run at once, beside an editor.
_MEMORY = limits.MEMORY // 2
_LOWEST_PRIORITY = 19
_LONGEST_LINE = 1 << 26
# The compiled libraries that the engines load when they are first used.
_COMPILED_LIBRARIES = ("numpy", "numpy.random", "clingo", "constraint")


async def search(
    path: Path, texts: Mapping[Path, str], with_count: bool
) -> AsyncGenerator[Any, None]:
    """The list of findings, and then the count in words. Closing this stops the search."""
    asked = {"path": str(path), "texts": {str(p): t for p, t in texts.items()}, "count": with_count}
    pipe = asyncio.subprocess.PIPE
    # With -P, no file in the editor's folder is taken for a module.
    command = [sys.executable, "-P", "-m", __name__]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, limit=_LONGEST_LINE
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(json.dumps(asked).encode() + b"\n")
        async for line in process.stdout:
            answer = json.loads(line)
            yield answer if isinstance(answer, str) else list(map(Finding.model_validate, answer))
    finally:
        process.stdin.close()
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def _findings(rules: Rules, file: str) -> list[Finding]:
    try:
        return rules.lint(timeout=_LINT_SECONDS)
    except FleetrulesError as error:
        return [Finding(code="unknown", rules=[], message=str(error), file=file, line=1)]


def _count(rules: Rules) -> str:
    try:
        found = rules.count(timeout=_COUNT_SECONDS, memory=_MEMORY)
    except FleetrulesError as error:
        return f"layouts: unknown; {error}"
    if not found.exact:
        return f"layouts: {found}"
    return plural(found.count, "layout") + ": impossible" * (not found.count)


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _main() -> None:
    if sys.platform != "win32":
        os.nice(_LOWEST_PRIORITY)
    asked = json.loads(sys.stdin.readline())
    # On Windows, loading a compiled library can hang while another thread reads standard input:
    # https://github.com/numpy/numpy/issues/24290
    for name in _COMPILED_LIBRARIES:
        importlib.import_module(name)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    project = Project({Path(path): text for path, text in asked["texts"].items()})
    document = project.document(Path(asked["path"]))
    if ruleset := document.analysis.ruleset:
        rules = Rules(Compiled(ruleset))
        print(json.dumps([f.to_json() for f in _findings(rules, document.source.name)]), flush=True)
        if asked["count"]:
            print(json.dumps(_count(rules)), flush=True)


if __name__ == "__main__":
    _main()
