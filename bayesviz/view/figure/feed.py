"""Keep a browser's figure in step with a state. Every host uses this, and only carries messages.

           events: set, drag, point
figure.js ──────────────────────────→ Feed ──→ State
    ↑                                   │
    ├── "view" ─────────────────────────┤  at once: the frame, and what the controls show
    ├── "readouts" ─────────────────────┤  a moment later
    └── "ahead" ────────────────────────┘  between events, while the reader is at a slider
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .ahead import Ahead
from .inbox import Inbox, Message, as_json
from .state import State

Later = Callable[[float, Callable[[], None]], Any]  # as an event loop's `call_later`

_READOUT_DELAY = 0.08  # seconds; in a drag, text that changed faster could not be read
_ANSWER_FIRST = 0.02  # seconds without drawing ahead, while the reader's own frame is painted
_BREATH = 0.0005  # between frames; a message needs several turns of the loop to get here
_BUSY_PAUSE = 0.2


class Feed:
    """`post(kind, text)` takes JSON to the browser. `is_busy` says if other work comes first."""

    def __init__(
        self,
        state: State,
        post: Callable[[str, str], None],
        is_busy: Callable[[], bool] = lambda: False,
    ) -> None:
        self.state, self._post, self._is_busy = state, post, is_busy
        # Cells, the browser's messages and a user's own code may each have a thread.
        self.lock = threading.RLock()
        self._inbox = Inbox()
        self._ahead: Ahead | None = None
        self._is_pointing = self._readouts_due = False
        self._turn = 0  # rises with each message, which ends the drawing that was under way
        self._count = self._changed = 0  # of views, and of the last with a change in it
        self._took = 0.0

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Let code change the state, and then show it."""
        with self.lock:
            self._ahead = None
            yield
            self._post_view(has_changed=True)
            self._post_readouts()

    def forget_ahead(self) -> None:
        """Something that the picture depends on may have changed behind the state's back."""
        with self.lock:
            if self._ahead:
                self._ahead = None
                self._post_view()

    def receive(self, message: Message, later: Later) -> None:
        with self.lock:
            start, events = time.perf_counter(), self._inbox.new_events(message)
            for event in events:
                with suppress(ValueError):  # a control that an earlier event has taken away
                    self._apply(*event)
            has_changed = any(kind != "point" for kind, *_ in events)
            if has_changed:
                self._took = time.perf_counter() - start
            self._post_view(has_changed)
            if has_changed and not self._readouts_due:
                self._readouts_due = True
                later(_READOUT_DELAY, self._post_readouts)
            turn = self._turn = self._turn + 1
            later(_ANSWER_FIRST if has_changed else 0, lambda: self._draw_ahead(turn, later))

    def _apply(self, kind: str, name: Any, *values: Any) -> None:
        if kind == "point":
            self._point(name, *values)
        elif kind == "set" and self._ahead and self._ahead.name == name:
            self.state.become(self._ahead.follow(*values))
        else:
            self._ahead = None
            (self.state.set if kind == "set" else self.state.drag_across)(name, *values)

    def _point(self, name: str | None, number_held: int) -> None:
        """Start on a slider's frames, or go on with them if this browser holds the first."""
        self._is_pointing = self.state.draws_ahead and name in self.state.controls
        ahead = self._ahead
        if name and self._is_pointing:
            is_held = ahead and (ahead.name, ahead.number) == (name, number_held)
            self._ahead = ahead if is_held else Ahead(self.state, name)

    def _draw_ahead(self, turn: int, later: Later) -> None:
        """One frame at a time, so that the reader's next event is never far from the front."""
        with self.lock:
            ahead = self._ahead
            if turn != self._turn or not (self._is_pointing and ahead) or ahead.is_finished:
                return
            if self._is_busy():
                pause = _BUSY_PAUSE
            else:
                if message := ahead.draw_next():
                    self._post("ahead", message)
                pause = _BREATH + ahead.rest
            later(pause, lambda: self._draw_ahead(turn, later))

    def _post_view(self, has_changed: bool = False) -> None:
        self._count += 1
        if has_changed:
            self._changed = self._count
        ahead = self._ahead and {"name": self._ahead.name, "number": self._ahead.number}
        news = {
            "count": self._count,
            "changed": self._changed,
            "answered": self._inbox.answered,
            "took": round(1000 * self._took),
            "draws_ahead": self.state.draws_ahead,
            "ahead": ahead,
        }
        self._post("view", as_json(self.state.view() | news))

    def _post_readouts(self) -> None:
        with self.lock:
            self._readouts_due, error = False, self.state.error
            if self.state.has_readouts:
                lines = self.state.readouts()
                self._post("readouts", as_json({"count": self._count, "lines": lines}))
            if self.state.error != error:
                self._post_view()
