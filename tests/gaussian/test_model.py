import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import mahalanobis
from scipy.special import softmax
from scipy.stats import multivariate_normal

from bayesviz.gaussian import GaussianBayes

seeds = st.integers(0, 10**6)
MEANS, EYE = [[0, 0], [2, 1]], [[1, 0], [0, 1]]


@given(seed=seeds, K=st.integers(1, 5), d=st.integers(1, 6))
def test_agrees_with_scipy(make_model, seed, K, d):
    model = make_model(seed, K, d)
    X = 3 * np.random.default_rng(seed).normal(size=(20, d))
    classes = list(zip(model.means, model.covariances, strict=True))
    logs = np.column_stack([multivariate_normal(m, S).logpdf(X) for m, S in classes])
    g = logs + np.log(model.priors)
    assert_allclose(model.density(X), np.exp(logs), rtol=1e-10)
    assert_allclose(model.discriminants(X), g, rtol=1e-11)
    assert_allclose(model.posterior(X), softmax(g, axis=1), rtol=1e-10)
    assert_array_equal(model.predict(X), g.argmax(axis=1))
    distances = [[mahalanobis(x, m, np.linalg.inv(S)) for m, S in classes] for x in X]
    assert_allclose(model.mahalanobis(X), distances, rtol=1e-11)


def test_many_rows_go_through_in_blocks(make_model):
    model = make_model(0)
    X, _ = model.sample(20_001, seed=0)
    classes = zip(model.means, model.covariances, model.priors, strict=True)
    joint = [p * multivariate_normal(m, S).pdf(X) for m, S, p in classes]
    assert_array_equal(model.predict(X), np.argmax(joint, axis=0))
    assert model.predict(np.empty((0, 2))).shape == (0,)


def test_three_means_in_a_row():
    assert_allclose(
        GaussianBayes([0, 1, 2], 1).posterior(0), [[0.574097, 0.348207, 0.077696]], atol=5e-7
    )


@pytest.mark.parametrize("far", [1e3, 1e9, 1e20, 1e200, 1.7e308])
def test_posteriors_are_right_far_in_the_tails(far):
    assert_array_equal(GaussianBayes([0, 1, 2], 1).posterior([-far, far]), [[1, 0, 0], [0, 0, 1]])
    assert_array_equal(GaussianBayes([5, 0], [1, 2]).predict([-far, far]), [1, 1])
    assert_array_equal(GaussianBayes([5, 0], [1, 2], [1, 0]).posterior(far), [[1, 0]])
    along_boundary = GaussianBayes([[-1, 0], [1, 0]], 1, [0.25, 0.75]).posterior([0, far])
    assert_allclose(along_boundary, [[0.25, 0.75]])
    tilted = GaussianBayes(MEANS, [[[1e-4, 9e-5], [9e-5, 1e-4]], EYE])
    assert_array_equal(tilted.posterior([far, far]), [[0, 1]])
    assert not np.isnan(tilted.mahalanobis([far, far])).any()


def test_first_class_wins_a_tie():
    assert GaussianBayes([[0, 0], [3, 0], [9, 7]], 0.7).predict([1.5, 0.3]) == 0
    assert not GaussianBayes([[1, 2]] * 5, [[2, 0.3], [0.3, 1]]).predict(MEANS).any()


@given(seed=seeds, unit=st.integers(-9, 9), offset=st.sampled_from([0, 1e4]))
def test_posteriors_survive_an_affine_map_and_a_new_class_order(make_model, seed, unit, offset):
    model = make_model(seed)
    X, _ = model.sample(20, seed)
    units = np.array([10.0**unit, 10.0**-unit])
    A = units[:, None] * [[1, 0.5], [-0.3, 2]]
    moved = model.transformed(A, offset * units)
    assert_allclose(moved.posterior(X @ A.T + offset * units), model.posterior(X), rtol=1e-7)
    back = GaussianBayes(model.means[::-1], model.covariances[::-1], model.priors[::-1], [2, 1, 0])
    assert_array_equal(back.predict(X), model.predict(X))


def test_samples_follow_the_model(make_model):
    model = make_model(1).replace(labels=["a", "b", "c"], priors=[0.7, 0, 0.3])
    X, y = model.sample(100_000, seed=3)
    assert (y == "a").mean() == pytest.approx(0.7, abs=0.006) and "b" not in y
    assert_allclose(X[y == "c"].mean(axis=0), model.means[2], atol=0.05)
    assert_allclose(np.cov(X[y == "c"].T), model.covariances[2], atol=0.1)
    assert_array_equal(model.sample(5, seed=1)[0], model.sample(5, seed=1)[0])


def test_cases_and_hyperplanes():
    one = GaussianBayes([[0, 0], [4, 0]], 2, [0.8, 0.2])
    two = one.replace(covariances=[[2, 1], [1, 1]])
    three = one.replace(covariances=[EYE, [[1, 0], [0, 1 + 1e-9]]])
    for unit in (1e-9, 1, 1e9):
        assert [model.transformed(unit).case for model in (one, two, three)] == [1, 2, 3]
    assert_allclose(one.hyperplane(), [[-4, 0], [2 + np.log(4) / 2, 0]])
    assert_allclose(two.hyperplane(), [[-4, 4], [2 + np.log(4) / 4, 0]])
    with pytest.raises(ValueError, match="not linear"):
        three.hyperplane()
    with pytest.raises(ValueError, match="same mean"):
        one.replace(means=[[1, 1], [1, 1]]).hyperplane()
    with pytest.raises(ValueError, match="prior 0"):
        one.replace(priors=[1, 0]).hyperplane()


