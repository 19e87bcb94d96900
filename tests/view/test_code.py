"""The line that Copy model gives, and the priors that a legend states."""

import numpy as np
import pandas as pd
import pytest

import bayesviz as bv
from bayesviz.view.gallery.threshold_error import threshold_error
from bayesviz.view.scene import scenes_in
from bayesviz.view.scene.code import code_of

LINE = bv.GaussianBayes([0, 2], 1, labels=["well", "ill"])
PLANE = bv.GaussianBayes([[0, 0], [2, 1]], [[1, 0.3], [0.3, 2]], [0.7, 0.3])
SOLID = bv.GaussianBayes([[0, 0, 0], [1, 5, 2]], 1, features=["a", "b", "c"])
MISS = [[0, 1], [10, 0]]


def pasted(drawing):
    return eval(code_of(scenes_in(drawing)), {"bv": bv})


def cuts(scene):
    (boundary,) = [mark for mark in scene.panel().marks if mark.label == "boundary"]
    return [part[0, 0] for part in boundary.parts]


@pytest.mark.parametrize(
    "loss",
    [
        MISS,
        np.array(MISS, dtype=np.float32),
        pd.DataFrame([[0, 10], [1, 0]], index=["ill", "well"], columns=["ill", "well"]),
    ],
)
def test_a_pasted_loss_puts_the_threshold_where_the_formula_has_it(loss):
    assert cuts(pasted(bv.draw(LINE, loss=loss))) == pytest.approx([1 - np.log(10) / 2])


def test_a_pasted_reject_cost_gives_the_same_band():
    half = np.log(0.8 / 0.2) / 2
    scene = pasted(bv.draw(LINE, reject=np.float64(0.2)))
    assert cuts(scene) == pytest.approx([1 - half, 1 + half])
    assert pasted(bv.draw(LINE, reject=0)).reject == 0


def test_the_features_that_were_drawn_are_the_ones_that_are_pasted():
    scene = pasted(bv.draw(SOLID, features="c", loss=MISS))
    assert cuts(scene) == pytest.approx([1 - np.log(10) / 2])
    assert scene.xlabel == "c"


def test_a_plain_model_is_pasted_as_a_model_however_many_panels_there_are():
    for drawing in bv.draw(PLANE), bv.Scene() | bv.draw(PLANE) | bv.draw(PLANE, radii=[]):
        assert repr(pasted(drawing)) == repr(PLANE)


def test_each_panel_keeps_its_own_rule():
    plain, costly = pasted(bv.draw(LINE) | bv.Scene() | bv.draw(LINE, loss=MISS))
    assert cuts(plain) + cuts(costly) == pytest.approx([1, 1 - np.log(10) / 2])


def test_a_rule_that_no_model_gives_offers_nothing():
    assert code_of(threshold_error(LINE, 0, (-3, 5))) == ""
    assert code_of([bv.draw(PLANE.predict, xlim=(0, 1), ylim=(0, 1))]) == ""


def test_a_live_figure_and_an_explorer_offer_the_rule_that_they_show():
    live = bv.live(lambda c: bv.draw(LINE, loss=[[0, 1], [c, 0]]), c=bv.Slider(1, 1, 20))
    live.state.set("c", 10)
    explorer = bv.explore(LINE, annotate=lambda scene, model: bv.draw(model, loss=MISS))
    for figure in live, explorer:
        scene = eval(figure.state.frame()["code"], {"bv": bv})
        assert cuts(scene) == pytest.approx([1 - np.log(10) / 2])


@pytest.mark.parametrize(
    ("priors", "shown"),
    [
        ([0.7, 0.3], ["0.7", "0.3"]),
        ([1 / 3, 2 / 3], ["0.33", "0.67"]),
        ([0.504, 1 - 0.504], ["0.504", "0.496"]),
        ([0.9999, 1 - 0.9999], ["0.9999", "0.0001"]),
        ([299 / 300, 1 / 300], ["0.997", "0.00333"]),
        ([1, 0], ["1", "0"]),
    ],
)
def test_the_legend_states_a_typed_prior_as_it_is(priors, shown):
    labels = [mark.label for mark in bv.draw(LINE.replace(priors=priors)).panel().marks]
    assert [label for label in labels if "prior" in label] == [
        f"well (prior {shown[0]})",
        f"ill (prior {shown[1]})",
    ]


@pytest.mark.parametrize(
    ("priors", "shown"),
    [
        ([0.51, 0.245 - 3e-17, 0.245 + 3e-17], ["0.51", "0.245", "0.245"]),
        ([0.125, 0.5, 0.375], ["0.125", "0.5", "0.375"]),
        ([0.123, 0.877 / 3, 0.877 * 2 / 3], ["0.123", "0.29", "0.58"]),
    ],
)
def test_the_legend_cuts_no_short_prior_whatever_the_others_are(priors, shown):
    marks = bv.draw(bv.GaussianBayes([[0], [1], [2]], 1, priors)).panel().marks
    assert [mark.label for mark in marks if "prior" in mark.label] == [
        f"class {k} (prior {text})" for k, text in enumerate(shown)
    ]
