"""What becomes of the tests of published data when the data is absent."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.fixtures import ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("required", "options", "summary"),
    [
        ("", [], "1 passed, 1 skipped"),
        ("1", [], "1 passed, 1 error"),
        ("1", ["-m", "not published"], "1 passed, 1 deselected"),
    ],
)
def test_without_the_data(tmp_path, required, options, summary):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    (tmp_path / "test_two.py").write_text("def test_a(cases): pass\ndef test_b(): pass\n")
    variables = {"FLEETRULES_REQUIRE_ALL": required, "FLEETRULES_CASES": "", "PYTEST_ADDOPTS": ""}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--strict-markers", *options],
        cwd=tmp_path,
        env=os.environ | variables | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert run.stdout.splitlines()[-1].startswith(summary)
