"""The lines of text under the explorer's picture."""

import numpy as np
from numpy.typing import NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian.error import quick_error

from .model_scene import class_names

MOST_NAMED = 3  # boundaries or posteriors; more would push the figure off a small screen


def boundary_lines(model: GaussianBayes, selected: int) -> list[str]:
    """Each pair's kind and equation; with many classes, the selected one's nearest rivals only."""
    names, count = class_names(model), model.n_classes
    pairs = [(i, j) for i in range(count) for j in range(i + 1, count)]
    if len(pairs) > MOST_NAMED:
        scores = model.discriminants(model.means[[selected]])[0]
        rivals = [k for k in np.argsort(-scores, kind="stable").tolist() if k != selected]
        pairs = [(selected, k) for k in rivals[:2]]
    lines = []
    for i, j in pairs:
        quadric = model.boundary(i, j)
        subject = "Boundary" if count == 2 else f"{names[i]} | {names[j]}"
        if quadric.kind == "empty":
            lines.append(
                f"{subject}: empty, as {names[i if quadric.constant > 0 else j]} always wins"
            )
        elif model.dimension == 1 and len(quadric.roots):
            roots = " and ".join(f"{root:.4g}" for root in quadric.roots).replace("-", "−")
            lines.append(f"{subject}: {quadric.kind}, {quadric}, at {roots}")
        else:
            lines.append(f"{subject}: {quadric.kind}, {quadric}")
    return lines


def posterior_line(model: GaussianBayes, probe: NDArray) -> str:
    posterior, names = model.posterior(probe[None])[0], class_names(model)
    shown = np.sort(np.argsort(-posterior, kind="stable")[:MOST_NAMED])
    parts = [f"{names[k]} {posterior[k]:.3f}" for k in shown]
    if model.n_classes > MOST_NAMED:
        parts.append(f"others {np.delete(posterior, shown).sum():.3f}")
    where = ", ".join(f"{x:.4g}" for x in probe).replace("-", "−")
    return f"Posteriors at the probe ({where}): {', '.join(parts)}"


def error_line(model: GaussianBayes) -> str:
    return f"Bayes error: {100 * quick_error(model):#.3g}%"
