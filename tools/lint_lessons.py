"""Run ruff on the lessons' answers, which it can't see in the built notebooks."""

import subprocess
import sys
import tempfile
from pathlib import Path

from bayesviz.lecturer.publish.contents import our_sources
from bayesviz.lecturer.publish.lesson import read

CONFIG = Path(__file__).resolve().parents[1] / "pyproject.toml"
KINDS = ["Choice", "Formula", "Function", "Numbers", "Satisfies", "Working"]
PROVIDED = f"builtins = {['np', 'bv', *KINDS]}"
OURS = 'lint.isort.known-first-party = ["bayesviz"]'

with tempfile.TemporaryDirectory() as folder:
    for lesson in map(read, our_sources()):
        for one in lesson.exercises:
            Path(folder, f"exercise_{one.name}.py").write_text(one.answer.source + "\n", "utf-8")
    settings = [f"--config={setting}" for setting in (CONFIG, PROVIDED, OURS)]
    statuses = [
        subprocess.call([sys.executable, "-m", "ruff", *action, *settings, folder])
        for action in (["check"], ["format", "--diff"])
    ]
sys.exit(max(statuses))
