"""Figures in Chinese: no English is left, values stay as they are, and the words fit."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import rcParams
from matplotlib.figure import Figure

import bayesviz as bv
from bayesviz.gaussian._numerics.kinds import KINDS
from bayesviz.gaussian.quadric import Quadric
from bayesviz.view.figure.explorer import ExplorerState
from bayesviz.view.figure.words import words as front_end_words
from bayesviz.view.gallery import accuracy, fisher, hill, networks, surface, threshold_error, ties
from bayesviz.view.scene import scenes_in
from bayesviz.view.scene.labels import text_width, wrapped
from bayesviz.view.scene.marks import describe
from bayesviz.view.upload.menus import in_the_panel

NAMES = """Python Voronoi IG NBC QDA LDA ln ds mm Unicode CSV TSV UTF utf xlsx xls csv ARFF Excel
Windows MB PDF NUL JupyterLab Jupyter Ctrl gbk cp bv upload data NaiveBayes Run All Cells"""
PLANE = bv.GaussianBayes([[0, 0], [2, 1]], [[[2, 0], [0, 1]], [[1, 0], [0, 3]]])

pytestmark = pytest.mark.usefixtures("chinese")


def english_in(texts, allowed=""):
    words = re.findall("[A-Za-z]{2,}", " ".join(texts))
    return set(words) - {*NAMES.split(), *re.findall("[A-Za-z]+", allowed)}


def words_of(panels):
    written = [m.text for panel in panels for m in panel.marks if m.kind == "text"]
    return [describe(panels), *written]


def said(words):
    return [re.sub(r"\{\w+\}", "", text) for name, text in words.items() if name != "language"]


def words_of_state(state):
    frame = state.frame()
    assert not state.error
    handles = [handle["label"] for panel in frame["panels"] for handle in panel["handles"]]
    controls = [text for c in state.controls.values() for text in (c.label, c.hint, *c.options)]
    return [*words_of(state.still()), *said(front_end_words()), *handles, *controls]


@pytest.mark.parametrize(
    "model",
    [
        PLANE,
        PLANE.replace(labels=["甲", "乙"]),
        bv.GaussianBayes([[0, 0]], 1),
        bv.GaussianBayes([0, 1], [1, 4]),
        bv.GaussianBayes([0, 0], [1, 4], priors=[0.1, 0.9]),
        bv.GaussianBayes([0, 1, 2], 1, priors=[0, 0, 1]),
        bv.GaussianBayes(np.eye(5, 3), 1),
    ],
)
def test_no_english_is_left_in_the_explorer(model):
    state = ExplorerState(model, *model.sample(1200, seed=0), presets={"hyperbola": model})
    assert english_in(words_of_state(state)) == set()
    if "add class" in state.controls:
        state.set("add class")
        assert english_in(words_of_state(state)) == set()


def test_the_search_for_english_finds_it():
    bv.use_language("en")
    assert {"Reset", "prior", "hyperbola", "Drag"} <= english_in(
        words_of_state(ExplorerState(PLANE))
    )


def test_no_english_is_left_in_the_gallery():
    X, y = PLANE.sample(40, seed=0)
    errors = pd.DataFrame({"甲": [0.2], "乙": [0.15], "丙": [0.1]}, index=[0.5])
    tan = bv.TAN().fit(pd.DataFrame({"甲": [*"aabb"], "乙": [*"abab"]}), [0, 1, 1, 0])
    three = bv.GaussianBayes([[-1, 0], [1, 0], [0, 1]], 1)
    drawings = [
        bv.draw(PLANE, X, y, reject=0.2, truth=PLANE),
        bv.draw(bv.GaussianBayes([0, 1], 1), reject=0.4),
        bv.draw(lambda points: (points[:, 0] > 1) * 1, X, y),
        bv.Scene(title="$x_1$"),
        accuracy.correlation_picture([[0, 1], [1, 0]], ["ω₁", "ω₂"], errors, 0.5),
        accuracy.ranking_picture({"甲": 70, "乙": 75}, 72, 200),
        accuracy.table_picture(*(pd.Series({"甲": value}) for value in (70, 80, 6))),
        fisher.bills_and_scores({"甲": [38], "乙": [50]}, 44, 6),
        fisher.half_plane(4, 1, 1, 0.5),
        fisher.naive_on_features(bv.GaussianBayes([[-1, 0], [1, 0]], 1), np.eye(2)),
        hill.hill(np.eye(2)),
        networks.cut_picture([1, 2] * 10, ["甲", "乙"] * 10, ["甲", "乙"], (0, 3), "x"),
        networks.cut_picture([1, 1] * 10, ["甲", "乙"] * 10, ["甲", "乙"], (0, 3), "x"),
        networks.tree_picture(tan, 0),
        networks.tree_picture(tan, 1),
        surface.surface(bv.GaussianBayes([[0, 0, 0], [1, 0, 0]], [np.eye(3), 4 * np.eye(3)])),
        threshold_error.threshold_error(bv.GaussianBayes([0, 2], 1), 0, (-3, 5)),
        ties.overruled_ties(ties.voronoi_walls(bv.Scene((-3, 3), (-2, 2)), three.means), three),
    ]
    for drawing in drawings:
        assert english_in(words_of([scene.panel() for scene in scenes_in(drawing)])) == set()


def test_every_kind_of_boundary_has_a_chinese_label_and_keeps_its_kind():
    rng, found = np.random.default_rng(0), {}
    for d in [1, 2, 3, 4, 5] * 1200:
        linear = rng.integers(0, 2, d) * (rng.random() < 0.3)
        quadric = Quadric(np.diag(rng.choice([-1, 0, 0, 1, 2], d)), linear, rng.integers(-1, 2))
        found[quadric.kind] = quadric.label
    assert set(found) == set(KINDS)
    assert english_in(found.values()) == set() and len(set(found.values())) == len(KINDS)
    assert "双曲线" in PLANE.boundary()._repr_latex_()


def test_controls_show_chinese_and_keep_their_names_and_values():
    figure = bv.live(
        lambda prior, preset, probe: bv.Scene(),
        prior=bv.Slider(0.5, 0, 1),
        preset=["", "line", "circle"],
        probe=bv.Point(0, 0),
    )
    menu = figure.controls["preset"]
    assert (figure.controls["prior"].description, menu.description) == ("先验概率", "预设")
    assert [label for label, _ in menu.options] == ["", "直线", "圆"]
    menu.value = "circle"
    assert (figure.values["preset"], menu.label) == ("circle", "圆")
    assert json.loads(figure.front_end.view)["panels"][0]["handles"][0]["label"][:2] == "探针"
    assert english_in(said(figure.front_end.words), "Restart Kernel and") == set()


def test_names_from_the_data_are_not_translated_and_snapshots_suit_both_languages():
    model = bv.GaussianBayes(np.eye(2, 3), 1, labels=["line", "circle"], features=["mean", *"bc"])
    state = ExplorerState(model)
    assert state.controls["class"].options == ("line", "circle")
    assert state.controls["across"].options[0] == "mean"
    bv.use_language("en")
    english = ExplorerState(model)
    assert (english.snapshot(), english.code) == (state.snapshot(), state.code)


def words_of_panel(panel):
    texts = [*panel.messages, panel.children[0].label]
    pages = [child.value for child in panel.children if hasattr(child, "value")]
    texts += re.findall('aria-label="(.*?)"', "".join(pages))
    texts += [re.sub("<.*?>|&.*?;", " ", page) for page in pages]
    for control in panel.controls.values():
        texts += [control.description, *getattr(control, "options", ())]
    texts += [control["hint"] for control in panel._form.view["controls"].values()]
    return texts + (words_of_state(panel.figure.state) if panel.figure else [])


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parents[1] / "data" / "files").iterdir()), ids=lambda f: f.name
)
def test_no_english_is_left_in_the_upload_panel(file):
    panel = bv.upload(file)
    own = f"{file.name} {file.read_text('utf-8')}"
    cut = r"[A-Za-z]*…[A-Za-z]*"  # long names are shortened
    texts = [re.sub(cut, " ", text) for text in words_of_panel(panel)]
    left = english_in(texts, own + " column")
    assert {word for word in left if word not in own} == set()


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("长,类\n1,甲\n2,甲\n5,乙\n7,乙\n".encode("gbk"), "可把“编码”设为“gbk”"),
        ("长;类\n1,234;甲\n2,345;甲\n5,678;乙\n7,891;乙\n", "请把“小数点”设为“逗号”"),
        ("长,类\n1元,甲\n2元,甲\n5元,乙\n17元,乙\n", "请在“类别型列”中选中 '长'"),
        ("长,类\n1,甲\n2,甲\n5,乙\n7,乙\n9,丙\n?,甲\n", "请把“协方差”设为“公共（LDA）”"),
        (
            "长,类\n1,甲\n2,甲\n4,甲\n5,乙\n",
            "协方差矩阵。请补充样本，或把“协方差”设为“公共（LDA）”。",
        ),
        ("长,宽,类\n1,2,甲\n2,5,甲\n5,1,乙\n7,3,乙\n", "样本太少。因此已把“收缩”设为 0.1。"),
        ("", "文件是空的"),
    ],
)
def test_the_panels_advice_names_its_chinese_controls(content, advice):
    panel = bv.upload()
    panel.load("表", content if isinstance(content, bytes) else content.encode())
    assert advice in "".join(panel.messages)
    assert english_in(words_of_panel(panel)) == set()


def test_every_option_is_advised_by_its_chinese_control():
    settings = {
        "header": 0,
        "separator": " ",
        "missing": ["9"],
        "ignore_case": True,
        "target": None,
    }
    advice = [in_the_panel(option, value) for option, value in settings.items()]
    assert advice == [
        "把“表头”设为“无”",
        "把“分隔符”设为“空格”",
        "在“缺失值”中输入 9",
        "把“大小写”设为“忽略”",
        "使用“目标列”",
    ]


@pytest.mark.parametrize("width", range(150, 400, 17))
def test_chinese_wraps_within_the_width_and_keeps_numbers_and_punctuation_whole(width):
    note = "探针（0.125）处的后验概率：类别甲 12.34%，类别乙 87.66%。错误率随阈值而变。" * 3
    lines = wrapped(note, 12, width)
    assert "".join(lines).replace(" ", "") == note.replace(" ", "")
    assert all(text_width(line, 12) <= width for line in lines)
    assert all(text_width(line, 12) > width - 75 for line in lines[:-1])
    assert not any(line.strip()[0] in "，。：）%" or line[-1] == "（" for line in lines)
    assert sum(line.count("12.34%") for line in lines) == 3


@pytest.mark.needs("Chinese font")
@pytest.mark.filterwarnings("error")
def test_a_still_has_every_character_and_keeps_its_notes_in_the_picture():
    before = dict(rcParams)
    scene = bv.draw(PLANE, title="决策面").note("两类的后验概率在决策面上处处相等，" * 6)
    ax = bv.plot(scene, Figure().add_subplot())
    ax.figure.draw_without_rendering()
    note = ax.texts[-1]
    assert "\n" in note.get_text()
    assert note.get_window_extent().width <= ax.figure.bbox.width * 0.8
    assert dict(rcParams) == before


FORGETFUL = """
import io, warnings
from matplotlib import font_manager
from matplotlib.figure import Figure
import bayesviz as bv
known = font_manager.fontManager.ttflist
known[:] = [font for font in known if "DejaVu" in font.name]
if {none_installed}:
    font_manager.findSystemFonts = list
warnings.simplefilter("always")
warnings.showwarning = lambda message, *_: print(ascii(str(message)))
scene = bv.Scene(title="\\u51b3\\u7b56\\u9762\\uff08\\u3002")
for _ in range(2):
    scene._repr_mimebundle_()
    bv.plot(scene, Figure().add_subplot()).figure.savefig(io.BytesIO())
"""


def warnings_when(none_installed):
    code = FORGETFUL.format(none_installed=none_installed)
    return subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()


@pytest.mark.needs("Chinese font")
def test_a_font_installed_after_matplotlib_made_its_list_is_found():
    assert warnings_when(none_installed=False) == []


def test_with_no_font_there_is_one_piece_of_advice():
    (advice,) = warnings_when(none_installed=True)
    assert "fonts-noto-cjk" in advice
