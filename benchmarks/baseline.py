"""The usual way to make a live figure: `interact`, and a new matplotlib picture for each move."""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatSlider, interact
from scipy.stats import multivariate_normal

MEANS = [[-1.5, -0.5], [1.5, 0], [0, 1.8]]
COVARIANCES = [[[1, 0.5], [0.5, 0.8]], [[0.6, -0.2], [-0.2, 1.4]], [[1.5, 0], [0, 0.4]]]
TICKS = np.linspace(-5, 5, 200)
GRID = np.stack(np.meshgrid(TICKS, TICKS), axis=-1)
TURN = np.linspace(0, 2 * np.pi, 49)


def regions(prior):
    classes = list(map(multivariate_normal, MEANS, COVARIANCES))
    g = np.stack([c.logpdf(GRID) for c in classes], -1) + np.log([2 * prior, 1 - prior, 1 - prior])
    ax = plt.figure(figsize=(6, 6)).add_subplot(xlim=(-5, 5), ylim=(-5, 5))
    ax.contourf(TICKS, TICKS, g.argmax(-1), np.arange(4) - 0.5, alpha=0.25)
    for k, normal in enumerate(classes):
        ax.contour(TICKS, TICKS, g[..., k] - np.delete(g, k, -1).max(-1), [0], colors="black")
        outline = np.linalg.cholesky(normal.cov) @ [np.cos(TURN), np.sin(TURN)]
        for radius in (1, 2, 3):
            ax.plot(*(normal.mean[:, None] + radius * outline), color=f"C{k}")
    plt.show()


if __name__ == "__main__":
    interact(regions, prior=FloatSlider(0.33, min=0.05, max=0.95, step=0.01))
