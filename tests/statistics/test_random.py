"""Random tables and programs, with decimals, NA and groups, agree with exact fractions."""

import unittest

from command import SCALE, SEED, Study
from random_study import check_seeds


class RandomPrograms(unittest.TestCase):
    def test_on_the_paper_preset(self):
        check_seeds(self, Study("paper-1024"), range(SEED, SEED + 10 * SCALE), most_rows=6)


if __name__ == "__main__":
    unittest.main()
