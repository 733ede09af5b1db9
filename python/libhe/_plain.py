"""Python's values to and from the library's texts and integers. The library judges them."""

from __future__ import annotations

import numbers
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Callable, Union

from ._errors import RangeError
from ._evaluator import Evaluator, Handle, c_text, text_from
from ._native import ffi, lib

Plain = Union[int, float, Decimal, str, date, timedelta]

EPOCH = date(1970, 1, 1)


def parse_type(text: str) -> Handle:
    if not isinstance(text, str):
        raise TypeError(f"a type is a text such as 'i8', '0.0..200.0' or '{{F,M}}', not {text!r}")
    return Evaluator().make("he_type", lib.he_type_new, c_text(text))


def new_mpz(value: int = 0) -> Any:
    number = ffi.new("mpz_t")
    lib.mpz_init(number)
    lib.mpz_set_str(number, b"%x" % value, 16)
    return ffi.gc(number, lib.mpz_clear)


def int_from(number: Any) -> int:
    digits = ffi.new("char[]", lib.mpz_sizeinbase(number, 16) + 2)
    return int(ffi.string(lib.mpz_get_str(digits, 16, number)), 16)


def builtin(value: object) -> Plain | None:
    """The value as one of Python's own, or None if it is missing."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and isinstance(value, (numpy.datetime64, numpy.timedelta64)):
        value = value.astype(f"{value.dtype.kind}8[us]").item()
    elif numpy and isinstance(value, numpy.floating):
        value = float(str(value))  # a float32 counts as its own shortest decimal
    elif numpy and isinstance(value, numpy.generic):
        value = value.item()
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return None
    if isinstance(value, (float, Decimal)):
        return value if value == value else None
    if isinstance(value, (int, str, date, timedelta)):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    raise TypeError(f"{type(value).__name__} is not a number, a bool, a text, a date or a duration")


def text_of(value: Plain, kind: int) -> str:
    """As a cell of that kind. A label is written as a category is."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool) and kind == lib.HE_CATEGORY:
        return str(value)
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        # In pandas, one missing cell makes floats of a column of integers.
        return str(value).removesuffix(".0")
    if isinstance(value, datetime) and (kind == lib.HE_DATE or value.time() == time()):
        return str(value.date())
    return str(value)


def literal_of(given: object) -> str:
    """As a public value in a program."""
    value = builtin(given)
    if value is None:
        raise RangeError("a public value cannot be missing")
    if isinstance(value, timedelta):
        microseconds = value // timedelta(microseconds=1)
        value = Decimal(f"{microseconds}e-6") if value.microseconds else microseconds // 10**6
    if isinstance(value, (str, date)):
        return '"' + text_of(value, lib.HE_CATEGORY).replace('"', '""') + '"'
    if isinstance(value, int):
        return str(int(value))
    number = Decimal(str(value))
    if not number.is_finite():
        raise RangeError("a public value cannot be infinite")
    # With an exponent, a literal is real even if it has no places.
    return f"{number}e0" if number.as_tuple().exponent == 0 else str(number)


def type_of(value: Plain) -> str | None:
    """The type that a value implies. None leaves an integer's to the library."""
    for python_type, name in ((bool, "bool"), (date, "date"), (timedelta, "duration"), (int, None)):
        if isinstance(value, python_type):
            return name
    raise TypeError(
        f"a {type(value).__name__} needs a type, such as '0.0..200.0' or '{{F,M}}'; "
        "choose it from what the value could be, since types are public"
    )


def categories(type_: Any) -> list[str]:
    texts: list[str] = []
    while (text := lib.he_type_category(type_, len(texts))) != ffi.NULL:
        texts.append(text_from(text))
    return texts


def _printed(type_: Any, integer: int) -> str:
    number = new_mpz(integer)
    text = ffi.new("char[]", lib.he_value_print(ffi.NULL, 0, type_, number))
    lib.he_value_print(text, len(text), type_, number)
    return text_from(text)


def reader(type_: Any) -> Callable[[int], Plain]:
    """What the type's integers stand for."""
    kind, places = lib.he_type_kind(type_), lib.he_type_places(type_)
    if places:
        return lambda integer: Decimal(f"{integer}e-{places}")
    readers: dict[int, Callable[[int], Plain]] = {
        lib.HE_NUMBER: int,
        lib.HE_BOOL: bool,
        lib.HE_CATEGORY: categories(type_).__getitem__,
        lib.HE_DATE: lambda days: EPOCH + timedelta(days=days),
        lib.HE_DURATION: lambda seconds: timedelta(seconds=seconds),
        lib.HE_TEXT: lambda integer: _printed(type_, integer),
    }
    return readers[kind]
