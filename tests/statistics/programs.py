"""Random programs. Each term has its text, its meaning, and the places that it must print with."""

import math
import operator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Callable, Optional

import exact

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Term:
    text: str
    value: Callable  # of a row or, with a column function, of a group's rows
    real: bool = False
    places: Optional[int] = 0  # None for those of --decimals
    exact: bool = True  # or else within one unit of the last place


def strict(function, *terms):
    """NA if any operand is."""

    def value(scope):
        operands = [term.value(scope) for term in terms]
        return None if None in operands else function(*operands)

    return value


def combined(text, value, terms, places=max):
    each = [term.places for term in terms]
    real = any(term.real for term in terms)
    return Term(text, value, real, None if None in each else places(each))


def call(name, *terms):
    return f"{name}({', '.join(term.text for term in terms)})"


def literal(text):
    places = len(text.partition(".")[2])
    return Term(f"({text})", lambda _: Fraction(text), places > 0, places)


def arithmetic(sign, a, b):
    function = {"+": operator.add, "-": operator.sub, "*": operator.mul}[sign]
    places = sum if sign == "*" else max
    return combined(f"({a.text} {sign} {b.text})", strict(function, a, b), [a, b], places)


def divided(a, b):
    text = f"({a.text} / {b.text})"
    if a.real or b.real:
        return Term(text, strict(exact.quotient, a, b), True, None)
    return Term(text, strict(lambda x, y: math.trunc(Fraction(x) / y) if y else None, a, b))


def where(x, condition):
    def value(scope):
        return x.value(scope) if condition.value(scope) else None

    return replace(x, text=f"({x.text} where {condition.text})", value=value)


def choice(condition, a, b):
    def value(scope):
        chosen = condition.value(scope)
        return None if chosen is None else (a if chosen else b).value(scope)

    return combined(f"({condition.text} ? {a.text} : {b.text})", value, [a, b])


def coalesce(a, b):
    def value(scope):
        first = a.value(scope)
        return b.value(scope) if first is None else first

    return combined(call("coalesce", a, b), value, [a, b])


def lookup(index, elements):
    def value(scope):
        i = index.value(scope)
        return elements[int(i)].value(scope) if i in range(len(elements)) else None

    return combined(
        f"lookup({index.text}, [{', '.join(e.text for e in elements)}])", value, elements
    )


def logical(sign, a, b):
    decisive = sign == "||"

    def value(scope):
        sides = [None if v is None else bool(v) for v in (a.value(scope), b.value(scope))]
        return decisive if decisive in sides else None if None in sides else not decisive

    return Term(f"({a.text} {sign} {b.text})", value)


def over_rows(text, function, terms, places, empty=None):
    """A column function of the rows that have every term."""

    def value(rows):
        cells = [[term.value(row) for term in terms] for row in rows]
        kept = [row for row in cells if None not in row]
        return function(*zip(*kept)) if kept else empty

    return Term(text, value, True, places)


def row_of_extreme(name, x):
    def value(rows):
        kept = [row for row in rows if x.value(row) is not None]
        return (min if name == "argmin" else max)(kept, key=x.value)["number"] if kept else None

    return Term(call(name, x), value, True)


