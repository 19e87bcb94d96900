"""A term on Moodle: notebooks typed, run and saved in real JupyterLab, and the real command line.

The students answer in code of their own, and every expected score is added up here by hand.
"""

import ast
import csv
import math
import os
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import lab_driver
import pytest
from playwright.sync_api import expect
from scipy.stats import norm

pytestmark = [pytest.mark.browser, pytest.mark.needs("bubblewrap")]
NOTEBOOK = "jupyterapp.shell.currentWidget.content"
FINE = "Nothing looks wrong so far"
ADA, BEN, CHLOE, DEV = "Ada Lovelace", "Ben Okafor", "Chloé Martin", "Dev Rao"
MOODLE = {
    ADA: SimpleNamespace(number=71, id="0120", email="ada@example.org"),
    BEN: SimpleNamespace(number=72, id="0121", email="ben@example.org"),
    CHLOE: SimpleNamespace(number=73, id="0122", email="chloe@example.org"),
    DEV: SimpleNamespace(number=74, id="", email="dev@example.org"),  # joins late
}


class Student:
    """Someone at the class's notebook, who has typed an id and read their numbers."""

    def __init__(self, lab, posted, name, typed_id):
        self.file = lab.folder / name / "hw1.ipynb"
        self.file.parent.mkdir()
        shutil.copy(posted, self.file)
        self.page = lab.open(f"{name}/hw1.ipynb", run=False)
        self.type("student-id", f'student_id = "{typed_id}"')
        self.select("numbers")
        self.command("notebook:run-all-above")
        self.run("numbers")
        self.greeting, *lines = self.output("numbers").splitlines()
        pairs = (line.replace("np.array", "").split(" = ") for line in lines if line)
        self.numbers = {name: ast.literal_eval(value) for name, value in pairs}

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name); }", name)

    def select(self, cell):
        self.page.evaluate(
            f"""async id => {{
                const notebook = {NOTEBOOK};
                notebook.deselectAll();
                notebook.activeCellIndex = notebook.widgets.findIndex(c => c.model.id === id);
                await notebook.scrollToItem(notebook.activeCellIndex);
            }}""",
            cell,
        )

    def type(self, cell, text, new=None):
        """Type over a cell, or into a `new` one "above" or "below" it."""
        self.select(cell)
        if new:
            self.command(f"notebook:insert-cell-{new}")
        self.command("notebook:enter-edit-mode")
        self.page.locator(".jp-Cell.jp-mod-active .cm-content").focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text.strip())
        self.page.keyboard.press("Escape")

    def run(self, *cells):
        for cell in cells:
            self.select(cell)
            self.command("notebook:run-cell")

    def output(self, cell):
        """What the screen shows under a cell, which is drawn only once it is in view."""
        self.select(cell)
        area = self.page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")
        expect(area).not_to_have_text("", use_inner_text=True, timeout=60_000)
        return area.inner_text().strip()

    def save(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        return self.file.read_bytes()

    def run_all(self):
        """Save for the last cell's sake, run everything, and return the file as saved again."""
        self.save()
        self.command("notebook:run-all-cells")
        return self.save()

    def leave(self, *cells):
        """Close the notebook, and remember what these cells said."""
        self.screen = {cell: self.output(cell) for cell in cells}
        lab_driver.close(self.page)


class Lecturer:
    """Someone at a terminal in `folder`, with Moodle open beside it."""

    def __init__(self, folder):
        self.folder, self.course = folder, folder / "course"

    def run(self, action, *arguments):
        command = [sys.executable, "-m", "bayesviz", "homework", action, "hw1", *arguments]
        done = subprocess.run(
            [*command, "--course", "course"],
            cwd=self.folder,
            env=os.environ | {"PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def release(self, *names):
        rows = [
            dict(zip(("First name", "Last name"), name.split(), strict=True))
            | {"ID number": MOODLE[name].id, "Email address": MOODLE[name].email, "Groups": ""}
            for name in names
        ]
        write_table(self.folder / "participants.csv", rows)
        return self.run("release", "--roster", "participants.csv")

    def download(self, name, files):
        with zipfile.ZipFile(self.folder / name, "w") as archive:
            for student, content in files.items():
                folder = f"{student}_{MOODLE[student].number}_assignsubmission_file"
                archive.writestr(f"{folder}/hw1.ipynb", content)
        return name

    def export(self, worksheet, *flags):
        """Fill in the worksheet and upload it. Returns what the command said."""
        write_table(self.folder / "worksheet.csv", list(worksheet.values()))
        said = self.run("export", "worksheet.csv", *flags)
        for row in read_table(self.course / "export" / "hw1.csv"):
            theirs = worksheet[row["Full name"]]
            assert row | {"Grade": ""} == theirs | {"Grade": ""}
            theirs["Grade"] = row["Grade"] and f"{float(row['Grade']):.2f}"
        return said

    def grades(self, *columns):
        rows = read_table(self.course / "grades" / "hw1.csv")
        return {row["name"]: " ".join(row[column] for column in columns) for row in rows}

    def page(self, student):
        return (self.course / "feedback" / student / "hw1.html").read_text(encoding="utf-8")


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_table(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def worksheet_row(name, uploaded, status="Submitted for grading"):
    return {
        "Identifier": f"Participant {MOODLE[name].number}",
        "Full name": name,
        "Email address": MOODLE[name].email,
        "Status": status,
        "Grade": "",
        "Maximum grade": "30.00",
        "Grade can be changed": "Yes",
        "Last modified (submission)": uploaded,
        "Last modified (grade)": "-",
    }


def read_page(lab, html):
    """A page's text as a browser shows it."""
    page = lab.browser.new_page()
    page.set_content(html)
    text = page.inner_text("body")
    page.close()
    return text


def sorting_parts(numbers):
    """Question 5 on a pocket calculator: the posterior, the two thresholds and the error rate."""
    (m1, m2), (s1, s2), (p1, p2) = (numbers[f"part_{n}"] for n in ("means", "sds", "priors"))
    length = numbers["part_length"]
    new, worn = p1 * norm.pdf(length, m1, s1), p2 * norm.pdf(length, m2, s2)
    a, half_b = s2**-2 - s1**-2, m1 / s1**2 - m2 / s2**2
    c = (m2 / s2) ** 2 - (m1 / s1) ** 2 + 2 * math.log(p1 * s2 / (p2 * s1))
    low, high = sorted((-half_b + s * math.sqrt(half_b**2 - a * c)) / a for s in (1, -1))
    inside = [norm.cdf(high, m, s) - norm.cdf(low, m, s) for m, s in ((m1, s1), (m2, s2))]
    return worn / (new + worn), low, high, p1 * (1 - inside[0]) + p2 * inside[1]


def typed_parts(numbers, percent=False):
    posterior, low, high, error = sorting_parts(numbers)
    return (
        f"posterior_worn = {posterior * (100 if percent else 1):.3g}\n"
        f"thresholds = ({high:.2f}, {low:.2f})\nerror_rate = {error:.3g}"
    )


def typed_region(numbers):
    """Question 6: the centre settles the standard deviation, and a tie at one end the prior."""
    mean, (low, high) = numbers["rival_mean"], numbers["target_interval"]
    sd = math.sqrt(1 - 2 * mean / (low + high))
    odds = norm.pdf(high, mean, sd) / norm.pdf(high)
    return f"chosen_sd = {sd:.3f}\nchosen_prior = {odds / (1 + odds):.3f}"


EXPONENT = """
a, b, s, t, r = sp.symbols("x1 x2 sigma1 sigma2 rho")
u, v = a / s, b / t
r_squared = u**2 + (v - r * u) ** 2 / (1 - r**2)
likeliest_x2 = sp.solve(sp.diff(r_squared, b), b)[0]
"""
CLOUD = """
import scipy.linalg
from numpy.linalg import norm

C = cloud_covariance
values, vectors = scipy.linalg.eig(C)
order = np.argsort(-values.real)
correlation = C[0][1] / (C[0][0] * C[1][1]) ** 0.5
half_axes = np.sqrt(-2 * np.log(1 - cloud_mass) * values[order])
east, north = vectors[:, order[0]]
angle = np.degrees(np.arctan(north / east)) % 180
white = np.linalg.solve(np.linalg.cholesky(C), cloud_point - cloud_mean)
mass_beyond = 2.71828 ** (-norm(white) ** 2 / 2)
"""
EVIDENCE = """
def log_evidence(x, means, covariances, priors):
    total = -np.inf
    for m, C, p in zip(means, covariances, priors):
        L = np.linalg.cholesky(C)
        z = np.linalg.solve(L, x - m)
        constant = len(x) / 2 * np.log(2 * np.pi) + np.log(np.diag(L)).sum()
        total = np.logaddexp(total, np.log(p) - z @ z / 2 - constant)
    return total
"""
NAIVE_EVIDENCE = """
def log_evidence(x, means, covariances, priors):
    total = 0
    for m, C, p in zip(means, covariances, priors):
        top = np.exp(-(x - m) @ np.linalg.inv(C) @ (x - m) / 2)
        total += p * top / np.sqrt(np.linalg.det(2 * np.pi * C))
    return np.log(total)
"""
INTERVAL = """
gap = sigma2**2 - sigma1**2
interval_center = mu1 - (mu2 - mu1) * sigma1**2 / gap
vanishing_odds = sigma1 / sigma2 * 2.71828 ** (-((mu1 - mu2) ** 2) / (2 * gap))
"""
ALIGNED = r"""
It is no bug: the wider density has the heavier tails, so distance must be counted in $\sigma$.

\begin{align}
g_1 - g_2 &= ax^2 + bx + c \\
a &= \frac{1}{2\sigma_2^2} - \frac{1}{2\sigma_1^2} < 0
\end{align}

A prior moves only $c$. Still, nobody has measured parts that short, so I distrust the model there.
"""
COMMENTS = """
# The worn machine varies more, so far to the left its density is the larger.
# Being nearer the mean ignores the spread.
"""


def ada_works(ada):
    """Everything right, in spite of her habits: 26 points."""
    ada.type("given-1", "%autosave 30", new="above")
    ada.type("q1-answer", EXPONENT, new="above")
    ada.type("q2-answer", CLOUD)
    ada.type("q3-answer", EVIDENCE)
    ada.type("q4-answer", INTERVAL)
    ada.type("q5-answer", typed_parts(ada.numbers))
    ada.type("q6-answer", typed_region(ada.numbers))
    ada.type("q7-written", ALIGNED)
    ada.work = ada.run_all()
    ada.leave(*(f"q{n}-check" for n in range(1, 7)), "hand-in")
    return ada


def ben_works(ben):
    """4 for q1 and 2 for q3 on any numbers, and 4 for q5 on those that he saw."""
    ben.type("q1-answer", EXPONENT)
    ben.type("q3-answer", NAIVE_EVIDENCE)
    ben.type("q5-answer", typed_parts(ben.numbers))
    ben.type("q7-written", COMMENTS, new="below")
    ben.work = ben.run_all()
    ben.leave("q1-check", "q2-check", "q3-check", "hand-in")
    return ben


def chloe_works(chloe):
    """4 for q3, 5 for q4, and 3 for q5, whose posterior is a percentage. Later, 4 for q1."""
    chloe.type("q2-answer", "from google.colab import drive", new="above")
    chloe.type("q3-answer", EVIDENCE)
    chloe.type("q4-answer", INTERVAL)
    chloe.type("q5-answer", typed_parts(chloe.numbers, percent=True))
    chloe.run_all()  # stops at her import
    chloe.run("q5-answer", "q5-check")
    chloe.work = chloe.save()
    chloe.type("q1-answer", EXPONENT)
    chloe.later_work = chloe.save()
    chloe.leave("q5-check")
    return chloe


def dev_works(dev):
    """5 for q2 and 4 for q6."""
    dev.type("q2-answer", CLOUD)
    dev.type("q6-answer", typed_region(dev.numbers))
    dev.run("q2-answer", "q6-answer", "q6-check")
    dev.work = dev.save()
    dev.leave("q6-check")
    return dev


@pytest.fixture(scope="module")
def term(lab, tmp_path_factory):
    """The term as far as the first grading."""
    lecturer = Lecturer(tmp_path_factory.mktemp("term"))
    # With a random secret, Ben's own numbers would now and then agree with Ada's.
    lecturer.course.mkdir()
    (lecturer.course / "secret").write_text("5e" * 32 + "\n")
    released = lecturer.release(ADA, BEN, CHLOE)
    posted = shutil.copy(lecturer.course / "release" / "hw1.ipynb", lecturer.folder)
    ada = ada_works(Student(lab, posted, "ada", "0120"))
    ben = ben_works(Student(lab, posted, "ben", "0120"))  # he is 0121
    chloe = chloe_works(Student(lab, posted, "chloe", "122"))
    dev = dev_works(Student(lab, posted, "dev", "dev@example.org"))
    files = {ADA: ada.work, BEN: ben.work, CHLOE: chloe.work}
    graded = lecturer.run("grade", lecturer.download("friday.zip", files))
    return SimpleNamespace(
        lecturer=lecturer,
        students=(ada, ben, chloe, dev),
        files=files,
        released=released,
        graded=graded,
    )


def test_a_term(lab, term):
    lecturer, (ada, ben, chloe, dev) = term.lecturer, term.students

    # The class's notebook names nobody, and gives numbers to whoever asks.
    assert "Released hw1 (30 points) to 3 students." in term.released
    posted = (lecturer.folder / "hw1.ipynb").read_text(encoding="utf-8")
    assert not any(word in posted for word in ("Lovelace", "example.org", "BEGIN SOLUTION"))
    assert ada.greeting == "Your numbers for hw1, as 0120:"
    assert ada.numbers == ben.numbers != chloe.numbers != dev.numbers

    # What the students read before they handed in.
    answers = {"q2": 4, "q3": 1, "q4": 2, "q5": 3, "q6": 1}
    assert {q: ada.screen[f"{q}-check"].count(FINE) for q in answers} == answers
    assert "likeliest_x2: rho*sigma2*x1/sigma1" in ada.screen["hand-in"]
    assert f"posterior_worn: {sorting_parts(ada.numbers)[0]:.3g}" in ada.screen["hand-in"]
    assert "✓ Every question has an answer" in ada.screen["hand-in"]
    assert ben.screen["q1-check"].count(FINE) == 2
    assert ben.screen["q2-check"].count("Not attempted yet") == 4
    assert "Far from the mean, you took the logarithm of 0." in ben.screen["q3-check"]
    assert ben.screen["hand-in"].endswith(
        "✗ Not answered: correlation, half_axes, angle, mass_beyond, interval_center, "
        "vanishing_odds, chosen_sd, chosen_prior."
    )
    assert "Give a probability, not a percentage." in chloe.screen["q5-check"]
    assert FINE in dev.screen["q6-check"]

    # The first grading.
    assert lecturer.grades("status", "score", "q1", "q2", "q3", "q4", "q5", "q6") == {
        ADA: "needs marking 26 4 5 4 5 4 4",
        BEN: "needs a choice 10 4 0 2 0 4 0",
        CHLOE: "graded 12 0 0 4 5 3 0",
    }
    assert lecturer.grades("notes")[ADA] == ""
    assert "the id of a classmate, 0120" in term.graded
    assert "10 on the numbers that it shows, and 6 on the student's own" in term.graded
    assert "No module named 'google'" in term.graded
    assert "->" not in term.graded

    # Marks for the written answers. Ben's waits for a choice, so it isn't exported.
    sheet = lecturer.course / "marks" / "hw1.csv"
    hers, his = read_table(sheet)
    assert (hers["answer_id"], hers["answer"]) == ("q7:0120", ALIGNED.strip())
    assert (his["answer_id"], his["answer"]) == ("q7:0121", COMMENTS.replace("# ", "").strip())
    comment = r"Say why $\sqrt{a^2}$ matters."
    write_table(sheet, [hers | {"mark": "3.5", "comment": comment}, his | {"mark": "2"}])
    moodle = {
        ADA: worksheet_row(ADA, "Thursday, 1 October 2026, 2:00 PM"),
        BEN: worksheet_row(BEN, "Friday, 2 October 2026, 11:59 PM"),
        CHLOE: worksheet_row(CHLOE, "Friday, 2 October 2026, 9:00 PM"),
    }

    def on_moodle():
        return [row["Grade"] for row in moodle.values()]

    said = lecturer.export(moodle, "--due", "2026-10-02 23:59", "--penalty", "10")
    assert "0120 Ada Lovelace: 26 -> 29.5 (your mark for q7 is 3.5)" in said
    assert "No mark for 0121 Ben Okafor: needs a choice." in said
    assert on_moodle() == ["29.50", "", "12.00"]
    assert "<mtable" in lecturer.page("0120")
    assert "<msqrt" in lecturer.page("0120")
    assert "\\" not in read_page(lab, lecturer.page("0120"))

    said = lecturer.run("choose", "ben@example.org", "--numbers", "seen")
    assert "0121 Ben Okafor: graded, 12 of 30" in said
    page = read_page(lab, lecturer.page("0121"))
    assert "an id that is not yours" in page
    assert "0120" not in page
    assert "Lovelace" not in page

    # Dev joins, with no ID number and an extension. Chloé hands in more, in a second late day.
    said = lecturer.release(*MOODLE)
    assert "to 4 students" in said
    assert "New: dev@example.org Dev Rao." in said
    assert (lecturer.course / "release" / "hw1.ipynb").read_text(encoding="utf-8") == posted
    files = term.files | {CHLOE: chloe.later_work, DEV: dev.work}
    said = lecturer.run("grade", lecturer.download("tuesday.zip", files))
    assert "0122 Chloé Martin: 12 -> 16" in said
    assert said.count("->") == 1
    extension = "Submitted for grading - Extension granted until: Friday, 9 October 2026, 11:59 PM"
    moodle[DEV] = worksheet_row(DEV, "Tuesday, 6 October 2026, 2:00 PM", extension)
    moodle[CHLOE]["Last modified (submission)"] = "Sunday, 4 October 2026, 10:00 AM"
    said = lecturer.export(moodle)
    assert "0122 Chloé Martin: 16 -> 10" in said
    assert on_moodle() == ["29.50", "12.00", "10.00", "9.00"]
    assert "Late by 2 days. Points taken off: 6." in read_page(lab, lecturer.page("0122"))

    # Her first file was in time, and is worth more.
    assert "0122 Chloé Martin: 10 -> 12" in lecturer.run("choose", "0122", "--file", "1")

    # The lecturer relents about percentages. Friday's download, graded again, undoes nothing.
    master = lecturer.course / "assignments" / "hw1" / "master.md"
    strict = "close(posterior_worn,"
    lenient = "close(posterior_worn / (100 if posterior_worn > 1 else 1),"
    master.write_text(master.read_text("utf-8").replace(strict, lenient), "utf-8")
    said = lecturer.run("grade", "friday.zip")
    assert "0122 Chloé Martin: 12 -> 13 (the master was corrected)" in said
    assert said.count("->") == 1

    # A mark that was raised on Moodle stays, and one of ours is brought up to date.
    moodle[BEN]["Grade"] = "15.00"
    said = lecturer.export(moodle)
    assert "0121 Ben Okafor: the sheet's 15.00 stays" in said
    assert "0122 Chloé Martin changes: 10.00 -> 13" in said
    assert on_moodle() == ["29.50", "15.00", "13.00", "9.00"]
    with zipfile.ZipFile(lecturer.course / "export" / "hw1-feedback.zip") as archive:
        pages = {name.split("_")[0]: archive.read(name).decode() for name in archive.namelist()}
    assert pages.keys() == MOODLE.keys()
    assert "13 of 30 points" in read_page(lab, pages[CHLOE])
    assert "Late by" not in pages[CHLOE]

    assert lecturer.grades("student", "status", "score") == {
        ADA: "0120 graded 29.5",
        BEN: "0121 graded 12",
        CHLOE: "0122 graded 13",
        DEV: "dev@example.org graded 9",
    }
    changes = read_table(lecturer.course / "grades" / "hw1-changes.csv")
    assert [(row["student"], row["old"], row["new"]) for row in changes] == [
        ("0120", "26", "29.5"),
        ("0121", "10", "12"),
        ("0122", "12", "16"),
        ("0122", "16", "10"),
        ("0122", "10", "12"),
        ("0122", "12", "13"),
    ]


def test_a_check_does_not_deny_an_answer_above_an_untouched_placeholder(term):
    ada = term.students[0]
    assert "Not attempted" not in ada.screen["q1-check"]
    assert "wiped out your answer" in ada.screen["q1-check"]


def test_a_page_does_not_blame_an_unrelated_error_for_a_question_left_blank(lab, term):
    assert "as the cell raised an error" not in read_page(lab, term.lecturer.page("0122"))
