"""Makes the files of a site: the pages, Pyodide, and archives of the engine and its libraries.

public/runtime/download.js fetches the archives, and worker.js unpacks them.
"""

import gzip
import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

import fleetrules
from fleetrules import InputError, Shelf
from fleetrules.files import data_folder, reporting, write_new
from fleetrules.web.pages import public_files
from fleetrules.web.site import fetching
from fleetrules.web.site.in_builder import sources
from fleetrules.web.site.in_worker import CONFIG

_HERE = Path(__file__).parent
_SITE_PACKAGES = f"/lib/python{fetching.PYTHON}/site-packages"
_PACKAGE_JSON = {"name": "fleetrules", "private": True, "type": "module", "main": "fleetrules.js"}
_PLACE = "export const HAS_SERVER = false;\nexport const MAY_HAVE_RULESET = {};\n"
# What the engine never imports in a worker. Leaving it out shortens the download.
_UNUSED = (
    *("fleetrules/cli/", "fleetrules/envs/", "fleetrules/lsp/", "fleetrules/testing/"),
    *("numpy/f2py/", "numpy/testing/", "numpy/polynomial/", "numpy/fft/", "pydantic/v1/"),
    *("_pyrepl/", "pydoc_data/", "unittest/", "xml/", "xmlrpc/", "wsgiref/"),
)


def own_files(shelf: Shelf) -> dict[str, bytes]:
    """The files that come from this package alone."""
    files = {name: content() for name, content in public_files().items()}
    for path in (_HERE / "licences").iterdir():
        files[f"licences/{path.name}"] = path.read_bytes()
    return files | {
        "static/place.js": _PLACE.format(json.dumps(shelf.default is not None)).encode(),
        # Without it, Node would not take fleetrules.js for a module.
        "package.json": json.dumps(_PACKAGE_JSON, indent=2).encode(),
    }


def engine_files(shelf: Shelf) -> dict[str, bytes]:
    """The files with which the engine runs in a worker, and their licences."""
    node = fetching.program("node")
    with reporting("build the site in", Path("a temporary folder")), TemporaryDirectory() as name:
        scratch = Path(name)
        pyodide, wheels = fetching.pyodide(scratch), fetching.wheels(scratch)
        write_new(scratch / "pyodide", pyodide)
        python, packages, rules = (scratch / "files" / n for n in ("python", "packages", "rules"))
        write_new(python, dict(_modules_in(scratch / "pyodide/python_stdlib.zip")))
        for wheel in wheels:
            write_new(packages, dict(_modules_in(wheel)))
        write_new(packages, dict(_engine()))
        shelf.save(rules)
        task, script = "prepare the engine in Pyodide", _HERE / "prepare.mjs"
        loaded = fetching.run(task, node, script, scratch / "pyodide", scratch / "files")
        _insist_on_the_same(shelf, json.loads(loaded))

        installed = _read(packages, _SITE_PACKAGES) | _read(rules, CONFIG.parent.as_posix())
        numpy = {n: data for n, data in installed.items() if f"{_SITE_PACKAGES}/numpy" in n}
        parts = {
            "wasm": pyodide["pyodide.asm.wasm"],
            "python": _zipped(_read(python, "")),
            "engine": _archive({n: data for n, data in installed.items() if n not in numpy}),
            "numpy": _archive(numpy),
        }
        licences = {name: text for wheel in wheels for name, text in _licences_in(wheel)}
    return licences | _runtime(pyodide, parts)


def _is_used(name: str) -> bool:
    return not name.startswith(_UNUSED) and "tests" not in name.split("/")


def _modules_in(archive: Path) -> Iterator[tuple[str, bytes]]:
    with ZipFile(archive) as opened:
        for name in opened.namelist():
            if name.endswith((".py", "-emscripten.so")) and _is_used(name):
                yield name, opened.read(name)


def _licences_in(wheel: Path) -> Iterator[tuple[str, bytes]]:
    library = wheel.name.partition("-")[0]
    with ZipFile(wheel) as opened:
        names = [name for name in opened.namelist() if ".dist-info/licenses/" in name]
        texts = [opened.read(name) for name in names if not name.endswith("/")]
    yield f"licences/{library}.txt", b"\n\n".join(texts)


def _engine() -> Iterator[tuple[str, bytes]]:
    """This package's modules and data, laid out as they are when it is installed."""
    package = Path(fleetrules.__file__).parent
    for path in package.rglob("*.py"):
        if _is_used(name := path.relative_to(package.parent).as_posix()):
            yield name, path.read_bytes()
    for folder in "grammar", "rulesets", "examples":
        for path in data_folder(folder).glob("*.*"):
            yield f"fleetrules/{folder}/{path.name}", path.read_bytes()


def _insist_on_the_same(shelf: Shelf, there: Mapping[str, str]) -> None:
    for name, source in sources(shelf).items():
        if there.get(name) != source:
            culprit = name if there else shelf.default
            raise InputError(
                f"the ruleset `{culprit}` would not be the same on the site; let it extend other "
                "files by their names, or by relative paths that lead through no link"
            )


def _read(folder: Path, place: str) -> dict[str, bytes]:
    """The files in a folder, in a fixed order, by their paths once it is moved to `place`."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(PurePosixPath(place, *p.relative_to(folder).parts)): p.read_bytes() for p in paths}


def _archive(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each file's path and size, and then their contents."""
    index = json.dumps([(name, len(content)) for name, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip file with no dates and no compression: a browser unpacks gzip quicker than Python."""
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)
    return stream.getvalue()


def _runtime(pyodide: Mapping[str, bytes], parts: Mapping[str, bytes]) -> dict[str, bytes]:
    # Some file servers know no type for .mjs, and a browser then refuses the module.
    files = {f"{name}.js": pyodide[f"{name}.mjs"] for name in ("pyodide", "pyodide.asm")}
    # Node reads this one from the disk. A browser fetches the compressed part instead.
    files["pyodide.asm.wasm"] = pyodide["pyodide.asm.wasm"]
    listed = {}
    for name, content in parts.items():
        packed = gzip.compress(content, mtime=0)
        file = f"{name}-{hashlib.sha256(packed).hexdigest()[:12]}.bin"
        files[file], listed[name] = packed, {"file": file, "size": len(packed)}
    manifest = {"parts": listed, "info": json.loads(pyodide["pyodide-lock.json"])["info"]}
    files["manifest.json"] = json.dumps(manifest, indent=2).encode()
    return {f"runtime/{name}": content for name, content in files.items()}
