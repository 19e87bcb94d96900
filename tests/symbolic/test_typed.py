"""Typed mathematics. What is read is worked out at one point, and compared with numpy's value."""

import ast
import contextlib
import math
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import sympy as sp
from numpy import exp, log, pi, sqrt

from bayesviz import symbolic
from bayesviz.symbolic import covariance, define, index, scalar, size, vector
from bayesviz.symbolic._typed import Misshapen, as_latex, as_typed, limits, read, symbols_of
from bayesviz.symbolic.answers import Term, as_term, fault
from bayesviz.symbolic.errors import Unreadable

ROOT = Path(__file__).parents[2]

a, b, q, t, w0, sigma, rate, prior, loss = 1.3, 0.7, 0.2, 0.9, -0.4, 1.7, 2.5, 0.35, 4.0
x, w, mu, mean = np.array([[0.3, -1.1], [2.0, 0.6], [-0.8, 0.5], [1.4, 0.1]])
S = np.array([[2.0, 0.5], [0.5, 1.5]])
inverse, det, d = np.linalg.inv(S), np.linalg.det(S), 2
SCALARS = {"a": a, "b": b, "q": q, "t": t, "w_0": w0, "sigma": sigma, "lambda": rate}
SCALARS |= {"P(omega_i)": prior, "L_12": loss}
VECTORS = {"x": x, "w": w, "mu_i": mu, "mu_hat": mean}
PLAIN = {scalar(name): value for name, value in SCALARS.items()}
PLAIN |= {vector(name): value for name, value in VECTORS.items()} | {covariance("Sigma"): S}
SYMBOLS = [
    *PLAIN,
    define("g_i", vector("w").T * vector("x"), of=vector("x")),
    define("Delta^2", vector("w").T * vector("w")),
    define("error_limit", 3.5),
    index("k", symbolic.d),
]
POINT = {
    str(name): number
    for symbol, value in PLAIN.items()
    for name, number in zip(sp.flatten([symbol.explicit()]), np.ravel(value), strict=True)
}


def value_of(reading):
    if isinstance(reading, list):
        return [value_of(entry) for entry in reading]
    plain = reading.explicit(d=2)
    point = {s: sp.Float(POINT.get(s.name, d)) for s in plain.free_symbols}
    return np.array(plain.xreplace(point).evalf(), dtype=float).squeeze()


def lines(text):
    return [line.strip() for line in re.split(r"\n|   +", text) if line.strip()]


def refusal(text, symbols=SYMBOLS, **options):
    with pytest.raises(Unreadable) as caught:
        read(text, symbols, **options)
    assert caught.value.__cause__ is None, "It should have a message of its own."
    return caught.value


