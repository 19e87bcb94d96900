"""An autograder for Gradescope: the zip that the lecturer uploads, and what runs inside it."""

import json
import os
import re
import sys
import threading
from contextlib import closing
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import NotRequired, TypedDict

from ...course.fields import Values, in_plain_text, values_in
from ...course.homework._marking.outcomes import RIGHT, UNCHECKED, as_sentence
from ...course.homework._marking.values import Shown
from ...course.homework._notebook.submission import Submission, parse
from ...course.homework._run.runner import Limits
from ...language import _, in_language
from .. import command
from ..master import Master
from ..people import People
from ..platforms import gradescope
from ..record.entries import Enrolment, Result, Version
from ..record.folder import read_json, write, write_json
from ..record.journal import numbers_of
from ..release.release import file_name
from ..wheel import wheel, wheel_name, zipped
from . import confine
from .files import files
from .intake import numbers_seen, version_of
from .kernels import ConfinedKernels, Kernels
from .result import Marker, notes_on_copying

_NOBODY = 65534
_BORROWED = (
    "The notebook has the id of a classmate, {}. The tests give {:g} on the numbers that it shows, "
    "and {:g} on the student's own, which is the score here. Adjust it if you choose otherwise."
)
_UNCHECKED = "The working in {} could not be checked, so it has no points yet. Mark it yourself."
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
# Students' code runs as nobody, who must be able to read Python, and nothing in this folder.
umask 022
export UV_PYTHON_INSTALL_DIR="$(dirname "$PWD")/python"
tools/bin/uv venv --quiet --clear --python {python} ../env
tools/bin/uv pip install --quiet --compile-bytecode --python ../env --constraint versions.txt \\
  "./{wheel}[homework]"
# A faulty install fails here.
../env/bin/python -c "import scipy.stats, {package}.autograder, {package}.judge"
"""
_RUN = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..
exec env/bin/python -m {__package__}.autograder
"""


class _Test(TypedDict):
    """An entry of Gradescope's results.json."""

    name: str
    number: NotRequired[str]
    score: float
    max_score: float
    status: str
    output: str
    output_format: str
    visibility: str


class _Results(TypedDict):
    """Gradescope's results.json. Without a `score`, it adds up the tests."""

    tests: NotRequired[list[_Test]]
    score: NotRequired[float]
    output: str
    output_format: str
    visibility: str
    stdout_visibility: NotRequired[str]


def write_zip(name: str, root: Path, visibility: str = "after_published") -> Path:
    """The zip holds each version's master and numbers, and the class list, but not the secret."""
    with command.opened(root) as course:
        record = command.released(course, name)
        command.take_edits(record)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    facts = {
        "assignment": name,
        "visibility": visibility,
        "masters": {number: asdict(text) for number, text in record.texts().items()},
        "versions": [asdict(version) for version in record.all(Version)],
        "students": [asdict(student) for student in record.students().values()],
    }
    contents: dict[str, str | bytes] = {
        "setup.sh": _SETUP.format(python=python, wheel=wheel_name(), package=__package__),
        "run_autograder": _RUN,
        "autograder.json": json.dumps(facts),
        "versions.txt": _versions(),
        wheel_name(): wheel(),
    }
    write(path := root / "export" / f"{name}-autograder.zip", zipped(contents, _SCRIPTS))
    return path


def run(top: Path) -> None:
    """Grade the submission under `top`, in the layout of Gradescope's /autograder."""
    facts, about = read_json(top / "source/autograder.json"), top / "submission_metadata.json"
    name, versions = facts["assignment"], [Version(**one) for one in facts["versions"]]
    people = People.enrolled([Enrolment(**one) for one in facts["students"]])
    users = read_json(about).get("users", []) if about.exists() else []

    found = [parse(one.path, one.content) for one in files(top / "submission") if not one.fault]
    ours = [file for file in found if file.assignment == name]
    unstamped = [file for file in found if file.cells and not file.assignment]
    notebooks = list({file.digest: file for file in ours or unstamped}.values())
    notebook = notebooks[0] if notebooks else Submission("")
    senders = gradescope.sender(users, None, people).students
    owner = people.with_numbers_of(notebook.worked_as)
    student = owner if owner in senders or not senders else senders[0]
    version = version_of(notebook, student, versions)
    kept = facts["masters"][str(version.master)]
    master = Master(name, kept["text"], kept["languages"])
    edition = master.edition(notebook.language)

    with in_language(edition.language):
        if len(notebooks) != 1 or notebook.fault:
            words = _("Hand in exactly one readable notebook: your {file}.")
            results = _refusal(words.format(file=file_name(master, edition.language)))
        elif not student and not (version.pool and notebook.worked_as):
            results = _refusal(
                _("Type your id between the quotes in the first cell, and run the notebook again.")
            )
        else:
            seen = numbers_seen(notebook, version, student or "", name, people)
            own = (
                numbers_of(version, student, name)
                if student and owner and owner != student
                else None
            )
            with closing(_kernels(top)) as kernels:
                on_seen, on_own = _run_on(kernels, master, notebook, seen, own)
            values = values_in(own or seen)
            results = _results(edition, on_own or on_seen, values, facts["visibility"])
            results["tests"] += _remarks(notebook, owner, on_seen, on_own)
    write_json(top / "results" / "results.json", results)


