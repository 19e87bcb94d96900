"""A reader does things at random, on a network that delays, reorders and loses messages."""

import random

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.view.figure.explorer import ExplorerState

pytestmark = pytest.mark.browser

PRESETS = {
    "any": bv.GaussianBayes(
        [[-1.5, -0.5], [1.5, 1 / 3], [0, 1.8]],
        [[[2, 0.5], [0.5, 0.8]], [[0.6, -0.2], [-0.2, 1.4]], [[1.5, 0], [0, 0.4]]],
    ),
    "circle": bv.GaussianBayes([[0, 0], [2, 0]], [np.eye(2), 4 * np.eye(2)]),
}
SLIDE = """(track, fraction) => {
    track.value = +track.min + fraction * (track.max - track.min);
    track.dispatchEvent(new Event("input"));
}"""


def after(state, kind, name, *values):
    """The state after an event, with no feed and nothing drawn ahead."""
    state = state.copy()
    if kind == "drag":
        state.drag_across(name, *values)
    elif kind == "set" and name in state.controls:
        state.set(name, *values)
    return state


def act(page, dice, favourite):
    """One thing that a reader might do, and most often with the same slider."""
    sliders = page.locator("[type=range]:enabled")
    slider, luck = sliders.nth(favourite % sliders.count()), dice.random()
    if luck < 0.45:
        slider.evaluate(SLIDE, dice.gauss(0.4, 0.1))
    elif luck < 0.8:
        slider.dispatch_event("keydown", {"key": dice.choice(["ArrowLeft", "ArrowRight"])})
    elif luck < 0.86:
        slider.dispatch_event(dice.choice(["pointermove", "blur"]), {"bubbles": True})
    elif luck < 0.92:
        handles = page.locator(".bv-handle")
        handle = handles.nth(dice.randrange(handles.count()))
        handle.dispatch_event("keydown", {"key": "ArrowUp", "shiftKey": True})
    elif luck < 0.96:
        page.locator("select").nth(dice.randrange(2)).select_option(index=dice.randrange(2))
    else:
        others = page.locator(".bv-controls :is(button, [type=radio]):enabled")
        others.nth(dice.randrange(others.count())).dispatch_event("click")


class Walk:
    def __init__(self, stage, dice):
        self.stage, self.dice = stage, dice
        self.events = {}  # all that the reader did, by serial number
        self.before = {}  # the state before each event that reached Python
        self.seen = []  # each new picture, with the move that it answered at once, if it did
        self.last = stage.painted()

    def look(self, move=None):
        if self.last != (picture := self.stage.painted()):
            self.seen.append((move, picture))
        self.last = picture

    def deliver_to_python(self, index):
        state = self.stage.feed.state.copy()
        for serial, *event in self.stage.to_python[index]["events"]:
            if serial > max(self.before, default=0):
                self.before[serial], state = state, after(state, *event)
        self.stage.deliver_to_python(index)

    def step(self, favourite):
        stage, dice, luck = self.stage, self.dice, self.dice.random()
        if luck < 0.25:
            act(stage.page, dice, favourite)
            for event in stage.page.evaluate("figure.outbox.events"):
                self.events[event["serial"]] = [event["kind"], event["name"], *event["values"]]
            self.look(max(self.events, default=None))
        elif luck < 0.45 and stage.to_python:
            if dice.random() < 0.1:
                stage.to_python.pop(0)
            else:
                self.deliver_to_python(dice.randrange(len(stage.to_python)))
        elif luck < 0.6:
            stage.work(dice.randrange(30))
        elif luck < 0.85:
            for _ in range(min(4, len(stage.to_page))):
                stage.deliver_to_page(dice.randrange(len(stage.to_page)))
                self.look()
        else:
            stage.wait(dice.choice([5, 50, 200]))

    def let_the_rest_arrive(self):
        """One more event repeats any that were lost."""
        self.stage.page.locator('[data-name="probe"]').dispatch_event("keydown", {"key": "ArrowUp"})
        self.stage.wait(3100)
        while self.stage.to_python:
            self.deliver_to_python(0)
        self.stage.settle(turns=len(self.stage.tasks))

    def check_what_was_seen(self):
        expected, reached = {}, 0
        for serial, event in sorted(self.events.items()):
            # A later move of the same slider may have gone to Python in this one's place.
            before = self.before[min(s for s in self.before if s >= serial)]
            expected[serial] = self.stage.drawn(after(before, *event))
        for move, picture in self.seen:
            fitting = [s for s, frame in expected.items() if s >= reached and picture == frame]
            assert fitting, "This frame is stale, or is none of Python's"
            assert move is None or move in fitting
            reached = move or fitting[0]


@pytest.mark.parametrize("seed", range(4))
def test_only_python_s_frames_are_painted_and_never_an_older_one(stage, seed):
    dice, state = random.Random(seed), ExplorerState(PRESETS["any"], presets=PRESETS)
    stage.show(state)
    painted_ahead = 0
    for favourite in dice.sample(range(6), 3):
        walk = Walk(stage, dice)
        for _ in range(200):
            walk.step(favourite)
        walk.let_the_rest_arrive()
        walk.check_what_was_seen()
        assert stage.painted() == stage.drawn(state)
        assert stage.page.locator(".bv-readouts > div").all_text_contents() == state.readouts()
        painted_ahead += sum(move is not None for move, _ in walk.seen)

        stage.page.locator("[type=range]").first.dispatch_event("pointermove", {"bubbles": True})
        stage.settle(turns=20)
        with stage.feed.changing():  # as a cell might, while frames are being drawn ahead
            state.set("mean 2", dice.random())
        stage.settle(turns=0)
    assert painted_ahead >= 5, "The walk must try frames that were drawn ahead"
