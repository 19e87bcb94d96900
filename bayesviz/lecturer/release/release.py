"""Write each student's notebook, and keep all that grading it will need."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import joblib
import nbformat
from tqdm import tqdm

from ..master import Master, built_in
from ..record.folder import Course, locked, read_json, write, write_json
from . import handouts
from .verify import verify

_WORTH_WORKERS = 24  # students; fewer are solved in the time that other processes take to start


def release(
    assignment: str,
    roster: dict[str, str],
    root: Path,
    replace: bool = False,
    language: str | None = None,
) -> Master:
    """Release to everyone on the roster. What is already released stands, unless `replace`.

    A `language` joins those that it was released in before, and all are kept up to date.
    """
    _choose_master(assignment, root, replace)  # a mistyped name should leave no folder behind
    with locked(root):
        master = _choose_master(assignment, root, replace)
        course = Course(root, create=True)
        record = course.students(master.name)
        students = read_json(record) if record.exists() else {}
        before = _languages(course, master.name) if students else {}
        _enrol(students, roster, master.name)
        fresh = [student for student in students if replace or "numbers" not in students[student]]
        seeds = [course.seed(master.name, student) for student in fresh]
        for student, numbers in zip(fresh, _draw(master, seeds), strict=True):
            students[student]["numbers"] = numbers
        master.languages = {
            one: master.translations(one) if replace or one not in before else before[one]
            for one in [*before, *filter(None, [language])] or ["en"]
        }

        write(course.master(master.name), master.text)
        write_json(course.languages(master.name), master.languages)
        write_json(record, students)
        _write_notebooks(master, students, root / "release", replace)
    return master


def file_name(master: Master, language: str) -> str:
    return f"{master.name}.ipynb" if language == "en" else f"{master.name}.{language}.ipynb"


def _write_notebooks(master: Master, students: dict[str, Any], folder: Path, replace: bool) -> None:
    editions = {file_name(master, one): master.edition(one) for one in master.languages}
    for student in _progress(students, "Writing notebooks", len(students)):
        for file, edition in editions.items():
            if replace or not (folder / student / file).exists():
                notebook = edition.notebook(students[student]["numbers"], student)
                write(folder / student / file, _text(notebook))
    table = handouts.sealed_numbers(master, students)
    for file, edition in editions.items():
        write(folder / file, _text(handouts.for_class(edition, students, table)))


def _languages(course: Course, name: str) -> dict[str, Any]:
    return read_json(course.languages(name)) if course.languages(name).exists() else {"en": {}}


def released_master(course: Course, name: str) -> Master:
    """The course's own copy of a master, which a new version of bayesviz doesn't change."""
    if not course.students(name).exists():
        known = sorted(path.parent.name for path in course.root.glob("assignments/*/students.json"))
        raise ValueError(
            f"{name} has not been released in {course.root}. "
            f"Released so far: {', '.join(known) or 'nothing'}."
        )
    return Master(
        name, course.master(name).read_text(encoding="utf-8-sig"), _languages(course, name)
    )


def practice_copy(master: Master, solutions: bool = False, language: str = "en") -> str:
    """The notebook that anyone may try. A private one marks itself only with `solutions`."""
    is_ours = master.name in built_in() and master.text == Master.find(master.name).text
    numbers = master.draw(f"practice/{master.name}")
    return _text(handouts.for_practice(master.edition(language), numbers, solutions or is_ours))


def _text(notebook: nbformat.NotebookNode) -> str:
    return nbformat.v4.writes(notebook) + "\n"


def _enrol(students: dict[str, Any], roster: Mapping[str, str], name: str) -> None:
    _refuse_respelt(roster, list(students), name)
    for student, called in roster.items():
        known = students.setdefault(student, {"name": called})
        known["name"] = called or known["name"]
        if aliases := getattr(roster, "aliases", {}).get(student):
            known["aliases"] = sorted({*aliases, *known.get("aliases", [])})


def _draw(master: Master, seeds: list[str]) -> list[str]:
    """Solvable numbers for each seed, on every core."""
    cores = -1 if len(seeds) >= _WORTH_WORKERS else 1
    work = (joblib.delayed(_solvable)(master, seed, seed == seeds[0]) for seed in seeds)
    drawn = joblib.Parallel(cores, return_as="generator")(work)
    return list(_progress(drawn, "Solving each variant", len(seeds)))


def _progress(items: Any, doing: str, count: int) -> Any:
    return tqdm(items, doing, count, unit="student", disable=count < _WORTH_WORKERS)


def _solvable(master: Master, seed: str, blank_too: bool) -> str:
    """One unlucky draw must not hold up a class. Three in a row mean that the master is wrong."""
    for draw in (seed, f"{seed}/2"):
        with contextlib.suppress(ValueError):
            verify(master, numbers := master.draw(draw), blank_too)
            return numbers
    verify(master, numbers := master.draw(f"{seed}/3"), blank_too)
    return numbers


def _choose_master(assignment: str, root: Path, replace: bool) -> Master:
    name = Path(assignment).stem
    if not (root / "course.json").exists() or not Course(root).students(name).exists():
        return Master.find(assignment)
    if replace and (assignment != name or name in built_in()):
        return Master.find(assignment)
    kept = released_master(Course(root), name)
    if assignment != name and Master.find(assignment).text != kept.text:
        raise ValueError(
            f"{assignment} differs from the {name} that was released. Add --replace to release "
            f"it afresh to everyone, or write just `{name}` to add students to the old one."
        )
    return kept


def _refuse_respelt(roster: Mapping[str, str], released: list[str], name: str) -> None:
    """A roster that has been through a spreadsheet must not enrol everyone a second time."""
    known = {student.casefold().lstrip("0"): student for student in released}
    for student in roster.keys() - set(released):
        earlier = known.get(student.casefold().lstrip("0"))
        if earlier and earlier not in roster:
            raise ValueError(
                f"The roster has {student!r}, but {name} was released to {earlier!r}. "
                "Spell each id as before, with its leading zeros and letter case."
            )