# Each value, and then spellings of it, parted by new lines or by three spaces.
SPELLINGS = [
    (
        w0 + log(q / (1 - q)),
        r"""w_0 + ln(q/(1-q))   w0+log(q/(1−q)).   w₀ + ln q - ln(1-q)   w_{0} + logit(q)
        $w_0+\ln\dfrac{q}{1-q}$   \(w_{0}+\ln\bigl(\frac q{1-q}\bigr)\)
        ｗ０＋ｌｎ（ｑ／（１－ｑ））
        w_0+\ln\mleft(\frac{q}{1-q}\mright)   = w_0 + np.log(q ÷ (1 – q))
        w_0 + \operatorname{ln}\left\lbrack q/(1-q)\right\rbrack   answer = w0 - ln((1-q)/q)""",
    ),
    (
        mu @ inverse @ x - mu @ inverse @ mu / 2 + log(prior),
        r"""mu_i^T Sigma^-1 x - 1/2 mu_i^T Sigma^-1 mu_i + ln P(omega_i)
        μᵢᵀΣ⁻¹x − ½μᵢᵀΣ⁻¹μᵢ + lnP(ωᵢ)   µ_i^T∑^-1(x - 0.5µ_i) + log(P(w_i))
        mu_i'*inv(Sigma)*(x - mu_i/2) + log(Pi)   (Σ^-T mui)·(x - mui/2) + ln P_i
        mu_i.T @ np.linalg.inv(Sigma) @ x - mu_i.T*Sigma**-1*mu_i/2 + math.log(P_i)
        \boldsymbol\mu^\top_i\bm{\Sigma}^{-1}(\mathbf x-\tfrac12\vec\mu_i)+\ln P(\omega_{i})
        \mu_{i}^{\prime}\in v\left(\Sigma\right)\left(x-\frac{\mu_{i}}{2}\right)+\ln P_{i}""",
    ),
    (
        w @ x,
        r"""w^Tx   wTx   w^t x   w'x   w·x   w⋅x   w@x   ⟨w, x⟩   <w,x>   w.dot(x)   np.dot(w, x)
        𝐰ᵀ𝐱   w⊤x   w^{\mathsf T}x   \mathbf{w}^\mathrm{T}\,\mathbf{x}   transpose(w) x
        g_i   g_i(x)   g_i (x)   gi(x)   g_{i}\left(\mathbf{x}\right)   tr(x w^T)
        w_1 x_1 + w2 x2   w[1]x[1] + w₂x₂   sum_k w_k x_k   Σ_k w_k x_k   sum(w_k x_k, k)
        \sum_{k=1}^d w_k x_k   ∑ w_k x_k   \sum\limits_{k=1}^{d}w_{k}x_{k}""",
    ),
    (w @ mu, r"g_i(mu_i)   \left. w^T x \right|_{x = \mu_i}"),
    (w @ w, r"Delta^2   Δ²   \Delta^{2}   Delta**2   ||w||^2   ‖w‖²   |w|^2   \lVert w\rVert_2^2"),
    (w @ w, r"\left\Vert w\right\Vert^2   norm(w)**2   \|w\|^2   ||w|| ||w||"),
    (
        mean @ x,
        r"mu_hat'x   muhat'x   μ̂ᵀx   \hat\mu^Tx   \widehat{\boldsymbol{\mu}}^Tx   hat(mu)'x",
    ),
    (
        -log(det) / 2,
        r"-1/2 ln|Σ|   -ln det Sigma / 2   -\frac12\ln\lvert\Sigma\rvert   ln|Σ|^(-1/2)",
    ),
    (
        np.trace(S) / d,
        r"tr Σ / d   trΣ/d   1/d tr(Sigma)   \frac1d\text{tr}\,\Sigma   (Σ_11+Σ_{2,2})/2",
    ),
    (x @ x / (x @ S @ x), "x^Tx/x^TΣx   x'x / (x'Σx)"),
    (
        1 / (1 + exp(-(w @ x) / sigma**2)),
        r"""1/(1+e^(-w'x/sigma^2))   (1+exp{−wᵀx/σ²})⁻¹   1/(1+exp[-1/σ^2 w^T x])
        \frac{1}{1+\exponentialE^{-\frac{w^{T}x}{\sigma^2}}}   sigmoid(w·x/σ**2)""",
    ),
    (exp(-(t**2)), r"e^-t^2   e^-t²   \mathrm{e}^{-t^2}   E**-t**2   exp(-t t)"),
    (exp(t) / (1 + exp(t)), "e^t/(1+e^t)   eᵗ/(1+eᵗ)"),
    (exp(x[0]), "e^x_1   e^{x_1}"),
    (2 * a * b, r"2ab   2 a b   2·a×b   (a)2b   2\,a\;b   2{a}{b}"),
    (3 * q**2 * (1 - q), "3q^2(1-q)   3q²(1−q)   3 q**2 (1 - q)"),
    (a**2 * b**2, "a^2b^2   (ab)²"),
    (a / b * q / t, "a/b q/t   a/b*q/t   aq/(bt)"),
    (a / 2, r"1/2 * a   (1/2)a   ½a   \frac12 a   .5a   a/2   50% a   1/2 (a)"),
    (a / (2 * b), "1/(2b)a   a/2/b   a*(2b)^-1"),
    (log(a) * log(b), "ln a ln b   ln(a)ln(b)"),
    (log(2 * pi), r"ln 2π   ln 2 pi   \ln 2\pi   ln(2*np.pi)"),
    (log(a**2), "ln a^2   ln a²"),
    (log((a + b) ** 2), r"\ln (a + b)^{2}"),
    (log(a + b) ** 2, "ln(a+b)^2   ln(a+b)**2   ln^2(a+b)   ln²(a+b)"),
    (
        log(rate) / (rate - 1),
        r"ln λ / (λ-1)   log(lambda)/(lambda-1)   \frac{\ln\lambda}{\lambda-1}",
    ),
    (loss, "L12   L_12   L_{1,2}   L₁₂"),
    (7, "2 error_limit"),
    (abs(a - abs(b - 3)), "|a-|b-3||   abs(a - abs(b-3))   ||b-3|-|a||"),
    (abs(2 * abs(w0) - 1), "|2 |w0| - 1|"),
    (a * b * q, "|a|b|q|"),
    (
        sqrt(16 / 3 * log(2)),
        r"""sqrt(16/3*ln(2))   sqrt(16/3 ln 2)   √(16ln2/3)   4\sqrt{\frac{\ln2}3}
        (16 log 2 / 3)^.5   \sqrt[2]{\frac{16}{3}\log2}""",
    ),
    (sqrt(2) * pi, r"\sqrt2\pi   π√2   sqrt(2)pi"),
    (
        3,
        r"log2(8)   log_2 8   log₂8   \log_{2}\left(8\right)   log10(1000)   log(8, 2)   min(3, 4)",
    ),
    (0.03, r"3e-2   3E-2   3×10^-2   3*10⁻²   3\cdot10^{-2}   3%   3\,\%   ≈ .03   ０．０３。"),
    (1.9227, "1.9227...   1.9227…   about 1.9227"),
    (7000, r"7,000   7{,}000   7\,000   7_000   7e3"),
    (120, r"5!   Γ(6)   gamma(6)   \binom{10}{3}   1/B(1, 120)"),
    (-4, "-2^2   -2**2   2*-2   --(-4)"),
    (512, "2^3^2   2**3**2"),
    (0.5, r"sin 30°   \cos(60^\circ)   sin(pi/6)   Phi(0)   Φ(Φ^-1(0.5))   tan(arctan .5)"),
    (0.5 * math.erfc(a / sqrt(2)), r"Phi(-a)   1-\Phi\left(a\right)"),
    (
        exp(-((a - b) ** 2) / (2 * sigma**2)) / sqrt(2 * pi) / sigma,
        r"""N(a; b, σ²)   N(a | b, sigma^2)   \mathcal{N}(a;\, b, \sigma^{2})
        1/(σ√(2π)) e^(-(a-b)^2/(2σ^2))""",
    ),
    (a / 3, r"\int_0^1 a b^2 \differentialD b   ∫_{0}^{1} a b² db   integral(a b^2, b, 0, 1)"),
    (
        2 * a * b,
        r"\frac{\partial}{\partial a} a^2 b   d/da a^2 b   \frac{d}{da}(a^2b)   diff(a²b, a)",
    ),
    (a * 3, r"[a b^2]_{b=1}^{2}   \left. a b \right|_{b=-1}^2   a[b]_0^3"),
    (a, r"a \left[ -e^{-t} \right]_0^\infty   [-a e^-t]^{\infty}_{t=0}"),
    (2 * x, r"\nabla_{\mathbf{x}} x^T x   \frac{\partial x^T x}{\partial x}   2Ix"),
    (
        [3.55, -2.28],
        r"""3.55, -2.28   [3.55，−2.28]   (3.55, -2.28)^T   3.55 and -2.28   [3.55 -2.28]
        [3.55; -2.28]   3.55、-2.28   np.array([3.55, -2.28])   [[3.55], [-2.28]]   \{3.55, -2.28\}
        \begin{pmatrix}3.55\\-2.28\end{pmatrix}   (4, -2) - 0.01[45, 28]^T   ⟨3.55, -2.28⟩""",
    ),
    ([3.55, -2], r"\binom{3.55}{-2}   [3.55, -2,]   \begin{matrix}3.55\\[2pt]-2\end{matrix}"),
    (2 * a, r"{4a \over 2}   ∛8 * a   cbrt(8)a_{}"),
    (w @ inverse @ mu, r"w . (Sigma.I*mu_i)   w^T\Sigma^{-1}{\mu}_i   w @ solve(Σ, mu_i)"),
    ([0, 3], "0,3"),
    ([1, 200], "[1,200]   1, 200"),
    (
        [[5, -4], [-3, 2]],
        r"""[[5,-4],[-3,2]]   [5 -4; -3 2]   [5,-4;-3,2]   5 -4; -3 2   ((5,-4),(-3,2))
        [[5 -4] [-3 2]]   \begin{bmatrix}5&-4\\-3&2\\\end{bmatrix}   [5 -3; -4 2]'
        \left(\begin{array}{cc}5&-4\\-3&2\end{array}\right)   1/3*[[15,-12],[-9,6]]
        [[10,-8],[-6,4]]/2   I + [4 -4; -3 1]   inv([-1 -2; -1.5 -2.5])
        diag(5, 2) - [0 4; 3 0]""",
    ),
    ([[5, 2], [2, 2]], "I + [2,1][2,1]^T   eye(2) + [2;1]*[2 1]   eye(2) + outer([2,1], [2,1])"),
    (11, "[1,2]·[3,4]   [1 2]*[3;4]   (1,2)^T (3,4)"),
]


