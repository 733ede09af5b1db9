"""The three keys."""

from __future__ import annotations

import importlib
import importlib.util
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NoReturn, overload

from ._decoder import decrypt_table, decrypt_value, frame_of
from ._encoder import DEFAULT_PRESET, Columns, Names, encrypt_table, encrypt_value
from ._encrypted import Encrypted
from ._errors import FileError, InsecureWarning, warn
from ._evaluator import Evaluator, Handle, Path, own, perform, text_from
from ._native import ffi, lib
from ._plain import Plain
from ._stored import Stored
from ._table import Table

KEY_FILES = "secret.key", "public.key", "eval.key"

_warned_of: set[str] = set()


def warn_if_insecure(params: Any) -> None:
    name = text_from(lib.he_params_name(params))
    if name not in _warned_of and not lib.he_params_is_secure(params):
        strength = f"{lib.he_params_security_bits(params)} bits of security"
        warn(InsecureWarning(f"{name} is insecure ({strength}); use secure-128 for real data"))
        _warned_of.add(name)


class Key(Stored):
    _c_name = "he_key"

    @property
    def preset(self) -> str:
        return text_from(lib.he_params_name(lib.he_key_params(self._handle)))

    @property
    def fingerprint(self) -> str:
        """Public, and the same for three keys made together and for all that they encrypt."""
        return text_from(lib.he_key_fingerprint(self._handle))

    def __repr__(self) -> str:
        return f"<libhe.{type(self).__name__} on {self.preset}, fingerprint {self.fingerprint}>"


class EvalKey(Key):
    """Lets a `Server` compute."""


class EncryptingKey(Key):
    @overload
    def encrypt(
        self, plain: Plain, /, type: str | None = None, *, packed: bool | None = None
    ) -> Encrypted: ...

    @overload
    def encrypt(
        self,
        plain: Any,
        /,
        type: Columns,
        *,
        group: Names = None,
        lag: Names = None,
        public_missing: bool = False,
        packed: bool | None = None,
        out: Path | None = None,
    ) -> Table: ...

    def encrypt(
        self,
        plain: Any,
        /,
        type: str | Columns | None = None,
        *,
        group: Names = None,
        lag: Names = None,
        public_missing: bool = False,
        packed: bool | None = None,
        out: Path | None = None,
    ) -> Encrypted | Table:
        """Encrypts one value, or the columns that `type` names in a DataFrame or a dict of lists.

        Types are public, and so are the columns in `group`, which become labels. The other options
        are those of `he encrypt`. With `out`, the table goes to that file and not to memory.
        """
        if isinstance(type, Mapping):
            return encrypt_table(
                self._handle,
                plain,
                type,
                group=group,
                lag=lag,
                public_missing=public_missing,
                packed=packed,
                out=out,
            )
        if hasattr(plain, "keys") or group or lag or public_missing or out:
            raise TypeError("a table needs a type for each column, as in {'rr': '0..2047'}")
        return encrypt_value(self._handle, plain, type, packed)


class PublicKey(EncryptingKey):
    """Lets anyone encrypt."""


class SecretKey(EncryptingKey):
    """Decrypts, and encrypts to smaller files. It should never leave its owner."""

    def __getstate__(self) -> NoReturn:
        raise TypeError(
            "a secret key is never pickled or copied, lest it reach a server or a cache: "
            "send keys.public or keys.eval, or call save() or to_bytes() if you mean to store it"
        )

    @overload
    def decrypt(self, encrypted: Encrypted, /) -> Plain | None: ...

    @overload
    def decrypt(self, encrypted: Sequence[Encrypted], /) -> tuple[Plain | None, ...]: ...

    @overload
    def decrypt(self, encrypted: Table, /, *, as_dict: bool = False) -> Any: ...

    def decrypt(
        self, encrypted: Encrypted | Sequence[Encrypted] | Table, /, *, as_dict: bool = False
    ) -> Any:
        """NA is None. A table gives a DataFrame or, without pandas, a dict of lists."""
        if isinstance(encrypted, Encrypted):
            return decrypt_value(self._handle, encrypted)
        if isinstance(encrypted, (tuple, list)):
            return tuple(self.decrypt(each) for each in encrypted)
        if not isinstance(encrypted, Table):
            raise TypeError(f"{type(encrypted).__name__} is not an encrypted value or table")
        plain = decrypt_table(self._handle, encrypted)
        if as_dict or not importlib.util.find_spec("pandas"):
            return plain
        return frame_of(importlib.import_module("pandas"), plain, encrypted)


def key_of(handle: Handle) -> Key:
    warn_if_insecure(lib.he_key_params(handle))
    classes: dict[int, type[Key]] = {
        lib.HE_SECRET_KEY: SecretKey,
        lib.HE_PUBLIC_KEY: PublicKey,
        lib.HE_EVAL_KEY: EvalKey,
    }
    return classes[lib.he_key_kind(handle)](handle)


@dataclass(frozen=True)
class Keys:
    """Three keys that were made together."""

    secret: SecretKey
    public: PublicKey
    eval: EvalKey

    def save(self, folder: Path) -> None:
        """Writes the files of `he keygen`: all three or, if one fails, none."""
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot make the folder {folder}: {error.strerror}") from None
        with ExitStack() as undo:
            for name, key in zip(KEY_FILES, (self.secret, self.public, self.eval)):
                path = os.path.join(folder, name)
                key.save(path)
                undo.callback(os.remove, path)
            undo.pop_all()


def keygen(preset: str = DEFAULT_PRESET, *, slots: int = 1) -> Keys:
    """Makes new keys. Only the default preset protects real data."""
    params = Evaluator().preset(preset, slots)
    warn_if_insecure(params)

    def generate(ev: Evaluator) -> Keys:
        made = ffi.new("he_key *[3]")
        ev.call(lib.he_keygen, made, made + 1, made + 2, params)
        secret, public, evaluation = (own(key, lib.he_key_free) for key in made)
        return Keys(SecretKey(secret), PublicKey(public), EvalKey(evaluation))

    return perform(generate, "making keys")
