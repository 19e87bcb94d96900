import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.data import load_dataset
from bayesviz.naive import FisherScore, Normal

X, Y = load_dataset("iris")


def test_normal_scores_are_taken_at_the_maximum_likelihood_estimate():
    z, sd = stats.zscore(X.to_numpy()), X.std(ddof=0).to_numpy()
    scores = FisherScore().fit_transform(X)
    assert_allclose(scores[[f"μ[{name}]" for name in X]], z / sd)
    assert_allclose(scores[[f"σ[{name}]" for name in X]], (z**2 - 1) / sd)
    assert_allclose(FisherScore(parameters="mean", whiten=True).fit_transform(X), z)


@pytest.mark.parametrize(
    "family", ["normal", "multivariate", "pooled", "shared mixture", "mixture", "split mixture"]
)
@pytest.mark.parametrize("whiten", [False, True])
def test_every_score_is_finite_and_has_its_own_name(family, whiten):
    awkward = X.assign(same=0.1, copy=X.iloc[:, 0], none=np.nan)
    for parameters in "all", "weights" if "mixture" in family else "mean":
        model = FisherScore(family, parameters, whiten).fit(awkward, ["lone", *Y[1:]])
        scores = model.transform(awkward.assign(none=1.0))
        assert scores.columns.is_unique
        assert list(scores) == list(model.get_feature_names_out())
        assert np.isfinite(scores).all(axis=None)


def test_whitened_scores_of_normal_data_have_mean_zero_and_unit_covariance():
    x = np.random.default_rng(0).multivariate_normal([5, -1], [[4, 1.8], [1.8, 1]], 50_000)
    scores = FisherScore("multivariate", whiten=True).fit_transform(x)
    assert_allclose(scores.mean(axis=0), 0, atol=1e-7)
    assert_allclose(np.cov(scores.T), np.eye(5), atol=0.05)


def test_whitened_pooled_scores_are_uncorrelated_within_the_classes():
    scores = FisherScore("pooled", "mean", whiten=True).fit_transform(X, Y)
    within = scores - scores.groupby(Y).transform("mean")
    assert_allclose(within.T @ within / 150, np.eye(4), atol=1e-6)


def test_the_shared_mixtures_weight_score_is_ldas_posterior_minus_the_prior():
    x, y = X[30:], Y[30:]
    lda = LinearDiscriminantAnalysis(solver="lsqr").fit(x, y)
    scores = FisherScore("shared mixture", "weights").fit_transform(x, y)
    assert_allclose(scores, lda.predict_proba(x) - lda.priors_, atol=1e-6)
    clipped = FisherScore("shared mixture", "weights", clip=0.01).fit_transform(x, y)
    assert_allclose(clipped, lda.predict_proba(x).clip(0.01, 0.99) - lda.priors_, atol=1e-6)


def test_each_class_borrows_a_row_a_dimension_from_the_shared_covariance():
    own = [np.cov(rows.T, ddof=0) for _, rows in X.groupby(Y)]
    fitted = FisherScore("mixture", "weights", ridge=0).fit(X, Y).families_[0].components[0]
    assert_allclose(fitted.covariance, (50 * own[0] + 4 * np.mean(own, axis=0)) / 54)


def test_a_split_class_is_scored_in_the_weight_of_all_its_parts():
    # In 1-D a part needs 8 rows to be halved: class a is, once, and class b is not.
    parts = [[-9, -8, -7.5, -6], [5, 6, 6.5, 7, 9], [-2, -1, 0, 0.5, 1, 3]]
    x, y = np.concatenate(parts)[:, None], ["a"] * 9 + ["b"] * 6
    shared = sum(len(part) * np.var(part) for part in parts) / 15
    new = np.array([-5, -4, 3.5, 4])
    joint = [
        n * stats.norm.pdf(new, np.mean(part), np.sqrt((n * np.var(part) + shared) / (n + 1)))
        for part in parts
        for n in [len(part)]
    ]
    scores = FisherScore("split mixture", "weights", ridge=0).fit(x, y).readable(new[:, None])
    assert_allclose(scores["split weight[b]"], joint[2] / sum(joint) - 6 / 15)


def test_splitting_ignores_units_and_the_order_of_rows():
    x, y = np.random.default_rng(0).integers(5, size=(400, 2)), np.arange(400) % 3
    x = x + x[:, :1]
    model = FisherScore("split mixture", "weights")
    expected = model.fit_transform(x, y)
    assert len(model.families_[0].components) > 12
    moved = x * [1e3, 0.01] + 7
    assert_allclose(model.fit(moved[::-1], y[::-1]).transform(moved), expected, atol=1e-7)


def test_a_given_family_is_not_refitted():
    assert_allclose(FisherScore(Normal(1, 2)).fit_transform([[5], [5]]), [[1, 1.5]] * 2)


def test_a_category_scores_indicator_minus_probability():
    frame = pd.DataFrame({"c": ["a", "b", "b", None]})
    scores = FisherScore().fit(frame).transform(pd.DataFrame({"c": ["b", None, "new"]}))
    assert scores.to_dict("list") == {
        "θ[c = b]": [0.5, -0.5, 0],
        "θ[c = (missing)]": [-0.25, 0.75, 0],
    }
    white = FisherScore(whiten=True).fit_transform(frame)
    assert_allclose(white.T @ white / 4, np.eye(2), atol=1e-12)


def test_columns_are_grouped_when_they_depend_within_a_class():
    rng = np.random.default_rng(0)
    y, a, noise = rng.random((3, 600)) < 0.5
    hints = y ^ (rng.random((2, 600)) < 0.1)  # these two depend only through the class
    frame = pd.DataFrame({"a": a, "h": hints[0], "b": a ^ y, "n": noise, "g": hints[1]})
    assert FisherScore().fit(frame, y).groups_ == [["a", "b"], ["h"], ["n"], ["g"]]
    assert ["h", "g"] in FisherScore().fit(frame).groups_


@pytest.mark.parametrize(("size", "expected"), [(1, [1] * 5), (2, [1, 2, 2]), (5, [5])])
def test_no_group_outgrows_its_limit(size, expected):
    copies = pd.DataFrame(dict.fromkeys("abcde", list("uv") * 50))
    assert sorted(map(len, FisherScore(group_size=size).fit(copies).groups_)) == expected


def test_a_new_combination_is_unseen():
    model = FisherScore(discrete="category").fit([["a", "u"], ["b", "v"]] * 20)
    merged = model.readable([["b", "v"], ["a", "v"], ["b", "new"], ["new", "v"]])["x0 × x1"]
    assert merged[0] == "b & v"
    assert merged[1:].isna().all()


def test_too_many_scores_are_refused():
    with pytest.raises(ValueError, match=r"20,300 scores.*parameters='mean'"):
        FisherScore("multivariate").fit(np.eye(200))
    with pytest.raises(ValueError, match="Drop that column"):
        FisherScore().fit([[f"n{i}"] for i in range(6000)])