@pytest.mark.parametrize(("value", "texts"), SPELLINGS, ids=[lines(row[1])[0] for row in SPELLINGS])
def test_each_spelling_has_its_value(value, texts):
    for text in lines(texts):
        got = np.array(value_of(read(text, SYMBOLS)))
        assert got.shape == np.shape(value), text
        assert got == pytest.approx(np.array(value)), text


def test_letters_are_notation_where_no_symbol_competes():
    assert float(read("3 x 10^-2")) == pytest.approx(0.03)
    assert float(read("σ(1)")) == pytest.approx(1 / (1 + exp(-1)))
    assert value_of(read("σ(1)", SYMBOLS)) == pytest.approx(sigma)
    assert "“d” is not a symbol" in str(refusal("d", [scalar("a")]))
    assert read("d", [vector("x")]) is symbolic.d
    e, T, r, t = scalar("e T r t")
    assert read("e^T + 2tr", [e, T, r, t]) == e**T + 2 * t * r
    assert read("x^T x", [vector("x"), T]).kind == "scalar"
    assert read("S_w", [covariance("S_W")]).label == "S_W"


def test_a_sample_s_members_bring_their_index_and_size():
    N = size("N")
    n = index("n", N)
    x_n, x_bar = scalar("x", over=n), scalar("x_bar")
    want = symbolic.Sum((x_n - x_bar) ** 2, n) / N
    for text in lines(
        r"1/N Σ_n (xn - x̄)²   \frac1N\sum_{n=1}^N(x_n-\bar x)^2   sum((x_n-xbar)^2, n)/N"
    ):
        assert fault(read(text, [x_n, x_bar]), want) is None, text
    assert read("Σ_n x_n^2 / Σ_n x_n", [x_n]).op == "divide"


