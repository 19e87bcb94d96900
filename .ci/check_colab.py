"""Follow a Colab link as nearly as we can without Colab: in Notebook 6.5, on Colab's versions.

python .ci/check_colab.py PYTHON [PATTERN ...]

PYTHON comes from .ci/colab_env. A scratch repository stands in for the fork on GitHub, and a small
module for google.colab. The first notebook installs the package, which must replace nothing.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tools"))

from notebook_driver import running_notebook  # noqa: E402

FORK = "https://github.com/OWNER/NAME"
STAND_IN = {
    "google/colab/__init__.py": "from . import output",
    "google/colab/output.py": """
class _widgets:
    _installed_url = None

def enable_custom_widget_manager():
    _widgets._installed_url = "enabled"
""",
    "ipython/profile_default/startup/colab.py": "import google.colab",
}


def output_of(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), encoding="utf-8")


def make_fork(scratch: Path) -> Path:
    """A repository of the working tree's files, which git takes for FORK."""
    fork, config = scratch / "fork", scratch / "gitconfig"
    config.write_text(f'[url "{fork.as_uri()}"]\ninsteadOf = {FORK}\n[user]\nname = CI\nemail =\n')
    os.environ.update(GIT_CONFIG_GLOBAL=str(config), GIT_ALLOW_PROTOCOL="file")
    output_of("git", "init", "--bare", "--initial-branch=main", fork)
    for words in ("add", "--all"), ("commit", "--message=The course"):
        output_of("git", "-C", ROOT, f"--git-dir={fork}", f"--work-tree={ROOT}", *words)
    return fork


def installed(python: str) -> set[str]:
    return set(output_of(python, "-I", "-m", "pip", "list", "--format=freeze").split())


python, patterns = sys.argv[1], sys.argv[2:] or ["*.ipynb", "homework/*.ipynb"]
sources = [path for pattern in patterns for path in sorted(ROOT.glob(f"notebooks/{pattern}"))]
assert sources, patterns
before = installed(python)
assert not any(line.startswith("bayesviz==") for line in before), "Use a fresh environment."
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    fork = make_fork(scratch)
    output_of(sys.executable, "-m", "bayesviz", "links", FORK, "--push-colab")
    for name, code in STAND_IN.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(code)
    with running_notebook(python, PYTHONPATH=folder, IPYTHONDIR=f"{folder}/ipython") as server:
        for source in sources:
            name = source.relative_to(ROOT).as_posix()
            copy = output_of("git", f"--git-dir={fork}", "show", f"colab:{name}")
            (server.folder / source.name).write_text(copy, encoding="utf-8")
            page = server.open(source.name)
            outputs = [o for cell in server.cells(page) for o in cell.get("outputs", [])]
            faults = [
                o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"
            ]
            assert not faults, (name, faults)
            package = Path(server.evaluate(page, "__import__('bayesviz').__file__"))
            assert package.is_relative_to(Path(python).parents[1]), package
            assert server.evaluate(page, "google.colab.output._widgets._installed_url"), name
            page.wait_for_selector(".bv-canvas path", state="attached")
            assert not page.locator(".bv-failed").count(), name
            server.close(page)
            print("ran", name, flush=True)
replaced = before - installed(python)
assert not replaced, f"Installing bayesviz replaced {replaced}"
output_of(python, "-I", "-m", "pip", "check")
