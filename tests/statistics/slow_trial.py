"""A real drug trial, against pandas and against plain arithmetic."""

import csv
import unittest
from fractions import Fraction

import exact
import pandas
from command import Study, outside_data

TRIAL = outside_data("ecg/ecgrdvq_SCR-002.Clinical.Data.csv")
COLUMNS = ["qt:0..1023", "rr:0..2047", "w=WGHT:0.0..200.0", "h=HGHT:100.0..220.0", "sex:{F,M}"]
FIRST_QUESTIONS = {
    "mean(qt), sd(qt), count(qt)": "399.6338 33.6346 5219",
    "quantile(qt, 0.25), median(qt), quantile(qt, 0.75)": "375.0000 396.0000 418.0000",
    'mean(w where sex == "F"), countif(w > 70.5)': "65.8870 2112",
}
QUESTIONS = FIRST_QUESTIONS | {
    "corr(qt, rr), slope(qt, rr), intercept(qt, rr)": "0.3977 0.0955 308.5138",
    "100*mean(qt*qt > 250*rr)": "3.0657",
    'mean(qt where EXTRT == "Dofetilide") - mean(qt where EXTRT == "Placebo")': "39.4622",
    "bmi = w/(h/100)^2; mean(bmi), countif(bmi > 25)": "23.0353 1632",
    "mean(qt where qt > 600)": "NA",
}


class WholeTrial(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.study = Study("paper-1024", slots=16)
        cls.study.encrypt("t.he", TRIAL, [*COLUMNS, "age:18..63"], "--group", "EXTRT")

    def test_each_question_has_the_answer_of_pandas(self):
        for program, answer in QUESTIONS.items():
            with self.subTest(program):
                (row,) = self.study.result(program, "--overall", "t.he")
                self.assertEqual(" ".join(cell or "NA" for cell in row), answer)

    def test_an_encrypted_column_groups(self):
        result = self.study.result("mean(qt)", "--by", "sex", "t.he")
        self.assertEqual(result, [["F", "396.7730"], ["M", "402.4350"], ["NA", None]])

    def test_table_1_is_that_of_pandas(self):
        arms = pandas.read_csv(TRIAL).groupby("EXTRT")
        table = {
            "count(sex)": arms.SEX.count(),
            'countif(sex == "F")': arms.SEX.agg(lambda sex: (sex == "F").sum()),
            '100*mean(sex == "F")': arms.SEX.agg(lambda sex: 100 * (sex == "F").mean()),
            "median(age)": arms.AGE.median(),
            "quantile(age, 0.25)": arms.AGE.quantile(0.25),
            "quantile(age, 0.75)": arms.AGE.quantile(0.75),
            "mean(w)": arms.WGHT.mean(),
            "sd(w)": arms.WGHT.std(),
            "min(h)": arms.HGHT.min(),
            "max(h)": arms.HGHT.max(),
            "mean(qt)": arms.QT.mean(),
            "sd(qt)/sqrt(count(qt))": arms.QT.sem(),
            "countif(isna(qt))": arms.QT.agg(lambda qt: qt.isna().sum()),
        }
        result = self.study.result(", ".join(table), "t.he")
        self.assertEqual([row[0] for row in result], sorted(arms.groups))
        for arm, *cells in result:
            self.assertEqual(len(cells), len(table))
            for cell, (program, right) in zip(cells, table.items()):
                # Half of the last place, and a little for pandas's floating point.
                self.assertAlmostEqual(float(cell), right[arm], delta=5.0001e-5, msg=(arm, program))


class SecureSlice(unittest.TestCase):
    def test_the_first_questions_agree_with_plain_arithmetic(self):
        with TRIAL.open(newline="") as file:
            everyone = list(csv.DictReader(file))
        rows = everyone[::750] + [next(row for row in everyone if row["QT"] == "NA")]
        study = Study("secure-128")
        with (study.folder / "slice.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        study.encrypt("t.he", "slice.csv", COLUMNS, "--group", "EXTRT")

        qt = [Fraction(row["QT"]) for row in rows if row["QT"] != "NA"]
        weights = [(row["SEX"], Fraction(row["WGHT"])) for row in rows]
        women = [w for sex, w in weights if sex == "F"]
        heavy = [w for _, w in weights if w > Fraction("70.5")]
        answers = [
            [exact.printed(exact.mean(qt), 4), exact.printed(exact.sd(qt), 4), str(len(qt))],
            [exact.printed(exact.quantile(qt, share), 4) for share in ("0.25", "0.5", "0.75")],
            [exact.printed(exact.mean(women), 4), str(len(heavy))],
        ]
        for program, answer in zip(FIRST_QUESTIONS, answers):
            with self.subTest(program):
                self.assertEqual(study.result(program, "--overall", "t.he"), [answer])


if __name__ == "__main__":
    unittest.main()
