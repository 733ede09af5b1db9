"""What keys, values and tables share: a handle, and the bytes of the command's own files."""

from __future__ import annotations

from typing import ClassVar

from ._evaluator import Evaluator, Handle, Path, c_path, perform
from ._native import ffi, lib


class Stored:
    _c_name: ClassVar[str]

    def __init__(self, handle: Handle) -> None:
        if not isinstance(handle, ffi.CData):
            raise TypeError(f"a {type(self).__name__} comes from keygen, encrypt, run or load")
        self._handle = handle

    def save(self, path: Path) -> None:
        """Writes a file that `libhe.load` and the `he` command read."""
        save = getattr(lib, f"{self._c_name}_save")
        perform(lambda ev: ev.call(save, c_path(path), self._handle))

    def to_bytes(self) -> bytes:
        """The bytes of that file, for `libhe.from_bytes`."""
        export = getattr(lib, f"{self._c_name}_export")
        return perform(lambda ev: ev.export(export, self._handle))

    @classmethod
    def _import(cls, ev: Evaluator, data: bytes) -> Handle:
        function = getattr(lib, f"{cls._c_name}_import")
        return ev.make(cls._c_name, function, ffi.from_buffer(data), len(data))

    def __getstate__(self) -> bytes:
        return self.to_bytes()

    def __setstate__(self, data: bytes) -> None:
        self._handle = perform(lambda ev: self._import(ev, data))
