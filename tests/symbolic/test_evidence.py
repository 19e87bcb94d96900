"""Where a line is compared: at thin covariances, at complex values, and only where it has one."""

import ast
import re

import numpy as np
import pytest
import sympy as sp

from bayesviz.course.compare import same_formula
from bayesviz.symbolic import (
    StepError,
    at_least,
    covariance,
    derive,
    exp,
    integral,
    ln,
    normal,
    oo,
    pi,
    scalar,
    sqrt,
    trace,
    vector,
)

t, mu, sigma, v, u = scalar("t mu sigma v u")
(R, S, T), x = covariance("R S T"), vector("x")
bell = exp(-(sigma**2) * t**2 / 2)
characteristic = exp(sp.I * mu * t - sigma**2 * t**2 / 2)


def counter_example(*lines):
    with pytest.raises(StepError, match="is wrong") as caught:
        derive(*lines)
    found = re.findall(r"(\w) = (\[[^=]*\])", str(caught.value))
    return {name: np.array(ast.literal_eval(text)) for name, text in found}


def test_the_covariances_in_a_message_do_break_the_bound():
    at = counter_example(trace(R * S * T), at_least(0))
    assert np.trace(at["R"] @ at["S"] @ at["T"]) < 0
    assert all(np.linalg.eigvalsh(matrix).min() > 0 for matrix in at.values())
    at = counter_example(x.T * (S + T) ** 2 * x, at_least(x.T * S**2 * x))
    assert np.linalg.norm((at["S"] + at["T"]) @ at["x"]) < np.linalg.norm(at["S"] @ at["x"])
    assert all(np.linalg.eigvalsh(at[name]).min() > 0 for name in "ST")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (characteristic, characteristic),
        (bell * exp(1j * mu * t), characteristic),
        (bell * (sp.cos(mu * t) + sp.I * sp.sin(mu * t)), characteristic),
        (sqrt(1 / v), 1 / sqrt(v)),
        (1 / sqrt(v), sqrt(1 / v)),
        (-ln(2 * pi * v) / 2 - (t - mu) ** 2 / (2 * v), ln(normal(t, mu, v))),
        (ln(normal(t, mu, v)), -ln(2 * pi) / 2 - ln(v) / 2 - (t - mu) ** 2 / (2 * v)),
        (ln(sqrt(1 / (2 * pi * v))) - t**2 / (2 * v), -ln(2 * pi * v) / 2 - t**2 / (2 * v)),
        (1 / u, integral(exp(-u * t), t, 0, oo)),
    ],
)
def test_an_answer_that_matches_wherever_the_formula_has_a_value_is_right(answer, expected):
    assert same_formula(answer, expected)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (bell, characteristic),
        (characteristic, bell),
        (bell * sp.cos(mu * t), characteristic),
        (bell * exp(-sp.I * mu * t), characteristic),
        (0, sqrt(-(t**2))),
        (t, sqrt(t**2)),
        (2 * ln(t), ln(t**2)),
        (sqrt(t) * sqrt(u), sqrt(t * u)),
        (sp.Piecewise((t, sp.Gt(t, 0))), abs(t)),
        (integral(exp(-u * t), t, 0, oo), 1 / u),
    ],
)
def test_an_answer_that_matches_only_in_places_is_wrong(answer, expected):
    assert not same_formula(answer, expected)


def test_a_verdict_says_when_a_step_holds_only_where_it_is_real():
    assert "where the roots and logarithms are real" in derive(sqrt(1 / v), 1 / sqrt(v)).checked
    assert "where" not in derive(t * ln(2), t * np.log(2)).checked
