"""Formulas go into sympy, and what comes out goes back into a derivation."""

import gc
import math
import operator
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.stats
import sympy as sp

from bayesviz import symbolic
from bayesviz.symbolic import (
    StepError,
    Sum,
    collect,
    covariance,
    d,
    derive,
    det,
    differentiate,
    equation,
    exp,
    expand,
    factor,
    index,
    integral,
    limit,
    ln,
    matrix,
    normal,
    oo,
    scalar,
    show,
    simplify,
    size,
    solve,
    substitute,
    vector,
)
from bayesviz.symbolic._evaluate import budget, precise
from bayesviz.symbolic._evaluate.budget import TooLong, within
from bayesviz.symbolic.term import as_term

t, m = scalar("t m")
a, rate = scalar("a lambda", positive=True)
P = scalar("P(omega_1)", between=(0, 1))
x, w, S = *vector("x w"), covariance("S")
T, M, A = *sp.symbols("t m", real=True), sp.Symbol("a", positive=True)
N = size("N")
n = index("n", N)
y_n = scalar("y", over=n)


@pytest.mark.parametrize(
    "use",
    [
        lambda t, m, a: sp.solve(a * t - m, t),
        lambda t, m, a: sp.solve([t + m - 1, t - m], [t, m])[t],
        lambda t, m, a: sp.solve(sp.Eq(t**2, a), t),
        lambda t, m, a: sp.solveset(t**2 - 4, t),
        lambda t, m, a: sp.diff(a * t**3, t, 2),
        lambda t, m, a: sp.expand((t + m) ** 2),
        lambda t, m, a: sp.collect(a * t + m * t + 1, t),
        lambda t, m, a: sp.simplify((t**2 - 1) / (t - 1)),
        lambda t, m, a: sp.factor(t**2 - m**2),
        lambda t, m, a: sp.integrate(a * t, t),
        lambda t, m, a: sp.integrate(sp.exp(-a * t), (t, 0, sp.oo)),
        lambda t, m, a: sp.limit((t + 1) / t, t, sp.oo),
        lambda t, m, a: sp.series(1 / (1 - t), t, 0, 3),
        lambda t, m, a: sp.Poly(a * t**2 + m, t).all_coeffs(),
        lambda t, m, a: sp.Matrix([[a, t], [t, m]]).inv(),
        lambda t, m, a: sp.Matrix([t * m, a]).jacobian([t, m]),
        lambda t, m, a: sp.hessian(t**2 * m, [t, m]),
        lambda t, m, a: sp.lambdify(t, t**2 + 1)(3),
        lambda t, m, a: sp.lambdify([t, a], t / a, "math")(3, 2),
        lambda t, m, a: (t + m).subs(t, a),
        lambda t, m, a: (t + m).subs({t: 1, m: a + 1}),
        lambda t, m, a: (a * t + m).coeff(t),
        lambda t, m, a: (a * t).free_symbols,
        lambda t, m, a: sp.solve(2 * t > 4, t),
        lambda t, m, a: (t + 1 == 1 + t, t + 1 != t, t == m, t - t == 0),
    ],
)
def test_sympy_treats_a_formula_as_it_treats_its_own(use):
    assert use(t, m, a) == use(T, M, A)


def test_the_notation_turns_into_sympy():
    assert sp.diff(ln(normal(t, m, a)), m).expand() == ((T - M) / A).expand()
    assert sp.lambdify(rate, rate * exp(-rate))(2.0) == pytest.approx(2 * math.exp(-2))
    assert sp.latex(1 + t**2) == "1 + t^{2}"
    assert sp.expand(d * (d + 1)).subs(d, 3) == 12
    assert sp.diff(x[1] ** 2, x[1]) == 2 * x[1]
    assert sp.simplify(det(matrix([[a, t], [t, a]]))) == A**2 - T**2
    assert (x.T * S * x, hash(x)) == (x.T * S * x, hash(vector("x")))
    assert x.T * S * x != x.T * S * w
    with pytest.raises(ValueError, match=r"explicit\(d=2\)"):
        (x.T * x).subs(x[1], 0)


