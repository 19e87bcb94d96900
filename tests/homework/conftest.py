import csv
import json
import re
import zipfile
from pathlib import Path

import pytest

from bayesviz import use_language
from bayesviz.cli import main
from bayesviz.course.homework._marking import hidden_tests
from bayesviz.course.homework._notebook.telling import GRADING
from bayesviz.course.homework._run.process import failure
from bayesviz.lecturer.record.entries import Result
from bayesviz.lecturer.record.folder import Course
from bayesviz.lecturer.record.journal import Record

TINY = Path(__file__).with_name("tiny.md")


class Notebook:
    """A released notebook, to edit as a student would."""

    def __init__(self, path, numbers=True):
        self.json = json.loads(path.read_text(encoding="utf-8"))
        self.cells = self.json["cells"]
        self.numbers = {}
        if numbers:
            exec("".join(self.cell("numbers")["source"]), {}, self.numbers)

    def cell(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def set(self, name, source):
        self.cell(name)["source"] = source
        return self

    def extend(self, name, source):
        return self.set(name, "".join(self.cell(name)["source"]) + f"\n{source}")

    def paste(self, name, after, source):
        """Copy a cell with its metadata, as an editor does, and write something else in it."""
        return self.add(after, source, metadata=self.cell(name)["metadata"])

    def add(self, after, source, kind="code", **more):
        cell = {"cell_type": kind, "metadata": {}, "source": source, "outputs": []} | more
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

    def unstamped(self):
        self.json["metadata"] = {}
        return self.delete("numbers")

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
        roster = self.root / "roster.csv"
        if isinstance(students, str):  # the roster's own text
            roster.write_text(students, encoding="utf-8")
        else:
            names = students if isinstance(students, dict) else dict.fromkeys(students, "")
            with roster.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "name"), *names.items()])
        arguments = [assignment, "--roster", roster, "--course", self.course, *options]
        return main(["homework", "release", *map(str, arguments)])

    def notebook(self, student):
        return Notebook(self.course / "release" / student / "tiny.ipynb")

    def class_notebook(self, typed):
        notebook = Notebook(self.course / "release" / "tiny.ipynb", numbers=False)
        notebook.set("student-id", f"student_id = {typed!r}").set("q1-answer", "product = a * b")
        return notebook.set("q2-answer", "def scale(values):\n    return [b * v for v in values]")

    def download(self, files):
        """A platform's zip of these notebooks or texts."""
        with zipfile.ZipFile(path := self.root / "download.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content if isinstance(content, str) else content.text())
        return path

    def run(self, action, *arguments):
        return main(["homework", action, "tiny", *map(str, [*arguments, "--course", self.course])])

    def hand_in(self, path, content):
        path = self.inbox / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else content.text(), encoding="utf-8")

    def grade(self, *options, source=None):
        arguments = ["tiny", source or self.inbox, "--course", self.course, "--jobs", 2, *options]
        return main(["homework", "grade", *map(str, arguments)])

    def result(self, student):
        return Record(Course(self.course), "tiny").last(Result, student)

    def table(self, path="grades/tiny.csv"):
        with (self.course / path).open(encoding="utf-8-sig", newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.course / "feedback" / student / "tiny.html").read_text(encoding="utf-8")

    def words(self, student):
        """What a student reads on their feedback page."""
        body = self.feedback(student).partition("<body>")[2]
        return " ".join(re.sub("<[^>]*>", " ", body).split())


@pytest.fixture(scope="session")
def classroom(tmp_path_factory):
    return lambda students: Classroom(tmp_path_factory.mktemp("class"), students)


@pytest.fixture(scope="session", autouse=True)
def small_pools():
    """Solving 512 variants for each test would take minutes. The term's test has them all."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bayesviz.lecturer.release.release.POOL", 48)
        yield


@pytest.fixture(autouse=True)
def english_afterwards():
    """A Chinese notebook that runs in this process changes its language."""
    yield
    use_language("en")


@pytest.fixture
def quick_runs(monkeypatch):
    """Run well-behaved notebooks and their tests in this process, and list the runs."""
    runs = []

    class Kernel:
        def __init__(self):
            self.variables = {}
            runs.append(self.variables)

        def ask(self, request, deadline):
            try:
                exec(request[1], self.variables)
            except Exception as error:
                return failure(error)
            return {}

        prepare = close = lambda *arguments: None

    class Kernels:
        kernel, judge = Kernel, None
        __init__ = close = lambda *arguments: None

    class Judge:
        def assign(self, master, numbers):
            self.tests = hidden_tests.load_tests(master.test_sources(numbers))

        def test(self, kernel, part, deadline):
            return hidden_tests.judge(self.tests[part], kernel.variables)

        def review(self, kernel, part, deadline):
            return None

        __init__ = begin = close = lambda *arguments: None

    monkeypatch.setattr("bayesviz.lecturer.grade.confine.obstacle", lambda: "")
    monkeypatch.setattr("bayesviz.lecturer.grade.grade.ConfinedKernels", Kernels)
    monkeypatch.setattr("bayesviz.lecturer.grade.grade.Kernels", Kernels)
    monkeypatch.setattr("bayesviz.lecturer.grade.result.Judge", Judge)
    monkeypatch.setenv(GRADING, "1")
    return runs
