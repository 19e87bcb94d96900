"""A student's numbers in prose, from the master to each notebook and page, and the summary."""

import html
import json
import re
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from bayesviz.cli import main
from bayesviz.course.fields import in_markdown, values_in
from bayesviz.course.homework import own_numbers
from bayesviz.course.homework._notebook.outline import Outline
from bayesviz.course.homework._notebook.submission import parse
from bayesviz.course.homework._run.plan import plan
from bayesviz.lecturer.hand_back import markup
from bayesviz.lecturer.master import Master
from bayesviz.lecturer.release import handouts
from bayesviz.lecturer.release.drawing import survey

PATH = Path(__file__).with_name("mixture.md")
MIXTURE = PATH.read_text(encoding="utf-8")
NUMBERS = "count = 2\nweights = np.array([0.2, 0.8])\nmeans = [-1, 2]\npoint = 0.5"
VALUES = {"a": -3, "p": 0.1 + 0.2, "v": [1.0, 2.5], "S": [[1, 0], [0, 2]], "tiny": 2e-7, "s": "wet"}


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.rpartition("</head>")[2])).split())


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("{{ a }}, {{ p }}, {{ p:.0% }}, {{ v }}, {{ s }}", "−3, 0.3, 30%, 1, 2.5, wet"),
        ("{{ S[1, 1] }} {{ S[0][1] }} {{ v[-1]:.2f }}", "2 0 2.50"),
        ("{{ S }}", r"$\begin{pmatrix} 1 & 0 \\ 0 & 2 \end{pmatrix}$"),
        ("{{\xa0a\xa0}}", "−3"),
        ("{{ tiny }}", r"$2 \times 10^{-7}$"),
        ("${{ v }}, {{ p:.0% }} {{ s }}$", r"${(1, 2.5)}, {30\%} {\text{wet}}$"),
        (r"$\text{is }{{ p }}{{ p }}$", r"$\text{is }{0.3}{({0.3})}$"),
        ("${{ p }} {{ a }} {{ v }}$", "${0.3} {({-3})} {(1, 2.5)}$"),
        (r"$$\frac{{ a }}{{{ p }}}$$", r"$$\frac{-3}{{0.3}}$$"),
        ("$x - {{ a }} = {{ a }}^2$", "$x - {({-3})} = {({-3})}^2$"),
        (r"$\text{if {{ s }} then}$", r"$\text{if }{\text{wet}}\text{ then}$"),
        ("`f({{ a }}, {{ v }}, {{ s }})`", "`f(-3, [1.0, 2.5], 'wet')`"),
        (r"\$5 or {{ a }} or \$6", r"\$5 or −3 or \$6"),
        (
            r"$\frac{{a}}{p} x^{{2}} y^{{ 2 }} {{ b }}$",
            r"$\frac{{a}}{p} x^{{2}} y^{{ 2 }} {{ b }}$",
        ),
    ],
)
def test_a_value_takes_the_form_of_its_place(typed, shown):
    assert in_markdown(typed, VALUES) == shown


@pytest.mark.parametrize(
    "typed",
    [
        r"2@",
        r"0.5@",
        r"x@",
        r"\sigma@",
        r"(1-w)@",
        r"[x]@",
        r"\{x\}@",
        r"x^2@",
        r"x_{i}@",
        r"2\,@",
        r"\frac{1}{2}@",
        r"\frac12@",
        r"\sqrt{2}@",
        r"@5",
        r"@\frac{1}{2}",
        r"e^{2@}",
        r"\frac{2@}{3}",
        r"\hat{\mu}@",
        r"\left|x\right|@",
        r"n!@",
    ],
)
def test_a_number_against_another_factor_is_bracketed(typed):
    for value in 2, -2:
        shown = in_markdown(f"${typed}$".replace("@", "{{ m }}"), {"m": value})
        assert shown == f"${typed}$".replace("@", f"{{({{{value}}})}}")


