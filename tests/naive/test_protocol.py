"""The estimators behave as scikit-learn's own do."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from bayesviz.data import load_dataset
from bayesviz.naive import IGNBC, TAN, FisherScore, MDLDiscretizer, NaiveBayes

ESTIMATORS = [
    MDLDiscretizer(),
    NaiveBayes(),
    NaiveBayes(numeric="normal"),
    TAN(),
    FisherScore(),
    FisherScore("mixture", "weights", whiten=True),
    IGNBC(),
    IGNBC("literal"),
    IGNBC(tree=True),
]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_array_api_check_passes_where_it_is_not_skipped():
    """It skips itself above, as its switch must be set before scipy is imported."""
    code = """import pickle, sys
from sklearn.utils.estimator_checks import check_array_api_input
for estimator in pickle.load(sys.stdin.buffer):
    check_array_api_input("", estimator, "numpy", expect_only_array_outputs=False)"""
    command, switch = [sys.executable, "-c", code], {"SCIPY_ARRAY_API": "1"}
    run = subprocess.run(command, input=pickle.dumps(ESTIMATORS), env=os.environ | switch)
    assert run.returncode == 0


X, Y = load_dataset("penguins")
CLASSIFIERS = [estimator for estimator in ESTIMATORS if is_classifier(estimator)]
each_classifier = pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)


def fitted(model, x, y):
    return clone(model).fit(x, y)


@pytest.mark.parametrize("estimator", ESTIMATORS[::2], ids=repr)
def test_column_names_are_checked(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@each_classifier
def test_awkward_columns_and_a_class_of_one_row(model):
    x = X.assign(same=0.1, word="a", none=np.nan, flag=X.index % 2 == 0)
    model = pickle.loads(pickle.dumps(fitted(model, x, ["lone", *Y[1:]])))
    new = x.assign(same=1e9, word="new", none=1.0)
    assert_allclose(model.predict_proba(new).sum(axis=1), 1)
    assert model.score(new, Y) > 0.9


@each_classifier
def test_units_and_origins_do_not_matter(model):
    x, y = load_dataset("iris")
    moved = x * [1e-9, 1e-3, 1e6, 1] + [0, 0, 1e9, -1e4]
    expected = fitted(model, x[::2], y[::2]).predict_proba(x)
    assert_allclose(fitted(model, moved[::2], y[::2]).predict_proba(moved), expected, atol=1e-8)


@each_classifier
def test_a_tiny_feature_is_heard_beside_a_huge_one(model):
    rng, y = np.random.default_rng(0), np.arange(200) % 2
    x = np.column_stack([rng.normal(0.001 + 0.001 * y, 0.00005), rng.normal(1e6, 1e5, 200)])
    assert fitted(model, x[:100], y[:100]).score(x[100:], y[100:]) == 1


@each_classifier
def test_classes_whose_points_lie_on_a_line(model):
    x = [[i, i + shift] for shift in (0, 50) for i in range(3)]
    assert fitted(model, x, list("aaabbb")).predict([[1, 1], [1, 51]]).tolist() == ["a", "b"]


@each_classifier
def test_the_way_a_table_is_stored_does_not_matter(model):
    expected = fitted(model, X, Y).predict_proba(X)
    words = X.select_dtypes("category")
    text = X.astype(dict.fromkeys(words, "str"))
    spare = X.assign(**{name: X[name].cat.add_categories("spare") for name in words})
    for x in text.convert_dtypes(), text.astype(object), text.to_numpy().tolist(), spare:
        assert_allclose(fitted(model, x, Y.astype("category")).predict_proba(x), expected)


@each_classifier
@pytest.mark.parametrize("dtype", [str, np.dtypes.StringDType()])
def test_numbers_in_an_array_of_text_are_numbers(model, dtype):
    array = np.array(X.to_numpy().tolist()).astype(dtype)  # with gaps in both kinds of column
    expected = fitted(model, X[::2], Y[::2]).predict_proba(X[1::2])
    assert_allclose(fitted(model, array[::2], Y[::2]).predict_proba(array[1::2]), expected)


@pytest.mark.parametrize("gap", [np.nan, None, "", "?", "NA"])
def test_an_array_of_text_may_have_gaps_among_its_numbers(gap):
    array = np.array([["a", 1.0], ["b", 2.0], ["None", gap]] * 10).astype(str)
    model = MDLDiscretizer().fit(array, [0, 1, 0] * 10)
    assert model.readable(array[:3]).to_dict("list") == {
        "x0": ["a", "b", "None"],
        "x1": ["≤ 1.5", "> 1.5", "(missing)"],
    }


def test_a_category_that_looks_like_a_number_stays_one_in_new_rows():
    model = NaiveBayes().fit(np.array([["01", 1], ["1.0", 1], ["2b", 1]]), list("abc"))
    assert model.predict(np.array([["1.0", 1], ["01", 1]])).tolist() == ["b", "a"]


def test_a_record_array_is_a_table():
    records = np.array([("a", 1.0), ("b", 2.0)] * 10, dtype=[("word", "U1"), ("size", float)])
    assert [c.tolist() for c in MDLDiscretizer().fit(records, [0, 1] * 10).cuts_] == [[], [1.5]]


def test_a_category_is_known_by_its_value_and_not_its_code():
    model = NaiveBayes().fit(pd.DataFrame({"c": pd.Categorical([1, 2, 3])}), list("abc"))
    for column in pd.Categorical([3, 2], categories=[3, 2]), [3.0, 2.0], ["3", "2"]:
        assert model.predict(pd.DataFrame({"c": column})).tolist() == ["c", "b"]


def test_dates_are_numbers():
    days = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=40)})
    y = np.arange(40) < 20
    assert NaiveBayes().fit(days[::2], y[::2]).score(days[1::2], y[1::2]) == 1


def test_pipelines_and_grid_searches():
    pipeline = make_pipeline(FisherScore(discrete="category"), MDLDiscretizer(), NaiveBayes())
    expected = IGNBC("literal", selector=None).fit(X, Y).predict_proba(X)
    assert_allclose(pipeline.fit(X, Y).predict_proba(X), expected)
    search = GridSearchCV(IGNBC(), {"family": ["literal", "mixture"], "tree": [False, True]}, cv=2)
    assert search.fit(X, Y).best_score_ > 0.9


@pytest.mark.parametrize(
    ("model", "x", "y", "message"),
    [
        (NaiveBayes(), [[1], [2]], ["a", None], "class is missing"),
        (NaiveBayes(), [[1], [2]], [0.5, 1.7], "continuous"),
        (NaiveBayes(), [[1], [2]], ["a"], "2 rows and y has 1"),
        (NaiveBayes(), [[1], [np.inf]], [0, 1], "'x0' holds infinity"),
        (NaiveBayes(), pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "named 'a'"),
        (NaiveBayes(), np.ones((1001, 1)), np.arange(1001), "1,001 classes"),
        (NaiveBayes(), X[:0], [], "0 rows"),
        (NaiveBayes(alpha=-1), X, Y, "alpha must be a number, at least 0"),
        (NaiveBayes(numeric="kde"), X, Y, "one of 'mdl', 'normal'"),
        (TAN(backoff=np.nan), X, Y, "backoff"),
        (FisherScore("mixture"), X, None, "requires y"),
        (FisherScore("gamma"), X, Y, "family must be one of"),
        (FisherScore("normal", "weights"), X, Y, "one of 'all', 'mean'"),
        (FisherScore(clip=0.5), X, Y, "below 0.5"),
        (IGNBC("paper"), X, Y, "'literal'"),
        (IGNBC(selector="best"), X, Y, "selector.*'forward'"),
        (IGNBC(tree=True, discretizer=None), X, Y, "TAN needs discrete"),
        (IGNBC(tree=True, classifier=NaiveBayes()), X, Y, "tree=False"),
    ],
)
def test_bad_input_is_named(model, x, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(x, y)


def test_text_in_a_numeric_column_is_named():
    with pytest.raises(ValueError, match="'x0' held numbers in training"):
        NaiveBayes().fit([[1], [2]], [0, 1]).predict([["tall"]])


@pytest.mark.parametrize("model", [NaiveBayes(), TAN(), IGNBC()], ids=str)
def test_labels_come_back_as_they_were_given(model):
    X = [[1], [2]] * 10
    for y in [1, "a"] * 10, pd.array([True, False] * 10), pd.array([7, 3] * 10):
        guesses = clone(model).fit(X, y).predict(X).tolist()
        assert list(map(repr, guesses)) == list(map(repr, pd.Series(y).tolist()))
    with pytest.raises(ValueError, match="class is missing"):
        clone(model).fit(X, ["a", np.nan] * 10)


@pytest.mark.parametrize("known", [[[True], [False]], [["TRUE"], ["FALSE"]]])
@pytest.mark.parametrize("new", [[[True], [False]], [[1], [0]]])
def test_truth_values_match_however_they_are_written(known, new):
    model = NaiveBayes().fit(known * 10, ["yes", "no"] * 10)
    assert_allclose(model.predict_proba(new), np.array([[1, 11], [11, 1]]) / 12)


def test_numbered_columns_must_keep_their_order():
    X = pd.DataFrame({400: [1, 2] * 10, 500: [1, 1] * 10})
    with pytest.raises(ValueError, match="another order"):
        NaiveBayes().fit(X, [0, 1] * 10).predict(X[[500, 400]])
