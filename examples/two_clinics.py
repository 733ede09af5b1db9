"""From two clinics' patients to a "Table 1" and a histogram, by a server that sees neither.

The patients are random numbers. An argument names a preset: paper-1024 is quick, and insecure.
"""

import random
import sys

import pandas as pd

import libhe

TYPES = {"sex": "{F,M}", "age": "18..110", "sbp": "0..255"}
TABLE_1 = """
    n = count(age)
    women_pct = 100 * mean(sex == "F")
    age_mean = mean(age), age_sd = sd(age)
    sbp_mean = mean(sbp), sbp_missing = countif(isna(sbp))
    n, women_pct, age_mean, age_sd, sbp_mean, sbp_missing
"""
BINS = range(100, 180, 20)


def make_up_patients(count: int, seed: int) -> pd.DataFrame:
    draw = random.Random(seed)
    return pd.DataFrame(
        {
            "arm": ("drug", "placebo")[patient % 2],
            "sex": draw.choice("FM"),
            "age": draw.randint(40, 85),
            "sbp": round(draw.triangular(100, 179, 130)) if draw.random() > 0.1 else None,
        }
        for patient in range(count)
    )


CLINICS = make_up_patients(14, seed=1), make_up_patients(10, seed=2)


def study(keys: libhe.Keys) -> tuple[pd.DataFrame, pd.Series]:
    # Each clinic encrypts with the study's public key. Only the arm stays readable.
    tables = [keys.public.encrypt(patients, TYPES, group="arm") for patients in CLINICS]

    # The server pools them, with the evaluation key alone.
    server = libhe.Server(keys.eval)
    table_1 = server.run(TABLE_1, *tables, decimals=1)
    histogram = server.run(
        f"hist(sbp, {BINS.start}, {BINS.stop}, {BINS.step})", *tables, overall=True
    )

    # The statistician decrypts the answers.
    counts = keys.secret.decrypt(histogram).iloc[0].set_axis(BINS)
    return keys.secret.decrypt(table_1).set_index("arm").T, counts


if __name__ == "__main__":
    table_1, counts = study(libhe.keygen(*sys.argv[1:]))
    print(table_1, "\n\nSystolic pressure, mmHg")
    for low, count in counts.items():
        print(f"{low} to {low + BINS.step - 1}  {count:2}  {'#' * count}")
