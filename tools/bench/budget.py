"""budget.py BUILD GCC_VERSION: fails if a command, at -O2, is over its budget."""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from measure import Command
from readers import counted_traces, instructions_per_record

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
    Budget("`fxttool stats`", (FXTTOOL, "stats"), {"dense": 450, "mixed": 700}),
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


def main(build: Path, gcc_version: str) -> int:
    allowance = 1 if gcc_version.split(".")[0] == "12" else 1.15
    over = 0
    with tempfile.TemporaryDirectory(dir=build) as folder:
        for budget in BUDGETS:
            for name, base in budget.most.items():
                most = round(base * allowance)
                traces = counted_traces(build, name, 1, Path(folder), budget.size)
                count = instructions_per_record(build, budget.command_in(build), traces)
                over += count > most
                verdict = "OVER" if count > most else "within"
                print(
                    f"{budget.label}, {name}: {count:.1f} instructions per record, "
                    f"{verdict} the budget of {most}"
                )
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
