"""Where formulas meet numpy: numbers in give numbers out, and symbols give a formula.

>>> from bayesviz.symbolic import covariance
>>> np.array([2.0, 4.0]) / ln(np.e**2)
array([1., 2.])
>>> print(np.log(np.linalg.det(covariance("S"))))
ln(det(S))
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from .. import notation
from .._formula.remedies import unsupported
from .._formula.stand_ins import Whole, length
from ..errors import FormulaError
from ..notation import exp, ln
from ..term import Term, as_term, dot
from .arrays import as_floats, is_constant, is_numeric

_ARITHMETIC: dict[Any, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.matmul: operator.matmul,
    np.divide: operator.truediv,
    np.power: operator.pow,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.less: operator.lt,
    np.less_equal: operator.le,
}
_NOTATION: dict[Any, Callable[..., Any]] = _ARITHMETIC | {
    np.negative: operator.neg,
    np.absolute: abs,
    np.fabs: abs,
    np.square: lambda x: x**2,
    np.reciprocal: lambda x: 1 / x,
    np.sqrt: notation.sqrt,
    np.hypot: lambda x, y: notation.sqrt(x**2 + y**2),
    np.exp: exp,
    np.expm1: lambda x: exp(x) - 1,
    np.log: ln,
    np.log1p: lambda x: ln(1 + x),
    np.log2: lambda x: ln(x) / ln(2),
    np.log10: lambda x: ln(x) / ln(10),
    np.logaddexp: lambda x, y: ln(exp(x) + exp(y)),
    np.sin: lambda x: as_term(sp.sin(x)),
    np.cos: lambda x: as_term(sp.cos(x)),
    np.tanh: lambda x: as_term(sp.tanh(x)),
    np.minimum: notation.minimum,
    np.maximum: notation.maximum,
    np.transpose: lambda A: A.T,
    np.dot: dot,
    np.vdot: dot,
    np.inner: lambda x, y: dot(x, y.T),
    np.outer: lambda x, y: x * y.T,
    np.trace: notation.trace,
    np.linalg.inv: lambda A: A**-1,
    np.linalg.solve: lambda A, b: A**-1 * b,
    np.linalg.matrix_power: operator.pow,
    np.linalg.det: notation.det,
    np.linalg.slogdet: lambda A: (notation.det(A) / abs(notation.det(A)), ln(abs(notation.det(A)))),
    np.linalg.norm: length,
    np.linalg.cholesky: notation.cholesky,
}


def call(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """One of numpy's functions, of arguments among which is a formula."""
    is_written = function in _ARITHMETIC and not is_numeric(*arguments)  # np.int64(2) * ln(3)
    if is_written or (function in _NOTATION and not all(map(is_constant, arguments))):
        try:
            return _NOTATION[function](*map(as_term, arguments), **options)
        except FormulaError:
            raise
        except TypeError:  # an option, such as axis, that our notation has no use for
            raise FormulaError(unsupported("numpy")) from None

    def written_out(thing: Any) -> Any:
        if isinstance(thing, list | tuple):
            return type(thing)(map(written_out, thing))
        if not isinstance(thing, Term):
            return thing
        if is_constant(thing):
            return as_floats(thing)
        if isinstance(function, np.ufunc) or isinstance(plain := thing._sympy_(), Whole):
            raise FormulaError(unsupported("numpy"))
        return np.array(plain, dtype=object)

    return function(*written_out(arguments), **{k: written_out(v) for k, v in options.items()})
