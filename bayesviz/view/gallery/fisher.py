"""Pictures of Fisher scores, and of the geometry of the normal family."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.naive.families import Normal

from ..model_scene import draw
from ..scene import Row, Scene

_STEP = 0.2  # the Fisher length from an ellipse's centre to its edge


def _normals(points: ArrayLike) -> NDArray:
    points = np.asarray(points, dtype=float)
    if points.shape[1:] != (2,) or not (np.isfinite(points).all() and (points[:, 1] > 0).all()):
        raise ValueError("Give each normal as (mean, sd), both finite and the sd positive.")
    return points


def fisher_distance(start: ArrayLike, end: ArrayLike) -> float:
    """The length of the shortest path between two normals, each given as (μ, σ).

    >>> round(fisher_distance((0, 1), (0, 2)), 4)  # √2 ln 2
    0.9803
    """
    (mu_a, sigma_a), (mu_b, sigma_b) = _normals([start, end])  # type: ignore[arg-type]
    chord = np.hypot((mu_b - mu_a) / np.sqrt(2), sigma_b - sigma_a)
    return float(2 * np.sqrt(2) * np.arcsinh(chord / (2 * np.sqrt(sigma_a * sigma_b))))


def geodesic(start: ArrayLike, end: ArrayLike, t: ArrayLike) -> NDArray:
    """The points (μ, σ) at the fractions t of the shortest path between two normals.

    >>> geodesic((0, 1), (0, 4), [0, 0.5, 1]).round(6).tolist()
    [[0.0, 1.0], [0.0, 2.0], [0.0, 4.0]]
    """
    mu, sigma = _normals([start, end]).T  # type: ignore[arg-type]
    angle = fisher_distance(start, end) / np.sqrt(2)
    t = np.asarray(t, dtype=float)
    shares = np.stack([1 - t, t], axis=-1)
    # Along a geodesic, 1/σ and μ/σ are blends of their end values, with these weights.
    weights = np.sinh(angle * shares) / np.sinh(angle) if angle else shares
    spread = 1 / (weights @ (1 / sigma))
    return np.stack([spread * (weights @ (mu / sigma)), spread], axis=-1)


def path_length(points: ArrayLike) -> float:
    """The sum of ds = √(dμ² + 2 dσ²) / σ over the short steps between points (μ, σ).

    >>> round(path_length(np.linspace((0, 2), (1, 2), 50)), 6)
    0.5
    """
    points = _normals(points)
    d_mu, d_sigma = np.diff(points, axis=0).T
    sigma = (points[1:, 1] + points[:-1, 1]) / 2
    return float(np.sum(np.sqrt(d_mu**2 + 2 * d_sigma**2) / sigma))


def bills_and_scores(bills: Mapping[str, ArrayLike], mu: float, sigma: float) -> Row:
    """Each species' bill lengths in mm under one normal density, beside their scores.

    >>> data, scores = bills_and_scores({"Adelie": [38], "Chinstrap": [50]}, mu=44, sigma=6)
    >>> scores.notes
    ['Average score: (0.00, 0.00)']
    """
    family = Normal(mu, sigma)
    grid = np.linspace(25, 62, 112)
    data = Scene(
        (25, 62),
        (-0.025, 0.1),
        xlabel="bill length x (mm)",
        ylabel="density (per mm)",
        title="Data",
        yticks={level: f"{level:g}" for level in (0, 0.04, 0.08)},
        alt="A normal density above a row of bill lengths for each species",
    )
    data.curve(grid, np.exp(family.log_density(grid)), label="p(x | θ)")
    scores = Scene(
        (-0.8, 1.1),
        (-0.6, 4.4),
        xlabel="score in μ (per mm)",
        ylabel="score in σ (per mm)",
        title="Scores",
        alt="The scores of the same bills, which all lie on one parabola, and their average",
    )
    scores.line((0, 0), (1, 0)).line((0, 0), (0, 1))
    for look, (name, lengths) in enumerate(bills.items()):
        data.points(lengths, -0.008 * (look + 1), color=look, label=name, opacity=0.5)
        scores.points(family.score(lengths), color=look, label=name, opacity=0.5)
    everyone = np.concatenate([np.ravel(lengths) for lengths in bills.values()])
    average = family.score(everyone).mean(axis=0)
    scores.points(average, color="accent", size=6, opacity=1, label="average")
    data.note(f"Average of ln p(x | θ): {family.log_density(everyone).mean():.3f}")
    return data | scores.note("Average score: ({:z.2f}, {:z.2f})".format(*average))


def half_plane(gap: float, sigma_a: float, sigma_b: float, t: float) -> Row:
    """Fisher ellipses and the geodesic between normals A and B, beside the density on the way.

    The means are `gap` apart, and t is the fraction of the way from A to B.

    >>> plane, densities = half_plane(gap=4, sigma_a=1, sigma_b=1, t=0.5)
    >>> plane.notes
    ['Length: geodesic 3.24, straight 4.00']
    """
    a, b = (-gap / 2, sigma_a), (gap / 2, sigma_b)
    plane = Scene(
        (-3.2, 3.2),
        (0, 4.8),
        xlabel="μ",
        ylabel="σ",
        title="Each point is a normal",
        alt="Ellipses that grow with σ, and an arched shortest path between two normals A and B",
    )
    for sigma in (0.4, 1, 1.7, 2.55, 3.6):
        shape = np.linalg.inv(Normal(0, sigma).information())
        for mu in (-2.4, -0.8, 0.8, 2.4):
            plane.ellipse((mu, sigma), shape, _STEP, color="muted", width=1, label=f"ds = {_STEP}")
    straight, here = np.linspace(a, b, 200), geodesic(a, b, t)
    plane.curve([a, b], dash=True, width=1.25, label="straight")
    plane.curve(geodesic(a, b, np.linspace(0, 1, 61)), color="accent", label="geodesic")
    plane.note(
        f"Length: geodesic {fisher_distance(a, b):.2f}, straight {path_length(straight):.2f}"
    )
    densities = Scene(
        (-7, 7),
        (0, 0.85),
        xlabel="x",
        ylabel="density",
        title="The same three normals",
        alt="The densities of A and B, and of the normal at fraction t of the geodesic",
    )
    grid = np.linspace(-7, 7, 141)
    for point, name, look in ((a, "A", 0), (b, "B", 1), (here, "at t", "accent")):
        plane.points(point, color=look, size=5, opacity=1, label=name)
        density = np.exp(Normal(*point).log_density(grid))
        densities.curve(grid, density, color=look, label=name)
    return plane | densities.note("At t: μ = {:z.2f}, σ = {:.2f}".format(*here))


def naive_rule(truth: GaussianBayes, matrix: ArrayLike) -> GaussianBayes:
    """Gaussian naive Bayes on the features `matrix @ x`, as a model of x again.

    >>> truth = GaussianBayes([[0, 0], [2, 0]], [[1, 0.8], [0.8, 1]])
    >>> round(naive_rule(truth, np.eye(2)).error(truth), 4)  # Φ(−1)
    0.1587
    """
    mapped = truth.transformed(matrix)
    naive = mapped.replace(covariances=mapped.covariances * np.eye(mapped.dimension))
    return naive.transformed(np.linalg.inv(np.asarray(matrix, dtype=float)))


def naive_on_features(truth: GaussianBayes, matrix: ArrayLike) -> Row:
    """A 2-D model with the boundary of `naive_rule`, beside its classes in the new features.

    >>> truth = GaussianBayes([[-1, 0], [1, 0]], [[1, 0.8], [0.8, 1]])
    >>> naive_on_features(truth, np.eye(2))[0].notes
    ['Error: naive Bayes 15.9%, Bayes rule 4.8%']
    """
    naive, mapped = naive_rule(truth, matrix), truth.transformed(matrix)
    # Naive Bayes ignores each feature's unit, so choose units that keep the picture one size.
    mapped = mapped.transformed(np.diag(mapped.covariances[0].diagonal() ** -0.5))
    before = draw(
        truth,
        radii=[2],
        xlim=(-4, 4),
        ylim=(-3, 3),
        title="Original features",
        alt="Two tilted classes, with the Bayes boundary and the naive Bayes boundary",
    )
    before.boundary(naive, label="naive Bayes")
    before.note(
        f"Error: naive Bayes {naive.error(truth):.1%}, Bayes rule {truth.bayes_error():.1%}"
    )
    after = Scene(
        (-5.6, 5.6),
        (-4.2, 4.2),
        xlabel="new feature 1 (standard deviations)",
        ylabel="new feature 2 (standard deviations)",
        title="What naive Bayes is given",
        alt="The same classes in the new features, and the shapes that naive Bayes assumes",
    )
    for look, (mean, covariance) in enumerate(zip(mapped.means, mapped.covariances, strict=True)):
        after.ellipse(mean, covariance, 2, color=look)
        upright = np.diag(covariance.diagonal())
        after.ellipse(mean, upright, 2, color="accent", dash=True, width=1.25, label="naive Bayes")
    (first, both), (_, second) = mapped.covariances[0]
    return before | after.note(f"Correlation within a class: {both / np.sqrt(first * second):z.2f}")
