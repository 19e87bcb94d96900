"""Each platform, from its download to its upload, through the command line.

The files are built from the platforms' published formats. Every name is invented.
"""

import csv
import io
import zipfile

import nbformat
import pytest

from bayesviz.lecturer.release.roster import read_roster

pytestmark = pytest.mark.usefixtures("quick_runs")

CLASS = {
    "101": "Juan Garcia",
    "102": "Juan Carlos Garcia Lopez",
    "103": "Yang Yang",
    "104": "Liu Yang",
    "105": "Ada O'Neil",
    "106": "Ann Marie Lee",
    "107": "Li Wei",
    "108": "Li Wei",
    "109": "Zoë Brontë",
    "110": "张三",
    "2026": "Bo Fry",
}
OTHER = dict(zip(CLASS, [*CLASS][1:] + [*CLASS][:1], strict=True))  # a classmate for everyone
SHOWN = CLASS | {"105": "Ada ONeil", "106": "Ann Lee"}
SORTABLE = {student: "".join(name.lower().split()[::-1]) for student, name in SHOWN.items()}
SORTABLE["102"] = "garcialopezjuancarlos"

# Each layout's path for a student. The platform's own number is a classmate's id throughout.
NAMELESS = {
    "a course code": lambda s: f"STAT-110/hw ({OTHER[s]}).ipynb",
    "a term": lambda s: f"Fall 2026/tiny-{OTHER[s]}.ipynb",
    "a year": lambda s: f"2026/work {OTHER[s]}.ipynb",
    "a time stamp": lambda s: f"2026-10-02-11-{OTHER[s]}/tiny.ipynb",
    "anonymous Moodle": lambda s: f"Participant_{OTHER[s]}_assignsubmission_file/tiny.ipynb",
    "a Moodle team": lambda s: f"Team 101_{OTHER[s]}_assignsubmission_file_/tiny.ipynb",
    "anonymous Canvas": lambda s: f"anon_x{s}Q_{OTHER[s]}_tiny.ipynb",
    "Canvas, names unknown": lambda s: f"someone_{OTHER[s]}_110_tiny.ipynb",
    "Gradescope, no metadata": lambda s: f"export/submission_{OTHER[s]}/tiny.ipynb",
    "a classmate in the file's name": lambda s: f"thanks to {CLASS[OTHER[s]]} {s}x.ipynb",
}
NAMED = {
    "Moodle": lambda s: f"STAT-110/{SHOWN[s]}_{OTHER[s]}_assignsubmission_file/{OTHER[s]}.ipynb",
    "old Moodle": lambda s: f"2026/{SHOWN[s]}_{OTHER[s]}_assignsubmission_file_/tiny.ipynb",
    "flat Moodle": lambda s: f"{SHOWN[s]}_{OTHER[s]}_assignsubmission_file_Yang Yang.ipynb",
    "Canvas": lambda s: f"{SORTABLE[s]}_9{s}_{OTHER[s]}_tiny-1.ipynb",
    "late Canvas": lambda s: f"{SORTABLE[s]}_LATE_{s}_{OTHER[s]}_101_102_tiny.ipynb",
    "Blackboard": lambda s: f"HW_101_{s}_attempt_2026-10-02-11-10-09_{OTHER[s]}.ipynb",
    "folders": lambda s: f"2026/{s}/{OTHER[s]}.ipynb",
    "files": lambda s: f"Fall 2026/{s}.ipynb",
}


def credited(room, files):
    """Whose written answer each student was credited with."""
    assert room.grade(source=room.download(files)) == 0
    marks = room.table("marks/tiny.csv")
    return {key.removeprefix("q3:"): row["answer"] for key, row in marks.items()}


def signed(room, author, stamp):
    return room.notebook(stamp).solve().set("q3-written", author)


@pytest.mark.parametrize("layout", NAMELESS | NAMED)
def test_everyone_is_credited_with_their_own_work(classroom, layout):
    room, path = classroom(CLASS), (NAMELESS | NAMED)[layout]
    assert credited(room, {path(s): signed(room, s, s) for s in CLASS}) == {s: s for s in CLASS}


@pytest.mark.parametrize("layout", NAMED)
def test_a_clear_name_overrules_a_classmates_stamp(classroom, layout):
    room, senders = classroom(CLASS), [s for s in CLASS if CLASS[s] != "Li Wei"]
    files = {NAMED[layout](s): signed(room, s, OTHER[s]) for s in senders}
    assert credited(room, files) == {s: s for s in senders}
    assert "id of a classmate, 102" in room.table()["101"]["notes"]