def test_latex_in_a_string_that_is_not_raw():
    symbols = scalar("theta beta alpha nu rho varepsilon")
    raw = r"\left(\frac{\theta}{\beta}\right) \times \alpha + \nu \rho - \varepsilon"
    mangled = "\\left(\frac{\theta}{\beta}\right) \times \alpha + \nu \rho - \varepsilon"
    theta, beta, alpha, nu, rho, epsilon = symbols
    assert read(mangled, symbols) == read(raw, symbols) == theta / beta * alpha + nu * rho - epsilon
    assert read("\begin{pmatrix} 1 & 2 \\ 3 & 4 \\end{pmatrix}") == [[1, 2], [3, 4]]
    assert read("[[1 2]\n [3 4]]") == read("[1 2\n3 4]") == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("a = b", ["=="]),
        ("a == b", ["=="]),
        (r"a \le b", ["<="]),
        ("a ≥ b", [">="]),
        ("0 < a <= b", ["<", "<="]),
        (r"a = 1 \quad\text{or}\quad a = 2", ["==", "=="]),
    ],
)
def test_relations(text, signs):
    reading = read(text, SYMBOLS)
    assert [claim.label for claim in (reading.parts if signs[1:] else [reading])] == signs


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("1/2a", a / 2, 1 / (2 * a)),
        ("1/2 a", a / 2, 1 / (2 * a)),
        ("a/b q", a / b * q, a / (b * q)),
        ("1/2σ^2", sigma**2 / 2, 1 / (2 * sigma**2)),
        ("1/2(a+b)", (a + b) / 2, 1 / (2 * (a + b))),
        ("16/3ln2", 16 / 3 * log(2), 16 / (3 * log(2))),
        ("1/(a+b) (a-b)", (a - b) / (a + b), 1 / ((a + b) * (a - b))),
        ("1/(2π)^2 σ", sigma / (2 * pi) ** 2, 1 / ((2 * pi) ** 2 * sigma)),
        ("w^Tx/2 w^Tw", w @ x / 2 * (w @ w), w @ x / (2 * w @ w)),
        ("e^2a", exp(2) * a, exp(2 * a)),
        ("e^9/8", exp(9) / 8, exp(9 / 8)),
        ("e^-t^2/2", exp(-(t**2)) / 2, exp(-(t**2) / 2)),
        ("a^1/2", a / 2, sqrt(a)),
        ("ln q/(1-q)", log(q) / (1 - q), log(q / (1 - q))),
        ("ln 2*pi", log(2) * pi, log(2 * pi)),
        ("ln a b", log(a) * b, log(a * b)),
        ("ln (a+b)^2", log(a + b) ** 2, log((a + b) ** 2)),
        ("det Σ a", det * a, det * a**2),
        ("√2π", sqrt(2) * pi, sqrt(2 * pi)),
        ("1½", 0.5, 1.5),
        ("2 3", 6, [2, 3]),
        ("2,144", 2144, [2, 144]),
        ("g_i(2x)", 2 * (w @ x) * x, 2 * w @ x),
    ],
)
def test_two_readings_are_offered_and_each_can_be_copied(text, first, second):
    offered = re.findall("“(.*?)”", str(refusal(text)))
    assert len(offered) == 2
    values = [value_of(read(reading, SYMBOLS)) for reading in offered]
    assert values[0] == pytest.approx(first)
    assert values[1] == pytest.approx(second)


