"""The pictures of lessons 08 and 10 show the numbers that they claim to."""

import numpy as np
import pandas as pd
import pytest

import bayesviz as bv
from bayesviz.view.gallery.accuracy import correlation_picture, ranking_picture, table_picture
from bayesviz.view.gallery.networks import cut_picture, gains_and_prices, tree_picture


def marks(scene, kind):
    return [mark for mark in scene.panel().marks if mark.kind == kind]


def test_a_clean_cut_saves_the_whole_entropy():
    places, gains, prices = gains_and_prices([1] * 10 + [2] * 10, ["a"] * 10 + ["b"] * 10)
    assert places.tolist() == [1.5]
    assert gains == pytest.approx([20 * np.log(2)])
    assert prices == pytest.approx([np.log(19 * 7 / 4)])


def test_the_best_cut_pays_just_when_the_discretiser_keeps_it():
    rng, outcomes = np.random.default_rng(0), set()
    for shift in np.linspace(0, 2, 40):
        y = rng.integers(3, size=40)
        x = (shift * y + rng.normal(size=40)).round(1)
        places, gains, prices = gains_and_prices(x, y)
        best = gains.argmax()
        (cuts,) = bv.MDLDiscretizer().fit(x[:, None], y).cuts_
        pays = gains[best] > prices[best]
        assert pays == np.isclose(cuts, places[best]).any() == bool(len(cuts))
        outcomes.add(bool(pays))
    assert outcomes == {True, False}


def test_a_constant_feature_has_no_cut_to_draw():
    _, bargain = cut_picture([1, 1], ["a", "b"], ["a", "b"], (0, 2), "x")
    assert bargain.notes == ["Cuts kept: none"]


@pytest.mark.parametrize("links", [0, 2, 5])
def test_the_tree_grows_by_one_arrow_a_link(links):
    model = bv.TAN().fit(*bv.load_dataset("penguins"))
    scene = tree_picture(model, links)
    assert len(marks(scene, "arrow")) == links
    assert len(marks(scene, "area")) == 15


def test_a_bar_is_one_binomial_standard_error():
    scene = ranking_picture({"only": 80}, baseline=70, rows=100)
    (bar,) = (mark for mark in marks(scene, "curve") if mark.color == "accent")
    assert bar.parts[0][:, 0] == pytest.approx([76, 84])


def test_gaps_are_matched_by_name_and_judged_against_their_own_margin():
    ours = pd.Series({"a": 70, "b": 90, "c": 80})
    paper = pd.Series({"c": 83, "b": 88, "a": 80})
    both, apart = table_picture(ours, paper, pd.Series({"a": 6, "b": 1, "c": 4}))
    assert both.notes == ["Mean: ours 80.0%, the paper's 83.7%"]
    assert [note.rpartition(": ")[2] for note in apart.notes] == ["a", "b"]


def test_the_markers_stand_on_the_error_curves_at_the_chosen_correlation():
    errors = pd.DataFrame({"a": [0.2, 0.1], "b": [0.15, 0.05], "c": [0.1, 0.02]}, index=[0, 0.5])
    _, curves = correlation_picture([[0, 1], [1, 0]], ["x", "y"], errors, 0.5)
    places = np.concatenate([mark.parts[0] for mark in marks(curves, "points")])
    assert places == pytest.approx(np.array([[0.5, 10], [0.5, 5], [0.5, 2]]))


def test_a_tree_with_fewer_links_than_were_asked_for_says_so():
    model = bv.TAN().fit([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], [0, 1, 1, 0])
    complete = "The tree is complete, and has only 1 of the 2 links."
    assert complete in tree_picture(model, 2).notes
    assert len(tree_picture(model, 1).notes) == len(tree_picture(model, 2).notes) - 1
