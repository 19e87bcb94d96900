import json
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from bayesviz.data import load_dataset
from bayesviz.naive import TAN, NaiveBayes

CASES = {c["name"]: c for c in json.loads((Path(__file__).parents[1] / "cases.json").read_bytes())}
WEATHER = pd.DataFrame(CASES["weather_nb_p_no"]["data"], columns=list("0123y"))
QUERY = pd.DataFrame([CASES["weather_nb_p_no"]["published"]["query"]], columns=list("0123"))
# Cendrowska's contact lenses: every combination of four attributes; none, soft or hard lenses.
LENSES = pd.DataFrame(product("abc", "ab", "ab", "ab"), columns=list("0123")).assign(
    y=list("nsnhnsnhnsnhnsnnnnnhnsnn")
)


def split(frame):
    return frame.drop(columns="y"), frame.y


@pytest.mark.parametrize(("alpha", "name"), [(0, "unsmoothed"), (1, "laplace_features_and_prior")])
def test_weather_has_wekas_probabilities(alpha, name):
    p_no = NaiveBayes(alpha).fit(*split(WEATHER)).predict_proba(QUERY)[0, 0]
    assert p_no == pytest.approx(CASES["weather_nb_p_no"]["recomputed"][name][1], rel=1e-12)


@pytest.mark.parametrize(
    ("frame", "name"), [(WEATHER, "weather.nominal"), (LENSES, "contact-lenses")]
)
def test_trees_are_wekas(frame, name):
    expected, model = CASES[f"tan_{name}"]["recomputed"], TAN().fit(*split(frame))
    assert sorted(sorted(map(int, edge)) for edge in model.edges_) == expected["edges"]
    weight = sum(model.information_.loc[edge] for edge in model.edges_)
    assert weight == pytest.approx(expected["weka_weight"])
    for pair, bits in expected["cmi_bits"].items():
        assert model.information_.loc[*pair.split("-")] == pytest.approx(bits, abs=1e-10)


def test_the_tree_is_the_heaviest():
    X, y = load_dataset("vote")
    codes = np.transpose([X[name].cat.codes for name in X])[:, :7]
    weights = np.zeros((7, 7))
    for (a, b), k in product(combinations(range(7), 2), y.unique()):
        weights[a, b] += (y == k).mean() * mutual_info_score(codes[y == k, a], codes[y == k, b])
    model = TAN().fit(X.iloc[:, :7], y)
    weight = sum(model.information_.loc[edge] for edge in model.edges_) * np.log(2)
    assert weight == pytest.approx(-minimum_spanning_tree(-weights).sum())


@pytest.mark.parametrize("backoff", [None, 5])
def test_tan_multiplies_smoothed_counts(backoff):
    model, x, joint = TAN(backoff=backoff).fit(*split(WEATHER)), QUERY.iloc[0], []
    parents = {child: parent for parent, child in model.edges_}
    for label, rows in WEATHER.groupby("y"):
        joint.append((len(rows) + 1) / 16)
        for name in x.index:
            values = WEATHER[name].nunique()
            p = ((rows[name] == x[name]).sum() + 1) / (len(rows) + values)
            if parent := parents.get(name):
                alike = rows[name][rows[parent] == x[parent]] == x[name]
                extra, total = (backoff * p, backoff) if backoff else (1, values)
                p = (alike.sum() + extra) / (len(alike) + total)
                assert model.tables_[name].loc[(x[parent], x[name]), label] == pytest.approx(p)
            joint[-1] *= p
    assert_allclose(model.predict_proba(QUERY)[0], joint / np.sum(joint))


def test_naive_bayes_agrees_with_scikit_learn():
    X, y = load_dataset("vote")
    codes, model = np.transpose([X[name].cat.codes + 1 for name in X]), NaiveBayes().fit(X, y)
    peer = CategoricalNB(class_prior=(y.value_counts().sort_index().to_numpy() + 1) / 437).fit(
        codes, y
    )
    assert_allclose(model.predict_proba(X), peer.predict_proba(codes))
    X, y = load_dataset("pima")
    normal = NaiveBayes(0, "normal").fit(X, y)
    assert_allclose(normal.predict_proba(X), GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X))


def test_the_root_is_a_feature():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=300)
    X = pd.DataFrame((y[:, None] == 1) ^ (rng.random((300, 3)) < 0.1), columns=list("abc"))
    edges = TAN().fit(X, y).edges_
    assert edges[0][0] == "a"
    assert sorted(child for _, child in edges) == ["b", "c"]


@pytest.mark.parametrize("unseen", ["foggy", None])
def test_an_unseen_value_is_ignored(unseen):
    X, y = split(WEATHER)
    without = NaiveBayes().fit(X.drop(columns="0"), y).predict_proba(QUERY.drop(columns="0"))
    assert_allclose(NaiveBayes().fit(X, y).predict_proba(QUERY.assign(**{"0": unseen})), without)
    pair, query = X[["0", "1"]], QUERY[["0", "1"]]
    alone = NaiveBayes().fit(X[["1"]], y).predict_proba(query[["1"]])
    assert_allclose(TAN().fit(pair, y).predict_proba(query.assign(**{"0": unseen})), alone)


@pytest.mark.parametrize("model", [NaiveBayes(0), TAN(0, 0), TAN(0, None)], ids=repr)
def test_the_prior_stands_when_every_class_is_ruled_out(model):
    model.fit([["a", "u"], ["a", "u"], ["b", "v"]], [0, 0, 1])
    assert_allclose(model.predict_proba([["a", "v"], ["b", "v"]]), [[2 / 3, 1 / 3], [0, 1]])


def test_tan_refuses_tables_that_would_fill_the_memory():
    ids = [f"n{i}" for i in range(4000)]
    with pytest.raises(ValueError, match="Drop column 'id', or merge its 4,000 categories"):
        TAN().fit(pd.DataFrame({"id": ids, "name": ids}), [0, 1] * 2000)
