"""An exception for each of the library's statuses, and the warnings."""

from __future__ import annotations

import sys
import warnings

from ._native import lib


class Error(Exception):
    """The base of all that the library raises."""

    span: tuple[int, int] | None = None
    """The slice of the program that it is about, if any."""


class ArgumentError(Error, ValueError):
    """A malformed type, or arguments that do not go together."""


class ProgramError(Error, ValueError):
    """A mistake in a program."""


class RangeError(Error, ValueError):
    """A value outside its type."""


class ParamsError(Error, ValueError):
    """An unknown preset, or parameters that cannot work."""


class LimitError(Error):
    """Past a stated limit, or too large for this machine's memory."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class WrongKeyError(Error):
    """No key, the wrong key, or a key of the wrong kind."""


class FormatError(Error):
    """Stored bytes that are damaged, foreign or do not belong together."""


class FileError(Error, OSError):
    """A file could not be read or written, or must not be replaced."""


class CancelledError(Error):
    """The call was stopped. Its caller sees what stopped it, such as KeyboardInterrupt."""


class CryptoError(Error):
    """The random generator or the cipher failed."""


class NAError(Error):
    """A value is NA where one is needed."""


BY_STATUS: dict[int, type[Error]] = {
    lib.HE_ERR_ARGUMENT: ArgumentError,
    lib.HE_ERR_PROGRAM: ProgramError,
    lib.HE_ERR_RANGE: RangeError,
    lib.HE_ERR_PARAMS: ParamsError,
    lib.HE_ERR_LIMIT: LimitError,
    lib.HE_ERR_MEMORY: OutOfMemoryError,
    lib.HE_ERR_KEY: WrongKeyError,
    lib.HE_ERR_FORMAT: FormatError,
    lib.HE_ERR_IO: FileError,
    lib.HE_ERR_CANCELLED: CancelledError,
    lib.HE_ERR_SYSTEM: CryptoError,
    lib.HE_ERR_NA: NAError,
    lib.HE_ERR_NOISE: Error,  # only of the laboratory, which this package leaves out
}


class InsecureWarning(UserWarning):
    """The preset does not protect real data."""


class RoundingWarning(UserWarning):
    """Values had more places than their type."""


def warn(warning: Warning) -> None:
    """Blames the nearest line outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