@pytest.mark.parametrize(
    "path",
    [
        *(layout("101") for layout in NAMELESS.values()),
        NAMED["Moodle"]("107").replace("108.", "x."),
    ],
)
def test_with_neither_name_nor_stamp_nobody_is_credited(classroom, capsys, path):
    room = classroom({student: name for student, name in CLASS.items() if student != "2026"})
    assert room.grade(source=room.download({path: room.notebook("101").solve().unstamped()})) == 0
    assert {row["status"] for row in room.table().values()} == {"missing"}
    assert f"Not graded: {path}" in capsys.readouterr().err


def test_a_name_that_two_accounts_have_is_in_doubt(classroom):
    room = classroom({"1": "Ann Lee", "2": "Ann Marie Lee"})
    files = {f"Ann Lee_7{s}_assignsubmission_file/a.ipynb": signed(room, s, s) for s in "12"}
    assert credited(room, files) == {"1": "1", "2": "2"}


def test_one_late_file_leaves_what_was_known_of_the_others(classroom, capsys):
    room = classroom(["ada", "bob", "cyd"])
    files = {
        "ada.ipynb": room.notebook("bob").solve(),
        "bob/a.ipynb": room.notebook("bob"),
        "bob/b.ipynb": room.notebook("bob").solve(),
    }
    room.grade(source=room.download(files))
    late = room.download({"cyd.ipynb": room.notebook("cyd").solve()})
    room.grade(source=late)
    assert [row["status"] for row in room.table().values()] == [
        "needs a choice",
        "ambiguous",
        "graded",
    ]
    assert "id of a classmate, bob" in room.table()["ada"]["notes"]
    assert room.run("choose", "ada", "--file", "none") == 0
    assert "ada: 5 -> no score (no file counts now)" in capsys.readouterr().out
    room.grade(source=late)
    assert [room.table()["ada"][column] for column in ("status", "score")] == ["missing", ""]


def test_names_that_a_zip_does_not_mark_as_utf8(classroom):
    room, name = classroom(CLASS), "张三_5_assignsubmission_file/tiny.ipynb".encode()
    path = room.download({"?" * len(name): room.notebook("110").solve().unstamped()})
    path.write_bytes(path.read_bytes().replace(b"?" * len(name), name))
    room.grade(source=path)
    assert room.table()["110"]["score"] == "5"


def test_gradescopes_metadata_names_the_sender_and_the_time(classroom):
    room = classroom("id,name,email\n007,Al Ash,al@example.org\n008,Bo Elm,\n009,Cy Fir,\n")
    entry = "submission_{}:\n  :submitters:\n  - :name: {}\n    :sid: {}\n    :email: {}\n{}"
    time = "  :created_at: 2026-10-04 12:00:00.000000000 Z\n"
    metadata = "---\n" + "".join(
        [
            entry.format(1, "A. Ash", "", "AL@example.org", time),
            entry.format(2, "Robert", "008", "", "  :score: !binary |-\n    AA==\n"),
            entry.format(3, "Cy Fir", "", "cy@example.org", ""),
        ]
    )
    files = {f"top/submission_{n}/tiny.ipynb": signed(room, f"00{n + 6}", "007") for n in (1, 2, 3)}
    files["top/submission_metadata.yml"] = metadata
    assert credited(room, files) == {student: student for student in ("007", "008", "009")}
    room.grade("--due", "2026-10-02T23:59Z", source=room.root / "download.zip")
    assert room.table()["007"]["notes"] == "Late by 2 days."


def exported(room, sheet, *options, encoding="utf-8"):
    (path := room.root / "sheet.csv").write_bytes(sheet.encode(encoding))
    assert room.run("export", path, *options) == 0
    with zipfile.ZipFile(room.course / "export/tiny-feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    return (room.course / "export/tiny.csv").read_bytes().decode(encoding), pages


def mark(room, **marks):
    lines = [f"{key.replace('_', ':')},{points}\n" for key, points in marks.items()]
    (room.course / "marks").mkdir(exist_ok=True)
    (room.course / "marks/tiny.csv").write_text("answer_id,mark\n" + "".join(lines))


MOODLE = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
    "Participant 71,Li Wei,wei@example.org,Submitted for grading,{},9.00,Yes,"
    '"Friday, 2 October 2026, 11:59 PM",-,\n'
    "Participant 72,Li Wei,li@example.org,Submitted for grading - 1 day 2 hours late,{},9.00,Yes,"
    '"Sunday, 4 October 2026, 2:05 AM",-,=well\n'
    "Participant 73,Ada O'Neil,ada@example.org,Submitted for grading,{},9.00,Yes,-,-,\n"
    "Participant 74,Bo Fry,bo@example.org,No submission,,9.00,Yes,-,-,\n"
)
WEI, LI, ADA, BO = (f"{name}@example.org" for name in ("wei", "li", "ada", "bo"))


