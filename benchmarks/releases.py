"""Earlier code as a peer, from the git history: by default, that of the last release."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
RELEASE = "f1be7b3"


def has_release(commit=RELEASE):
    """Whether this copy has the history. If not, it says that the rows are skipped."""
    if missing := subprocess.run(["git", "cat-file", "-e", commit], cwd=ROOT).returncode:
        print(f"the commit {commit}: skipped, as this copy has no git history")
    return not missing


@contextlib.contextmanager
def release(commit=RELEASE):
    """A folder with the commit's files, and an environment in which Python imports its engine."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield folder, {**os.environ, "PYTHONPATH": str(Path(folder, "engine"))}
