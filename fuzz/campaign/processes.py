"""Starts engines so that none outlives the campaign, and all of their CPU time is counted."""

import ctypes
import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


def prctl(option: int, value: int) -> None:
    call = getattr(ctypes.CDLL(None), "prctl", None)
    if call:
        call(option, ctypes.c_ulong(value), 0, 0, 0)


def end_with_parent() -> None:
    prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def become_worker() -> None:
    """AFL++ never waits for its last persistent child, which would take its time with it."""
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prctl(PR_SET_CHILD_SUBREAPER, 1)


def children_cpu_seconds() -> float:
    """User and system time. For a worker, whose children have all been told to end."""
    try:
        while True:
            os.wait()
    except ChildProcessError:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime


def run(
    command: Sequence[object], environment: Mapping[str, str], log: Path | None = None
) -> tuple[int, str]:
    """Returns the status and the output, which can be read in `log` meanwhile."""
    with log.open("w+b") if log else tempfile.TemporaryFile() as output:
        process = subprocess.run(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            env={**os.environ, **environment},
            start_new_session=True,
            preexec_fn=end_with_parent,
            check=False,
        )
        output.seek(0)
        return process.returncode, output.read().decode(errors="replace")
