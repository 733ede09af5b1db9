"""Encrypting a value or a table, and a table's shape for a dry run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Union

from ._arrays import Array, array_of, column_of, texts_of
from ._encrypted import Encrypted, new_int
from ._errors import ArgumentError, RangeError, RoundingWarning, warn
from ._evaluator import Evaluator, Handle, Path, c_path, c_text, c_texts, perform
from ._native import ffi, lib
from ._plain import builtin, new_mpz, parse_type, text_of, type_of
from ._table import Table

DEFAULT_PRESET = "secure-128"

Names = Union[str, Iterable[str], None]
Columns = Mapping[str, Union[str, tuple[Any, str]]]
"""For each name, its type, or the frame's header and its type."""


def listed(names: Names) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _laid_out(ev: Evaluator, packed: bool | None) -> Evaluator:
    if packed is not None:
        layout = lib.HE_LAYOUT_PACKED if packed else lib.HE_LAYOUT_COMPACT
        ev.call(lib.he_evaluator_set_layout, layout)
    return ev


def encrypt_value(
    key: Handle, given: object, type_text: str | None, packed: bool | None = None
) -> Encrypted:
    value = builtin(given)
    if value is None:
        raise RangeError("a single value cannot be missing, though a cell of a table can")
    type_text = type_of(value) if type_text is None else type_text
    rounded = ffi.new("bool *")
    number = new_mpz(value if isinstance(value, int) else 0)
    if type_text is not None:
        type_ = parse_type(type_text)
        text = c_text(text_of(value, lib.he_type_kind(type_)))
        Evaluator().call(lib.he_value_parse, number, rounded, type_, text, ffi.NULL, ffi.NULL)
    out = new_int()
    arguments = out, key, c_text(type_text), number
    perform(lambda ev: _laid_out(ev, packed).call(lib.he_encrypt_mpz, *arguments))
    if rounded[0]:
        warn(RoundingWarning(f"the value was rounded to fit {type_text}"))
    return Encrypted(out)


@dataclass
class Column:
    name: str
    type: str
    array: Array


def _read_columns(frame: Any, columns: Columns) -> list[Column]:
    read = []
    for name, wanted in columns.items():
        header, type_text = wanted if isinstance(wanted, tuple) else (name, wanted)
        cells = column_of(frame, header)
        try:
            read.append(Column(name, type_text, array_of(cells, parse_type(type_text))))
        except (TypeError, ArgumentError) as error:
            error.args = (f"{name}: {error}",)
            raise
    return read


def _count_rows(arrays: list[tuple[str, Array]]) -> int:
    counts = {len(array.values): name for name, array in arrays}
    if len(counts) > 1:
        lengths = ", ".join(f"'{name}' has {count}" for count, name in counts.items())
        raise ArgumentError(f"the columns differ in their number of rows: {lengths}")
    return next(iter(counts), 0)


def encrypt_table(
    key: Handle,
    frame: Any,
    wanted: Columns,
    *,
    group: Names,
    lag: Names,
    public_missing: bool,
    packed: bool | None,
    out: Path | None,
) -> Table:
    columns, lagged = _read_columns(frame, wanted), listed(lag)
    labels = [(name, texts_of(column_of(frame, name), lib.HE_CATEGORY)) for name in listed(group)]
    rows = _count_rows([(column.name, column.array) for column in columns] + labels)
    for name in lagged:
        if name not in wanted:
            raise ArgumentError(f"there is no column '{name}' to lag")

    def describe(ev: Evaluator, encoder: Handle) -> None:
        ev.call(lib.he_encoder_set_public_missing, encoder, bool(public_missing))
        for heading, _ in labels:
            ev.call(lib.he_encoder_add_label, encoder, c_text(heading))
        for index, column in enumerate(columns):
            texts = c_texts([column.name, column.type])
            ev.call(lib.he_encoder_add_column, encoder, *texts, ffi.NULL)
            if column.name in lagged:
                ev.call(lib.he_encoder_set_lag, encoder, index)

    def encode(ev: Evaluator) -> tuple[Table, list[int]]:
        label_arrays = [array.values for _, array in labels]
        arrays = [
            {"element": array.element, "values": array.values, "missing": array.missing}
            for array in (column.array for column in columns)
        ]
        cells = label_arrays, len(labels), ffi.new("he_array[]", arrays), len(arrays), rows
        settings = key, c_path(out), ffi.NULL, ffi.NULL
        with _laid_out(ev, packed).make("he_encoder", lib.he_encoder_new, *settings) as encoder:
            describe(ev, encoder)
            ev.call(lib.he_encoder_add_arrays, encoder, *cells, ffi.NULL)
            rounded = [lib.he_encoder_rounded(encoder, index) for index in range(len(columns))]
            return Table(ev.make("he_table", lib.he_encoder_finish, encoder)), rounded

    table, rounded = perform(encode, "encrypting")
    for column, count in zip(columns, rounded):
        if count:
            warn(RoundingWarning(f"{column.name}: rounded {count} of {rows} to fit {column.type}"))
    return table


def sketch(
    columns: Mapping[str, str],
    rows: int = 0,
    *,
    preset: str = DEFAULT_PRESET,
    slots: int = 1,
    public_missing: bool = False,
    packed: bool | None = None,
) -> Table:
    """A table's shape with nothing in it, for `explain`. No rows means single values."""
    function = lib.he_table_sketch_public_missing if public_missing else lib.he_table_sketch
    shape = rows, c_texts(columns), c_texts(columns.values()), len(columns)

    def make(ev: Evaluator) -> Handle:
        return _laid_out(ev, packed).make("he_table", function, ev.preset(preset, slots), *shape)

    return Table(perform(make))
