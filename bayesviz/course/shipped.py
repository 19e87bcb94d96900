"""Where our own course is. A wheel carries it inside the package, and a clone has it beside."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
IS_INSTALLED = (PACKAGE / "notebooks").is_dir()
LESSONS = (PACKAGE if IS_INSTALLED else PACKAGE.parent) / "notebooks"
