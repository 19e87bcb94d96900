"""A formula is a tree, kept in the order in which its author wrote it.

sympy sorts and simplifies as it builds, and a textbook doesn't. So we keep a tree of our own, in
which each node has an operation, its parts, and a kind: scalar, vector, row, matrix or relation.

>>> from bayesviz.symbolic import vector
>>> x, w = vector("x w")
>>> formula = w.T * x
>>> formula.op, formula.kind, [(part.op, part.kind) for part in formula.parts]
('multiply', 'scalar', [('transpose', 'row'), ('symbol', 'vector')])

Building a node checks that its parts fit, so a missing .T is an error as soon as it is written.
Nothing here works out a value: that is for `_evaluate`.

    tree                   the nodes, and what is known of a symbol
    written_out            the sympy symbols that a symbol is written out in
    shapes                 whether parts fit, and the size that a plain I or 0 takes
    algebra, functions     build nodes: the operators; ln, det and the like
    reading                build them from numbers, arrays and sympy's expressions
    stand_ins              what sympy holds in place of a vector or matrix of any size
    plain_text, printer    a tree as plain text, and as LaTeX
    lettering, alignment   names and words in LaTeX; long lines broken to fit the page
    remedies               one line for an error that comes of misusing a formula
"""
