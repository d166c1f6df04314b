"""The two checks that hold the front ends to the public interface can fail."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixtures import ROOT, optional


def tool(name, module):
    optional(module)
    return shutil.which(name, path=Path(sys.executable).parent)


@pytest.mark.parametrize(("package", "is_refused"), [("cli", True), ("web", True), ("api", False)])
def test_ruff_refuses_a_private_member(package, is_refused):
    file = f"engine/fleetrules/{package}/new.py"
    command = [tool("ruff", "ruff"), "check", "--stdin-filename", file]
    code = "def checker(rules):\n    return rules._checker\n"
    run = subprocess.run(command, input=code, cwd=ROOT, capture_output=True, text=True)
    assert (run.returncode, "SLF001" in run.stdout) == (int(is_refused), is_refused)


def test_import_linter_refuses_a_private_module(tmp_path):
    shutil.copytree(ROOT / "engine/fleetrules", tmp_path / "fleetrules")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)

    def linted():
        command = [tool("lint-imports", "importlinter"), "--contract", "facade", "--no-cache"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert linted().returncode == 0
    # A module that the contract has never heard of is private too.
    (tmp_path / "fleetrules/novel.py").write_text("")
    private = {"cli": "api.rules", "web": "novel"}
    for package, module in private.items():
        (tmp_path / f"fleetrules/{package}/new.py").write_text(f"import fleetrules.{module}\n")
    run = linted()
    assert run.returncode == 1
    for package, module in private.items():
        assert f"fleetrules.{package}.new -> fleetrules.{module}" in run.stdout
