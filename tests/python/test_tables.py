import math
import os
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np
import pandas as pd
import pytest
from support import SOURCE, python

import libhe

DAY = date(2020, 1, 31)
TRIAL = {"sex": "{F,M}", "age": "18..110", "kg": ("weight", "0.0..200.0")}


def masked(values):
    return np.ma.array(values, mask=[False, True])


@pytest.mark.parametrize(
    "type_, first, columns",
    [
        (
            "u8",
            70,
            [
                [70, None],
                (70.0, math.nan),
                [Decimal(70), Decimal("NaN")],
                ["70", pd.NA],
                np.array([70, 0, np.nan])[::2],
                np.array([70, np.nan], ">f8"),
                masked([70, 999]),
                masked(np.array([70, 1], "uint64")),
                pd.Series([70, None], index=[9, 3]),
                pd.Series([70, None], dtype="Int16"),
                pd.Series([70, None], dtype="Float64"),
                pd.Series([70, None], dtype="category"),
                pd.array([70, None], dtype="UInt8"),
            ],
        ),
        ("0.0..99.0", Decimal("70.0"), [masked([70, 0]), pd.Series([70, None], dtype="Int64")]),
        (
            "0.0..99.0",
            Decimal("68.3"),
            [
                [68.3, None],
                np.array([68.3, np.nan], "float32"),
                pd.Series([68.3, None], dtype="Float32"),
                pd.Series([Decimal("68.3"), None]),
            ],
        ),
        ("i80", 2**70 + 1, [[2**70 + 1, None], pd.Series([2**70 + 1, None], dtype=object)]),
        ("i64", 2**62 + 1, [pd.Series([2**62 + 1, pd.NA], dtype="Int64")]),
        (
            "bool",
            True,
            [["yes", None], pd.Series([1, None]), pd.Series([True, None], dtype="boolean")],
        ),
        ("{M,F}", "M", [pd.Categorical(["M", None]), pd.Series(["M", None], dtype="string")]),
        ("{1,2,10}", "2", [masked([2, 0]), pd.Series([2, None])]),
        (
            "date",
            DAY,
            [
                [DAY, pd.NaT],
                ["2020-01-31", None],
                np.array([DAY, "NaT"], "datetime64[ns]"),
                masked(np.array([DAY, DAY], "datetime64[ns]")),
                pd.Series(pd.to_datetime(["2020-01-31 23:00", None])).dt.tz_localize("-05:00"),
            ],
        ),
        (
            "duration",
            timedelta(hours=25),
            [
                [90000, None],
                pd.Series(pd.to_timedelta(["25h", None])),
                masked(np.array([25, 1], "timedelta64[h]").astype("timedelta64[ns]")),
            ],
        ),
    ],
)
def test_a_column_means_the_same_in_any_container(keys, type_, first, columns):
    for column in columns:
        table = keys.secret.encrypt({"x": column}, {"x": type_})
        assert repr(keys.secret.decrypt(table, as_dict=True)) == repr({"x": [first, None]}), column


@pytest.mark.parametrize("rows", [0, 2, 3])
def test_a_frame_comes_back_with_its_dtypes(keys, rows):
    def series(values, dtype, nullable=None):
        return pd.Series([*values, None][:rows], dtype=nullable if nullable and rows > 2 else dtype)

    frame = pd.DataFrame(
        {
            "n": series([-1, 2], "int64", "Int64"),
            "w": series([Decimal("68.3"), Decimal("0.0")], object),
            "smoker": series([True, False], "bool", "boolean"),
            "sex": series(["M", "M"], pd.CategoricalDtype(["F", "M"])),
            "seen": series([DAY, date(1800, 1, 1)], "datetime64[ns]"),
            "took": series([timedelta(0), timedelta(1)], "timedelta64[ns]"),
        }
    )
    types = dict(zip(frame, ["i8", "0.0..99.0", "bool", "{F,M}", "date", "duration"]))
    pd.testing.assert_frame_equal(keys.secret.decrypt(keys.public.encrypt(frame, types)), frame)


