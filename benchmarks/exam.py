"""Ten times the versions of an exam should take ten times as long, and no more memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXERCISES = ["3.1", "4.3", "6.2", "3.8"]  # the last has a figure
FEW, MANY = 30, 300


def measured(versions):
    """The seconds on the clock and of CPU, and the most memory in MB, of the whole command."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "bayesviz", "exam", *EXERCISES, "--seed", "7"]
        command += ["--versions", str(versions), "--out", Path(scratch, "exam")]
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL) as process:
            _pid, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        assert status == 0 and len([*Path(scratch).glob("exam/papers/*.pdf")]) == versions
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def run():
    (short, short_cpu, small), (long, long_cpu, large) = measured(FEW), measured(MANY)
    times = f"{long:.0f} s against {short:.1f} s ({long_cpu:.0f} s and {short_cpu:.1f} s of CPU)"
    work = f"Exam, {MANY} versions against {FEW}"
    yield f"{work}: time", f"{long / short:.1f}×: {times}", "11×", long <= 11 * short
    sizes = f"{large / small:.2f}×: {large:.0f} MB against {small:.0f} MB"
    yield f"{work}: memory", sizes, "1.2×", large <= 1.2 * small
