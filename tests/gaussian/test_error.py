import pickle

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import owens_t
from scipy.stats import chi2, ncx2, norm

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian._numerics import slices
from bayesviz.gaussian.error import quick_error

seeds = st.integers(0, 10**6)
EYE = np.eye(2)


def exactly(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9, atol=1e-290)


def sampled(model, decide, n=200_000):
    """P(decision | class) by counting, good to about 0.005."""
    X, y = model.replace(priors=None).sample(n, seed=0)
    K = model.n_classes
    counts = np.bincount(y * (K + 1) + decide(X) % (K + 1), minlength=K * (K + 1)).reshape(K, -1)
    return counts / counts.sum(axis=1, keepdims=True)


def test_reference_cases(reference):
    model, known = reference
    assert type(model.bayes_error()) is float
    exactly(model.bayes_error(), known["bayes_error"])
    assert quick_error(model) == pytest.approx(known["bayes_error"], rel=1e-4)
    confusion = model.confusion()
    exactly(confusion.sum(axis=1), 1)
    if "per_class_error" in known:
        mistakes = (confusion * (1 - np.eye(model.n_classes))).sum(axis=1)
        assert_allclose(mistakes, known["per_class_error"], rtol=1e-9, atol=1e-16)
    if "chernoff_bound" in known:
        exactly(model.bhattacharyya_bound(), known["bhattacharyya_bound"])
        exactly(model.chernoff_bound(), known["chernoff_bound"])
        exactly(model.chernoff_bound(known["chernoff_s_on_class1"]), known["chernoff_bound"])


@given(seed=seeds, d=st.integers(1, 2), spread=st.sampled_from([0.01, 1, 3]), own=st.booleans())
def test_contour_integral_and_slices_agree(make_model, seed, d, spread, own):
    model = make_model(seed, 2, d, spread)
    truth = model if own else make_model(seed + 1, 2, d, spread)
    exactly(model.confusion(truth), slices.masses(model, truth))


@pytest.mark.parametrize("d", [1, 2, 3, 10, 50])
@pytest.mark.parametrize(("variance", "distance"), [(4, 1), (1.1, 3), (3, 32), (1e4, 20)])
def test_spheres_against_the_noncentral_chi_square(d, variance, distance):
    model = GaussianBayes([np.zeros(d), distance * np.eye(d)[0]], [np.eye(d), variance * np.eye(d)])
    behind = distance / (variance - 1)  # class 0 wins in a ball, centred this far behind its mean
    squared_radius = variance * (behind**2 + d * np.log(variance) / (variance - 1))
    missed = ncx2.sf(squared_radius, d, behind**2)
    caught = ncx2.cdf(squared_radius / variance, d, (behind + distance) ** 2 / variance)
    exactly(model.confusion()[[0, 1], [1, 0]], [missed, caught])


@pytest.mark.parametrize("seed", range(3))
def test_five_dimensions_against_a_fourier_integral(make_model, seed):
    model, truth = make_model(seed, 2, 5, apart=0.5), make_model(seed + 9, 2, 5, apart=0.5)
    P = np.linalg.inv(model.covariances)
    A, L = (P[1] - P[0]) / 2, np.linalg.cholesky(truth.covariances[0])
    x = truth.means[0]
    a, turn = np.linalg.eigh(L.T @ A @ L)
    b = (P[1] @ (x - model.means[1]) - P[0] @ (x - model.means[0])) @ L @ turn
    c = -np.diff(model.discriminants(x))[0, 0]

    def gil_pelaez(t):
        u = 1 - 2j * a * t
        return np.exp(1j * c * t - (t * t * b * b / u + np.log(u)).sum() / 2).imag / t

    edges = np.append(0, np.geomspace(0.01, 3000, 120))
    area = sum(quad(gil_pelaez, *edges[k : k + 2], limit=500)[0] for k in range(120))
    assert model.confusion(truth)[0, 0] == pytest.approx(0.5 + area / np.pi, rel=1e-8)


