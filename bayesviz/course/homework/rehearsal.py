"""The last cell of a student's notebook: run the saved file as the grader will, and compare."""

import contextlib
import json
import os
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...language import _
from ...phrases import listed
from . import remarks, sandbox
from .checking import GRADING, NOT_ATTEMPTED, tell
from .outline import Outline
from .plan import Plan, Step, plan
from .sealed import folded, opened
from .submission import Submission, parse
from .values import shown
from .words import in_words, term


def check_notebook(assignment: str, path: str | Path | None = None) -> None:
    """Run the saved notebook afresh, and say what the grader will take each answer to be.

    It has no hidden test, so it can't say whether an answer is right. It never raises.

    >>> check_notebook("hw1", "nowhere.ipynb")  # doctest: +ELLIPSIS
    No saved copy of hw1 was found...
    """
    if GRADING in os.environ:
        return
    screen = sys._getframe(1).f_globals
    found = _saved_copy(assignment, path, screen)
    if found is None:
        words = _(
            "No saved copy of {assignment} was found in {folder}. Save the notebook (Ctrl+S, or "
            "⌘S) and run this cell again. If it is elsewhere, run "
            'check_notebook("{assignment}", "its/path.ipynb").'
        )
        tell(words.format(assignment=assignment, folder=Path.cwd()), is_good=False)
        return
    file, record = found
    print(_("Running {file}, as last saved, from the top in a new kernel…").format(file=file.name))
    try:
        answers, problems = _rehearse(parse(file.name, file.read_bytes()), record, screen)
    except (sandbox.GraderError, OSError) as error:
        answers, problems = [], [_("This check could not run: {error}").format(error=error)]
    print("\n".join(["", *answers, ""]))
    if problems:
        lines = [_("Before you hand in:"), *(f"✗ {in_words(one)}" for one in problems)]
        tell("\n".join(lines), is_good=False)
    else:
        print(_("✓ Every question has an answer, and the grader will see what you see."))
        print(_("This check can't tell whether the answers are right."))


def _saved_copy(
    assignment: str, path: str | Path | None, screen: dict[str, Any]
) -> tuple[Path, dict[str, Any]] | None:
    """The file that the editor says it has open or, failing that, the newest."""
    session = screen.get("__session__") or screen.get("__vsc_ipynb_file__") or ""
    copies = []
    for file in [Path(path)] if path else Path().glob("*.ipynb"):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(file.read_bytes())["metadata"]["bayesviz"]
            if record["assignment"] == assignment and "outline" in record:
                copies.append((file.name == Path(session).name, file.stat().st_mtime, file, record))
    return max(copies, key=lambda copy: copy[:3])[2:] if copies else None


def _rehearse(
    file: Submission, record: dict[str, Any], screen: dict[str, Any]
) -> tuple[list[str], list[str]]:
    if file.fault:
        return [], [
            _("The grader can't read this file: {fault}.").format(fault=in_words(file.fault))
        ]
    outline, numbers = Outline.from_public(record["outline"]), record.get("numbers")
    if numbers is None:  # the notebook for the whole class
        typed, numbers = opened.get(record["assignment"], ("", ""))
        if not typed or folded(typed) != folded(file.released_to or ""):
            return [], [
                _(
                    "Type your id in the first cell and run the notebook. Save the notebook "
                    "(Ctrl+S, or ⌘S) and run this cell again."
                )
            ]
    work = plan(outline, numbers, file)
    asked = [(q, part) for q in outline.questions for part in q.parts]
    # Each answer is read when it will be graded, and again at the end, to compare with the screen.
    ends = [Step("test", part.label, part=len(asked) + part.index) for q, part in asked]
    tests = [f"@part(0, '')\ndef _({part.label}): pass" for q, part in asked * 2]
    steps = [replace(s, kind="student") if s.kind == "provided" else s for s in work.steps] + ends
    run = sandbox.run(steps, tests, sandbox.Limits(), threading.Event())

    lines, blank, differing, changed = [], [], [], []
    for question, part in asked:
        name = part.label
        graded, last = (
            run.details.get(index, {}).get("values", {}).get(name, {})
            for index in (part.index, len(asked) + part.index)
        )
        value = _("a function") if "code" in graded else graded.get("text", term(NOT_ATTEMPTED))
        lines.append(f"{question.id}  {name}: {value[:70]}")
        if last != shown(screen.get(name)):
            differing.append(name)
        elif not graded:
            blank.append(name)
        elif graded != last:
            changed.append(name)
    blank += [q.id for q in outline.questions if not q.parts and not work.answers[q.id]]
    return lines, _problems(work, steps, run, blank, differing, changed)


def _problems(
    work: Plan,
    steps: list[Step],
    run: sandbox.Run,
    blank: list[str],
    differing: list[str],
    changed: list[str],
) -> list[str]:
    problems = [
        _("The run stopped in {where}: {why}.").format(
            where=in_words(steps[i].where), why=term(why)
        )
        for i, why in run.stopped.items()
    ]
    errors = [(i, error) for i, error in run.errors.items() if not remarks.UNDEFINED.match(error)]
    problems += [remarks.error_remark(steps[index], error) for index, error in errors[:5]]
    problems += remarks.undefined_names(steps, run.errors) + work.notes
    problems += map(remarks.slider_remark, remarks.slider_readers(work.steps))
    differs = _(
        "A fresh run differs from your screen in: {names}. Save the notebook (Ctrl+S, or ⌘S) and "
        "run this cell again. If they still differ, cells were run out of order, or a value comes "
        "from a deleted cell, a moved slider or random numbers."
    )
    changes = _(
        "Changed after the next question begins: {names}. The earlier value, listed above, is the "
        "one that counts."
    )
    found = (differs, differing), (changes, changed), (_("Not answered: {names}."), blank)
    return problems + [words.format(names=listed(names)) for words, names in found if names]
