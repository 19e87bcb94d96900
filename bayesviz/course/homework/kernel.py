"""What runs inside a submission's kernel, beside the student's code."""

import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any

from IPython import get_ipython

from .checking import load_tests, outcome

MAX_FILE_BYTES = 100 * 2**20

_tests: list[Callable[..., Any]] = []
_publish: list[Callable[..., Any]] = []


def prepare(sources: list[str], memory: int) -> None:
    """Set limits, silence all output, and load the hidden tests before any student's code."""
    _limit(memory)
    shell: Any = get_ipython()
    _publish.append(shell.display_pub.publish)
    # No mark depends on output. Dropping it here bounds a flood, and draws no figure's still.
    sys.stdout = sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: SIM115, PTH123
    shell._tee = lambda channel: contextlib.nullcontext()  # IPython keeps a copy of what is printed
    shell.display_pub.publish = lambda *args, **kwargs: None
    shell.display_formatter.format = lambda *args, **kwargs: ({}, {})
    shell.InteractiveTB.set_mode("Minimal")
    # exit() ends its own cell, not the kernel.
    shell.ask_exit = sys.exit
    _tests.extend(load_tests(sources))


def test(index: int) -> None:
    """Report one hidden test's outcome, on a channel that ordinary output can't reach."""
    shell: Any = get_ipython()
    _publish[0]({"text/x-outcome": outcome(_tests[index], shell.user_ns)})


def _limit(memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    # The grader watches the memory in use. This stops what grows faster than it can look.
    for kind, limit in (
        (resource.RLIMIT_DATA, 2 * memory + 2**29),
        (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # macOS refuses some of these
            resource.setrlimit(kind, (limit, limit))