@pytest.mark.parametrize("gap", [0.001, 2, 23, 70])
def test_tiny_errors_keep_their_digits(gap):
    tail = norm.sf(gap / 2)
    exactly(GaussianBayes([[0, 0, 0], [0, gap, 0]], 1).bayes_error(), tail)
    exactly(GaussianBayes([0, gap, 2 * gap], 1).bayes_error(), 4 / 3 * tail)
    row = GaussianBayes([[0, 0], [gap, 0], [2 * gap, 0]], 1)
    exactly(row.bayes_error(), 4 / 3 * tail)
    assert_allclose(quick_error(row), 4 / 3 * tail, rtol=1e-4)
    square = GaussianBayes([[0, 0], [gap, 0], [0, gap], [gap, gap]], 1)  # all four meet at a point
    sides = [[1 - tail, tail], [tail, 1 - tail]]
    exactly(square.confusion(), np.kron(sides, sides))


@pytest.mark.parametrize("K", [3, 5, 10])
def test_a_ring_of_classes_against_owens_t(K):
    angles = 2 * np.pi * np.arange(K) / K
    ring = GaussianBayes(2 * np.column_stack([np.cos(angles), np.sin(angles)]), 1)
    h = 2 * np.sin(np.pi / K)
    exactly(ring.bayes_error(), norm.sf(h) + 2 * owens_t(h, 1 / np.tan(np.pi / K)))


def test_concentric_classes_against_the_chi_square():
    variances = np.array([1e-6, 1, 9])
    squared_radii = 2 * np.diff(np.log(variances)) / -np.diff(1 / variances)
    beyond = chi2.sf(np.array([0, *squared_radii, np.inf]) / variances[:, None], 2)
    model = GaussianBayes([[3, 1]] * 3, variances[:, None, None] * EYE)
    exactly(model.confusion(), -np.diff(beyond))


@pytest.mark.parametrize("variance", [1e-4, 1e-12, 1e-30])
def test_a_tiny_island(variance):
    model = GaussianBayes([[0, 0], [2, 1]], [EYE, variance * EYE])
    with mpmath.workdps(40):
        v = mpmath.mpf(variance)
        radius = mpmath.sqrt(v * (5 / (1 - v) - 2 * mpmath.log(v)) / (1 - v))
        centre = mpmath.sqrt(5) / (1 - v)

        def rice(t):
            r = radius * t
            return t * mpmath.exp(-(r * r + centre**2) / 2) * mpmath.besseli(0, r * centre)

        exactly(model.confusion()[0, 1], float(radius**2 * mpmath.quad(rice, [0, 1])))


@pytest.mark.parametrize("seed", range(4))
def test_one_dimension_against_root_finding(make_model, seed):
    model, grid = make_model(seed, 5, 1), np.linspace(-60, 60, 100_001)
    winners = model.predict(grid)
    changes = np.flatnonzero(np.diff(winners))

    def lead(x, k):
        return np.subtract(*model.discriminants(x)[0, winners[k : k + 2]])

    cuts = [brentq(lead, grid[k], grid[k + 1], args=k, xtol=1e-14) for k in changes]
    cdf = norm.cdf([-np.inf, *cuts, np.inf], model.means, np.sqrt(model.covariances[:, 0]))
    expected = np.diff(cdf) @ np.eye(5)[[winners[0], *winners[changes + 1]]]
    assert_allclose(model.confusion(), expected, rtol=1e-9, atol=1e-15)


@pytest.mark.parametrize(("seed", "K"), [(0, 3), (1, 3), (2, 4)])
def test_two_dimensions_against_rays(make_model, seed, K):
    """Along a ray from a class's mean, the mass beyond whitened radius r is exp(−r²/2)."""
    model, angles = make_model(seed, K), np.linspace(0, 2 * np.pi, 30_000, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) @ model._factors[0].T
    back, c, ahead = (model.discriminants(model.means[0] + r * rays) for r in (-1, 0, 1))
    i, j = np.triu_indices(K, 1)
    a, b, c = (p[:, i] - p[:, j] for p in ((ahead + back) / 2 - c, (ahead - back) / 2, c))
    root = np.sqrt(np.maximum(b * b - 4 * a * c, 0))
    r = np.sort(np.hstack([(root - b) / (2 * a), -(root + b) / (2 * a), 0 * a[:, :2] + [0, 12]]))
    r = r.clip(0, 12)
    middles = model.means[0] + (r[:, 1:, None] + r[:, :-1, None]) / 2 * rays[:, None]
    mass = -np.diff(np.exp(-r * r / 2)).ravel() / len(rays)
    expected = np.bincount(model.predict(middles.reshape(-1, 2)), mass, K)
    assert_allclose(model.confusion()[0], expected, atol=1e-6)


