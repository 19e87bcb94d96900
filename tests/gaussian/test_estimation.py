import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

from bayesviz.gaussian import GaussianBayes

fit = GaussianBayes.fit
X, y = load_wine(return_X_y=True)
LINE = [[0, 0], [1, 1], [2, 2], [5, 0], [6, 2], [7, 1]], ["flat"] * 3 + ["round"] * 3


@pytest.mark.parametrize("priors", [None, [0.1, 0.2, 0.7]])
@pytest.mark.parametrize(
    ("covariance", "peer"),
    [
        ("full", QuadraticDiscriminantAnalysis()),
        ("diagonal", GaussianNB(var_smoothing=0)),
    ],
)
def test_agrees_with_scikit_learn(covariance, peer, priors):
    ours = fit(X, y, covariance, ddof=0, priors=priors).posterior(X)
    assert_allclose(ours, peer.set_params(priors=priors).fit(X, y).predict_proba(X), rtol=1e-7)


def test_shared_is_lda_and_spherical_is_the_nearest_mean():
    lda = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert_allclose(fit(X, y, "shared", ddof=0).posterior(X), lda.predict_proba(X), rtol=1e-7)
    spherical = fit(X, y, "spherical", priors=np.full(3, 1 / 3))
    assert spherical.case == 1
    assert_array_equal(spherical.predict(X), NearestCentroid().fit(X, y).predict(X))


def test_covariances_and_shrinkage():
    each = np.array([np.cov(X[y == k].T) for k in range(3)])
    pooled = np.average(each, axis=0, weights=np.bincount(y) - 1)
    assert_allclose(fit(X, y).covariances, each)
    assert_allclose(fit(X, y, shrinkage=0.25).covariances, 0.75 * each + pooled * np.eye(13) / 4)
    assert_allclose(fit(X, y, "spherical").covariances[0], pooled.trace() / 13 * np.eye(13))


@pytest.mark.parametrize(("ddof", "slope"), [(1, 2), (0, 4)])
def test_shared_variance_divides_by_the_degrees_of_freedom(ddof, slope):
    assert_allclose(fit([0, 2, 4, 6], [0, 0, 1, 1], "shared", ddof).boundary(1, 0).linear, [slope])


@pytest.mark.parametrize("covariance", ["full", "shared", "diagonal"])
@pytest.mark.parametrize("shrinkage", [0, 0.3])
def test_units_and_origin_do_not_matter(covariance, shrinkage):
    moved = (X + 1000) * np.logspace(-12, 12, 13)
    before, after = (fit(Z, y, covariance, shrinkage=shrinkage).posterior(Z) for Z in (X, moved))
    assert_allclose(after, before, rtol=1e-6)


@pytest.mark.parametrize("covariance", ["full", "shared", "diagonal"])
def test_a_tiny_feature_still_separates_beside_a_huge_one(covariance):
    random, classes = np.random.default_rng(0), np.repeat([0, 1], 50)
    Z = np.column_stack([random.normal(1e-3 * classes, 1e-5), random.normal(1e6, 1e5, 100)])
    assert_array_equal(fit(Z, classes, covariance, shrinkage=0.1).predict(Z), classes)


@pytest.mark.parametrize("unit", [1e-9, 0.1, 1, 1e9])
def test_a_flat_class_is_named_and_shrinkage_cures_it(unit):
    points = unit * (np.array(LINE[0]) * [1, 3] + 0.7)
    with pytest.raises(ValueError, match=r"class 'flat' is singular.*shrinkage"):
        fit(points, LINE[1])
    assert fit(points, LINE[1], shrinkage=0.1).predict(points).tolist() == LINE[1]


def test_a_feature_that_is_constant_in_every_class():
    table = pd.DataFrame({"size": [1, 2, 4, 1, 2, 4], "dose": [0.1] * 3 + [0.7] * 3})
    with pytest.raises(ValueError, match="column 'dose' does not vary"):
        fit(table, LINE[1], "diagonal")
    assert fit(table, LINE[1], shrinkage=0.1).predict(table).tolist() == LINE[1]


def test_names_are_kept():
    table = pd.DataFrame(X[:, :2], columns=["酒精", "acid"])
    labels = pd.Series(np.array(["z", "a", "m"])[y], dtype="category")
    model = fit(table, labels, priors={"z": 0.5, "a": 0.3, "m": 0.2})
    assert (model.labels, model.features) == (("a", "m", "z"), ("酒精", "acid"))
    assert model.priors.tolist() == [0.3, 0.2, 0.5]
    assert_allclose(model.means[2], X[y == 0, :2].mean(axis=0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": pd.DataFrame({"mass": [1, 2, None, 4, 5, 7]})}, "'mass' .* row 2.* drop those"),
        ({"X": pd.DataFrame({"n": pd.array([1, 2, None, 4, 5, 7]), "m": 1.5})}, "'n' .* row 2"),
        ({"X": pd.DataFrame({"sex": list("mfmfmf")})}, "Column 'sex' .* leave it out"),
        ({"X": pd.DataFrame({"day": pd.date_range("2020", periods=6)})}, "Column 'day'"),
        ({"X": pd.DataFrame({"a": range(6), "year": 0.1}), "shrinkage": 0.5}, "'year' has the"),
        ({"X": np.eye(6) + np.arange(6)[:, None]}, "3 rows are too few for 6 features"),
        ({"y": list("aaaaab")}, "Class 'b' has 1 row"),
        ({"y": list("aab")}, "one label for each"),
        ({"y": [0, 0, 0, 1, 1, np.nan]}, "missing label in row 5"),
        ({"y": pd.array(["a", None, "a", "b", "b", "b"], dtype="string")}, "label in row 1"),
        ({"y": np.linspace(0, 1, 6)}, "continuous"),
        ({"covariance": "tied"}, "covariance must be one of"),
        ({"shrinkage": 2}, "shrinkage must be one number from 0 to 1"),
        ({"ddof": -1}, "ddof"),
    ],
)
def test_bad_data_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        fit(**{"X": LINE[0], "y": LINE[1]} | arguments)
