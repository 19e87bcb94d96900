"""What can't work gets one line in the student's own cell, with the remedy and without LaTeX."""

import json
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp

from bayesviz import check
from bayesviz.symbolic import covariance, d, derive, ln, vector

NOTEBOOK = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

shell, shown = InteractiveShell.instance(), {}
shell.run_cell('''
import math, numpy as np, scipy.stats, sympy as sp
from bayesviz.symbolic import *
x, mu = vector("x mu")
Sigma, rate = covariance("Sigma"), sp.Symbol("lambda")
''')
for cell in json.loads(sys.argv[1]):
    shell._showtraceback = lambda kind, error, lines: shown.update({cell: "\\n".join(lines)})
    shell.run_cell(cell)
print(json.dumps(shown))
"""
REMEDIES = {
    "math.log(det(Sigma))": "Import sqrt, exp, ln",
    "np.log(rate)": "Use sp.exp, sp.log",
    "math.log(rate)": "Use sp.exp, sp.log",
    "np.exp(-sp.log(det(Sigma)))": "Use sp.exp, sp.log",
    "ln(Sigma * mu)": "ln takes a scalar, but Sigma*mu is a vector",
    "np.exp(x - mu)": "exp takes a scalar, but x - mu is a vector",
    "mu * x": "Is a .T missing?",
    "1 / Sigma": "**-1",
    "Sigma ^ -1": "**",
    "x[0]": "counted from 1",
    "Sigma.I": ".inv()",
    "Sigma.eigenvals()": ".explicit(d=2)",
    "np.linalg.eigvalsh(Sigma)": ".explicit(d=2)",
    "sp.sqrt(Sigma)": ".explicit(d=2)",
    "sp.Matrix(x)": ".explicit(d=2)",
    "sp.Rational(x.T * mu, 2)": "Use + - * /",
    "sp.diff(sp.exp(x.T * mu), x)": "import diff",
    "sp.expand(x.T * x + mu.T * x)[0]": "Leave out the [0]",
    "scipy.stats.norm.cdf(sqrt(2))": "float(...)",
    "np.eye(d)": "Write I",
    "len(x)": "the symbol d",
    "max(x.T * mu, 0)": "maximum",
    "sp.sqrt(np.ones(3))": "np.sqrt",
    "sp.log(np.ones(3))": "np.log",
    "sp.det(np.eye(2))": "np.linalg.det",
    "diff(Sigma, Sigma)": "Can't differentiate",
    "(x.T * mu).function(x, mu)(1, 2)": "x needs an array",
}
UNRELATED = ["len(3)", "np.ones(2) + np.ones(3)", "sp.Matrix([[1, 2]]).inv()"]


@pytest.fixture(scope="module")
def shown():
    cells = json.dumps([*REMEDIES, *UNRELATED])
    run = subprocess.run([sys.executable, "-c", NOTEBOOK, cells], capture_output=True, check=True)
    assert not run.stderr
    return json.loads(run.stdout.splitlines()[-1])


@pytest.mark.parametrize("cell", REMEDIES)
def test_a_cell_that_fails_shows_one_line(shown, cell):
    (line,) = shown[cell].splitlines()
    assert REMEDIES[cell] in line and "\\" not in line


@pytest.mark.parametrize("cell", UNRELATED)
def test_any_other_error_keeps_its_traceback(shown, cell):
    assert "Traceback" in shown[cell]


x, Sigma = vector("x"), covariance("Sigma")
FORMULA = x.T * Sigma**-1 * x


@pytest.mark.parametrize("exercise", ["3.1", "4.2", "4.3", "4.5", "1.5", "5.5", "9.5"])
def test_no_verdict_quotes_latex(exercise):
    held = [[Sigma, FORMULA], np.array([FORMULA, FORMULA]), derive(FORMULA, FORMULA)]
    for value in FORMULA, x.T * covariance(r"\hat{\boldsymbol\Sigma}") * x, sp.exp(FORMULA), *held:
        feedback = check(exercise, (lambda *given, v=value: v) if exercise == "5.5" else value)
        assert feedback.status == "wrong" and "\\" not in feedback.message


@pytest.mark.parametrize(
    ("function", "remedy"),
    [
        (lambda point, mean, cov, prior: d / 2 * ln(prior), "len for d"),
        (lambda point, mean, cov, prior: sp.exp(point), "np.exp"),
        (lambda point, mean, cov, prior: 1 / (point + sp.exp(point)), "np.exp"),
        (lambda point, mean, cov, prior: sp.det(cov), "np.linalg.det"),
        (lambda point, mean, cov, prior: np.exp(sp.log(prior)), "Use sp.exp"),
    ],
)
def test_a_function_that_mixes_symbols_and_arrays_is_told_the_remedy(function, remedy):
    message = check("5.5", function).message
    assert remedy in message and "\n" not in message