@settings(max_examples=20)
@given(seed=seeds, K=st.integers(3, 6), spread=st.sampled_from([0, 0.5, 2.5]))
def test_confusion_survives_an_affine_map_and_a_new_class_order(make_model, seed, K, spread):
    model = make_model(seed, K, spread=spread)
    moved = model.transformed([[1e-6, 2e-6], [-3e5, 1e5]], [1e-4, 0])
    back = GaussianBayes(moved.means[::-1], moved.covariances[::-1], moved.priors[::-1])
    exactly(back.confusion()[::-1, ::-1], model.confusion())


@given(seed=seeds, K=st.integers(3, 7), d=st.integers(1, 2), apart=st.sampled_from([0.1, 2, 8]))
def test_quick_error_has_three_digits(make_model, seed, K, d, apart):
    model = make_model(seed, K, d, spread=1.2, apart=apart)
    assert_allclose(quick_error(model), model.bayes_error(), rtol=5e-4)


@pytest.mark.parametrize("d", [1, 2])
def test_twins_zero_priors_and_a_single_class(d):
    near, far, tail = np.zeros(d), 2 * np.eye(d)[0], norm.sf(1)
    twins = GaussianBayes([near, far, far, near], 1)
    exactly(twins.confusion()[3], [1 - tail, tail, 0, 0])
    exactly(GaussianBayes([near] * 3, 1).confusion(), [[1, 0, 0]] * 3)
    exactly(twins.replace(priors=[0, 0, 0.5, 0.5]).confusion()[0], [0, 0, tail, 1 - tail])
    exactly(twins.replace(priors=[0, 1 / 3, 1 / 3, 1 / 3]).bayes_error(), (1 + 2 * tail) / 3)
    assert twins.replace(priors=[0, 0, 1, 0]).bayes_error() == 0
    assert GaussianBayes([near], 1).bayes_error() == quick_error(GaussianBayes([near], 1)) == 0


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("unit", [1, 0.3, 1.7e5])
def test_a_class_that_only_touches_another_wins_nowhere(d, unit):
    wide = np.diag([4, 1][:d])
    model = GaussianBayes([[0] * d, [0] * d, [3] * d], [np.eye(d), wide, wide], [0.25, 0.5, 0.25])
    assert not model.transformed(unit * np.tri(d), 0.1).confusion()[:, 0].any()


def test_true_error_matches_classes_and_features_by_name():
    rule = GaussianBayes([0, 4], 1, labels=["a", "b"], features=["u"])
    truth = GaussianBayes([[9, 3], [9, 0], [9, 1]], 4, [0.5, 0.3, 0.2], list("bac"), ["v", "u"])
    exactly(rule.error(truth), 0.5 * norm.sf(0.5) + 0.3 * norm.sf(1) + 0.2)
    exactly(rule.confusion(truth)[:, 0], norm.cdf([1, -0.5, 0.5]))
    with pytest.raises(ValueError, match="truth has classes"):
        rule.error(rule.replace(labels=["p", "q"]))
    with pytest.raises(ValueError, match="truth has 2 feature"):
        rule.error(truth.replace(features=None))


def test_estimates_say_so_and_cover_the_exact_answer(make_model):
    flat = make_model(0)
    covariances = np.pad(flat.covariances, [(0, 0), (0, 1), (0, 1)]) + np.diag([0, 0, 1])
    solid = GaussianBayes(np.pad(flat.means, [(0, 0), (0, 1)]), covariances, flat.priors)
    error, confusion = solid.bayes_error(), solid.confusion()
    assert abs(error - flat.bayes_error()) < 4 * error.standard_error < 1e-3
    assert (abs(confusion - flat.confusion()) < 5 * confusion.standard_error).all()
    assert error == solid.bayes_error()
    for shown in (error, confusion, pickle.loads(pickle.dumps(error))):
        assert "estimate" in str(shown) and "estimate" in repr(shown)
    assert type(flat.priors @ confusion) is np.ndarray
    unseen = GaussianBayes(50 * np.eye(3), 1).bayes_error()
    assert unseen == 0 < unseen.standard_error


