"""How long grading a class takes: `python benchmarks/homework.py [STUDENTS]`."""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from bayesviz.course.homework.master import Master
from bayesviz.course.homework.verify import solutions

ASSIGNMENT = "hw1"
TARGET_SECONDS = 180


def homework(*arguments: object) -> None:
    command = [sys.executable, "-m", "bayesviz", "homework", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def seconds_to_grade(students: int) -> float:
    """Time the whole command, two notebooks at once, on a class that has every answer right."""
    master = Master.find(ASSIGNMENT)
    answers = {f"{question}-answer": code for question, code in solutions(master).items()}
    automatic = sum(part.points for part in master.parts)
    with tempfile.TemporaryDirectory() as folder:
        roster, course, inbox = (Path(folder, name) for name in ("roster.csv", "course", "inbox"))
        roster.write_text("id\n" + "".join(f"{index:04}\n" for index in range(students)))
        homework("release", ASSIGNMENT, "--roster", roster, "--course", course)
        inbox.mkdir()
        for path in course.glob("release/*/*.ipynb"):
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                cell.source = answers.get(cell.id, cell.source)
            nbformat.write(notebook, inbox / f"{path.parent.name}.ipynb")

        start = time.perf_counter()
        homework("grade", ASSIGNMENT, inbox, "--course", course, "--jobs", 2)
        seconds = time.perf_counter() - start

        with (course / "grades" / f"{ASSIGNMENT}.csv").open(encoding="utf-8-sig") as file:
            scores = [row["score"] for row in csv.DictReader(file)]
    if scores != [f"{automatic:g}"] * students:
        raise RuntimeError(f"Right answers were given {scores}, so the time means nothing.")
    return seconds


def run() -> list[tuple[str, str, str, bool]]:
    """The work, what was measured, the target, and whether it was met."""
    seconds = seconds_to_grade(30)
    work = f"Grade 30 submissions of {ASSIGNMENT}, two at once"
    return [(work, f"{seconds:.0f} s", f"under {TARGET_SECONDS} s", seconds < TARGET_SECONDS)]


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 30
    print(f"{count} submissions: {seconds_to_grade(count):.0f} s")
