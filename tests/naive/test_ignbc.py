import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer

from bayesviz.data import load_dataset
from bayesviz.naive import IGNBC, TAN, FisherScore, MDLDiscretizer, NaiveBayes, Normal
from bayesviz.naive.compare import cross_validate

X, Y = load_dataset("penguins")
NUMBERS = X.select_dtypes("number")


@pytest.mark.parametrize("tree", [False, True])
@pytest.mark.parametrize("family", ["auto", "literal", "combined"])
def test_the_fitted_steps_are_the_model(family, tree):
    model = IGNBC(family, tree=tree).fit(X, Y)
    shown, data = model.steps(X), X
    for name in "missing", "scores", "selector", "discretizer":
        if step := getattr(model, f"{name}_"):
            data = step.readable(data)
        pd.testing.assert_frame_equal(data, shown[name])
    assert list(data) == model.selected_
    assert isinstance(model.classifier_, TAN if tree else NaiveBayes)
    assert_allclose(shown["classifier"], model.classifier_.predict_proba(data))
    refitted = (TAN() if tree else NaiveBayes()).fit(data, Y)
    assert_allclose(model.predict_proba(X), refitted.predict_proba(data))


def test_scores_in_each_mean_change_nothing_for_naive_bayes():
    expected = NaiveBayes().fit(NUMBERS, Y).predict_proba(NUMBERS)
    assert_allclose(IGNBC("normal").fit(NUMBERS, Y).predict_proba(NUMBERS), expected)


def test_the_validation_is_a_five_fold_validation_of_each_candidate():
    model = IGNBC(random_state=3).fit(X, Y)
    candidates = {family: IGNBC(family) for family in model.validation_}
    expected = cross_validate(X, Y, candidates, folds=5, seed=3).accuracy / 100
    assert model.validation_ == pytest.approx(expected.to_dict())
    assert model.family_ == expected.idxmax()


def test_the_extension_finds_a_boundary_that_the_literal_reading_cannot():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=800)
    x = rng.normal(size=(800, 1)) * 10 + rng.normal(size=(800, 2)) * 0.1 + np.outer(y, [1, 0])
    literal, extension = (IGNBC(f).fit(x[:400], y[:400]) for f in ("literal", "auto"))
    assert literal.score(x[400:], y[400:]) < 0.6
    assert extension.score(x[400:], y[400:]) > 0.99


def test_the_default_splits_classes_that_no_single_normal_fits():
    rng = np.random.default_rng(0)
    y, angle = rng.integers(2, size=3000), rng.uniform(0, 3 * np.pi, 3000)
    radius = (1 + angle) * (2 * y - 1)  # two interleaved spirals
    x = (radius * [np.cos(angle), np.sin(angle)]).T + 0.3 * rng.normal(size=(3000, 2))
    default, unsplit = (IGNBC(f).fit(x[:2000], y[:2000]) for f in ("auto", "mixture"))
    assert default.family_ == "split mixture"
    error, unsplit_error = (1 - model.score(x[2000:], y[2000:]) for model in (default, unsplit))
    assert error < min(0.1, unsplit_error / 3)


def test_forward_selection_follows_refitted_leave_one_out_brier_scores():
    x, y = load_dataset("vote")
    x, y = x.iloc[:40, [2, 3, 4, 10]], y[:40]

    def brier(names):
        total = 0
        for row in x.index:
            model = NaiveBayes().fit(x[names].drop(row), y.drop(row))
            total += (
                (model.predict_proba(x.loc[[row], names]) - (model.classes_ == y[row])) ** 2
            ).sum()
        return total

    chosen, best = [], np.inf
    while trials := {name: brier([*chosen, name]) for name in x if name not in chosen}:
        name = min(trials, key=trials.get)
        if trials[name] >= best:
            break
        chosen, best = [*chosen, name], trials[name]
    assert 1 < len(chosen) < 4
    assert IGNBC("normal", selector="forward", group_size=1).fit(x, y).selected_ == chosen


def test_selection_drops_noise():
    noisy = NUMBERS.assign(noise=np.random.default_rng(0).random(len(X))).dropna()
    model = IGNBC("literal").fit(noisy, Y[noisy.index])
    assert model.selector_.information_["μ[noise]"] == 0
    assert not any("noise" in name for name in model.selected_)


