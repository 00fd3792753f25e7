"""Fails if fxtlint, in the given build at -O2, takes too many instructions per record."""

import sys
import tempfile
from pathlib import Path

from readers import generate, instructions_per_record

# For x86-64 with AVX2: about 15% above what gcc 12 gives, since other releases differ.
BUDGETS = {"dense": 52, "mixed": 235, "inline": 340}


def main(build: Path) -> int:
    over = 0
    with tempfile.TemporaryDirectory(dir=build) as folder:
        for name, budget in BUDGETS.items():
            small = generate(build, name, "64K", 1, Path(folder, "small.fxt"))
            large = generate(build, name, "2M", 1, Path(folder, "large.fxt"))
            count = instructions_per_record(build, (small, large))
            over += count > budget
            verdict = "OVER" if count > budget else "within"
            print(f"{name}: {count:.1f} instructions per record, {verdict} the budget of {budget}")
    return int(over > 0)


sys.exit(main(Path(sys.argv[1])))
