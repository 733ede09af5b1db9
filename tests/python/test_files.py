import copy
import os
import pickle
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from support import SOURCE, python

import libhe
from libhe import _errors, _native

CSV = "arm,w,sex,seen\na,68.3,F,2020-01-31\nb,NA,M,NA\n"
PLAIN = {
    "arm": ["a", "b"],
    "w": [Decimal("68.3"), None],
    "sex": ["F", "M"],
    "seen": [date(2020, 1, 31), None],
}
TYPES = {"w": "0.0..200.0", "sex": "{F,M}", "seen": "date"}


def test_the_commands_files_open_in_python(he):
    Path("t.csv").write_text(CSV)
    he("keygen", "--preset", "paper-1024", "--out", "k")
    columns = [f"--column={name}:{type_}" for name, type_ in TYPES.items()]
    he("encrypt", "--key=k/public.key", "--out=t.he", "--csv=t.csv", "--group=arm", *columns)
    he("encrypt", "--key=k/public.key", "--out=v.he", "a:i8=100", "b:i8=-7")
    keys, server = libhe.load("k"), libhe.Server(libhe.load(Path("k/eval.key")))
    assert keys.secret.decrypt(libhe.load("t.he"), as_dict=True) == PLAIN
    assert keys.secret.decrypt(server.run("a*b - b", libhe.load("v.he"))["result"]) == -693
    ours = keys.public.encrypt(PLAIN, TYPES, group="arm")
    pooled = server.run("sum(w)", ours, libhe.load("t.he"), overall=True)
    assert keys.secret.decrypt(pooled["result"]) == Decimal("136.6")


def test_pythons_files_open_in_the_command(he, keys, server):
    keys.save("k")
    table = keys.public.encrypt(PLAIN, TYPES, group="arm", out="t.he")
    assert he("decrypt", "--key=k/secret.key", "t.he") == CSV
    libhe.Table.of(k=keys.secret.encrypt(2, "u2")).save("k.he")
    he("run", "--key=k/eval.key", "--out=r.he", "--overall", "sum(w) * k", "t.he", "k.he")
    assert he("decrypt", "--key=k/secret.key", "r.he") == "136.6\n"
    server.run("n = count(w)", table, out="n.he")
    assert he("decrypt", "--key=k/secret.key", "n.he") == "arm,n\na,1\nb,0\n"
    keys.secret.encrypt(-5).save("v.he")
    assert he("decrypt", "--key=k/secret.key", "v.he") == "-5\n"


def test_the_first_release_opens():
    folder = SOURCE / "tests/release/format-1/paper-1024"
    keys = libhe.load(folder)
    assert keys.secret.fingerprint.startswith("v1:")
    assert len(keys.secret.decrypt(libhe.load(folder / "rows.he"))) > 0


def test_files_bytes_and_pickles_give_the_same_object(keys):
    objects = keys.public, keys.eval, keys.secret.encrypt(5), keys.secret.encrypt(PLAIN, TYPES)
    for index, stored in enumerate(objects):
        stored.save(f"{index}")
        data = Path(f"{index}").read_bytes()
        for back in (
            libhe.load(f"{index}"),
            libhe.from_bytes(data),
            pickle.loads(pickle.dumps(stored)),
        ):
            assert (type(back), back.to_bytes()) == (type(stored), data)


def test_a_secret_key_is_not_shown_or_pickled(keys):
    assert (
        repr(keys.secret) == f"<libhe.SecretKey on paper-1024, fingerprint {keys.eval.fingerprint}>"
    )
    for holder in keys.secret, keys, keys.secret.decrypt:
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError, match="never pickled"):
                pickle.dumps(holder, protocol)
    with pytest.raises(TypeError, match="never pickled"):
        copy.deepcopy(keys)
    keys.secret.save("secret.key")
    assert os.stat("secret.key").st_mode & 0o777 == 0o600


def test_keys_are_saved_all_or_none(keys):
    Path("eval.key").write_text("mine")
    with pytest.raises(libhe.FileError):
        keys.save(".")
    assert os.listdir() == ["eval.key"] and Path("eval.key").read_text() == "mine"


def test_errors_follow_the_statuses(keys, server):
    other = libhe.keygen("paper-1024")
    foreign = other.secret.encrypt(1)
    keys.save("mixed")
    os.remove("mixed/public.key")
    other.public.save("mixed/public.key")
    for error, call in [
        (libhe.ParamsError, lambda: libhe.keygen("strong")),
        (libhe.WrongKeyError, lambda: keys.secret.decrypt(foreign)),
        (libhe.WrongKeyError, lambda: server.run("a + 1", a=foreign)),
        (libhe.WrongKeyError, lambda: libhe.Server(keys.secret)),
        (libhe.WrongKeyError, lambda: libhe.load("mixed")),
        (libhe.FormatError, lambda: libhe.from_bytes(foreign.to_bytes()[:-1])),
        (libhe.FileError, lambda: libhe.load("absent.he")),
        (libhe.LimitError, lambda: libhe.Server(keys.eval, threads=2000)),
    ]:
        with pytest.raises(error):
            call()


def test_every_status_of_the_header_has_its_own_exception():
    statuses = {
        getattr(_native.lib, name) for name in dir(_native.lib) if name.startswith("HE_ERR_")
    }
    assert statuses == set(_errors.BY_STATUS)
    assert len(set(_errors.BY_STATUS.values())) == len(statuses)


def test_an_insecure_preset_warns_once():
    script = """
import warnings, libhe
warnings.simplefilter("always")
libhe.explain("a + 1", libhe.sketch({"a": "u1"}))
libhe.keygen("paper-1024")
libhe.from_bytes(libhe.keygen("paper-1024").public.to_bytes())
"""
    lines = [line for line in python(script).stderr.splitlines() if "Warning" in line]
    assert len(lines) == 1
    assert lines[0].startswith("<string>:5: InsecureWarning: paper-1024 is insecure")
