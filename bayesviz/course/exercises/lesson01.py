"""The checks for lesson 01, the normal distribution."""

import numpy as np

from bayesviz.symbolic import d, pi

from . import Choice, Formula, Function, Numbers

PIXELS = 8 * 8
FALLING, RISING = np.outer([1, -1], [1, -1]) / 2, np.outer([1, 1], [1, 1]) / 2  # each is uuᵀ

EXERCISES = {
    "1.1": Numbers(
        PIXELS + PIXELS * (PIXELS + 1) // 2,
        hint="Count the means, then the entries of Σ on and below its diagonal.",
        mistakes=[
            (PIXELS + PIXELS**2, "That counts each covariance twice: Σ is symmetric."),
            (PIXELS * (PIXELS + 1) // 2, "That leaves out the means, or the variances."),
            (2 * PIXELS, "That leaves out the covariances."),
            (8 + 8 * 9 // 2, "That takes d = 8, but every pixel is a feature."),
        ],
    ),
    "1.2": Formula(
        (2 * pi) ** ((d - 1) / 2),
        hint="Divide the function by the true density, whose integral is 1.",
        mistakes=[
            (1, "That holds only for d = 1. Look at the power of 2π."),
            ((2 * pi) ** (d / 2), "That is the right divisor, but the notes do divide by √(2π)."),
            ((2 * pi) ** ((1 - d) / 2), "That is upside down: the notes divide by too little."),
        ],
    ),
    "1.3": Numbers(
        9 * FALLING + RISING,
        hint="Σ = UΛUᵀ, with unit eigenvectors in the columns of U. A half-axis is √λ.",
        mistakes=[
            (3 * FALLING + RISING, "Its eigenvalues are 3 and 1, so its half-axes are √3 and 1."),
            (FALLING + 9 * RISING, "Its long axis is along (1, 1). A covariance can be negative."),
            (2 * (9 * FALLING + RISING), "It is twice too large. Use eigenvectors of length 1."),
            (np.diag([9, 1]), "That is Λ. Now turn it to the given directions."),
        ],
    ),
    "1.4": Function(
        lambda mass: np.sqrt(-2 * np.log(1 - mass)),
        inputs=[(0.95,), (0.5,), (0.1,)],
        hint="Solve 1 − exp(−r²/2) = mass for r.",
        mistakes=[
            (lambda mass: -2 * np.log(1 - mass), "That is r², not r."),
            (lambda mass: np.sqrt(-2 * np.log(mass)), "That leaves the share outside the ellipse."),
        ],
    ),
    "1.5": Choice(
        ["b", "d"],
        options="abcd",
        also=["bd", "db", "b d", "d b"],
        hint="For each case, ask whether the pair is jointly normal, and whether Σ is diagonal.",
        mistakes=[
            (["a", "b", "d"], "In (a), each is normal, but they need not be jointly normal."),
            (["b", "c", "d"], "In (c), equal variances say nothing about the correlation."),
            (["d"], "One is missing. Did section 6 need the variances to be equal?"),
            (["b"], "One is missing. What is UΛUᵀ when Λ is a multiple of I?"),
        ],
    ),
}
