"""The pytest plugin, which runs a rule file's tests and claims: `pytest house.rules`.

pytest imports this in every project that has fleetrules installed. So it holds only the hooks that
decide which files were asked for, and `items.py` is imported, with the engine, once there is one.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Literal

import pytest

# The rule files that the command line names, and those that the ini option lists.
_WANTED = pytest.StashKey[set[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    # From version 9, pytest refuses a number in TOML as text. Version 8.3 has no type for numbers.
    seconds: Literal["float", "string"] = "float" if pytest.version_tuple >= (9,) else "string"
    parser.addini(
        "fleetrules_files",
        "Rule files whose tests and claims are run: paths, folders or glob patterns.",
        type="args",
    )
    parser.addini(
        "fleetrules_timeout",
        "Seconds for each test or claim of a rule file; 0 for no limit.",
        type=seconds,
        default=None,
    )


class _UsualImport:
    """Has the engine imported as Python would, from its own bytecode.

    pytest rewrites the assertions in all modules of a distribution that has a plugin. It would
    compile the whole engine again, in half a second or more, on every run that may keep no cache.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("fleetrules.") else None


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    sys.meta_path.insert(0, finder := _UsualImport())

    def remove() -> None:
        if finder in sys.meta_path:
            sys.meta_path.remove(finder)

    early_config.add_cleanup(remove)


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    listed = set[Path]()
    for entry in config.getini("fleetrules_files"):
        if not (files := set(_files_of(entry, config))):
            raise pytest.UsageError(
                f"fleetrules_files: no file matches `{entry}` in {_home(config)}"
            )
        listed |= files
    # pytest itself forgets that a file was named if its folder was named too.
    here = config.invocation_params.dir
    searched = [Path(os.path.abspath(here / name.partition("::")[0])) for name in config.args]
    config.stash[_WANTED] = listed | {path for path in searched if path.suffix == ".rules"}
    # A bare `pytest` at the top of the project runs the listed files even outside `testpaths`.
    if listed and config.args_source != config.ArgsSource.ARGS and here == config.rootpath:
        outside = (file for file in sorted(listed) if not any(map(file.is_relative_to, searched)))
        config.args.extend(map(str, outside))


def _home(config: pytest.Config) -> Path:
    """The folder that the paths in the ini file start from."""
    return config.inipath.parent if config.inipath else config.rootpath


def _files_of(entry: str, config: pytest.Config) -> Iterator[Path]:
    """A pattern without a folder matches at any depth, as in pytest's own `python_files`."""
    import glob

    home = _home(config)
    if "/" not in entry and not (home / entry).exists():
        yield from _files_below(home, entry, config)
        return
    for name in glob.glob(entry, root_dir=home, recursive=True):
        path = Path(os.path.abspath(home / name))
        yield from _files_below(path, "*.rules", config) if path.is_dir() else [path]


def _files_below(top: Path, pattern: str, config: pytest.Config) -> Iterator[Path]:
    """The matching files, but not in the folders that pytest passes over, such as environments."""
    passed_over = config.getini("norecursedirs")
    for folder, folders, names in os.walk(top):
        if "pyvenv.cfg" in names or "conda-meta" in folders:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not any(fnmatch(name, p) for p in passed_over)]
        yield from (Path(folder, name) for name in names if fnmatch(name, pattern))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path not in parent.config.stash.get(_WANTED, ()):
        return None
    from fleetrules.pytest_plugin.items import RuleFile

    return RuleFile.from_parent(parent, path=file_path)