@pytest.mark.parametrize("last", [1, None])
def test_what_pandas_cannot_hold_stays_exact(keys, last):
    plain = {"n": [2**63, last], "m": [-(2**99), last], "d": [date(9999, 1, 1), last and DAY]}
    table = keys.secret.encrypt(plain, {"n": "u64", "m": "i100", "d": "1000-01-01..9999-12-31"})
    assert keys.secret.decrypt(table).to_dict("list") == plain


def test_labels_lags_and_public_gaps(keys):
    plain = {"arm": ["é", "é", None], "site": [1.0, 1.0, 2.0], "rr": [5, None, 7]}
    columns = {"rr": "u4", "prev": ("rr", "u4")}
    table = keys.secret.encrypt(plain, columns, group=["arm", "site"], lag="prev")
    assert (table.rows, table.labels, table.columns) == (
        3,
        ["arm", "site"],
        dict.fromkeys(columns, "u4"),
    )
    back = {**plain, "site": ["1", "1", "2"], "prev": [None, 5, None]}
    assert keys.secret.decrypt(table, as_dict=True) == back
    shown = keys.secret.encrypt(plain, {"rr": "u4"}, public_missing=True)
    assert libhe.explain("count(rr)", shown).full_adders == 0
    assert libhe.explain("count(rr)", table, overall=True).full_adders > 0


def test_statistics_agree_with_pandas(keys, server):
    frame = pd.read_csv(SOURCE / "examples/trial.csv", comment="#")
    halves = [keys.public.encrypt(half, TRIAL, group="arm") for half in (frame[:9], frame[9:])]
    program = "n = count(kg); m = mean(kg); n, m"
    for options, by in [({}, "arm"), ({"by": "sex"}, "sex")]:
        got = keys.secret.decrypt(server.run(program, *halves, **options)).dropna().set_index(by)
        right = frame.groupby(by).weight.agg(["count", "mean"])
        assert got.n[right.index].tolist() == right["count"].tolist()
        assert got.m[right.index].astype(float).tolist() == pytest.approx(
            right["mean"].tolist(), abs=5e-5
        )
    limit = keys.secret.encrypt(60, "u7")
    result = server.run("n = countif(age > t && sex == s)", *halves, t=limit, s="F", overall=True)
    assert keys.secret.decrypt(result["n"]) == ((frame.age > 60) & (frame.sex == "F")).sum()


def test_tables_join_and_values_stack(keys, server):
    left, right = (keys.secret.encrypt({name: [1, 2]}, {name: "u2"}) for name in "ab")
    assert keys.secret.decrypt(server.run("c = a + b", left, right, join=True)).c.tolist() == [2, 4]
    bids = [libhe.Table.of(bid=keys.public.encrypt(bid, "u4")) for bid in (3, 9, 4)]
    assert keys.secret.decrypt(server.run("max(bid)", *bids)["result"]) == 9
    with pytest.raises(libhe.ArgumentError, match="'a' is both"):
        server.run("a + 1", left, a=5)


def test_a_sketch_costs_what_the_table_does(keys, server):
    table = keys.secret.encrypt({"x": range(20)}, {"x": "u5"})
    sketch = libhe.sketch({"x": "u5"}, 20, preset="paper-1024")
    server.run("mean(x)", table)
    denoises = [libhe.explain("mean(x)", shape).denoises for shape in (table, sketch)]
    assert denoises == [server.counts.denoises] * 2 != [0, 0]


def test_rounded_cells_are_counted(keys):
    with pytest.warns(libhe.RoundingWarning, match="w: rounded 1 of 2") as caught:
        table = keys.secret.encrypt({"w": np.array([2.675, 1])}, {"w": "0.00..9.00"})
    assert caught[0].filename == __file__
    assert keys.secret.decrypt(table).w.tolist() == [Decimal("2.68"), 1]


@pytest.mark.filterwarnings("ignore::libhe.RoundingWarning")
@pytest.mark.parametrize("places", [1, 2, 15, 16])
def test_a_double_counts_as_its_shortest_decimal(keys, places):
    draw = np.random.default_rng(places)
    doubles = [
        round(x * 10.0 ** draw.integers(17), draw.integers(18)) for x in draw.uniform(-1, 1, 150)
    ]
    table = keys.secret.encrypt(
        {"x": np.array(doubles)}, {"x": f"{-(10**17)}..{10**17}.{'0' * places}"}
    )
    rounding = Context(50, ROUND_HALF_UP)
    right = [rounding.quantize(Decimal(str(x)), Decimal(f"1e-{places}")) for x in doubles]
    assert keys.secret.decrypt(table).x.tolist() == right