@pytest.mark.parametrize(
    ("means", "covariances", "shape"),
    [
        (0, 1, (1, 1, 1)),
        ([0, 1], [1, 2], (2, 1, 1)),
        ([[0], [1]], [[1], [2]], (2, 1, 1)),
        ([0, 1], [[[1]], [[2]]], (2, 1, 1)),
        ([0, 1], EYE, (1, 2, 2)),
        (MEANS, EYE, (2, 2, 2)),
        (MEANS, 3, (2, 2, 2)),
    ],
)
def test_short_forms(means, covariances, shape):
    assert GaussianBayes(means, covariances).covariances.shape == shape


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"covariances": [EYE, [[1, 2], [2, 1]]]}, "class 'b' is not positive definite. Keep"),
        ({"covariances": [EYE, [[0.1, 0.3], [0.3, 0.9]]]}, "class 'b' is not positive definite"),
        ({"covariances": [[[0, 0], [0, 1]], EYE]}, "class 'a' .* every variance"),
        ({"covariances": [EYE, [[1e-20, 1e-21], [0, 1e-20]]]}, "class 'b' is not symmetric"),
        ({"covariances": np.eye(3)}, "covariances has shape .* 2×2"),
        ({"covariances": [EYE, [[1, 0], [0, np.inf]]]}, r"covariances\[1\]\[1\]\[1\] is NaN or"),
        ({"means": [[0, 0], [np.nan, 1]]}, r"means\[1\]\[0\] is NaN"),
        ({"means": [[0, 0], [1]]}, "means must be real numbers, in rows of equal length"),
        ({"means": [[0, 0], [1j, 0]]}, "means must be real"),
        ({"means": []}, "means has shape"),
        ({"priors": [1.2, -0.2]}, "class 'b' a negative"),
        ({"priors": [0.5, 0.6]}, "priors sum to 1.1, not 1. Divide"),
        ({"priors": [1]}, "one for each of the 2 classes"),
        ({"priors": {"a": 0.5, "c": 0.5}}, "Name each of"),
        ({"labels": ["a", "a"]}, "labels has 'a' twice"),
        ({"features": "xy"}, "features has 1 name"),
        ({"prior": [1, 0]}, "no 'prior' to replace"),
    ],
)
def test_bad_parameters_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        GaussianBayes(MEANS, EYE, labels=["a", "b"]).replace(**changes)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.predict([1, 2, 3]), "2 feature"),
        (lambda m: m.predict([[1, 2], [1, None]]), "Column 1 .* row 1"),
        (lambda m: m.predict(pd.DataFrame({"u": [1], "w": [2]})), "no column 'v'"),
        (lambda m: m.predict(pd.DataFrame({"u": [1], "v": ["tall"]})), "Column 'v'"),
        (lambda m: m.boundary(0, 2), "no class 2"),
        (lambda m: m.boundary(1, 1), "two different"),
        (lambda m: m.marginal("w"), "no feature 'w'"),
        (lambda m: m.marginal([0, "u"]), "different features"),
        (lambda m: m.transformed([[1, 1], [2, 2]]), "independent rows"),
        (lambda m: m.transformed([[1, 1, 1]]), "2 column"),
        (lambda m: m.sample(2.5), "whole number"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(GaussianBayes(MEANS, EYE, features=["u", "v"]))


def test_names_count_for_more_than_order():
    model = GaussianBayes([[0, 5], [5, 0]], 1, labels=[1, "<b>$x_"], features=["u", "v"])
    table = pd.DataFrame({"note": ["p", "q"], "v": [5, 0], "u": [0, 5]})
    assert model.predict(table).tolist() == [1, "<b>$x_"]
    assert model.predict(table.iloc[0]).tolist() == [1]
    assert model.boundary()(table).tolist() == [25, -25]
    assert model.marginal(["v", 0]).features == ("v", "u")
    assert model.replace(priors=pd.Series({"<b>$x_": 0.9, 1: 0.1})).priors.tolist() == [0.1, 0.9]


def test_a_model_cannot_change_even_after_pickling():
    means = np.array(MEANS, dtype=float)
    original = GaussianBayes(means, EYE, [0.3, 0.7], ["a", "b"], ["u", "v"])
    means[0] = 9
    for model in (original, pickle.loads(pickle.dumps(original))):
        assert model.means.tolist() == MEANS
        assert repr(eval(repr(model))) == repr(original)
        with pytest.raises(AttributeError, match="replace"):
            model.priors = [1, 0]
        for array in (model.means, model.covariances, model.priors):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 1


def test_importing_loads_no_slow_library():
    code = "import sys, bayesviz.gaussian; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "sklearn", "scipy.stats", "matplotlib"} & {*loaded}


def test_names_count_and_order_does_not():
    model = GaussianBayes([[0, 0], [1, 2]], 1, labels=["a", "b"], features=["u", "v"])
    columns, rows = {"v": [2, 3], "u": [0, 1]}, [[0, 2], [1, 3]]
    assert_array_equal(model.posterior(columns), model.posterior(rows))
    for row in {"v": 2, "u": 0}, pd.Series({"v": 2, "w": "spare", "u": 0}):
        assert_array_equal(model.posterior(row), model.posterior([0, 2]))
    with pytest.raises(ValueError, match="no column 'u'"):
        model.predict(pd.Series({"V": 2, "U": 0}))
    with pytest.raises(ValueError, match="priors names"):
        model.replace(priors=pd.Series({"B": 0.9, "A": 0.1}))
    fitted = GaussianBayes.fit({"u": [0, 2, 4, 8]}, [1, 1, 2, 2])
    assert (fitted.features, fitted.means.tolist()) == (("u",), [[1], [6]])
    assert fitted.predict(pd.Series({"Ann": 1, "Bo": 6})).tolist() == [1, 2]