@pytest.mark.parametrize(
    "typed",
    [
        r"@",
        r"@x",
        r"\mu=@",
        r"x\le@",
        r"\ln@",
        r"\log_2@",
        r"\frac@@",
        r"\frac{x_{1}}@",
        r"\frac1@",
        r"\frac@2",
        r"\frac\pi@",
        r"\binom{n}@",
        r"x^@",
        r"x^@2",
        r"\sqrt[3]@",
        r"\Sigma_{1@}",
        r"a_{@@}",
        r"N(@,@)",
        r"\int_0^1@",
        r"\text{is}@",
        r"\textbf{class@}",
        r"x\quad@",
        r"\begin{array}{cc}@&@\\@\\[2pt]@\end{array}",
    ],
)
def test_a_number_that_reads_rightly_is_left_bare(typed):
    shown = in_markdown(f"Class 2 ${typed}$ 3".replace("@", "{{ m }}"), {"m": 2})
    assert shown == f"Class 2 ${typed}$ 3".replace("@", "{2}")


def test_latex_arguments_and_f_strings_may_hold_a_numbers_name():
    latex = r"$\frac{{count}}{{point}} x^{{count}} x_{{count}} \hat{{point}} \sqrt[3]{{count}}$"
    text = MIXTURE.replace("Find the", latex)
    text = text.replace('"It is a probability."', 'f"{count} {{{count}}} $x^{{count}}$"')
    assert survey(Master("mixture", text), 1).distinct == 1


def test_variant_has_numpy_and_no_other_cells_names():
    text = MIXTURE.replace("numbers=true\nimport numpy as np", "numbers=true")
    assert "weights = np.array([0." in Master("mixture", text).draw("seed")
    with pytest.raises(ValueError, match=r"'sp' is not defined.*import or define that name in it"):
        Master("mixture", text.replace('"count": 2', '"count": sp.S(2)')).draw("seed")
    with pytest.raises(ValueError, match="put `import numpy as np` in an unmarked cell above"):
        survey(Master("mixture", text.replace("import numpy as np", "")), 1)


@pytest.mark.parametrize(
    ("plain", "told"),
    [
        ('"The first weight', "hint of 'the share' .* {{ name }} in a plain string"),
        ('"The weights, ', "mistakes of 'the share' .* {{ name }} in a plain string"),
        ('"It is at', "feedback of 'the nearer mean' .* {{ name }} in a plain string"),
        ('"the odds"', "the odds.* a plain string"),
        ('"the movers"', "the movers.* a plain string"),
    ],
)
def test_an_f_string_is_refused_with_its_part(plain, told):
    with pytest.raises(ValueError, match=told):
        Master("mixture", MIXTURE.replace(plain, f"f{plain}"))


def test_comments_reach_no_student():
    text = MIXTURE.replace("(C) neither", "(C) neither<!-- PRIVATE -->")
    text = text.replace("(5 points)", "(5 points)<!-- PRIVATE -->")
    text = text.replace("Find the", "<!-- PRIVATE: `x`, $5\nand more -->\nFind the")
    text = text.replace("evidence too.", "evidence too.<!-- PRIVATE -->")
    noted, plain = Master("mixture", text), Master("mixture", MIXTURE)
    for write in (
        lambda master: handouts.for_student(master, NUMBERS, "007", "1a2b3c4d"),
        lambda master: handouts.for_class(master, [NUMBERS], "1a2b3c4d"),
        lambda master: handouts.for_practice(master, NUMBERS, True),
    ):
        assert write(noted) == write(plain)
    assert [one.prompt for one in noted.questions] == [one.prompt for one in plain.questions]


