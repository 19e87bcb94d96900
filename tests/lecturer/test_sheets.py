"""What is read from each platform's sheets and names. Every name is invented."""

import csv
from pathlib import Path

import pytest

from bayesviz.lecturer import platforms
from bayesviz.lecturer.people import People
from bayesviz.lecturer.platforms import PLATFORMS, blackboard, canvas, moodle
from bayesviz.lecturer.platforms.common import Column, Entry
from bayesviz.lecturer.release.roster import read_roster
from bayesviz.lecturer.sheet import Sheet, read_download

SHEETS = Path(__file__).parent / "sheets"
ENGLISH = (
    "Identifier,Full name,Email address,Status,{}Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)"
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,{}Bewertung,Bestwertung,"
    "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)"
)
CHINESE = (
    "识别码,全名,电子邮件地址,状态,{}成绩,最高成绩,允许更改成绩,最后修改（学生）,最后修改（教师）"
)
FRENCH = (
    "Identifiant,Nom complet,Adresse de courriel,Statut,{}Note,Note maximale,"
    "La note peut être modifiée,Dernière modification (travail remis),Dernière modification (note)"
)
FINNISH = "Tunniste,Koko nimi,Sähköposti,Tila,{}Arvosana,Enintään,Muutettavissa,Palautus,Arviointi"
TUESDAY = "Tuesday, 6 October 2026, 2:00 PM"
DIENSTAG = "Dienstag, 6. Oktober 2026, 14:00"
XINGQIER = "2026年10月6日 星期二 14:00"
AT_TWO = "2026-10-06T14:00:00"


def read(name):
    sheet = read_download(SHEETS / name, lambda s: any(p.takes_marks(s) for p in PLATFORMS))
    return sheet, next(one for one in PLATFORMS if one.takes_marks(sheet))


def entries(name):
    sheet, platform = read(name)
    return [platform.entry(sheet, row) for row in sheet.rows if platform.is_student(sheet, row)]


def table(text):
    header, *rows = csv.reader(text.splitlines())
    return Sheet(header, rows)


def worksheet(header, status="", time="-", extra=None, limit="9", changeable="Yes"):
    extra = extra or {}
    names = header.format("".join(f"{name}," for name in extra)).split(",")
    who = ["Participant 71", "Pat Ash", "pat@example.org"]
    return Sheet(names, [[*who, status, *extra.values(), "", limit, changeable, time, "-"]])


def times(sheet):
    entry = moodle.entry(sheet, sheet.rows[0])
    return entry.handed_in, entry.due, entry.days_late


def warns(sheet, words):
    return any(words in warning for warning in moodle.warnings(sheet))


def test_an_extension_and_a_locked_grade():
    pat, sam = entries("moodle-extension-and-locked.csv")
    assert (pat.handed_in, pat.due, pat.refusal) == (AT_TWO, "2026-10-09T23:59:00", "")
    assert (sam.due, sam.refusal) == ("", "the grade is locked in Moodle")
    assert moodle.warnings(read("moodle-extension-and-locked.csv")[0]) == []


def test_a_personal_due_date():
    [pat] = entries("moodle-own-due-date.csv")
    assert (pat.handed_in, pat.due, pat.days_late) == (AT_TWO, "2026-10-09T23:59:00", 0)


def test_a_chinese_worksheet():
    found = [(e.name, e.number, e.handed_in, e.days_late) for e in entries("moodle-zh-late.csv")]
    assert found == [
        ("Pat Ash", "71", "2026-10-06T02:00:00", 4),
        ("Sam Elm", "72", "2026-10-01T02:00:00", 0),
    ]
    [warning] = moodle.warnings(read("moodle-zh-late.csv")[0])
    assert "tick" in warning


