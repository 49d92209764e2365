import unittest

from tally.stats import mean, median


class Stats(unittest.TestCase):
    def test_mean(self):
        self.assertEqual(mean([100, 300]), 200)

    def test_median_of_an_odd_count(self):
        self.assertEqual(median([900, 100, 200]), 200)
