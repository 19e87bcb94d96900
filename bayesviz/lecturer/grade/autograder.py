"""An autograder for Gradescope: the zip that the lecturer uploads, and what runs inside it."""

import base64
import hashlib
import io
import json
import re
import sys
import threading
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from ...course.homework.checking import RIGHT
from ...course.homework.sandbox import Limits
from ...course.homework.submission import parse
from ...course.homework.words import sentence, term
from ..master import Master
from ..people import People
from ..platforms import gradescope
from ..record.folder import Course, read_json, write, write_json
from ..release.release import file_name, released_master
from . import confine
from .files import files
from .result import result_of

_PACKAGE = Path(__file__).parents[2]
_SCRIPTS = ("setup.sh", "run_autograder")
# Gradescope runs these scripts from /autograder or from /autograder/source.
_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -f autograder.json ] || cd source
# The image's own Python is too old. uv fetches the one that the course was released with.
python3 -m pip --version >/dev/null || {{ apt-get update && apt-get install -y python3-pip; }}
python3 -m pip install --quiet --upgrade --target tools uv
tools/bin/uv venv --quiet --clear --python {python} env
tools/bin/uv pip install --quiet --python env --constraint versions.txt "./{wheel}[homework]"
# A faulty install fails here, and each submission finds the libraries compiled.
env/bin/python -c "import scipy.stats, {package}.autograder, {package}.kernel"
"""
_RUN = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..
exec source/env/bin/python -m {__package__}.autograder
"""


def write_zip(name: str, root: Path, visibility: str = "after_published") -> Path:
    """The zip holds the master and the class's numbers, but not the secret."""
    course = Course(root)
    master, wheel = released_master(course, name), f"bayesviz-{_version()}-py3-none-any.whl"
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    contents = {
        "setup.sh": _SETUP.format(python=python, wheel=wheel, package=__package__),
        "run_autograder": _RUN,
        "autograder.json": json.dumps(
            {"assignment": name, "visibility": visibility, "languages": master.languages}
        ),
        "master.md": master.text,
        "students.json": course.students(name).read_bytes(),
        "versions.txt": _versions(),
        wheel: _wheel(),
    }
    write(path := root / "export" / f"{name}-autograder.zip", _zipped(contents))
    return path


def run(top: Path) -> None:
    """Grade the submission under `top`, in the layout of Gradescope's /autograder."""
    options, students = (
        read_json(top / "source" / f"{n}.json") for n in ("autograder", "students")
    )
    text = (top / "source/master.md").read_text(encoding="utf-8")
    master = Master(options["assignment"], text, options["languages"])
    people, about = People.released(students), top / "submission_metadata.json"
    users = read_json(about).get("users", []) if about.exists() else []
    named = gradescope.sender(users, None, people).students

    found = [parse(one.path, one.content) for one in files(top / "submission") if not one.fault]
    ours = [file for file in found if file.assignment == master.name]
    unstamped = [file for file in found if file.cells and not file.assignment]
    notebooks = list({file.digest: file for file in ours or unstamped}.values())
    stamp = people.with_key(notebooks[0].released_to) if notebooks else None
    student = named[0] if len(named) == 1 else stamp if not named or stamp in named else None
    edition = master.edition(notebooks[0].language if notebooks else None)
    _ = edition.gettext
    if len(notebooks) != 1 or notebooks[0].fault:
        words = _("Hand in exactly one readable notebook: your {file}.")
        results = _refusal(words.format(file=file_name(master, edition.language)))
    elif student is None:
        results = _refusal(_("You are not on this assignment's class list. Tell your lecturer."))
    else:
        limits = Limits(confined=not confine.obstacle(), private=(top,))
        numbers = students[student]["numbers"]
        result = result_of(master, numbers, notebooks[0], limits, threading.Event())
        if stamp not in (None, student):
            result["told"].append(
                _("This notebook has another student's numbers. Yours were used.")
            )
        results = _results(edition, result, options["visibility"])
    write_json(top / "results" / "results.json", results)


def _refusal(message: str) -> dict[str, Any]:
    """Shown at once, while there is still time to put it right."""
    return {"score": 0, "output": message, "output_format": "text", "visibility": "visible"}


def _results(master: Master, result: dict[str, Any], visibility: str) -> dict[str, Any]:
    tests, _ = [], master.gettext
    for position, question in enumerate(master.questions, start=1):
        for place, part in enumerate(question.parts):
            outcome = result["parts"][question.id][place][2]
            detail = result["details"][question.id][place]
            lines = [
                _("Your {name} is {value}.").format(
                    name=name, value=_("a function") if "code" in value else value["text"]
                )
                for name, value in detail["values"].items()
                if "text" in value
            ]
            if outcome != RIGHT:
                lines += [
                    sentence(term(outcome, master.pgettext), master.pgettext),
                    detail["mistake"],
                ]
                lines += [part.hint and _("Hint: {hint}").format(hint=_(part.hint))]
                lines += [question.reread and _("Reread {places}.").format(places=question.reread)]
            tests.append(
                {
                    "name": f"{question.title}: {_(part.label)}",
                    "number": f"{position}.{place + 1}",
                    "score": part.points if outcome == RIGHT else 0,
                    "max_score": part.points,
                    "status": "passed" if outcome == RIGHT else "failed",
                    "output": "\n".join(filter(None, lines)),
                    "output_format": "text",
                    "visibility": visibility,
                }
            )
    return {
        "tests": tests,
        "output": "\n".join(result["told"]),
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
    } | ({} if tests else {"score": 0})


def _version() -> str:
    return metadata.version("bayesviz")


def _versions() -> str:
    """Pin the libraries that the variants were solved with."""
    names = {re.split(r"[^\w.-]", need)[0] for need in metadata.requires("bayesviz") or []}
    found = (next(iter(metadata.distributions(name=name)), None) for name in sorted(names))
    versions = [(one.name, one.version) for one in found if one and one.name != "bayesviz"]
    return "".join(f"{name}=={version.partition('+')[0]}\n" for name, version in versions)


def _wheel() -> bytes:
    """This very package, which is not on PyPI, and may have been installed without its sources."""
    contents: dict[str, str | bytes] = {
        f"bayesviz/{inside.as_posix()}": path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file()
        and not {"__pycache__", "notebooks"} & set((inside := path.relative_to(_PACKAGE)).parts)
    }
    info = f"bayesviz-{_version()}.dist-info"
    contents[f"{info}/METADATA"] = metadata.distribution("bayesviz").read_text("METADATA") or ""
    contents[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = ""
    for name, content in contents.items():
        data = content.encode() if isinstance(content, str) else content
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(data)}\n"
    return _zipped(contents | {f"{info}/RECORD": f"{record}{info}/RECORD,,\n"})


def _zipped(contents: dict[str, Any]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose permissions these are
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


if __name__ == "__main__":
    run(Path.cwd())
