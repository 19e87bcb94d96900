"""Right answers earn their marks in forms that a test's author didn't foresee. Wrong ones don't."""

import numpy as np
import pytest
import scipy.linalg
import sympy as sp

from bayesviz.course.compare import same_formula
from bayesviz.course.homework._marking.hidden_tests import Verdict, judge, load_tests
from bayesviz.course.homework._marking.values import shown
from bayesviz.course.homework.checking import close, same
from bayesviz.symbolic import derive, exp, pi, scalar, sqrt, vector

x, y = sp.symbols("x y", real=True)
k, s = sp.symbols("k s", positive=True)
t, a, w = scalar("t"), scalar("a", positive=True), vector("w")


def verdict(claim, answer, provided="", **variables) -> Verdict:
    (test,) = load_tests([provided, f"@part(1, 'it')\ndef _(answer):\n    assert {claim}"])
    return judge(test, {"answer": answer, **variables})


SEVENS = [7 + 0j, np.complex128(7 + 1e-15j), np.array(7 + 0j), 7 + 1e-20 * sp.I]
USES = ["close(answer, 7)", "answer % 180 == 7", "float(answer) == 7", "6 < answer < 8"]


@pytest.mark.parametrize("claim", [*USES, "same(answer, 7)"])
@pytest.mark.parametrize("seven", SEVENS, ids=repr)
def test_a_complex_number_with_no_imaginary_part_is_real(seven, claim):
    assert verdict(claim, seven).outcome == "right"
    assert verdict(claim, seven + 2).outcome == "wrong"
    assert shown(seven) == {"text": "7"}


@pytest.mark.parametrize("form", [np.array, list, tuple, sp.Matrix, lambda v: v.astype(object)])
def test_eigenvalues_from_scipy_are_real(form):
    values = scipy.linalg.eig([[2, 1], [1, 2]])[0]
    assert verdict("close(sorted(answer), [1, 3])", form(values)).outcome == "right"
    assert verdict("close(sorted(answer()), [1, 3])", lambda: form(values)).outcome == "right"
    assert verdict("close(sorted(answer), [1, 3])", form(values + 1j)).outcome == "wrong"


def test_the_real_roots_of_a_cubic_are_real_although_sympy_writes_them_with_i():
    roots = sp.solve(sp.Symbol("z") ** 3 - 3 * sp.Symbol("z") + 1)
    assert verdict("close(sorted(answer), [-1.879, 0.3473, 1.532])", roots).outcome == "right"


@pytest.mark.parametrize("claim", USES[:3])
@pytest.mark.parametrize("answer", [7 + 1j, np.complex128(7 + 0.001j), 7 + sp.I], ids=repr)
def test_an_imaginary_part_is_wrong_and_named(answer, claim):
    found = verdict(claim, answer)
    assert (found.outcome, "not real" in found.mistake) == ("wrong", True)
    assert verdict(claim.replace("answer", "answer()"), lambda: answer).outcome == "wrong"


def test_noise_is_judged_entry_by_entry():
    assert close(np.array([3, 1e-16j]), [3, 0])
    assert not close(np.array([1e8, 1 + 1j]), [1e8, 1])
    assert not close(1e-20 + 1e-20j, 1e-20)
    assert not close(np.array([np.complex128(1 + 1j)], dtype=object), 1)


