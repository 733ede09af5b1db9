import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from spreading import PROGRAM, VALUES, Watched, check_result, check_two_runs, tables_of

import libhe


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_each_process_of_a_pool_reads_the_key_once(keys, start):
    with ProcessPoolExecutor(2, multiprocessing.get_context(start)) as pool:
        executor = Watched(pool)
        check_two_runs(keys, executor)
    assert executor.keys_sent == 0


def test_a_worker_on_another_machine_is_sent_the_key_once(keys):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        executor = Watched(pool, far=True)
        check_two_runs(keys, executor)
    assert executor.keys_sent == 1


def test_rows_keep_their_order_on_threads(keys, server):
    with ThreadPoolExecutor(3) as pool:
        result = server.run("y = x + k", *tables_of(keys), k=keys.secret.encrypt(1), executor=pool)
    assert keys.secret.decrypt(result).y.tolist() == [x + 1 for x in VALUES]


def test_a_failed_run_cleans_up_and_resumes_from_its_checkpoint(keys, server, monkeypatch):
    class Failing(ThreadPoolExecutor):
        def __init__(self, limit):
            super().__init__(1)
            self.limit, self.tasks = limit, 0

        def submit(self, function, task):
            self.tasks += 1
            return super().submit(function, task) if self.tasks <= self.limit else 1 / 0

    os.mkdir("temporary")
    monkeypatch.setattr(tempfile, "tempdir", os.path.abspath("temporary"))
    tables = tables_of(keys)
    with Failing(len(tables)) as pool, pytest.raises(ZeroDivisionError):
        server.run(PROGRAM, *tables, executor=pool, checkpoint="kept")
    assert os.listdir("temporary") == []
    with Failing(1000) as resumed, Failing(1000) as whole:
        check_result(keys, server.run(PROGRAM, *tables, executor=resumed, checkpoint="kept"))
        server.run(PROGRAM, *tables, executor=whole)
    assert resumed.tasks == whole.tasks - len(tables)


def test_a_mistake_is_found_before_any_piece_is_sent(keys, server):
    with pytest.raises(libhe.ProgramError, match=r"sum\(y\)\n +\^"):
        server.run("sum(y)", *tables_of(keys), executor=Watched(None))
