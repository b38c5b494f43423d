"""Runs Panel's or Jupyter's server on loopback for the length of a test."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


@contextmanager
def python_server(arguments, *, log, ready, **options):
    """Waits until the server prints `ready`."""
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-u", "-m", *arguments], stdout=output, stderr=output, **options
        )
    try:
        deadline = time.monotonic() + 90
        while ready not in log.read_text():
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield
    finally:
        server.terminate()
        server.wait(30)
