"""On a hub, one student's frames ahead must not hold up another's move."""

from pathlib import Path

_FAIR_WAIT = 0.15  # of the time spent drawing; a machine with a core to spare makes us wait less
_GRACE = 0.02  # seconds of waiting beyond that, which may be chance
_REST = 50  # seconds for each second of waiting beyond both
_LONGEST_REST = 0.3  # even an idle machine has a long wait now and then


class Crowding:
    """Tells how long to rest, from how long this thread has had to queue for a processor."""

    def __init__(self) -> None:
        self._credit = _GRACE

    def rest_after(self, drawing: float, queueing: float) -> float:
        credit = self._credit + _FAIR_WAIT * drawing - queueing
        self._credit = min(max(credit, 0), _GRACE)
        return min(_REST * max(-credit, 0), _LONGEST_REST)


def seconds_in_the_queue() -> float:
    """Only Linux says, but hubs run on Linux."""
    try:
        return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0
