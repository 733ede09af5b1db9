"""A whole day of a real heart's beats."""

import unittest
from fractions import Fraction

import exact
from command import Study, outside_data

DAY = outside_data("ecg/rr24h_healthy_000_ms.txt")


class Day(unittest.TestCase):
    def test_rmssd_takes_one_encryption_and_one_run(self):
        study = Study("paper-1024", slots=16)
        study.encrypt("t.he", DAY, ["rr=#1:u11", "prev=#1:u11"], "--lag", "prev")
        program = "d = rr - prev; sqrt(mean(d*d)), countif(abs(d) > 50)"
        self.assertEqual(study.result(program, "t.he"), [["55.7491", "21561"]])

    def test_the_compact_mean_takes_at_most_2000_denoises(self):
        study = Study("secure-128")
        study.encrypt("t.he", DAY, ["rr:0..2047"], "--compact")
        self.assertLessEqual(study.run("mean(rr)", "t.he")["denoises"], 2000)
        beats = [Fraction(line) for line in DAY.read_text().split()]
        self.assertEqual(study.decrypt(), [[exact.printed(exact.mean(beats), 4)]])


if __name__ == "__main__":
    unittest.main()
