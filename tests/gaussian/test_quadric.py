import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from bayesviz.gaussian import GaussianBayes, Quadric


def pair(mean, variances, priors=None):
    """N(0, I) against a class with a diagonal covariance."""
    d = len(mean)
    return GaussianBayes([np.zeros(d), mean], [np.eye(d), np.diag(variances)], priors)


KINDS = [
    ("point", pair([1], [1])),
    ("two points", pair([1], [4])),
    ("double point", pair([0], [4], [1 / 3, 2 / 3])),
    ("line", pair([1, 2], [1, 1])),
    ("ellipse", pair([1, 2], [2, 3])),
    ("hyperbola", pair([1, 2], [2, 0.3])),
    ("parabola", pair([1, 2], [2, 1])),
    ("parallel lines", pair([1, 0], [2, 1])),
    ("crossing lines", pair([0, 0], [4, 1 / 4])),
    ("crossing lines", pair([2, 1], [4, 1 / 4])),
    ("double line", pair([0, 0], [4, 1], [1 / 3, 2 / 3])),
    ("point", pair([0, 0], [4, 4], [0.2, 0.8])),
    ("empty", pair([0, 0], [4, 4], [0.1, 0.9])),
    ("empty", pair([1, 0], [4, 4], [0, 1])),
    ("identical", pair([0, 0], [1, 1])),
    ("plane", pair([1, 0, 0], [1, 1, 1])),
    ("ellipsoid", pair([1, 0, 0], [2, 3, 4])),
    ("hyperboloid", pair([1, 0, 0], [2, 3, 0.5])),
    ("cone", pair([0, 0, 0], [2, 2, 1 / 4])),
    ("elliptic paraboloid", pair([0, 0, 1], [2, 3, 1])),
    ("hyperbolic paraboloid", pair([0, 0, 1], [2, 0.3, 1])),
    ("elliptic cylinder", pair([1, 0, 0], [2, 3, 1])),
    ("hyperbolic cylinder", pair([1, 0, 0], [2, 0.3, 1])),
    ("parabolic cylinder", pair([0, 0, 1], [2, 1, 1])),
    ("parallel planes", pair([1, 0, 0], [2, 1, 1])),
    ("line", pair([0, 0, 0], [4, 4, 1], [0.2, 0.8])),
    ("hyperplane", pair([1, 0, 0, 0], [1, 1, 1, 1])),
]


def test_reference_boundaries(reference):
    model, known = reference
    boundary = model.boundary(0, 1)
    if "kind" in known:
        assert boundary.kind == model.boundary(1, 0).kind == known["kind"]
    if expected := known.get("g1_minus_g2_xx_xy_yy_x_y_1"):
        A, b, c = boundary.coefficients
        assert_allclose([A[0, 0], 2 * A[0, 1], A[1, 1], *b, c], expected, rtol=1e-12, atol=1e-15)
    X, _ = model.sample(20, seed=0)
    g = model.discriminants(X)
    assert_allclose(boundary(X), g[:, 0] - g[:, 1], rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize(("kind", "model"), KINDS, ids=[kind for kind, _ in KINDS])
def test_kind_survives_any_axes_units_and_origin(kind, model):
    random, d = np.random.default_rng(0), model.dimension
    assert model.boundary().kind == kind
    for _ in range(40):
        units = 10 ** random.uniform(-8, 8, d)
        turn = np.linalg.qr(random.normal(size=(d, d)))[0]
        A = units[:, None] * turn * 10 ** random.uniform(-1, 1, d)
        offset = units * random.normal(size=d) * 10 ** random.uniform(0, 7)
        assert model.transformed(A, offset).boundary().kind == kind


@given(unit=st.integers(-12, 12), offset=st.floats(-1e6, 1e6))
def test_a_circle_is_one_in_any_common_unit(unit, offset):
    for name, model in [("circle", pair([2, 1], [4, 4])), ("sphere", pair([2, 1, 0], [4, 4, 4]))]:
        assert model.transformed(10.0**unit, offset * 10.0**unit).boundary().kind == name


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_a_typed_quadric_can_be_scaled(scale):
    for A, b, c, kind in [
        (np.eye(2), [0, 0], -1, "circle"),
        (np.diag([1, 0]), [0, 1], 0, "parabola"),
        ([[0, 1], [1, 0]], [0, 0], 0, "crossing lines"),
        ([[0, 1], [1, 0]], [0, 0], 1, "hyperbola"),
        (np.ones((2, 2)), [2, 2], 1, "double line"),
    ]:
        assert Quadric(scale * np.array(A), scale * np.array(b), scale * c).kind == kind


def test_roots():
    half_width = np.sqrt(8 * np.log(2) / 3)
    assert_allclose(pair([0], [4]).boundary().roots, [-half_width, half_width])
    assert_allclose(pair([2], [1], [0.8, 0.2]).boundary().roots, [1 + np.log(2)])
    assert_allclose(pair([2], [1 + 2.0**-40]).boundary().roots, [-(2.0**42), 1], rtol=1e-9)
    assert pair([0], [4], [1 / 3, 2 / 3]).boundary().roots.tolist() == [0]
    assert pair([0], [4], [0.1, 0.9]).boundary().roots.size == 0
    with pytest.raises(ValueError, match="1-D"):
        _ = pair([1, 1], [1, 1]).boundary().roots


def test_zero_priors():
    model = GaussianBayes([0, 1, 2], [1, 2, 3], [1, 0, 0])
    assert model.boundary(0, 1)([0, 1e200]).tolist() == [np.inf, np.inf]
    assert model.boundary(1, 0).constant == -np.inf
    assert model.boundary(1, 2).kind == "identical"


def test_equations():
    line = GaussianBayes([[-0.1, 0.7], [0.1, 0.7]], 0.1)
    assert str(line.boundary()) == "−2x₁ = 0"
    assert str(line.transformed(1, [1e6, 0]).boundary()) == "−2(x₁ − 999999.9) + 0.2 = 0"
    assert str(pair([2], [1]).boundary()) == "−2x + 2 = 0"
    assert str(pair([2e-6], [1]).boundary()) == "−2×10⁻⁶·x + 2×10⁻¹² = 0"
    turned = pair([0, 0], [4, 4]).transformed([[0.6, 0.8], [-0.8, 0.6]]).boundary()
    assert str(turned) == "−0.375x₁² − 0.375x₂² + 1.386 = 0"
    assert turned._repr_latex_().startswith("$-0.375x_{1}^2 - 0.375x_{2}^2 + 1.386 = 0")
    assert len(str(pair(np.ones(50), np.arange(2, 52)).boundary())) < 250


def test_a_small_distant_class_keeps_its_digits_in_the_equation():
    island = GaussianBayes([[0, 0], [2, 1]], [4 * np.eye(2), 1e-4 * np.eye(2)]).boundary()
    assert str(island) == ("5000(x₁ − 2)² + 5000(x₂ − 1)² − 0.5(x₁ − 2) − 0.25(x₂ − 1) − 11.22 = 0")
