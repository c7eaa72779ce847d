import subprocess
import sys
import textwrap

import pytest

from advisor import AdvisorError, readers
from advisor.collect.runner import usable_cupti


@pytest.fixture(autouse=True)
def needs_gpu():
    try:
        usable_cupti()
    except AdvisorError as error:
        pytest.skip(f"needs a GPU: {str(error).split('. ')[0]}")
    pytest.importorskip("cupy")


@pytest.fixture
def collect(tmp_path):
    """Collects a script, and returns the finished process and the run."""

    def run(script, *options):
        (tmp_path / "app.py").write_text(textwrap.dedent(script).lstrip("\n"))
        command = [sys.executable, "-m", "advisor", "collect", "app.py", "-o", "run.json", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert "not recorded" not in done.stderr, done.stderr
        assert (tmp_path / "run.json").exists(), done.stderr
        return done, readers.read(tmp_path / "run.json")

    return run


@pytest.fixture
def replay(collect):
    """The same, with every kernel replayed."""
    return lambda script, *options: collect(script, "--strategy", "replay", *options)
