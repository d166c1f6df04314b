"""Gets what a site is built from: Pyodide through npm, and the libraries' wheels through pip.

Both programs use their user's settings for registries, proxies and caches. What they fetch must
have the pinned hashes, so a mirror cannot change what visitors run.
"""

import base64
import hashlib
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from fleetrules import InputError

PYODIDE = "314.0.8"
PYTHON = "3.14"
_PYODIDE_SHA512 = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
# The second is for python-constraint.
_PLATFORMS = "pyemscripten_2026_0_wasm32", "manylinux2014_x86_64"
# A step that takes longer has hung. On a usual line, each takes seconds.
_STEP_SECONDS = 600
# Where a program that fails names the cause. npm begins with it, and Python ends with it.
_FIRST_LINES, _LAST_LINES = slice(4), slice(-4, None)


def program(name: str) -> str:
    """The path of `node` or `npm`."""
    if path := shutil.which(name):
        return path
    raise InputError(f"building a site needs Node 20 or later with npm, and `{name}` is not found")


def run(task: str, *command: str | Path, shown: slice = _LAST_LINES) -> str:
    """Runs a program, and gives its output. If it fails, the error has the lines `shown`."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_STEP_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"cannot {task}: it took over {_STEP_SECONDS // 60} minutes") from None
    except OSError as error:
        raise InputError(f"cannot {task}: {error}") from None
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if line.strip()]
        raise InputError("\n  ".join([f"cannot {task}:", *lines[shown]]))
    return done.stdout


def pyodide(scratch: Path) -> dict[str, bytes]:
    """The files of Pyodide's package, by name."""
    package, task = f"pyodide@{PYODIDE}", f"fetch Pyodide {PYODIDE} with npm"
    # With its own number of tries, npm takes over a minute to find that there is no network.
    options = "--loglevel=error", "--logs-max=0", "--fetch-retries=0", "--no-update-notifier"
    run(
        task,
        program("npm"),
        "pack",
        package,
        *options,
        f"--pack-destination={scratch}",
        shown=_FIRST_LINES,
    )
    path = scratch / f"pyodide-{PYODIDE}.tgz"
    digest = hashlib.sha512(path.read_bytes()).digest() if path.exists() else b""
    if base64.b64encode(digest).decode() != _PYODIDE_SHA512:
        raise InputError(f"cannot {task}: the registry has sent another file than the pinned one")
    with tarfile.open(path) as archive:
        files = {Path(each.name).name: archive.extractfile(each) for each in archive}
        return {name: file.read() for name, file in files.items() if file}


def wheels(scratch: Path) -> list[Path]:
    run(
        "fetch the Python libraries with pip",
        *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
        *("--no-deps", "--no-input", "--retries=1", "--only-binary=:all:", "--require-hashes"),
        *(f"--platform={platform}" for platform in _PLATFORMS),
        f"--python-version={PYTHON}",
        f"--requirement={Path(__file__).with_name('wheels.txt')}",
        f"--dest={scratch}",
    )
    return sorted(scratch.glob("*.whl"))
