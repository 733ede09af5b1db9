"""Calls into the library: statuses, handles, texts and buffers, and the thread they run on."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from typing import Any, Callable, TypeVar, Union

from ._errors import BY_STATUS, ArgumentError, CancelledError, Error, OutOfMemoryError
from ._native import ffi, lib
from ._progress import POLL_SECONDS, Bar

Handle = Any
"""A pointer to one of the library's objects, which is freed with its last reference."""
Path = Union[str, "os.PathLike[str]"]
T = TypeVar("T")

# Compiling and reading a file cannot be cancelled, so they are left to end by themselves.
STOP_SECONDS = 2


def _terminated(data: bytes) -> Any:
    if b"\0" in data:
        raise ArgumentError("a text or a path may not hold the character U+0000")
    return ffi.new("char[]", data)


def c_text(text: str | None) -> Any:
    if text is None:
        return ffi.NULL
    if not isinstance(text, str):
        raise TypeError(f"a str is needed, not {type(text).__name__}")
    return _terminated(text.encode(errors="surrogateescape"))


def c_path(path: Path | None) -> Any:
    return ffi.NULL if path is None else _terminated(os.fsencode(path))


def c_texts(texts: Iterable[str]) -> list[Any]:
    return [c_text(text) for text in texts]


def text_from(pointer: Any) -> str:
    return str(ffi.string(pointer), errors="surrogateescape")


def own(pointer: Any, free: Callable[[Any], None], borrowed: object = None) -> Handle:
    """`borrowed` lives until the handle is freed."""
    if pointer == ffi.NULL:
        raise OutOfMemoryError("out of memory")
    return ffi.gc(pointer, lambda freed, _=borrowed: free(freed))


class Evaluator:
    """Serves one piece of work. Whatever uses a key must get it from `perform`."""

    def __init__(self) -> None:
        self.handle = own(lib.he_evaluator_new(), lib.he_evaluator_free)
        self.watch = own(lib.watch_new(self.handle), lib.watch_free)

    def call(self, function: Any, *arguments: Any) -> None:
        if lib.watch_is_stopped(self.watch):
            raise CancelledError("cancelled")
        status = function(self.handle, *arguments)
        if status == lib.HE_OK:
            return
        message = ffi.string(lib.he_message(self.handle)).decode(errors="replace")
        error = BY_STATUS.get(status, Error)(message)
        span = ffi.new("size_t[2]")
        if lib.he_message_span(self.handle, span, span + 1):
            error.span = span[0], span[1]
        raise error

    def make(self, name: str, function: Any, *arguments: Any, borrowed: object = None) -> Handle:
        """For a function whose first output is a new `name`, such as "he_table"."""
        out = ffi.new(f"{name} **")
        self.call(function, out, *arguments)
        return own(out[0], getattr(lib, f"{name}_free"), borrowed)

    def export(self, function: Any, *arguments: Any) -> bytes:
        """For a function whose outputs are a buffer and its size."""
        data, size = ffi.new("void **"), ffi.new("size_t *")
        self.call(function, data, size, *arguments)
        try:
            return bytes(ffi.buffer(data[0], size[0]))
        finally:
            lib.he_bytes_free(data[0], size[0])

    def preset(self, name: str, slots: int) -> Handle:
        return self.make("he_params", lib.he_params_preset, c_text(name), slots)


def perform(work: Callable[[Evaluator], T], label: str | None = None) -> T:
    """Does the work on a new thread, and shows a bar for it if there is a label.

    The caller is then free to take Ctrl-C. And GCC's OpenMP keeps its team with the thread that
    began it, so a child of fork never waits for a team that only its parent had.
    """
    ev = Evaluator()
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work(ev))
        except Error as error:
            outcome.set_exception(error.with_traceback(None))  # its message says all
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=attempt, name="libhe")
    try:
        thread.start()
        with Bar(label) as bar:
            while not wait([outcome], POLL_SECONDS).done:
                bar.show(lib.watch_done(ev.watch))
    except BaseException:
        lib.watch_stop(ev.watch)
        wait([outcome], STOP_SECONDS)
        raise
    thread.join()
    if failure := outcome.exception():
        raise failure
    return outcome.result()
