"""Run one submission in a kernel and a scratch folder of its own, within limits.

This contains accidents. It is no defence against a student who sets out to attack the grader.
"""

import asyncio
import contextlib
import logging
import os
import re
import signal
import site
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib
import nbformat
import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbgrader.preprocessors import Execute

from .plan import Step

CRASHED, TIMED_OUT, OUT_OF_MEMORY = "crashed", "timed out", "out of memory"
ATTEMPTS = 3
START_SECONDS = 180  # first imports on a cold disk are not the student's fault
_INSIDE = f"__import__('importlib').import_module('{__package__}.kernel')"
_INHERITED = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "PYTHONPATH", "PYTHONPYCACHEPREFIX")
_INHERITED_BY_LIBRARIES = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_QUIET = logging.Logger(__name__, logging.CRITICAL)  # a dead kernel is a status, not news


@dataclass(frozen=True)
class Limits:
    """Seconds for one cell, and megabytes for a kernel with its child processes."""

    seconds: float = 30
    megabytes: int = 1024

    @property
    def total_seconds(self) -> float:
        """For all of a student's cells, over every attempt."""
        return (ATTEMPTS + 1) * self.seconds


@dataclass
class Run:
    """Outcomes by part, the errors of the student's cells, and what stopped any step."""

    outcomes: dict[int, str] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    stopped: dict[int, str] = field(default_factory=dict)
    seconds: float = 0


class GraderError(Exception):
    """The fault is ours or the machine's, so the student gets no score for it."""


def run(steps: list[Step], tests: list[str], limits: Limits, cancel: threading.Event) -> Run:
    """Run the steps. If one takes the kernel down, start again without it."""
    result = Run()
    for _ in range(ATTEMPTS):
        before = len(result.stopped)
        with tempfile.TemporaryDirectory(prefix="hw-", ignore_cleanup_errors=True) as scratch:
            asyncio.run(_attempt(steps, tests, limits, cancel, Path(scratch), result))
        if len(result.stopped) == before or result.seconds >= limits.total_seconds:
            break
    return result


async def _attempt(
    steps: list[Step],
    tests: list[str],
    limits: Limits,
    cancel: threading.Event,
    scratch: Path,
    result: Run,
) -> None:
    kernel = _Kernel(scratch, limits, cancel)
    try:
        await kernel.start(tests)
        for index, step in enumerate(steps):
            if index in result.stopped or step.part in result.outcomes:
                continue
            source = f"{_INSIDE}.test({step.part})" if step.kind == "test" else step.source
            seconds = min(limits.seconds, limits.total_seconds - result.seconds)
            started = time.monotonic()
            outputs, stopped = await kernel.execute(source, seconds)
            result.seconds += time.monotonic() - started
            if stopped:
                result.stopped[index] = stopped
                return
            for output in outputs:
                if output.output_type == "error" and step.kind != "test":
                    # A syntax error names the kernel's temporary file, which the student never saw.
                    error = re.sub(r"\(\d+\.py, ", "(", f"{output.ename}: {output.evalue}"[:300])
                    result.errors[index] = error.rstrip(": ")
                elif "text/x-outcome" in output.get("data", {}) and step.kind == "test":
                    result.outcomes[step.part] = output.data["text/x-outcome"][:100]
            if step.kind == "test" and step.part not in result.outcomes:
                result.stopped[index] = CRASHED  # no news is never a pass
                return
    finally:
        await kernel.stop()


