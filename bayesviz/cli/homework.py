"""`bayesviz homework`: release assignments and grade them."""

import argparse
import importlib.util
import math
import signal
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

_Action = Callable[[argparse.Namespace], int | None]
_ASSIGNMENT = "hw1 to hw4, or the .md file of your own"


def add_command(commands: Any) -> None:
    parser = commands.add_parser("homework", help="release and grade homework")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(run: _Action) -> Callable[..., Any]:
        added = actions.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=partial(_with_extra, run))
        return added.add_argument

    add = action(_release)
    add("assignment", help=_ASSIGNMENT)
    add("--roster", type=Path, required=True, metavar="FILE", help="the class list")
    add("--course", type=Path, required=True, metavar="DIR", help="your private course folder")
    add("--id-column", default="id", metavar="NAME", help="the roster's ids (default: id)")
    add("--name-column", metavar="NAME", help="the roster's names, if they aren't found")
    add("--encoding", metavar="NAME", help="of a roster that isn't UTF-8, such as gbk")
    add("--replace", action="store_true", help="discard the released master and numbers")

    add = action(_grade)
    add("assignment", help="the name that it was released under")
    add("submissions", type=Path, help="a folder, a zip file or one notebook")
    add("--course", type=Path, required=True, metavar="DIR", help="your private course folder")
    add("--timeout", type=_positive, default=30, metavar="SECONDS", help="per cell (default: 30)")
    add("--memory", type=_count, default=1024, metavar="MB", help="per notebook (default: 1024)")
    add("--jobs", type=_count, metavar="N", help="notebooks at once (default: one per core)")
    add("--again", action="store_true", help="rerun notebooks that already have a result")

    add = action(_master)
    add("assignment", help="hw1 to hw4")
    add("file", type=Path, help="a new .md file, whose name becomes the assignment's")

    add = action(_check)
    add("assignment", help=_ASSIGNMENT)
    add("--ids", type=_count, default=200, metavar="N", help="variants to try (default: 200)")

    add = action(_practice)
    add("folder", type=Path, help="where to write them")
    add("assignments", nargs="*", metavar="assignment", help="default: hw1 to hw4")


def _release(arguments: argparse.Namespace) -> None:
    """write each student's notebook"""
    from ..course.homework.release import release
    from ..course.homework.roster import read_roster

    roster = read_roster(
        arguments.roster, arguments.id_column, arguments.name_column, arguments.encoding
    )
    master = release(arguments.assignment, roster, arguments.course, arguments.replace)
    where = arguments.course / "release" / "<student>" / f"{master.name}.ipynb"
    print(f"Released {master.name} ({master.points:g} points) to {len(roster)} students: {where}")
    print(f"Hand out only those files. The rest of {arguments.course} holds the solutions.")


def _grade(arguments: argparse.Namespace) -> int:
    """write grades, feedback and a class summary"""
    from ..course.homework.grade import GRADER_ERROR, grade
    from ..course.homework.sandbox import Limits

    name, root = Path(arguments.assignment).stem, arguments.course
    limits = Limits(arguments.timeout, arguments.memory)
    # Being told to stop is handled like Ctrl-C: kernels are ended and results are written.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        report = grade(name, arguments.submissions, root, limits, arguments.jobs, arguments.again)
    finally:
        signal.signal(signal.SIGTERM, before)
    statuses = Counter(row.status for row in report.rows)
    print(f"{name}: " + ", ".join(f"{n} {status}" for status, n in statuses.most_common()))
    for row in report.rows:
        if row.notes:
            _warn(f"{row.student} ({row.status}): {' '.join(row.notes)}")
    for stray in report.strays:
        _warn(f"Not graded: {stray}")
    print(f"Grades:   {root / 'grades' / name}.csv (in Excel, the .xlsx keeps leading zeros)")
    print(f"Summary:  {root / 'grades' / name}-summary.html")
    print(f"Feedback: {root / 'feedback' / '<student>' / name}.html")
    if any("needs marking" in " ".join([row.status, *row.notes]) for row in report.rows):
        print(f"Answers:  {root / 'marks' / name}-answers.html")
        print(f"Mark the written answers in {root / 'marks' / name}.csv, then run this again.")
    return int(any(note.startswith(GRADER_ERROR) for row in report.rows for note in row.notes))


def _master(arguments: argparse.Namespace) -> None:
    """copy a master, to start a private assignment from"""
    from ..course.homework.master import Master

    if arguments.file.suffix != ".md" or arguments.file.exists():
        raise ValueError(f"Give the name of a new .md file, not {arguments.file}.")
    arguments.file.write_text(Master.find(arguments.assignment).text, encoding="utf-8")
    print(f"Wrote {arguments.file}")


def _check(arguments: argparse.Namespace) -> None:
    """check that a master's solution earns full marks on many variants"""
    from tqdm import tqdm

    from ..course.homework.master import Master
    from ..course.homework.verify import verify

    master = Master.find(arguments.assignment)
    variants = [master.draw(f"check/{index}") for index in range(arguments.ids)]
    for index, numbers in enumerate(tqdm(variants, unit="variant", disable=None)):
        verify(master, numbers, blank_too=index == 0)
    print(
        f"{master.name}: the solution earns full marks on {len(variants)} variants, "
        f"of which {len(set(variants))} are distinct."
    )


def _practice(arguments: argparse.Namespace) -> None:
    """write practice copies, replacing any that are there"""
    from ..course.homework.folder import write
    from ..course.homework.master import Master, built_in
    from ..course.homework.release import practice_copy

    for master in map(Master.find, arguments.assignments or built_in()):
        path = arguments.folder / f"{master.name}.ipynb"
        write(path, practice_copy(master))
        print(f"Wrote {path}")


def _with_extra(run: _Action, arguments: argparse.Namespace) -> int | None:
    if not all(map(importlib.util.find_spec, ("nbgrader", "jupytext", "psutil"))):
        raise ValueError(
            "Setting and grading homework needs the homework extra. "
            'In the bayesviz folder, run: pip install ".[homework]"'
        )
    return run(arguments)


def _warn(text: str) -> None:
    """File names come from students, and must not steer the terminal."""
    print("  " + "".join(c if c.isprintable() else "?" for c in text[:500]), file=sys.stderr)


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)