@pytest.mark.parametrize(
    ("header", "status", "time", "due", "days"),
    [
        (ENGLISH, "Submitted for grading - 2 days late", TUESDAY, "", 2),
        (ENGLISH, "Submitted - 5 mins 3 secs late", "Tuesday, October 6, 2026, 2:00 PM", "", 1),
        (ENGLISH, "Submitted - 1 year 2 days late - Graded -  - ", TUESDAY, "", 367),
        (GERMAN, "Zur Bewertung abgegeben - 36 Tage 10 Stunden zu spät -  - ", DIENSTAG, "", 37),
        (GERMAN, "Abgegeben - 1 Tag später", DIENSTAG, "", 1),
        (CHINESE, "已提交 - 1 天 2 小时之后", "2026年10月06日 星期二 下午 02:00", "", 2),
        (
            ENGLISH,
            "Submitted - 14 hours 1 min late - Extension granted until: 5 October 2026, 11:59 PM",
            TUESDAY,
            "2026-10-05T23:59:00",
            1,
        ),
        (
            GERMAN,
            "Abgegeben - Verlängertes Abgabeende bis: Montag, 1. März 2027, 09:00 -  - ",
            DIENSTAG,
            "2027-03-01T09:00:00",
            0,
        ),
        (
            CHINESE,
            "已提交 - 宽限提交日期到：2026年11月2日 星期一 23:59",
            XINGQIER,
            "2026-11-02T23:59:00",
            0,
        ),
    ],
)
def test_lateness_and_extensions(header, status, time, due, days):
    sheet = worksheet(header, status, time)
    assert times(sheet) == (AT_TWO, due, days)
    assert not warns(sheet, "late:<id>")


def test_the_later_of_two_deadlines_counts():
    status = "Submitted - 1 day late - Extension granted until: Monday, 5 October 2026, 2:00 PM"
    sheet = worksheet(ENGLISH, status, TUESDAY, {"Due date": "Friday, 9 October 2026, 9:00 AM"})
    assert times(sheet) == (AT_TWO, "2026-10-09T09:00:00", 0)


def test_a_cut_off_date_is_no_due_date():
    dates = {"开始": "", "到期": "2026年10月7日 09:00", "截止日期": "2026年10月30日 09:00"}
    assert times(worksheet(CHINESE, "已提交", XINGQIER, dates))[1] == "2026-10-07T09:00:00"


@pytest.mark.parametrize(
    "sheet",
    [
        worksheet(ENGLISH, "Submitted - Extension granted until: 09/10/26, 23:59", TUESDAY),
        worksheet(ENGLISH, "Submitted - 1 day late", TUESDAY, {"Due date": "09/10/2026 23:59"}),
        worksheet(ENGLISH, "Submitted", "06/10/2026 14:00"),
        worksheet(GERMAN, "Abgegeben - Aufschub bis 9.10.", DIENSTAG),
        worksheet(GERMAN, "Abgegeben", DIENSTAG, {"Termin": "9. Oktober 2026, 23:59"}),
        worksheet(FRENCH, "Remis - en retard de 2 jours", "mardi 6 octobre 2026, 14:00"),
        worksheet(FINNISH, "Palautettu", "2026-10-06 14:00"),
    ],
)
def test_a_date_in_doubt_gives_no_time_and_a_warning(sheet):
    assert times(sheet) == ("", "", 0)
    assert warns(sheet, "late:<id>")


def test_overdue_work_is_not_late_work():
    sheet = worksheet(ENGLISH, "No submission - Assignment is overdue by: 3 days 2 hours")
    assert (times(sheet), moodle.warnings(sheet)) == (("", "", 0), [])


@pytest.mark.parametrize(
    ("header", "no"), [(GERMAN, "Nein"), (CHINESE, "否"), (FRENCH, "Non"), (FINNISH, "Ei")]
)
def test_a_locked_grade_in_other_languages(header, no):
    sheet = worksheet(header, changeable=no)
    assert "locked" in moodle.entry(sheet, sheet.rows[0]).refusal
    assert warns(worksheet(header, changeable="Igen"), "Locked grades")


