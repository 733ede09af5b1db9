"""A bar for a long call, on a terminal or in a notebook."""

from __future__ import annotations

import sys
import time
from typing import Any

POLL_SECONDS = 0.1
QUIET_SECONDS = 1.0
LAYOUT = "{l_bar}{bar}| {remaining} left"


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Bar:
    """With no label it never shows."""

    def __init__(self, label: str | None) -> None:
        self._label = label
        self._due = time.monotonic() + QUIET_SECONDS
        self._bar: Any = None

    def __enter__(self) -> Bar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, done: float) -> None:
        done = min(done, 1)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._label and time.monotonic() >= self._due and _is_watched():
            from tqdm.auto import tqdm

            self._bar = tqdm(
                desc=self._label, total=1, initial=done, leave=False, miniters=0, bar_format=LAYOUT
            )
