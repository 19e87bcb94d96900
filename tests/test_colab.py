"""The same code gives the same results on Colab's versions as on these."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bayesviz.lecturer.master import Master, built_in

ROOT = Path(__file__).parents[1]
pytestmark = [pytest.mark.slow, pytest.mark.needs("Colab's versions")]

# Run a homework's solution, and print each number or array that it leaves.
SOLVE = """
import contextlib, io, json, sys
import numpy as np
found = {}
for variant, code in enumerate(json.load(sys.stdin)):
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code, variables := {})
    for name, value in variables.items():
        with contextlib.suppress(TypeError, ValueError):
            for place, number in enumerate(np.asarray(value, dtype=float).flat):
                found[f"{variant}: {name}[{place}]"] = number
print(json.dumps(found))
"""
READ = """
import io, json, sys
import bayesviz as bv
X, y = bv.read_table(io.BytesIO(json.load(sys.stdin).encode()))
print(json.dumps([X["x"].tolist(), y.tolist()]))
"""


def printed(python, *words, given=None):
    """What this checkout prints under a Python."""
    options = {"cwd": ROOT, "input": json.dumps(given), "encoding": "utf-8"}
    return subprocess.check_output([python, *words], **options)


@pytest.fixture
def colab():
    return os.environ["COLAB_PYTHON"]


@pytest.mark.parametrize("name", built_in())
def test_a_homework_s_numbers_and_answers_agree(name, colab):
    master = Master.find(name)
    cells = [cell for cell in master.cells if cell.role in ("given", "numbers", "answer")]
    variants = [
        "\n".join(master.draw(seed) if cell.role == "numbers" else cell.source for cell in cells)
        for seed in "ab"
    ]
    theirs, ours = (
        json.loads(printed(python, "-c", SOLVE, given=variants))
        for python in (colab, sys.executable)
    )
    assert len(ours) > 50
    assert theirs == pytest.approx(ours, rel=1e-8, abs=1e-10, nan_ok=True)


def test_a_table_keeps_every_digit_and_the_same_spellings(colab):
    words = ["ash", "birch", "cedar", "elm", "fir", "larch", "maple", "oak", "pine", "yew"]
    labels = [spelling for word in words for spelling in (word, word.title())] * 2 + ["yew"]
    values = [(row + 1) / 7e4 for row in range(len(labels))]
    text = "x,tree\n" + "".join(f"{x!r},{y}\n" for x, y in zip(values, labels, strict=True))
    commonest = [label.lower() if label in ("yew", "Yew") else label.title() for label in labels]
    assert json.loads(printed(colab, "-W", "ignore", "-c", READ, given=text)) == [values, commonest]


def test_a_comparison_prints_the_same_table(colab):
    command = "-m", "bayesviz", "compare", "iris", "penguins", "--folds", "2", "--repeats", "1"
    table = printed(colab, *command)
    assert "(mean)" in table
    assert table == printed(sys.executable, *command)