def test_run_together_letters_with_two_cuts_are_asked_about():
    assert "“a_b” and “a*b”" in str(refusal("ab", scalar("a b a_b")))
    assert "“p_i” and “π”" in str(refusal("2pi", [scalar("p_i")]))
    assert read("P_1", scalar("P_1 P(omega_1)")).label == "P_1"


def test_one_number_may_have_a_comma():
    assert read("2,144", single=True) == 2144


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a + z", "“z” is not a symbol of this question. Its symbols are: a, b, q, t, w_0, sigma,"),
        ("W_0", "Do you mean w_0?"),
        ("P(omega_j)", "“P(omega_j)” is not a symbol"),
        ("sigma2", "Do you mean sigma?"),
        ("sqroot(2)", "Do you mean sqrt?"),
        ("eta", "“eta” is not a symbol"),
        ("a2", "“a2” is not a symbol"),
        ("x_0", "“x_0” is not a symbol"),
        (r"\href{a}{b}", r"“\href” is not a symbol"),
        (r"\frac{1}{\placeholder{}}", "empty box"),
        (" ", "nothing to read"),
        ("...", "three dots"),
        ("(a", "“(” is opened and never closed"),
        ("a)", "“)” closes a bracket"),
        ("a +", "stops after “+”"),
        ("a */ b", "“/” can't follow “*”"),
        ("ln", "needs something to act on"),
        ("±2 ± 1", "both values"),
        ("[1 2; 3]", "different lengths"),
        ("a = b = 1", "just one"),
        ("2(a = b)", "can't be part of a formula"),
        ("[a b]_0^1", "Name the variable"),
        ("tree", "in brackets"),
        ("a'", "is a scalar"),
        ("sum(a, b)", "not an index"),
        ("diff(a, 2b)", "not a single symbol"),
        ("__import__('os')", "can't be read"),
    ],
)
def test_a_refusal_says_why(text, words):
    error = refusal(text)
    assert words in str(error)
    assert not isinstance(error, Misshapen)


@pytest.mark.parametrize(
    "text",
    lines(
        "w x   w*x   Sigma^-1 mu_i^T x   x + a   x + w^T   a/Σ   x^2   ln x   e^x   ||Σ||   x < w"
    )
    + lines("[1,2] + [1,2,3]   det(x)   Σ - 1   w·Σ·x"),
)
def test_shapes_that_don_t_fit_are_a_slip_in_a_student_s_words(text):
    error = refusal(text)
    assert isinstance(error, Misshapen)
    assert not re.search(r"\.T|\*\*|declared|Python", str(error))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("w_0 = 1.5", 1.5),
        ("P(error) ≈ 15%", 0.15),
        (r"\hat{\sigma}^2 = 3", 3),
        (r"w_0^{\text{new}} = 3", 3),
        ("log odds = 3", 3),
        ("g_1 - g_2 = 3", 3),
        (r"t = 1 \pm 2", [-1, 3]),
        (r"\frac{P(\omega_1)}{P(\omega_2)}=3", 3),
        ("[w0 = -2.39, w = 0.5]", [-2.39, 0.5]),
        ("x1 = 3 and x2 = 2", [3, 2]),
        ("(x1, x2) = (3, 2)", [3, 2]),
    ],
)
def test_labels_are_dropped(text, value):
    assert value_of(read(text, labels=True)) == pytest.approx(value)


