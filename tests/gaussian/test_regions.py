import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import multivariate_normal

from bayesviz import GaussianBayes
from bayesviz.gaussian.regions import REJECT, decision_intervals, decision_regions, rule_regions

CASES = {
    case["name"]: GaussianBayes(case["means"], case["covariances"], case["priors"])
    for case in json.loads((Path(__file__).parents[1] / "cases.json").read_text("utf-8"))
    if len(case.get("means", [[]])[0]) == 2
}
SQUARE_POINTS = np.random.default_rng(0).uniform(-1, 1, (2000, 2))


def random_model(seed, classes, case=3):
    random = np.random.default_rng(seed)
    roots = random.normal(size=(classes, 2, 2)) * 10 ** random.uniform(-1.5, 0, (classes, 1, 1))
    covariances = {1: 0.7, 2: roots[0] @ roots[0].T + 0.01 * np.eye(2)}.get(
        case, roots @ roots.mT + 1e-4 * np.eye(2)
    )
    priors = random.dirichlet(np.ones(classes))
    return GaussianBayes(random.normal(0, 2, (classes, 2)), covariances, priors)


models = st.builds(
    random_model, st.integers(0, 10**6), st.integers(2, 10), st.sampled_from([1, 2, 3, 3])
)


def window(model):
    reach = 3 * np.sqrt(model.covariances.diagonal(axis1=1, axis2=2))
    return np.array([(model.means - reach).min(0), (model.means + reach).max(0)]).T


def log_joint(model, X):
    """By scipy, in standard units so that it accepts features of unlike size."""
    unit = np.sqrt(model.covariances[0].diagonal())
    columns = [
        multivariate_normal(cov=c / unit / unit[:, None]).logpdf((X - m) / unit) + np.log(p)
        for m, c, p in zip(model.means, model.covariances, model.priors, strict=True)
    ]
    return np.column_stack(columns)


def shapes_of(regions):
    """Each region in the square [−1, 1]², filled by shapely: inside an odd number of outlines."""

    def shape(rings):
        in_square = [(ring - regions.centre) / regions.half_size for ring in rings]
        filled = [shapely.Polygon(ring) for ring in in_square if len(ring) > 3]
        whole = shapely.Polygon()
        for piece in shapely.make_valid(filled, method="structure", keep_collapsed=False):
            whole ^= piece
        return whole

    return {decision: shape(rings) for decision, rings in regions.outlines.items()}


def assert_filled_as_decided(regions, decide, margin=1e-3):
    expected = decide(regions.centre + regions.half_size * SQUARE_POINTS)
    shapes = shapes_of(regions)
    assert sum(shape.area for shape in shapes.values()) == pytest.approx(4, abs=5 * margin)
    for decision, shape in shapes.items():
        wrong = shapely.contains_xy(shape, SQUARE_POINTS) != (expected == decision)
        assert (shape.boundary.distance(shapely.points(SQUARE_POINTS[wrong])) < margin).all()


def assert_borders_are_ties_of_the_best_two(model, regions):
    for (i, j), lines in regions.borders.items():
        points = np.vstack(lines)
        g = log_joint(model, points)
        # How much g changes over a tenth of a pixel, which is how far a junction may be out.
        slack = sum(
            abs(log_joint(model, points + step) - g) for step in np.diag(1e-3 * regions.half_size)
        )
        assert (abs(g[:, i] - g[:, j]) <= 1e-4 * (slack[:, i] + slack[:, j]) + 1e-9).all()
        assert (g - g[:, [i]] <= 2 * (slack + slack[:, [i]]) + 1e-9).all()


@pytest.mark.parametrize("name", CASES)
def test_reference_cases(name):
    model = CASES[name]
    regions = decision_regions(model, *window(model))
    assert_filled_as_decided(regions, model.predict)
    assert_borders_are_ties_of_the_best_two(model, regions)
    assert bool(regions.borders) == (
        model.n_classes > 2 or model.boundary().kind not in ("empty", "identical")
    )


@given(models)
def test_random_models(model):
    regions = decision_regions(model, *window(model))
    assert_filled_as_decided(regions, lambda X: log_joint(model, X).argmax(axis=1))
    assert_borders_are_ties_of_the_best_two(model, regions)


@given(models)
def test_every_edge_between_regions_is_drawn_once(model):
    regions = decision_regions(model, *window(model))
    lines = [line for pair in regions.borders.values() for line in pair]
    drawn = sum(np.hypot(*(np.diff(line, axis=0) / regions.half_size).T).sum() for line in lines)
    outlines = sum(shape.length for shape in shapes_of(regions).values())
    assert drawn == pytest.approx((outlines - 8) / 2, rel=0.02, abs=1e-6)


@given(models, st.sampled_from([(1e-6, 1e6), (1e-9, 1e-9), (-1e4, 3)]), st.sampled_from([0, 1e5]))
def test_units_origin_and_class_order_do_not_matter(model, scale, shift):
    scale, limits = np.array(scale), window(model)
    moved = model.transformed(np.diag(scale), shift * scale)
    moved = GaussianBayes(moved.means[::-1], moved.covariances[::-1], moved.priors[::-1])
    before = shapes_of(decision_regions(model, *limits))
    after = shapes_of(decision_regions(moved, *np.sort((limits + shift) * scale[:, None])))
    for k in range(model.n_classes):
        areas = [
            shapes[i].area if i in shapes else 0
            for shapes, i in [(before, k), (after, model.n_classes - 1 - k)]
        ]
        assert areas[0] == pytest.approx(areas[1], rel=0.01, abs=1e-4)


