import asyncio
import json
import sys
import threading

import ipywidgets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesviz as bv

MODEL = bv.GaussianBayes(
    [[0, 0], [3, 1], [0, 3]], [np.diag([4, 1]), np.eye(2), [[1, 0.5], [0.5, 1]]], [0.5, 0.3, 0.2]
)


def frame(figure):
    return json.loads(figure.front_end.view)


def notes(figure):
    readouts = json.loads(figure.front_end.readouts or '{"lines": []}')["lines"]
    return [text for _, _, text in frame(figure)["notes"]] + readouts


def from_the_browser(figure, *event, serial=1):
    async def in_a_kernel():
        message = {"sender": "page", "events": [[serial, *event]]}
        figure.front_end._handle_custom_msg(message, [])

    asyncio.run(in_a_kernel())


def test_a_move_sends_one_frame_and_touches_no_other_control():
    explorer, changes = bv.explore(MODEL), []
    for widget in [explorer, explorer.front_end, *explorer.controls.values()]:
        widget.observe(lambda change: changes.append(change.name), widget.keys)
    explorer.controls["prior"].value = 0.75
    assert sorted(changes) == ["readouts", "value", "view"]
    assert explorer.model.priors == pytest.approx([0.75, 0.15, 0.1])


def test_the_first_slider_is_a_prior_and_the_others_return_from_zero():
    explorer = bv.explore(MODEL)
    slider = next(w for w in explorer.controls.values() if isinstance(w, ipywidgets.FloatSlider))
    slider.value = 1
    assert explorer.model.priors.tolist() == [1, 0, 0]
    slider.value = 0.5
    assert explorer.model.priors == pytest.approx(MODEL.priors)


def test_handles_and_sliders_keep_in_step_on_still_axes():
    explorer = bv.explore(MODEL)
    window = explorer.state.panels[0].window
    explorer.drag("mean 1", (4, -1))
    assert [explorer.controls[n].value for n in ("class", "mean 1", "mean 2")] == pytest.approx(
        [1, 4, -1]
    )
    explorer.drag("axis 0 0", np.array([4, 4]) / np.sqrt(2))  # turn diag(4, 1) by 45°
    assert explorer.model.covariances[0] == pytest.approx(np.array([[2.5, 1.5], [1.5, 2.5]]))
    assert explorer.controls["rho"].value == pytest.approx(0.6)
    assert explorer.state.panels[0].window == window


def test_cases_pool_the_covariances_and_give_them_back():
    explorer = bv.explore(MODEL)
    explorer.controls["case"].value = 2
    assert explorer.model.covariances[2] == pytest.approx(np.array([[2.5, 0.1], [0.1, 1]]))
    explorer.controls["case"].value = 1
    assert explorer.model.covariances[0] == pytest.approx(1.75 * np.eye(2))
    explorer.controls["case"].value = 3
    assert (explorer.model.covariances == MODEL.covariances).all()


def test_classes_come_and_go_and_keep_their_looks():
    explorer = bv.explore(MODEL)
    explorer.controls["remove class"].click()
    assert explorer.model.labels == (1, 2)
    assert {"mean 1", "mean 2"} <= explorer.state.handles.keys()
    for _ in range(12):
        explorer.controls["add class"].click()
    assert sorted(explorer.model.labels) == list(range(10))
    explorer.controls["reset"].click()
    assert repr(explorer.model) == repr(MODEL)


def test_readouts():
    explorer = bv.explore(bv.GaussianBayes([[0, 0], [2, 0]], 1))
    explorer.drag("probe", (0, 0))
    assert notes(explorer) == [
        "Boundary: line, −2x₁ + 2 = 0",
        "Posteriors at the probe (0, 0): class 0 0.881, class 1 0.119",
        "Bayes error: 15.9%",
    ]


def test_an_empty_boundary_names_the_winner():
    model = bv.GaussianBayes([[0, 0], [0.5, 0]], [np.eye(2), 4 * np.eye(2)], [0.1, 0.9])
    assert notes(bv.explore(model))[0] == "Boundary: empty, as class 1 always wins"


