"""Work with an evaluation key."""

from __future__ import annotations

import os
import threading
from typing import Callable

from ._counts import Counts, counts_of, total
from ._evaluator import Evaluator, T, perform
from ._keys import EvalKey
from ._native import lib

_counting = threading.Lock()
os.register_at_fork(
    before=_counting.acquire, after_in_parent=_counting.release, after_in_child=_counting.release
)


class Machine:
    """A key, a number of threads and the counts so far. Threads may share one."""

    def __init__(self, key: EvalKey, threads: int) -> None:
        self.key = key
        self.threads = threads
        self.counts = Counts()

    def count(self, more: Counts) -> None:
        with _counting:
            self.counts = total(self.counts, more)

    def perform(self, work: Callable[[Evaluator], T], label: str | None = None) -> T:
        def with_key(ev: Evaluator) -> T:
            ev.call(lib.he_evaluator_set_threads, self.threads)
            ev.call(lib.he_evaluator_set_key, self.key._handle)
            result = work(ev)
            self.count(counts_of(ev))
            return result

        return perform(with_key, label)
