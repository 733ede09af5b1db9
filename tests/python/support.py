import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=3600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def python(script):
    """Runs it in a new interpreter."""
    return run(sys.executable, "-c", script)