def test_whole_marks_in_german():
    sheet, _ = read("moodle-de-whole-marks.csv")
    assert moodle.columns(sheet) == [Column(4, "", "9", "", decimal_comma=True)]
    assert moodle.columns(worksheet(GERMAN, limit="9.00")) == [Column(4, "", "9.00")]
    assert moodle.columns(worksheet(FINNISH, extra={"Ryhmä": "7"})) == [Column(5, "", "9")]


def test_a_students_row_is_never_taken_for_the_header():
    _, pat, sam = (SHEETS / "moodle-zh-late.csv").read_text(encoding="utf-8").splitlines()
    assert not moodle.takes_marks(table(f"{pat}\n{sam}"))


def test_a_scale_takes_no_points():
    for sheet in read("moodle-scale.csv")[0], worksheet(FINNISH, limit="Hylätty\nHyväksytty"):
        [column] = moodle.columns(sheet)
        assert column.place == 4
        assert "on a scale" in column.refusal


@pytest.mark.parametrize(
    ("team", "folder", "page"),
    [
        ("", "Pat Ash_71_assignsubmission_file", "Pat Ash_71"),
        ("", None, "Pat ONeil_71"),
        ("R&D_1", "RD 1_5_assignsubmission_file", "RD 1_5"),
        ("Red", "Red-Sam Elm_72_assignsubmission_file_", "Pat ONeil_71"),
        ("Red", "Blue_6_assignsubmission_file", None),
        ("Red", None, None),
    ],
)
def test_a_page_goes_to_its_student_or_team(team, folder, page):
    sent = moodle.sender(folder, People({})) if folder else None
    name = moodle.page_name(Entry("Pat O'Neil", number="71", team=team), sent, "a.html")
    assert name == (page and f"{page}_assignsubmission_file_/a.html")


@pytest.mark.parametrize(("header", "group"), [(ENGLISH, "Group"), (CHINESE, "群组")])
def test_the_team_is_read(header, group):
    sheet = worksheet(header, extra={group: "Red"})
    assert moodle.entry(sheet, sheet.rows[0]).team == "Red"


def test_a_chinese_name_is_found_in_either_order():
    roster = read_roster(SHEETS / "moodle-zh-participants.csv")
    assert roster == {"z@example.org": "张 三"}
    for name in "张三", "三 张", "张 三":
        assert People(roster).called(name) == ["z@example.org"]


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("Vorname,Nachname,E-Mail-Adresse,Gruppen\nPat,Ash,p@example.org,", "p@example.org"),
        ("Prénom,Nom de famille,Adresse de courriel\nPat,Ash,p@example.org", "p@example.org"),
        ("Nombre,Apellido(s),Número de ID,Dirección de correo\nPat,Ash,007,p@example.org", "007"),
        ("名,姓,学号,电子邮件地址\nPat,Ash,007,p@example.org", "007"),
        ("姓氏,名字,用户名,学生 ID\nAsh,Pat,pash,007", "pash"),
        ("ID,Name,Vorname\n007,Ash,Pat", "007"),
        (GERMAN.format("") + "\nTeilnehmer/in7,Pat Ash,p@example.org,,,9,Ja,-,-", "p@example.org"),
        (FINNISH.format("") + "\nOsallistuja7,Pat Ash,p@example.org,,,9,Ei,-,-", "p@example.org"),
        ("id,name,email,city,term,year,paid,note\ns1,Pat Ash,p@example.org,X,A,2026,Yes,-", "s1"),
    ],
)
def test_a_list_in_any_language_is_a_roster(tmp_path, text, student):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    assert read_roster(tmp_path / "list.csv") == {student: "Pat Ash"}


def test_canvas_columns_that_take_no_marks():
    assert "anonymous" in canvas.columns(read("canvas-anonymous.csv")[0])[0].refusal
    assert canvas.columns(read("canvas-letter-grade.csv")[0]) == [Column(5, "Tiny", "9.00")]
    total, passed, some = canvas.columns(
        table(
            "Student,ID,Section,Total (1),Lab (2),Tiny (3)\n"
            'Points Possible,,,(read only),1,"9,00"\nPat,1,S,5,complete,N/A\nSam,2,S,5,,'
        )
    )
    assert "calculates" in total.refusal
    assert "Complete/Incomplete" in passed.refusal
    assert some == Column(5, "Tiny", "9,00", "", decimal_comma=True)


