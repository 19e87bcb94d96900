"""Exercises and homework name a mistake in the same words, and forgive the same rounding."""

import numpy as np
import pytest
import sympy as sp

from bayesviz.course.exercises import Formula, Function, Numbers
from bayesviz.course.homework._marking.hidden_tests import judge, load_tests
from bayesviz.course.homework._run.wire import encode
from bayesviz.lecturer.grade.rebuild import rebuild
from bayesviz.symbolic import covariance, d, det, exp, ln, scalar, vector

x, mu = vector("x mu")
Sigma, s = covariance("Sigma"), scalar("s", positive=True)
DISTANCE = x.T * Sigma**-1 * x / s


def homework(claim, answer, expected):
    (test,) = load_tests([f"@part(1, 'it')\ndef _(answer):\n    assert {claim}"])
    test.function.__globals__["expected"] = expected
    return judge(test, {"answer": answer})


@pytest.mark.parametrize(
    ("answer", "expected", "words"),
    [
        (-0.3, 0.3, "sign"),
        (30, 0.3, "percentage"),
        (0.7, 0.3, "one minus"),
        (0.304, 0.3, "close"),
        ([1, 3], [3, 1], "order"),
        (1, [1, 3], "2 numbers"),
        (1j, 1.5, "not real"),
    ],
)
def test_a_wrong_number(answer, expected, words):
    said = Numbers(expected, hint="").fault(answer)
    assert words in said and said == homework("close(answer, expected)", answer, expected).mistake


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (-DISTANCE, "The sign is wrong."),
        (sp.simplify(2 * DISTANCE), "It is twice too large. Is a ½ missing?"),
        (x.dot(x) / s, "It should depend on Sigma."),
        (DISTANCE + mu.dot(x), "It should not depend on mu."),
        (DISTANCE + 1 + mu.T * x - x.T * mu, ""),
    ],
)
def test_a_wrong_formula(answer, words):
    assert homework("same(answer, expected)", answer, DISTANCE).mistake == words
    assert Formula(DISTANCE, hint="").fault(answer).startswith(f"{words} With".strip())


def test_a_set_or_a_direction_has_no_right_entries():
    assert "entries" not in Numbers([1, 3], any_order=True, hint="").fault([1, 7])
    assert Numbers([1, 3], any_order=True, hint="").fault([-3, -1]) == "The sign is wrong."


def test_sympys_form_of_a_formula_in_vectors_reaches_the_grader():
    for answer, outcome in (sp.exp(-DISTANCE), "right"), (sp.exp(DISTANCE), "wrong"):
        sent = rebuild(encode(answer * sp.log(Sigma.det()), []), None)
        expected = exp(-DISTANCE) * ln(det(Sigma))
        assert homework("same(answer, expected)", sent, expected).outcome == outcome


def roots(v):
    return np.sqrt(v) - 5000 * (v > 4)


POINTS = np.array([0.0, 0.002, 2, 5])
ROUNDED = [
    lambda v: np.round(roots(v), 4),
    lambda v: [float(f"{root:.4g}") for root in roots(v)],
    lambda v: [float(f"{root:.3g}") for root in roots(v)],
]


@pytest.mark.parametrize("function", [*ROUNDED, lambda v: np.round(roots(v), 2)])
def test_a_function_may_round_as_a_number_may(function):
    passes = Numbers(roots(POINTS), hint="").fault(function(POINTS)) is None
    assert passes == (function in ROUNDED)
    assert (Function(roots, inputs=[(POINTS,)], hint="").fault(function) is None) == passes
    found = homework(
        "close(answer(expected[0]), expected[1], 1e-6)", function, (POINTS, roots(POINTS))
    )
    assert (found.outcome == "right") == passes


@pytest.mark.parametrize("result", [-4997.7639 - 0.3, -4997.0, -4999.0, -4990.0])
def test_a_tight_test_still_finds_a_dropped_term(result):
    expected = 5**0.5 - 5000
    assert homework("close(answer(), expected, 1e-6)", lambda: result, expected).outcome == "wrong"


def test_a_typed_number_keeps_its_tight_tolerance():
    assert homework("close(answer, expected, 1e-9)", 5150, 5151).outcome == "wrong"


def test_a_count_must_be_exact():
    assert Function(lambda: 1000, inputs=[()], hint="").fault(lambda: 1001)


def test_a_formula_that_is_right_only_in_two_dimensions_is_wrong():
    assert (
        homework("same(answer, expected)", Sigma.trace() / 2, Sigma.trace() / d).outcome == "wrong"
    )
