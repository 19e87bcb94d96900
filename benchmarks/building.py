"""Our course's book: from nothing, unchanged, and after a change to one lesson's prose or code."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bayesviz.course.shipped import LESSONS

CHANGES = {
    "nothing": ("05", ""),
    "lesson 05's prose": ("05", "\nOne more sentence.\n"),
    "lesson 05's code": ("05", "\n```{code-cell} ipython3\n1 + 1\n```\n"),
    "lesson 09's code": ("09", "\n```{code-cell} ipython3\n1 + 1\n```\n"),
}


def timed(folder):
    """The seconds on the clock, and of CPU, that both editions take."""
    command = [sys.executable, "-m", "bayesviz", "book", folder, folder.with_name("site")]
    started, before = time.perf_counter(), os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])


def run():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "lessons")
        shutil.copytree(LESSONS, folder, ignore=shutil.ignore_patterns(".*"))
        whole, cpu = timed(folder)
        yield "Book, built from nothing", f"{whole:.0f} s ({cpu:.0f} s of CPU)", "none", True
        for name, (number, addition) in CHANGES.items():
            with next(folder.glob(f"src/{number}_*.md")).open("a", encoding="utf-8") as source:
                source.write(addition)
            seconds, cpu = timed(folder)
            measured = f"{whole / seconds:.0f}× as fast: {seconds:.0f} s ({cpu:.0f} s of CPU)"
            yield f"Book, after a change to {name}", measured, "60 s", seconds < 60