def test_imputing_uses_the_training_rows():
    model = IGNBC("normal", missing="impute").fit(X[100:], Y[100:])
    row, filled = X[NUMBERS.isna().all(axis=1)][:1], X[100:]
    row = model.steps(row)["missing"].iloc[0]
    assert_allclose(row[NUMBERS.columns].astype(float), filled[NUMBERS.columns].mean())
    assert row["sex"] == filled["sex"].mode()[0]


def test_scikit_learns_estimators_can_replace_every_step():
    bins = KBinsDiscretizer(4, encode="ordinal", strategy="uniform")
    steps = {
        "missing": SimpleImputer(),
        "scores": PCA(3),
        "selector": SelectKBest(k=2),
        "discretizer": bins,
        "classifier": LogisticRegression(),
    }
    model = IGNBC(**steps).fit(NUMBERS, Y)
    assert not hasattr(bins, "bin_edges_")
    assert isinstance(model.scores_, PCA)
    expected = make_pipeline(*steps.values()).fit(NUMBERS, Y).predict_proba(NUMBERS[::50])
    assert_allclose(model.predict_proba(NUMBERS[::50]), expected)


@pytest.mark.parametrize(
    "options",
    [
        {"discretizer": None},
        {
            "discretizer": KBinsDiscretizer(encode="ordinal", strategy="uniform"),
            "missing": "impute",
        },
        {"discretizer": MDLDiscretizer(), "classifier": TAN(backoff=None)},
        {"scores": FisherScore("mixture", "weights"), "selector": "information"},
        {"classifier": LogisticRegression()},
        {"family": "pooled", "discretizer": None},
        {"family": "multivariate"},
        {"family": "mixture", "tree": True},
    ],
    ids=str,
)
def test_other_steps_still_tell_penguins_apart(options):
    assert IGNBC(**options).fit(X[::2], Y[::2]).score(X[1::2], Y[1::2]) > 0.85


def test_a_family_can_be_given():
    model = IGNBC(Normal(0, 1)).fit([[-3], [0], [3], [0]] * 10, [1, 0] * 20)
    assert model.steps([[2]])["scores"].to_dict("list") == {"μ": [2], "σ": [3]}


@pytest.mark.parametrize(
    "options",
    [
        {"missing": SimpleImputer()},
        {"scores": PCA(3, whiten=True)},
        {"selector": SelectKBest(k=2)},
        {"discretizer": KBinsDiscretizer(encode="ordinal", strategy="uniform")},
        {"discretizer": None, "classifier": LogisticRegression()},
    ],
    ids=str,
)
def test_a_step_that_takes_only_numbers_copes_with_categories_and_gaps(options):
    held = X.index % 3 == 1  # each side gets both sexes, and one of the birds with no measurements
    model = IGNBC(**options).fit(X[~held], Y[~held])
    assert model.score(X[held], Y[held]) > 0.85
    assert any("island" in name for name in model.selected_)


def test_gaps_are_filled_with_the_training_means():
    model = IGNBC(scores=PCA(2)).fit(NUMBERS[:200], Y[:200])
    scores = model.steps(NUMBERS[200:].loc[NUMBERS.isna().all(axis=1)])["scores"]
    assert_allclose(scores, [[0, 0]], atol=1e-9)  # PCA puts the training mean at its origin


@pytest.mark.parametrize("rows", [X, X.to_numpy()], ids=["frame", "array"])
def test_fitted_steps_work_alone(rows):
    model = IGNBC("literal").fit(rows, Y)
    frames = model.steps(rows)
    assert model.scores_.transform(rows).shape == frames["scores"].shape
    assert model.scores_.readable(X.to_numpy()).equals(frames["scores"])
    bins = model.discretizer_.readable(frames["selector"])
    assert_allclose(model.classifier_.predict_proba(bins), model.predict_proba(rows))
    with pytest.raises(ValueError, match="readable"):  # or every code would count as unseen
        model.classifier_.predict(model.discretizer_.transform(frames["selector"]))


def test_tree_is_a_truth_value():
    with pytest.raises(ValueError, match="True or False"):
        IGNBC(tree="no").fit(X, Y)
