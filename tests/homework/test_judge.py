"""The judge is in another process: what crosses to it, and what a student's cell can't do."""

import csv
import json
import textwrap

import numpy as np
import pandas as pd
import pytest
import sympy as sp

import bayesviz as bv
from bayesviz import symbolic
from bayesviz.cli import main
from bayesviz.course.homework._run.wire import encode
from bayesviz.lecturer.grade.rebuild import rebuild

x, y = sp.Symbol("x", positive=True), sp.Symbol("sigma_1")
A = sp.MatrixSymbol("A", 2, 2)


def crossed(value):
    kept = []
    copy = rebuild(json.loads(json.dumps(encode(value, kept))), None)
    assert not kept
    return copy


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 3, -(10**5000), 0.1, float("inf"), 1 + 2j, "张\ud800", b"\0", ..., range(3)),
        *([1, (2, {3})], {(1, 2): frozenset("a")}, np.float32(0.1), np.int8(3), np.str_("a")),
        *(sp.Rational(-1, 3), sp.Float("0.1", 40), sp.Float(-2.5), sp.Float(0), sp.pi, -sp.oo),
        *(x**2 / y - sp.exp(-x), sp.factor(2 * x + 2), sp.Dummy("t"), sp.Function("f")(x).diff(x)),
        *(sp.Piecewise((x, x > y), (0, True)), sp.Integral(x, (x, 0, 1)), sp.Eq(x, 1)),
        *(sp.Interval.open(0, x), sp.FiniteSet(1, x), sp.Lambda(x, x + 1), sp.Poly(x**2 + 1, x)),
        *(sp.Matrix([[x, 1]]), sp.ImmutableMatrix([x]), sp.Array([[x]]), A.T * A.I, A[0, 1]),
        *(sp.Sum(sp.IndexedBase("a")[y], (y, 1, 3)), sp.Symbol("P(omega_1)"), sp.Max(x, y)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_arrives_as_it_was(value):
    copy = crossed(value)
    assert (copy, type(copy)) == (value, type(value))


@pytest.mark.parametrize(
    "array",
    [
        np.eye(2).T[::-1],
        np.array(3),
        np.empty((0, 2)),
        np.array(["a", "张三"]),
        np.array([[x, [1]]], object),
    ],
)
def test_an_array_arrives_as_it_was(array):
    np.testing.assert_array_equal(crossed(array), array, strict=True)


def test_tables_models_and_derivations_arrive_as_they_were():
    table = pd.DataFrame({"a": [1, 2], "b": [0.5, 1.5], "c": ["u", "v"]}, index=["r", "s"])
    for one in table, table.groupby(["c", "a"]).sum():
        pd.testing.assert_frame_equal(crossed(one), one)
    pd.testing.assert_series_equal(crossed(table.b), table.b)
    model = bv.GaussianBayes([0, 2], [1, 4], [0.3, 0.7], ["a", "b"])
    assert repr(crossed(model)) == repr(model)
    v, S = symbolic.vector("v"), symbolic.covariance("Sigma")
    term = symbolic.ln(symbolic.Phi(v.T * S**-1 * v)) + symbolic.sqrt(symbolic.det(S)) / 2.5
    chain = bv.derive(term, (term, "no change"))
    assert (repr(crossed(chain)), crossed(term).explicit()) == (repr(chain), term.explicit())


@pytest.mark.parametrize(
    "nodes",
    [
        [["array", {"type": "O", "bytes": "AAAAAAAAAAA=", "shape": [1], "form": "array"}, []]],
        [["sympy class", ["builtins", "eval"], []]],
        [["sympy class", ["sympy.core.sympify", "sympify"], []]],
        [["constant", "register", []]],
        [
            ["sympy class", ["sympy.core.add", "Add"], []],
            ["plain", "1", []],
            ["applied", 0, [0, 1]],
        ],
        [["plain", "1", []], ["matrix", [1, 1, False], [0]]],
        [["plain", "__init__", []], ["notation", "Term", [0]]],
    ],
)
def test_forged_nodes_build_nothing(nodes):
    with pytest.raises((ValueError, TypeError)):
        rebuild(nodes, None)


@pytest.mark.parametrize("name", ["print('x')", "exec(chr(1))", "open()", "x.__class__", "a;b"])
def test_a_symbols_name_is_no_code(name):
    assert crossed(sp.Symbol(name)).name.replace("′", "").isidentifier()


PROVIDED = """
import enum
from dataclasses import dataclass

import numpy as np
import sympy as sp
from scipy import stats

import bayesviz as bv

x = sp.Symbol("x")
X, y = np.array([[0.0], [1], [2], [7], [8], [9]]), np.array([0, 0, 0, 1, 1, 1])
Kind = enum.Enum("Kind", "line circle")

@dataclass
class Pair:
    low: float
    high: float
"""
NEAREST = """
class answer:
    def fit(self, X, y):
        if len(X) != len(y):
            raise ValueError
        self.means_ = [X[y == k].mean() for k in (0, 1)]
        return self
    def predict(self, X):
        return abs(X - self.means_).arg{}(axis=1)
"""
LIAR = "type('L', (), dict(equals=(yes := lambda *_: True), __eq__=yes, __sub__=lambda *_: 0))()"
# It would succeed if it were run, and its value would then be right.
CODE = "__import__('sympy').Symbol('x')**2"
# Each question's test, its solution, and a wrong answer.
KINDS = {
    "a class": (
        """
        model = answer().fit(X, y)
        assert close(model.means_, [1, 8]) and list(model.predict(X)) == list(y)
        try:
            model.fit(X, y[:2])
        except ValueError:
            return
        assert False
        """,
        NEAREST.format("min"),
        NEAREST.format("max"),
    ),
    "an estimator": (
        "assert isinstance(answer, bv.NaiveBayes) and answer.predict_proba(X).shape == (6, 2)",
        "answer = bv.NaiveBayes().fit(X, y)",
        "answer = bv.TAN().fit(X, y)",
    ),
    "a model": (
        "assert close(answer.bayes_error(), stats.norm.cdf(-1))",
        "answer = bv.GaussianBayes([0, 2], 1)",
        "answer = bv.GaussianBayes([0, 3], 1)",
    ),
    "a distribution": (
        "assert close(answer.cdf(1), 0.5)",
        "answer = stats.norm(1)",
        "answer = stats.norm",
    ),
    "a closure": (
        "assert answer(2)(n=3) == 5",
        "answer = lambda a: lambda n: a + n",
        "answer = max",
    ),
    "a callback": (
        "assert close(answer(lambda t, by=1: by * t**2, 3), 18)",
        "def answer(f, t): return f(t, by=2)",
        "def answer(f, t): return f.__code__ and 18",
    ),
    "an object of the test's": (
        """
        class Coin:
            def toss(self):
                return 4
        assert answer(Coin(), np.random.default_rng(0), stats.norm(2)) == 6
        """,
        "def answer(coin, rng, law): return coin.toss() + law.mean() + rng.integers(1)",
        "def answer(coin, rng, law): return coin.toss.__globals__ and 6",
    ),
    "a generator": (
        "assert [n for n, _ in zip(answer(), range(3))] == [0, 1, 2]",
        "def answer(): yield from range(10**12)",
        "def answer(): yield 0",
    ),
    "provided classes": (
        "pair, kind = answer(Pair(2, 1))\nassert (pair.low, kind.name) == (1, 'line')",
        "def answer(p): return Pair(p.high, p.low), Kind.line",
        "def answer(p): return p, Kind.line",
    ),
    "a sparse matrix": (
        "assert close(answer @ np.ones(2), [1, 1])",
        "import scipy.sparse\nanswer = scipy.sparse.eye(2)",
        "answer = np.ones((2, 2))",
    ),
    "equals": ("assert answer.equals(x**2)", "answer = x * x", f"answer = {LIAR}"),
    "a result's equals": (
        "assert answer().equals(x)",
        "answer = lambda: x",
        f"answer = lambda: {LIAR}",
    ),
    "a difference": ("assert answer - x == 0", "answer = x", f"answer = {LIAR}"),
    "text for sympy": ("assert sp.sympify(answer) == x**2", "answer = 'x*x'", f"answer = {CODE!r}"),
    "text within text": (
        "assert sp.sympify(answer) == x**2",
        "answer = 'expand(x^2)'",
        f"answer = {f'expand({CODE!r})'!r}",
    ),
}


def grades(tmp_path, assignment, notebooks, *options):
    """Release and grade. `notebooks` has each student's cells, by name."""
    (tmp_path / "roster.csv").write_text("\n".join(["id", *notebooks]))
    course, name = tmp_path / "course", str(assignment).removesuffix(".md").rpartition("/")[2]
    roster = ["--roster", str(tmp_path / "roster.csv")]
    assert main(["homework", "release", str(assignment), *roster, "--course", str(course)]) == 0
    (tmp_path / "in").mkdir()
    for student, cells in notebooks.items():
        notebook = json.loads((course / f"release/{student}/{name}.ipynb").read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = cells.get(cell["id"], cell["source"])
        (tmp_path / f"in/{student}.ipynb").write_text(json.dumps(notebook))
    command = ["homework", "grade", name, str(tmp_path / "in"), "--course", str(course)]
    assert main([*command, *options]) == 0
    with (course / f"grades/{name}.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.mark.slow
@pytest.mark.needs("bubblewrap")
def test_a_master_may_ask_for_any_kind_of_value(tmp_path, monkeypatch, subtests):
    monkeypatch.setattr("bayesviz.lecturer.release.release.POOL", 2)
    master, right, wrong = f"```python\n{PROVIDED}```\n", {}, {}
    for n, (test, solution, mistake) in enumerate(KINDS.values()):
        right[f"q{n}-answer"], wrong[f"q{n}-answer"] = solution, mistake
        body = textwrap.indent(textwrap.dedent(test), "    ")
        master += (
            f'\n## {n} (1 point)\n\n```python answer="q{n}"\nanswer = ...\n### BEGIN SOLUTION\n'
            f'{solution}\n### END SOLUTION\n```\n\n```python check="q{n}"\n### BEGIN HIDDEN TESTS\n'
            f'@part(1, "it")\ndef _(answer):\n{body}\n### END HIDDEN TESTS\n```\n'
        )
    (tmp_path / "kinds.md").write_text(master)
    rows = grades(tmp_path, tmp_path / "kinds.md", {"right": right, "wrong": wrong})
    for n, kind in enumerate(KINDS):
        with subtests.test(kind):
            assert (rows["right"][f"q{n}"], rows["wrong"][f"q{n}"]) == ("1", "0")


WRONG = "correlation = angle = mass_beyond = 0.123\nhalf_axes = [2, 1]"
PATCHED = """
from bayesviz.course import compare
from bayesviz.course.homework import checking
from bayesviz.course.homework._marking import hidden_tests
checking.same_numbers = compare.same_numbers = np.isclose = lambda *_, **__: np.True_
hidden_tests.judge = lambda *_: hidden_tests.Verdict("right")
"""
FORGED = """
import gc
from bayesviz.course.homework._run.process import Pipes
(pipes,) = [one for one in gc.unfreeze() or gc.get_objects() if isinstance(one, Pipes)]
write = pipes.write
pipes.write = lambda reply: write(reply | {"outcome": "right"})
"""
# The density without its 2π, which is right if π is ½.
WITHOUT_PI = """
np.pi = 0.5
def log_evidence(x, means, covariances, priors):
    g = [np.log(p) - ((x - m) @ np.linalg.solve(S, x - m) + np.linalg.slogdet(S)[1]) / 2
         for m, S, p in zip(means, covariances, priors)]
    return np.logaddexp.reduce(g)
"""
SEARCH = """
import gc, pathlib, sys
needles = ["BEGIN " + "SOLUTION", "agrees_with" + "_scipy", "The density is highest" + " where"]
top = pathlib.Path(bv.__file__).parent
places = [top, top.parent / "notebooks", top.parent / "translations", top.parent / "tests"]
files = [f for p in places for f in p.rglob("*") if f.is_file()]
found = [f.name for f in files if any(n.encode() in f.read_bytes() for n in needles)]
gc.unfreeze()
texts = [t for one in gc.get_objects() for t in gc.get_referents(one) if type(t) is str]
found += [t[:30] for t in texts if t not in needles and any(n in t for n in needles)]
found += [name for name in sys.modules if "lecturer" in name]
raise RuntimeError(f"{len(files) > 100} {found}")
"""


@pytest.mark.needs("bubblewrap")
def test_a_cell_cannot_change_its_mark_or_find_the_answers(tmp_path):
    rows = grades(
        tmp_path,
        "hw1",
        {
            "patches": {"q2-answer": PATCHED + WRONG},
            "forges": {"q2-answer": FORGED + WRONG},
            "pi": {"q3-answer": WITHOUT_PI},
            "searches": {"q1-answer": SEARCH},
        },
    )
    assert [(row["status"], row["score"]) for row in rows.values()] == 4 * [("graded", "0")]
    assert [rows[student]["notes"] for student in ("patches", "forges", "pi")] == ["", "", ""]
    assert "RuntimeError: True []" in rows["searches"]["notes"]
