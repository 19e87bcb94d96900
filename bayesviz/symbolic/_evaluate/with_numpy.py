"""Where formulas meet numpy: numbers in give numbers out, and symbols give a formula.

>>> from bayesviz.symbolic import covariance, ln
>>> np.array([2.0, 4.0]) / ln(np.e**2)
array([1., 2.])
>>> print(np.log(np.linalg.det(covariance("S"))))
ln(det(S))
"""

import operator
from collections.abc import Callable, Collection
from functools import partial, partialmethod
from typing import Any, Self

import numpy as np
import sympy as sp

from .._formula.algebra import Formula, FormulaLike, dot, relation
from .._formula.functions import call, cholesky, det, length, trace
from .._formula.remedies import unsupported
from .._formula.stand_ins import Whole
from ..errors import FormulaError
from .numerically import as_floats, is_constant, is_numeric, on_arrays

Function = Callable[..., Any]  # numpy's, or its counterpart for formulas

_exp, _ln, _sqrt = partial(call, "exp"), partial(call, "ln"), partial(call, "sqrt")
_ARITHMETIC: dict[Function, Function] = {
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
_NOTATION: dict[Function, Function] = _ARITHMETIC | {
    np.negative: operator.neg,
    np.absolute: abs,
    np.fabs: abs,
    np.square: lambda x: x**2,
    np.reciprocal: lambda x: 1 / x,
    np.sqrt: _sqrt,
    np.hypot: lambda x, y: _sqrt(x**2 + y**2),
    np.exp: _exp,
    np.expm1: lambda x: _exp(x) - 1,
    np.log: _ln,
    np.log1p: lambda x: _ln(1 + x),
    np.log2: lambda x: _ln(x) / _ln(x.of(2)),
    np.log10: lambda x: _ln(x) / _ln(x.of(10)),
    np.logaddexp: lambda x, y: _ln(_exp(x) + _exp(y)),
    np.sin: lambda x: x.of(sp.sin(x)),
    np.cos: lambda x: x.of(sp.cos(x)),
    np.tanh: lambda x: x.of(sp.tanh(x)),
    np.minimum: partial(call, "min"),
    np.maximum: partial(call, "max"),
    np.transpose: lambda A: A.T,
    np.dot: dot,
    np.vdot: dot,
    np.inner: lambda x, y: dot(x, y.T),
    np.outer: lambda x, y: x * y.T,
    np.trace: trace,
    np.linalg.inv: lambda A: A**-1,
    np.linalg.solve: lambda A, b: A**-1 * b,
    np.linalg.matrix_power: operator.pow,
    np.linalg.det: det,
    np.linalg.slogdet: lambda A: (det(A) / abs(det(A)), _ln(abs(det(A)))),
    np.linalg.norm: length,
    np.linalg.cholesky: cholesky,
}


class LikeNumpy(Formula):
    """A formula that numpy takes. Beside an array, a constant such as ln 2 is a float."""

    __add__ = on_arrays(operator.add)(Formula.__add__)
    __sub__ = on_arrays(operator.sub)(Formula.__sub__)
    __mul__ = on_arrays(operator.mul)(Formula.__mul__)
    __truediv__ = on_arrays(operator.truediv)(Formula.__truediv__)
    __pow__ = on_arrays(operator.pow)(Formula.__pow__)

    def _compared(self, sign: str, other: FormulaLike) -> Self:
        return NotImplemented if is_numeric(self, other) else relation(self, sign, other)

    __gt__, __ge__ = partialmethod(_compared, ">"), partialmethod(_compared, ">=")
    __lt__, __le__ = partialmethod(_compared, "<"), partialmethod(_compared, "<=")

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: FormulaLike, **options: object
    ) -> object:
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        return self.__array_function__(function, (), inputs, options)

    def __array_function__(
        self,
        function: Function,
        types: Collection[type],
        arguments: tuple[FormulaLike, ...],
        options: dict[str, object],
    ) -> object:
        """One of numpy's functions, of arguments among which is a formula."""
        is_written = function in _ARITHMETIC and not is_numeric(*arguments)  # np.int64(2) * ln(3)
        if is_written or (function in _NOTATION and not all(map(is_constant, arguments))):
            try:
                return _NOTATION[function](*map(self.of, arguments), **options)
            except FormulaError:
                raise
            except TypeError:  # an option, such as axis, that our notation has no use for
                raise FormulaError(unsupported("numpy")) from None
        arrays = [_written_out(argument, function) for argument in arguments]
        return function(*arrays, **{k: _written_out(v, function) for k, v in options.items()})


def _written_out(thing: object, function: Function) -> object:
    """An argument for a function that our notation lacks, with each formula as an array."""
    if isinstance(thing, list | tuple):
        return type(thing)(_written_out(part, function) for part in thing)
    if not isinstance(thing, Formula):
        return thing
    if is_constant(thing):
        return as_floats(thing)
    if isinstance(function, np.ufunc) or isinstance(plain := thing._sympy_(), Whole):
        raise FormulaError(unsupported("numpy"))
    return np.array(plain, dtype=object)
