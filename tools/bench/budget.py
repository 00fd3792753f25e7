"""Fails if fxtlint, in the given build at -O2, takes too many instructions per record."""

import sys
import tempfile
from pathlib import Path

from readers import counted_traces, instructions_per_record

# For x86-64 with AVX2: about 15% above what gcc 12 gives, since other releases differ.
BUDGETS = {"dense": 50, "mixed": 200, "inline": 310}


def main(build: Path) -> int:
    over = 0
    with tempfile.TemporaryDirectory(dir=build) as folder:
        for name, budget in BUDGETS.items():
            count = instructions_per_record(build, counted_traces(build, name, 1, Path(folder)))
            over += count > budget
            verdict = "OVER" if count > budget else "within"
            print(f"{name}: {count:.1f} instructions per record, {verdict} the budget of {budget}")
    return int(over > 0)


sys.exit(main(Path(sys.argv[1])))
