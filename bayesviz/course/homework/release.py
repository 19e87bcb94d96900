"""Write each student's notebook, and keep all that grading it will need."""

import contextlib
from pathlib import Path

import nbformat
from tqdm import tqdm

from .folder import Course, read_json, write, write_json
from .master import Master, built_in
from .verify import verify


def release(assignment: str, roster: dict[str, str], root: Path, replace: bool = False) -> Master:
    """Release to everyone on the roster. What is already released stands, unless `replace`."""
    master = _choose_master(assignment, root, replace)
    course = Course(root, create=True)
    record = course.students(master.name)
    students = read_json(record) if record.exists() else {}
    _refuse_respelt(roster, list(students), master.name)
    for student, name in roster.items():
        known = students.setdefault(student, {"name": name})
        known["name"] = name or known["name"]

    fresh = [student for student in students if replace or "numbers" not in students[student]]
    for student in tqdm(fresh, desc="Solving each variant", unit="student", disable=None):
        seed = course.seed(master.name, student)
        students[student]["numbers"] = _solvable(master, seed, blank_too=student == fresh[0])

    write(course.master(master.name), master.text)
    write_json(record, students)
    for student in students:
        path = root / "release" / student / f"{master.name}.ipynb"
        if replace or not path.exists():
            notebook = master.notebook(students[student]["numbers"], student)
            write(path, nbformat.writes(notebook) + "\n")
    return master


def released_master(course: Course, name: str) -> Master:
    """The course's own copy of a master, which a new version of bayesviz doesn't change."""
    if not course.students(name).exists():
        known = sorted(path.parent.name for path in course.root.glob("assignments/*/students.json"))
        raise ValueError(
            f"{name} has not been released in {course.root}. "
            f"Released so far: {', '.join(known) or 'nothing'}."
        )
    return Master(name, course.master(name).read_text(encoding="utf-8-sig"))


def practice_copy(master: Master) -> str:
    """The notebook that anyone may try, with numbers that need no secret."""
    notebook = master.notebook(master.draw(f"practice/{master.name}"), None)
    note = "**This is a practice copy.** Its numbers are the same for everyone: don't hand it in."
    if master.name in built_in() and master.text == Master.find(master.name).text:
        note += (
            " When you have tried it, compare your work with the solutions in "
            f"`bayesviz/course/homework/masters/{master.name}.md`."
        )
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(note, id="practice"))
    return nbformat.writes(notebook) + "\n"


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


def _refuse_respelt(roster: dict[str, str], released: list[str], name: str) -> None:
    """A roster that has been through a spreadsheet must not enrol everyone a second time."""
    known = {student.casefold().lstrip("0"): student for student in released}
    for student in roster.keys() - set(released):
        earlier = known.get(student.casefold().lstrip("0"))
        if earlier and earlier not in roster:
            raise ValueError(
                f"The roster has {student!r}, but {name} was released to {earlier!r}. "
                "Spell each id as before, with its leading zeros and letter case."
            )