class _Kernel:
    """nbgrader's executor, with a watch on time and memory."""

    def __init__(self, scratch: Path, limits: Limits, cancel: threading.Event) -> None:
        self.scratch, self.memory, self.cancel = scratch, limits.megabytes * 2**20, cancel
        self.processes: list[psutil.Process] = []
        self.manager = AsyncKernelManager(
            # With no folders to search, the only kernel is the Python that runs the grader.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(scratch / "k.json"),
            log=_QUIET,
        )
        # Parallel kernels can race for ports; socket files can't, but their paths must be short.
        if sys.platform != "win32" and len(bytes(scratch)) < 90:
            self.manager.transport, self.manager.ip = "ipc", str(scratch / "k")
        self.executor = Execute(timeout=None, store_widget_state=False, log=_QUIET)
        self.executor.km, self.executor.nb = self.manager, nbformat.v4.new_notebook()

    async def start(self, tests: list[str]) -> None:
        (work := self.scratch / "work").mkdir()
        self.executor.startup_timeout = START_SECONDS
        self.executor.extra_arguments = ["--IPKernelApp.capture_fd_output=False"]
        try:
            await self.executor.async_start_new_kernel(
                cwd=work,
                env=_environment(work),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            self.processes = [psutil.Process(getattr(self.manager.provisioner, "pid"))]  # noqa: B009
            await self.executor.async_start_new_kernel_client()
        except (RuntimeError, OSError, psutil.Error) as error:
            raise GraderError(f"The kernel did not start ({error}).") from error
        source = f"{_INSIDE}.prepare({tests!r}, {self.memory})"
        outputs, stopped = await self.execute(source, START_SECONDS)
        errors = [f"{o.ename}: {o.evalue}" for o in outputs if o.output_type == "error"]
        if stopped or errors:
            raise GraderError(f"The assignment's own code failed ({stopped or errors[0]}).")

    async def execute(self, source: str, seconds: float) -> tuple[list[nbformat.NotebookNode], str]:
        """A cell's outputs, and what stopped the kernel if anything did."""
        cell = nbformat.v4.new_code_cell(source)
        self.executor.nb.cells = [cell]
        self.executor.reset_execution_trackers()
        watch = asyncio.ensure_future(self._watch(time.monotonic() + seconds))
        try:
            await self.executor.async_execute_cell(cell, 0, store_history=False)
            stopped = ""
        except (DeadKernelError, TimeoutError):
            stopped = CRASHED
        stopped = watch.result() if watch.done() else stopped
        watch.cancel()
        if self.cancel.is_set():
            raise GraderError("Grading was interrupted.")
        if any(output.get("ename", "").endswith("MemoryError") for output in cell.outputs):
            stopped = OUT_OF_MEMORY
        return cell.outputs, stopped

    async def _watch(self, deadline: float) -> str:
        while not self.cancel.is_set() and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
            used = 0
            for process in self._family():
                with contextlib.suppress(psutil.Error):
                    used += process.memory_info().rss
            if used > self.memory:
                self._kill()
                return OUT_OF_MEMORY
        self._kill()
        return TIMED_OUT

    def _family(self) -> list[psutil.Process]:
        """The kernel and every child seen so far, even one whose parent has since died."""
        with contextlib.suppress(psutil.Error, IndexError):
            children = self.processes[0].children(recursive=True)
            self.processes += [child for child in children if child not in self.processes]
        return self.processes

    def _kill(self) -> None:
        family = self._family()
        if family and sys.platform != "win32":
            with contextlib.suppress(OSError):  # the kernel leads a process group of its own
                os.killpg(family[0].pid, signal.SIGKILL)
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()

    async def stop(self) -> None:
        self._kill()
        if self.executor.kc:
            self.executor.kc.stop_channels()
        if self.manager.has_kernel:
            await self.manager.shutdown_kernel(now=True)


def _environment(work: Path) -> dict[str, str]:
    """Enough to run Python, without the lecturer's tokens, home or working folder."""
    inherited = (*_INHERITED, *_INHERITED_BY_LIBRARIES)
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(work)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        # A leftover `%pip install` must not change what the next student runs on.
        **dict.fromkeys(("PIP_NO_INDEX", "PIP_DRY_RUN"), "1"),
        "IPYTHONDIR": str(work.parent / "ipython"),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # or each kernel lists the fonts afresh
    }
