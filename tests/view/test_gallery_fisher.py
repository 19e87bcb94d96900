"""The numbers behind lesson 09's pictures, against answers found another way."""

from itertools import product

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.stats import norm

import bayesviz as bv
from bayesviz.view.gallery import fisher


@pytest.mark.parametrize("velocity", [(2, 1), (0, -1), (-3, 0), (1e-7, 1), (0, 0)])
def test_geodesics_solve_the_geodesic_equation(velocity):
    def motion(_, state):
        _, sigma, d_mu, d_sigma = state
        return d_mu, d_sigma, 2 * d_mu * d_sigma / sigma, (d_sigma**2 - d_mu**2 / 2) / sigma

    t = np.linspace(0, 1, 9)
    path = solve_ivp(motion, (0, 1), [1, 0.8, *velocity], t_eval=t, rtol=1e-11, atol=1e-13).y[:2].T
    speed = np.sqrt(velocity[0] ** 2 + 2 * velocity[1] ** 2) / 0.8
    np.testing.assert_allclose(fisher.geodesic(path[0], path[-1], t), path, rtol=1e-7)
    assert fisher.fisher_distance(path[0], path[-1]) == pytest.approx(speed, rel=1e-7)
    steps = fisher.geodesic(path[0], path[-1], np.linspace(0, 1, 2000))
    assert fisher.path_length(steps) == pytest.approx(speed, rel=1e-5, abs=1e-10)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_distance_is_free_of_unit_and_origin(unit):
    moved = fisher.fisher_distance((5 * unit, unit), (7 * unit, 3 * unit))
    assert moved == pytest.approx(fisher.fisher_distance((0, 1), (2, 3)))


@pytest.mark.parametrize("point", [(0, 0), (0, -1), (np.nan, 1)])
def test_a_point_off_the_half_plane_is_refused(point):
    with pytest.raises(ValueError, match="sd positive"):
        fisher.fisher_distance((0, 1), point)


@pytest.mark.parametrize("rho", [-0.8, 0.3, 0.8])
def test_naive_bayes_is_optimal_on_whitened_features_but_not_on_raw_ones(rho):
    within, gap = np.array([[1, rho], [rho, 1]]), np.array([2, 0.5])
    truth = bv.GaussianBayes([-gap / 2, gap / 2], within)
    whitened = fisher.naive_rule(truth, np.linalg.inv(np.linalg.cholesky(within)))
    best = norm.cdf(-np.sqrt(gap @ np.linalg.solve(within, gap)) / 2)
    nearest_mean = norm.cdf(-(gap @ gap) / (2 * np.sqrt(gap @ within @ gap)))
    assert whitened.error(truth) == pytest.approx(best)
    assert fisher.naive_rule(truth, np.eye(2)).error(truth) == pytest.approx(nearest_mean)


def test_the_average_score_vanishes_at_the_maximum_likelihood_estimates():
    bills = {"short": [36, 39, 41], "long": [48, 52]}
    mu, sigma = norm.fit([36, 39, 41, 48, 52])
    assert fisher.bills_and_scores(bills, mu, sigma)[1].notes == ["Average score: (0.00, 0.00)"]
    # With μ lower by σ, z has mean 1 and mean square 2, so both scores average 1/σ.
    expected = f"Average score: ({1 / sigma:.2f}, {1 / sigma:.2f})"
    assert fisher.bills_and_scores(bills, mu - sigma, sigma)[1].notes == [expected]


def test_the_half_plane_draws_at_every_limit():
    limits = {"gap": (0, 6), "sigma_a": (0.5, 3), "sigma_b": (0.5, 3), "t": (0, 1)}
    figure = bv.live(fisher.half_plane, **{n: bv.Slider(1.0, *ends) for n, ends in limits.items()})
    for values in product(*limits.values()):
        for name, value in zip(limits, values, strict=True):
            figure.controls[name].value = value
        assert figure.error == ""
