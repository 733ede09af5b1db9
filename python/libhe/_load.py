"""Opening whatever a file or its bytes hold."""

from __future__ import annotations

import os
from typing import Any

from ._errors import WrongKeyError
from ._evaluator import Evaluator, Handle, Path, c_path, perform
from ._keys import KEY_FILES, EvalKey, Key, Keys, PublicKey, SecretKey, key_of, warn_if_insecure
from ._native import ffi, lib
from ._table import Table


def _table_or_value(handle: Handle) -> Any:
    warn_if_insecure(lib.he_table_params(handle))
    table = Table(handle)
    # This is how one value is stored, and a column function's result may look the same.
    is_value = lib.he_table_is_single(handle) and list(table.columns) == ["value"]
    return table["value"] if is_value and not lib.he_table_column_missing(handle, 0) else table


def _load_keys(folder: Path) -> Keys:
    keys = [load(os.path.join(folder, name)) for name in KEY_FILES]
    kinds = [type(key) for key in keys]
    if kinds != [SecretKey, PublicKey, EvalKey] or len({key.fingerprint for key in keys}) > 1:
        raise WrongKeyError(f"{folder}: its three keys were not made together")
    return Keys(*keys)


def load(path: Path) -> Any:
    """The key, `Table` or `Encrypted` in a file, or the `Keys` in a folder."""
    if os.path.isdir(path):
        return _load_keys(path)
    name, kind = c_path(path), ffi.new("he_kind *")
    Evaluator().call(lib.he_file_kind, kind, name)
    if kind[0] == lib.HE_CIPHERTEXTS:
        return _table_or_value(perform(lambda ev: ev.make("he_table", lib.he_table_load, name)))
    return key_of(perform(lambda ev: ev.make("he_key", lib.he_key_load, name)))


def from_bytes(data: bytes) -> Any:
    """As `load`, from the bytes of a file."""
    try:
        return key_of(perform(lambda ev: Key._import(ev, data)))
    except WrongKeyError:
        pass
    return _table_or_value(perform(lambda ev: Table._import(ev, data)))
