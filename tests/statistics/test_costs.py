"""Whole-number programs without a division pay nothing for fractions and NA."""

import unittest

from command import Study

# The denoises of commit c224e0c for a:i8 and b:u6, on paper-1024 and on secure-128.
SINGLE_VALUES = {
    "a*b - b": (0, 96),
    "a < b ? a : b": (0, 22),
    "abs(a - b) > 9": (4, 31),
    "sqrt(a*a) + popcount(b)": (27, 128),
    "a && b || !a": (0, 14),
    "a^3 >> 2": (23, 256),
    "a << u2(b)": (0, 32),
}
ON_300_ROWS = {
    "a*b": (0, 26400),
    "a && b": (0, 3900),
    "sum(a*b)": (3230, 31224),
    "countif(a > b)": (75, 2713),
    "max(a) - min(a)": (2687, 13208),
    "any(a > 3), all(b)": (306, 4794),
    "sum(abs(a - b))": (2030, 9092),
}


class Costs(unittest.TestCase):
    def test_none_is_above_that_of_the_first_release(self):
        study = Study("paper-1024")
        table = ["--rows", 300, "--public-missing"]
        for programs, options in [(SINGLE_VALUES, []), (ON_300_ROWS, table)]:
            for program, counts in programs.items():
                for preset, most in zip(["paper-1024", "secure-128"], counts):
                    words = ["explain", "--preset", preset, *options, program, "a:i8", "b:u6"]
                    self.assertLessEqual(study.json(*words, "--threads=1")["denoises"], most, words)


if __name__ == "__main__":
    unittest.main()
