import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

from bayesviz.data import load_dataset
from bayesviz.naive import IGNBC, TAN, FisherScore, NaiveBayes
from bayesviz.naive.compare import METHODS, compare, cross_validate, paper_table, stratified_folds

RESULTS = Path(__file__).parents[2] / "notebooks" / "results" / "table.csv"


def test_shared_work_gives_what_each_estimator_gives_alone():
    X, y = load_dataset("anneal")
    X, y = X[:150], y[:150]  # with categories and classes that some folds never see
    table, folds = cross_validate(X, y, folds=3, seed=4), stratified_folds(y, 3, seed=4)
    models = NaiveBayes(), TAN(), IGNBC("literal"), IGNBC(), IGNBC(tree=True)
    for method, model in zip(METHODS, models, strict=True):
        scores = 100 * cross_val_score(model, X, y, cv=folds)
        assert_allclose(table.loc[method], [scores.mean(), scores.std(ddof=1)])


def test_shuffled_labels_bring_accuracy_down_to_chance():
    rng = np.random.default_rng(0)
    X, y = load_dataset("waveform")
    X, y = X[:240].assign(id=[f"n{i}" for i in range(240)]), rng.permutation(np.arange(240) % 3)
    limit = 100 / 3 + 3 * 100 * np.sqrt(2 / 9 / 240)  # three standard errors above chance
    assert cross_validate(X, y, folds=4).accuracy.max() < limit
    # The same test sees a leak: here the scores are fitted before the rows are split.
    leaked = FisherScore("mixture", "weights").fit_transform(X.drop(columns="id"), y)
    assert cross_validate(leaked, y, ["NBC"], folds=4).accuracy.item() > 80


@pytest.mark.parametrize("name", ["mushroom", "postop", "vote"])
def test_the_stored_accuracy_of_naive_bayes_is_scikit_learns(name):
    X, y = load_dataset(name)
    codes, y, hits = X.apply(lambda column: column.cat.codes + 1).to_numpy(), y.to_numpy(), 0
    for train, test in (split for seed in range(3) for split in stratified_folds(y, seed=seed)):
        coder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, dtype=int)
        known, new = coder.fit_transform(codes[train]), coder.transform(codes[test])
        peer = CategoricalNB().fit(known, y[train])
        joint = np.log(peer.class_count_ + 1) + sum(
            np.where(column[:, None] < 0, 0, table.T[column])  # an unseen value is ignored
            for column, table in zip(new.T, peer.feature_log_prob_, strict=True)
        )
        hits += (peer.classes_[joint.argmax(axis=1)] == y[test]).sum()
    stored = pd.read_csv(RESULTS, index_col=["dataset", "method"]).accuracy[name, "NBC"]
    assert stored == pytest.approx(100 * hits / (3 * len(y)), abs=0.0051)


def test_the_configuration_holds_on_a_set_it_was_not_chosen_on():
    assert cross_validate(*load_wine(return_X_y=True), folds=5).accuracy.min() > 93


def test_folds_are_stratified_and_hold_out_each_row_once():
    y = np.repeat([0, 1, 2], [50, 23, 2])
    folds = stratified_folds(y)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(75))
    assert all(sorted([*train, *test]) == list(range(75)) for train, test in folds)
    assert np.ptp([np.bincount(y[test], minlength=3) for _, test in folds], axis=0).max() == 1


def test_repeats_take_consecutive_seeds():
    X, y = load_dataset("glass")
    first, second = (cross_validate(X, y, "NBC", seed=seed).accuracy.item() for seed in (5, 6))
    assert first != second
    both = cross_validate(X, y, "NBC", seed=5, repeats=2).accuracy.item()
    assert both == pytest.approx((first + second) / 2)


def test_any_classifier_can_join():
    table = compare({"postop": load_dataset("postop")}, {"majority": DummyClassifier()})
    assert table.accuracy.item() == pytest.approx(100 * 64 / 90)
    assert table.paper.isna().all()


def test_the_papers_means():
    assert paper_table().mean().round(1).tolist() == [82.8, 85.1, 86.3, 86.7]


def test_the_results_file_is_whole():
    table = pd.read_csv(RESULTS)
    pairs = [[name, method] for name in paper_table().index for method in METHODS]
    assert table[["dataset", "method"]].to_numpy().tolist() == pairs
    assert table[["folds", "repeats", "seed"]].drop_duplicates().to_numpy().tolist() == [[10, 3, 0]]


@pytest.mark.parametrize(
    ("name", "methods"), [("iris", METHODS), ("postop", METHODS), ("glass", METHODS[:3])]
)
def test_the_results_file_is_current(name, methods):
    stored = pd.read_csv(RESULTS, index_col=["dataset", "method"]).loc[name].loc[list(methods)]
    fresh, columns = compare({name: load_dataset(name)}, methods, repeats=3), list(stored)[:3]
    assert_allclose(stored[columns], fresh[columns], atol=0.0051)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds must be a whole number, at least 2"),
        ({"folds": 21}, "20 rows cannot fill 21 folds"),
        ({"repeats": 0}, "repeats"),
        ({"seed": -1}, "seed"),
        ({"jobs": 0}, "jobs"),
        ({"methods": ["SVM"]}, "one of 'NBC'"),
        ({"y": ["a"] * 20}, "same class"),
        ({"X": np.ones((30, 1)), "y": range(30)}, "30 values in 30 rows"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        cross_validate(**{"X": [[1], [2]] * 10, "y": [0, 1] * 10} | options)


def test_the_manual_shows_the_results_file():
    page = (RESULTS.parents[2] / "docs/student/ig-nbc.md").read_text("utf-8")
    table = pd.read_csv(RESULTS)
    for name, rows in table.groupby("dataset"):
        cells = re.search(rf"^\| {name} \|(.*)", page, re.MULTILINE)[1]
        shown = np.array(re.findall(r"[\d.]+", cells), dtype=float).reshape(-1, 3)
        assert_allclose(shown[:, ::2], rows[["accuracy", "paper"]])
        assert_allclose(shown[:, 1], rows.spread, atol=0.0551)  # rounded to one decimal
    means = table.groupby("method", sort=False)[["accuracy", "paper"]].mean()
    shown = re.findall(r"[\d.]+", re.search(r"^\| \*\*mean.*", page, re.MULTILINE)[0])
    assert_allclose(np.array(shown, dtype=float), means.to_numpy().ravel(), atol=0.0051)
