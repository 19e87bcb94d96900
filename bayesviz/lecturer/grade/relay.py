"""Stand between a judge and a student's kernel, which never speak to each other directly."""

import threading
import time
from collections.abc import Callable

from ...course.homework._marking.hidden_tests import Verdict
from ...course.homework._run import process
from ...course.homework._run.process import GraderError, Message, Process, Stopped
from ..master import Master

_JUDGE_MEGABYTES = 1024


class Judge:
    """The grader's end of a judge's process. It passes on what the judge asks of a kernel."""

    def __init__(self, start: Callable[[], Process], cancel: threading.Event) -> None:
        self._start, self._cancel = start, cancel
        self._process: Process | None = start()  # its imports overlap the first kernel's
        self._is_prepared = False
        self._load: list[object] = []

    def assign(self, master: Master, numbers: str) -> None:
        cells = [cell for cell in master.cells if cell.role in ("given", "numbers", "answer")]
        solution = [numbers if cell.role == "numbers" else cell.source for cell in cells]
        places = {cell.question: place for place, cell in enumerate(cells)}
        parts = [(p.names, places[q.id]) for q in master.questions for p in q.parts]
        self._load = ["load", master.test_sources(numbers), parts, solution, master.language]

    def begin(self) -> None:
        self._process = self._process or self._start()
        try:
            if not self._is_prepared:
                self._process.prepare(_JUDGE_MEGABYTES, self._cancel)
                self._is_prepared = True
            reply = self._process.ask(self._load, time.monotonic() + process.START_SECONDS)
        except Stopped as stop:
            reply = {"error": stop.why}
        except GraderError:
            self.close()
            raise
        if "error" in reply:
            self.close()
            raise GraderError(f"The assignment's own code failed ({reply['error']}).")

    def test(self, kernel: Process, part: int, deadline: float) -> Verdict:
        return Verdict(**self._relay(["test", part], kernel, deadline))

    def review(self, kernel: Process, part: int, deadline: float) -> Verdict | None:
        reply = self._relay(["review", part], kernel, deadline)
        return Verdict(**reply) if reply else None

    def _relay(self, request: list[object], kernel: Process, deadline: float) -> Message:
        assert self._process
        try:
            while "ask" in (reply := self._process.ask(request, deadline)):
                request = [kernel.ask(reply["ask"], deadline)]
            if "error" in reply:  # the kernel's reply made no sense
                raise Stopped(process.CRASHED)
        except (Stopped, GraderError):
            self.close()  # it may be in mid-test
            raise
        return reply

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._is_prepared = None, False
