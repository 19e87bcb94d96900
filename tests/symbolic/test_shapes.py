"""Matrices that are not square, and what a verdict says of those that are."""

import pickle

import numpy as np
import pytest
from scipy import stats

from bayesviz.course.compare import formula_fault
from bayesviz.symbolic import (
    I,
    StepError,
    cholesky,
    covariance,
    d,
    define,
    derive,
    det,
    diff,
    equation,
    expand,
    identity,
    matrix,
    norm,
    normal,
    scalar,
    size,
    substitute,
    trace,
    vector,
)

N, a = size("N"), scalar("a", positive=True)
X, A = matrix("X", shape=(N, d)), matrix("A")
y, w = vector("y", size=N), vector("w")
S, C = covariance("S"), covariance("C", size=N)
H = X * (X.T * X) ** -1 * X.T
fit = (X.T * X) ** -1 * X.T * y
ridge = (X.T * X + a * I) ** -1 * X.T * y


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ([A * (A.T * A) ** -1 * A.T, I], "proved for every d, where A is square and invertible"),
        ([det(A.T * A), det(A * A.T)], "where A is square"),
        ([H * H, H], "proved for every d and N, where the inverses exist and N ≥ d"),
        ([X * X.T * (X * X.T) ** -1, I], "where the inverses exist and d ≥ N"),
        ([(S - w * w.T) ** -1, (S - w * w.T).T ** -1], "for every d, where the inverses exist"),
        ([(A * w).T * w, w.T * A.T * w], "proved for every d"),
        ([(S + w * w.T) ** -1, (w * w.T + S) ** -1], "proved for every d"),
        ([ridge, (a * I + X.T * X) ** -1 * X.T * y], "proved for every d and N"),
    ],
)
def test_a_verdict_says_what_it_takes_for_granted_and_no_more(lines, verdict):
    assert str(derive(*lines).verdicts[0]).endswith(verdict)


def test_cancelling_a_square_matrix_is_said_to_need_its_inverse():
    chain = derive(
        equation(A.T * A * w, A.T * S * w), (equation(A * w, S * w), "cancel"), unknown=w
    )
    assert "A is square" in chain.checked and "invertible" in chain.checked


def test_the_hat_matrix_is_not_the_identity():
    with pytest.raises(StepError, match="is wrong: with d = 1, N = 2, X = "):
        derive(H, I)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: X * X, "multiply N × d by N × d"),
        (lambda: X * y, "multiply N × d by N × 1"),
        (lambda: y - w, "N × 1 and the other is d × 1"),
        (lambda: X + I, "N × d and the other is d × d"),
        (lambda: H + identity(d), "N × N and the other is d × d"),
        (lambda: H + define("B", a * I), "N × N and the other is d × d"),
        (lambda: equation(X * w, w), "same shape"),
        (lambda: (X * w).at({w: y}), "same shape"),
        (lambda: derive(C, C, given={C: S}), "same shape"),
        (lambda: X**-1, "only a square one"),
        (lambda: det(X), "only a square one"),
        (lambda: trace(X.T), "is d × N"),
        (lambda: cholesky(X), "only a square one"),
        (lambda: derive(trace(X.T * X), trace(matrix("X"))), "two shapes"),
        (lambda: matrix("X", shape=(3, d)), r"given=\{N: 3\}"),
        (lambda: matrix("X", shape=N), r"shape=\(N, d\)"),
        (lambda: (y.T * y).explicit(), r"\.at\(\{N: 3\}\)"),
        (lambda: derive(X * w, expand(), given={N: 3, d: 2}), "only if its size is d"),
        (lambda: derive((y.T * y).at({N: 7}), y.T * y), "changes its size"),
    ],
)
def test_shapes_that_do_not_fit_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("rows", "columns"), [(7, 3), (4, 1)])
def test_least_squares_agrees_with_numpy(rows, columns):
    rng = np.random.default_rng(0)
    data, targets, weights = (rng.normal(size=n) for n in [(rows, columns), rows, columns])
    assert fit.function(X, y)(data, targets) == pytest.approx(np.linalg.lstsq(data, targets)[0])
    assert (I - H).function(X)(data) == pytest.approx(np.eye(rows) - data @ np.linalg.pinv(data))
    gradient = diff(norm(y - X * w) ** 2, w).function(X, y, w)(data, targets, weights)
    assert gradient == pytest.approx(2 * data.T @ (data @ weights - targets))
    density = normal(y, X * w, a * I).function(y, X, w, a)(targets, data, weights, 2)
    assert density == pytest.approx(stats.multivariate_normal.pdf(targets, data @ weights, 2))
    assert (y.T * y).function(y)(targets) == pytest.approx(targets @ targets)


def test_a_size_can_be_fixed_and_a_plain_identity_takes_it():
    assert X.at({N: 3}).explicit(d=2).shape == (3, 2)
    derive(det(C), substitute({C: a * I}), a**3, given={N: 3})
    copy = pickle.loads(pickle.dumps(I - H))
    assert derive(trace(copy), N - d).verdicts[0].status == "proved"


def test_an_answer_needs_its_inverses_at_every_size_that_the_question_allows():
    shrunk = (I + a * (X.T * X) ** -1) ** -1 * fit
    assert "has no inverse" in formula_fault(shrunk, ridge)
    assert formula_fault(shrunk, ridge, [d < N]) is None
    assert formula_fault(X.T * (X * X.T + a * I) ** -1 * y, ridge) is None
    assert "has no inverse" in formula_fault(X.T * (X * X.T) ** -1 * y, fit)
    assert formula_fault(H * y, fit) == "its shape is N × 1, not d × 1"