class Generator:
    """Builds on `numbers` and `conditions`, which draw a term with no operator."""

    def __init__(self, rng, numbers, conditions=None):
        self.rng, self.numbers, self.conditions = rng, numbers, conditions

    def literal(self):
        return literal(self.rng.choice(["1", "2", "3", "-2", "0.5", "-1.5", "2.0", "0.25"]))

    def operand(self, depth, divides):
        return self.literal() if self.rng.random() < 0.35 else self.number(depth, divides)

    def condition(self, depth):
        rng, kind = self.rng, self.rng.randrange(6)
        if kind < 2 and self.conditions:
            return self.conditions()
        if kind == 2 and depth > 0:
            sides = self.condition(depth - 1), self.condition(depth - 1)
            return logical(rng.choice(["&&", "||"]), *sides)
        if kind == 3 and depth > 0:
            c = self.condition(depth - 1)
            return Term(f"(!{c.text})", strict(operator.not_, c))
        a = self.number(depth - 1)
        if kind == 4:
            return Term(call("isna", a), lambda scope: a.value(scope) is None)
        sign, b = rng.choice(list(COMPARISONS)), self.operand(depth - 1, True)
        return Term(f"({a.text} {sign} {b.text})", strict(COMPARISONS[sign], a, b))

    def rounding(self, x):
        name = self.rng.choice(["trunc", "floor", "ceil", "round", "places"])
        if name == "places":
            return Term(f"round({x.text}, 1)", strict(lambda v: exact.nearest(v, 1), x), True, 1)
        return Term(call(name, x), strict(getattr(math, name, exact.nearest), x))

    def number(self, depth, divides=True):
        """Without `divides`, it is a decimal, which a column function need not round."""
        rng = self.rng
        if depth <= 0:
            return self.numbers()
        kind = rng.choice(
            ["+", "-", "*", "/", "/", "where", "?", "coalesce", "min", "max", "abs", "round", "[]"]
        )
        a = self.number(depth - 1, divides or kind == "round")
        b = self.operand(depth - 1, divides)
        if kind in "+-*":
            return arithmetic(kind, *rng.sample([a, b], 2))
        if kind == "/":
            return divided(a, b) if divides else self.rounding(divided(a, b))
        if kind == "?":
            return choice(self.condition(depth - 1), a, b)
        if kind == "coalesce":
            return coalesce(a, b)
        if kind in ("min", "max"):
            return combined(call(kind, a, b), strict(min if kind == "min" else max, a, b), [a, b])
        if kind == "abs":
            return replace(a, text=call("abs", a), value=strict(abs, a))
        if kind == "round":
            return self.rounding(a)
        if kind == "[]":
            return lookup(self.rounding_down(a), [self.literal(), b, self.literal()])
        return where(a, self.condition(depth - 1))

    @staticmethod
    def rounding_down(x):
        return Term(call("floor", x), strict(math.floor, x))

    def curve(self):
        name, x = self.rng.choice(["sqrt", "exp", "log", "logistic"]), self.numbers()
        x = arithmetic("*", x, literal("0.5"))
        return Term(call(name, x), strict(getattr(exact, name), x), True, None, name == "sqrt")

    def argument(self):
        x = self.number(self.rng.choice([0, 0, 1]), divides=False)
        return where(x, self.condition(1)) if self.rng.random() < 0.3 else x

    def rational_statistic(self):
        rng, x = self.rng, self.argument()
        name = rng.choice(
            "count countif sum mean mean min max any all var cov slope intercept median quantile "
            "argmin argmax".split()
        )
        if name in ("argmin", "argmax"):
            return row_of_extreme(name, x)
        if name == "count":
            return over_rows(call(name, x), len, [x], 0, empty=0)
        if name in ("countif", "any", "all"):
            c = self.condition(1)
            function, empty = {"countif": (sum, 0), "any": (any, None), "all": (all, None)}[name]
            return over_rows(call(name, c), function, [c], 0, empty)
        if name in ("sum", "min", "max"):
            function = {"sum": sum, "min": min, "max": max}[name]
            return over_rows(call(name, x), function, [x], x.places)
        if name in ("median", "quantile"):
            share = "0.5" if name == "median" else rng.choice(["0", "0.1", "0.25", "0.95", "1"])
            text = call(name, x) if name == "median" else f"quantile({x.text}, {share})"
            return over_rows(text, lambda xs: exact.quantile(xs, share), [x], None)
        terms = [x] if name in ("mean", "var") else [x, self.numbers()]
        return over_rows(call(name, *terms), getattr(exact, name), terms, None)

    def statistic(self):
        rng, kind = self.rng, self.rng.randrange(10)
        if kind < 2:
            terms = [self.argument(), self.numbers()][: kind + 1]
            name = ["sd", "corr"][kind]
            return over_rows(call(name, *terms), getattr(exact, name), terms, None)
        if kind == 2:
            ratio = divided(arithmetic("*", self.numbers(), literal("1.0")), self.numbers())
            x, name = rng.choice([ratio, self.curve()]), rng.choice(["mean", "sum", "max", "sd"])
            function = {"mean": exact.mean, "sum": sum, "max": max, "sd": exact.sd}[name]
            return replace(over_rows(call(name, x), function, [x], None), exact=False)
        return Generator(rng, self.rational_statistic).number(1 if kind < 6 else 0)
