import json
from collections import Counter
from math import log2
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from bayesviz.naive import MDLDiscretizer

CASES = {c["name"]: c for c in json.loads((Path(__file__).parents[1] / "cases.json").read_bytes())}


def cuts(x, y):
    return MDLDiscretizer().fit(np.reshape(x, (-1, 1)), y).cuts_[0].tolist()


def textbook_cuts(rows):
    """Fayyad and Irani's recursion, word for word, on sorted (x, class) pairs."""

    def h(part):
        return -sum(
            n / len(part) * log2(n / len(part)) for n in Counter(c for _, c in part).values()
        )

    def k(part):
        return len({c for _, c in part})

    n = len(rows)
    gaps = [i for i in range(1, n) if rows[i - 1][0] < rows[i][0]]
    if not gaps:
        return []
    after, i = min((round((i * h(rows[:i]) + (n - i) * h(rows[i:])) / n, 11), i) for i in gaps)
    a, b = rows[:i], rows[i:]
    delta = log2(3 ** k(rows) - 2) - (k(rows) * h(rows) - k(a) * h(a) - k(b) * h(b))
    if h(rows) - after <= (log2(n - 1) + delta) / n:
        return []
    return [*textbook_cuts(a), (a[-1][0] + b[0][0]) / 2, *textbook_cuts(b)]


def test_iris_has_wekas_cuts():
    found = MDLDiscretizer().fit(*load_iris(return_X_y=True)).cuts_
    assert_allclose(found, CASES["iris_mdl_cuts"]["recomputed"]["cuts_sklearn_iris"])


@given(st.integers(0, 10**6), st.integers(2, 90), st.integers(2, 5), st.integers(0, 2))
def test_cuts_are_those_of_the_plain_recursion(seed, rows, classes, decimals):
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    x = rng.normal(y, 0.4).round(decimals)
    assert cuts(x, y) == pytest.approx(textbook_cuts(sorted(zip(x, y, strict=True))))


def test_cuts_ignore_the_order_of_tied_rows():
    x, y = np.tile([1, 1, 2, 2], 25), np.tile(list("abbb"), 25)
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(100)
        assert cuts(x[order], y[order]) == [1.5]


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-12, 0), (1e300, 0), (1, 1e12)])
def test_two_values_get_one_cut_between_them(unit, origin):
    x = np.repeat([1, 2], 10) * unit + origin
    assert cuts(x, np.repeat(["a", "b"], 10)) == [
        pytest.approx(1.5 * unit + origin, rel=1e-15, abs=0)
    ]


def test_neighbouring_floats_are_told_apart():
    low = np.nextafter(1, 2)
    X = np.repeat([[low], [np.nextafter(low, 2)]], 10, axis=0)
    y = np.repeat([0, 1], 10)
    assert (MDLDiscretizer().fit_transform(X, y)[:, 0] == y).all()


def test_a_value_on_a_cut_goes_below_it_in_any_units():
    for unit in np.geomspace(1e-9, 1e9, 40):
        model = MDLDiscretizer().fit(
            np.repeat([[5.4], [5.6]], 10, axis=0) * unit, [0] * 10 + [1] * 10
        )
        assert model.transform([[5.5 * unit]]) == 0


def test_missing_has_a_bin_and_categories_pass_through():
    X = pd.DataFrame(
        {"x": [1, 2, np.nan] * 8, "c": ["u", "v", None] * 8, "same": 7, "none": np.nan}
    )
    model = MDLDiscretizer().fit(X, list("aba") * 8)
    assert [c.tolist() for c in model.cuts_] == [[1.5], [], [], []]
    assert model.readable(X[:3]).to_dict("list") == {
        "x": ["≤ 1.5", "> 1.5", "(missing)"],
        "c": ["u", "v", "(missing)"],
        "same": ["any"] * 3,
        "none": ["(missing)"] * 3,
    }
    assert model.transform(X[:3])["x"].tolist() == [0, 1, 2]
