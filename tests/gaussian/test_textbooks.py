"""The worked examples in `cases.json` come out as their books print them."""

import json
from pathlib import Path

import numpy as np
import pytest

from bayesviz import GaussianBayes

CASES = {c["name"]: c for c in json.loads((Path(__file__).parents[1] / "cases.json").read_bytes())}


def model_of(name):
    return GaussianBayes(*(CASES[name][key] for key in ("means", "covariances", "priors")))


def test_duda_hart_and_storks_parabola_and_its_bounds():
    model, printed = model_of("dhs_examples_1_2"), CASES["dhs_examples_1_2"]["published"]
    A, b, c = model.boundary().coefficients
    x2 = np.polynomial.Polynomial(-np.array([c, b[0], A[0, 0]]) / b[1])
    assert x2.coef == pytest.approx(printed["x2_poly_const_first"], abs=5e-4)
    (x1,) = x2.deriv().roots()
    assert [x1, x2(x1)] == pytest.approx(printed["vertex"], abs=5e-3)
    corrected = printed["bhattacharyya_bound_by_printing"][-1]
    assert model.bhattacharyya_bound() == pytest.approx(corrected, abs=5e-7)
    assert model.chernoff_bound() == pytest.approx(printed["chernoff_bound"], abs=5e-6)
    assert model.bayes_error() == pytest.approx(printed["bayes_error"], abs=5e-5)


def test_theodoridis_and_koutroumbas_point_goes_to_the_further_mean():
    model, printed = model_of("tk_mahalanobis"), CASES["tk_mahalanobis"]["published"]
    assert model.mahalanobis(printed["x"])[0] ** 2 == pytest.approx(printed["mahalanobis_sq"])
    assert model.predict(printed["x"]) + 1 == printed["label"]
    assert model.replace(covariances=1).predict(printed["x"]) + 1 == printed["euclidean_label"]


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("tk_mahalanobis", "closed_form"),
        ("fukunaga_I_I", "closed_form"),
        ("fukunaga_I_Lambda", "gil_pelaez"),
        ("twonorm", "closed_form"),
        ("ringnorm_a_2_over_sqrt20", "closed_form"),
    ],
)
def test_the_error_is_that_found_by_another_method(name, method):
    expected = CASES[name]["recomputed"][method]
    assert model_of(name).bayes_error() == pytest.approx(expected, rel=1e-9)
