"""Plain columns, as the arrays that the library reads."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

from ._errors import ArgumentError
from ._evaluator import c_text
from ._native import ffi, lib
from ._plain import builtin, text_of


@dataclass
class Array:
    element: int
    values: Any
    missing: Any = ffi.NULL
    texts: object = None  # what the values point to


def column_of(frame: Any, header: object) -> Any:
    try:
        column = frame[header]
    except KeyError:
        known = ", ".join(map(repr, frame))
        raise ArgumentError(f"there is no column {header!r}, only {known}") from None
    is_ordered = isinstance(column, Iterable) and not isinstance(column, (str, bytes, Mapping, Set))
    if not is_ordered or getattr(column, "ndim", 1) != 1:
        raise TypeError(f"{header!r} is a {type(column).__name__}, and not one column of values")
    return column


def _is_series(column: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(column, pandas.Series)


def _numbers(column: Any) -> tuple[Any, Any] | None:
    """Numpy's arrays of the values and of which are missing, if it holds machine numbers."""
    numpy = sys.modules.get("numpy")
    dtype = getattr(column, "dtype", None)
    dtype = getattr(dtype, "numpy_dtype", dtype)
    if not numpy or not isinstance(dtype, numpy.dtype) or dtype.kind not in "iuf":
        return None
    if not _is_series(column):
        return numpy.ma.getdata(column), numpy.ma.getmaskarray(column)
    return column.fillna(0).to_numpy(dtype), column.isna().to_numpy()


def _cells(column: Any) -> Iterable[object]:
    numpy = sys.modules.get("numpy")
    if numbers := _numbers(column):
        values, missing = numbers
    elif numpy and isinstance(column, numpy.ma.MaskedArray):
        values, missing = column.data, numpy.ma.getmaskarray(column)
    else:
        return iter(column.tolist() if _is_series(column) else column)
    # A list is quicker to walk, but would give a float32 more digits and make a number of a time.
    cells = values.tolist() if values.dtype.kind in "iu" or values.dtype == "float64" else values
    return (None if absent else cell for cell, absent in zip(cells, missing.tolist()))


def texts_of(column: Any, kind: int) -> Array:
    @functools.lru_cache(maxsize=None, typed=True)
    def pointer(cell: object) -> Any:
        value = builtin(cell)
        return c_text(None if value is None else text_of(value, kind))

    if _is_series(column) and column.dtype.kind in "mM":
        # Making an object of every date would take longer than encrypting it.
        codes, distinct = column.factorize()
        pointers = map([*map(pointer, distinct), ffi.NULL].__getitem__, codes.tolist())
        return Array(lib.HE_TEXTS, ffi.new("const char *[]", list(pointers)), texts=pointer)
    values = ffi.new("const char *[]", list(map(pointer, _cells(column))))
    return Array(lib.HE_TEXTS, values, texts=pointer)


def array_of(column: Any, type_: Any) -> Array:
    kind = lib.he_type_kind(type_)
    numbers = _numbers(column) if kind == lib.HE_NUMBER else None
    if numbers:
        numpy = sys.modules["numpy"]
        values, missing = numbers

        def as_c(array: Any, dtype: str, c_type: str) -> Any:
            return ffi.from_buffer(c_type, numpy.require(array, dtype, "CA"))

        mask = as_c(missing, "bool", "bool[]")
        if values.dtype == "float64":
            return Array(lib.HE_DOUBLES, as_c(values, "float64", "double[]"), mask)
        # The library takes integers as the type's own, so 70 would be 7.0 in a type of one place.
        if numpy.can_cast(values.dtype, "int64") and lib.he_type_places(type_) == 0:
            return Array(lib.HE_INT64S, as_c(values, "int64", "int64_t[]"), mask)
    return texts_of(column, kind)
