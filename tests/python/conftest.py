import os
import subprocess

import pytest

import libhe


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def keys():
    return libhe.keygen("paper-1024")


@pytest.fixture
def server(keys):
    return libhe.Server(keys.eval, threads=1)


@pytest.fixture
def he():
    def run(*arguments):
        done = subprocess.run(
            [os.environ["HE_COMMAND"], *arguments], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
