"""An executor's side of a job: computes one piece, and keeps the key and tables for the next."""

from __future__ import annotations

import os
import threading
import uuid
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ._counts import Counts
from ._evaluator import Evaluator, Handle, c_path, perform
from ._keys import EvalKey
from ._machine import Machine
from ._native import lib
from ._program import Program
from ._table import Table

# A worker is not told when a run ends, so it keeps the keys and tables of so many.
KEPT = 2


@dataclass(frozen=True)
class Parcel:
    """The files of a key or of a run's tables. Their bytes come only to a worker that asks."""

    name: str
    paths: list[str]
    contents: list[bytes] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Task:
    serial: int  # Dask would answer a task that it has seen before from its memory
    program: Program
    key: Parcel
    tables: Parcel
    threads: int
    pass_index: int
    pass_start: bytes = field(repr=False)
    piece: int


@dataclass(frozen=True)
class Answer:
    worker: str
    lacks: frozenset[str] = frozenset()  # the names of parcels; if any, nothing was computed
    result: bytes = field(default=b"", repr=False)
    counts: Counts = Counts()


@dataclass
class Run:
    tables: list[Table]
    idle_jobs: list[tuple[Handle, int]] = field(default_factory=list)  # each with its pass


class Shelf:
    """What the threads of one process share."""

    def __init__(self) -> None:
        self.worker = uuid.uuid4().hex
        self.lock = threading.Lock()
        self.keys: dict[str, EvalKey] = {}
        self.runs: dict[str, Run] = {}


_shelf = Shelf()
os.register_at_fork(after_in_child=lambda: Shelf.__init__(_shelf))


def _open(parcel: Parcel, kind: type[EvalKey | Table]) -> list[Any]:
    """Nothing, if the files are on another machine."""
    if parcel.contents:
        return perform(lambda ev: [kind(kind._import(ev, data)) for data in parcel.contents])
    if not all(os.access(path, os.R_OK) for path in parcel.paths):
        return []
    load = getattr(lib, f"{kind._c_name}_load")
    return perform(lambda ev: [kind(ev.make(kind._c_name, load, c_path(p))) for p in parcel.paths])


def _keep(kept: dict[str, Any], name: str, item: object) -> None:
    kept[name] = item
    if len(kept) > KEPT:
        del kept[next(iter(kept))]


def _unpack(task: Task) -> tuple[EvalKey | None, Run | None]:
    with _shelf.lock:
        if task.key.name not in _shelf.keys and (keys := _open(task.key, EvalKey)):
            _keep(_shelf.keys, task.key.name, keys[0])
        if task.tables.name not in _shelf.runs and (tables := _open(task.tables, Table)):
            _keep(_shelf.runs, task.tables.name, Run(tables))
        return _shelf.keys.get(task.key.name), _shelf.runs.get(task.tables.name)


def _compute(task: Task, run: Run, ev: Evaluator) -> bytes:
    try:
        job, pass_index = run.idle_jobs.pop()
    except IndexError:
        job, pass_index = task.program.job(ev, run.tables), 0
    if pass_index != task.pass_index:
        ev.call(lib.he_job_enter_pass, job, task.pass_start, len(task.pass_start))
    result = ev.export(lib.he_job_compute_chunk, job, task.piece)
    run.idle_jobs.append((job, task.pass_index))
    return result


def compute_piece(task: Task) -> Answer:
    key, run = _unpack(task)
    if key is None or run is None:
        found = {task.key.name: key, task.tables.name: run}
        return Answer(_shelf.worker, frozenset(name for name in found if found[name] is None))
    machine = Machine(key, task.threads)
    result = machine.perform(partial(_compute, task, run))
    return Answer(_shelf.worker, result=result, counts=machine.counts)
