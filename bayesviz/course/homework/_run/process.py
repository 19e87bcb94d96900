"""Both ends of a child process that answers requests, with a watch on its time and memory."""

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
from collections.abc import Callable
from json import dumps, loads  # bound now, in case a student's cell assigns to them
from pathlib import Path
from typing import IO, Any

import psutil

from .._notebook.telling import GRADING

Message = dict[str, Any]  # JSON from a pipe, which may hold anything
Wrap = Callable[[list[str], Path], list[str]]  # a command and its scratch folder, to a command

CRASHED, TIMED_OUT, OUT_OF_MEMORY = "crashed", "timed out", "out of memory"
START_SECONDS = 180  # first imports on a cold disk are not the student's fault
MAX_FILE_BYTES = 100 * 2**20
LONGEST_ERROR = 300  # letters
_MAX_REPLY = 64 * 2**20
_POLL_SECONDS = 0.05  # between looks at the clock and the memory
_FAMILY_SECONDS = 0.25  # between searches for children, which read the whole table of processes
_SPARE_MEMORY = 2**29  # bytes that libraries reserve and never touch
_INHERITED = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "PYTHONPATH", "PYTHONPYCACHEPREFIX")
_INHERITED_BY_LIBRARIES = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class GraderError(Exception):
    """The fault is ours or the machine's, so the student gets no score for it."""


class Stopped(Exception):
    """A process gave no reply."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why  # CRASHED, TIMED_OUT or OUT_OF_MEMORY


def failure(error: BaseException) -> Message:
    """The reply to a request that raised: a line to show, and the parts that programs need.

    >>> failure(KeyError("a"))["error"]
    "KeyError: 'a'"
    """
    kinds = [kind.__name__ for kind in type(error).__mro__]
    if isinstance(error, MemoryError):
        kinds = ["MemoryError"]
    text = str(error)
    if isinstance(error, SyntaxError):  # its text names a file that the student never saw
        text = f"{error.msg} (line {error.lineno})"
    return {
        "error": f"{kinds[0]}: {text}"[:LONGEST_ERROR].rstrip(": "),
        "kinds": kinds,
        "text": text[:LONGEST_ERROR],
        "undefined": str(error.name or "") if type(error) is NameError else "",
    }


class Process:
    """A running child. Its replies are not trusted to be well formed, or to come at all."""

    def __init__(
        self,
        child: psutil.Process,
        requests: IO[bytes],
        replies: IO[bytes],
        log: Path | None = None,
    ) -> None:
        self.cleanup = contextlib.ExitStack()
        self._child, self._requests, self._log = child, requests, log
        self._family, self._looked = {child}, 0.0
        self._memory, self._cancel = 0, threading.Event()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[replies], daemon=True).start()

    def prepare(self, megabytes: int, cancel: threading.Event, *details: Any) -> None:
        """The first request, before any of a student's code or values."""
        self._memory, self._cancel = megabytes * 2**20, cancel
        try:
            reply = self.ask(["prepare", self._memory, *details], time.monotonic() + START_SECONDS)
        except Stopped as stop:
            log = self._log.read_text(errors="replace") if self._log else ""
            why = log.strip().rpartition("\n")[2] or stop.why
            raise GraderError(f"The kernel did not start ({why}).") from None
        if "error" in reply:
            raise GraderError(f"The assignment's own code failed ({reply['error']}).")

    def ask(self, request: list[Any], deadline: float) -> Message:
        """The reply, if it comes before the monotonic clock reaches `deadline`."""
        # A child that has stopped reading must not hold us up, so a thread does the writing.
        line = json.dumps(request).encode() + b"\n"
        threading.Thread(target=self._write, args=[line], daemon=True).start()
        while not self._cancel.is_set():
            if time.monotonic() > deadline:
                raise Stopped(TIMED_OUT)
            try:
                reply = dict(json.loads(self._replies.get(timeout=_POLL_SECONDS)))
            except (ValueError, TypeError, RecursionError):
                raise Stopped(CRASHED) from None
            except queue.Empty:
                if self._memory_used() > self._memory:
                    raise Stopped(OUT_OF_MEMORY) from None
                continue
            if reply.get("kinds") == ["MemoryError"]:
                raise Stopped(OUT_OF_MEMORY)
            return reply
        raise GraderError("Grading was interrupted.")

    def close(self) -> None:
        self._find_children()
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.cleanup.close()
        with contextlib.suppress(OSError):
            self._requests.close()

    def _write(self, line: bytes) -> None:
        with contextlib.suppress(OSError, ValueError):  # a dead child is noticed by its silence
            self._requests.write(line)
            self._requests.flush()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(OSError):
            while (line := pipe.readline(_MAX_REPLY)) and self._replies.empty():
                self._replies.put(line)
        self._replies.put(b"")

    def _memory_used(self) -> int:
        if time.monotonic() > self._looked + _FAMILY_SECONDS:
            self._find_children()
            if not _is_alive(self._child):  # though something that it started holds its pipe
                self._replies.put(b"")
        used = 0
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                used += process.memory_info().rss
        return used

    def _find_children(self) -> None:
        """Every child seen so far is kept, even one whose parent has since died."""
        self._looked = time.monotonic()
        with contextlib.suppress(psutil.Error):
            self._family.update(self._child.children(recursive=True))


