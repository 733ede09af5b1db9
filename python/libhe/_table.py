"""An encrypted table, and what anyone can see of it."""

from __future__ import annotations

from ._encrypted import Encrypted, new_int
from ._evaluator import c_text, c_texts, perform, text_from
from ._native import lib
from ._stored import Stored


class Table(Stored):
    """Encrypted columns with public labels, or named single values."""

    _c_name = "he_table"
    __iter__ = None  # __getitem__ takes names

    @classmethod
    def of(cls, /, **values: Encrypted) -> Table:
        """Single values under their names, as `he encrypt NAME=VALUE` stores them."""
        for name, value in values.items():
            if not isinstance(value, Encrypted):
                raise TypeError(f"'{name}' is not encrypted, and tables hold ciphertexts")
        arguments = c_texts(values), [value._handle for value in values.values()], len(values)
        return cls(perform(lambda ev: ev.make("he_table", lib.he_table_of_values, *arguments)))

    @property
    def columns(self) -> dict[str, str]:
        """The type of each column, by name."""
        return {
            text_from(lib.he_table_column_name(self._handle, i)): text_from(
                lib.he_table_column_type(self._handle, i)
            )
            for i in range(lib.he_table_columns(self._handle))
        }

    @property
    def labels(self) -> list[str]:
        """The headings of the public labels."""
        count = lib.he_table_labels(self._handle)
        return [text_from(lib.he_table_label_name(self._handle, i)) for i in range(count)]

    @property
    def rows(self) -> int:
        """Single values count as one."""
        return int(lib.he_table_rows(self._handle))

    @property
    def preset(self) -> str:
        return text_from(lib.he_params_name(lib.he_table_params(self._handle)))

    @property
    def fingerprint(self) -> str:
        """That of its keys."""
        return text_from(lib.he_table_fingerprint(self._handle))

    def __getitem__(self, name: str) -> Encrypted:
        """One of its single values."""
        value = new_int()
        perform(lambda ev: ev.call(lib.he_table_value, value, self._handle, c_text(name)))
        return Encrypted(value)

    def __repr__(self) -> str:
        shape = "single values" if lib.he_table_is_single(self._handle) else f"{self.rows} rows"
        parts = [*self.labels, *(f"{name}:{type_}" for name, type_ in self.columns.items())]
        return f"<libhe.Table of {shape} on {self.preset}: {', '.join(parts)}>"
