"""What slow_install.py runs in each new environment, on secure-128."""

import sys
from decimal import Decimal
from pathlib import Path

import pandas as pd

import libhe

package = Path(libhe.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists()

keys = libhe.keygen()
assert keys.secret.preset == "secure-128"
server = libhe.Server(keys.eval)
a = keys.secret.encrypt(100, "i8")
b = keys.public.encrypt(-7, "i8")
assert keys.secret.decrypt(server.run("a*b - b", a=a, b=b)) == -693
with server:
    c = libhe.where(a < b, a, b) * 3
assert keys.secret.decrypt(c) == -21

frame = pd.DataFrame({"arm": ["drug"] * 3, "rr": [812, None, 791], "sex": ["F", "M", pd.NA]})
table = keys.public.encrypt(frame, {"rr": "0..2047", "sex": "{F,M}"}, group="arm")
denoises = server.counts.denoises + libhe.explain("mean(rr), sd(rr)", table).denoises
result = keys.secret.decrypt(server.run("m = mean(rr); s = sd(rr); m, s", table))
assert result.to_dict("records") == [{"arm": "drug", "m": 801.5, "s": Decimal("14.8492")}]
assert server.counts.denoises == denoises
table.save("beats.he")
assert libhe.load("beats.he").to_bytes() == table.to_bytes()
