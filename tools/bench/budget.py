"""budget.py BUILD GCC_VERSION: fails if fxtlint, at -O2, takes too many instructions per record."""

import sys
import tempfile
from pathlib import Path

from readers import counted_traces, instructions_per_record

# For x86-64 with AVX2, and gcc 12. Another release may take 15% more.
BUDGETS = {"dense": 45, "mixed": 190, "inline": 300}


def main(build: Path, gcc_version: str) -> int:
    allowance = 1 if gcc_version.split(".")[0] == "12" else 1.15
    over = 0
    with tempfile.TemporaryDirectory(dir=build) as folder:
        for name, base in BUDGETS.items():
            budget = round(base * allowance)
            count = instructions_per_record(build, counted_traces(build, name, 1, Path(folder)))
            over += count > budget
            verdict = "OVER" if count > budget else "within"
            print(f"{name}: {count:.1f} instructions per record, {verdict} the budget of {budget}")
    return int(over > 0)


sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