def _is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


def spawn(module: str, wrap: Wrap | None = None, user: int | None = None) -> Process:
    """Start the `serve` function of a module, in an empty folder that is also its home."""
    # Imports are most of a short run, and collecting garbage during them only slows them.
    command = [sys.executable, "-c", f"import gc; gc.disable(); import {module} as m; m.serve()"]
    with contextlib.ExitStack() as cleanup:
        scratch = scratch_folder(cleanup)
        options: dict[str, Any] = {"cwd": scratch / "work", "env": environment(scratch)}
        if user is not None:
            options |= {"user": user, "group": user, "extra_groups": []}
            for path in scratch, *scratch.rglob("*"):
                shutil.chown(path, user, user)
        with (scratch / "log").open("wb") as log:
            child = psutil.Popen(
                wrap(command, scratch) if wrap else command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
                **options,
            )
        cleanup.callback(end, child)
        process = Process(child, child.stdin, child.stdout, scratch / "log")
        process.cleanup = cleanup.pop_all()
    return process


def end(child: psutil.Popen) -> None:
    """Kill a child that leads a process group of its own, with that group."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def scratch_folder(cleanup: contextlib.ExitStack) -> Path:
    folder = tempfile.TemporaryDirectory(prefix="hw-", ignore_cleanup_errors=True)
    scratch = Path(cleanup.enter_context(folder))
    (scratch / "work").mkdir()
    (scratch / "matplotlib").mkdir()
    for listing in font_lists():  # or each kernel that plots lists the fonts afresh
        shutil.copy(listing, scratch / "matplotlib")
    return scratch


def environment(scratch: Path) -> dict[str, str]:
    """Enough to run Python, without the lecturer's tokens, home or working folder."""
    inherited = (*_INHERITED, *_INHERITED_BY_LIBRARIES)
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch / "work")),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        # A leftover `%pip install` must not change what the next student runs on.
        **dict.fromkeys(("PIP_NO_INDEX", "PIP_DRY_RUN", GRADING), "1"),
        "IPYTHONDIR": str(scratch / "ipython"),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(scratch / "matplotlib"),
    }


@functools.cache
def font_lists() -> list[Path]:
    """The files in which matplotlib has listed this machine's fonts."""
    import matplotlib.font_manager  # slow, and a student's notebook imports this module

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))


class Pipes:
    """The child's end. It takes over standard input and output, and silences what is printed."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for standard in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), standard)
        sys.stdout = sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: SIM115, PTH123

    def read(self) -> list[Any]:
        """The next request, or an empty one when the pipe has closed."""
        return list(loads(self._requests.readline() or "[]"))

    def write(self, reply: Message) -> None:
        self._replies.write(dumps(reply).encode() + b"\n")
        self._replies.flush()


def limit_memory(memory: int) -> None:
    """The parent watches the memory in use. This stops what grows faster than it can look."""
    if sys.platform == "win32":
        return
    import resource

    for kind, limit in (
        (resource.RLIMIT_DATA, 2 * memory + _SPARE_MEMORY),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # macOS refuses some of these
            resource.setrlimit(kind, (limit, limit))
