"""Our exercises have many variants, whose answers agree with those found by another method.

Each function in other_methods/ takes what its exercise draws, and if it asks, the `figure`.
"""

import inspect
import re
import runpy
from pathlib import Path

import pytest

from bayesviz.course.answer_cell import defines
from bayesviz.course.variants import draw_variant
from bayesviz.lecturer.publish.contents import our_sources
from bayesviz.lecturer.publish.edition import translator
from bayesviz.lecturer.publish.lesson import read
from bayesviz.view.scene import scenes_in

LESSONS = [read(source) for source in our_sources()]
CHINESE = [read(source, "zh", translator(source, "zh")) for source in our_sources()]
SOURCES = {name: source for lesson in LESSONS for name, source in lesson.key.items()}
VARYING = [name for name, source in SOURCES.items() if defines(source, "variant")]
METHODS = {
    name.removeprefix("exercise_").replace("_", "."): method
    for file in sorted(Path(__file__).with_name("other_methods").glob("*.py"))
    for name, method in runpy.run_path(str(file)).items()
    if name.startswith("exercise_")
}


def kind_of(name):
    return draw_variant(name, SOURCES[name], 0).exercise.form().kind


def test_sixty_exercises_vary_and_every_lesson_has_some():
    assert len(VARYING) >= 60
    assert all(sum(one.varies for one in lesson.exercises) >= 2 for lesson in LESSONS)
    assert sum(defines(SOURCES[name], "figure") for name in VARYING) >= 8


def test_every_answer_that_is_worked_out_has_another_method():
    """A working's lines are proved, and a function is compared with its printed solution."""
    worked_out = {name for name in SOURCES if kind_of(name) in ("numbers", "formula")}
    worked_out |= {name for name in VARYING if kind_of(name) != "working"}
    assert worked_out <= METHODS.keys()


@pytest.mark.parametrize("name", METHODS)
def test_another_method_gives_the_same_answer(name):
    method = METHODS[name]
    for seed in range(8 if name in VARYING else 1):
        variant = draw_variant(name, SOURCES[name], seed)
        given = dict(variant.numbers)
        if "figure" in inspect.signature(method).parameters:
            given["figure"] = variant.figure()
        assert variant.exercise.fault(method(**given)) is None, variant.numbers


@pytest.mark.parametrize("name", VARYING)
def test_an_exercise_has_many_variants_that_stand_alone(name):
    count = 12 if kind_of(name) in ("formula", "working") else 40
    variants = [draw_variant(name, SOURCES[name], seed) for seed in range(count)]
    assert len({repr(variant.numbers) for variant in variants}) >= count / 2
    assert len({variant.solution for variant in variants}) > 1
    assert kind_of(name) != "code"
    for variant in variants:
        assert not re.search(r"\{\{ .*? \}\}", variant.question + variant.solution)
        assert not re.search(r"\.\d{7}|\b(nan|inf)\b", variant.question + variant.solution)
        assert not re.search(r"(?i)\bsection \d|\.ipynb", variant.question)


@pytest.mark.parametrize("number", range(len(LESSONS)), ids=[one.name for one in LESSONS])
def test_a_varying_exercise_names_its_section_and_has_its_numbers_in_chinese(number):
    text = "\n".join(cell.source for cell in LESSONS[number].cells if cell.kind == "markdown")
    headings = re.findall(r"^## (.*)", text, re.MULTILINE)
    for one, twin in zip(LESSONS[number].exercises, CHINESE[number].exercises, strict=True):
        english, chinese = (draw_variant(it.name, it.source, 1) for it in (one, twin))
        assert english.numbers == chinese.numbers
        assert re.search("[一-鿿]", chinese.question) and "练习 " + one.name not in chinese.question
        assert english.question and "Exercise " + one.name not in english.question
        if one.varies:
            assert headings[english.section - 1].startswith(f"{english.section}. ")
        if drawing := chinese.figure():
            assert all(re.search("[一-鿿]", scene.alt) for scene in scenes_in(drawing)), one.name
