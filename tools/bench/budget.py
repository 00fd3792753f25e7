"""budget.py BUILD GCC_VERSION: fails if a command or a tracing call, at -O2, is over its budget."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from live import OURS, Bench, has_counter
from measure import Command
from readers import counted_traces, instructions_per_record
from writers import count_cases, events_of

FXTLINT = "tools/fxtlint/fxtlint"
FXTTOOL = "tools/fxttool/fxttool"


class Budget(NamedTuple):
    label: str
    command: tuple[str, ...]  # the program's path in the build, and what comes before the trace
    most: dict[str, int]  # by workload
    size: str = "2M"  # of the workload: larger where a cost at the start has to be spread

    def command_in(self, build: Path) -> Command:
        return [build / self.command[0], *self.command[1:]]


# For x86-64 with AVX2, and gcc 12. Another release may take 15% more. Each is also a row of
# `tools/dev bench reading`.
BUDGETS = (
    Budget("`fxtlint`", (FXTLINT,), {"dense": 45, "mixed": 190, "inline": 300}, "16M"),
    Budget(
        "the library, with a record callback and no timeline",
        ("tools/bench/read-records",),
        {"dense": 150, "mixed": 450},
    ),
    Budget(
        "`fxtlint --target perfetto`",
        (FXTLINT, "--target", "perfetto"),
        {"dense": 250, "mixed": 700},
        "16M",
    ),
    Budget("`fxttool stats`", (FXTTOOL, "stats"), {"dense": 350, "mixed": 700}),
    Budget(
        "`fxttool stats --no-durations`",
        (FXTTOOL, "stats", "--no-durations"),
        {"dense": 250, "mixed": 550},
    ),
    Budget("`fxttool dump`", (FXTTOOL, "dump"), {"dense": 900, "mixed": 2000}),
    Budget(
        "`fxttool cut`, a small window",
        (FXTTOOL, "cut", "--from", "1us", "--to", "2us"),
        {"dense": 500, "mixed": 1200},
    ),
)

# By call and events, with the calling loop. Each is also a row of `tools/dev bench writers`.
WRITER_BUDGETS = {
    "fxtwriter_emit": {
        "a complete event with 0 arguments": 20,
        "a complete event with 2 arguments": 27,
        "a complete event with 8 arguments": 45,
    },
    "fxtwriter_write_event": {
        "a complete event with 0 arguments": 50,
        "a complete event with 2 arguments": 80,
        "a complete event with 8 arguments": 180,
        "an instant": 55,
        "a begin or an end": 55,
        "a counter": 80,
        "an instant with three numbers": 110,
        "an instant with three 32-bit numbers": 110,
        "an instant with a string of 16 bytes": 170,
        "a request's mix": 75,
    },
    "fxtwriter_write": {"an instant": 400, "a request's mix": 600},
}

# By case of `tools/dev bench live`, without the loop.
LIVE_BUDGETS = {
    "duration": 54,
    "arguments": 124,
    "instant": 68,
    "flow": 72,
    "numbers": 140,
    "text": 250,
    "dynamic": 190,
    "duration_off": 3,
}

# A label, the instructions for each record, and the budget.
Count = tuple[str, float, int]


def count_readers(build: Path, folder: Path) -> Iterator[Count]:
    for budget in BUDGETS:
        for name, most in budget.most.items():
            traces = counted_traces(build, name, 1, folder, budget.size)
            count = instructions_per_record(build, budget.command_in(build), traces)
            yield f"{budget.label}, {name}", count, most


def count_tracers(build: Path, folder: Path) -> Iterator[Count]:
    """A budget is the whole number that the manual gives."""
    counts = {
        (case["path"], events_of(case)): case["instructions_per_event"]
        for case in count_cases(build, folder, "--plain")
    }
    for call, budgets in WRITER_BUDGETS.items():
        for events, most in budgets.items():
            yield f"`{call}`, {events}", round(counts[call, events]), most
    if not has_counter():
        print(
            "live tracing is not counted: the kernel does not keep time by the processor's counter"
        )
        return
    bench = Bench(build, folder)
    for case, most in LIVE_BUDGETS.items():
        yield f"live, {OURS[case][0]}", round(bench.instructions(case)), most


def main(build: Path, gcc_version: str) -> int:
    allowance = 1 if gcc_version.split(".")[0] == "12" else 1.15
    over = 0
    with tempfile.TemporaryDirectory(dir=build) as folder:
        for counter in (count_readers, count_tracers):
            for label, count, base in counter(build, Path(folder)):
                most = round(base * allowance)
                over += count > most
                verdict = "OVER" if count > most else "within"
                print(
                    f"{label}: {count:.1f} instructions per record, {verdict} the budget of {most}"
                )
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
