"""Drives the `he` command as an owner and a server would."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
HE = os.environ.get("HE_COMMAND", SOURCE / "build/bin/he")
SEED = int(os.environ.get("HE_TEST_SEED", "1"))
SCALE = int(os.environ.get("HE_TEST_SCALE", "1"))
EXIT_SKIPPED = 77


def outside_data(name):
    """The path of a file of the outside test data. Where it is absent, the program is skipped."""
    path = Path(os.environ.get("HE_TEST_DATA", SOURCE / "../shared/data"), name).resolve()
    if not path.exists():
        print("skipped: the outside test data is absent; HE_TEST_DATA names its folder")
        sys.exit(EXIT_SKIPPED)
    return path


def repeated(option, values):
    return [word for value in values for word in (option, value)]


class Study:
    """A scratch folder with keys in it."""

    def __init__(self, preset, slots=1):
        self._scratch = tempfile.TemporaryDirectory(prefix="he-test-")
        self.folder = Path(self._scratch.name)
        self.he("keygen", "--preset", preset, *(["--slots", slots] * (slots > 1)), "--out", "k")
        unittest.addModuleCleanup(self._scratch.cleanup)

    def he(self, *words):
        words = [str(word) for word in (HE, *words)]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise AssertionError(f"{words} gave status {done.returncode}: {done.stderr}")
        return done.stdout

    def json(self, *words):
        return json.loads(self.he(*words, "--json"))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def encrypt(self, out, table, columns, *options, key="secret"):
        source = ["--csv", table, *repeated("--column", columns), *options]
        self.he("encrypt", "--key", f"k/{key}.key", "--out", out, *source)
        return out

    def run(self, program, *arguments):
        """Leaves the result in r.he, and gives the counts."""
        return self.json("run", "--key", "k/eval.key", "--out", "r.he", program, *arguments)

    def decrypt(self):
        """The rows of r.he, each with its labels first. NA is None."""
        result = self.json("decrypt", "--key", "k/secret.key", "r.he")
        return result["rows"] if "rows" in result else [result["values"]]

    def result(self, program, *arguments):
        self.run(program, *arguments)
        return self.decrypt()
