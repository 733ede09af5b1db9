import fcntl
import multiprocessing
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import libhe
from libhe import _progress

# Hours of work, so that a test ends only if it is stopped.
ENDLESS = """
keys = libhe.keygen("paper-1024")
table = keys.secret.encrypt({"x": range(2000)}, {"x": "u11"})
libhe.Server(keys.eval).run("x ** 40 / (x ** 20 + 1)", table, out="never.he")
"""


def test_a_terminal_shows_a_bar_and_ctrl_c_stops_the_run():
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    start = "import libhe, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    start += "libhe._progress.QUIET_SECONDS = 0.3"
    with subprocess.Popen([sys.executable, "-c", start + ENDLESS], stderr=theirs) as child:
        watchdog = threading.Timer(120, child.kill)
        watchdog.start()
        os.close(theirs)
        shown = b""
        while b"computing: " not in shown:
            shown += os.read(ours, 4096)
        child.send_signal(signal.SIGINT)
        status = child.wait()
        watchdog.cancel()
    os.close(ours)
    assert status == -signal.SIGINT
    assert os.listdir() == []


@pytest.mark.parametrize("in_notebook", [False, True])
def test_elsewhere_only_a_notebook_shows_a_bar(monkeypatch, capsys, in_notebook):
    import tqdm.auto  # noqa: F401, so that it does not take the pretence for a real notebook

    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    if in_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    with _progress.Bar("computing") as bar:
        bar.show(0.25)
    assert ("computing:  25%" in capsys.readouterr().err) == in_notebook


def test_python_goes_on_during_a_call(keys, server, monkeypatch):
    """A call that held the interpreter's lock could be seen only before it began or at its end."""
    a = keys.secret.encrypt(3**30, "u64")

    def interrupt_midway(_, done):
        if 0 < done < 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(_progress.Bar, "show", interrupt_midway)
    with pytest.raises(KeyboardInterrupt):
        server.run("a ** 5", a=a)
    monkeypatch.undo()
    assert keys.secret.decrypt(server.run("a > 1", a=a)) == 1


def test_threads_share_a_server(keys, server):
    a = keys.secret.encrypt(9, "u4")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda k: server.run("a * a + k", a=a, k=k), range(8)))
    assert keys.secret.decrypt(results) == tuple(range(81, 89))


def test_a_forked_child_computes_on_several_threads(keys):
    server, a = libhe.Server(keys.eval, threads=2), keys.secret.encrypt(200, "u8")

    def check():
        assert keys.secret.decrypt(server.run("a * a", a=a)) == 40000

    check()
    child = multiprocessing.get_context("fork").Process(target=check)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0
