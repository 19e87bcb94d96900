import csv
import json
from pathlib import Path

import pytest

from bayesviz.cli import main

TINY = Path(__file__).with_name("tiny.md")


class Notebook:
    """A released notebook, to edit as a student would."""

    def __init__(self, path):
        self.json = json.loads(path.read_text(encoding="utf-8"))
        self.cells = self.json["cells"]
        self.numbers = {}
        exec("".join(self.cell("numbers")["source"]), {}, self.numbers)

    def cell(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def set(self, name, source):
        self.cell(name)["source"] = source
        return self

    def add(self, after, source, kind="code"):
        cell = {"cell_type": kind, "metadata": {}, "source": source, "outputs": []}
        self.cells.insert(self.cells.index(self.cell(after)) + 1, cell)
        return self

    def delete(self, *names):
        for name in names:
            self.cells.remove(self.cell(name))
        return self

    def solve(self):
        a, b = self.numbers["a"], self.numbers["b"]
        self.set("q1-answer", f"product = {a * b}")
        return self.set("q2-answer", "def scale(values):\n    return [b * v for v in values]")

    def text(self):
        return json.dumps(self.json, ensure_ascii=False)


class Classroom:
    """A course folder with the tiny assignment released, and a folder for submissions."""

    master = TINY

    def __init__(self, root, students):
        self.root, self.course, self.inbox = root, root / "course", root / "inbox"
        self.inbox.mkdir()
        (root / "course").mkdir()
        (root / "course" / "secret").write_text("fixed, so that the tests repeat")
        assert self.release(students) == 0

    def release(self, students, *options, assignment=TINY):
        names = students if isinstance(students, dict) else dict.fromkeys(students, "")
        roster = self.root / "roster.csv"
        with roster.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "name"), *names.items()])
        arguments = [assignment, "--roster", roster, "--course", self.course, *options]
        return main(["homework", "release", *map(str, arguments)])

    def notebook(self, student):
        return Notebook(self.course / "release" / student / "tiny.ipynb")

    def hand_in(self, path, content):
        path = self.inbox / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else content.text(), encoding="utf-8")

    def grade(self, *options, source=None):
        arguments = ["tiny", source or self.inbox, "--course", self.course, "--jobs", 2, *options]
        return main(["homework", "grade", *map(str, arguments)])

    def table(self, path="grades/tiny.csv"):
        with (self.course / path).open(encoding="utf-8-sig", newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.course / "feedback" / student / "tiny.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def classroom(tmp_path_factory):
    return lambda students: Classroom(tmp_path_factory.mktemp("class"), students)


@pytest.fixture
def quick_runs(monkeypatch):
    """Run well-behaved notebooks without a kernel, and list the runs."""
    from bayesviz.course.homework import checking, sandbox

    runs = []

    def run(steps, sources, limits, cancel):
        runs.append(steps)
        tests, variables, result = checking.load_tests(sources), {}, sandbox.Run()
        for step in steps:
            if step.kind == "test":
                result.outcomes[step.part] = checking.outcome(tests[step.part], variables)
            elif "Grading must not" not in step.source:
                exec(step.source, variables)
        return result

    monkeypatch.setattr(sandbox, "run", run)
    return runs
