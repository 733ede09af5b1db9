"""Times encrypting a table and running a program on it, in Python and with the command.

After scripts/test: PYTHONPATH=build/python /usr/bin/python3 bench/python_rows.py build/bin/he

Both load their keys from files and write to files. Python starts from a DataFrame, and the command
from the same table as CSV. The figures are the least of the repeats.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

import libhe

TYPE = "0..2047"


def make_up_beats(rows: int) -> pd.DataFrame:
    """Missing cells make the column one of floats, which is slower to read than one of integers."""
    draw = np.random.default_rng(1)
    rr = np.where(draw.random(rows) < 0.01, np.nan, draw.integers(400, 1400, rows))
    return pd.DataFrame({"arm": np.sort(draw.choice(["drug", "placebo"], rows)), "rr": rr})


def seconds(step: Callable[[], object]) -> tuple[float, float]:
    """Of the processors, with those of children, and of the clock."""
    before = sum(os.times()[:4]), time.perf_counter()
    step()
    return sum(os.times()[:4]) - before[0], time.perf_counter() - before[1]


def compare(command: str, statistic: str, rows: int, repeats: int) -> pd.DataFrame:
    def he(line: str, *more: str) -> None:
        subprocess.run([command, *line.split(), *more, "--quiet"], check=True)

    frame, program = make_up_beats(rows), f"m = {statistic}(rr)"
    frame.to_csv("beats.csv", index=False, float_format="%.0f")
    he("keygen --out k")
    steps = {
        ("encrypt", "command"): lambda: he(
            f"encrypt --key k/public.key --out c.he --csv beats.csv --column rr:{TYPE} --group arm"
        ),
        ("encrypt", "python"): lambda: libhe.load("k/public.key").encrypt(
            frame, {"rr": TYPE}, group="arm", out="p.he"
        ),
        ("run", "command"): lambda: he("run --key k/eval.key --out rc.he", program, "c.he"),
        ("run", "python"): lambda: libhe.Server(libhe.load("k/eval.key")).run(
            program, libhe.load("p.he"), out="rp.he"
        ),
    }
    times = [(*name, *seconds(step)) for _ in range(repeats) for name, step in steps.items()]
    right = frame.groupby("arm").rr.agg(statistic).to_numpy()
    for result in "rc.he", "rp.he":
        found = libhe.load("k/secret.key").decrypt(libhe.load(result)).m.astype(float)
        np.testing.assert_allclose(found, right, rtol=0, atol=1e-4)
    table = pd.DataFrame(times, columns=["step", "by", "cpu", "wall"])
    least = table.groupby(["step", "by"]).min().unstack()
    least.loc["both"] = least.sum()
    for clock in "cpu", "wall":
        least[clock, "ratio"] = least[clock, "python"] / least[clock, "command"]
    return least.sort_index(axis="columns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=os.path.abspath, help="the path of he")
    parser.add_argument("--statistic", choices=["mean", "count"], default="mean")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(compare(options.command, options.statistic, options.rows, options.repeats).round(2))


if __name__ == "__main__":
    main()
