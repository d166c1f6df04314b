"""Writes a site to its folder: all of it or nothing, and never over a file of the user's.

A site lists its own files with their hashes. So a later build can replace them, and tell them from
those that the user has added or changed.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from fleetrules import InputError
from fleetrules.files import reporting, write_new

_LISTING = "runtime/files.json"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _built_earlier(folder: Path) -> list[str]:
    """The files of an earlier build that are as it left them."""
    try:
        listed = dict(json.loads((folder / _LISTING).read_bytes()))
    except (OSError, ValueError, TypeError):
        return []
    with reporting("read", folder):
        there = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        same = (name for name in listed if name in there and there[name].is_file())
        return [_LISTING, *(n for n in same if _hash(there[n].read_bytes()) == listed[n])]


def insist_on_room(folder: Path, names: Iterable[str]) -> list[str]:
    """Refuses a folder in which one of these names is that of a file of the user's.

    Returns the files of an earlier build, which may be replaced.
    """
    for each in folder, *folder.parents:
        if os.path.lexists(each) and not os.path.isdir(each):
            raise InputError(f"{each} is not a folder")
    earlier = _built_earlier(folder)
    for name in names:
        if name not in earlier and os.path.lexists(folder / name):
            raise InputError(
                f"{folder / name} is not as `fleetrules site` wrote it, and would be lost; "
                "move it away, or choose another folder. Nothing was written"
            )
    return earlier


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    listing = json.dumps({name: _hash(content) for name, content in files.items()}, indent=0)
    files = {**files, _LISTING: listing.encode()}
    earlier = insist_on_room(folder, files)
    with reporting("write to", folder), contextlib.ExitStack() as stack:
        aside = Path(stack.enter_context(TemporaryDirectory(dir=folder if earlier else None)))
        undo = stack.enter_context(contextlib.ExitStack())
        for number, name in enumerate(earlier):
            moved = (folder / name).replace(aside / str(number))
            undo.callback(moved.replace, folder / name)
        write_new(folder, files)
        undo.pop_all()
