"""One seed's tables and programs, run by `he` and compared with exact fractions."""

import itertools
import random
from fractions import Fraction

import exact
from command import repeated
from programs import COMPARISONS, Generator, Term, strict

# Each is the least and the greatest value in units of the last place, and the places.
RANGES = [(0, 7, 0), (-4, 3, 0), (3, 12, 0), (-9, -2, 0), (0, 25, 1), (-12, 12, 1), (95, 120, 2)]
NUMBERS = ["x", "y", "z"]
LABELS = ["arm", "site"]
SECRET_GROUPS = {"sex": ["F", "M", "NA"], "ill": ["0", "1", "NA"]}


def printed_labels(row, names):
    return ["NA" if row[name] is None else str(row[name]) for name in names]


class RandomStudy:
    def __init__(self, study, seed, most_rows):
        self.study, self.rng = study, random.Random(seed)
        self.ranges = {name: self.rng.choice(RANGES) for name in NUMBERS}
        self.rows, self.files = [], []
        for _ in range(self.rng.randint(1, 2)):
            self.add_table(self.rng.randint(1, most_rows))
        self.generator = Generator(self.rng, self.column, self.condition)

    def random_row(self, gaps):
        rng = self.rng
        row = {"sex": rng.choice("FM"), "ill": rng.randint(0, 1)}
        for name, (low, high, places) in self.ranges.items():
            row[name] = Fraction(rng.choice([low, high, *rng.sample(range(low, high), 3)]))
            row[name] /= 10**places
        row = {name: None if rng.random() < gaps else cell for name, cell in row.items()}
        row["arm"] = None if rng.random() < gaps / 2 else rng.choice(["drug", "none"])
        return row | {"site": rng.choice("ab")}

    def cell(self, name, value):
        if value is None:
            return self.rng.choice(["", "NA"])
        if name == "ill":
            return self.rng.choice([["0", "no", "FALSE"], ["1", "Yes", "true"]][value])
        return exact.printed(value, self.ranges[name][2]) if name in NUMBERS else value

    def add_table(self, count):
        rng = self.rng
        gaps = rng.choice([0, 0.15, 0.15, 0.6])
        rows = [self.random_row(gaps) for _ in range(count)]
        lines = [list(rows[0])] + [[self.cell(*item) for item in row.items()] for row in rows]
        table = self.study.write("t.csv", "".join(",".join(line) + "\n" for line in lines))
        # The first table's list sets the order of the groups.
        columns = ["sex:{M,F}" if self.files else "sex:{F,M}", "ill:bool"]
        for name, (low, high, places) in self.ranges.items():
            ends = [exact.printed(Fraction(end, 10**places), places) for end in (low, high)]
            columns.append(f"{name}:{'..'.join(ends)}")
        options = repeated("--group", LABELS) + ["--public-missing"] * (rng.random() < 0.35)
        out, key = f"{len(self.files)}.he", rng.choice(["secret", "public"])
        self.files.append(self.study.encrypt(out, table, columns, *options, key=key))
        self.rows += [row | {"number": len(self.rows) + i} for i, row in enumerate(rows, 1)]

    def column(self):
        name = self.rng.choice(NUMBERS)
        places = self.ranges[name][2]
        return Term(name, lambda row: row[name], places > 0, places)

    def condition(self):
        name = self.rng.choice(["sex", "ill", "arm"])
        column = Term(name, lambda row: row[name])
        if name == "ill":
            return column
        # A label can only be compared with a text that some row has.
        texts = ["F", "M"] if name == "sex" else [row[name] for row in self.rows if row[name]]
        if not texts or self.rng.random() < 0.1:
            return Term(f"isna({name})", lambda row: row[name] is None)
        text = self.rng.choice(texts)
        sign = self.rng.choice(["==", "!="])
        test = strict(lambda cell: COMPARISONS[sign](cell, text), column)
        return Term(f'({name} {sign} "{text}")', test)

    def groups(self, names):
        public = [name for name in names if name in LABELS]
        present = sorted({tuple(printed_labels(row, public)) for row in self.rows})
        secret = [SECRET_GROUPS[name] for name in names if name not in LABELS]
        for labels, *cells in itertools.product(present, *secret):
            key = [*labels, *cells]
            yield key, [row for row in self.rows if printed_labels(row, names) == key]

    def check(self, terms, scopes, options):
        """Each scope is a result's labels, and what its terms are computed from."""
        decimals = self.rng.choice([0, 1, 2, 4])
        program = ", ".join(term.text for term in terms)
        options = [*options, *(["--decimals", decimals] * (decimals != 4))]
        result = self.study.result(program, *options, *self.files)
        assert len(result) == len(scopes), f"{program} {options}: {result}"
        for got, (labels, scope) in zip(result, scopes):
            assert got[: len(labels)] == labels, f"{program} {options}: {got} for {labels}"
            assert len(got) == len(labels) + len(terms), f"{program} {options}: {got}"
            for cell, term in zip(got[len(labels) :], terms):
                places = decimals if term.places is None else term.places
                value = term.value(scope)
                right = exact.printed(value, places)
                if cell != right and not term.exact and None not in (cell, value):
                    near = abs(Fraction(cell) - value) * 10**places <= 1
                    right = exact.printed(Fraction(cell), places) if near else right
                assert cell == right, f"{term.text} {options}: {cell}, not {right}, on {scope}"

    def check_rows(self):
        generator = self.generator
        terms = [generator.number(2), generator.number(1), generator.condition(2)]
        terms += [generator.curve()] * (self.rng.random() < 0.3)
        self.check(terms, [(printed_labels(row, LABELS), row) for row in self.rows], [])

    def check_statistics(self):
        names = self.rng.choice([None, [], [], ["arm"], ["sex"], ["ill"], ["site", "ill"]])
        options = [] if names is None else repeated("--by", names) or ["--overall"]
        terms = [self.generator.statistic() for _ in range(2)]
        self.check(terms, list(self.groups(LABELS if names is None else names)), options)


def check_seeds(test, study, seeds, most_rows):
    for seed in seeds:
        with test.subTest(seed=seed):
            case = RandomStudy(study, seed, most_rows)
            case.check_rows()
            case.check_statistics()