BELL = sp.exp(-(x**2) / (2 * s**2)) / (s * sp.sqrt(2 * sp.pi))
ROUNDED = [
    (2.71828 ** (-x / k), sp.exp(-x / k)),
    (2.72 ** (-0.5 * x**2 / s**2) / (s * sp.sqrt(2 * 3.14)), BELL),
    (0.693 * x + 1.414 * y, sp.log(2) * x + sp.sqrt(2) * y),
    (x / 1.41, x / sp.sqrt(2)),
    (sp.expand((x + 1.73 * y) ** 2), (x + sp.sqrt(3) * y) ** 2),
    (k**0.333, sp.cbrt(k)),
    (1.10 * x, sp.log(3) * x),
    (3.14, sp.pi),
    (2.718 ** (t / a) / sqrt(2 * 3.14159 * a), exp(t / a) / sqrt(2 * pi * a)),
    (0.333 * 1.414 * t, sqrt(2) * t / 3),
    (0.333 * w, w / 3),
]
NOT_ROUNDED = [
    (2.7**x, sp.exp(x)),
    (sp.simplify(2.7 ** (x / 2)), sp.exp(x / 2)),
    (x / 0.69, x / sp.log(2)),
    (2.7 ** (-0.125 * x), sp.exp(-x / 8)),
    (0.33 * x, x / 3),
    (0.33 * t, t / 3),
    (0.69 * x, sp.log(2) * x),
    (0.336 * x, x / 3),
    (2.718**-x, sp.exp(x)),
    (0.333 * x + 0.000001, x / 3),
    (0.333 * x * (1 + sp.sin(x) / 1000), x / 3),
    (0.333 * sp.Min(k, 1000), k / 3),
    (0.333 * abs(x), x / 3),
    (1000.1 * t - 1000.2 * t, 2 * t),
    (1.001 ** (1000 * x), sp.exp(2 * x)),
]


@pytest.mark.parametrize(("answer", "expected"), ROUNDED, ids=str)
def test_a_constant_may_have_three_figures_in_homework_only(answer, expected):
    assert same(answer, expected)
    assert not same_formula(answer, expected)


@pytest.mark.parametrize(("answer", "expected"), NOT_ROUNDED, ids=str)
def test_rounding_excuses_nothing_else(answer, expected):
    assert not same(answer, expected)


@pytest.mark.parametrize(("base", "exact"), [(2.718, sp.E), (1.414, sp.sqrt(2)), (1.73, 3**0.5)])
def test_a_rounded_base_may_have_any_exponent(base, exact):
    exponent = -((x - y) ** 2) / (2 * (k**2 - s**2))
    assert same(sp.expand(s / k * base**exponent), s / k * exact**exponent, [s < k])


def test_a_rounded_formula_has_its_conditions_and_its_diagnosis():
    assert same(0.333 * abs(1 - k), (k - 1) / 3, [k > 1])
    assert not same(0.333 * abs(1 - k), (k - 1) / 3)
    provided = "from sympy.abc import t"
    assert verdict("same(answer, t / 3)", -0.333 * t, provided).mistake == "The sign is wrong."


@pytest.mark.parametrize("declare", [sp.Symbol, scalar])
@pytest.mark.parametrize("name", ["u", "t"])
def test_a_symbol_may_be_declared_under_another_name(declare, name):
    provided = "import sympy\nt, theta = sympy.symbols('t theta', positive=True)"
    theta = declare(name)
    for answer, outcome in (0.333 * theta, "right"), (theta / 2, "wrong"):
        found = verdict("same(answer, theta / 3)", answer, provided, theta=theta)
        assert found.outcome == outcome


def test_swapping_two_variables_does_not_swap_the_symbols():
    p, q = sp.symbols("p q")
    found = verdict("same(answer, p / q)", q / p, "from sympy.abc import p, q", p=q, q=p)
    assert found.outcome == "wrong"


@pytest.mark.parametrize(
    ("value", "latex"),
    [
        ([x / 2, 1], r"\left[\frac{x}{2},\ 1\right]"),
        ((x, 1 / 3), r"\left(x,\ 0.333333\right)"),
        (np.array([x, y]), r"\left[x,\ y\right]"),
        (sp.Matrix([[x, 0], [0, y]]), r"\left[\begin{matrix}x & 0 \\ 0 & y\end{matrix}\right]"),
        (1 + t**2, "1 + t^{2}"),
        ([derive(t + t, (2 * t, "add"))], r"\left[2 t\right]"),
        ([1, 2], None),
        ([x] * 51, None),
        ([sp.Add(*sp.symbols("z:500"))], None),
        ([sp.Add(*sp.symbols("z:100"))] * 50, None),
    ],
    ids=range(10),
)
def test_formulas_are_typeset_wherever_they_are_held(value, latex):
    assert shown(value).get("latex") == latex
