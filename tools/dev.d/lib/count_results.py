"""Prints how many cases passed, failed and were skipped, from meson's testlog.json."""

import json
import sys
from typing import Any


def count(test: dict[str, Any]) -> tuple[int, int, int]:
    """Counts each case of a cmocka program, and any other test as one."""
    lines = (test.get("stdout") or "").splitlines()
    started = sum("[ RUN      ] " in line for line in lines)
    passed = sum("[       OK ] " in line for line in lines)
    skipped = sum("[  SKIPPED ] " in line for line in lines)
    if test["result"] == "SKIP":
        return passed, 0, max(skipped, 1)
    if test["result"] in ("OK", "EXPECTEDFAIL"):
        return (passed, 0, skipped) if started else (1, 0, 0)
    # A leak or a crash fails the program without failing a case.
    return passed, max(started - passed - skipped, 1), skipped


with open(sys.argv[1], encoding="utf-8") as log:
    counts = [count(json.loads(line)) for line in log]
if not counts:
    sys.exit("no test ran")
print(*map(sum, zip(*counts, strict=True)))
