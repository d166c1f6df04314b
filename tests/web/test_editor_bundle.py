"""The committed copy of CodeMirror. CI also makes it anew, and compares the two."""

import json
import re

from tests.fixtures import ROOT


def test_the_bundle_is_served_with_the_licence_of_each_pinned_package(server):
    assert "codemirror-licences.txt" in server.get("/static/vendor/codemirror.js").text[:200]
    _, *entries = re.split(r"\n-+\n", server.get("/static/vendor/codemirror-licences.txt").text)
    held = dict(entry.split()[:2] for entry in entries)
    assert "@codemirror/view" in held
    assert (
        held.items() <= json.loads((ROOT / "package.json").read_text())["devDependencies"].items()
    )
    assert all("Permission is hereby granted" in entry for entry in entries)