@pytest.mark.parametrize(
    "formula",
    [
        (t - P) ** 2 / a,
        ln(P * (1 - P) * a),
        d * (d + 1),
        Sum((y_n - m) ** 2, n),
        limit(t / N, N, oo),
    ],
)
def test_what_sympy_returns_goes_back_in(formula):
    assert derive(formula, sp.expand(formula)).verdicts[0].status == "proved"
    with pytest.raises(StepError, match="is wrong"):
        derive(formula, sp.expand(formula + 1))


def test_entries_go_back_in():
    entries = sp.expand((x.T * S * x).explicit(d=2))
    assert "proved for d = 2" in derive(x.T * S * x, entries).checked
    assert "proved for d = 3" in derive(S * x, (S * x).explicit(d=3), given={d: 3}).checked
    with pytest.raises(StepError, match="is wrong"):
        derive(x.T * x, entries)


@pytest.mark.parametrize(
    ("start", "steps", "options", "result"),
    [
        ((t + m) ** 2, [expand()], {}, T**2 + 2 * T * M + M**2),
        ((t + m) * (t + 1), [collect(t)], {}, T**2 + T * (M + 1) + M),
        (t**2 - m**2, [factor(), substitute({m: 1})], {}, (T - 1) * (T + 1)),
        (t**2 - m**2, [(sp.factor, "any function of sympy's")], {}, (T - M) * (T + M)),
        (integral(t * exp(-a * t), t, 0, oo), [simplify()], {}, 1 / A**2),
        (N * ln(a) - 3 * a, [differentiate(a), solve(a)], {}, N / 3),
        (equation(2 * (t + m), 4), [expand(), solve(t)], {}, 2 - M),
        (-a * t > m, [solve(t)], {}, -M / A),
        (equation(t**2, a), [solve(t)], {}, [-sp.sqrt(A), sp.sqrt(A)]),
        (x.T * x, [expand()], {"given": {d: 2}}, x[1] ** 2 + x[2] ** 2),
        (x.T * w, [substitute({w: 2 * x})], {}, x.T * (2 * x)),
        (equation(2 * x, w), [solve(x)], {"given": {d: 2}}, (w / 2).explicit(2)),
    ],
)
def test_sympy_carries_out_a_step(start, steps, options, result):
    derivation = derive(start, *steps, **options)
    assert derivation.result == result
    assert len(derivation.verdicts) == len(steps)


def test_an_operation_is_checked_like_a_claim():
    with pytest.raises(StepError, match="is wrong"):
        derive(t**2, (lambda f: f + 1, "add one"))
    with pytest.raises(StepError, match=r"can't be checked: .*given=\{d: 2\}"):
        derive(x.T * x, expand())


def test_export_has_nothing_that_only_mathjax_knows():
    chain = derive(t > 0, (2 * t > 0, "σ⁻¹Σ ≥ 0, 50% < all"), unknown=t).latex
    assert chain.startswith(r"\begin{aligned}") and chain.isascii()
    assert r"\gt" not in chain and r"\color" not in chain and r"\%" in chain
    assert show(t > m).latex == r"\begin{aligned} & t > m \end{aligned}"


@pytest.mark.parametrize("typed", [lambda: t ^ 2, lambda: 2 ^ t, lambda: S ^ -1])
def test_a_caret_names_the_remedy(typed):
    with pytest.raises(TypeError, match=r"\*\*"):
        typed()


@pytest.mark.parametrize("function", [math.sqrt, math.log, math.exp])
def test_a_numeric_function_names_the_remedy(function):
    with pytest.raises(TypeError, match=r"from bayesviz\.symbolic"):
        function(t + 1)


@pytest.mark.parametrize("three", [np.float64(3), np.int64(3), sp.Integer(3)])
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow"])
def test_their_numbers_may_come_first(name, three):
    operation = getattr(operator, name)
    assert operation(three, t).function(t)(2.0) == pytest.approx(operation(3, 2))


def test_an_array_may_multiply_a_vector():
    assert (np.array([[1, 2], [3, 4]]) @ x).function(x)([1, 10]).tolist() == [21, 43]


def test_a_budget_stops_sympy_off_the_main_thread_and_restores_the_tracer():
    def debugger(frame, event, argument):
        return None

    def run():
        sys.settrace(debugger)  # without one, Python's own reset would pass for ours
        with pytest.raises(TooLong):
            within(0.05, sp.expand, (T + M + A) ** 500)
        return sys.gettrace() is debugger

    with ThreadPoolExecutor() as pool:
        assert pool.submit(run).result()