def test_canvas_shows_which_upload_is_later():
    for name in "ashpat_LATE_611_902_a.ipynb", "anon_x1Q_902_a.ipynb":
        assert platforms.sender(name, People({})).attempt == 902


@pytest.mark.parametrize(
    ("brackets", "out_of", "is_refused"),
    [
        ("Total Pts: 9 Score", "9", False),
        ("Total Pts: 9", "9", False),
        ("Total Pts: 1,000 Score", "1000", False),
        ("Total Pts: 100 Percentage", "100", False),
        ("总分: 9 分数", "9", False),
        ("Total Pts: 9 Percentage", "9", True),
        ("Total Pts: 9 Letter", "9", True),
        ("Total Pts: 0 Text", "0", True),
        ("Total Pts: up to 90 Score", "90", True),
        ("总分: 9 百分比", "9", True),
    ],
)
def test_blackboard_takes_points_only_as_a_score(brackets, out_of, is_refused):
    [column] = blackboard.columns(Sheet(["Username", f"HW 1 [{brackets}] |47"], []))
    assert (column.title, column.out_of, bool(column.refusal)) == ("HW 1", out_of, is_refused)
    assert not column.decimal_comma


@pytest.mark.parametrize("word", ["attempt", "尝试", "Versuch", "lần thử"])
def test_blackboard_names_in_any_language(word):
    sent = platforms.sender(f"HW_1_p_ash_{word}_2026-10-06-14-00-00_a.ipynb", People({"p_ash": ""}))
    assert (sent.students, sent.handed_in) == (["p_ash"], AT_TWO)


def test_a_time_in_a_students_own_file_name_is_not_blackboards():
    name = "ashpat_611_901_copy_2026-10-06-14-00-00_a.ipynb"
    sent = platforms.sender(name, People({"611": "Pat Ash"}))
    assert (sent.students, sent.handed_in) == (["611"], "")


def test_which_cells_hold_a_mark():
    assert all(map(blackboard.is_empty, ["Needs Grading", "In Progress", "需要评分", "正在进行"]))
    for platform in PLATFORMS:
        assert all(map(platform.is_empty, ["", " ", "-"]))
        assert not any(map(platform.is_empty, ["0", "B+", "EX", "N/A", "Needs Grading(7.00)"]))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "{}"),
        ("<p>&nbsp;</p>", "{}"),
        ("q1 0/2, q_2 1.5/3. Late by 2 days. Points taken off: 1.8.", "{}"),
        ("<p>q1 0/2, q_2 1/3. 迟交 2 天。扣 1.8 分。</p>", "<p>{}</p>"),
        ("q1 0/2, q_2 1/3. Late by 1 day. Late again, Pat.", "{} Late again, Pat."),
        ("Good.\nq1 0/2,&nbsp;q_2 1/3. Late.<br>See me.", "Good.\n{}<br>See me."),
        ("Hello Pat: q1 1/2, q_2 0/3. En retard. Bye", "Hello Pat: {} Bye"),
        ("q1 1/2. I was generous.", "q1 1/2. I was generous."),
        ("I would give q1 2/2, q_2 1/3.", "I would give q1 2/2, q_2 1/3."),
    ],
)
def test_our_comment_is_renewed_and_the_lecturers_stays(before, after):
    text, row = "q1 2/2, q_2 3/3.", ["pat", "", before]
    sheet = Sheet(["Username", "Tiny [Total Pts: 5 Score] |1", "Feedback to Learner"], [row])
    blackboard.comment(sheet, row, text, ["q1 1/2, q_2 0/3.", "q1 1/2, q_2 0/3. En retard."])
    assert row[2] == after.format(text)
