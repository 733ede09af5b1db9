import doctest
import re
import runpy
import sys

import pandas as pd
import pytest
from support import SOURCE


def test_the_manual_is_true():
    outcome = doctest.testfile(
        str(SOURCE / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.failed == 0 < outcome.attempted


def test_the_readme_is_true(capsys):
    (code,) = re.findall(
        r"```python\n(.*?)```", (SOURCE / "README.md").read_text("utf-8"), re.DOTALL
    )
    exec(code, {})
    assert capsys.readouterr().out.split() == ["m", "0", re.search(r"# m is (.*)", code)[1]]


def test_the_example_agrees_with_pandas(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["two_clinics.py", "paper-1024"])
    example = runpy.run_path(str(SOURCE / "examples/two_clinics.py"), run_name="__main__")
    patients = pd.concat(example["CLINICS"])
    for arm, rows in patients.groupby("arm"):
        age, sbp = rows.age, rows.sbp
        right = (
            len(rows),
            100 * (rows.sex == "F").mean(),
            age.mean(),
            age.std(),
            sbp.mean(),
            sbp.isna().sum(),
        )
        assert example["table_1"][arm].astype(float).tolist() == pytest.approx(right, abs=0.0501)
    right = [patients.sbp.between(low, low + 19).sum() for low in example["BINS"]]
    assert example["counts"].tolist() == right
    assert capsys.readouterr().out.count("#") == patients.sbp.count()
