"""What the tests of executors share."""

import os
import statistics
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

import libhe
from libhe import _worker

VALUES = [index * index % 4 for index in range(36)]
PROGRAM = "sum(x), median(x)"


def tables_of(keys):
    """Each is a piece."""
    parts = [VALUES[at : at + 3] for at in range(0, len(VALUES), 3)]
    return [keys.secret.encrypt({"x": part}, {"x": "u2"}) for part in parts]


def check_result(keys, result):
    row = keys.secret.decrypt(result).iloc[0].tolist()
    assert row == [sum(VALUES), statistics.median(VALUES)]


def noting_keys(function, task, log):
    """Runs on a worker, and writes a line whenever that takes in a key."""
    had_key = task.key.name in _worker._shelf.keys
    answer = function(task)
    if not had_key and task.key.name in _worker._shelf.keys:
        with open(log, "a") as lines:
            print(os.getpid(), file=lines)
    return answer


class Watched(Executor):
    """With `far`, the workers cannot see the temporary files, as on another machine."""

    def __init__(self, executor, far=False):
        self.executor, self.far, self.log = executor, far, os.path.abspath("keys.log")
        self.tasks = self.keys_sent = 0

    def submit(self, function, task):
        if self.far:
            key, tables = (
                replace(p, paths=[self.log + ".absent"]) for p in (task.key, task.tables)
            )
            task = replace(task, key=key, tables=tables)
        self.tasks += 1
        self.keys_sent += len(task.key.contents)
        return self.executor.submit(noting_keys, function, task, self.log)

    def workers_that_took_a_key(self):
        return Path(self.log).read_text().split()


def check_two_runs(keys, executor):
    tables, server = tables_of(keys), libhe.Server(keys.eval)
    for _ in range(2):
        check_result(keys, server.run(PROGRAM, *tables, executor=executor))
    assert server.counts.denoises == 2 * libhe.explain(PROGRAM, *tables).denoises
    assert executor.tasks >= 2 * 2 * len(tables)
    workers = executor.workers_that_took_a_key()
    assert len(workers) == len(set(workers)) > 0