@pytest.mark.parametrize(
    "frame, options, error, words",
    [
        ({"x": [1, 300]}, {}, libhe.RangeError, r"x\[1\].*would fit"),
        ({"x": np.array([1, 1.5])}, {}, libhe.RangeError, r"x\[1\].*whole"),
        ({"x": np.array([2**64 - 1], "uint64")}, {}, libhe.RangeError, str(2**64 - 1)),
        ({"X": [1]}, {}, libhe.ArgumentError, "no column 'x', only 'X'"),
        ({"x": [1], "g": "ab".split("b")}, {"group": "g"}, libhe.ArgumentError, "'g' has 2"),
        ({"x": [1]}, {"lag": "y"}, libhe.ArgumentError, "'y' to lag"),
        ({"x": [1j]}, {}, TypeError, "x: complex"),
        ({"x": "12"}, {}, TypeError, "not one column"),
        ({"x": {0: 5}}, {}, TypeError, "not one column"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), {}, TypeError, "not one column"),
    ],
)
def test_a_bad_frame_is_refused_and_leaves_no_file(keys, frame, options, error, words):
    with pytest.raises(error, match=words):
        keys.secret.encrypt(frame, {"x": "i8"}, out="x.he", **options)
    assert os.listdir() == []


def test_a_dict_of_lists_needs_neither_pandas_nor_numpy():
    script = """
import sys
sys.modules["pandas"] = sys.modules["numpy"] = None
import libhe
keys = libhe.keygen("paper-1024")
table = keys.public.encrypt({"g": ["a", "a"], "x": [3, None]}, {"x": "u2"}, group="g")
print(keys.secret.decrypt(libhe.Server(keys.eval).run("s = sum(x)", table)))
"""
    assert python(script).stdout == "{'g': ['a'], 's': [3]}\n"


def test_a_long_table_is_packed_unless_it_is_asked_to_be_compact():
    keys = libhe.keygen()
    server, beats = libhe.Server(keys.eval), {"x": [0, 1, 3] * 100}
    packed = keys.secret.encrypt(beats, {"x": "u2"})
    limit = keys.secret.encrypt(2, "u2", packed=True)
    flags = server.run("high = x > limit", packed, limit=limit)
    assert keys.secret.decrypt(flags, as_dict=True) == {"high": [0, 0, 1] * 100}
    assert server.counts.products > 0 and server.counts.denoises == 0
    compact = keys.secret.encrypt(beats, {"x": "u2"}, packed=False)
    assert libhe.explain("sum(x)", compact).hand_overs == 0
    assert libhe.explain("sum(x)", libhe.sketch({"x": "u2"}, 99, packed=True)).hand_overs > 0


def test_sealed_texts_come_back_as_texts(keys):
    table = keys.secret.encrypt({"name": ["HG001", "Zoë"]}, {"name": "text8"})
    assert list(keys.secret.decrypt(table)["name"]) == ["HG001", "Zoë"]


def test_the_text_na_is_a_group_apart_from_the_missing_one(keys, server):
    table = keys.secret.encrypt({"region": ["NA", "NA", None]}, {"region": "{NA,EU}"})
    counted = server.run("n = countif(isna(region) || 1)", table, by="region")
    result = keys.secret.decrypt(counted, as_dict=True)
    assert dict(zip(result["region"], result["n"])) == {"EU": 0, "NA": 2, None: 1}


def test_an_empty_label_is_missing_as_none_is(keys, server):
    table = keys.secret.encrypt({"arm": ["a", "", None], "x": [1, 2, 4]}, {"x": "u3"}, group="arm")
    assert keys.secret.decrypt(table, as_dict=True)["arm"] == ["a", None, None]
    result = server.run("s = sum(x where isna(arm))", table, overall=True)
    assert keys.secret.decrypt(result["s"]) == 6
