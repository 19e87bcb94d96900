"""Work out a formula's value, by walking its tree with a value for each symbol.

A `World` chooses d and gives each symbol its value. A vector or matrix is then a numpy array, so
one walk serves for sympy's symbols, as in a proof, and for mpmath's numbers, as in a test.

>>> from bayesviz.symbolic import vector
>>> from bayesviz.symbolic._evaluate.world import World
>>> x = vector("x")
>>> World(d=2).value(x.T * x)
x_1**2 + x_2**2

There are three grades of value. sympy's are exact, and slow. mpmath's have as many digits as we
ask for, and decide whether two lines differ. Floats are quick, and only suggest where to look.

    arithmetic, world      the walk: symbols and algebra; then sums and calculus
    matrices, integrals    linear algebra on such arrays; the closed forms that we know
    precise                a sympy expression in mpmath's numbers
    rough, floats          a sympy expression, and a tree, in floats at many points at once
    numeric_function       a formula as a function of numpy's arrays
    numerically            our functions, given numpy's arrays
    with_numpy             numpy's functions, given formulas
    with_sympy             what sympy gets when it is given a formula
    budget                 stops work that takes too long
"""
