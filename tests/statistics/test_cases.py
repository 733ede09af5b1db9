"""Small tables of the kinds that people bring, and what the server may learn of a table."""

import shutil
import unittest

from command import SOURCE, Study

PATIENTS = ["w:0.0..9.9", "n:-2..5", "sex:{F,M}", "ill:bool", "seen:2020-01-01..2020-01-31"]


class Cases(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.study = Study("paper-1024")

    def result(self, text, columns, program, encrypt=(), run=()):
        table = self.study.encrypt("t.he", self.study.write("t.csv", text), columns, *encrypt)
        return self.study.result(program, table, *run)

    def test_a_percentage_is_not_truncated(self):
        text = "id,sbp\n1,139\n2,140\n3,171\n"
        self.assertEqual(self.result(text, ["sbp:u8"], "100*mean(sbp>=140)"), [["66.6667"]])

    def test_the_truth_values_of_r_are_counted(self):
        text = '"id","ill"\n1,FALSE\n2,NA\n3,TRUE\n4,FALSE\n5,TRUE\n'
        self.assertEqual(self.result(text, ["ill:bool"], "sum(ill), count(ill)"), [["2", "4"]])

    def test_durations_add_as_seconds(self):
        text = 'Sport,Moving Time\nSwim,"00:45:30"\nRide,"02:00:01"\n'
        self.assertEqual(self.result(text, ["t=Moving Time:duration"], "sum(t)"), [["9931"]])

    def test_a_lag_gives_successive_differences(self):
        program = "d = rr - prev; countif(abs(d) > 50), sum(d*d), count(d)"
        columns, lag = ["rr=#1:u11", "prev=#1:u11"], ["--lag", "prev"]
        result = self.result("900\n950\n899\n\n700\n710\n", columns, program, lag)
        self.assertEqual(result, [["1", "5201", "3"]])

    def test_a_median_and_the_first_row_of_a_maximum(self):
        result = self.result("v\n-20\n31\n4\n31\n", ["v:i8"], "median(v), argmax(v)")
        self.assertEqual(result, [["17.5000", "2"]])

    def test_a_row_without_a_label_is_in_no_arm(self):
        program = 'sum(x where arm != "a"), mean(arm == "a"), sum(x where isna(arm))'
        text, group = "arm,x\na,1\nb,2\n,4\nNA,8\n", ["--group", "arm"]
        result = self.result(text, ["x:u4"], program, group, ["--overall"])
        self.assertEqual(result, [["2", "0.5000", "12"]])

    def test_the_listed_text_na_is_not_the_group_of_missing_cells(self):
        text, columns = "region,x\nNA,1\nEU,2\n,4\n", ["region:{NA,EU}", "x:u3"]
        result = self.result(text, columns, "s = sum(x)", run=["--by", "region"])
        self.assertEqual(result, [["NA", "1"], ["EU", "2"], ["", "4"]])
        shutil.move(self.study.folder / "r.he", self.study.folder / "sums.he")
        result = self.study.result('sum(s where region != "EU")', "--overall", "sums.he")
        self.assertEqual(result, [["1"]])

    def test_a_share_is_never_truncated_in_silence(self):
        text = "x\n0\n3\n6\n7\n"
        self.assertEqual(self.result(text, ["x:u3"], "quantile(x, 1/3.0)"), [["3.0000"]])
        for program in ["quantile(x, 1/3)", "p = 25/100; quantile(x, 1.0 - p)"]:
            with self.assertRaisesRegex(AssertionError, r"(?s)status 2: .*1/3\.0"):
                self.study.run(program, "t.he")


class Secrecy(unittest.TestCase):
    TABLES = [
        "arm,w,n,sex,ill,seen\na,1.5,5,F,yes,2020-01-02\nb,9.9,-2,M,no,2020-01-31\n"
        "a,0.0,1,M,no,2020-01-09\n",
        "arm,w,n,sex,ill,seen\na,NA,,M,NA,\nb,,0,NA,yes,2020-01-01\na,,,,,\n",
    ]
    RUNS = [
        ["mean(w), median(n), argmax(n), count(seen), max(seen)"],
        ["sum(w where ill), countif(isna(n))", "--by", "sex"],
        ["w / n, coalesce(n, 1), ill || n > 0, sex"],
    ]

    def seen_by_the_server(self, study, text, key, runs):
        study.encrypt("t.he", study.write("t.csv", text), PATIENTS, "--group", "arm", key=key)
        seen = [study.he("info", "t.he"), study.json("info", "t.he")]
        seen.append((study.folder / "t.he").stat().st_size)
        for run in runs:
            counts = study.run(*run, "t.he")
            seen.append({name: n for name, n in counts.items() if not name.endswith("seconds")})
            seen += [study.json("info", "r.he"), (study.folder / "r.he").stat().st_size]
        return seen

    def test_values_and_missing_cells_leave_no_trace(self):
        for study, runs in [
            (Study("paper-1024"), self.RUNS),
            (Study("paper-1024", slots=2), self.RUNS),
            (Study("secure-128"), [["count(w), sum(ill)", "--overall"]]),
        ]:
            for key in ["secret", "public"]:
                first, second = (self.seen_by_the_server(study, t, key, runs) for t in self.TABLES)
                self.assertEqual(first, second)


class FormatOne(unittest.TestCase):
    def test_its_public_missing_cells_pool_with_secret_ones(self):
        for name in ["paper-1024", "six-slots"]:
            study, old = Study("paper-1024"), SOURCE / "tests/release/format-1" / name
            shutil.copytree(old, study.folder / "k", dirs_exist_ok=True)
            # The old rows are left: 6, 5, -3, 3 and right: NA, 2, 1.
            table = study.write("t.csv", "side,x\nleft,\nright,0.009\n")
            study.encrypt("t.he", table, ["x:0..9"], "--scale", "x=1e3", "--group", "side")
            program = "mean(x), median(x), min(x), argmax(x), countif(isna(x))"
            self.assertEqual(
                study.result(program, "k/rows.he", "t.he"),
                [
                    ["left", "2.7500", "4.0000", "-3", "1", "1"],
                    ["right", "4.0000", "2.0000", "1", "9", "1"],
                ],
            )


if __name__ == "__main__":
    unittest.main()