def test_a_derivation_needs_no_library_that_a_browser_lacks():
    program = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "pandas", "IPython", "matplotlib", "sklearn"]))
import bayesviz as bv
from bayesviz.symbolic import Phi, integral, normal, scalar, sqrt
t, m = scalar("t m")
bv.derive(integral(Phi(t) * normal(t, m, 1), t), Phi(m / sqrt(2)))
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_formulas_and_derivations_can_be_pickled():
    chain = derive(ln(normal(x, w, S)) + Sum(y_n, n) * P, ln(normal(w, x, S)) + P * Sum(y_n, n))
    copy, symbols = pickle.loads(pickle.dumps((chain, {t: P, x: S})))
    assert repr(copy) == repr(chain) and symbols[t] == P
    assert derive(copy.result, chain.result).verdicts[0].status == "proved"


def test_garbage_is_collected_after_a_budget_and_not_out_of_it():
    assert within(1, gc.isenabled) is False
    assert within(1, lambda: (within(1, int), gc.isenabled())) == (0, False)
    assert gc.isenabled()


def test_a_formula_s_values_leave_no_garbage_to_pile_up_within_a_budget():
    def garbage(formula):
        precise.number(formula, {T: 1})  # fills the caches
        gc.collect()
        for value in range(100):
            precise.number(formula, {T: value})
        return gc.collect()

    assert within(10, garbage, sp.log(1 + sp.exp(T))) < 100


def test_a_deadline_holds_inside_work_that_is_not_counted(monkeypatch):
    clock, calls = [0.0], []
    monkeypatch.setattr(budget.time, "process_time", lambda: clock[0])

    def slow_call():
        clock[0] += 0.001
        calls.append(clock[0])

    def long_item(_):
        within(100, lambda: [slow_call() for _ in range(50_000)])

    with pytest.raises(TooLong):
        within(1, budget.for_each, 1, long_item, [0])
    assert 2.5 < calls[-1] < 3


def test_sympy_typesets_a_name_with_brackets():
    prior, likelihood = scalar("P(omega_1) p(x|omega_i)")
    assert sp.latex(sp.expand(2 * prior)) == r"2 P(\omega_{1})"
    assert sp.latex(sp.sqrt(likelihood)) == r"\sqrt{p(x \mid \omega_{i})}"
    assert sp.solve(2 * prior - 1, prior) == [sp.Rational(1, 2)]


POINT = {"x": np.array([1.0, -2.0, 0.5]), "w": np.array([0.3, 1.0, 2.0]), "a": 1.5}
POINT["S"] = np.array([[2.0, 1, 0], [1, 3, -1], [0, -1, 4]])


@pytest.mark.parametrize(
    "use",
    [
        lambda x, w, S, a: np.exp(-x @ np.linalg.inv(S) @ x / a),
        lambda x, w, S, a: np.log(np.linalg.det(S)) - np.linalg.slogdet(-S)[1] * np.trace(S),
        lambda x, w, S, a: np.dot(np.dot(x, S), w) + np.inner(x, w) + (x @ S) @ (w @ S),
        lambda x, w, S, a: np.linalg.solve(S, x) / np.linalg.norm(w) ** np.sqrt(a),
        lambda x, w, S, a: np.outer(x, w) @ np.linalg.matrix_power(S, 2),
        lambda x, w, S, a: np.linalg.cholesky(S) @ x * np.maximum(x.dot(w), np.log2(a)),
    ],
)
def test_numpys_spelling_has_numpys_value(use):
    assert use(x, w, S, a).function(x, w, S, a)(*(POINT[k] for k in "xwSa")) == pytest.approx(
        use(**POINT)
    )


