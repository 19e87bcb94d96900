"""Which exercises an exam has, and which numbers its versions get."""

from pathlib import Path

import pytest

from bayesviz.bad_input import InputError
from bayesviz.lecturer.exam.bank import planned
from bayesviz.lecturer.exam.settings import Chosen, Settings, read_settings

FOUR_SIDES = "side = 1\ndef variant(rng):\n    return {'side': rng.randint(1, 4)}\narea = side**2\n"
FOUR_SIDES += "Numbers(area)"


def plan(*names, seed=7, **settings):
    return planned(Settings(tuple(map(Chosen, names)), **settings), seed)


def sides(exam):
    return [variant.numbers["side"] for variant in exam.variants(exam.questions[0])]


def test_versions_all_differ_and_avoid_the_lesson_s_numbers(write_lesson):
    exam = plan("E.1", versions=88, lessons=(write_lesson(),))
    assert sorted(sides(exam)) == [*range(12, 100)]
    assert exam.remarks == []


def test_numbers_repeat_only_when_all_are_used_and_the_lecturer_is_told(write_lesson):
    exam = plan("E.1", versions=8, lessons=(write_lesson(check=FOUR_SIDES),))
    drawn = sides(exam)
    assert (sorted(drawn[:3]), drawn[3], drawn[4:]) == ([2, 3, 4], 1, drawn[:4])
    assert exam.remarks == [
        "Exercise E.1 gave only 4 different variants, so they repeat from version 5."
    ]


def test_other_numbers_that_read_the_same_are_not_another_variant(write_lesson):
    check = FOUR_SIDES.replace("4)}", "4), 'unseen': rng.random()}")
    exam = plan("E.1", versions=4, lessons=(write_lesson(check="unseen = 0\n" + check),))
    assert sorted(sides(exam)) == [1, 2, 3, 4]


def test_an_exercise_without_variants_is_named(write_lesson):
    lesson = write_lesson(question="Add 2 and 2.", solution="Four.", code=4, check="Numbers(4)")
    exam = plan("E.1", versions=3, lessons=(lesson,))
    assert [one.question for one in exam.variants(exam.questions[0])] == ["Add 2 and 2."] * 3
    assert exam.remarks == ["Exercise E.1 has no variants, so all versions share it."]


def test_more_versions_and_other_questions_leave_the_first_as_they_were(write_lesson):
    lessons = (write_lesson(),)
    few = sides(plan("E.1", versions=3, lessons=lessons))
    assert sides(plan("E.1", "3.1", versions=9, lessons=lessons))[:3] == few
    assert sides(plan("E.1", versions=3, lessons=lessons, seed=8)) != few


def test_one_name_in_two_lessons_needs_its_lesson(write_lesson):
    lessons = (write_lesson(name="3.1"),)
    with pytest.raises(InputError, match=r"Write 03_equal_round_covariances:3\.1 or own:3\.1"):
        plan("3.1", lessons=lessons)
    own, ours = plan("own:3.1", "03:3.1", lessons=lessons).questions
    assert "A square" in own.source and "A square" not in ours.source


@pytest.mark.parametrize("words", [["3.1,E.1"], ["3.1,", "E.1."], ["Exercise 3.1", "练习 E.1"]])
def test_names_may_be_typed_as_in_a_list_or_a_lesson(set_exam, words):
    plain, typed = (set_exam(*names, "--seed", 7) for names in (["3.1", "E.1"], words))
    assert (typed / "key/key.typ").read_bytes() == (plain / "key/key.typ").read_bytes()


def test_a_course_is_found_from_within_and_its_copy_replaces_our_lesson(write_lesson, monkeypatch):
    copy = write_lesson("src/03_equal_round_covariances.md", name="3.1")
    Path("contents.toml").write_text(f'title = "T"\nlanguage = "zh"\nlessons = ["src/{copy.name}"]')
    monkeypatch.chdir("src")
    exam = plan("3.1", "4.3")
    assert exam.language == "zh" and "A square" in exam.questions[0].source
    assert exam.remarks == ["Exercise 4.3 is from 04_shared_covariance, which your course lacks."]
    with pytest.raises(InputError, match=r"no exercise '3\.2'"):
        plan("3.2")


def test_a_file_holds_the_choice_and_finds_its_lessons_beside_itself(tmp_path):
    file = tmp_path / "exam.toml"
    text = """Title = "Midterm"
        lessons = 'more\\own.md'
        versions = 3
        questions = ["3.1", { exercise = "E.1", points = 2.5, room = 9 }]"""
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    questions = Chosen("3.1", 1, None), Chosen("E.1", 2.5, 9)
    lessons = (tmp_path / "more/own.md",)
    assert read_settings(file) == Settings(questions, "Midterm", versions=3, lessons=lessons)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "It has no questions."),
        ("questions = [3.10]", "entry 1: 3.1 is not text. Put it in quotes"),
        ('questions = ["3.1" "3.2"]', "line 1"),
        ("title = “Exam”", "straight quotes"),
        ('titel = "Exam"', "Did you mean `title`?"),
        ('title = "A"\nTitle = "B"', "`title` is set twice."),
        ("seed = 7", "Give it as --seed"),
        ("versions = 2.0", "from 1 to 1000"),
        ('language = "fr"', "Choose from en, zh."),
        ("questions = [{ points = 2 }]", "It names no exercise."),
        ('questions = [{ exercise = "3.1", points = nan }]', "can't have nan points"),
        ('questions = [{ exercise = "3.1", points = true }]', "can't have True points"),
        ('questions = [{ exercise = "3.1", room = 50 }]', "from 0 to 20"),
        ('[[questions]]\nexercise = "3.1"\ntitle = "T"', "above the first [[questions]]"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, message, refusal):
    Path("exam.toml").write_text(text, "utf-8")
    said = refusal("exam.toml")
    assert "In exam.toml" in said and message in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("E.1 3.99", "no exercise '3.99'. Did you mean 3.1, 3.2"),
        ("E.1 own:E.1", "E.1 is chosen twice"),
        ("E.1 --versions 1001", "from 1 to 1000"),
        ("E.1 --versions 0", "from 1 to 1000"),
        ("E.1 --lessons absent.md", "There is no lesson absent.md"),
        ("E.1 --lessons .", "is not a lessons folder"),
        ("absent.toml", "There is no file absent.toml"),
        ("exam.toml E.1", "Name it alone"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(words, message, refusal):
    assert message in refusal(*words.split())
