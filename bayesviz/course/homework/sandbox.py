"""Run one notebook in a kernel and a scratch folder of its own, within limits."""

import contextlib
import functools
import json
import os
import queue
import shutil
import signal
import site
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from ...lecturer.grade.confine import confined
from .checking import GRADING, NOT_ATTEMPTED
from .plan import Step

CRASHED, TIMED_OUT, OUT_OF_MEMORY = "crashed", "timed out", "out of memory"
_STOPS = (CRASHED, TIMED_OUT, OUT_OF_MEMORY)
ATTEMPTS = 3
START_SECONDS = 180  # first imports on a cold disk are not the student's fault
_UNANSWERED = (NOT_ATTEMPTED, "your function raised NameError")  # its helper may come later
_INHERITED = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "PYTHONPATH", "PYTHONPYCACHEPREFIX")
_INHERITED_BY_LIBRARIES = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_MAX_REPLY = 2**20
# Imports are most of a run, and collecting garbage during them only slows them.
_START = f"import gc; gc.disable(); from {__package__}.kernel import serve; serve()"


@dataclass(frozen=True)
class Limits:
    """Seconds for one cell, and megabytes for a kernel with its child processes.

    If `confined`, the kernel runs inside bubblewrap, where `private` paths are out of sight.
    """

    seconds: float = 30
    megabytes: int = 1024
    confined: bool = False
    private: tuple[Path, ...] = ()

    @property
    def total_seconds(self) -> float:
        """For all of a student's cells, over every attempt."""
        return (ATTEMPTS + 1) * self.seconds


@dataclass
class Run:
    """Outcomes and their details by part; by step, the student's errors and what stopped it."""

    outcomes: dict[int, str] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    stopped: dict[int, str] = field(default_factory=dict)
    seconds: float = 0
    details: dict[int, dict[str, Any]] = field(default_factory=dict)


class GraderError(Exception):
    """The fault is ours or the machine's, so the student gets no score for it."""


def run(steps: list[Step], tests: list[str], limits: Limits, cancel: threading.Event) -> Run:
    """Run the steps. If one takes the kernel down, start again without it."""
    result = Run()
    for _ in range(ATTEMPTS):
        before = len(result.stopped)
        with (
            tempfile.TemporaryDirectory(prefix="hw-", ignore_cleanup_errors=True) as scratch,
            contextlib.closing(_Kernel(Path(scratch), limits, cancel)) as kernel,
        ):
            kernel.prepare(tests)
            _attempt(kernel, steps, limits, result)
        if len(result.stopped) == before or result.seconds >= limits.total_seconds:
            break
    return result


def _still_to_run(steps: list[Step], result: Run) -> Iterator[tuple[int, Step]]:
    """The steps in order. At the end, each test that found no answer gets a second chance."""
    wanted = [(index, step) for index, step in enumerate(steps) if index not in result.stopped]
    yield from (one for one in wanted if one[1].part not in result.outcomes)
    yield from (one for one in wanted if result.outcomes.get(one[1].part) in _UNANSWERED)


def _attempt(kernel: "_Kernel", steps: list[Step], limits: Limits, result: Run) -> None:
    for index, step in _still_to_run(steps, result):
        is_test, is_ours = step.kind == "test", step.kind in ("given", "provided")
        request = ["test", step.part] if is_test else ["run", step.source, step.kind != "given"]
        started, left = time.monotonic(), limits.total_seconds - result.seconds
        reply = kernel.ask(request, START_SECONDS if is_ours else min(limits.seconds, left))
        result.seconds += 0 if is_ours and "stopped" not in reply else time.monotonic() - started
        if reply.get("error", "").startswith("MemoryError"):
            reply = {"stopped": OUT_OF_MEMORY}
        if "stopped" in reply or (is_test and "outcome" not in reply):  # no news is never a pass
            result.stopped[index] = reply["stopped"] if reply.get("stopped") in _STOPS else CRASHED
            return
        if is_test:
            result.outcomes[step.part] = str(reply.pop("outcome"))[:100]
            result.details[step.part] = reply
        elif "error" in reply and not is_ours:
            result.errors[index] = reply["error"]


class _Kernel:
    """A process that runs `kernel.serve`, with a watch on its time and memory."""

    def __init__(self, scratch: Path, limits: Limits, cancel: threading.Event) -> None:
        self.memory, self.cancel, self.log = limits.megabytes * 2**20, cancel, scratch / "log"
        (work := scratch / "work").mkdir()
        command = [sys.executable, "-c", _START]
        with self.log.open("wb") as log:
            self.process = psutil.Popen(
                confined(command, scratch, limits.private) if limits.confined else command,
                cwd=work,
                env=_environment(work),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        self.family: set[psutil.Process] = {self.process}
        self.looked = 0.0
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self.process.stdout], daemon=True).start()

    def prepare(self, tests: list[str]) -> None:
        reply = self.ask(["prepare", tests, self.memory], START_SECONDS)
        if "error" in reply:
            raise GraderError(f"The assignment's own code failed ({reply['error']}).")
        if "stopped" in reply:
            why = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise GraderError(f"The kernel did not start ({why or reply['stopped']}).")

    def ask(self, request: list[Any], seconds: float) -> dict[str, Any]:
        """The reply, or what `stopped` the kernel."""
        deadline = time.monotonic() + seconds
        with contextlib.suppress(OSError):  # a dead kernel is noticed below
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        while not self.cancel.is_set():
            try:
                return dict(json.loads(self.replies.get(timeout=0.05)))
            except (ValueError, TypeError):
                return {"stopped": CRASHED}
            except queue.Empty:
                if self._memory_used() > self.memory:
                    return {"stopped": OUT_OF_MEMORY}
                if self.process.poll() is not None:
                    return {"stopped": CRASHED}
                if time.monotonic() > deadline:
                    return {"stopped": TIMED_OUT}
        raise GraderError("Grading was interrupted.")

    def close(self) -> None:
        self._find_children()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # the kernel leads a process group of its own
                os.killpg(self.process.pid, signal.SIGKILL)
        for process in self.family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while (line := pipe.readline(_MAX_REPLY)) and self.replies.empty():
                self.replies.put(line)
        self.replies.put(b"")

    def _memory_used(self) -> int:
        if time.monotonic() > self.looked + 0.25:  # it reads the whole table of processes
            self._find_children()
        used = 0
        for process in self.family:
            with contextlib.suppress(psutil.Error):
                used += process.memory_info().rss
        return used

    def _find_children(self) -> None:
        """Every child seen so far is kept, even one whose parent has since died."""
        self.looked = time.monotonic()
        with contextlib.suppress(psutil.Error):
            self.family.update(self.process.children(recursive=True))


def _environment(work: Path) -> dict[str, str]:
    """Enough to run Python, without the lecturer's tokens, home or working folder."""
    inherited = (*_INHERITED, *_INHERITED_BY_LIBRARIES)
    (fonts := work.parent / "matplotlib").mkdir()
    for listing in font_lists():  # or each kernel that plots lists the fonts afresh
        shutil.copy(listing, fonts)
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(work)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        # A leftover `%pip install` must not change what the next student runs on.
        **dict.fromkeys(("PIP_NO_INDEX", "PIP_DRY_RUN", GRADING), "1"),
        "IPYTHONDIR": str(work.parent / "ipython"),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(fonts),
    }


@functools.cache
def font_lists() -> list[Path]:
    """The files in which matplotlib has listed this machine's fonts."""
    import matplotlib.font_manager  # slow, and a student's notebook imports this module

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))
