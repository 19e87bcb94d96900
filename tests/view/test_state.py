"""A figure's state, with no widget: whatever the reader does, it is the model they asked for."""

import random
from functools import cache, partial

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.view.figure.explorer import ExplorerState
from bayesviz.view.figure.live import LiveState

PRESETS = {
    "any": bv.GaussianBayes(
        [[-1.5, -0.5], [1.5, 1 / 3], [0, 1.8]],
        [[[2, 0.5], [0.5, 0.8]], [[0.6, -0.2], [-0.2, 1.4]], [[1.5, 0], [0, 0.4]]],
        [1 / 3, 1 / 7, 11 / 21],
    ),
    "circle": bv.GaussianBayes([[0, 0], [2, 1]], [np.eye(2), 4 * np.eye(2)]),
    "round": bv.GaussianBayes([[0, 0], [2e3, 1e3]], 2e6, labels=["it's", "晴"]),
    "thin": bv.GaussianBayes([[0, 0], [1, 1e-3]], [[1, 0.9999e-3], [0.9999e-3, 1e-6]]),
}


def parameters(model):
    """What each slider stands for, for every class, worked out afresh."""
    sigma = np.sqrt([np.diag(covariance) for covariance in model.covariances])
    return {
        "prior": model.priors,
        "rho": model.covariances[:, 0, 1] / sigma.prod(axis=1),
        **{f"mean {n + 1}": model.means[:, n] for n in range(2)},
        **{f"sigma {n + 1}": sigma[:, n] for n in range(2)},
    }


def same(a, b):
    return all((getattr(a, n) == getattr(b, n)).all() for n in ("means", "covariances", "priors"))


def assert_only_its_own_changed(before, state, name, value):
    k, case = state.controls["class"].value, state.controls["case"].value + 1
    expected, after = {n: v.copy() for n, v in parameters(before).items()}, parameters(state.model)
    shared = case < 3 and name.split()[0] in ("sigma", "rho")
    expected[name][slice(None) if shared else k] = value
    if (case, name) == (1, "sigma 1"):
        expected["sigma 2"] = expected[name]
    if name == "prior":  # the others share the rest
        assert after["prior"][k] == pytest.approx(value)
        expected["prior"] = after["prior"]
    for key, values in expected.items():
        assert after[key] == pytest.approx(values, rel=1e-9, abs=1e-12), key


@pytest.mark.parametrize("seed", range(12))
def test_a_random_walk(seed):
    dice, preset = random.Random(seed), PRESETS["any"]
    state = ExplorerState(preset, presets=PRESETS)
    for _ in range(60):
        before, window = state.model, state.window
        name = dice.choice([*state.controls, *state.controls, *state.handles])
        control = state.controls.get(name)
        if name in state.handles and (not control or dice.random() < 0.5):
            state.drag_across(name, *(dice.choice([0, 1, dice.random()]) for _ in "xy"))
            assert (state.model.priors == before.priors).all()
            kept = "covariances" if name.startswith("mean") else "means"
            assert (getattr(state.model, kept) == getattr(before, kept)).all()
        elif control.kind == "slider":
            value = dice.choice([control.min, control.max, dice.uniform(control.min, control.max)])
            state.set(name, value)
            if control.disabled:
                assert same(state.model, before)
            else:
                assert_only_its_own_changed(before, state, name, value)
        else:
            state.set(name, dice.randrange(len(control.options) or 1))
        if name == "preset":
            preset = list(PRESETS.values())[state.controls["preset"].value]
        if name in ("preset", "reset"):
            assert same(state.model, preset)
        elif name in ("fit view", "class"):
            assert same(state.model, before)
        if name not in ("preset", "reset", "fit view"):
            assert state.window == window

        assert state.error == ""
        k, controls = state.controls["class"].value, state.controls
        for key, values in parameters(state.model).items():
            assert controls[key].value == pytest.approx(values[k], rel=1e-14)
            assert controls[key].min <= controls[key].value <= controls[key].max
        assert state.model.case <= controls["case"].value + 1
        copied = eval(state.code, {"bv": bv})
        assert same(copied, state.model)
        assert copied.labels == state.model.labels


@pytest.mark.parametrize("name", ["prior", "sigma 1", "sigma 2", "rho", "mean 1"])
@pytest.mark.parametrize("preset", ["any", "circle"])
def test_the_way_by_which_a_slider_came_leaves_no_trace(preset, name):
    dice = random.Random(name)
    start, wandering = ExplorerState(PRESETS[preset]), ExplorerState(PRESETS[preset])
    for state in start, wandering:
        state.set("rho", 0.6)
        state.drag("mean 1", (1, 1))
    slider = start.controls[name]
    for _ in range(25):
        value = slider.stop(dice.randint(0, slider.nearest_stop(slider.max)))
        (direct := start.copy()).set(name, value)
        wandering.set(name, value)
        assert wandering.view() == direct.view()


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state.drag("mean 1", (3, 2)),
        lambda state: state.set("sigma 1", 0.5),
        lambda state: state.set("class", 1),
        lambda state: state.set("add class"),
        lambda state: state.load(PRESETS["circle"]),
        lambda state: state.restore(ExplorerState(PRESETS["circle"]).snapshot()),
    ],
)
def test_a_slider_keeps_what_was_changed_between_two_of_its_moves(change):
    state = ExplorerState(PRESETS["any"])
    state.set("mean 2", 1)
    change(state)
    before = state.model
    state.set("mean 2", 0.5)
    assert_only_its_own_changed(before, state, "mean 2", 0.5)


def test_two_classes_of_prior_zero_are_not_called_identical():
    state = ExplorerState(PRESETS["any"])
    state.set("prior", 1)
    assert state.readouts()[2].startswith("class 1 | class 2: no boundary, as both have prior 0")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("nose", 1, "no control"), ("prior", np.nan, "finite"), ("case", 3, "no option")],
)
def test_a_bad_event_changes_nothing(name, value, message):
    state = ExplorerState(PRESETS["any"])
    with pytest.raises(ValueError, match=message):
        state.set(name, value)
    assert same(state.model, PRESETS["any"])


NOTEBOOK = """
means = 1
def helper(): return [means for _ in "a"][0]
cached, bound = cache(lambda a: means), partial(lambda a: helper(), 0)
def direct(a): return bv.Scene().note(means)
def indirect(a): return bv.Scene().note(max(helper(), cached(a), bound()))
def early(a): return bv.Scene().note(defined_later if a else 1)
"""


@pytest.mark.parametrize("function", ["direct", "indirect", "early"])
def test_a_later_cell_does_not_change_a_figure(function):
    exec(NOTEBOOK, notebook := {"bv": bv, "cache": cache, "partial": partial})
    state = LiveState(notebook[function], {"a": bv.Slider(0, 0, 1)})
    exec("means = 2; defined_later = 1\ndef helper(): return 3", notebook)
    state.set("a", 1)
    assert (state.error, state.panels[0].notes) == ("", ["1"])


def test_a_name_that_is_declared_global_stays_shared():
    exec("n = 0\ndef f(a):\n global n\n n += 1\n return bv.Scene()", notebook := {"bv": bv})
    LiveState(notebook["f"], {"a": False}).set("a", True)
    assert notebook["n"] == 2