@pytest.fixture
def moodle(classroom):
    room = classroom(MOODLE.format("", "", ""))
    files = {
        "Li Wei_71_assignsubmission_file/tiny.ipynb": room.class_notebook(WEI),
        "Li Wei_72_assignsubmission_file/a.ipynb": room.class_notebook(LI).set("q1-answer", ""),
        "Ada ONeil_73_assignsubmission_file/x.ipynb": signed(room, "Unmarked.", ADA),
    }
    assert room.grade(source=room.download(files)) == 0
    return room


def test_moodle_there_and_back(moodle, capsys):
    stranger = "Participant 75,Cy Fir,cy@example.org,No submission,4.00,9.00,Yes,-,-,\n"
    sheet, pages = exported(moodle, MOODLE.format("", "", "") + stranger, encoding="utf-8-sig")
    assert sheet == MOODLE.format(5, 3, "") + stranger
    assert pages == {
        "Li Wei_71_assignsubmission_file_/tiny-feedback.html": moodle.feedback(WEI),
        "Li Wei_72_assignsubmission_file_/tiny-feedback.html": moodle.feedback(LI),
        "Ada ONeil_73_assignsubmission_file_/tiny-feedback.html": moodle.feedback(ADA),
    }
    said = capsys.readouterr().err
    for note in "roster: Cy Fir", "O'Neil: needs marking", "Fry: missing", "Late by 2 days":
        assert note in said


def test_a_penalty_reads_the_same_everywhere_and_can_be_waived(moodle):
    mark(moodle, **{f"q3_{ADA}": 2.5})
    options = "--due", "2026-10-02", "--penalty", "10"
    assert exported(moodle, MOODLE.format("", "", ""), *options)[0] == MOODLE.format(5, 1.2, 7.5)
    moodle.grade("--again", source=moodle.root / "download.zip")
    assert [moodle.table()[LI][column] for column in ("score", "penalty")] == ["1.2", "1.8"]
    assert "1.2 of 9 points" in moodle.words(LI)
    assert "Late by 2 days. Points taken off: 1.8." in moodle.words(LI)
    mark(moodle, **{f"late_{LI}": 0})
    assert exported(moodle, MOODLE.format("", "", 1))[0] == MOODLE.format(5, 3, 1)


def test_a_worksheet_in_another_language_and_out_of_100(moodle, capsys):
    sheet = (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Geändert\r\n"
        f"Teilnehmer/in71;Li Wei;{WEI};Abgegeben;{{}};100,00;Ja;-\r\n"
    )
    assert exported(moodle, sheet.format(""))[0] == sheet.format(5)
    assert "out of 100" in capsys.readouterr().err
    assert exported(moodle, sheet.format(""), "--scale")[0] == sheet.format("55,56")


def test_anonymous_moodle_goes_by_the_participant_number(classroom):
    room = classroom(["101", "102"])
    files = {
        "Participant_102_assignsubmission_file/a.ipynb": room.notebook("101").solve(),
        "Participant_101_assignsubmission_file/a.ipynb": room.notebook("102"),
    }
    room.grade(source=room.download(files))
    sheet = "Identifier,Grade,Last modified (grade)\nParticipant 101,{},-\nParticipant 102,{},-\n"
    assert exported(room, sheet.format("", ""))[0] == sheet.format(0, 5)


CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Tiny10 (10),Tiny: sums (11),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,9.00,(read only)\n"
    '"Ash, Pat",611,0612,pash,S1,8.50,{},85.00\n'
    '"Elm, Sam",612,611,selm,S1,EX,{},\n'
    '"Fir, Cy",613,0700,cfir,S1,,{},\n'
    '"Student, Test",990,,5e1f,S1,,,\n'
)


@pytest.mark.parametrize(
    ("roster", "pat", "sam"),
    [
        (CANVAS.format("", "", ""), "611", "612"),
        ("id,name\n0612,Pat Ash\n611,Sam Elm\n0700,Cy Fir\n", "0612", "611"),
        ("id\n0612\n611\n0700\n", "0612", "611"),
    ],
    ids=["its own list", "the registry's", "ids alone"],
)
def test_canvas_there_and_back(classroom, capsys, roster, pat, sam):
    room = classroom(roster)
    files = {
        "ashpat_611_901_tiny.ipynb": room.notebook(pat).solve(),
        "elmsam_LATE_612_902_tiny-1.ipynb": room.notebook(sam).solve().set("q1-answer", ""),
    }
    room.grade("--penalty", "10%", source=room.download(files))
    sheet, pages = exported(room, CANVAS.format("", "", ""))
    assert sheet == CANVAS.format(5, 2.1, "")
    assert list(pages) == [
        "ashpat_611_901_tiny-feedback.ipynb",
        "elmsam_LATE_612_902_tiny-feedback.ipynb",
    ]
    for page, score in zip(pages.values(), (5, 2.1), strict=True):
        nbformat.validate(notebook := nbformat.reads(page, 4))
        assert f"{score} of 9 points" in notebook.cells[0].source
    assert "Test" not in capsys.readouterr().err
    sheet, _ = exported(
        room, CANVAS.format("", "", ""), "--column", "tiny 10", "--overwrite", "all"
    )
    assert sheet == CANVAS.format("", "", "").replace("8.50", "5")


