import json
import sys

import toy

try:
    for ticks, pid, tid, category, name in toy.instants(sys.stdin.buffer.read()):
        line = {"type": "instant", "ts": str(ticks), "pid": str(pid), "tid": str(tid)}
        print(json.dumps(line | {"category": category.decode(), "name": name.decode()}))
except ValueError as error:
    print(error, file=sys.stderr)
    sys.exit(1)
