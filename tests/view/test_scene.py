import base64
import io
import json

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imread

import bayesviz as bv
from bayesviz.view import style, svg
from bayesviz.view.marks import round_ticks

MODEL = bv.GaussianBayes([[0, 0], [3, 1], [0, 3]], [[[2, 0.5], [0.5, 1]], np.eye(2), np.eye(2) / 2])


def marks(scene, kind):
    return [mark for mark in scene._panel().marks if mark.kind == kind]


def plotted(*arguments, **options):
    figure = Figure()
    ax = bv.plot(*arguments, ax=figure.add_subplot(), **options)
    figure.savefig(image := io.BytesIO(), format="png")
    return ax, imread(io.BytesIO(image.getvalue()))


def test_ellipses_are_at_their_distance_and_labelled_by_mass():
    scene = bv.draw(MODEL, radii=(1, 2, 3))
    first = [mark.parts[0] for mark in marks(scene, "curve") if mark.color == 0]
    for radius, points in zip((1, 2, 3), first, strict=True):
        squared = (points * np.linalg.solve([[2, 0.5], [0.5, 1]], points.T).T).sum(axis=1)
        assert squared == pytest.approx(radius**2)
    assert [m.text for m in marks(scene, "text") if m.color == 0] == ["39%", "86%", "99%"]


def test_pixels_have_the_winning_class_s_colour_even_round_a_hole():
    ax, image = plotted(MODEL, radii=())
    for point in [(-2, -1), (3.5, 0), (0.4, 3.3), (5, 4.8)]:
        x, y = ax.transData.transform(point)
        tint = 0.84 + 0.16 * np.array(to_rgb(style.shades(int(MODEL.predict([point])[0]))[0]))
        assert image[-int(y), int(x), :3] == pytest.approx(tint, abs=0.01)


def test_the_still_keeps_each_class_s_colour():
    data, metadata = bv.draw(MODEL)._repr_mimebundle_()
    pixels = imread(io.BytesIO(base64.b64decode(data["image/png"])))[..., :3].reshape(-1, 3)
    for k in range(3):
        tint = 0.84 + 0.16 * np.array(to_rgb(style.shades(k)[0]))
        assert (abs(pixels - tint).max(axis=1) < 0.01).mean() > 0.02
    assert "class 2 (prior 0.33)" in metadata["image/png"]["alt"]


def test_ten_looks_are_distinct_and_stay_when_a_class_wins_nowhere():
    assert (
        len({style.shades(k) for k in range(10)})
        == len({style.marker_of(k) for k in range(10)})
        == 10
    )
    line = bv.GaussianBayes([[k, 0] for k in range(9)], 1, [0.125] * 4 + [0] + [0.125] * 4)
    assert [mark.color for mark in marks(bv.draw(line), "area")] == [0, 1, 2, 3, 5, 6, 7, 8]


@pytest.mark.parametrize("label", ["<b>$x_", r"$\frac$", "_hidden"])
def test_labels_stay_text_in_matplotlib(label):
    ax, _ = plotted(MODEL.replace(labels=[label, "b", "c"], features=[label, "$y^$"]), title=label)
    assert f"{label} (prior 0.33)" in [text.get_text() for text in ax.get_legend().get_texts()]
    assert ax.get_xlabel() == label
    assert not ax.xaxis.label.get_parse_math()


def test_misclassified_points_are_ringed():
    model = bv.GaussianBayes([[0, 9, 0], [0, 9, 4]], 1, labels=["a", "b"], features=list("pqr"))
    X, y = [[0, 0, 1], [1, 0, 3], [2, 0, 1], [3, 0, 3]], ["a", "a", "b", "b"]
    scene = bv.draw(model, X, y, features=["p", "r"])
    (ringed,) = (mark for mark in marks(scene, "points") if mark.hollow)
    assert ringed.parts[0].tolist() == [[1, 3], [2, 1]]
    assert (scene.ylabel, scene.notes) == ("r", ["Misclassified: 2 of 4 points"])


def test_a_large_table_is_sampled_and_says_so():
    assert "random sample of 5,000" in bv.draw(MODEL, *MODEL.sample(5000, 0)).notes[0]


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e8, 0), (1, 1e6)])
def test_the_picture_does_not_depend_on_units_or_origin(scale, shift):
    before, after = bv.draw(MODEL)._panel(), bv.draw(MODEL.transformed(scale, shift))._panel()
    assert np.array(after.window) == pytest.approx(np.array(before.window) * scale + shift)
    assert [m.text for m in after.marks if m.text] == [m.text for m in before.marks if m.text]
    assert len(set(after.xticks.values())) == len(after.xticks) > 1


def test_ticks_are_round():
    assert list(round_ticks(-0.31, 0.31).values()) == [
        "−0.3",
        "−0.2",
        "−0.1",
        "0",
        "0.1",
        "0.2",
        "0.3",
    ]


def test_gaps_and_empty_marks_make_a_clean_frame():
    scene = bv.Scene().curve([0, 1, 2, 3, 4], [0, 1, np.nan, 1, 0]).points([], []).area([], [])
    scene.arrow((0, 0), (0, 0)).text((np.inf, 0), "gone").line((0, 0), (0, 0))
    assert [len(part) for part in marks(scene, "curve")[0].parts] == [2, 2]
    assert "nan" not in json.dumps(svg.frame([scene._panel()]), allow_nan=False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bv.Scene(xlim=(1, 0)), "xlim"),
        (lambda: bv.Scene().curve([1, 2], [1, 2, 3]), "one y per x"),
        (lambda: bv.Scene().points([0, 0], color="red"), "class index"),
        (lambda: bv.draw(MODEL, [[0, 0]], ["cat"]), "'cat'"),
        (lambda: bv.draw(MODEL, [[0, 0]], [0, 1]), "1 rows but y has 2"),
        (lambda: bv.draw(MODEL, features=["depth"]), "depth"),
        (lambda: bv.draw([[0, 0]]), "GaussianBayes"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_scenes_side_by_side_keep_their_text_alternative():
    row = bv.Scene(alt="A hill", axes=False) | bv.Scene(alt="Its map", axes=False)
    assert DisplayFormatter().format(row)[0]["text/plain"] == "A hill. Its map."
