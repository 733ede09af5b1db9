"""One encrypted value. Each of its operators is a one-line program with Python's meaning."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any, Callable, NoReturn, Union

from ._errors import WrongKeyError
from ._evaluator import Evaluator, Handle, own, text_from
from ._native import ffi, lib
from ._plain import Plain
from ._stored import Stored

Operand = Union["Encrypted", Plain]
Binary = Callable[["Encrypted", Operand], "Encrypted"]

# The `run` of each server whose `with` block we are in, the innermost last.
runners: ContextVar[tuple[Callable[..., Any], ...]] = ContextVar("runners", default=())

# Between whole values the language divides as C does; 1e0 is a real 1.
TRUE_QUOTIENT = "{0} * 1e0 / {1}"
FLOORED_QUOTIENT = f"floor({TRUE_QUOTIENT})"
FLOORED_REMAINDER = "r = {0} % {1}; ({1} < 0 ? r > 0 : r < 0) ? r + {1} : r"


def new_int() -> Handle:
    return own(lib.he_int_new(), lib.he_int_free)


def _apply(pattern: str, *operands: Operand) -> Encrypted:
    if not runners.get():
        raise WrongKeyError("operators need a server: use them inside `with server:`")
    # An operand that is given twice has one name, so that a square is known from a product.
    first: dict[int, str] = {}
    names = [first.setdefault(id(x), name) for x, name in zip(operands, "abc")]
    result: Encrypted = runners.get()[-1](pattern.format(*names), dict(zip(names, operands)))
    return result


def _is_condition(x: Operand) -> bool:
    if isinstance(x, Encrypted):
        return x.type in ("bool", "u1", "0..0", "1..1")
    return isinstance(x, bool)


def _operator(pattern: str) -> Binary:
    return lambda self, other: _apply(pattern, self, other)


def _operators(pattern: str, on_conditions: str | None = None) -> tuple[Binary, Binary]:
    """An operator and its reflection."""

    def apply(left: Operand, right: Operand) -> Encrypted:
        if on_conditions and _is_condition(left) and _is_condition(right):
            return _apply(on_conditions, left, right)
        return _apply(pattern, left, right)

    return apply, lambda self, other: apply(other, self)


class Encrypted(Stored):
    """An encrypted number, bool, category, date or duration."""

    _c_name = "he_int"
    __array_ufunc__ = None  # so that numpy's numbers use the reflected operators

    @classmethod
    def _import(cls, ev: Evaluator, data: bytes) -> Handle:
        handle = new_int()
        ev.call(lib.he_int_import, handle, ffi.from_buffer(data), len(data))
        return handle

    @property
    def type(self) -> str:
        """Its public type, such as "i8"."""
        return text_from(lib.he_int_type(self._handle))

    def __repr__(self) -> str:
        return f"<libhe.Encrypted {self.type}>"

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an encrypted value cannot steer Python, since the server cannot read it: "
            "write libhe.where(condition, x, y) for `if`, and &, | and ~ for and, or and not"
        )

    __add__, __radd__ = _operators("{0} + {1}")
    __sub__, __rsub__ = _operators("{0} - {1}")
    __mul__, __rmul__ = _operators("{0} * {1}")
    __truediv__, __rtruediv__ = _operators(TRUE_QUOTIENT)
    __floordiv__, __rfloordiv__ = _operators(FLOORED_QUOTIENT)
    __mod__, __rmod__ = _operators(FLOORED_REMAINDER)
    __pow__, __rpow__ = _operators("{0} ** {1}")
    __lshift__, __rlshift__ = _operators("{0} << {1}")
    __rshift__, __rrshift__ = _operators("{0} >> {1}")
    __and__, __rand__ = _operators("{0} & {1}", "{0} && {1}")
    __or__, __ror__ = _operators("{0} | {1}", "{0} || {1}")
    __xor__, __rxor__ = _operators("xor({0}, {1})")
    __lt__ = _operator("{0} < {1}")
    __le__ = _operator("{0} <= {1}")
    __gt__ = _operator("{0} > {1}")
    __ge__ = _operator("{0} >= {1}")

    def __eq__(self, other: Operand) -> Encrypted:  # type: ignore[override]
        return _apply("{0} == {1}", self, other)

    def __ne__(self, other: Operand) -> Encrypted:  # type: ignore[override]
        return _apply("{0} != {1}", self, other)

    def __divmod__(self, other: Operand) -> tuple[Encrypted, Encrypted]:
        return self // other, self % other

    def __neg__(self) -> Encrypted:
        return _apply("-{0}", self)

    def __pos__(self) -> Encrypted:
        return self

    def __abs__(self) -> Encrypted:
        return _apply("abs({0})", self)

    def __invert__(self) -> Encrypted:
        return _apply("!{0}" if _is_condition(self) else "~{0}", self)

    def __floor__(self) -> Encrypted:
        return _apply("floor({0})", self)

    def __ceil__(self) -> Encrypted:
        return _apply("ceil({0})", self)

    def __trunc__(self) -> Encrypted:
        return _apply("trunc({0})", self)

    def __round__(self, places: int | None = None) -> Encrypted:
        """A half goes away from zero, as everywhere in libhe."""
        if places is None:
            return _apply("round({0})", self)
        return _apply("round({0}, {1})", self, places)


def where(condition: Operand, if_true: Operand, if_false: Operand | None = None) -> Encrypted:
    """Chooses under encryption. With no `if_false`, the other choice is missing."""
    if if_false is None:
        return _apply("{1} where {0}", condition, if_true)
    return _apply("{0} ? {1} : {2}", condition, if_true, if_false)
