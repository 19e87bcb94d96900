"""Draw a slider's other positions before the reader's hand gets there.

Each is drawn from a copy of the state as it stood when they turned to the slider. Their real moves
start from that copy too, so the way by which they reach a position cannot change its picture.
The views go to the browser as their differences from that first one, and are not kept here.
"""

import time
from itertools import count
from typing import Any

from .crowding import Crowding, seconds_in_the_queue
from .inbox import Message, as_json
from .state import State

# The most that one slider may have.
MOST_FRAMES = 300
MOST_SECONDS = 4.0  # of drawing, and as many of resting
MOST_BYTES = 4_000_000
SLOWEST_FRAME = 0.25  # seconds, on average; a reader's move may have to wait for one

# A message leaves when it holds this many frames, or this many seconds of drawing.
_BATCH_FRAMES, _BATCH_SECONDS = 8, 0.04

_numbers = count(1)


class Ahead:
    """The frames of the slider `name`, which hold until anything else about the state changes."""

    def __init__(self, state: State, name: str) -> None:
        self.name, self.number = name, next(_numbers)
        self._origin, self._slider = state.copy(), state.controls[name]
        self._hand = self._slider.nearest_stop(self._slider.value)
        end = self._slider.nearest_stop(self._slider.max) + 2  # the last step may be a short one
        start = max(0, min(self._hand - MOST_FRAMES // 2, end - MOST_FRAMES))
        steps = range(start, end)[:MOST_FRAMES]
        self._undrawn = {self._slider.stop(step): step for step in reversed(steps)}
        self._base: Message = {}
        self._unsent: list[tuple[float, Any]] = []
        self._frames = self._bytes = 0
        self._drawing = self._resting = self._seconds_when_sent = 0.0
        self._crowding = Crowding()
        self.rest = 0.0  # seconds to leave before the next frame

    @property
    def is_finished(self) -> bool:
        is_slow = self._drawing > SLOWEST_FRAME * (self._frames + 1)  # the first may warm up
        is_spent = max(self._drawing, self._resting) > MOST_SECONDS or self._bytes > MOST_BYTES
        return is_slow or is_spent or not self._undrawn

    @property
    def _seconds(self) -> float:
        return self._drawing + self._resting

    def follow(self, value: float) -> State:
        """The state after a real move, around which the drawing goes on."""
        self._hand = self._slider.nearest_stop(self._slider.accept(value))
        return self._at(value)

    def draw_next(self) -> str | None:
        """Draw the nearest position that is left, and give a message if one is due."""
        start, queued = time.perf_counter(), seconds_in_the_queue()
        self._base = self._base or self._origin.view()
        value = min(self._undrawn, key=lambda stop: abs(self._undrawn[stop] - self._hand))
        del self._undrawn[value]
        self._unsent.append((value, changes(self._base, self._at(value).view())))
        self._frames += 1
        took = time.perf_counter() - start
        self.rest = self._crowding.rest_after(took, seconds_in_the_queue() - queued)
        self._drawing += took
        self._resting += self.rest
        is_late = self._seconds > self._seconds_when_sent + _BATCH_SECONDS
        is_due = is_late or len(self._unsent) == _BATCH_FRAMES or self.is_finished
        return self._message() if is_due else None

    def _at(self, value: float) -> State:
        (state := self._origin.copy()).set(self.name, value)
        return state

    def _message(self) -> str:
        base = None if self._bytes else self._base
        message = as_json({"number": self.number, "base": base, "changes": self._unsent})
        self._unsent, self._seconds_when_sent = [], self._seconds
        self._bytes += len(message)
        return message


def changes(old: Any, new: Any) -> dict | list:
    """What turns `old` into `new`: changes to its parts by key or index, or else [new].

    >>> changes({"title": "a", "ticks": [0, 1, 2]}, {"title": "a", "ticks": [0, 1, 5]})
    {'ticks': {2: [5]}}
    """
    keys: Any
    if isinstance(old, dict) and isinstance(new, dict) and [*old] == [*new]:
        keys = new
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        keys = range(len(new))
    else:
        return [new]
    return {key: changes(old[key], new[key]) for key in keys if old[key] != new[key]}
