from pathlib import Path

import pytest

from tests.released import surface

PINNED = sorted(Path(surface.__file__).parent.glob("*/routes.txt"))


@pytest.mark.parametrize("path", PINNED, ids=lambda path: path.parent.name)
def test_released_routes_keep_their_fields(path, server):
    current = surface.routes(server.get("/openapi.json").json())
    assert surface.broken(path.read_text().splitlines(), current) == []