def _run_on(
    kernels: Kernels, master: Master, notebook: Submission, seen: str, own: str | None
) -> tuple[Result, Result | None]:
    with closing(Marker(kernels, Limits(), threading.Event())) as marker:
        on_seen = marker.result(master, seen, notebook)
        return on_seen, marker.result(master, own, notebook, seen=False) if own else None


def _remarks(
    notebook: Submission, owner: str | None, seen: Result, own: Result | None
) -> list[_Test]:
    """Notes for the lecturer, and for a student with a classmate's id, who can still correct it."""
    notes, told = notes_on_copying(seen.answers), []
    notes += [_UNCHECKED.format(question) for question in (own or seen).unchecked]
    if own:
        notes.append(_BORROWED.format(owner, *(sum(one.scores.values()) for one in (seen, own))))
        words = _(
            "This notebook has an id that is not yours, so it may show the wrong numbers. "
            "Type your own id, check your answers, and hand it in again."
        )
        told.append(_remark(words, "visible"))
    elif notebook.worked_as and not owner:
        notes.append(f"The notebook has the id {notebook.worked_as!r}, which is not on the roster.")
    return told + [_remark(note, "hidden") for note in notes]


def _kernels(top: Path) -> Kernels:
    """Confined if that works here. Otherwise they run as nobody, with all but Python locked."""
    if not confine.obstacle():
        return ConfinedKernels([top])
    if os.geteuid():
        raise PermissionError("Without bubblewrap, the autograder must run as root.")
    (top / "results").mkdir(exist_ok=True)
    private = [path for path in top.iterdir() if path.name not in ("env", "python")]
    for path in [*private, *confine.answers()]:
        if path.exists() and path.is_relative_to(top):
            path.chmod(path.stat().st_mode & 0o700)
    return Kernels(user=_NOBODY)


def _remark(text: str, visibility: str) -> _Test:
    """A test worth nothing. Only the lecturer sees one that is hidden."""
    return _Test(
        name="!",
        score=0,
        max_score=0,
        status="failed",
        output=text,
        output_format="text",
        visibility=visibility,
    )


def _refusal(message: str) -> _Results:
    """Shown at once, while there is still time to put it right."""
    return {"score": 0, "output": message, "output_format": "text", "visibility": "visible"}


def _results(master: Master, result: Result, values: Values, visibility: str) -> _Results:
    tests: list[_Test] = []
    for position, question in enumerate(master.questions, start=1):
        title = in_plain_text(question.title, values)
        for place, part in enumerate(question.parts):
            outcome = result.parts[question.id][place].outcome
            detail = result.details[question.id][place]
            lines = [_value(name, value) for name, value in detail["values"].items() if value]
            if outcome == UNCHECKED:
                lines += [as_sentence(outcome), _("Your lecturer will mark this working.")]
            elif outcome != RIGHT:
                lines += [as_sentence(outcome), detail["mistake"]]
                hint = in_plain_text(master.translated(part.hint), values)
                lines += [hint and _("Hint: {hint}").format(hint=hint)]
                lines += [question.reread and _("Reread {places}.").format(places=question.reread)]
            tests.append(
                {
                    "name": f"{title}: {master.translated(part.label)}",
                    "number": f"{position}.{place + 1}",
                    "score": part.points if outcome == RIGHT else 0,
                    "max_score": part.points,
                    "status": "passed" if outcome == RIGHT else "failed",
                    "output": "\n".join(filter(None, lines)),
                    "output_format": "text",
                    "visibility": visibility,
                }
            )
    results: _Results = {
        "tests": tests,
        "output": "\n".join(result.told),
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
    }
    if not tests:
        results["score"] = 0
    return results


def _value(name: str, value: Shown) -> str:
    text = _("a function") if "code" in value else value["text"]
    if "reading" in value:
        words = _("Your {name}, {typed}, is read as {value}.")
        return words.format(name=name, typed=value["typed"], value=text)
    return _("Your {name} is {value}.").format(name=name, value=text)


def _versions() -> str:
    """Pin the libraries that the variants were solved with."""
    names = {re.split(r"[^\w.-]", need)[0] for need in metadata.requires("bayesviz") or []}
    found = (next(iter(metadata.distributions(name=name)), None) for name in sorted(names))
    versions = [(one.name, one.version) for one in found if one and one.name != "bayesviz"]
    return "".join(f"{name}=={version.partition('+')[0]}\n" for name, version in versions)


if __name__ == "__main__":
    run(Path.cwd())