@pytest.mark.parametrize("has_names", [True, False])
def test_an_untouched_handout_with_comments_and_a_plain_blank_is_blank(has_names):
    text = MIXTURE.replace("List the", "Give all that apply as the")
    master = Master("mixture", text.replace("Why is", "<!-- hard -->Why is"))
    notebook = handouts.for_student(master, NUMBERS, "007", "1a2b3c4d")
    for cell in notebook.cells:
        cell.source = cell.source.replace("Why is", "<!-- hard -->Why is")
        cell.source = cell.source.replace("a list of any of ", "")
        if not has_names:
            cell.id, cell.metadata = "", {}
    work = plan(master, NUMBERS, parse("hw.ipynb", json.dumps(notebook).encode()))
    assert work.blank and not any(work.answers.values())


def test_text_stays_text():
    for text in r"*a* <b>_c_</b> &amp; `d` [e](f) \g {h} 5% #|~^", "`$1` or $2 *a*":
        assert words(markup.prose(in_markdown("{{ s }}", {"s": text}))) == text
    page = markup.prose(in_markdown("${{ s }}$", {"s": "a_b <i> 5% & $c}"}))
    assert page.count("<math") == 1
    assert "".join(words(page).split()) == "a_b<i>5%&$c}"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("{{ means }}", "{{ mean }}", "Did you mean means? variant() returns count, weights, me"),
        ("= {{ means[1] }}", "= {{ b }}", "take out the spaces"),
        ("{{ point }} is", "{{ means[2] }} is", "The index in"),
        ("{{ weights[0]:.0% }}", "{{ weights[0]:.0q }}", "The format in"),
        ("{{ count }}", "{{count}}", "Write {{ count }}."),
        ("= {{ means[1] }}", "= {{means[1]}}", "LaTeX's, write {means[1]}."),
        ("= {{ means[1] }}", r"\le {{point}}", "Write {{ point }}."),
        ("= {{ means[1] }}", r"= \frac{1}{2}{{point}}", "Write {{ point }}."),
        ("It is a probability.", "Not {{ point }}.", 'single braces: f"… {point} …"'),
        ('"It is a probability."', 'f"Not {{ point }}."', "single braces"),
        ("odds = ...", "odds = ...  # at {{ point }}", "not filled in code"),
        ("{{ count }}", "{{ count + 1 }}", "not the name of a number"),
        ("is {{ weights[0] }}.", "is {{ first }}.", "names no number"),
        ("at {{ means[0] }}.", "at {{ mu }}.", "names no number"),
        ('"the odds"', '"the {{ count }} odds"', "can't be filled in a label"),
    ],
)
def test_a_mistyped_field_is_refused_with_its_line(old, new, told):
    line = MIXTURE[: MIXTURE.index(old)].count("\n") + 1
    with pytest.raises(ValueError, match=f"In mixture, line {line}: .*{re.escape(told)}"):
        survey(Master("mixture", MIXTURE.replace(old, new)), 1)


def test_the_class_notebook_shows_the_numbers_of_the_id(monkeypatch):
    monkeypatch.setattr(own_numbers, "opened", {})
    monkeypatch.setattr(own_numbers, "_on_screen", {})
    master = Master("mixture", MIXTURE)
    cells = {cell.id: cell for cell in handouts.for_class(master, [NUMBERS], "1a2b3c4d").cells}
    assert "the means `means`" in cells["text-2"].outputs[0].data["text/markdown"]
    variables = {}
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            exec("import numpy as np\nstudent_id = 'ada'", variables)
            for name in "text-1", "numbers", "text-2":
                exec(cells[name].source, variables)
    finally:
        InteractiveShell.clear_instance()
    before, after, question = (one.data["text/markdown"] for one in captured.outputs)
    assert (before, after) == ("# A mixture of `count` normals\n", "# A mixture of 2 normals\n")
    assert "the means −1, 2 and the weights $w = {(0.2, 0.8)}$" in question
    assert r"$\frac{{a}}{b}$ with $b$ like $x^{{2}}$" in question


