"""The part of a site's build that runs in Pyodide, as bytecode suits only the Python that made it.

Pyodide comes without bytecode, and would compile each module at each start. That would take longer
than all the rest of the start.
"""

import contextlib
import json
import py_compile
from pathlib import Path

from fleetrules import Config, InputError, Shelf
from fleetrules.language import parser, tables
from fleetrules.web.site.in_worker import CONFIG


def prepare() -> None:
    """Prints the `sources` of the site's rulesets, and replaces each .py file by its bytecode."""
    tables.save(parser.grammar(), tables.FILE)
    try:
        print(json.dumps(sources(Shelf(Config.read(CONFIG)))))
    except InputError:
        print("{}")  # The config's own ruleset does not load.
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    # Level 2 leaves out docstrings, which nothing reads in the standard library.
    for folder, level in ("/python", 2), ("/packages", 0):
        for path in list(Path(folder).rglob("*.py")):
            name = path.relative_to(folder).as_posix()
            py_compile.compile(str(path), f"{path}c", name, True, level, unchecked)
            path.unlink()


def sources(shelf: Shelf) -> dict[str, str]:
    """The whole text of each offered ruleset that loads, by which two shelves can be compared."""
    found = {}
    for name in shelf.names:
        with contextlib.suppress(InputError):
            found[name] = shelf.load(name).source
    return found