def test_risk_and_chows_rule_in_closed_form():
    model = GaussianBayes([[0, 0, 0], [2, 0, 0]], 1)
    cut = 1 - np.log(5) / 2
    exactly(model.risk([[0, 1], [5, 0]]), (norm.sf(cut) + 5 * norm.cdf(cut - 2)) / 2)
    right, wrong = norm.cdf(1 - np.log(2)), norm.sf(1 + np.log(2))
    exactly(model.decision_probabilities(reject=0.2)[0], [right, wrong, 1 - right - wrong])
    exactly(model.risk(reject=0.2), wrong + 0.2 * (1 - right - wrong))
    exactly(model.risk(reject=0.5), norm.sf(1))
    assert model.risk(reject=0) == 0
    assert model.decide([1, 0, 0], reject=0.5) == 0  # a tie is not rejected


@pytest.mark.parametrize(
    ("K", "loss", "reject", "exact"),
    [
        (2, [[0, 1], [4, 0]], 0.3, True),
        (2, [[1, 0], [0, 2]], None, True),
        (2, [[0, 1], [0, 1]], 2, True),
        (2, [[-1, 3], [2, 0.5]], 0.8, True),
        (3, [[0, 1, 1], [5, 0, 5], [2, 2, 1]], None, True),
        (3, [[0, 1, 4], [1, 0, 1], [4, 1, 0]], None, False),
        (3, None, 0.1, False),
        (3, None, 0.7, True),
    ],
)
def test_decisions_and_their_probabilities(make_model, K, loss, reject, exact):
    model = make_model(5, K, apart=1)
    costs = np.column_stack([loss or 1 - np.eye(K), np.full(K, reject or 99)])
    X, _ = model.sample(500, seed=1)
    assert_array_equal(
        model.decide(X, loss, reject) % (K + 1), (model.posterior(X) @ costs).argmin(1)
    )
    shares = sampled(model, lambda X: model.decide(X, loss, reject))
    assert_allclose(model.decision_probabilities(loss, reject), shares, atol=0.007)
    risk = model.risk(loss, reject)
    assert risk == pytest.approx(model.priors @ (shares * costs).sum(axis=1), abs=0.01)
    assert (type(risk) is float) == exact


def test_roc_in_closed_form():
    false, true = GaussianBayes([[0, 0], [0, 1.5]], 1, [0, 1]).roc()
    assert (false[0], false[-1], len(false)) == (0, 1, 101)
    exactly(true, norm.cdf(norm.ppf(false) + 1.5))
    rings = GaussianBayes([[1, 1]] * 2, [EYE, 3 * EYE])
    false, true = rings.roc(30)
    exactly(true, false ** (1 / 3))
    exactly(rings.auc(), 3 / 4)
    same = GaussianBayes([1, 1], 2)
    assert same.auc() == 0.5
    assert_array_equal(*same.roc())


@settings(max_examples=10)
@given(seed=seeds, d=st.integers(1, 4))
def test_bounds_and_roc_are_consistent(make_model, seed, d):
    model = make_model(seed, 2, d)
    assert model.bayes_error() <= model.chernoff_bound() <= model.bhattacharyya_bound()
    false, true = model.roc()
    assert np.trapezoid(true, false) == pytest.approx(model.auc(), abs=1e-3)
    point = model.confusion()[:, 1]
    assert np.interp(point[0], false, true) == pytest.approx(point[1], abs=5e-3)


def test_bounds_at_the_ends():
    model = GaussianBayes([0, 0.1], 1, [0.1, 0.9])
    exactly([model.chernoff_bound(s) for s in (0, 1, None)], [0.9, 0.1, 0.1])
    assert model.replace(priors=[0, 1]).chernoff_bound() == 0
    assert model.replace(priors=[0, 1]).bhattacharyya_bound() == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.risk([[0, 1]]), "2×2 matrix"),
        (lambda m: m.decide(0, reject=-1), "reject must be"),
        (lambda m: m.chernoff_bound(1.5), "s must be"),
        (lambda m: m.roc(1), "3 or more"),
        (lambda m: m.error([0, 1]), "truth must be"),
        (lambda m: GaussianBayes([0, 1, 2], 1).auc(), "for two classes"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(GaussianBayes([0, 1], 1))
