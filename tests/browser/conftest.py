import itertools
import json
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest
from lab_driver import chromium, running_lab

from bayesviz.view import browser as front_end
from bayesviz.view.figure import ahead, feed
from bayesviz.view.figure.feed import Feed
from bayesviz.view.figure.words import words

PAINTED = """() => [
    [...document.querySelectorAll("[role=img] :is(path, text), .bv-legend :is(path, span span)")]
        .map((node) => node.getAttribute("d") ?? node.textContent),
    [...document.querySelectorAll(".bv-number")].map((box) => Number(box.value)),
]"""


@pytest.fixture(scope="module")
def lab():
    with running_lab() as running:
        yield running


@dataclass
class Stage:
    """A page whose clock stands still, a feed, and the messages on their way between the two."""

    page: object
    feed: Feed = None
    to_python: list = field(default_factory=list)
    to_page: list = field(default_factory=list)
    tasks: list = field(default_factory=list)

    def show(self, state):
        self.feed = Feed(state, lambda *message: self.to_page.append(message))
        with self.feed.changing():
            pass
        self.settle()
        return self

    def wait(self, milliseconds):
        self.page.clock.run_for(milliseconds)
        self.to_python += self.page.evaluate("sent.splice(0)")

    def deliver_to_python(self, index=0):
        self.feed.receive(self.to_python.pop(index), lambda _, task: self.tasks.append(task))

    def deliver_to_page(self, index=0):
        receive = "([kind, text]) => figure.receive(kind, JSON.parse(text))"
        self.page.evaluate(receive, list(self.to_page.pop(index)))

    def work(self, turns):
        for _ in range(turns):
            if self.tasks:
                self.tasks.pop(0)()

    def settle(self, turns=400):
        self.wait(200)
        while self.to_python or self.to_page:
            while self.to_python:
                self.deliver_to_python()
            self.work(turns)
            while self.to_page:
                self.deliver_to_page()
            self.wait(200)

    def painted(self):
        return self.page.evaluate(PAINTED)

    @staticmethod
    def drawn(state):
        """What `painted` should find, from a state alone."""

        def leaves(elements):
            for _, attributes, content in elements:
                if isinstance(content, list):
                    yield from leaves(content)
                else:
                    yield attributes.get("d", content)

        frame = state.frame()
        elements = [element for panel in frame["panels"] for element in panel["elements"]]
        values = [control.value for control in state.controls.values() if control.kind == "slider"]
        return [
            list(leaves(elements + frame["legend"])),
            pytest.approx(values, rel=6e-4, abs=1e-12),
        ]

    def type(self, label, text):
        box = self.page.get_by_label(f"{label}, as a number")
        box.fill(text)
        box.press("Enter")
        self.settle()

    def knob(self, name):
        box = self.page.locator(f'[data-name="{name}"] .bv-reach').bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def drag(self, start, by):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*(start + by), steps=3)
        self.page.mouse.up()
        self.settle()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def stage(browser, monkeypatch):
    """The front end on a bare page, with the test as its network."""
    # Messages are batched and spaced by the clock, and a seed must always give the same ones.
    clock = SimpleNamespace(perf_counter=itertools.count(step=0.005).__next__)
    monkeypatch.setattr(ahead, "time", clock)
    monkeypatch.setattr(feed, "time", clock)
    monkeypatch.setattr(ahead, "seconds_in_the_queue", lambda: 0)
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.clock.install(time=0)
    page.set_content('<div class="bv-figure"><div id="here"></div></div>')
    page.add_style_tag(content=front_end.style())
    said = json.dumps(words() | {"waiting": "Waiting"})
    start = f"window.sent = []; window.figure = new Figure(here, {said}, (m) => sent.push(m));"
    page.add_script_tag(content=front_end.script() + start, type="module")
    page.wait_for_function("window.figure")
    page.clock.pause_at(3600)
    yield Stage(page)
    page.close()
    assert faults == []
