"""Frames drawn ahead, with a list in place of the browser and another for the event loop."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.view.figure import ahead
from bayesviz.view.figure.explorer import ExplorerState
from bayesviz.view.figure.feed import Feed
from bayesviz.view.figure.live import LiveState

MODEL = bv.GaussianBayes([[0, 0], [3, 1], [0, 3]], [np.diag([4, 1]), np.eye(2), np.eye(2)])


class Host:
    def __init__(self, state):
        self.posted, self.tasks, self.serial, self.busy = [], [], 0, False
        self.pauses = []
        self.feed = Feed(state, self.post, lambda: self.busy)

    def post(self, kind, text):
        self.posted.append((kind, json.loads(text)))

    def tell(self, *event):
        self.serial += 1
        message = {"sender": "page", "events": [[self.serial, *event]]}
        self.feed.receive(message, self.later)

    def later(self, pause, task):
        self.pauses.append(pause)
        self.tasks.append(task)

    def idle(self, turns=1000):
        for _ in range(turns):
            if self.tasks:
                self.tasks.pop(0)()

    def all(self, kind):
        return [message for posted, message in self.posted if posted == kind]

    def drawn(self):
        """Each position's view, rebuilt as a browser would."""
        base = self.all("ahead")[0]["base"]
        return {v: changed(base, c) for batch in self.all("ahead") for v, c in batch["changes"]}


def changed(old, changes):
    if isinstance(changes, list):
        return changes[0]
    new = old.copy()
    for key, change in changes.items():
        key = int(key) if isinstance(old, list) else key
        new[key] = changed(old[key], change)
    return new


def counting(slider=None, on_call=lambda: None):
    """A host whose function lists the values that it is called with."""
    calls = []

    def function(a, b):
        calls.append(a)
        on_call()
        return bv.Scene().note(f"{a} {b}")

    controls = {"a": slider or bv.Slider(5, 0, 9, 1), "b": bv.Slider(0, 0, 9, 1)}
    host = Host(LiveState(function, controls).draw_ahead())
    calls.clear()
    return host, calls


@pytest.fixture(autouse=True)
def queue(monkeypatch):
    """The seconds spent waiting for a processor: none, however busy the tests' machine is."""
    waited = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(ahead, "seconds_in_the_queue", lambda: waited.seconds)
    return waited


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(ahead, "time", SimpleNamespace(perf_counter=lambda: now.seconds))
    return now


def test_every_position_is_drawn_nearest_first_and_the_state_stays():
    host, calls = counting()
    host.tell("point", "a", 0)
    host.idle()
    assert [abs(a - 5) for a in calls] == [0, 1, 1, 2, 2, 3, 3, 4, 4, 5]
    assert {a: view["notes"][0][2] for a, view in host.drawn().items()} == {
        a: f"{a} 0" for a in range(10)
    }
    assert (host.feed.state.values, host.tasks) == ({"a": 5, "b": 0}, [])


@pytest.mark.parametrize("name", ["prior", "rho", "sigma 1"])
def test_a_move_gives_the_very_view_that_was_drawn_by_whatever_way_it_came(name):
    host = Host(ExplorerState(MODEL))
    host.tell("point", name, 0)
    host.idle(30)
    drawn = host.drawn()
    for value in np.random.default_rng(0).choice([*drawn], 8).tolist():
        host.tell("set", name, host.feed.state.controls[name].max)
        host.tell("set", name, value)
        assert drawn[value].items() <= host.all("view")[-1].items()
        assert host.feed.state.controls[name].value == pytest.approx(value, abs=1e-12)


def test_a_user_s_function_is_called_only_for_real_moves_unless_they_ask():
    calls = []
    live = LiveState(lambda a: calls.append(a) or bv.Scene(), {"a": bv.Slider(5, 0, 9, 1)})
    explorer = ExplorerState(MODEL, annotate=lambda _, model: calls.append(model.priors[0]))
    for state, name, value in (live, "a", 7), (explorer, "prior", 0.5):
        calls.clear()
        (host := Host(state)).tell("point", name, 0)
        host.tell("set", name, value)
        host.idle()
        assert (calls, host.all("ahead")) == ([value], [])


def test_drawing_turns_to_where_the_hand_has_gone():
    host, calls = counting(bv.Slider(50, 0, 99, 1))
    host.tell("point", "a", 0)
    host.idle(3)
    host.tell("set", "a", 90)
    calls.clear()
    host.idle(8)
    assert calls
    assert all(85 < a < 95 for a in calls)


def test_it_pauses_for_a_cell_and_when_the_reader_turns_away_and_then_goes_on():
    host, calls = counting()
    host.tell("point", "a", 0)
    host.idle(3)
    host.busy = True
    host.idle()
    assert len(calls) == 3
    host.busy = False
    host.idle(1)
    host.tell("point", None, 0)
    host.idle()
    assert (len(calls), host.tasks) == (4, [])
    host.tell("point", "a", host.all("view")[-1]["ahead"]["number"])
    host.idle()
    assert sorted(calls) == list(range(10))


def set_by_code(host):
    with host.feed.changing():
        host.feed.state.set("b", 1)


@pytest.mark.parametrize(
    "change", [lambda host: host.tell("set", "b", 1), set_by_code, lambda h: h.feed.forget_ahead()]
)
def test_any_other_change_withdraws_the_frames_and_nothing_starts_them_again(change):
    host, calls = counting()
    host.tell("point", "a", 0)
    host.idle(3)
    change(host)
    calls.clear()
    host.idle()
    assert (host.all("view")[-1]["ahead"], calls) == (None, [])


@pytest.mark.parametrize(("seconds", "frames"), [(0, 300), (0.125, 33), (0.4, 2), (5, 1)])
def test_a_slider_has_a_bound_on_frames_and_on_time(clock, seconds, frames):
    def take_time():
        clock.seconds += seconds

    host, calls = counting(bv.Slider(500, 0, 10**9, 1), take_time)
    host.tell("point", "a", 0)
    host.idle()
    assert (len(calls), len(host.drawn()), host.tasks) == (frames, frames, [])
    assert max(abs(a - 500) for a in calls) <= frames / 2


def test_a_slider_has_a_bound_on_bytes_even_if_its_frames_are_quick(clock):
    state = LiveState(lambda a: bv.Scene().note(str(a) * 100_000), {"a": bv.Slider(0, 0, 99, 1)})
    (host := Host(state.draw_ahead())).tell("point", "a", 0)
    host.idle()
    assert 3e6 < len(json.dumps(host.all("ahead"))) < 5e6


@pytest.mark.parametrize(("queueing", "fewest", "most"), [(0.0004, 100, 100), (0.005, 10, 30)])
def test_on_a_crowded_machine_it_rests_and_draws_only_the_nearest(
    clock, queue, queueing, fewest, most
):
    def take_time():
        clock.seconds += 0.005 + queueing
        queue.seconds += queueing

    host, calls = counting(bv.Slider(50, 0, 99, 1), take_time)
    host.tell("point", "a", 0)
    host.idle()
    assert fewest <= len(calls) == len(host.drawn()) <= most
    assert (sum(host.pauses) > 3) == (most < 100)


def test_events_that_come_twice_or_late_are_taken_once():
    host = Host(ExplorerState(MODEL))
    events = [[1, "set", "add class", None], [2, "set", "prior", 0.1], [3, "set", "prior", 0.7]]
    for count in 1, 3, 2, 3:
        host.feed.receive({"sender": "page", "events": events[:count]}, lambda *_: None)
    assert host.feed.state.model.priors == pytest.approx([0.1, 0.1, 0.1, 0.7])
