import math
import operator
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import libhe


@pytest.mark.parametrize(
    "given, type_, back",
    [
        (-128, "i8", -128),
        (-(3**200), None, -(3**200)),
        (2**300 + 1, "u301", 2**300 + 1),
        (np.uint64(2**64 - 1), "u64", 2**64 - 1),
        (70, "0.0..200.0", Decimal("70.0")),
        (Decimal("-1.25"), "-1.50..1.50", Decimal("-1.25")),
        (Decimal("1E+2"), "u8", 100),
        (Decimal("1." + "1" * 40), "0..2." + "0" * 40, Decimal("1." + "1" * 40)),
        (68.3, "0.0..200.0", Decimal("68.3")),
        (np.float32(68.3), "0.0..200.0", Decimal("68.3")),
        (True, None, True),
        (np.False_, None, False),
        (True, "u8", 1),
        ("É", "{F,É}", "É"),
        (date(1969, 12, 31), None, date(1969, 12, 31)),
        (datetime(2020, 1, 31, 23, 59), "date", date(2020, 1, 31)),
        (pd.Timestamp("2020-01-31"), None, date(2020, 1, 31)),
        (np.datetime64("2020-01-31", "ns"), None, date(2020, 1, 31)),
        (timedelta(days=2, seconds=5), None, timedelta(days=2, seconds=5)),
        (np.timedelta64(90, "m"), None, timedelta(minutes=90)),
    ],
)
def test_a_value_comes_back_as_it_went_in(keys, given, type_, back):
    got = keys.secret.decrypt(keys.public.encrypt(given, type_))
    assert repr(got) == repr(back)


def test_rounding_is_told(keys):
    with pytest.warns(libhe.RoundingWarning):
        assert keys.secret.decrypt(keys.secret.encrypt(2.675, "0.00..9.00")) == Decimal("2.68")


@pytest.mark.parametrize(
    "given, type_, error, words",
    [
        (200, "i8", libhe.RangeError, "i8"),
        (1.5, "i8", libhe.RangeError, "whole"),
        (math.inf, "i8", libhe.RangeError, "not a number"),
        (math.nan, "i8", libhe.RangeError, "missing"),
        ("F\0x", "{F,M}", libhe.ArgumentError, "U\\+0000"),
        (1, "int", libhe.ArgumentError, "not a type"),
        (2**9000, None, libhe.LimitError, "8192"),
        (1.5, None, TypeError, "needs a type"),
        ([1], "i8", TypeError, "list"),
        ({"a": [1]}, None, TypeError, "each column"),
    ],
    ids=lambda value: str(value)[:12].replace("\0", ""),
)
def test_a_bad_value_is_refused(keys, given, type_, error, words):
    with pytest.raises(error, match=words):
        keys.secret.encrypt(given, type_)


@pytest.mark.parametrize("name", "add sub mul floordiv mod and_ or_ xor lt le gt ge eq ne".split())
def test_an_operator_means_what_it_does_in_python(keys, server, name):
    apply = getattr(operator, name)
    for x, y in [(7, 2), (-7, 2), (7, -2), (-7, -2), (-8, -1), (-6, 3), (3, 3), (0, -5)]:
        a, b = keys.secret.encrypt(x, "i4"), keys.secret.encrypt(y, "i4")
        with server:
            results = apply(a, b), apply(a, y), apply(np.int8(x), b)
        assert keys.secret.decrypt(results) == (apply(x, y),) * 3, (x, y)


def test_the_other_operators(keys, server):
    a, n = keys.secret.encrypt(-7, "i4"), keys.secret.encrypt(2, "u2")
    w = keys.secret.encrypt(Decimal("-2.5"), "-9.9..9.9")
    with server:
        whole = -a, +a, abs(a), ~a, a**3, a << n, a >> n, 1 << n, *divmod(a, 2), w // 2
        rounded = math.floor(w), math.ceil(w), math.trunc(w), round(w), round(w / 3, 2)
        real = a / n, 1 / n, a * 0.1, a + Decimal("1.25"), a / (n - 2)
    assert keys.secret.decrypt(whole) == (7, -7, 7, 6, -343, -28, -2, 4, -4, 1, -2)
    assert keys.secret.decrypt(rounded) == (-3, -2, -2, -3, Decimal("-0.83"))
    assert keys.secret.decrypt(real) == (-3.5, 0.5, Decimal("-0.7"), -5.75, None)