@pytest.mark.parametrize("variance", [1e-4, 1e-10])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tiny_island_has_its_exact_area(variance, order):
    model = GaussianBayes([[0, 0], [2, 1]][::order], [4 * np.eye(2), variance * np.eye(2)][::order])
    curvature = 1 / variance - 1 / 4
    squared_radius = (2 * np.log(4 / variance) + 5 / (4 - variance)) / curvature
    island = shapes_of(decision_regions(model, (-6, 6), (-6, 6)))[int(order == 1)]
    assert island.area * 36 == pytest.approx(np.pi * squared_radius, rel=0.005)


def test_a_region_in_two_pieces_and_a_class_that_wins_nowhere():
    crossed = GaussianBayes([[0, 0], [0, 0]], [np.diag([4, 1]), np.diag([1, 4])], [0.4, 0.6])
    regions = decision_regions(crossed, (-5, 5), (-5, 5))
    assert [len(regions.outlines[k]) for k in (0, 1)] == [2, 1]
    model = CASES["four_class_one_never_wins"]
    assert list(shapes_of(decision_regions(model, *window(model)))) == [0, 1, 2]


def test_twins_and_a_prior_of_zero_win_nowhere():
    model = GaussianBayes([[0, 0], [0, 0], [2, 0], [5, 5]], 1, [1 / 3, 1 / 3, 1 / 3, 0])
    regions = decision_regions(model, (-6, 6), (-6, 6))
    assert list(shapes_of(regions)) == [0, 2]
    assert np.vstack(regions.borders[0, 2])[:, 0] == pytest.approx(1)


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("reject", [None, 0, 0.2, 5])
def test_regions_of_least_risk(classes, reject):
    model = random_model(classes, classes).replace(
        covariances=[np.diag([1 + k, 2]) for k in range(classes)]
    )
    loss = np.random.default_rng(1).uniform(0.5, 3, (classes, classes)) * (1 - np.eye(classes))

    def decide(X):
        risks = np.exp(log_joint(model, X)) @ np.column_stack(
            [loss, [99 if reject is None else reject] * classes]
        )
        return np.where(risks.argmin(axis=1) == classes, REJECT, risks.argmin(axis=1))

    assert_filled_as_decided(decision_regions(model, *window(model), loss, reject), decide, 5e-3)


def test_intervals():
    edges, decisions = decision_intervals(GaussianBayes([0, 0], [1, 4]), (-5, 5))
    root = np.sqrt(8 / 3 * np.log(2))
    assert edges == pytest.approx([-5, -root, root, 5])
    assert decisions.tolist() == [1, 0, 1]
    edges, decisions = decision_intervals(GaussianBayes([-1, 1], 1), (-5, 5), reject=0.2)
    assert edges == pytest.approx([-5, -np.log(2), np.log(2), 5])
    assert decisions.tolist() == [0, REJECT, 1]


def test_a_loss_table_that_names_the_classes_is_read_by_name():
    model = GaussianBayes([-1, 1], 1, labels=["a", "b"])
    loss = pd.DataFrame({"b": [0, 1], "a": [np.e**2, 0]}, index=["b", "a"])
    assert decision_intervals(model, (-5, 5), loss)[0] == pytest.approx([-5, -1, 5])


@pytest.mark.parametrize("seed", range(6))
def test_thin_tilted_classes_keep_their_regions_when_rejecting(seed):
    random = np.random.default_rng(seed)
    turns = [[[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in random.uniform(0, 3, 3)]
    covariances = np.array(turns) @ np.diag([2**2, 0.01**2]) @ np.array(turns).mT
    model = GaussianBayes(random.normal(size=(3, 2)), covariances)

    def decide(X):
        posteriors = softmax(log_joint(model, X), axis=1)
        return np.where(posteriors.max(axis=1) < 0.75, REJECT, posteriors.argmax(axis=1))

    regions = decision_regions(model, *window(model), reject=0.25)
    assert_filled_as_decided(regions, decide)
    # The classes' own points lie in the thin regions, which points of the square would miss.
    X = model.sample(2000, seed)[0]
    z = (X - regions.centre) / regions.half_size
    inside = (abs(z) < 1).all(axis=1)
    for decision, shape in shapes_of(regions).items():
        assert shapely.dwithin(
            shape, shapely.points(z[inside & (decide(X) == decision)]), 1e-3
        ).all()
    assert all(len(regions.outlines[k]) <= 4 for k in range(3))  # and are not in fragments


def test_the_regions_of_any_rule():
    def ring(X):
        return (np.hypot(*X.T) > 1).astype(int) + (X[:, 0] > 2)

    regions = rule_regions(ring, (-3, 3), (-3, 3), detail=80)
    assert_filled_as_decided(regions, ring, margin=5e-3)
    assert np.hypot(*np.vstack(regions.borders[0, 1]).T) == pytest.approx(1, abs=0.01)
    assert np.vstack(regions.borders[1, 2])[:, 0] == pytest.approx(2, abs=0.01)
