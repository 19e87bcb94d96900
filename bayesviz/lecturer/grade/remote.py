"""Stand-ins, in the judge, for a student's functions and objects, which stay in their kernel.

A stand-in never compares itself with a value of the test's, since the student would decide the
result. For the same reason it has methods only where the master's own solution is such an object.
"""

import base64
import builtins
import copy
import inspect
import io
import operator
import pickle
import sys
from collections.abc import Callable, Mapping
from functools import partialmethod
from typing import Any

from ...course.homework._run.process import Message, Pipes
from ...course.homework._run.wire import Node, encode
from .rebuild import rebuild

ASSIGNMENT = "__assignment__"  # the module of what the tests define
Twin = Callable[[], Any]  # works out what the master's solution has in the same place
_LONGEST_NAME = 60
_LIBRARIES = ("sklearn.", "scipy.", "matplotlib.", "bayesviz.", "pandas.", "numpy.random.")


class Kernel:
    """A student's kernel, which the judge reaches through the grader."""

    def __init__(self, pipes: Pipes, solution: Callable[[], Mapping[str, Any]]) -> None:
        self._pipes, self.solution = pipes, solution
        self._lent: list[Any] = []

    def ask(self, *request: Any) -> Message:
        """The reply. On the way, the student's code may call what the test passed to it."""
        while True:
            self._pipes.write({"ask": request})
            reply = self._pipes.read()[0]
            if "lent" not in reply:
                return dict(reply)
            outcome: tuple[Exception | None, Any]
            try:
                outcome = None, self._use_lent(*reply["lent"])
            except Exception as error:
                outcome = _builtin([kind.__name__ for kind in type(error).__mro__])(), None
            request = "resume", self._pickled(outcome)

    def value(self, nodes: list[Node], twin: Twin) -> Any:
        def stand_in(kind: str, about: dict[str, Any]) -> Any:
            remote = Remote(self, int(about["number"]), about["classes"], twin)
            return (
                (lambda *given, **named: remote(*given, **named)) if kind == "function" else remote
            )

        return rebuild(nodes, stand_in)

    def use(self, operation: str, twin: Twin, *arguments: Any, **options: Any) -> Any:
        reply = self.ask("use", operation, self._pickled((arguments, options)))
        if "error" in reply:
            name, kind = str(reply["kinds"][0]), _builtin(reply["kinds"])
            if name != kind.__name__:  # a class of the student's, or of a library's
                kind = type(name[:_LONGEST_NAME], (kind,), {})
            raise kind(str(reply["text"]))
        return self.value(reply["value"], twin)

    def _use_lent(self, number: int, operation: str, nodes: list[Node]) -> Any:
        lent, arguments = self._lent[number], self.value(nodes, lambda: None)
        if operation == "call":
            return lent(*arguments[0], **arguments[1])
        if type(name := arguments[0]) is not str or name.startswith("_"):
            raise AttributeError
        return getattr(lent, name)

    def _pickled(self, value: Any) -> str:
        kernel = self

        class Pickler(pickle.Pickler):
            def persistent_id(self, thing: Any) -> tuple[str, Any] | None:
                return kernel._reference(thing)

        Pickler(buffer := io.BytesIO()).dump(value)
        return base64.b64encode(buffer.getvalue()).decode()

    def _reference(self, thing: Any) -> tuple[str, Any] | None:
        """How the kernel knows something that is not to be copied. No test's code is sent."""
        if type(thing) is Remote:
            return "kept", thing._number
        kind = thing if isinstance(thing, type) else type(thing)
        if kind.__module__ == ASSIGNMENT and kind.__name__ in self.solution():
            return ("provided", kind.__name__) if thing is kind else None
        is_code = inspect.isfunction(thing) or inspect.ismethod(thing)
        is_local = is_code and ("<" in thing.__qualname__ or thing.__module__ in (None, ASSIGNMENT))
        if is_local or kind.__module__ == ASSIGNMENT:
            self._lent.append(thing)
            return "lent", len(self._lent) - 1
        return None


def _builtin(names: list[str]) -> type[Exception]:
    """The first of these classes that Python has, so that a test can expect a ValueError."""
    kinds = (getattr(builtins, str(name), None) for name in names)
    usable = (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Exception))
    return next((k for k in usable if not issubclass(k, UnicodeError | ExceptionGroup)), Exception)


class Remote:
    """Each thing that a test does with it is done in the student's kernel."""

    __array_ufunc__ = None  # `array @ remote` is ours to answer

    def __init__(self, kernel: Kernel, number: int, classes: list[list[str]], twin: Twin) -> None:
        self._kernel, self._number, self._classes, self._twin = kernel, number, classes, twin

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        def twin() -> Any:
            return self._twin()(*copy.deepcopy(arguments), **options)

        return self._kernel.use("call", twin, self, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if (name.startswith("__") and name != "__name__") or not self._should_be_an_object():
            raise AttributeError(name)
        return self._kernel.use("getattr", lambda: getattr(self._twin(), name), self, name)

    def _should_be_an_object(self) -> bool:
        objects: list[Any] = []
        try:
            encode(self._twin(), objects)
        except Exception:  # the solution has nothing in this place, so it says nothing
            return True
        return bool(objects)

    def _converted(self, operation: str, *arguments: Any) -> Any:
        function = getattr(operator, operation, None) or getattr(builtins, operation)
        return self._kernel.use(
            operation, lambda: function(self._twin(), *arguments), self, *arguments
        )

    def _combined(self, operation: str, *others: Any, reflected: bool = False) -> Any:
        if not self._should_be_an_object():
            return NotImplemented
        operands = (*others, self) if reflected else (self, *others)
        return self._kernel.use(operation, self._twin, *operands)

    def _compared(self, operation: str, other: Any) -> Any:
        return self._combined(operation, other) if type(other) is Remote else NotImplemented

    __len__, __getitem__ = partialmethod(_converted, "len"), partialmethod(_converted, "getitem")
    __next__ = partialmethod(_converted, "next")
    __str__, __repr__ = partialmethod(_converted, "str"), partialmethod(_converted, "repr")
    __float__, __neg__ = partialmethod(_converted, "float"), partialmethod(_combined, "neg")
    __add__, __sub__ = partialmethod(_combined, "add"), partialmethod(_combined, "sub")
    __mul__, __rmul__ = (
        partialmethod(_combined, "mul"),
        partialmethod(_combined, "mul", reflected=True),
    )
    __truediv__, __pow__ = partialmethod(_combined, "truediv"), partialmethod(_combined, "pow")
    __matmul__ = partialmethod(_combined, "matmul")
    __rmatmul__ = partialmethod(_combined, "matmul", reflected=True)
    __eq__, __lt__ = partialmethod(_compared, "eq"), partialmethod(_compared, "lt")

    def __iter__(self) -> Any:
        """The items come one at a time, since a generator may have no end."""
        items = self._converted("iter")
        while True:
            try:
                yield next(items)
            except StopIteration:
                return

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self._kernel.use("array", lambda: None, self, dtype)

    def __bool__(self) -> bool:
        return True

    def __hash__(self) -> int:
        return self._number

    def __deepcopy__(self, memo: Any) -> "Remote":
        return self

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """The nearest class that the judge has too, so that `isinstance` works."""
        for module, name in self._classes:
            if str(module).startswith(_LIBRARIES) and module in sys.modules:
                found = vars(sys.modules[module]).get(name)
                if isinstance(found, type):
                    return found
        return Remote