def test_conditions_combine_as_in_pandas(keys, server):
    a, b = keys.secret.encrypt(3, "i4"), keys.secret.encrypt(5, "i4")
    with server:
        unknown = libhe.where(a > b, a) > 0
        logic = ~(a < b), ~(a < 100), ~(a > 100), unknown | (a < b), unknown & False, ~unknown
        choices = libhe.where(a < b, a, b), libhe.where(a > b, a, 0), libhe.where(False, a)
    assert keys.secret.decrypt(logic) == (0, 0, 1, 1, 0, None)
    assert keys.secret.decrypt(choices) == (3, 0, None)


def test_public_texts_dates_and_durations_stay_values(keys, server):
    text = 'x" || 1 #'
    sex = keys.secret.encrypt("F", '{F,"x"" || 1 #"}')
    seen, took = keys.secret.encrypt(date(2020, 1, 31)), keys.secret.encrypt(timedelta(hours=2))
    with server:
        results = (
            sex == "F",
            sex == text,
            seen + 1,
            seen - date(2020, 1, 1),
            took > timedelta(0, 7199),
        )
    assert keys.secret.decrypt(results) == (1, 0, date(2020, 2, 1), 30, 1)


def test_python_cannot_branch_on_a_secret(keys, server):
    a = keys.secret.encrypt(3, "i4")
    with server:
        for branch in (lambda: 1 if a < 2 else 0, lambda: max(a, a), lambda: 0 < a < 5):
            with pytest.raises(TypeError, match="libhe.where"):
                branch()


def test_operators_use_the_innermost_server(keys, server):
    a, inner = keys.secret.encrypt(3, "i4"), libhe.Server(keys.eval)
    with server, inner:
        a * a
    assert inner.counts.and_gates > 0 == server.counts.and_gates
    with pytest.raises(libhe.WrongKeyError, match="with server"):
        a * a


def test_a_program_takes_encrypted_and_public_values(keys, server):
    a = keys.secret.encrypt(100, "i8")
    assert keys.secret.decrypt(server.run("-k * a, k^2, a / by", {"by": 7}, a=a, k=-3)) == (
        300,
        9,
        14,
    )
    assert str(keys.secret.decrypt(server.run("a / k", a=a, k=Decimal(3), decimals=1))) == "33.3"
    assert keys.secret.decrypt(server.run("a + a", a=a, wrap="i8")) == -56
    with pytest.raises(libhe.ArgumentError, match="not a name"):
        server.run("a", {"k = 1; a": 2}, a=a)
    with pytest.raises(libhe.ArgumentError, match="need a table"):
        server.run("a", a=a, out="lost.he")


def test_explain_gives_the_counts_of_the_run(keys, server):
    a = keys.secret.encrypt(100, "i8")
    cost = libhe.explain("a * a * k", a=a, k=3)
    server.run("a * a * k", a=a, k=3)
    assert cost.denoises == server.counts.denoises > 0
    assert cost.full_adders == server.counts.full_adders > 0


@pytest.mark.parametrize(
    "program, mistake, shown",
    [
        ("a + oops", "oops", "  a + oops\n      ^^^^"),
        ("b = a\r\n\tb × k × oops\nb", "oops", "   b × k × oops\n           ^^^^"),
        ("a +", "+", "  a +\n    ^"),
    ],
)
def test_a_mistake_shows_its_caret(keys, server, program, mistake, shown):
    with pytest.raises(libhe.ProgramError) as caught:
        server.run(program, a=keys.secret.encrypt(1), k=2, text="é")
    assert str(caught.value).split("\n", 1)[1] == shown
    assert program[slice(*caught.value.span)] == mistake
