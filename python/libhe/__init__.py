"""Arithmetic and statistics on encrypted numbers and tables.

keys = libhe.keygen()
table = keys.public.encrypt({"rr": [812, 790, 846]}, {"rr": "0..2047"})
keys.secret.decrypt(libhe.Server(keys.eval).run("mean(rr)", table))
"""

from ._counts import Cost, Counts
from ._encoder import sketch
from ._encrypted import Encrypted, where
from ._errors import (
    ArgumentError,
    CancelledError,
    CryptoError,
    Error,
    FileError,
    FormatError,
    InsecureWarning,
    LimitError,
    NAError,
    OutOfMemoryError,
    ParamsError,
    ProgramError,
    RangeError,
    RoundingWarning,
    WrongKeyError,
)
from ._evaluator import text_from as _text_from
from ._keys import EvalKey, Keys, PublicKey, SecretKey, keygen
from ._load import from_bytes, load
from ._native import lib as _lib
from ._server import Server, explain
from ._table import Table

__version__ = _text_from(_lib.he_version())

__all__ = [
    "ArgumentError",
    "CancelledError",
    "Cost",
    "Counts",
    "CryptoError",
    "Encrypted",
    "Error",
    "EvalKey",
    "FileError",
    "FormatError",
    "InsecureWarning",
    "Keys",
    "LimitError",
    "NAError",
    "OutOfMemoryError",
    "ParamsError",
    "ProgramError",
    "PublicKey",
    "RangeError",
    "RoundingWarning",
    "SecretKey",
    "Server",
    "Table",
    "WrongKeyError",
    "explain",
    "from_bytes",
    "keygen",
    "load",
    "sketch",
    "where",
]

# Tracebacks and pickles then name a class as its users do.
for _name in __all__:
    globals()[_name].__module__ = __name__
