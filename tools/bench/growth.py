"""Times fxtlint on a trace and on one ten times as long, for contents that are hard on it."""

import random
import statistics
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from readers import Result, seconds

SIZES = (5_000_000, 50_000_000)
END, COMPLETE, ASYNC_BEGIN, ASYNC_END = 3, 4, 5, 7
# The magic, the tick rate, string 1 and thread 1.
PROLOGUE = struct.pack("<8Q", 0x16547846040010, 0x21, 10**9, 0x100010022, 97, 0x10033, 1, 2)
Content = Callable[[int], Iterator[bytes]]


def event(kind: int, *words: int, name: int = 1, arguments: int = 0) -> bytes:
    header = 4 | (1 + len(words)) << 4 | kind << 16 | arguments << 20 | 1 << 24 | name << 48
    return struct.pack(f"<{1 + len(words)}Q", header, *words)


def open_operations(size: int) -> Iterator[bytes]:
    count = size // 48
    yield from (event(ASYNC_BEGIN, n, n) for n in range(count))
    yield from (event(ASYNC_END, count + n, n) for n in range(count))


def slices_as_they_end(size: int) -> Iterator[bytes]:
    for start in range(0, size // 96 * 100, 100):
        yield from (event(COMPLETE, start + n, start + n + 20) for n in (10, 40, 70))
        yield event(COMPLETE, start, start + 95)


def shuffled_slices(size: int) -> Iterator[bytes]:
    starts = list(range(0, size // 24 * 10, 10))
    random.Random(1).shuffle(starts)
    return (event(COMPLETE, start, start + 5) for start in starts)


# With the exit status that each must give.
CONTENTS: dict[str, tuple[Content, int]] = {
    "an undefined string in every record": (
        lambda size: (event(0, n, name=9) for n in range(size // 16)),
        1,
    ),
    "a reserved bit in every record": (
        lambda size: (event(0, n, 0x10 | 1 << 63, arguments=1) for n in range(size // 24)),
        1,
    ),
    "noise after the first records": (lambda size: iter([random.Random(1).randbytes(size)]), 1),
    "ends without a begin": (lambda size: (event(END, n) for n in range(size // 16)), 0),
    "async operations that are all open at once": (open_operations, 0),
    "complete events as they end": (slices_as_they_end, 0),
    "complete events in random order": (shuffled_slices, 0),
}


def measure_content(fxtlint: Path, rounds: int, folder: Path, name: str) -> Result:
    content, status = CONTENTS[name]
    traces = [folder / str(size) for size in SIZES]
    for trace, size in zip(traces, SIZES, strict=True):
        trace.write_bytes(PROLOGUE + b"".join(content(size)))
    runs = [[seconds([fxtlint, trace]) for trace in traces] for _ in range(rounds + 1)][1:]
    if any(run[2] != status for pair in runs for run in pair):
        sys.exit(f"bench: fxtlint did not end with status {status} on {name}")
    small, large = (statistics.median(pair[which][1] for pair in runs) for which in (0, 1))
    return {"content": name, "mb_per_wall_second": SIZES[1] / 1e6 / large, "ratio": large / small}


def measure_growth(build: Path, rounds: int, folder: Path) -> list[Result]:
    fxtlint = build / "tools/fxtlint/fxtlint"
    return [measure_content(fxtlint, rounds, folder, name) for name in CONTENTS]


def growth_row(result: Result) -> dict[str, str]:
    return {
        "Content": result["content"],
        "MB/s": f"{result['mb_per_wall_second']:.0f}",
        "Ratio": f"{result['ratio']:.1f}",
    }
