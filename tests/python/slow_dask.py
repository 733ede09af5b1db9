import os

import pytest
from distributed import Client, LocalCluster
from spreading import Watched, check_two_runs


@pytest.mark.parametrize("far", [False, True])
def test_a_local_cluster_shares_a_job(keys, far):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": os.getcwd()}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        with Client(cluster) as client:
            executor = Watched(client.get_executor(), far)
            check_two_runs(keys, executor)
    assert len(executor.workers_that_took_a_key()) == 2
    assert 2 <= executor.keys_sent < executor.tasks / 4 if far else executor.keys_sent == 0