@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_filled_text_is_not_taken_for_a_students_work(language, has_names):
    master = Master("mixture", MIXTURE).edition(language)
    own = handouts.for_student(master, NUMBERS, "007", "1a2b3c4d")
    assert "## 1. The point 0.5 (5 points)" in json.dumps(own)
    for notebook in own, handouts.for_class(master, [NUMBERS], "1a2b3c4d"):
        outlines = [master, Outline.from_public(notebook.metadata.bayesviz.outline)]
        for cell in notebook.cells if not has_names else ():
            cell.id, cell.metadata = "", {}
        file = parse("hw.ipynb", json.dumps(notebook).encode())
        for outline in outlines[: 1 + has_names]:
            work = plan(outline, NUMBERS.replace("0.5", "0.25"), file)
            assert work.blank and not work.strayed and not any(work.answers.values())


def test_a_class_gets_its_numbers_on_each_page_and_its_mistakes_counted(tmp_path):
    course, inbox = tmp_path / "course", tmp_path / "inbox"
    (tmp_path / "roster.csv").write_text("id,name\nada,\nbo,\ncy,\n")
    for language in "en", "zh":
        options = ["--roster", tmp_path / "roster.csv", "--course", course, "--lang", language]
        assert main(["homework", "release", *map(str, [PATH, *options])]) == 0
    unweighted = "d = np.exp(-((point - np.array(means)) ** 2) / 2)\nshare = d[0] / d.sum()\n"
    function = "def normalised(densities, priors):\n    return densities / densities.sum()"
    work = {
        "ada": ("ada/mixture.ipynb", unweighted + "odds = w * x / (w - 1)", "AB"),
        "bo": ("mixture.zh.ipynb", unweighted + "odds = w * x / (w - 1)", "ＡＢＣ"),
        "cy": ("mixture.ipynb", f"share = 1e-9\nodds = x * w\n{function}", "AC"),
    }
    inbox.mkdir()
    for student, (file, answer, movers) in work.items():
        notebook = json.loads((course / "release" / file).read_text(encoding="utf-8"))
        typed = {"student-id": f"student_id = {student!r}", "q1-answer": answer}
        typed |= {"q2-answer": f"movers = {movers!r}", "q3-written": "Because."}
        for cell in notebook["cells"]:
            cell["source"] = typed.get(cell["id"], cell["source"])
        (inbox / f"{student}.ipynb").write_text(json.dumps(notebook))
    grade = ["homework", "grade", "mixture", str(inbox), "--course", str(course), "--solutions"]
    assert main(grade) == 0

    def read(path):
        return words((course / path).read_text(encoding="utf-8"))

    for student in work:
        own = json.loads((course / f"release/{student}/mixture.ipynb").read_text(encoding="utf-8"))
        values, page = values_in(own["metadata"]["bayesviz"]["numbers"]), f"feedback/{student}"
        point, (first, second) = f"{values['point']:g}".replace("-", "−"), values["weights"]
        page = read(f"{page}/mixture.html")
        assert f"1. The point {point} " in page and f"The first weight is {first}." in page
        assert f"The point {point} is evidence" in page
        assert bool(re.search(f"The weights, {first}. ?{second}, are", page)) == (student != "cy")
        assert f"The point {point} is evidence" in read("marks/mixture-answers.html")
    summary = read("grades/mixture-summary.html")
    assert (
        "the share 0 3 0 The weights, ⟨weights⟩, are left out. 2 Other wrong answers 1" in summary
    )
    assert "the odds 0 3 0 The sign is wrong. 2 The second weight is left out. 1" in summary
    assert "normalised 0 1 2 The priors are left out. 1" in summary
    assert "the movers 1 2 0 Chose B: the names 2 Left out C: the means 1" in summary

    journal = next(course.rglob("mixture*.jsonl"))  # as it was before kinds were kept
    journal.write_text(re.sub(r'"kinds": \[[^]]*\], ', "", journal.read_text()))
    assert main(grade) == 0
    assert "normalised 0 1 2 The priors are left out. 1" in read("grades/mixture-summary.html")
