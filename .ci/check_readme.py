"""Follow the README's first commands word for word, in a fresh clone with Debian's own Python."""

import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tools"))

from lab_driver import HOST, free_port  # noqa: E402

with tempfile.TemporaryDirectory() as scratch:
    clone, port, token = Path(scratch, "clone"), free_port(), secrets.token_hex(16)
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    readme = (clone / "README.md").read_text("utf-8")
    set_up, open_the_course, _ = re.search(r"```sh\n(.*?)```", readme, re.S)[1].splitlines()
    environment = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"} | {
        "PATH": "/usr/bin:/bin",
        "UV_PYTHON_PREFERENCE": "only-system",
        "BROWSER": "true",  # a program that opens nothing
        "JUPYTER_PORT": str(port),
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": scratch,
        "JUPYTER_DATA_DIR": scratch,
    }
    subprocess.run(["bash", "-c", set_up], cwd=clone, env=environment, check=True)

    student = requests.Session()
    student.trust_env, student.params = False, {"token": token}
    lesson = f"http://{HOST}:{port}/api/contents/00_start_here.ipynb"
    shell = psutil.Popen(["bash", "-c", open_the_course], cwd=clone, env=environment)
    try:
        opened, deadline = None, time.monotonic() + 600
        while opened is None:
            assert shell.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.5)
            with suppress(requests.ConnectionError):
                opened = student.get(lesson, timeout=60).json()
        opened["content"]["cells"][0]["source"] = "My own note"
        student.put(lesson, json=opened, timeout=60).raise_for_status()
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in (started := [*shell.children(recursive=True), shell]):
                process.terminate()
            psutil.wait_procs(started, 30)

    for folder in ".uv", ".venv":
        assert (clone / folder / "bin/python").resolve() == Path("/usr/bin/python3").resolve()
    assert "My own note" in (clone / "bayesviz-lessons/00_start_here.ipynb").read_text("utf-8")
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""
    print("The course opened, and saving a lesson left the clone clean.")
