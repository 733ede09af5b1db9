"""The package as pip builds it, in new environments outside the checkout."""

import os
import re
import sys
from pathlib import Path

import pytest
from support import SOURCE, run


@pytest.fixture(autouse=True)
def without_the_build_folder(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def pip(environment, *arguments):
    run(f"{environment}/bin/pip", *arguments)


def make_environment(name, *requirements):
    run(sys.executable, "-m", "venv", name)
    pip(name, "install", "--no-compile", *requirements)


def use(environment):
    run(f"{environment}/bin/python", SOURCE / "tests/python/installed.py")


def test_a_wheel_passes_auditwheel_and_works():
    make_environment("builder", "auditwheel==6.4.2")  # the latest refuses the patchelf of Debian 12
    pip("builder", "wheel", "--no-deps", SOURCE)
    run("builder/bin/auditwheel", "repair", *Path().glob("libhe-*.whl"))
    (wheel,) = Path("wheelhouse").glob("libhe-*-abi3-manylinux*.whl")
    verdict = " ".join(run("builder/bin/auditwheel", "show", wheel).stdout.split())
    assert re.search('consistent with the following platform tag: "manylinux', verdict)
    make_environment("user", f"{wheel}[pandas]")
    use("user")


@pytest.mark.skipif(not os.path.exists(SOURCE / ".git"), reason="this is not a clone")
def test_a_git_url_installs():
    make_environment("user", f"git+{SOURCE.as_uri()}", "pandas")
    use("user")