@pytest.mark.parametrize("text", lines("x = 1/3 = 0.33   2a = 3   -a = 3   ln(a) = 3   1 = 2"))
def test_only_a_name_is_a_label(text):
    assert "just one" in str(refusal(text, labels=True))


@pytest.mark.parametrize(
    "text",
    [
        "1" * (limits.MOST_CHARACTERS + 1),
        "(" * 21 + "1" + ")" * 21,
        "+".join("a" * 150),
        "ln " * 300 + "2",
        "3e-" + "1" * 30,
        "logit " * 30 + "a",
        "sin " * 30 + "a",
        "[" * 19 + "a" + "]_{a=0}^1" * 19,
        "2[" + "1," * 20 + "1]",
        *lines(
            r"""9^9^9^9   a + 9^9^9   1e999999999   100000!   (10^9)!   ((9!)!)!   (a+b)^5000
            ((9^99)^99)^99   exp(exp(exp(9)))   Gamma(1e9)   \binom{10^9}{10^8}   9^(9^9(a-b))
            9^(10^30+10^9-10^30)   9^(1/(1-0.9999999999))   error_limit^error_limit^99
            \prod_{k=1}^{10^9} k   \left. 9^a \right|_{a=9^9}   sigmoid(9^9^9)"""
        ),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_too_large_is_refused_at_once(text):
    start = time.process_time()
    refusal(text)
    assert time.process_time() - start < 2


def test_what_is_within_the_limits_is_read():
    assert read("(" * 20 + "1" + ")" * 20) == 1
    assert read("+".join("1" * 100)) == 100
    assert float(read("0.999^1000")) == pytest.approx(0.999**1000)
    assert float(read("500!/499!")) == 500


def test_the_manual_states_the_limits():
    page = (ROOT / "docs/student/typing.md").read_text("utf-8")
    for name in dir(limits):
        assert not name.startswith("MOST_") or f"| {getattr(limits, name):,} |" in page, name


def test_random_text_ends_quickly_and_raises_nothing_else():
    texts = [text for _value, spellings in SPELLINGS for text in lines(spellings)]
    pieces = sorted({p for text in texts for p in re.findall(r"\\?[A-Za-z]+|.", text)})
    rng, readable = random.Random(0), 0
    for _trial in range(1500):
        text = rng.choice(texts)
        for _change in range(rng.randint(1, 3)):
            cut = rng.randrange(len(text) + 1)
            new = rng.choice([*rng.sample(pieces, 8), chr(rng.randrange(0x3000)), text])
            text = text[:cut] + new * rng.choice([0, 1, 1, 1, 30]) + text[cut + rng.randint(0, 2) :]
        start = time.process_time()
        try:
            latex = as_latex(read(text, SYMBOLS, labels=rng.random() < 0.5))
            readable += 1
            assert latex.isascii(), text
        except Unreadable as error:
            assert error.__cause__ is None or isinstance(error.__cause__, ValueError), text
        assert time.process_time() - start < 2, text
    assert readable > 100


def random_python(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "q", "2", "3", "0.5"])
    left, right = (random_python(rng, rng.randrange(depth)) for _side in range(2))
    forms = ["{}+{}", "{} - {}", "{}*{}", "{}/{}", "{} / {}", "({})**2*{}", "-{}*({})", "{}/({})"]
    return rng.choice([*forms, "{}*2**-{}", "exp({})/{}", "{}*sqrt(2)**({})"]).format(left, right)


def test_python_is_read_as_python_reads_it():
    rng, names = random.Random(1), {"a": a, "b": b, "q": q, "exp": math.exp, "sqrt": math.sqrt}
    for text in (random_python(rng, 4) for _trial in range(150)):
        with contextlib.suppress(ArithmeticError):
            expected = eval(text, names)
            assert value_of(read(text, SYMBOLS)) == pytest.approx(expected), text


def formulas_in(lesson):
    """What its derivations and displays hold. No step is checked, and sympy carries out none."""
    found = []

    def keep(*steps, **options):
        lines = [step[0] if isinstance(step, tuple) else step for step in steps]
        found.extend(line for line in lines if isinstance(line, Term))
        found.extend(line.parts[0] for line in lines if getattr(line, "op", "") == "define")
        return SimpleNamespace(**{"result": lines[-1]} if isinstance(lines[-1], Term) else {})

    names = {name: getattr(symbolic, name) for name in symbolic.__all__}
    names |= {"show": keep, "derive": keep, "bv": SimpleNamespace(derive=keep)}
    del names["information"]  # it integrates
    cells = re.findall(r"^```\{code-cell\}.*?\n(.*?)^```", lesson.read_text("utf-8"), re.S | re.M)
    for cell in cells:
        for statement in ast.parse(re.sub(r"(?m)^[:%].*", "", cell)).body:
            code = ast.unparse(statement)
            if not re.search(r"\bimport |print\(|\.function\(", code):
                # Not a formula: it needs numpy, or a value that numpy would have made.
                with contextlib.suppress(NameError, AttributeError, ValueError, TypeError):
                    exec(code, names)
    return found


def names_in(term):
    if term.op in ("symbol", "define", "eigen", "cholesky", "expectation"):
        yield term
    shown = {"define": term.data, "eigen": (), "cholesky": ()}.get(term.op, term.parts)
    for part in shown:
        yield from names_in(part)


def test_what_we_print_of_the_lessons_reads_back():
    lessons = sorted(ROOT.glob("notebooks/src/*.md"))
    formulas = {term.latex: term for lesson in lessons for term in formulas_in(lesson)}
    assert len(formulas) > 300
    for latex, term in formulas.items():
        names = list(names_in(term))
        means = {(n.label, n.parts[4].latex) for n in names if n.op == "expectation"}
        if len(means) > len(dict(means)):  # two distributions, both printed as a plain E
            assert "which expectation" in str(refusal(latex, names))
            continue
        reading = as_term(read(latex, names))
        is_alike = reading.latex.replace(" ", "") == latex.replace(" ", "")
        assert reading.kind == term.kind, latex
        assert is_alike or reading == term or fault(reading, term) is None, latex
        for symbol in symbols_of(term):
            assert read(as_typed(symbol), [symbol]).latex == symbol.latex


def test_the_reading_is_set_from_the_formula():
    assert as_latex(read("w0+ln(q/(1-q))", SYMBOLS)) == r"w_{0} + \ln \frac{q}{1 - q}"
    assert as_latex(read("3.70, 47.6%")) == r"\left[ 3.70,\; 0.476 \right]"
    assert as_latex(read("[1 2; 3 4]")) == r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}"