@pytest.mark.parametrize(
    "use",
    [
        lambda x, w, S, a: sp.simplify(sp.exp(-(x.T * S.inv() * x)[0] / a) / sp.sqrt(S.det())),
        lambda x, w, S, a: sp.expand((sp.trace(S * S) + sp.det(a * S)) ** 2) - sp.Abs(x.dot(w)),
        lambda x, w, S, a: sp.factor(x.norm() ** 4 - (x.transpose() @ w)[0, 0] ** 2),
        lambda x, w, S, a: sp.diff(sp.log((a * S + x * x.T).det()), a),
        lambda x, w, S, a: sp.exp((a * x).dot(w)).subs(a, a**2),
        lambda x, w, S, a: sp.solve(a * S.trace() - w.dot(w), a)[0],
        lambda x, w, S, a: sp.Piecewise((x.dot(w), sp.Gt(x.dot(w), 0)), (S.det(), True)),
        lambda x, w, S, a: sp.expand(sp.simplify(S.solve(x))).dot(sp.transpose(w)),
    ],
)
def test_sympys_spelling_in_any_size_has_the_value_that_it_has_on_matrices(use):
    matrices = (sp.Matrix(POINT[name]) for name in "xwS")
    expected = float(use(*matrices, A).subs(A, POINT["a"]))
    found = as_term(pickle.loads(pickle.dumps(use(x, w, S, a))))
    assert found.function(x, w, S, a)(*(POINT[k] for k in "xwSa")) == pytest.approx(expected)


@pytest.mark.parametrize(
    "use",
    [
        lambda: sp.diff(sp.exp(x.T * x), x[1]),
        lambda: sp.diff(sp.log(det(S)), S[1, 2]),
        lambda: sp.diff(sp.log(det(S)), S),
        lambda: sp.diff(sp.exp(S.trace()), d),
        lambda: sp.integrate(x.T * x, x[2]),
        lambda: sp.solve(x.T * x - 1, x[1]),
        lambda: (x.T * x).subs(x[1], 0),
        lambda: (S.trace() / d).subs(d, 2),
        lambda: sp.limit((t * x).T * x / t, t, 0),
    ],
)
def test_sympy_never_takes_a_formula_in_vectors_for_a_constant(use):
    with pytest.raises(ValueError, match=r"explicit\(d=2\)|import diff"):
        as_term(use())


def test_symbols_of_one_name_but_other_facts_are_sealed_apart():
    assert sp.exp(det(S)) == sp.exp(det(covariance("S"))) != sp.exp(det(matrix("S")))


def test_the_notation_gives_numbers_for_arrays():
    v, M = np.array([0.5, 2.0]), np.array([[2.0, 1], [1, 3]])
    U, Lambda = symbolic.eigen(M)
    for found, expected in [
        (ln(v) / ln(2), [-1, 1]),
        (symbolic.sqrt(4) * exp(ln(v)) - symbolic.sqrt(v**2), v),
        (symbolic.sigmoid(np.array([-1000, 0, math.log(3)])), [0, 0.5, 0.75]),
        (symbolic.Phi(v), scipy.stats.norm.cdf(v)),
        (symbolic.Gamma(v) * symbolic.Beta(v, 1), [2 * math.pi**0.5, 0.5]),
        (symbolic.minimum(v, 1) + symbolic.maximum(v), [2.5, 3]),
        (np.array([det(M), det(np.array([[4]])), symbolic.trace(M)]), [5, 4, 5]),
        (symbolic.cholesky(M) @ symbolic.cholesky(M).T, M),
        (U @ Lambda @ U.T - symbolic.diag(M), [[0, 1], [1, 0]]),
        (normal(M, v, M), scipy.stats.multivariate_normal(v, M).pdf(M)),
        (normal(v, 1, 4), scipy.stats.norm(1, 2).pdf(v)),
    ]:
        assert found.dtype == float and found == pytest.approx(np.array(expected))


def test_constants_stay_formulas():
    assert (np.int64(2) * ln(np.float64(2))).latex == r"2 \, \ln 2"
    assert "bmatrix" in det([[2, 1], [1, 3]]).latex
    assert (round(ln(2), 3), f"{ln(2):.2f}", f"{ln(2) * x.T}") == (0.693, "0.69", "ln(2)*x.T")


def test_sympys_spelling_knows_an_oblong_matrix():
    X = matrix("X", shape=(N, d))
    assert X.shape == (N, d) and not X.is_square
    derive(sp.log((X.T * X).det()) * sp.trace(X * X.T), ln(det(X.T * X)) * (X.T * X).trace())
    with pytest.raises(ValueError, match="explicit"):
        sp.exp((X.T * X).trace()).subs(N, 2)


def test_a_wrong_step_quotes_no_latex():
    phi = scalar(r"\varphi")
    with pytest.raises(StepError, match="with varphi = "):
        derive(phi, phi + 1)
