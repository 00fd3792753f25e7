import json
import sys

import toy

try:
    for ticks, pid, tid, category, name in toy.instants(sys.stdin.buffer.read()):
        line = {"type": "instant", "ts": str(ticks), "pid": str(pid), "tid": str(tid)}
        line.update(category=category, name=name)
        print(json.dumps(line))
except ValueError as error:
    print(error, file=sys.stderr)
    sys.exit(1)
