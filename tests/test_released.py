"""Students hold copies of the released lessons and homework, and those must keep running."""

import os
import re
import subprocess
from pathlib import Path

import nbformat
import pytest

from bayesviz.course.shipped import LESSONS
from bayesviz.lecturer.publish.kernel import execute
from bayesviz.lecturer.publish.notebooks import TRY_FIGURES

NOTEBOOKS = [
    *(("64b3453", f"{n:02}_") for n in range(11)),
    *(("64b3453", f"homework/hw{n}") for n in range(1, 5)),
    *(("f571cf0", start) for start in ("11_", "12_", "13_", "14_", "zh/03_")),
]
RESULTS = {f"results/{path.name}": path for path in LESSONS.glob("results/*")}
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
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "this copy lacks the releases' commits"
        )
    return done.stdout.decode()


def solve(notebook):
    """Put each exercise's printed solution into its cell, as a student would. Give those cells."""
    solved = []
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        start, check, rest = cell.source.rpartition("bv.check(")
        if cell.cell_type == "code" and check:
            solution = "".join(re.findall(r"```python\n(.*?)```", following.source, re.DOTALL))
            cell.source = start + solution + check + rest
            solved.append(cell)
    return solved


@pytest.mark.parametrize(("release", "start"), NOTEBOOKS)
def test_a_released_notebook_runs_and_accepts_its_solutions(release, start):
    files = git("ls-tree", "-r", "--name-only", release, "notebooks").split()
    (name,) = (file for file in files if file.startswith(f"notebooks/{start}"))
    notebook = nbformat.reads(git("show", f"{release}:{name}"), 4)
    solved = solve(notebook)
    if start == "10_":
        notebook.cells.append(nbformat.v4.new_code_cell(KEEP_TO_STEPS))
    notebook.cells.append(nbformat.v4.new_code_cell(TRY_FIGURES))
    execute(notebook, RESULTS)  # raises on an error, a warning, or a figure that fails
    assert any(
        "image/png" in o.get("data", {}) for c in notebook.cells for o in c.get("outputs", [])
    )
    assert solved or start.startswith("homework")
    for cell in solved:
        assert "✓" in cell.outputs[-1].data["text/plain"], cell.source
