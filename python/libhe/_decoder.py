"""Decrypting a value or a table."""

from __future__ import annotations

import functools
from contextlib import suppress
from typing import Any, Optional

from ._encrypted import Encrypted
from ._errors import ArgumentError, NAError, RangeError
from ._evaluator import Evaluator, Handle, perform
from ._native import ffi, lib
from ._plain import Plain, categories, int_from, new_mpz, reader
from ._table import Table

Integers = list[Optional[int]]
Cells = list[Optional[Plain]]

MISSING_LABEL = "NA"


def decrypt_value(key: Handle, value: Encrypted) -> Plain | None:
    number = new_mpz()
    try:
        perform(lambda ev: ev.call(lib.he_decrypt_mpz, number, key, value._handle))
    except NAError:
        return None
    return reader(lib.he_type_of_int(value._handle))(int_from(number))


def _take_row(context: Any, _labels: Any, cells: Any, _count: int) -> bool:
    for index, column in enumerate(ffi.from_handle(context)):
        column.append(int_from(cells[index]) if cells[index] else None)
    return True


ffi.def_extern("take_row")(_take_row)


def _integers(ev: Evaluator, key: Handle, table: Table) -> list[Integers]:
    rows, count = table.rows, len(table.columns)
    pairs = [(ffi.new("int64_t[]", rows), ffi.new("bool[]", rows)) for _ in range(count)]
    arrays = [{"element": lib.HE_INT64S, "values": v, "missing": m} for v, m in pairs]
    try:
        ev.call(lib.he_table_decrypt_arrays, arrays, count, rows, key, table._handle)
    except RangeError:  # a value is too wide for an array
        columns: list[Integers] = [[] for _ in range(count)]
        context = ffi.new_handle(columns)
        ev.call(lib.he_table_decrypt_labelled, key, table._handle, lib.take_row, context)
        return columns
    return [[None if absent else value for value, absent in zip(*pair)] for pair in pairs]


def _label_cells(texts: list[str]) -> Cells:
    """A missing label is empty where NA is a text like any other."""
    missing = "" if "" in texts else MISSING_LABEL
    return [None if text == missing else text for text in texts]


def _labels(ev: Evaluator, table: Table) -> dict[str, Cells]:
    headings = table.labels
    if not headings:
        return {}
    data = ev.export(lib.he_table_export_labels, table._handle)
    texts = data.decode(errors="surrogateescape").split("\0")[:-1]
    return {heading: _label_cells(texts[i :: len(headings)]) for i, heading in enumerate(headings)}


def decrypt_table(key: Handle, table: Table) -> dict[str, Cells]:
    """The labels, and then the columns."""
    for name in table.columns.keys() & table.labels:
        raise ArgumentError(f"'{name}' is both a label and a column: give the column another name")
    columns, plain = perform(
        lambda ev: (_integers(ev, key, table), _labels(ev, table)), "decrypting"
    )
    for index, (name, integers) in enumerate(zip(table.columns, columns)):
        read = functools.cache(reader(lib.he_type_of_column(table._handle, index)))
        plain[name] = [None if integer is None else read(integer) for integer in integers]
    return plain


def _series(pandas: Any, cells: Cells, type_: Any) -> Any:
    kind, has_missing = lib.he_type_kind(type_), None in cells
    if kind == lib.HE_CATEGORY:
        return pandas.Categorical(cells, categories(type_))
    exact = pandas.Series(cells, dtype=object)
    if lib.he_type_places(type_) or kind == lib.HE_TEXT:
        return exact
    dtypes = {
        lib.HE_NUMBER: "Int64" if has_missing else "int64",
        lib.HE_BOOL: "boolean" if has_missing else "bool",
        lib.HE_DATE: "datetime64[ns]",
        lib.HE_DURATION: "timedelta64[ns]",
    }
    # What is too large for pandas's own types stays as Python's objects.
    with suppress(OverflowError, TypeError, ValueError):
        return exact.astype(dtypes[kind])
    return exact


def frame_of(pandas: Any, plain: dict[str, Cells], table: Table) -> Any:
    columns = {
        name: _series(pandas, plain[name], lib.he_type_of_column(table._handle, index))
        for index, name in enumerate(table.columns)
    }
    return pandas.DataFrame({**plain, **columns})
