"""Fails if fxtlint, in the given build at -O2, takes too many instructions per record."""

import json
import sys
import tempfile
from pathlib import Path

from readers import counted_traces, instructions_per_record

# For x86-64 with AVX2, and gcc 12. Another compiler may take 15% more.
BUDGETS = {"dense": 45, "mixed": 190, "inline": 300}


def allowance(build: Path) -> float:
    compiler = json.loads((build / "meson-info/intro-compilers.json").read_bytes())["host"]["c"]
    return 1 if compiler["id"] == "gcc" and compiler["version"].startswith("12.") else 1.15


def main(build: Path) -> int:
    over = 0
    with tempfile.TemporaryDirectory(dir=build) as folder:
        for name, base in BUDGETS.items():
            budget = round(base * allowance(build))
            count = instructions_per_record(build, counted_traces(build, name, 1, Path(folder)))
            over += count > budget
            verdict = "OVER" if count > budget else "within"
            print(f"{name}: {count:.1f} instructions per record, {verdict} the budget of {budget}")
    return int(over > 0)


sys.exit(main(Path(sys.argv[1])))
