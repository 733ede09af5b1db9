"""A real drug trial of 5,232 ECGs, beside pandas."""

import os
from pathlib import Path

import pandas as pd
import pytest
from support import SOURCE

import libhe

DATA = Path(os.environ.get("HE_TEST_DATA", SOURCE / "../shared/data"))
CSV = DATA / "ecg/ecgrdvq_SCR-002.Clinical.Data.csv"
COLUMNS = {
    "qt": ("QT", "0..1023"),
    "rr": ("RR", "0..2047"),
    "w": ("WGHT", "0.0..200.0"),
    "h": ("HGHT", "100.0..220.0"),
    "sex": ("SEX", "{F,M}"),
}

pytestmark = pytest.mark.skipif(not CSV.exists(), reason="HE_TEST_DATA lacks the trial")


def line(t):
    both = t[["qt", "rr"]].dropna()
    slope = both.qt.cov(both.rr) / both.rr.var()
    return both.qt.corr(both.rr), slope, both.qt.mean() - slope * both.rr.mean()


def effect(t):
    means = t.groupby("EXTRT").qt.mean()
    return [means["Dofetilide"] - means["Placebo"]]


CASES = {
    "mean(qt), sd(qt), count(qt)": lambda t: t.qt.agg(["mean", "std", "count"]),
    "quantile(qt, 0.25), median(qt), quantile(qt, 0.75)": lambda t: t.qt.quantile(
        [0.25, 0.5, 0.75]
    ),
    'mean(w where sex == "F"), countif(w > 70.5)': lambda t: (
        t.w[t.sex == "F"].mean(),
        (t.w > 70.5).sum(),
    ),
    "corr(qt, rr), slope(qt, rr), intercept(qt, rr)": line,
    "100*mean(qt*qt > 250*rr)": lambda t: [100 * ((t.qt**2 - 250 * t.rr).dropna() > 0).mean()],
    'mean(qt where EXTRT == "Dofetilide") - mean(qt where EXTRT == "Placebo")': effect,
    "bmi = w/(h/100)^2; mean(bmi), countif(bmi > 25)": lambda t: (t.bmi.mean(), (t.bmi > 25).sum()),
    "mean(qt where qt > 600)": lambda t: [t.qt[t.qt > 600].mean()],
}


@pytest.fixture(scope="module")
def trial():
    frame = pd.read_csv(CSV)
    keys = libhe.keygen("paper-1024", slots=16)
    table = keys.public.encrypt(frame, COLUMNS, group="EXTRT")
    plain = frame.rename(columns={header: name for name, (header, _) in COLUMNS.items()})
    plain["bmi"] = plain.w / (plain.h / 100) ** 2

    def run(program, **options):
        return keys.secret.decrypt(libhe.Server(keys.eval).run(program, table, **options))

    return plain, run


@pytest.mark.parametrize("program", CASES)
def test_a_statistic_agrees(trial, program):
    plain, run = trial
    got = run(program, overall=True).astype(float).iloc[0].tolist()
    assert got == pytest.approx(list(CASES[program](plain)), abs=1e-4, nan_ok=True)


def test_secret_groups_agree(trial):
    plain, run = trial
    got = run("m = mean(qt)", by="sex").dropna().set_index("sex").m.astype(float)
    assert got.to_dict() == pytest.approx(plain.groupby("sex").qt.mean().to_dict(), abs=1e-4)
