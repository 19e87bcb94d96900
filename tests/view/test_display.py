"""A scene shows itself as a cell's last value, however it was first imported."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RUN_A_CELL = """
import sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.displayhook.write_output_prompt = lambda: None
shell.displayhook.write_format_data = lambda data, _: print(data["image/png"][:5], *data)
shell.run_cell(sys.argv[1]).raise_error()
"""
COLAB = [pytest.mark.slow, pytest.mark.needs("Colab's versions")]


@pytest.mark.parametrize("on_colab", [False, pytest.param(True, marks=COLAB)])
@pytest.mark.parametrize(
    "cell",
    [
        "import bayesviz as bv; bv.draw(bv.GaussianBayes([0, 1], 1))",
        "import bayesviz as bv; bv.Scene()",
        "from bayesviz.view.scene import Scene; Scene() | Scene()",
        "from bayesviz.view.gallery.threshold_error import threshold_error; import bayesviz as bv\n"
        "threshold_error(bv.GaussianBayes([0, 2], 1), 1, (-3, 5))",
    ],
)
def test_a_fresh_shell_shows_a_png(cell, on_colab, tmp_path):
    python = os.environ["COLAB_PYTHON"] if on_colab else sys.executable
    shown = subprocess.check_output(
        [python, "-c", RUN_A_CELL, cell],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"IPYTHONDIR": str(tmp_path)},
        text=True,
    )
    assert set(shown.split()) == {"iVBOR", "image/png", "text/plain"}  # how a PNG begins
