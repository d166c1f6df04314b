"""Reads and writes users' files safely, and finds the data folders that ship with the package.

A failure to read or write becomes an `InputError` that names the file, and a failed write leaves no
partial file behind.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from fleetrules.errors import InputError

SUFFIX = ".rules"
NOT_UTF8 = "this is not UTF-8 text; save the file again with the encoding UTF-8"


def data_folder(name: str) -> Path:
    """A folder such as `docs` or `rulesets`, in a checkout or in the installed package."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


@contextlib.contextmanager
def reporting(verb: str, path: Path) -> Iterator[None]:
    """Turn the operating system's refusal into an error that names the file."""
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot {verb} {path}: {reason}") from None


def open_bytes(path: Path) -> BinaryIO:
    with reporting("read", path):
        return path.open("rb")


def read_text(path: Path, limit: int) -> str:
    with reporting("read", path), path.open("rb") as file:
        return decoded(file, str(path), limit)


def decoded(file: BinaryIO, name: str, limit: int) -> str:
    """The text of an open UTF-8 file of at most `limit` bytes. Messages call the file `name`."""
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit / 1e6:g} MB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: {NOT_UTF8}") from None


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, text: str) -> None:
    """Write a file so that a failure leaves the old one whole. Links and permissions are kept."""
    with replacing(path) as write:
        write(text)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Callable[[str], None]]:
    """Yield a function that writes to a temporary file, which replaces `path` on success."""
    with reporting("write", path):
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
        file = draft.open("x", encoding="utf-8", newline="")

    def write(text: str) -> None:
        with reporting("write", path):
            file.write(text)

    try:
        yield write
        with reporting("write", path):
            with file:
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        # On a full disk, closing fails again on what could not be written.
        with contextlib.suppress(OSError):
            file.close()
        draft.unlink(missing_ok=True)


def create(path: Path, content: str | bytes) -> None:
    """Write a new file. It fails if the path exists, and a failure leaves no file behind."""
    with reporting("create", path), contextlib.ExitStack() as undo:
        with path.open("xb") as file:
            undo.callback(path.unlink, missing_ok=True)
            file.write(content.encode() if isinstance(content, str) else content)
        undo.pop_all()


def write_new(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write new files into a folder, making folders as needed. A failure undoes all of it."""
    if taken := next((name for name in files if os.path.lexists(folder / name)), None):
        raise InputError(f"{folder / taken} is there already; nothing was written")
    with contextlib.ExitStack() as undo:
        for parent in dict.fromkeys([folder, *((folder / name).parent for name in files)]):
            for each in (*reversed(parent.parents), parent):
                # A `..` may lead back to a folder that is there.
                if not os.path.lexists(os.path.abspath(each)):
                    undo.callback(_remove_if_empty, each)
            with reporting("make the folder", parent):
                parent.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            create(folder / name, content)
            undo.callback((folder / name).unlink, missing_ok=True)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
