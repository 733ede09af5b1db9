"""Deals a job's pieces to an executor, and collects them in order.

An executor cannot address a worker, so the key and the tables wait in a temporary folder, which
each worker reads once. One that cannot see it says so, and its piece is sent again with the bytes.
"""

from __future__ import annotations

import itertools
import os
import tempfile
import uuid
from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path as FilePath

from ._evaluator import Evaluator, Handle, Path, c_path
from ._machine import Machine
from ._native import lib
from ._program import Program
from ._progress import POLL_SECONDS, Bar
from ._stored import Stored
from ._table import Table
from ._worker import Answer, Parcel, Task, compute_piece

# So many pieces for each worker may be under way or waiting their turn, which bounds memory.
WINDOW_PER_WORKER = 4


def _pack(folder: str, name: str, objects: Sequence[Stored]) -> Parcel:
    paths = [os.path.join(folder, uuid.uuid4().hex) for _ in objects]
    for path, stored in zip(paths, objects):
        stored.save(path)
    return Parcel(name, paths)


def _filled(parcel: Parcel, wanted: frozenset[str]) -> Parcel:
    if parcel.name not in wanted:
        return parcel
    return replace(parcel, contents=[FilePath(path).read_bytes() for path in parcel.paths])


@dataclass(frozen=True)
class Sent:
    piece: int
    serial: int
    asked_by: str | None  # the worker for which it carries bytes


class Dealer:
    def __init__(self, executor: Executor, machine: Machine, job: Handle, task: Task) -> None:
        self.executor, self.machine, self.job, self.task = executor, machine, job, task
        self.serials = itertools.count()
        self.under_way: dict[Future[Answer], Sent] = {}
        self.held_back: list[int] = []  # refused by a worker whose bytes may be on their way
        self.results: dict[int, bytes] = {}
        self.last_success: dict[str, int] = {}  # by worker, on the clock of the serials

    def send(self, piece: int, request: Answer | None = None) -> None:
        task = replace(self.task, piece=piece, serial=next(self.serials))
        if request:
            key, tables = (_filled(parcel, request.lacks) for parcel in (task.key, task.tables))
            task = replace(task, key=key, tables=tables)
        future = self.executor.submit(compute_piece, task)
        self.under_way[future] = Sent(piece, task.serial, request.worker if request else None)

    def receive(self, sent: Sent, answer: Answer) -> None:
        if not answer.lacks:
            self.results[sent.piece] = answer.result
            self.machine.count(answer.counts)
            self.last_success[answer.worker] = next(self.serials)
        elif self.last_success.get(answer.worker, -1) > sent.serial:
            self.send(sent.piece)  # it has been served since
        elif any(other.asked_by == answer.worker for other in self.under_way.values()):
            self.held_back.append(sent.piece)
        else:
            self.send(sent.piece, answer)
        while self.held_back and (not answer.lacks or sent.asked_by):
            self.send(self.held_back.pop(0))

    def accept(self, result: bytes) -> None:
        self.machine.perform(
            lambda ev: ev.call(lib.he_job_accept_chunk, self.job, result, len(result))
        )

    def run_pass(self, bar: Bar) -> None:
        pieces = range(lib.he_job_chunks(self.job))
        unsent = deque(piece for piece in pieces if not lib.he_job_has_chunk(self.job, piece))
        window: deque[int] = deque()
        while unsent or window:
            workers = max(len(self.last_success), os.cpu_count() or 1)
            while unsent and len(window) < WINDOW_PER_WORKER * workers:
                window.append(unsent.popleft())
                self.send(window[-1])
            for future in wait(self.under_way, POLL_SECONDS, FIRST_COMPLETED).done:
                self.receive(self.under_way.pop(future), future.result())
            while window and window[0] in self.results:
                self.accept(self.results.pop(window.popleft()))
            done = 1 - (len(unsent) + len(window)) / len(pieces)
            bar.show((self.task.pass_index + done) / lib.he_job_passes(self.job))

    def run(self, bar: Bar) -> None:
        try:
            self.run_pass(bar)
            for index in range(1, lib.he_job_passes(self.job)):
                start = self.machine.perform(lambda ev: ev.export(lib.he_job_next_pass, self.job))
                self.task = replace(self.task, pass_index=index, pass_start=start)
                self.run_pass(bar)
        finally:
            for future in self.under_way:
                future.cancel()


def spread(
    executor: Executor,
    machine: Machine,
    program: Program,
    tables: Sequence[Table],
    out: Path | None,
    checkpoint: Path | None,
) -> Table:
    def start(ev: Evaluator) -> Handle:
        job = program.job(ev, tables)
        ev.call(lib.he_job_start, job, c_path(out), c_path(checkpoint))
        return job

    job = machine.perform(start)
    with tempfile.TemporaryDirectory(prefix="libhe-") as folder, Bar("computing") as bar:
        task = Task(
            serial=0,
            program=program,
            key=_pack(folder, machine.key.fingerprint, [machine.key]),
            tables=_pack(folder, uuid.uuid4().hex, tables),
            threads=machine.threads or 1,
            pass_index=0,
            pass_start=b"",
            piece=0,
        )
        Dealer(executor, machine, job, task).run(bar)
    return Table(machine.perform(lambda ev: ev.make("he_table", lib.he_job_finish, job), "merging"))
