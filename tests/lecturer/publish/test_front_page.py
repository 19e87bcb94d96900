"""The book's front page and folded code, as the build writes them for a lecturer's own course."""

import re
from xml.etree import ElementTree

import pytest

from bayesviz import Scene, Slider
from bayesviz.bad_input import InputError
from bayesviz.course.shipped import LESSONS
from bayesviz.language import LANGUAGES
from bayesviz.lecturer.publish.book import prose, recording
from bayesviz.lecturer.publish.book.door import Door
from bayesviz.lecturer.publish.book.folding import is_setup, leading_imports
from bayesviz.lecturer.publish.book.outputs import Run
from bayesviz.lecturer.publish.book.practice import Practice
from bayesviz.lecturer.publish.contents import Contents
from bayesviz.lecturer.publish.edition import translator
from bayesviz.lecturer.publish.front import worded
from bayesviz.lecturer.publish.lesson import read
from bayesviz.view.figure.live import LiveState
from bayesviz.view.render.thumbnail import for_page, thumbnail

CELL = "\n\n```{code-cell} ipython3\n1\n```\n"


def course(folder, text, more=""):
    (folder / "mine.md").write_text(text, "utf-8")
    (folder / "contents.toml").write_text(f'title = "T"\nlessons = ["mine.md"]\n{more}', "utf-8")
    return Contents.read(folder), [read(folder / "mine.md")]


def test_one_lesson_with_no_figure_and_markup_in_its_title(tmp_path):
    text = "# *R&D*: a < b, [x] and $\\sigma$\n\nWe wait. For how long?\n\n## One `<b>`\n\n# Two"
    contents, lessons = course(tmp_path, text)
    page = Door("T", contents, lessons, [[]], Practice([], [])).text
    card = re.search('<li class="bv-card".*?</li>', page)[0]
    assert r'>R&amp;D: a &lt; b, [x] and <span class="math">\(\sigma\)</span></a>' in card
    assert "<span>R</span>" in card and "<img" not in card
    assert "<p>For how long?</p>" in card
    assert "<template><span>One &lt;b&gt;</span><span>Two</span></template>" in card
    assert "route" not in page and "minutes" not in card and "Exercises" not in card


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("It is 0.5 long. It is red.", "It is 0.5 long."),
        ("Rows come.\n**Which\nis best?** Why?", "Which is best?"),
        ("有两类。哪一类更常见？为什么？", "哪一类更常见？"),
        ("![A bird](bird.png)\n\n- a list\n\nSee [this](a.ipynb)", "See this"),
        ("Is $n! > 2$? Yes.", r'Is <span class="math">\(n! &gt; 2\)</span>?'),
        ("", ""),
        (f"{CELL}\nIt begins.{CELL}", "It begins."),
        (f"{CELL}\nNext: [B](b.ipynb).", ""),
    ],
)
def test_a_cards_line_comes_from_the_opening(tmp_path, opening, line):
    assert prose.opening_line(course(tmp_path, f"# T\n\n{opening}")[1][0]) == line


def test_the_contents_files_text_stays_text():
    assert prose.inline("<img src=x> & *more*") == "&lt;img src=x&gt; &amp; more"


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("[cards.other]", "no lesson 'other'.*one of mine"),
        ("[cards.mine]\nminutes = '45'", "`minutes` can't be '45'"),
        ("[cards.mine]\nfigure = 0", "`figure` can't be 0"),
        ("[cards.mine]\nline.fr = 'Oui'", "`line` has the wrong form"),
        ("[cards.mine]\nhomework = ['hw1']", "no setting 'homework' here.*go above"),
        ("[cards.mine]\n[cards.MINE]", "has a card already"),
        ("[cards.mine]\nfigure = 2", "no figure 2: the lesson has 1"),
        ("[cards.mine]\npanel = 3", "no panel 3: figure 1 has 2"),
        ("cards = ['mine']", r"\[cards.my_lesson\]"),
        ("[routes]\nname = 'A'", r"\[\[routes\]\]"),
        ("[[routes]]\nname = 'A'", "route 1: .*`lessons`"),
        ("[[routes]]\nname = 'A'\nlessons = ['mine', 3]", "route 1: .*no lesson '3'"),
    ],
)
def test_a_wrong_card_or_route_is_explained(tmp_path, more, words):
    runs = [[Run([], {}, thumbnails=[["a", "b"]])]]
    with pytest.raises(InputError, match=f"contents.toml.*{words}"):
        Door("T", *course(tmp_path, "# T" + CELL, more), runs, Practice([], []))


@pytest.mark.parametrize("language", LANGUAGES)
def test_our_cards_agree_with_the_map_in_the_first_lesson(language):
    contents = Contents.read(LESSONS)
    first, *others = contents.sources
    lesson = read(first, language, translator(first, language))
    text = "\n".join(cell.source for cell in lesson.cells)
    for source in others:
        card = contents.card(source)
        minutes = " + ".join(map(str, card.minutes))
        assert f"({source.stem}.ipynb) | {card.line[language]} | {minutes} |" in text
    assert len(contents.routes) == 2
    for route in contents.routes:
        assert f"**{route.name[language]}**" in text and route.about[language]
    assert worded({"zh": "甲"}, language) == "甲"


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("import a\n\nfrom b import (\n    c,\n)\n\n# Why\nx = 1", 6),
        ("# Start\n%matplotlib inline\nimport a\nx = 1\nimport b", 3),
        ("import a\nimport b; x = 1", 1),
        ("import a; x = 1", 0),
        ("x = 1\nimport a", 0),
    ],
)
def test_only_lines_of_imports_are_folded(source, count):
    assert leading_imports(source) == count


def test_setup_is_imports_and_in_the_first_cell_values_too():
    assert is_setup("import a\nimport b", is_first=False)
    assert is_setup("import a\nx = 1", is_first=True)
    assert not is_setup("import a\nx = 1", is_first=False)
    assert not is_setup("import a\ndef f(): pass", is_first=True)
    assert not is_setup("x = 1", is_first=True)


def test_a_first_slider_has_a_frame_at_each_stop_or_at_fewer_if_it_is_fine():
    def frames(slider):
        state = LiveState(lambda shown, a: Scene().note(f"{a}"), {"shown": True, "a": slider})
        drawn = recording.slider_frames(state)
        assert drawn["slider"] == "a" and state.controls["a"].value == slider.value
        return dict(drawn["changes"])

    coarse = frames(Slider(0.25, 0, 1, step=0.3))
    assert [*coarse] == [0, 0.25, 0.3, 0.6, 0.9, 1]
    assert coarse[0.6]["notes"] == {0: {2: ["0.6"]}} and coarse[0.25] == {}
    fine = frames(Slider(7, 0, 100_000, step=1))
    assert {0, 7, 100_000} <= fine.keys() and 100 < len(fine) <= recording.MOST_EARLY + 2


def test_a_thumbnail_has_the_shapes_close_up_in_each_theme():
    scene = Scene((0, 10), (0, 10)).curve([4, 6], [5, 5], color=0).text((1, 1), "<b>")
    svg = thumbnail(scene.panel())
    (path,) = ElementTree.fromstring(for_page(svg, is_dark=True)).findall("{*}path")
    assert path.get("d") == "M60.0 135.0 300.0 135.0 "  # 2 units of the 3 that show
    assert path.get("style") == "color:#4aa8e8"
    assert "color:#0072b2" in for_page(svg, is_dark=False)
    assert thumbnail(Scene().note("Words alone").panel()) == ""