def test_choosing_features_and_presets():
    X, y = bv.load_dataset("iris")
    model = bv.GaussianBayes.fit(X, y)
    shared = bv.GaussianBayes.fit(X, y, "shared")
    explorer = bv.explore(model, X, y, presets={"full": model, "shared": shared})
    explorer.controls["up"].value = 3
    assert explorer.model.features == (X.columns[0], X.columns[3])
    explorer.controls["across"].value = 3
    assert explorer.model.features == (X.columns[3], X.columns[0])
    explorer.controls["preset"].value = shared
    assert explorer.controls["case"].value == explorer.model.case == 2


@given(
    st.sampled_from([MODEL, MODEL.marginal(0), MODEL.transformed(np.diag([1e-3, 1e6]))]),
    st.lists(
        st.tuples(st.integers(0, 99), st.sampled_from([0, 1, 0.5, 0.31])), min_size=8, max_size=8
    ),
)
def test_any_sequence_of_extremes_leaves_a_valid_figure(model, moves):
    explorer = bv.explore(model)
    for serial, (pick, fraction) in enumerate(moves, 1):
        targets = [*explorer.controls.values(), *explorer.state.handles]
        target = targets[pick % len(targets)]
        if isinstance(target, str):
            from_the_browser(explorer, "drag", target, fraction, pick % 2, serial=serial)
        elif isinstance(target, ipywidgets.Button):
            target.click()
        elif isinstance(target, ipywidgets.FloatSlider):
            target.value = target.min + fraction * (target.max - target.min)
        else:
            target.index = round(fraction * (len(target.options) - 1))
        assert explorer.error == ""
        assert explorer.model.case <= explorer.controls["case"].value


def test_an_error_shows_in_the_figure_until_the_next_move():
    figure = bv.live(lambda v: bv.draw(bv.GaussianBayes([0], v)), v=bv.Slider(1, -1, 2))
    figure.controls["v"].value = -1
    assert frame(figure)["error"].startswith("ValueError")
    figure.controls["v"].value = 2
    assert frame(figure)["error"] == ""
    assert "return scene" in bv.live(lambda: None).error


def test_axes_hold_under_a_slider_and_refit_for_a_choice():
    figure = bv.live(
        lambda a, b: bv.Scene().curve([0, a * b], [0, 1]), a=bv.Slider(1, 1, 9), b=[1, 10]
    )
    figure.controls["a"].value = 2
    assert figure.state.panels[0].window.x == pytest.approx((-0.05, 1.05))
    figure.controls["b"].value = 10
    assert figure.state.panels[0].window.x == pytest.approx((-1, 21))


def test_sliders_give_clean_values():
    sliders = {"n": bv.Slider(10, 1, 1000, 1, log=True), "c": bv.Slider(0.1, 0.01, 1, log=True)}
    figure = bv.live(lambda **_: bv.Scene(), **sliders, rho=bv.Slider(0, -1, 1))
    figure.controls["n"].value, figure.controls["rho"].value = 31.6, 0.1 + 0.2
    assert figure.values == {"n": 32, "c": 0.1, "rho": 0.3}


def test_a_log_slider_starts_on_one_of_its_steps():
    slider = bv.live(lambda c: bv.Scene(), c=bv.Slider(1, 0.1, 100, log=True)).controls["c"]
    assert 1 / slider.step == pytest.approx(67)


