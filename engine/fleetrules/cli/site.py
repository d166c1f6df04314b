"""`fleetrules site`: writes the playground and the engine as static files."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from fleetrules import Config, InputError, Shelf
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, say, working
from fleetrules.wording import plural


def site(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="Where to write it. An earlier site is replaced.")
    ],
    as_json: o.Json = False,
    config: o.Config = None,
) -> None:
    """Write the playground and the engine as static files, which need no server of ours."""
    # No other command should pay for these imports.
    from fleetrules.web.site.building import engine_files, own_files
    from fleetrules.web.site.folder import insist_on_room, write_site

    shelf = Shelf(Config.read(config))
    files = own_files(shelf)
    insist_on_room(folder, files)
    for name in shelf.names:
        try:
            shelf.load(name, with_settings=False)
        except InputError as error:
            remark(("warning: ", "yellow"), f"`{name}` is on offer, but does not load: {error}")
    with working("building the site"):
        files |= engine_files(shelf)
        write_site(folder, files)
    size = sum(map(len, files.values()))
    if as_json:
        emit({"folder": str(folder), "files": len(files), "bytes": size, "rulesets": shelf.names})
    else:
        rulesets = plural(len(shelf.names), "ruleset")
        say(f"A site with {rulesets} is in {folder} ({size / 1e6:.0f} MB).")
        remark(("Put it on any static host, or try it with `python -m http.server` there.", "dim"))
