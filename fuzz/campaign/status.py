"""Says what the engines are doing, from the files that they write while they run."""

import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from store import Store

LIBFUZZER_LOG = "log"
QUIET_SECONDS = 30  # between the lines of a log


def counts_in(work: Path) -> tuple[int, int] | None:
    """The runs and the edges reached, as last reported."""
    with suppress(OSError):
        lines = re.findall(rb"\n#(\d+)\s.* cov: (\d+)", (work / LIBFUZZER_LOG).read_bytes())
        return (int(lines[-1][0]), int(lines[-1][1])) if lines else None
    with suppress(OSError, ValueError, KeyError):
        names, *_, last = (work / "default/plot_data").read_text(encoding="utf-8").splitlines()
        row = dict(zip(names.split(", "), last.split(", "), strict=True))
        return int(row["total_execs"]), int(row["edges_found"])
    return None


def describe(work: Path) -> str:
    target, engine, _ = work.name.split(".")
    counts = counts_in(work)
    return f"{target} with {engine}: " + (
        f"{counts[0]} runs, {counts[1]} edges" if counts else "starting"
    )


class Status:
    """One line on standard error. A terminal has it rewritten; a log gets one now and then."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.is_live = sys.stderr.isatty()
        self.start = self.last = time.monotonic()

    def show(self, done: int, planned: int) -> None:
        now = time.monotonic()
        if not self.is_live and now - self.last < QUIET_SECONDS:
            return
        self.last = now
        minutes, seconds = divmod(int(now - self.start), 60)
        running = (describe(work) for work in sorted(self.store.folder("work").glob("*.*.*")))
        line = "; ".join([f"{minutes}:{seconds:02}, {done} of {planned} slices done", *running])
        if self.is_live:
            sys.stderr.write(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K")
        else:
            sys.stderr.write(f"{line}\n")
        sys.stderr.flush()

    def clear(self) -> None:
        if self.is_live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