def test_the_order_of_symbols_tells_nothing_of_the_formula():
    b, a, w_0 = scalar("b a w_0")
    assert symbols_of(w_0 + b / a, a) == symbols_of(define("g", a * b), w_0) == [a, b, w_0]


def test_lark_is_loaded_only_when_text_is_read():
    code = "import sys, bayesviz.symbolic._typed; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_manual_s_examples_are_read_or_asked_about_as_it_says():
    page = (ROOT / "docs/student/typing.md").read_text("utf-8").replace(r"\|", "‖")
    can_type, readings = (section.split("---|\n")[1] for section in page.split("## ")[1:3])
    n, x = index("n", size("N")), scalar("x")
    common = [*scalar("a b c d q sigma mu_i mu_hat x_bar P(omega_i)"), scalar("x", over=n)]
    vocabularies = [[*common, x], [*common, *vector("x w mu"), covariance("Sigma")]]

    def outcomes(cell):
        for text in re.findall("`(.*?)`", cell.replace("‖Sigma‖", "|Sigma|")):
            said = []
            for symbols in vocabularies:
                try:
                    said.append(as_latex(read(text, symbols, single=True)) and "read")
                except Unreadable as error:
                    said.append("asked" if "two readings" in str(error) else "refused")
            yield text, said

    names_only = lines("exp   Phi   Gamma   min   max   sin   arctan   sigmoid   pmatrix")
    examples = outcomes(can_type.partition("| Relations")[0])
    assert [text for text, said in examples if "read" not in said] == names_only
    for row in readings.partition("\n\n")[0].splitlines():
        asked, clear = row.strip("|").split("|")
        assert [text for text, said in outcomes(asked) if said[0] != "asked"] == []
        assert [text for text, said in outcomes(clear) if "read" not in said] == []
