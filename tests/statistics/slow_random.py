"""More seeds than test_random.py has, on longer tables, with slots and on the lattice engine."""

import unittest

from command import SCALE, SEED, Study
from random_study import check_seeds


def seeds(first, count):
    return range(SEED + first, SEED + first + count * SCALE)


class RandomPrograms(unittest.TestCase):
    def test_on_the_paper_preset(self):
        check_seeds(self, Study("paper-1024"), seeds(1000, 150), most_rows=12)

    def test_with_slots(self):
        check_seeds(self, Study("paper-1024", slots=3), seeds(2000, 50), most_rows=12)

    def test_on_the_secure_preset(self):
        check_seeds(self, Study("secure-128"), seeds(3000, 1), most_rows=3)


if __name__ == "__main__":
    unittest.main()