BLACKBOARD = [
    ["Last Name", "First Name", "Username", "Student ID", "TINY [Total Pts: 9 Score] |4711"],
    ["Ash", "Pat", "p_ash", "007", "Needs Grading"],
    ["Ash", "Al", "ash", "008", "Needs Grading"],
    ["Elm", "Sam", "selm", "", ""],
]


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), ("\t", "utf-16")])
def test_blackboard_there_and_back(classroom, separator, encoding):
    header, *rows = BLACKBOARD
    table = [[*header, "Feedback to Learner", "Feedback Format"], *([*r, "", ""] for r in rows)]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL).writerows(table)
    room = classroom(text.getvalue())
    stem = "HW_1_p_ash_attempt_2026-10-{}-09-00-00"
    files = {
        stem.format("03") + "_tiny.ipynb": room.notebook("p_ash").solve(),
        stem.format("03") + ".txt": "Name: Pat Ash (p_ash)",
        stem.format("01") + "_tiny.ipynb": room.notebook("p_ash"),
        "HW_1_ash_attempt_2026-10-01-09-00-00_tiny.ipynb": signed(room, "Unmarked.", "ash"),
    }
    room.grade("--due", "2026-10-02 17:00", source=room.download(files))
    sheet, pages = exported(room, text.getvalue(), encoding=encoding)
    table[1][4:] = "5", "q1 2/2, q2 3/3, q3 0/4. Late by 1 day.", "SMART_TEXT"
    table[2][4] = ""
    assert list(csv.reader(io.StringIO(sheet), delimiter=separator)) == table
    assert sheet.startswith('"Last Name"')
    assert pages[stem.format("03") + "_tiny-feedback.html"] == room.feedback("p_ash")


@pytest.mark.parametrize(
    ("text", "names", "aliases"),
    [
        (
            "Student,ID,SIS Login ID,Section,Quiz (11)\n,,,,Manual Posting\n"
            '    Points Possible,,,,10.00\n"Ash, Pat",611,pash,S1,8\n"Elm, Sam",612,selm,S1,7\n'
            '"Student, Test",990,5e1f,S1,\n',
            {"611": "Ash, Pat", "612": "Elm, Sam"},
            [["pash"], ["selm"]],
        ),
        (
            "First name,Last name,ID number,Email address,Groups\nPat,Ash,007,p@example.org,A\n",
            {"007": "Pat Ash"},
            [["p@example.org"]],
        ),
        (
            "First name,Surname,ID number,Email address\nP,A,007,p@example.org\nS,E,,s@example.org",
            {"p@example.org": "P A", "s@example.org": "S E"},
            [["007"], []],
        ),
        (
            "\n".join(map(",".join, BLACKBOARD)) + "\nAsh,Preview,ash_previewuser,,",
            {"p_ash": "Pat Ash", "ash": "Al Ash", "selm": "Sam Elm"},
            [["007"], ["008"], []],
        ),
    ],
    ids=["Canvas", "Moodle", "Moodle without every number", "Blackboard"],
)
def test_a_platforms_own_list_is_a_roster(tmp_path, text, names, aliases):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    roster = read_roster(tmp_path / "list.csv")
    assert (roster, list(roster.aliases.values())) == (names, aliases)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (b"id,name\n611,Pat\n", "is not Moodle's"),
        (b"Student,ID,Section,Quiz (1)\nPat Ash,611,S,\n", "--column: 'Quiz (1)'"),
        (b"Student,ID,Section,Tiny A (1),Tiny B (2)\nPat Ash,611,S,,\n", "has 2 columns"),
        (b"Student,ID,Section,Tiny (1)\nCy Fir,611,S,\n", "Nobody in"),
        (b"Student,ID,Section,Tiny (1)\nZo\xeb,611,S,\n", "--encoding"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_an_unusable_sheet_names_the_remedy(classroom, capsys, sheet, cause):
    room = classroom({"611": "Pat Ash"})
    room.grade()
    (room.root / "sheet.csv").write_bytes(sheet)
    assert room.run("export", room.root / "sheet.csv") == 2
    assert cause in capsys.readouterr().err
    assert not (room.course / "export").exists()
