"""What becomes of the tests of published data when the data is absent."""

import os
import shutil
import subprocess
import sys

from tests.fixtures import ROOT

TESTS = """
import pytest
def test_a(cases): pass
def test_b(cases): pass
def test_c(): pytest.skip("another reason")
def test_d(): pass
"""


def last_lines(folder, cases):
    shutil.copy(ROOT / "tests/conftest.py", folder)
    (folder / "test_four.py").write_text(TESTS)
    variables = {"FLEETRULES_CASES": cases, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q"]
    run = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True)
    return run.stdout.decode().splitlines()[-3:]


def test_without_the_data_each_reason_to_skip_is_given_once(tmp_path):
    *reasons, total = last_lines(tmp_path, "")
    assert reasons == [
        "2 skipped: FLEETRULES_CASES does not name the folder of public test data",
        "1 skipped: another reason",
    ]
    assert total.startswith("1 passed, 3 skipped")


def test_a_folder_that_is_named_must_be_there(tmp_path):
    assert last_lines(tmp_path, "nowhere")[-1].startswith("1 passed, 1 skipped, 2 errors")
