"""Decide whether one line follows from another: look for a proof, and for a counter-example.

A proof makes the step "proved", and a counter-example makes it wrong. With neither, it is "tested".

>>> from bayesviz.symbolic import StepError, derive, norm, scalar, sqrt, vector
>>> x, t = vector("x"), scalar("t")
>>> str(derive(norm(x) ** 2, x.T * x).verdicts[0])
'proved for every d'
>>> try:
...     derive(sqrt(t**2), t)
... except StepError as error:
...     print(error.status)
wrong

Start with `claims`, for lines that are formulas, or `solutions`, for equations and inequalities.

    What is asked          given, setting; the answer is a verdict
    Where it is tried      sizes chooses each case, which has many a point
    Counter-examples       comparison and disagreement, with search for thin covariances
    Where a line is meant  domain for roots and logarithms, inverses for matrices
    Proofs                 claim_proof and solution_proof keep matrices as letters, or write them
                           out, after factors; scalars go to prover, which uses signs and rational
    Answers                decimals finds the constants that were rounded
"""
