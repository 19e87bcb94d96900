"""Students hold copies of the released lessons and homework, and those must keep running."""

import os
import subprocess
from pathlib import Path

import nbformat
import pytest
from build_lessons import execute

RELEASE = "64b3453"
NOTEBOOKS = [f"{n:02}_" for n in range(11)] + [f"homework/hw{n}" for n in range(1, 5)]
# The released lesson 10 looks its results up, so its own code has none between two steps.
KEEP_TO_STEPS = """import dataclasses, gc
from bayesviz.view.figure.live import LiveState
for state in [thing for thing in gc.get_objects() if type(thing) is LiveState]:
    for name, control in state.controls.items():
        state.declare(name, dataclasses.replace(control, snap=True))"""

pytestmark = [pytest.mark.slow, pytest.mark.needs("git")]


def git(*words):
    done = subprocess.run(["git", *words], cwd=Path(__file__).parents[1], capture_output=True)
    if done.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no commit {RELEASE} in this copy")
    return done.stdout.decode()


@pytest.mark.parametrize("start", NOTEBOOKS)
def test_a_released_notebook_runs(start):
    files = git("ls-tree", "-r", "--name-only", RELEASE, "notebooks").split()
    (name,) = (file for file in files if file.startswith(f"notebooks/{start}"))
    notebook = nbformat.reads(git("show", f"{RELEASE}:{name}"), 4)
    if start == "10_":
        notebook.cells.append(nbformat.v4.new_code_cell(KEEP_TO_STEPS))
    execute(notebook)  # raises on an error, a warning, or a figure that fails
    assert any(
        "image/png" in o.get("data", {}) for c in notebook.cells for o in c.get("outputs", [])
    )
