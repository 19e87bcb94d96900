"""Which tests run, as tests/conftest.py decides, tried on a small suite of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SUITE = """
import pytest
def test_quick(): pass
@pytest.mark.slow
def test_long(): pass
@pytest.mark.needs("git")
def test_git(): pass
@pytest.mark.browser
def test_page(): pass
"""


@pytest.mark.parametrize(
    ("words", "ci", "expected"),
    [
        ("-n 1", "", {"quick": "PASSED", "git": "SKIPPED"}),
        ("-m slow", "true", {"long": "PASSED", "page": "ERROR"}),
        ("-k long", "", {"long": "PASSED"}),
        (
            "-n 1 tests/test_some.py",
            "",
            {"quick": "PASSED", "long": "PASSED", "git": "SKIPPED", "page": "SKIPPED"},
        ),
    ],
)
def test_what_runs_on_a_machine_with_no_programs(tmp_path, words, ci, expected):
    for name in "pyproject.toml", "tests/conftest.py", "tools/lab_driver.py":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "tests/test_some.py").write_text(SUITE)
    environment = os.environ | {"CI": ci, "PATH": "nowhere", "CHROMIUM": "", "PYTEST_ADDOPTS": ""}
    command = [sys.executable, "-m", "pytest", "-v", "--color=no", *words.split()]
    said = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    lines = (line for line in said.stdout.splitlines() if "%]" in line)
    outcomes = {
        re.search(r"::test_(\w+)", line)[1]: re.search("PASSED|SKIPPED|ERROR", line)[0]
        for line in lines
    }
    assert outcomes == expected, said.stdout
