"""The language's numbers and statistics in exact fractions, from their textbook definitions.

NA is None. Roots, exp and log have 60 digits, and a root that is a short decimal is exact.
"""

import math
from decimal import Context
from fractions import Fraction

DIGITS = Context(prec=60)


def nearest(x, places=0):
    """Rounds half away from zero."""
    units = math.floor(abs(x) * 10**places + Fraction(1, 2))
    return Fraction(units if x >= 0 else -units, 10**places)


def printed(x, places):
    if x is None:
        return None
    units = int(nearest(x, places) * 10**places)
    whole, rest = divmod(abs(units), 10**places)
    return "-" * (units < 0) + str(whole) + (f".{rest:0{places}}" if places else "")


def _decimal(x):
    return DIGITS.divide(x.numerator, x.denominator)


def sqrt(x):
    return None if x is None or x < 0 else Fraction(DIGITS.sqrt(_decimal(x)))


def exp(x):
    return Fraction(DIGITS.exp(_decimal(x)))


def log(x):
    return Fraction(DIGITS.ln(_decimal(x))) if x > 0 else None


def logistic(x):
    return 1 / (1 + exp(-x))


def quotient(x, y):
    return Fraction(x) / y if y else None


def mean(xs):
    return quotient(sum(xs), len(xs))


def cov(xs, ys):
    if len(xs) < 2:
        return None
    mx, my = mean(xs), mean(ys)
    return sum((x - mx) * (y - my) for x, y in zip(xs, ys)) / (len(xs) - 1)


def var(xs):
    return cov(xs, xs)


def sd(xs):
    return sqrt(var(xs))


def corr(xs, ys):
    if not var(xs) or not var(ys):
        return None
    c = cov(xs, ys)
    return sqrt(c * c / (var(xs) * var(ys))) * (1 if c >= 0 else -1)


def slope(ys, xs):
    return quotient(cov(xs, ys), var(xs))


def intercept(ys, xs):
    rise = slope(ys, xs)
    return None if rise is None else mean(ys) - rise * mean(xs)


def quantile(xs, share):
    ordered, place = sorted(xs), (len(xs) - 1) * Fraction(share)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return below + (above - below) * (place % 1)