def test_one_output_holds_the_widget_and_its_still():
    data, _ = bv.explore(MODEL)._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= data.keys()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bv.Slider(0, 1, 0.5), "value, min, max"),
        (lambda: bv.Slider(1, 0, 2, log=True), "positive min"),
        (lambda: bv.live(print, a=3), "a=3 is no control"),
        (lambda: bv.explore(MODEL, controls=["prior"]), "priors"),
        (lambda: bv.explore(MODEL).drag("nose", (0, 0)), "mean 0"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("choices", [[None, 0.3], {"None": None, "0.3": 0.3}])
def test_none_is_a_choice_like_any_other(choices):
    figure = bv.live(lambda cost: bv.Scene().note(repr(cost)), cost=choices)
    menu = figure.controls["cost"]
    for index, shown in (0, "None"), (1, "0.3"), (0, "None"):
        menu.index = index
        assert (menu.index, menu.label, notes(figure)) == (index, shown, [shown])


def test_an_array_is_a_choice_like_any_other():
    figure = bv.live(lambda a: bv.Scene().note(a.sum()), a={"one": np.ones(2), "two": np.ones(3)})
    figure.controls["a"].label = "two"
    assert notes(figure) == ["3.0"]


def test_no_change_is_lost_when_two_threads_make_one():
    drawing, go_on = threading.Event(), threading.Event()

    def slow(a, b):
        if (a, b) == (1, 0):
            drawing.set()
            go_on.wait()
        return bv.Scene().note(f"{a} {b}")

    figure = bv.live(slow, a=bv.Slider(0, 0, 5, 1), b=bv.Slider(0, 0, 5, 1))
    first, second = (
        threading.Thread(target=figure.controls[name].set_trait, args=("value", value))
        for name, value in [("a", 1), ("b", 2)]
    )
    first.start()
    drawing.wait()
    second.start()
    while figure.controls["b"].value != 2:
        second.join(0.01)
    go_on.set()
    first.join()
    second.join()
    assert notes(figure) == ["1 2"]
    assert [widget.value for widget in figure.controls.values()] == [1, 2]


def test_code_may_bring_its_own_widget_and_change_one_of_ours():
    text = ipywidgets.Text("a")
    figure = bv.live(lambda **_: bv.Scene(), n=bv.Slider(0, 0, 1), text=text, pick=[("one", 1)])
    figure.controls["n"].max = 10
    figure.controls["pick"].options = {"one": 1, "two": 2}
    text.value, figure.controls["n"].value, figure.controls["pick"].value = "b", 7, 2
    assert figure.values == {"n": 7, "text": "b", "pick": 2}
    assert list(figure.controls) == ["n", "text", "pick"]


def test_a_preset_may_have_other_classes():
    one = bv.GaussianBayes([[0, 0]], 1)
    explorer = bv.explore(one, presets={"one": one, "three": MODEL})
    explorer.controls["preset"].label = "three"
    explorer.controls["class"].value = 2
    assert explorer.controls["prior"].value == 0.2
    explorer.controls["preset"].label = "one"
    assert "prior" not in explorer.controls


def test_code_observes_and_links_what_the_reader_moves():
    figure = bv.live(lambda a, b: bv.Scene().note(f"{a} {b}"), a=bv.Slider(0, 0, 9, 1), b=[0, 4, 8])
    outside, seen = ipywidgets.IntSlider(), []
    ipywidgets.link((figure.controls["a"], "value"), (outside, "value"))
    ipywidgets.dlink((figure.controls["a"], "value"), (figure.controls["b"], "value"))
    figure.controls["a"].observe(lambda change: seen.append(figure.values["a"]), "value")
    from_the_browser(figure, "set", "a", 4)
    assert (outside.value, seen, notes(figure)) == (4, [4], ["4 4"])
    outside.value = 8
    assert [control["value"] for control in frame(figure)["controls"].values()] == [8, 2]


def test_an_observer_may_overrule_the_reader():
    figure = bv.live(lambda a: bv.Scene().note(a), a=bv.Slider(0, 0, 9, 1))
    slider = figure.controls["a"]
    slider.observe(lambda change: slider.set_trait("value", min(change.new, 5)), "value")
    from_the_browser(figure, "set", "a", 7)
    assert (figure.values, slider.value, notes(figure)) == ({"a": 5}, 5, ["5"])


def test_what_code_does_to_a_control_reaches_the_page():
    figure = bv.live(lambda **_: bv.Scene(), a=bv.Slider(1, 0, 2), pick=["x", "y"])
    slider = figure.controls["a"]
    slider.max, slider.description, slider.disabled = 5, "wide", True
    figure.controls["pick"].options = ["z"]
    a, pick = frame(figure)["controls"].values()
    assert (a["max"], a["label"], a["disabled"], pick["options"]) == (5, "wide", True, ["z"])
    assert figure.values == {"a": 1, "pick": "z"}


def test_a_slider_that_snaps_shows_the_step_that_it_took():
    figure = bv.live(lambda d: bv.Scene().note(d), d=bv.Slider(20, 4, 40, 4, snap=True))
    for asked, taken in (9, 8), (7, 8), (11, 12), (99, 40):
        figure.controls["d"].value = asked
        assert (figure.controls["d"].value, notes(figure)) == (taken, [str(taken)])


def test_on_colab_a_sleeping_figure_names_colab_s_menu(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", object())
    assert "choose Runtime ▸ Run all to wake" in bv.explore(MODEL).front_end.words["waiting"]
